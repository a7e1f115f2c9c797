//! `krige predict`

use crate::cli::action::Action;
use crate::cli::console::{print_sheet, with_progress};
use crate::cli::flags::{MachineFlags, PointFlags};
use crate::error::Result;
use crate::study::{Sheet, TrackRecord, parse_probability, parse_share};
use clap::{Args, Command};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  krige predict fit.json --grid -1.5:2:100
  krige predict co2.json --grid 2002-01-01..2012-01-01..121 --components
  krige predict co2.json --ahead 2y --quantiles 0.1,0.5,0.9
  krige predict fit.json --at new.csv --level 0.68";

/// Write a saved fit's curve and both its bands as CSV
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Predict {
    /// A fit that --save wrote
    fit: PathBuf,
    /// Add the mean and sd of each additive component
    #[arg(long)]
    components: bool,
    /// The share that each band holds
    #[arg(long, default_value = "0.95", value_parser = parse_share)]
    level: f64,
    /// Add these quantiles of a new reading, as columns q_0.1, q_0.5, …
    #[arg(long, value_name = "P,P", value_delimiter = ',', value_parser = parse_probability)]
    quantiles: Vec<f64>,
    /// Print one line of JSON instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Action for Predict {
    fn run(self, _: &Command) -> Result<()> {
        self.machine.start_threads();
        let fit = self.machine.open_fit(&self.fit)?;
        let source = self
            .points
            .source(&fit.given_rows().provenance, &self.machine)?;
        let asked = source.points(fit.given_rows(), self.machine.max_memory())?;
        let sheet = Sheet::of_predictions(&fit, &asked.points, self.level, self.components)?;
        let mut sheet = sheet.with_quantiles(&fit, &self.quantiles)?;
        if let Some(horizon) = source.horizon(fit.given_rows())? {
            let record = with_progress(|control| TrackRecord::of(&fit, &horizon, control))?;
            sheet = sheet.with_track_record(record);
        }
        print_sheet(&sheet.answering(asked), self.json)
    }
}
