//! The names of the optimiser's heuristics, so that a test can switch each off and measure what it is worth.
//!
//! The reason for each is given where its name is read. `docs/optimiser.md` has the measurements.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::EnumIter, strum::EnumString))]
pub enum Heuristic {
    // Starts.
    TypicalPlan,
    DetailedPlan,
    SmoothPlan,
    FinestPlan,
    ScreenedStarts,
    ExtraStartsIfMultimodal,
    ExtraStartsOnFewRows,
    NoiseFromDifferences,
    StaggeredLengths,
    SlowEnvelope,
    PriorCentre,
    SpectralPeaks,
    PeriodMultiples,
    DistinctPeriods,
    MeanShift,
    LargestJump,
    ScatterShift,
    // Candidates for the final runs.
    RivalCandidates,
    WrittenStart,
    // Escapes.
    DoublePeriod,
    HalvePeriod,
    ShortenLengths,
    LinearInputs,
    // Formulas.
    VariableProjection,
    PlainDescent,
    CoordinateSweeps,
    DropAliases,
    BalancedGuesses,
    TermByTerm,
    MovedBreaks,
    GuessCycle,
}

/// The heuristics in use. Outside tests, that is all of them.
#[derive(Clone, Copy, Debug)]
pub struct Heuristics {
    /// One bit for each heuristic.
    omitted: u64,
}

impl Heuristics {
    pub const ALL: Self = Self { omitted: 0 };

    #[cfg(test)]
    pub fn without(heuristics: &[Heuristic]) -> Self {
        let omitted = heuristics.iter().fold(0, |bits, &it| bits | bit(it));
        Self { omitted }
    }

    pub fn has(self, heuristic: Heuristic) -> bool {
        self.omitted & bit(heuristic) == 0
    }
}

fn bit(heuristic: Heuristic) -> u64 {
    1 << heuristic as u32
}
