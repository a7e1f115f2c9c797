//! Aliases of a period, on evenly spaced rows.
//!
//! A harmonic that repeats in under two steps agrees at every row with a slower one (Nyquist). So if k cycles take m
//! whole steps, a sharp shape of that period can pass through any pattern of m rows: on monthly rows, a fifth of a year
//! mimics a year. It fits the rows as well as the period of m steps does, and swings wildly between them.

use super::optimum::{Optimum, RatedStart};
use super::task::Task;
use crate::numerics::data::{Data, Points, even_step};
use crate::numerics::kernel::{Kernel, Term};
use crate::numerics::math::optimise::Stopping;
use crate::numerics::math::spaced;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role};
use crate::numerics::thresholds::{
    ALIAS_MARGIN, ALIAS_PHASE_DRIFT, LEAST_FOLDED_SHARE, MOST_CYCLES_IN_AN_ALIAS,
};
use std::f64::consts::TAU;

/// A term's harmonics are measured from its covariance at this many lags in one period.
const LAGS: usize = 128;
/// The longer period starts from the best of this many shapes, from the sharpest to the smoothest.
const SHAPES: usize = 9;

pub fn has_alias(model: &Model, data: &Data) -> bool {
    first_alias(model, data).is_some()
}

/// The optimum with each alias replaced by the period that it mimics. None if it has none, or that fits far worse.
pub fn unaliased(optimum: &Optimum, task: &Task, stopping: Stopping) -> Option<Optimum> {
    let mut replaced: Option<Optimum> = None;
    for _ in optimum.model.kernel.terms() {
        let model = &replaced.as_ref().unwrap_or(optimum).model;
        let longer =
            first_alias(model, task.data).and_then(|alias| alias.undone(model, task, stopping));
        match longer.filter(|longer| longer.value() > optimum.value() - ALIAS_MARGIN) {
            Some(longer) => replaced = Some(longer),
            None => break,
        }
    }
    replaced
}

struct Alias {
    /// An index into the kernel's terms.
    term: usize,
    /// k
    cycles: f64,
}

/// A period that the user has fixed, bounded or given a prior is theirs to choose.
fn is_free_period(param: &Param) -> bool {
    let is_free = param.learned && param.written.bounds.is_none() && param.written.prior.is_none();
    is_free && matches!(param.role, Role::Period)
}

fn first_alias(model: &Model, data: &Data) -> Option<Alias> {
    if data.axis() != Some(0) || !model.params().any(is_free_period) {
        return None;
    }
    let step = even_step(data)?;
    let alias = |(index, term): (usize, &&Term)| {
        let period = term
            .params
            .iter()
            .find(|param| is_free_period(param))?
            .value;
        let cycles = cycles_in_whole_steps(period, step, data.extents[0].range())?;
        let is_folded = folded_share(term, period, step, data) > LEAST_FOLDED_SHARE;
        (cycles > 1.0 && is_folded).then_some(Alias {
            term: index,
            cycles,
        })
    };
    model.kernel.terms().iter().enumerate().find_map(alias)
}

/// The least k for which the rows meet the same phases after every k cycles, over the whole range, and do so again.
fn cycles_in_whole_steps(period: f64, step: f64, range: f64) -> Option<f64> {
    (1..=MOST_CYCLES_IN_AN_ALIAS).map(f64::from).find(|cycles| {
        let whole_steps = (cycles * period / step).round() * step;
        let drift = (cycles * period / whole_steps - 1.0).abs() * range / period;
        drift < ALIAS_PHASE_DRIFT && 2.0 * whole_steps <= range
    })
}

/// Of the variance in the term's harmonics, the share in those that repeat in under two steps.
fn folded_share(term: &Term, period: f64, step: f64, data: &Data) -> f64 {
    let phase = |lag: usize| lag as f64 / LAGS as f64;
    let lags = Points::from_fn(LAGS, data.inputs.len(), |lag, _| period * phase(lag));
    let covariances = Kernel::Term(term.clone()).cross(&lags, &lags.rows(0, 1).into_owned());
    let fourier_coefficient = |harmonic: usize| {
        let part = |lag: usize| covariances[lag] * (TAU * harmonic as f64 * phase(lag)).cos();
        (0..LAGS).map(part).sum::<f64>() / LAGS as f64
    };
    let variance = covariances[0] - fourier_coefficient(0);
    let resolved = ((0.5 * period / step) as usize).min(LAGS / 2);
    1.0 - 2.0 * (1..=resolved).map(fourier_coefficient).sum::<f64>() / variance
}

impl Alias {
    /// The optimum near k times the period.
    fn undone(&self, model: &Model, task: &Task, stopping: Stopping) -> Option<Optimum> {
        let objective = &mut task.objective();
        let rate = |along| RatedStart::new(self.start(model, along), objective);
        let starts = RatedStart::ranked(spaced(0.0, 1.0, SHAPES).into_iter().map(rate)).ok()?;
        Optimum::reached_from(&starts[0].model, objective.afresh(), stopping, &mut || ()).ok()
    }

    /// With its shape this far along the way between its bounds.
    fn start(&self, model: &Model, along: f64) -> Model {
        let mut start = model.clone();
        let term = start.kernel.terms_mut().swap_remove(self.term);
        for param in term.params.iter_mut().filter(|param| param.learned) {
            let (low, high) = param.range;
            match param.role {
                Role::Period => param.value = (self.cycles * param.value).min(high),
                Role::Shape { .. } => param.value = low * (high / low).powf(along),
                _ => {}
            }
        }
        start
    }
}
