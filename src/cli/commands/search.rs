//! `krige search`

use crate::cli::action::Action;
use crate::cli::console::{print, print_json, report_width, warn, with_progress};
use crate::cli::flags::{DataFlags, InferenceFlags, MachineFlags, OutputFlags, output_name};
use crate::command::in_flags;
use crate::error::{Error, Result};
use crate::numerics::search::Found;
use crate::report::ranking;
use crate::study::Label;
use crate::study::Study;
use clap::{Args, Command};
use std::time::Duration;

/// Some thirty years, which any clock can add.
const LONGEST_BUDGET: f64 = 1e9;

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
    /// Report and save the average of the leaders and auto, as is the default; --plug-in keeps the best alone
    #[arg(long, conflicts_with_all = ["plug_in", "integrate"])]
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

impl Action for Search {
    fn run(self, _: &Command) -> Result<()> {
        self.machine.start_threads();
        let mut files = self.output.files(std::slice::from_ref(&self.file))?;
        let files = files.reserve(&output_name(Some(&self.file), None))?;
        let settings = self.data.settings(&self.file, &self.machine)?;
        let study = Study::open(self.inference.applied_afresh(settings)?)?;
        let found = with_progress(|control| study.search(self.budget, control, &mut |_| {}))?;
        files.write(
            &Label::of_file(&self.file),
            &found.best,
            &study.settings.figure,
            Some(&study),
        )?;
        print_found(&found, &self.output, &self.machine)
    }
}

/// A ranking, the report of the fit that came of it, and the warnings of both.
pub fn print_found(found: &Found, output: &OutputFlags, machine: &MachineFlags) -> Result<()> {
    let printed = if output.json {
        print_json(&ranking::found_json(found, in_flags)?)
    } else {
        print(&ranking::found_text(
            found,
            in_flags,
            report_width(),
            machine.glyphs(),
        )?)
    };
    warn(&found.warnings());
    printed
}

fn parse_seconds(text: &str) -> Result<Duration> {
    match text.trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds < LONGEST_BUDGET => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err(Error::usage("write a number of seconds above 0")),
    }
}
