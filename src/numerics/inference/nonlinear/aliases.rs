//! Aliases: on evenly spaced rows, an oscillation fits no better than faster ones that agree with it at every row.
//! The slowest is the one meant, and it is the smoothest between the rows.

use super::problem::{Point, Problem};
use crate::numerics::data::Points;
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::model::Tape;
use crate::numerics::thresholds::{ALIAS_CHI_SQUARE, ALIAS_ROUGHNESS};

/// The minima, less each for which a far smoother one fits about as well.
pub fn without_aliases(minima: &[Point], problem: &Problem) -> Vec<Point> {
    let x = &problem.data.x;
    let mut roughnesses = Vec::new();
    for minimum in minima {
        roughnesses.push(roughness(
            problem.tape(),
            &problem.all_values(&minimum.values),
            x,
        ));
    }
    let rounding = problem.rounding();
    // χ² is the sum of squares over the noise's variance, which is about S / n.
    let tolerance = 1.0 + ALIAS_CHI_SQUARE / x.nrows() as f64;
    let is_alias_of = |own: usize, other: usize| {
        minima[other].sum_of_squares <= minima[own].sum_of_squares * tolerance + rounding
            && ALIAS_ROUGHNESS * roughnesses[other] < roughnesses[own]
    };
    let is_alias = |own: usize| (0..minima.len()).any(|other| is_alias_of(own, other));
    let kept = (0..minima.len()).filter(|&own| !is_alias(own));
    kept.map(|own| minima[own].clone()).collect()
}

/// The sum of squared distances of the curve from its chords, at one point between each pair of rows.
/// The points lie at irregular fractions of the way, so that no period keeps step with them.
fn roughness(tape: &Tape, params: &[f64], x: &Points) -> f64 {
    let fractions: Vec<f64> = (1..x.nrows()).map(|i| low_discrepancy(i - 1, 0)).collect();
    let between = Points::from_fn(fractions.len(), x.ncols(), |i, j| {
        x[(i, j)] + (x[(i + 1, j)] - x[(i, j)]) * fractions[i]
    });
    let at_rows = tape.values(params, x);
    let mut sum = 0.0;
    for (i, value) in tape.values(params, &between).into_iter().enumerate() {
        let chord_rise = (at_rows[i + 1] - at_rows[i]) * fractions[i];
        sum += (value - at_rows[i] - chord_rise).powi(2);
    }
    sum
}
