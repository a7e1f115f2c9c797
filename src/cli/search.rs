//! `krige search`

use super::flags::{DataFlags, InferenceFlags, Shared};
use super::output::{Outputs, output_name, print, print_json, report_width, warn, with_progress};
use crate::error::{Error, Result};
use crate::numerics::inference::Method;
use crate::numerics::search::Found;
use crate::report::{fit, ranking};
use crate::study::{Settings, Study};
use clap::Args;
use serde_json::json;
use std::time::Duration;

/// Search sums, products and changepoints of terms for the model with the best score
#[derive(Args)]
#[command(
    after_help = "Examples:\n  krige search @nile\n  krige search data.csv --budget 120 --save best.json"
)]
pub struct Search {
    /// A data file, - for standard input, or @NAME for a built-in example
    file: String,
    /// Stop after this long, and keep the best so far
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    budget: Duration,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    inference: InferenceFlags,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    shared: Shared,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text
        .trim_end_matches('s')
        .parse::<f64>()
        .ok()
        .filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| Error::usage("write a number of seconds above 0"))
}

impl Search {
    pub fn run(self) -> Result<()> {
        self.shared.start_threads();
        self.outputs.check(std::slice::from_ref(&self.file))?;
        let settings = Settings {
            method: Method::Bayes,
            ..self.data.settings(&self.file, &self.shared)?
        };
        let study = Study::open(self.inference.applied(settings)?)?;
        let Found {
            ranking: found,
            best,
        } = with_progress(|control| study.search(self.budget, control, |_| {}))?;
        self.outputs.write(
            &best,
            &output_name(Some(&self.file), None),
            std::slice::from_ref(&self.file),
        )?;
        let warnings = [&found.warnings, best.warnings()].concat();
        let outcome = if self.outputs.json {
            print_json(
                &json!({ "models": found.models, "description": best.description()?, "best": fit::json(&best, None), "warnings": warnings }),
            )
        } else {
            print(&format!(
                "{}\n{}",
                ranking::text(&found.models),
                fit::text(&best, None, report_width(), self.shared.glyphs())?
            ))
        };
        warn(&warnings);
        outcome
    }
}
