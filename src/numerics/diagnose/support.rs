//! Counts or proportions under Gaussian noise, whose band then holds readings that cannot be.

use crate::error::{Message, Remedy, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::likelihood::{BINOMIAL, Family, POISSON};
use crate::numerics::math::distribution::CRITICAL_VALUE;
use crate::numerics::math::stats::min_max;
use crate::numerics::solver::LeftOut;
use crate::text::printable;

/// The band has to leave the range at this share of the rows.
const LEAST_SHARE: f64 = 0.1;
/// Whole numbers are small if half of them are at most this. Larger ones are seldom counts of independent events.
const SMALL: f64 = 20.0;
/// A band has left the range if it goes this far beyond: for a count, to where it would round to −1,
const COUNT_MARGIN: f64 = 0.5;
/// and for a proportion, by what a plot would show.
const PROPORTION_MARGIN: f64 = 0.02;

pub fn test(left_out: &LeftOut, data: &Data) -> Option<Warning> {
    let (least, greatest) = min_max(&data.y);
    if least < 0.0
        || !data.output.transform.is_linear()
        || data.has_known_scatter()
        || data.has_limits()
    {
        return None;
    }
    let leaves = |low: f64, high: f64| {
        let is_outside = |&row: &usize| {
            let centre = data.y[row] - left_out.residuals[row];
            let reach = CRITICAL_VALUE * left_out.variances[row].sqrt();
            centre - reach < low || centre + reach > high
        };
        (0..data.len()).filter(is_outside).count() as f64 >= LEAST_SHARE * data.len() as f64
    };
    let are_whole = data.y.iter().all(|y| y.fract() == 0.0);
    let are_small = || 2 * data.y.iter().filter(|&&y| y <= SMALL).count() >= data.len();
    let name = printable(&data.output.name);
    let using = |family: &dyn Family| Remedy::UseCounts(family.signature().names[0].into());

    let message = if greatest <= 1.0 && leaves(-PROPORTION_MARGIN, 1.0 + PROPORTION_MARGIN) {
        if are_whole {
            Message::new(format!(
                "'{name}' is 0 or 1, but the band leaves that range"
            ))
            .remedy(using(BINOMIAL))
        } else {
            Message::new(format!(
                "'{name}' lies within 0 to 1, but the band leaves that range"
            ))
            .when("if it is a share of trials")
            .advice("name their column, as in binomial(of=total)")
        }
    } else if are_whole && are_small() && leaves(-COUNT_MARGIN, f64::INFINITY) {
        Message::new(format!(
            "'{name}' holds small whole numbers, but the band goes below 0"
        ))
        .when("if they are counts")
        .remedy(using(POISSON))
    } else {
        return None;
    };
    Some(Warning::new(WarningKind::ImpossibleBand, message))
}
