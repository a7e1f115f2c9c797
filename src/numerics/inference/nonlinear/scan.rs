//! Fits a formula with no starting values, by scanning its nonlinear parameters over the data's scales.

use super::curve::{Curve, Descent};
use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Points};
use crate::numerics::inference::starts::spectral_peaks;
use crate::numerics::math::stats::{self, Random, argmax, random};
use crate::numerics::model::Formula;
use crate::numerics::param::Param;
use rand::RngExt;
use rayon::prelude::*;
use std::f64::consts::{PI, TAU};

const SCANNED_ROWS: usize = 300;
const SCANS: u64 = 24;
const MOST_STEPS: usize = 2000;

/// Moves the learned parameters to their least-squares values, and says whether the descent converged.
pub fn fit_formula(formula: &mut Formula, data: &Data, control: &Control) -> Result<bool> {
    let learned: Vec<Param> = formula
        .params
        .iter()
        .filter(|param| param.learned)
        .cloned()
        .collect();
    let start: Vec<f64> = learned
        .iter()
        .map(|param| {
            param
                .written
                .prior
                .filter(|_| param.written.value.is_none())
                .map_or(param.value, |prior| prior.centre())
        })
        .collect();
    let mut curve = Curve::new(formula, data);
    let open: Vec<usize> = (0..learned.len())
        .filter(|&j| learned[j].written.value.is_none() && !curve.linear[j])
        .collect();
    let mut found = Vec::new();
    if open.is_empty() {
        // The plain descent keeps closest to the user's start, so it wins a tie; the projected one goes farther.
        if learned.iter().all(|param| param.written.value.is_some()) {
            found.push(
                curve
                    .unprojected()
                    .descend(start.clone(), MOST_STEPS, control)?,
            );
        }
        found.push(curve.descend(start, MOST_STEPS, control)?);
    } else {
        let few = data.thinned(SCANNED_ROWS);
        let (small, guesses) = (Curve::new(formula, &few), Guesses::new(data));
        let scan = |stream: u64| {
            let mut small = small.clone();
            let best = scan(&mut small, &start, &open, &guesses, &mut random(0, stream));
            small.descend(best.values, 60, control)
        };
        let mut leads = (0..SCANS)
            .into_par_iter()
            .map(scan)
            .collect::<Result<Vec<_>>>()?;
        // Aliases of an oscillation fit evenly spaced rows as well as it does; the slowest is the one meant.
        let rated: Vec<(f64, f64)> = leads
            .iter()
            .map(|lead| {
                (
                    lead.misfit,
                    roughness(small.clone().formula_at(&lead.values), &few.x),
                )
            })
            .collect();
        let as_good = |misfit: f64| misfit * (1.0 + 6.0 / few.len() as f64) + small.rounding();
        let mut is_alias = rated.iter().map(|own| {
            rated
                .iter()
                .any(|other| other.0 <= as_good(own.0) && 3.0 * other.1 < own.1)
        });
        leads.retain(|_| is_alias.next() == Some(false));
        leads.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
        leads.dedup_by(|a, b| (a.misfit - b.misfit).abs() <= 1e-6 * b.misfit);
        for lead in leads
            .into_iter()
            .take(if data.len() > 20_000 { 1 } else { 3 })
        {
            found.push(curve.descend(lead.values, MOST_STEPS, control)?);
        }
    }
    let rounding = curve.rounding();
    let is_better = |a: &Descent, b: &Descent| a.misfit < b.misfit * (1.0 - 1e-9) - rounding;
    let best = found
        .into_iter()
        .reduce(|best, next| if is_better(&next, &best) { next } else { best });
    let no_value = "the formula has no finite value on this data at any values tried; check it, or give starts with ~";
    let mut best = best
        .filter(|best| best.misfit.is_finite())
        .ok_or_else(|| Error::failed(no_value))?;
    if !open.is_empty() {
        let plainest = plainest_equivalent(&mut curve, best, &open);
        best = curve.descend(plainest, MOST_STEPS, control)?;
    }
    let errors = curve.errors(&best).unwrap_or_default();
    *formula = curve.formula_at(&best.values).clone();
    for (param, error) in formula
        .params
        .iter_mut()
        .filter(|param| param.learned)
        .zip(errors)
    {
        param.scale = if error.is_normal() {
            (10.0 * error).max(1e-7 * param.value.abs())
        } else {
            param.scale
        };
    }
    Ok(best.converged)
}

