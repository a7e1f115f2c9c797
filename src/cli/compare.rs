//! `krige compare`

use super::flags::{DataFlags, InferenceFlags, Shared};
use super::output::{print, print_json, warn, with_progress};
use crate::error::{Error, Result};
use crate::numerics::inference::Method;
use crate::report::ranking;
use crate::study::{Settings, Study};
use crate::table::examples;
use clap::Args;
use serde_json::json;

const EXAMPLES: &str = "\
Examples:
  krige compare @seventeen -m 'poly(0..17)'
  krige compare data.csv -m rbf -m matern32 -m 'mean(a*exp(-x/tau))' --prior 1,1,2";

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
    shared: Shared,
}

impl Compare {
    pub fn run(mut self) -> Result<()> {
        self.shared.start_threads();
        if self.models.is_empty() {
            let preset = self
                .file
                .strip_prefix('@')
                .and_then(examples::find)
                .map(|example| example.flags.compare)
                .filter(|models| !models.is_empty());
            self.models = preset
                .ok_or_else(|| Error::usage("name the models to compare, each with -m"))?
                .iter()
                .map(|model| model.to_string())
                .collect();
        }
        let settings = Settings {
            method: Method::Bayes,
            ..self.data.settings(&self.file, &self.shared)?
        };
        let study = Study::open(self.inference.applied(settings)?)?;
        let found = with_progress(|control| study.compare(&self.models, &self.prior, control))?;
        let outcome = if self.json {
            print_json(&json!({ "models": found.models, "warnings": found.warnings }))
        } else {
            print(&ranking::text(&found.models))
        };
        warn(&found.warnings);
        outcome
    }
}
