//! `krige describe`

use super::flags::{DataFlags, Shared};
use super::output::{print, print_json, warn};
use crate::error::{ErrorKind, Result};
use crate::report::describe;
use crate::study::Study;
use clap::Args;
use std::sync::Arc;

/// Show a file's columns, their statistics, and how it was read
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
    shared: Shared,
}

impl Describe {
    pub fn run(self) -> Result<()> {
        self.shared.start_threads();
        let study = Study::open(self.data.settings(&self.file, &self.shared)?)?;
        // A file with nothing to fit can still be described, but a wrong name is a wrong call.
        let default_y = match study.roles() {
            Err(error) if error.kind() == ErrorKind::Usage && study.settings.y.is_none() => {
                return Err(error);
            }
            roles => roles.ok().map(|roles| roles.y),
        };
        let settings = &study.settings;
        let y = settings
            .y
            .as_ref()
            .map(|name| study.table.find(name))
            .transpose()?
            .or(default_y);
        let whole = settings.condition.is_none() && settings.excluded.is_empty();
        let table = if whole {
            study.table.clone()
        } else {
            Arc::new(study.table.with_rows(&study.chosen_rows()?))
        };
        warn(table.warnings());
        if self.json {
            print_json(&describe::json(&table, y))
        } else {
            print(&describe::text(&table, y, self.shared.glyphs()))
        }
    }
}
