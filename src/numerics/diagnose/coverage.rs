//! Narrow bands: the count of left-out rows within their 95% bands is binomial, and here taken as normal.

use super::subject::{FALSE_ALARM, Subject};
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::likelihood::{Departure, remedy_for};
use crate::numerics::math::distribution::normal_quantile;

const LEVEL: f64 = 0.95;
/// In rows: half for continuity, and a little for the binomial's skew.
const DISCRETENESS: f64 = 0.7;
/// A smaller shortfall does little harm, however sure it is.
const LEAST_SHORTFALL: f64 = 0.03;

pub fn test(subject: &Subject) -> Option<Warning> {
    let n = subject.data.len() as f64;
    let standard_error = (LEVEL * (1.0 - LEVEL) / n).sqrt();
    let by_chance = normal_quantile(1.0 - FALSE_ALARM) * standard_error + DISCRETENESS / n;
    let held = subject.loo.coverage95;
    if held >= LEVEL - by_chance.max(LEAST_SHORTFALL) {
        return None;
    }
    let statement = format!(
        "the 95% band holds only {:.0}% of the rows left out",
        100.0 * held
    );
    let mut message = Message::new(statement);
    if !subject.likelihood.noise_sizes().any(|sd| sd.learned) {
        message = message.advice("let the noise be learned");
    }
    message.remedies.extend(remedy_for(Departure::Outliers));
    Some(Warning::new(WarningKind::NarrowBands, message))
}
