//! The periods that are worth a fit: those that the calendar or custom suggests, and those that a periodogram does.

use super::cycle::{Cycle, Source};
use crate::numerics::data::{Data, even_step};
use crate::numerics::inference::starts::shortest_period;
use crate::numerics::math::column;
use crate::numerics::math::spectrum::Periodogram;
use crate::numerics::math::stats::argmax;
use crate::numerics::thresholds::MOST_ROWS_TO_TRY_DOUBTFUL_CYCLES;
use crate::text::{DAY, HOUR, WEEK, YEAR, to_digits};
use std::f64::consts::LN_2;

/// In seconds.
const CALENDAR_PERIODS: [f64; 3] = [DAY, WEEK, YEAR];
/// In rows: quarters, days, months, hours and weeks, in the spans that they usually repeat over.
const CUSTOMARY_ROWS: [f64; 7] = [4.0, 7.0, 12.0, 24.0, YEAR / WEEK, WEEK / HOUR, YEAR / DAY];

/// How many peaks of the periodogram are scored,
const PEAKS: usize = 6;
/// each as any of the first few harmonics of a cycle.
const HIGHEST_ORDER: usize = 4;
/// How many harmonics count towards a score.
const HARMONICS: usize = 6;
/// The fundamental is nearly always the strongest harmonic. The odds that the j-th is fall as j to this power.
const OVERTONE_POWER: f64 = 3.0;
/// A score is a rough log posterior odds. Below this, a fit is not worth its time.
const LEAST_SCORE: f64 = -5.0;

/// On many rows a fit takes seconds, and a cycle that matters stands far out of the periodogram.
const LEAST_SCORE_ON_MANY_ROWS: f64 = 0.0;

/// The best known period and the best other one, in what a model with these cycles leaves unexplained.
pub fn suggested(data: &Data, known: &[Cycle], residuals: &[f64], present: &[Cycle]) -> Vec<Cycle> {
    let Some(periodogram) = periodogram(data, residuals) else {
        return Vec::new();
    };
    let least_score = if data.len() > MOST_ROWS_TO_TRY_DOUBTFUL_CYCLES {
        LEAST_SCORE_ON_MANY_ROWS
    } else {
        LEAST_SCORE
    };
    let best = |cycles: Vec<Cycle>| {
        let cycles = admissible(cycles, data, present);
        let score = |cycle: &Cycle| cycle.log_odds(data) + log_bayes_factor(cycle, &periodogram);
        let best = *cycles.get(argmax(cycles.iter().map(score)))?;
        (score(&best) > least_score).then_some(best)
    };
    let mut found = Vec::new();
    for peak in periodogram.peaks(PEAKS) {
        found.extend((1..=HIGHEST_ORDER).map(|order| Cycle {
            period: order as f64 * peak.period,
            source: Source::Found,
        }));
    }
    let best_known = best(known.to_vec());
    let is_known = |found: &Cycle| best_known.is_some_and(|known| known.resembles(found, data));
    let best_found = best(found).filter(|found| !is_known(found));
    best_known.into_iter().chain(best_found).collect()
}

/// A flexible model follows a slow cycle, and leaves no trace of it in its residuals. So the calendar's periods and
/// the strongest one in y itself are worth a fit whatever the residuals say.
pub fn hidden(data: &Data, known: &[Cycle], present: &[Cycle]) -> Vec<Cycle> {
    let (mut cycles, customary): (Vec<Cycle>, Vec<Cycle>) = known
        .iter()
        .partition(|cycle| cycle.source == Source::Calendar);
    let peaks = periodogram(data, &data.y).map(|periodogram| periodogram.peaks(1));
    for peak in peaks.into_iter().flatten() {
        let found = Cycle {
            period: peak.period,
            source: Source::Found,
        };
        if !cycles.iter().any(|cycle| cycle.resembles(&found, data)) {
            cycles.extend(customary.iter().find(|cycle| cycle.resembles(&found, data)));
            cycles.push(found);
        }
    }
    admissible(cycles, data, present)
}

fn periodogram(data: &Data, series: &[f64]) -> Option<Periodogram> {
    let shortest = shortest_period(&data.extents[0]);
    Periodogram::of(column(&data.x, 0), series, shortest)
}

fn admissible(mut cycles: Vec<Cycle>, data: &Data, present: &[Cycle]) -> Vec<Cycle> {
    let is_new = |cycle: &Cycle| !present.iter().any(|other| other.resembles(cycle, data));
    cycles.retain(|cycle| cycle.can_show_in(data) && is_new(cycle));
    cycles
}

/// Plain numbers may count years or days, which repeat after 1, or rows of a customary length. A sample
/// would not show the step, so this takes all the rows.
pub fn known(data: &Data) -> Vec<Cycle> {
    let cycle = |source| move |period| Cycle { period, source };
    if data.inputs[0].is_time() {
        return CALENDAR_PERIODS.map(cycle(Source::Calendar)).into();
    }
    let mut periods = vec![1.0];
    if let Some(step) = even_step(data) {
        periods.extend(CUSTOMARY_ROWS.map(|rows| to_digits(rows * step, 8)));
    }
    let mut cycles: Vec<Cycle> = Vec::new();
    for custom in periods.into_iter().map(cycle(Source::Custom)) {
        if !cycles.iter().any(|other| other.resembles(&custom, data)) {
            cycles.push(custom);
        }
    }
    cycles
}

/// Of a cycle against none, from the periodogram at its harmonics, each of which is there with probability 1/j.
///
/// Over its background, an ordinate I is exponential with mean 1 + g for a signal-to-noise ratio g. Under the hyper-g
/// prior p(g) = (1 + g)⁻² (Liang et al. 2008), its Bayes factor is B = (eᴵ − 1 − I)/I².
fn log_bayes_factor(cycle: &Cycle, periodogram: &Periodogram) -> f64 {
    // The median of an exponential is ln 2 times its mean.
    let ordinate = |order: usize| Some(LN_2 * periodogram.prominence(cycle.period / order as f64)?);
    let ordinates: Vec<f64> = (1..=HARMONICS).map_while(ordinate).collect();
    let mut total = 0.0;
    for (index, &ordinate) in ordinates.iter().enumerate() {
        let chance = ((index + 1) as f64).recip();
        let ordinate = ordinate.max(0.01);
        // Both are divided by eᴵ, which can overflow.
        let absent = (-ordinate).exp();
        let present = (1.0 - (1.0 + ordinate) * absent) / ordinate.powi(2);
        total += ordinate + ((1.0 - chance) * absent + chance * present).ln();
    }
    let strongest_order = (argmax(ordinates) + 1) as f64;
    total - OVERTONE_POWER * strongest_order.ln()
}
