// TRANSITIONAL: this whole file serves the old TUI, and stands in for what has not landed.

use super::{Settings, Study};
use crate::error::{Result, Warning};
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Prepared {
    pub data: Arc<Data>,
    pub warnings: Vec<Warning>,
}

impl Study {
    pub(crate) fn prepare(&self) -> Result<Prepared> {
        let data = self.data()?;
        let warnings = data.warnings.clone();
        Ok(Prepared { data, warnings })
    }

    pub(crate) fn annotated(&self, fit: Fit, _: &Prepared) -> Fit {
        fit
    }

    pub(crate) fn groups(&self, by: &str) -> Result<Vec<(String, Self)>> {
        let jobs = super::Batch::of_groups(self, by)?;
        jobs.map(|job| Ok((job.label.name().into(), job.study?)))
            .collect()
    }
}

impl Settings {
    pub fn command(&self) -> String {
        crate::command::shell_command(self)
    }
}
