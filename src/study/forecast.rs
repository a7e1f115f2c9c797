//! A forecast: how far it goes, and how such forecasts did in the past.

use crate::error::{Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::forecast::{Horizon, Reach, RollingTest};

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

/// How the same model forecast as far from earlier rows.
#[derive(Clone, Debug)]
pub enum TrackRecord {
    Tested(RollingTest),
    /// With the reason. The forecast itself still stands.
    Untested(Warning),
}

impl TrackRecord {
    /// It fails only if it is cancelled.
    pub fn of(fit: &Fit, horizon: &Horizon, control: &Control) -> Result<Self> {
        let outcome = RollingTest::of(fit, horizon, control);
        control.check()?;
        Ok(match outcome {
            Ok(test) => Self::Tested(test),
            Err(error) => {
                let message = error.message().clone().within("no back-test");
                Self::Untested(Warning::new(WarningKind::ForecastUntested, message))
            }
        })
    }

    pub fn test(&self) -> Option<&RollingTest> {
        match self {
            Self::Tested(test) => Some(test),
            Self::Untested(_) => None,
        }
    }

    pub fn warnings(&self) -> Vec<Warning> {
        match self {
            Self::Tested(test) => test.warnings(),
            Self::Untested(warning) => vec![warning.clone()],
        }
    }
}