/// The same curve with positive widths and frequencies, and phases within half a turn, where those are symmetries.
fn plainest_equivalent(curve: &mut Curve, mut best: Descent, open: &[usize]) -> Vec<f64> {
    let mut adopt = |best: &mut Descent, changes: &[(usize, f64)]| {
        let mut values = best.values.clone();
        changes.iter().for_each(|&(j, value)| values[j] = value);
        let trial = curve.settled(values);
        // A phase of very many turns has lost digits, and the descent may have fitted that rounding.
        let tolerance = (1e-6 + 1e-13 * best.values[changes[0].0].abs()).min(0.05);
        if (trial.misfit - best.misfit).abs() <= tolerance * best.misfit + curve.rounding() {
            *best = trial;
        }
    };
    for &j in open {
        let own = best.values[j];
        if own.abs() > PI {
            adopt(&mut best, &[(j, (own + PI).rem_euclid(TAU) - PI)]);
        }
    }
    // A frequency changes sign together with its phase, which is written after it.
    for (j, partner) in open
        .iter()
        .enumerate()
        .flat_map(|(k, &j)| open[k..].iter().map(move |&partner| (j, partner)))
    {
        let changes = [j, partner].map(|j| (j, -best.values[j]));
        if changes[0].1 > 0.0 {
            adopt(&mut best, &changes);
        }
    }
    // Half a turn of a phase is a change of its amplitude's sign.
    let negatives = |descent: &Descent| {
        descent
            .values
            .iter()
            .enumerate()
            .filter(|(j, value)| !open.contains(j) && **value < 0.0)
            .count()
    };
    for &j in open {
        let mut turned = best.clone();
        adopt(
            &mut turned,
            &[(j, best.values[j] - PI.copysign(best.values[j]))],
        );
        if negatives(&turned) < negatives(&best) {
            best = turned;
        }
    }
    best.values
}

/// Random points, then sweeps that try many values of one parameter at a time.
fn scan(
    curve: &mut Curve,
    start: &[f64],
    open: &[usize],
    guesses: &Guesses,
    random: &mut Random,
) -> Descent {
    let mut best = Descent {
        values: start.to_vec(),
        misfit: f64::INFINITY,
        converged: false,
    };
    let sweeps = open
        .iter()
        .cycle()
        .take(2 * open.len())
        .map(std::slice::from_ref);
    for changed in std::iter::once(open).chain(sweeps) {
        for _ in 0..if changed.len() > 1 { 60 } else { 15 } {
            let mut values = best.values.clone();
            changed
                .iter()
                .for_each(|&j| values[j] = guesses.draw(curve.range(j), random));
            let trial = curve.settled(values);
            if trial.misfit <= best.misfit {
                best = trial;
            }
        }
    }
    best
}

/// How far the curve strays from straight lines between the rows, at places that no period keeps step with.
fn roughness(formula: &Formula, x: &Points) -> f64 {
    let share = |i: usize| stats::low_discrepancy(i, 0);
    let between = Points::from_fn(x.nrows() - 1, x.ncols(), |i, j| {
        x[(i, j)] + (x[(i + 1, j)] - x[(i, j)]) * share(i)
    });
    let (ends, middles) = (formula.values(x), formula.values(&between));
    middles
        .iter()
        .enumerate()
        .map(|(i, middle)| (middle - ends[i] - (ends[i + 1] - ends[i]) * share(i)).powi(2))
        .sum()
}

/// A parameter may be a place, a distance, a rate, a frequency, a height or a pure number; nothing says which.
struct Guesses<'a> {
    data: &'a Data,
    /// For each input, its likely periods, and where y is highest and lowest.
    periods: Vec<Vec<f64>>,
    extremes: Vec<[f64; 2]>,
}

impl<'a> Guesses<'a> {
    fn new(data: &'a Data) -> Self {
        let inputs = 0..data.inputs.len();
        let periods = |j| {
            spectral_peaks(data, j, &data.y)
                .iter()
                .take(3)
                .map(|peak| peak.period)
                .collect()
        };
        let rows = [1.0, -1.0].map(|sign| argmax(data.y.iter().map(|y| sign * y)));
        Self {
            data,
            periods: inputs.clone().map(periods).collect(),
            extremes: inputs.map(|j| rows.map(|row| data.x[(row, j)])).collect(),
        }
    }

    fn draw(&self, (low, high): (f64, f64), random: &mut Random) -> f64 {
        let [kind, which, u, v, sign]: [f64; 5] = std::array::from_fn(|_| random.random());
        let pick = |count: usize, u: f64| (u * count as f64) as usize;
        let input = pick(self.data.inputs.len(), which);
        let (extent, periods) = (self.data.extents[input], &self.periods[input]);
        let (sign, spread) = (
            if sign < 0.25 { -1.0 } else { 1.0 },
            |low: f64, high: f64| low * (high / low).powf(u),
        );
        let distance = spread(extent.gap.min(0.01 * extent.range()), 5.0 * extent.range());
        let period = periods
            .get(pick(periods.len(), u * u))
            .copied()
            .unwrap_or(distance);
        let value = match pick(12, kind) {
            0 => self.data.x[(pick(self.data.len(), u), input)],
            1 => self.extremes[input][pick(2, v)],
            2 | 3 => sign * distance,
            4 | 5 => sign / distance,
            6 => sign * distance.powf([2.0, -2.0, -3.0][pick(3, v)]),
            7 => [period, period.recip(), TAU / period][pick(3, v)],
            8 => {
                sign * spread(0.1, 10.0)
                    * extent
                        .max
                        .abs()
                        .max(extent.min.abs())
                        .powf(if v < 0.5 { 1.0 } else { -1.0 })
            }
            9 => {
                sign * spread(0.1, 10.0)
                    * stats::rms_about(&self.data.y[..self.data.len().min(1000)], 0.0)
            }
            _ => sign * spread(0.1, 10.0),
        };
        match () {
            () if (low..=high).contains(&value) => value,
            () if (high - low).is_finite() => low + (high - low) * v,
            () => value.abs().clamp(low, high),
        }
    }
}
