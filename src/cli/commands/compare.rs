//! `krige compare`

use crate::cli::action::Action;
use crate::cli::console::{print, print_json, warn, with_progress};
use crate::cli::flags::{DataFlags, InferenceFlags, MachineFlags};
use crate::command::in_flags;
use crate::error::{Error, Result};
use crate::report::ranking;
use crate::study::Study;
use clap::{Args, Command};

const EXAMPLES: &str = "\
Examples:
  krige compare @seventeen -m 'poly(0..17)'
  krige compare data.csv -m rbf -m matern32 -m 'curve(a*exp(-x/tau))' --prior 1,1,2";

/// Rank models by their evidence
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// A data file, - for standard input, or @NAME for a built-in example
    file: String,
    /// A model; give several, or a range such as 'poly(0..17)'
    #[arg(short, long = "model", value_name = "MODEL")]
    models: Vec<String>,
    /// The models' odds before the data, one for each [default: even]
    #[arg(
        long,
        value_name = "W,W",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    prior: Vec<f64>,
    /// Print one line of JSON instead of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    inference: InferenceFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Action for Compare {
    fn run(self, _: &Command) -> Result<()> {
        self.machine.start_threads();
        let settings = self.data.settings(&self.file, &self.machine)?;
        let mut models = self.models;
        if models.is_empty() {
            models = settings.example_comparison();
        }
        if models.is_empty() {
            return Err(Error::usage("name the models to compare, each with -m"));
        }
        let study = Study::open(self.inference.applied_afresh(settings)?)?;
        let ranking = with_progress(|control| study.compare(&models, &self.prior, control))?;
        let printed = if self.json {
            print_json(&ranking::json(&ranking, in_flags))
        } else {
            print(&ranking::text(&ranking.models))
        };
        warn(&ranking.warnings);
        printed
    }
}
