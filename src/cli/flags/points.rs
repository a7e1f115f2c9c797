//! Where to predict or draw.

use super::machine::MachineFlags;
use super::reading::ReadFlags;
use crate::error::Result;
use crate::output::check_not_printed_to;
use crate::study::PointSource;
use crate::table::Table;
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Points")]
pub struct PointFlags {
    /// A file whose columns have the inputs' names
    #[arg(
        long,
        value_name = "FILE",
        required_unless_present = "grid",
        conflicts_with = "grid"
    )]
    at: Option<String>,
    /// Evenly spaced points, once for each input; write FROM..TO..N for times
    #[arg(long, value_name = "FROM:TO:N", allow_hyphen_values = true)]
    grid: Vec<String>,
    #[command(flatten)]
    read: ReadFlags,
}

impl PointFlags {
    pub fn source(&self, machine: &MachineFlags) -> Result<PointSource> {
        let Some(file) = &self.at else {
            return Ok(PointSource::Grid(self.grid.clone()));
        };
        check_not_printed_to(file.as_ref())?;
        let table = Table::open(file, &self.read.options(machine)?)?;
        Ok(PointSource::Table(Box::new(table)))
    }
}
