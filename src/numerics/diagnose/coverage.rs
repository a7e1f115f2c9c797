//! Narrow bands: the count of left-out rows within their 95% bands is binomial, and here taken as normal.

use super::subject::{FALSE_ALARM, Subject};
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::likelihood::Departure;
use crate::numerics::math::distribution::LEVEL;
use crate::numerics::math::distribution::normal_quantile;

/// In rows: half for continuity, and a little for the binomial's skew.
const DISCRETENESS: f64 = 0.7;
/// A smaller shortfall does little harm, however sure it is.
const LEAST_SHORTFALL: f64 = 0.03;

pub fn test(subject: &Subject) -> Option<Warning> {
    let n = subject.data.len() as f64;
    let standard_error = (LEVEL * (1.0 - LEVEL) / n).sqrt();
    let by_chance = normal_quantile(1.0 - FALSE_ALARM) * standard_error + DISCRETENESS / n;
    let held = subject.loo.coverage95;
    let least = LEVEL - by_chance.max(LEAST_SHORTFALL);
    // A band can hold only whole steps of coarse readings, and so may miss its share through rounding alone.
    if held >= least || (subject.is_unrounded && share_within_band(subject.z) >= least) {
        return None;
    }
    let statement = format!(
        "the 95% band holds only {:.0}% of the rows left out",
        100.0 * held
    );
    let mut message = Message::new(statement);
    if !subject.data.is_counted() && !subject.model.likelihood.noise_sizes().any(|sd| sd.learned) {
        message = message.advice("let the noise be learned");
    }
    message
        .remedies
        .extend(subject.remedy_for(Departure::Outliers));
    Some(Warning::new(WarningKind::NarrowBands, message))
}

fn share_within_band(z: &[f64]) -> f64 {
    let critical = normal_quantile(0.5 * (1.0 + LEVEL));
    z.iter().filter(|z| z.abs() <= critical).count() as f64 / z.len() as f64
}
