//! Where to predict or draw.

use super::machine::MachineFlags;
use super::reading::ReadFlags;
use crate::error::Result;
use crate::numerics::data::Provenance;
use crate::numerics::forecast::Reach;
use crate::output::check_not_printed_to;
use crate::study::{PointSource, open_points, parse_reach};
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Points")]
pub struct PointFlags {
    /// A file whose columns have the inputs' names
    #[arg(
        long,
        value_name = "FILE",
        required_unless_present_any = ["grid", "ahead"],
        conflicts_with_all = ["grid", "ahead"]
    )]
    at: Option<String>,
    /// Evenly spaced points, once for each input; write FROM..TO..N for times, and add :log for even ratios. For a category,
    /// a label or * for every group
    #[arg(long, value_name = "FROM:TO:N", allow_hyphen_values = true)]
    grid: Vec<String>,
    /// Go on from the last row at the data's own step: rows (24), a time (2y, 6mo, 10d), a share of the data (10%), or
    /// a span in x's units (+2.5)
    #[arg(long, value_name = "HOW_FAR", value_parser = parse_reach, allow_hyphen_values = true, conflicts_with = "grid")]
    ahead: Option<Reach>,
    #[command(flatten)]
    read: ReadFlags,
}

impl PointFlags {
    /// `fitted` says how the fit's own file was read.
    pub fn source(&self, fitted: &Provenance, machine: &MachineFlags) -> Result<PointSource> {
        if let Some(reach) = self.ahead {
            return Ok(PointSource::Ahead(reach));
        }
        let Some(file) = &self.at else {
            return Ok(PointSource::Grid(self.grid.clone()));
        };
        check_not_printed_to(file.as_ref())?;
        let table = open_points(file.as_ref(), &self.read.options(machine)?, fitted)?;
        Ok(PointSource::Table(Box::new(table)))
    }
}
