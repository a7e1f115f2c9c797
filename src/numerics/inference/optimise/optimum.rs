//! A local maximum, the run that finds it, and lists of them.

use crate::error::Result;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::prior::{log_prior, score};
use crate::numerics::math::Vector;
use crate::numerics::math::optimise::{Run, Stopping, maximise};
use crate::numerics::model::Model;
use crate::numerics::thresholds::{MOST_CANDIDATES, SAME_OPTIMUM_DISTANCE, SAME_OPTIMUM_VALUE};

#[derive(Clone)]
pub struct Optimum {
    pub model: Model,
    pub run: Run,
}

impl Optimum {
    /// Runs the trust-region optimiser from `start`, calling `on_evaluation` before each evaluation.
    pub fn reached_from(
        start: &Model,
        objective: &mut Objective,
        stopping: Stopping,
        on_evaluation: &mut dyn FnMut(),
    ) -> Result<Self> {
        let quadratic_model = |point: &Vector| {
            on_evaluation();
            objective.quadratic_model(&start.with_unconstrained(point))
        };
        let bounds = start.unconstrained_bounds();
        let run = maximise(quadratic_model, &start.unconstrained(), &bounds, stopping)?;
        let model = start.with_unconstrained(&run.at);
        Ok(Self { model, run })
    }

    /// The objective: the log evidence plus the log of the written priors.
    pub fn value(&self) -> f64 {
        self.run.local.value
    }

    pub fn log_evidence(&self) -> f64 {
        self.value() - log_prior(&self.model)
    }

    /// The ranking score on `rows` rows.
    pub fn score(&self, rows: usize) -> f64 {
        score(self.log_evidence(), self.run.at.len(), rows)
    }

    fn repeats(&self, better: &Self) -> bool {
        better.value() - self.value() < SAME_OPTIMUM_VALUE
            || (&better.run.at - &self.run.at).amax() < SAME_OPTIMUM_DISTANCE
    }
}

/// The optima without repeats, the best first.
pub fn distinct(mut optima: Vec<Optimum>) -> Vec<Optimum> {
    optima.sort_by(|a, b| b.value().total_cmp(&a.value()));
    optima.dedup_by(|worse, better| worse.repeats(better));
    optima
}

/// The first few of `optima`, which has the best first, that are within `margin` of the best.
pub fn candidates(optima: &[Optimum], margin: f64) -> Vec<Model> {
    let is_close = |optimum: &&Optimum| optima[0].value() - optimum.value() < margin;
    let close = optima.iter().filter(is_close).take(MOST_CANDIDATES);
    close.map(|optimum| optimum.model.clone()).collect()
}

/// A start and the objective's value there.
pub struct RatedStart {
    pub model: Model,
    pub value: f64,
}

impl RatedStart {
    pub fn new(model: Model, objective: &mut Objective) -> Result<Self> {
        let value = objective.afresh().value(&model)?;
        Ok(Self { model, value })
    }

    /// Those that have a value, the best first.
    pub fn ranked(outcomes: impl IntoIterator<Item = Result<Self>>) -> Result<Vec<Self>> {
        let mut rated = successes(outcomes)?;
        rated.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ok(rated)
    }
}

/// Keeps what succeeded. Fails if the work was cancelled, or with the first error if nothing succeeded.
pub fn successes<T>(outcomes: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut values = Vec::new();
    let mut first_error = None;
    for outcome in outcomes {
        match outcome {
            Ok(value) => values.push(value),
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    match first_error {
        Some(error) if values.is_empty() => Err(error),
        _ => Ok(values),
    }
}
