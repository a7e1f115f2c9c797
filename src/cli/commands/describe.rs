//! `krige describe`

use crate::cli::action::Action;
use crate::cli::console::{print, print_json, warn};
use crate::cli::flags::{DataFlags, MachineFlags};
use crate::command::in_flags;
use crate::error::Result;
use crate::report::overview;
use crate::study::Study;
use clap::{Args, Command};

/// Show a file's columns, what is odd in them, what to fit, and how it was read
#[derive(Args)]
#[command(
    after_help = "Examples:\n  krige describe @co2\n  krige describe log.txt --na -999 --where 'temp > 20' --json"
)]
pub struct Describe {
    /// A data file, - for standard input, or @NAME for a built-in example
    file: String,
    /// Print one line of JSON instead of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Action for Describe {
    fn run(self, _: &Command) -> Result<()> {
        self.machine.start_threads();
        let study = Study::open(self.data.settings(&self.file, &self.machine)?)?;
        let overview = study.overview()?;
        warn(&overview.warnings);
        if self.json {
            print_json(&overview::json(&overview, in_flags))
        } else {
            print(&overview::text(&overview, self.machine.glyphs()))
        }
    }
}
