//! How hard to look for an optimum.

use crate::numerics::inference::starts::{Heuristics, PLANS};
use crate::numerics::math::optimise::Stopping;

/// Enough to tell which optimum a run is bound for, and to rank it.
pub const ROUGH: Stopping = Stopping {
    gain: 1e-3,
    evaluations: 60,
};

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The planned starts. Each gets a run.
    pub(super) planned: usize,
    /// Further starts that are evaluated once,
    pub(super) screened: usize,
    /// and how many of the best of them get a run.
    pub(super) promoted: usize,
    /// Whether escapes are tried while exploring.
    pub(super) escapes: bool,
    /// When a run from a start stops,
    pub(super) exploring: Stopping,
    /// and when a final run does.
    pub(super) refining: Stopping,
    pub(super) heuristics: Heuristics,
}

impl Effort {
    /// For a fit that is reported. The screening costs about as much as two runs.
    pub const FULL: Self = Self {
        planned: PLANS.len(),
        screened: 24,
        promoted: 3,
        escapes: true,
        exploring: ROUGH,
        refining: Stopping {
            gain: 1e-7,
            evaluations: 300,
        },
        heuristics: Heuristics::ALL,
    };

    /// For ranking a few models.
    pub const QUICK: Self = Self {
        planned: 2,
        screened: 10,
        promoted: 1,
        refining: ROUGH,
        ..Self::FULL
    };

    /// For ranking hundreds of models, most of whose values have starts from a parent.
    pub(super) const SCOUTING: Self = Self {
        planned: 0,
        screened: 5,
        promoted: 1,
        escapes: false,
        exploring: Stopping {
            gain: 0.02,
            evaluations: 25,
        },
        ..Self::QUICK
    };

    #[cfg(test)]
    pub fn with_heuristics(self, heuristics: Heuristics) -> Self {
        Self { heuristics, ..self }
    }
}
