//! The conventional values among those that give one curve: positive widths, frequencies and amplitudes, and phases
//! within half a turn of zero.
//!
//! The formula is not analysed. Each change is tried, and counts as a symmetry if the sum of squares stays the same.

use super::problem::{Point, Problem};
use std::f64::consts::{PI, TAU};

/// Sums of squares that differ by this share are the same.
const TOLERANCE: f64 = 1e-6;
/// A phase of very many turns has lost digits, and the descent may have fitted that rounding. So the share grows by
/// this for each radian,
const TOLERANCE_PER_RADIAN: f64 = 1e-13;
/// up to this.
const WIDEST_TOLERANCE: f64 = 0.05;

/// The conventional point with the same curve. Of the nonlinear elements, only those in `open` may change.
pub fn conventional(problem: &mut Problem, point: Point, open: &[usize]) -> Point {
    let point = wrap_phases(problem, point, open);
    let point = make_positive(problem, point, open);
    make_amplitudes_positive(problem, point, open)
}

/// sin(t + φ) = sin(t + φ − 2π)
fn wrap_phases(problem: &mut Problem, mut point: Point, open: &[usize]) -> Point {
    for &j in open {
        let phase = point.values[j];
        if phase.abs() > PI {
            let wrapped = (phase + PI).rem_euclid(TAU) - PI;
            point = equivalent(problem, &point, &[(j, wrapped)]).unwrap_or(point);
        }
    }
    point
}

/// A width changes sign alone. A frequency does so together with its phase, which is written after it.
fn make_positive(problem: &mut Problem, mut point: Point, open: &[usize]) -> Point {
    for (position, &j) in open.iter().enumerate() {
        for &partner in &open[position..] {
            if point.values[j] < 0.0 {
                let negated = [(j, -point.values[j]), (partner, -point.values[partner])];
                point = equivalent(problem, &point, &negated).unwrap_or(point);
            }
        }
    }
    point
}

/// −a sin(t + φ) = a sin(t + φ ± π)
fn make_amplitudes_positive(problem: &mut Problem, mut point: Point, open: &[usize]) -> Point {
    let negatives = |point: &Point| {
        let others = (0..point.values.len()).filter(|j| !open.contains(j));
        others.filter(|&j| point.values[j] < 0.0).count()
    };
    for &j in open {
        let phase = point.values[j];
        if let Some(turned) = equivalent(problem, &point, &[(j, phase - PI.copysign(phase))])
            && negatives(&turned) < negatives(&point)
        {
            point = turned;
        }
    }
    point
}

/// The point with these (element, value) changes, if it fits the same.
fn equivalent(problem: &mut Problem, point: &Point, changes: &[(usize, f64)]) -> Option<Point> {
    let mut values = point.values.clone();
    for &(j, value) in changes {
        values[j] = value;
    }
    let changed = problem.project(values);
    let radians = point.values[changes[0].0].abs();
    let share = (TOLERANCE + TOLERANCE_PER_RADIAN * radians).min(WIDEST_TOLERANCE);
    let difference = (changed.sum_of_squares - point.sum_of_squares).abs();
    (difference <= share * point.sum_of_squares + problem.rounding()).then_some(changed)
}
