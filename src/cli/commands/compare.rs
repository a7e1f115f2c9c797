//! `krige compare`

use super::search::print_found;
use crate::cli::action::Action;
use crate::cli::console::{print, print_json, warn, with_progress};
use crate::cli::flags::{DataFlags, InferenceFlags, MachineFlags, OutputFlags, output_name};
use crate::command::in_flags;
use crate::error::{Error, Result};
use crate::report::ranking;
use crate::study::{Kept, Label, OwnFormulas, Study};
use clap::{Args, Command};

const EXAMPLES: &str = "\
Examples:
  krige compare @seventeen -m 'poly(0..17)'
  krige compare data.csv -m rbf -m matern32 -m 'curve(a*exp(-x/tau))' --prior 1,1,2
  krige compare data.csv -m 'poly(1..3)' -m rbf --average --save fit.json";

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
    /// Also report the average of the models, which --save and --plot then keep in place of the most probable
    #[arg(long, conflicts_with = "plug_in")]
    average: bool,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    inference: InferenceFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Action for Compare {
    fn run(self, _: &Command) -> Result<()> {
        self.machine.start_threads();
        let mut files = self.output.files(std::slice::from_ref(&self.file))?;
        let files = files.reserve(&output_name(Some(&self.file), None))?;
        let settings = self.data.settings(&self.file, &self.machine)?;
        let formulas = OwnFormulas::in_config_folder();
        let spelt = self.models.iter().map(|text| formulas.spell_out(text));
        let mut models: Vec<String> = spelt.collect::<Result<_>>()?;
        if models.is_empty() {
            models = settings.example_comparison();
        }
        if models.is_empty() {
            return Err(Error::usage("name the models to compare, each with -m"));
        }
        let study = Study::open(self.inference.applied_afresh(settings)?)?;
        if self.average || !files.is_empty() {
            let kept = if self.average {
                Kept::Average
            } else {
                Kept::MostProbable
            };
            let found = with_progress(|control| {
                study.compare_and_keep(&models, &self.prior, kept, control)
            })?;
            files.write(
                &Label::of_file(&self.file),
                &found.best,
                &study.settings.figure,
                Some(&study),
            )?;
            return print_found(&found, &self.output, &self.machine);
        }
        let ranking = with_progress(|control| study.compare(&models, &self.prior, control))?;
        let printed = if self.output.json {
            print_json(&ranking::json(&ranking, in_flags))
        } else {
            print(&ranking::text(&ranking))
        };
        warn(&ranking.warnings);
        printed
    }
}
