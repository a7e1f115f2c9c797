//! `krige sample`

use crate::cli::action::Action;
use crate::cli::console::print_sheet;
use crate::cli::flags::{MachineFlags, PointFlags};
use crate::error::Result;
use crate::numerics::data::Provenance;
use crate::study::{OwnFormulas, Sheet};
use clap::{Args, Command};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  krige sample fit.json --grid 0:10:200 -n 5
  krige sample -m 'matern32(length=1, sd=2)' --grid -5:5:200";

/// Write draws of the curve as CSV: from a saved fit's posterior, or from a model's prior
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Sample {
    /// A fit that --save wrote
    #[arg(required_unless_present = "model", conflicts_with = "model")]
    fit: Option<PathBuf>,
    /// Draw from this model's prior instead
    #[arg(short, long)]
    model: Option<String>,
    /// How many curves to draw
    #[arg(short = 'n', long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print one line of JSON instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Action for Sample {
    fn run(self, _: &Command) -> Result<()> {
        self.machine.start_threads();
        let count = self.count as usize;
        let max_memory = self.machine.max_memory();
        let sheet = match &self.fit {
            Some(path) => {
                let fit = self.machine.open_fit(path)?;
                let source = self
                    .points
                    .source(&fit.given_rows().provenance, &self.machine)?;
                let asked = source.points(fit.given_rows(), max_memory)?;
                Sheet::of_draws(&fit, &asked.points, count, self.seed)?.answering(asked)
            }
            None => {
                let source = self.points.source(&Provenance::default(), &self.machine)?;
                let model = self.model.unwrap_or_default();
                let model = OwnFormulas::in_config_folder().spell_out(&model)?;
                Sheet::of_model_draws(&model, &source, count, self.seed, max_memory)?
            }
        };
        print_sheet(&sheet, self.json)
    }
}
