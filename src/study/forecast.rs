//! A forecast: how far it goes, and how such forecasts did in the past.

use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::forecast::{Horizon, Reach};

/// How far the user asked to go, and how many steps that is on the present rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    reach: Reach,
    pub horizon: Horizon,
}

impl Forecast {
    pub fn of(data: &Data, reach: Reach) -> Result<Self> {
        let horizon = Horizon::of(data, reach)?;
        Ok(Self { reach, horizon })
    }

    /// The same request, after the rows have changed.
    pub fn for_rows(&self, data: &Data) -> Result<Self> {
        Self::of(data, self.reach)
    }
}
