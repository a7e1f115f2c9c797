//! How a fit is made, apart from its data and model.

use super::method::Method;
use crate::error::{Error, Result};
use crate::numerics::solver::{AUTO, SOLVERS, Solver};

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
    /// `auto`, or any other average, keeps its leading model alone, at its optimum.
    pub plug_in: bool,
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
            plug_in: false,
            max_memory: 1 << 32,
        }
    }
}

impl Options {
    /// Whether `auto` predicts with all its members. Otherwise its leading model is fitted as a named one would be.
    pub fn averages_by_default(&self) -> bool {
        self.method.has_posterior() && !self.plug_in && !self.integrate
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
