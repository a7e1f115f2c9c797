//! Where an area that runs to infinity may stop.
//!
//! The stretch from a distance d to 2d holds about d |y(d)| of area. The integral converges if those terms, and their
//! sds, become negligible and stay so for as far as the curve can be computed: Cauchy's condensation test.

use super::line::Line;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::marginal::Marginals;
use crate::text::printable;
use std::ops::Range;

/// The distances tried, as powers of 2 times the data's range. The square of the last is still a number.
const DOUBLINGS: Range<i32> = -10..400;
/// As a share of the largest term.
const NEGLIGIBLE: f64 = 1e-11;

/// A position past `start`, in the `direction` ±1, beyond which the area is negligible.
pub fn tail_end(line: &Line, start: f64, direction: f64) -> Result<f64> {
    let distance = |power: i32| line.range() * 2f64.powi(power);
    let positions = DOUBLINGS.map(|power| start + direction * distance(power));
    let positions: Vec<f64> = positions.collect();
    let curve = &line.member.curve;
    let latent = curve.marginals(&line.points(&positions))?;
    let latent = latent.moments();
    let output = line.member.output;

    let term = |(point, power): (usize, i32)| {
        let mut size = output.inverse(latent.mean(point)).abs();
        if curve.noise.exists() {
            size += output.inverse_derivative(latent.mean(point)) * latent.variance(point).sqrt();
        }
        size * line.stretch(positions[point]) * distance(power)
    };
    let terms = DOUBLINGS.enumerate().map(term);
    let terms: Vec<f64> = terms.take_while(|term| term.is_finite()).collect();
    let limit = NEGLIGIBLE * terms.iter().copied().fold(0.0, f64::max);
    let last_that_counts = terms.iter().rposition(|&term| term > limit);
    let end = last_that_counts.map_or(0, |last| last + 1);
    if end < terms.len() {
        return Ok(positions[end]);
    }
    let name = printable(&line.input().name);
    let way = if direction > 0.0 { "grows" } else { "falls" };
    let statement = format!(
        "this area has no limit: the curve, or its uncertainty, does not die away fast enough as {name} {way}"
    );
    let message = Message::new(statement)
        .advice("give a finite end")
        .advice("fit a formula that falls to zero");
    Err(Error::new(Cause::NoResult, message))
}
