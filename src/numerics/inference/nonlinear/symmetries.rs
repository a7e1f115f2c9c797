//! The conventional values among those that give one curve: positive widths, frequencies and amplitudes, phases within
//! half a turn of zero, epochs amid the rows, and like terms in the order of their places.
//!
//! Each change is tried, and counts as a symmetry if the sum of squares stays the same.

use super::problem::{Point, Problem};
use super::pursuit::amplitudes;
use crate::numerics::inference::starts::is_open;
use crate::numerics::math::stats::min_max;
use crate::numerics::model::Form;
use std::f64::consts::TAU;

/// Sums of squares that differ by this share are the same.
const TOLERANCE: f64 = 1e-6;
/// A phase of very many turns has lost digits, and the descent may have fitted that rounding. So the share grows by
/// this for each radian,
const TOLERANCE_PER_RADIAN: f64 = 1e-13;
/// up to this.
const WIDEST_TOLERANCE: f64 = 0.05;

/// The conventional point with the same curve. Of the nonlinear elements, only those in `open` may change.
pub fn conventional(problem: &Problem, point: Point, open: &[usize]) -> Point {
    let point = wrap_phases(problem, point, open);
    let point = make_positive(problem, point, open);
    let point = make_amplitudes_positive(problem, point, open);
    order_terms(problem, point, open)
}

/// An element that shifts the argument of a periodic function by the same amount at every row.
struct Phase {
    /// The change in it that makes one turn.
    turn: f64,
    /// Its conventional value: the middle of the rows for an epoch, and otherwise 0.
    centre: f64,
}

impl Phase {
    /// Of several functions, the slowest counts, since the others may be its overtones.
    fn of(problem: &Problem, point: &Point, j: usize) -> Option<Self> {
        let tape = problem.tape();
        let params = problem.all_values(&point.values);
        let periodic = tape
            .steps()
            .iter()
            .filter(|step| step.form() == Some(Form::Periodic));
        let turns = periodic.filter_map(|step| {
            let argument = tape.part(step.operands()[0]);
            let (_, rates) = argument.with_jacobian(&params, &problem.data.x, &[problem.source(j)]);
            let (lowest, highest) = min_max(rates.as_slice());
            (lowest == highest && lowest != 0.0).then(|| TAU / lowest.abs())
        });
        let turn = turns.reduce(f64::max)?;
        let place = place_of(problem, j).map(|input| problem.data.extents[input].mean);
        Some(Self {
            turn,
            centre: place.unwrap_or(0.0),
        })
    }
}

/// The input that element `j` is a place on, as in `x - θ`.
fn place_of(problem: &Problem, j: usize) -> Option<usize> {
    let tape = problem.tape();
    let is_origin = |&input: &usize| {
        tape.steps_reading(problem.source(j))
            .any(|step| tape.is_origin(step, input))
    };
    problem.data.continuous().find(is_origin)
}

/// sin(t + φ) = sin(t + φ − 2π)
fn wrap_phases(problem: &Problem, mut point: Point, open: &[usize]) -> Point {
    for &j in open {
        if let Some(Phase { turn, centre }) = Phase::of(problem, &point, j) {
            let turns = ((point.values[j] - centre) / turn).round();
            let wrapped = [(j, point.values[j] - turns * turn)];
            point =
                equivalent_within(problem, &point, &wrapped, TAU * turns.abs()).unwrap_or(point);
        }
    }
    point
}

/// A width changes sign alone. A frequency does so together with its phase, which is written after it.
fn make_positive(problem: &Problem, mut point: Point, open: &[usize]) -> Point {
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
fn make_amplitudes_positive(problem: &Problem, mut point: Point, open: &[usize]) -> Point {
    let negatives = |point: &Point| {
        let others = (0..point.values.len()).filter(|j| !open.contains(j));
        others.filter(|&j| point.values[j] < 0.0).count()
    };
    for &j in open {
        let value = point.values[j];
        if let Some(Phase { turn, centre }) = Phase::of(problem, &point, j)
            && let half_turn = (0.5 * turn).copysign(value - centre)
            && let Some(turned) = equivalent(problem, &point, &[(j, value - half_turn)])
            && negatives(&turned) < negatives(&point)
        {
            point = turned;
        }
    }
    point
}

/// Like terms can be exchanged, so the first peak in the text is made the first along the input, and the first
/// decay the fastest.
fn order_terms(problem: &Problem, mut point: Point, open: &[usize]) -> Point {
    let terms = placed_terms(problem, open);
    for (position, (place, first)) in terms.iter().enumerate() {
        for (other_place, second) in &terms[position + 1..] {
            if first.len() == second.len() && point.values[*place] > point.values[*other_place] {
                let pairs = first.iter().zip(second);
                let exchanged =
                    pairs.flat_map(|(&j, &k)| [(j, point.values[k]), (k, point.values[j])]);
                point =
                    equivalent(problem, &point, &exchanged.collect::<Vec<_>>()).unwrap_or(point);
            }
        }
    }
    point
}

/// The τ of a exp(−x/τ): a divisor, in a term whose only other element is its amplitude.
fn is_time_constant(problem: &Problem, j: usize, term: &[usize]) -> bool {
    let tape = problem.tape();
    let is_divisor = |reader: usize| {
        let consumer = tape.consumer(reader).map(|step| &tape.steps()[step]);
        consumer
            .is_some_and(|step| step.form() == Some(Form::Quotient) && step.operands()[1] == reader)
    };
    term.len() == 2 && tape.steps_reading(problem.source(j)).all(is_divisor)
}

/// The place and all the elements of each term that has a place or a time constant, and for which nothing but bounds was written.
fn placed_terms(problem: &Problem, open: &[usize]) -> Vec<(usize, Vec<usize>)> {
    let placed = |amplitude: usize| {
        let rest = problem.without(&[amplitude]);
        let elements: Vec<usize> = (0..problem.size()).filter(|&j| !rest.reads(j)).collect();
        let place = elements.iter().find(|&&j| place_of(problem, j).is_some());
        let place = place.or_else(|| {
            elements
                .iter()
                .find(|&&j| is_time_constant(problem, j, &elements))
        })?;
        let has_start =
            |&j: &usize| !is_open(problem.param(j)) || problem.param(j).written.prior.is_some();
        (!elements.iter().any(has_start)).then(|| (*place, elements.clone()))
    };
    amplitudes(problem, open)
        .into_iter()
        .filter_map(placed)
        .collect()
}

/// The point with these (element, value) changes, if it fits the same.
fn equivalent(problem: &Problem, point: &Point, changes: &[(usize, f64)]) -> Option<Point> {
    equivalent_within(problem, point, changes, 0.0)
}

/// The same, allowing for the digits lost in a phase of so many radians.
pub fn equivalent_within(
    problem: &Problem,
    point: &Point,
    changes: &[(usize, f64)],
    radians: f64,
) -> Option<Point> {
    let mut values = point.values.clone();
    for &(j, value) in changes {
        values[j] = value;
    }
    let changed = problem.project(values);
    let share = (TOLERANCE + TOLERANCE_PER_RADIAN * radians).min(WIDEST_TOLERANCE);
    let difference = (changed.sum_of_squares - point.sum_of_squares).abs();
    (difference <= share * point.sum_of_squares + problem.rounding()).then_some(changed)
}
