//! The names of the optimiser's heuristics, so that a test can switch each off and measure what it is worth.
//!
//! Each name is read in one place, where its reason is given. `docs/optimiser.md` has the measurements.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::EnumIter))]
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
    RivalMinima,
    GuessLocation,
    GuessExtremum,
    GuessDistance,
    GuessRate,
    GuessDistancePower,
    GuessCycle,
    GuessMagnitude,
    GuessHeight,
    GuessNumber,
}

/// The heuristics in use. Outside tests, that is all of them.
#[derive(Clone, Copy, Debug)]
pub struct Heuristics {
    omitted: Option<Heuristic>,
}

impl Heuristics {
    pub const ALL: Self = Self { omitted: None };

    #[cfg(test)]
    pub fn without(heuristic: Heuristic) -> Self {
        Self {
            omitted: Some(heuristic),
        }
    }

    pub fn has(self, heuristic: Heuristic) -> bool {
        self.omitted != Some(heuristic)
    }
}
