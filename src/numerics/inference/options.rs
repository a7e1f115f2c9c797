//! How a fit is made, apart from its data and model.

use crate::error::{Error, Result};
use crate::numerics::solver::{AUTO, SOLVERS, Solver};
use serde::{Deserialize, Serialize};

/// What is done with a model's weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// They are integrated out, and the bands are the full posterior's.
    #[default]
    Bayes,
    /// Their posterior mode is plugged in, so the curve has no band.
    Map,
    /// Least squares, with no prior.
    #[serde(rename = "ls")]
    LeastSquares,
}

impl Method {
    pub(crate) const ALL: [Method; 3] = [Method::Bayes, Method::Map, Method::LeastSquares];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Method::Bayes => "bayes",
            Method::Map => "map",
            Method::LeastSquares => "ls",
        }
    }

    pub(crate) fn from_name(name: &str) -> Result<Self> {
        let name = if name.eq_ignore_ascii_case("ml") {
            "ls"
        } else {
            name
        };
        let found = Self::ALL
            .into_iter()
            .find(|method| method.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::usage("the method must be bayes, map, ls or ml"))
    }
}

pub const DEFAULT_SAMPLES: usize = 1_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub method: Method,
    pub solver: &'static Solver,
    pub seed: u64,
    /// Draws from the prior, under uniform noise.
    pub samples: usize,
    /// Average over the hyperparameters' posterior.
    pub integrate: bool,
    pub max_memory: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Bayes,
            solver: &AUTO,
            seed: 0,
            samples: DEFAULT_SAMPLES,
            integrate: false,
            max_memory: 1 << 32,
        }
    }
}

impl Options {
    pub fn is_least_squares(&self) -> bool {
        self.method == Method::LeastSquares
    }
}

pub fn solver_named(name: &str) -> Result<&'static Solver> {
    SOLVERS
        .iter()
        .copied()
        .find(|solver| solver.name.eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            let names: Vec<&str> = SOLVERS.iter().map(|solver| solver.name).collect();
            Error::usage(format!("the solver must be one of {}", names.join(", ")))
        })
}
