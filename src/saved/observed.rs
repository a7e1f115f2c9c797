//! What a saved fit keeps of rows that are more than readings: limits, trials and errors in x.

use crate::error::{Error, Result};
use crate::numerics::data::{Data, Observations, Side, Tangent};
use serde::{Deserialize, Serialize};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observed {
    /// Each row whose y is a limit, from 0, and the side of it on which the reading lay.
    limits: Vec<(usize, Side)>,
    /// Of which each y is a share.
    trials: Option<Vec<f64>>,
    /// In the first input's own units.
    xerr: Vec<f64>,
    pub tangents: Vec<Tangent>,
}

impl Observed {
    pub fn of(data: &Data) -> Self {
        let kinds = data.kinds.iter().enumerate();
        Self {
            limits: kinds
                .filter_map(|(row, kind)| Some((row, kind.side()?)))
                .collect(),
            trials: data.kinds.iter().map(|kind| kind.trials()).collect(),
            xerr: data.x_sds.clone(),
            tangents: data.tangents.clone(),
        }
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    pub fn restore(&self, readings: Observations) -> Result<Observations> {
        let rows = readings.values.len();
        let is_whole = self.trials.iter().all(|trials| trials.len() == rows)
            && self.limits.iter().all(|(row, _)| *row < rows)
            && self
                .trials
                .iter()
                .flatten()
                .all(|trials| *trials >= 1.0 && trials.fract() == 0.0)
            && [0, self.xerr.len()].contains(&self.tangents.len());
        if !is_whole {
            return Err(Error::data(
                "its limits, trials or errors in x do not match its rows",
            ));
        }
        let observations = readings
            .with_limits(self.limits.iter().copied())
            .with_trials(self.trials.clone());
        Ok(observations.with_x_sds(Some(self.xerr.clone())))
    }
}
