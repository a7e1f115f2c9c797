//! A search that builds a formula up one term at a time, for sums of peaks, decays or waves.
//!
//! A term is whatever vanishes with one amplitude. It is added where it explains most of what the others leave, and
//! then all are fitted together, as in matching pursuit. An early term may cover two peaks, or a late one only noise,
//! so terms are then taken out and put back for as long as that helps.

use super::levenberg_marquardt::descend_roughly;
use super::problem::{Point, Problem};
use super::scan::Scan;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::math::column;
use crate::numerics::math::random::Random;
use crate::numerics::math::vector::{add_scaled, dot};
use crate::numerics::thresholds::{FAILURES_PER_TERM, GUESSES_PER_TERM, STEPS_AFTER_A_TERM};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::seq::SliceRandom;
use std::cmp::Ordering;

/// A change has helped if it lowers χ² by this.
const LEAST_GAIN: f64 = 0.5;
/// On exact rows every digit is such a gain, so the changes are limited to this many for each term.
const MOST_CHANGES_PER_TERM: usize = 8;
/// A column that keeps less than this share of its squared norm, once others are projected out, is one of them.
const DEPENDENT: f64 = 1e-9;

/// The elements that multiply a term whose shape has to be guessed.
///
/// A nonlinear one counts if two others vanish with it. In exp(−k (x − c)²) only c vanishes with k, which is a width.
pub fn amplitudes(problem: &Problem, open: &[usize]) -> Vec<usize> {
    let all = 0..problem.size();
    let is_amplitude = |&j: &usize| {
        if problem.is_linear(j) {
            let others = problem.without(&other_linear(problem, j));
            let none = others.without(&[j]);
            return open.iter().any(|&k| others.reads(k) && !none.reads(k));
        }
        let rest = problem.without(&[j]);
        let vanished: Vec<usize> = all.clone().filter(|&k| k != j && !rest.reads(k)).collect();
        problem.tape().steps_reading(problem.source(j)).count() == 1
            && vanished.len() > 1
            && vanished.iter().all(|&k| !problem.is_linear(k))
            && vanished.iter().any(|k| open.contains(k))
    };
    let amplitudes: Vec<usize> = all.clone().filter(is_amplitude).collect();
    // A sine and a cosine may share a frequency. More terms than that, as in a Fourier series, have one shape.
    if amplitudes.len() > 2 * open.len() {
        Vec::new()
    } else {
        amplitudes
    }
}

fn other_linear(problem: &Problem, j: usize) -> Vec<usize> {
    (0..problem.size())
        .filter(|&k| k != j && problem.is_linear(k))
        .collect()
}

pub struct Pursuit<'a> {
    pub problem: &'a Problem<'a>,
    pub amplitudes: &'a [usize],
    /// Its guesses and starts are used here too.
    pub scan: &'a Scan<'a>,
    pub control: &'a Control,
}

impl Pursuit<'_> {
    /// `start` gives the values that belong to no term.
    pub fn run(&self, start: &[f64], random: &mut Random) -> Result<Point> {
        self.improved(self.built(start, random)?, random)
    }

    /// The same with all amplitudes of one sign, as in a spectrum. A free search is easily caught where two large terms
    /// of opposite signs mimic a third shape.
    pub fn run_with_one_sign(&self, start: &[f64], random: &mut Random) -> Result<Point> {
        let problems = [1.0, -1.0].map(|sign| self.problem.with_sign(self.amplitudes, sign));
        let [peaks, dips] = problems
            .each_ref()
            .map(|problem| Pursuit { problem, ..*self });
        let of_peaks = peaks.built(start, random)?;
        let of_dips = dips.built(start, random)?;
        if of_peaks.sum_of_squares <= of_dips.sum_of_squares {
            peaks.improved(of_peaks, random)
        } else {
            dips.improved(of_dips, random)
        }
    }

    fn built(&self, start: &[f64], random: &mut Random) -> Result<Point> {
        self.rebuilt(start.to_vec(), self.amplitudes.to_vec(), random)
    }

    fn improved(&self, mut best: Point, random: &mut Random) -> Result<Point> {
        let terms = self.amplitudes.len();
        let mut failures = 0;
        for turn in 0..MOST_CHANGES_PER_TERM * terms {
            if failures == FAILURES_PER_TERM * terms {
                break;
            }
            // Each term alone, then all of them, and then each with another.
            let own = self.amplitudes[turn % terms];
            let mut removed = match failures.cmp(&terms) {
                Ordering::Less => vec![own],
                Ordering::Equal => self.amplitudes.to_vec(),
                Ordering::Greater => vec![own, self.amplitudes[random.random_range(0..terms)]],
            };
            removed.dedup();
            let changed = self.rebuilt(best.values.clone(), removed, random)?;
            let variance = changed.sum_of_squares / self.problem.data.len() as f64;
            let gain = best.sum_of_squares - changed.sum_of_squares;
            failures = if gain > LEAST_GAIN * variance + self.problem.rounding() {
                0
            } else {
                failures + 1
            };
            if changed.sum_of_squares < best.sum_of_squares {
                best = changed;
            }
        }
        Ok(best)
    }

    /// Takes these terms out, and puts them back in a random order.
    fn rebuilt(
        &self,
        values: Vec<f64>,
        mut absent: Vec<usize>,
        random: &mut Random,
    ) -> Result<Point> {
        // A term within another goes with it, and comes back after it.
        let rest = self.problem.without(&absent);
        absent = self
            .amplitudes
            .iter()
            .copied()
            .filter(|&j| !rest.reads(j))
            .collect();
        absent.shuffle(random);
        let without_others = |j: usize| {
            let others: Vec<usize> = self
                .amplitudes
                .iter()
                .copied()
                .filter(|&k| k != j)
                .collect();
            self.problem.without(&others)
        };
        absent.sort_by_cached_key(|&j| without_others(j).reads(j));
        let mut point = self.descend(&rest, values)?;
        while let Some(amplitude) = absent.pop() {
            point = self.with_term(amplitude, &self.problem.without(&absent), point, random)?;
        }
        Ok(point)
    }

    /// From a minimum of `problem` without the term, to one with it.
    fn with_term(
        &self,
        amplitude: usize,
        problem: &Problem,
        point: Point,
        random: &mut Random,
    ) -> Result<Point> {
        let before = problem.without(&[amplitude]);
        let is_new = |&j: &usize| problem.reads(j) && !before.reads(j);
        let mut values = point.values;
        let mut guessed: Vec<usize> = (0..values.len()).filter(is_new).collect();
        for &j in &guessed {
            values[j] = self.scan.start[j];
        }
        guessed.retain(|&j| j != amplitude && self.scan.open.contains(&j));
        values[amplitude] = 0.0;

        let leftover = Leftover::of(&before, &values);
        // The column of a linear amplitude does not depend on the other terms.
        let alone = if problem.is_linear(amplitude) {
            &problem.without(&other_linear(problem, amplitude))
        } else {
            problem
        };
        let mut offers = Vec::new();
        let guesses = if guessed.is_empty() {
            1
        } else {
            GUESSES_PER_TERM
        };
        for _ in 0..guesses {
            let mut values = values.clone();
            let anchor = leftover.anchor(random);
            self.scan
                .guesses
                .fill(&mut values, &guessed, anchor, problem, random);
            let (_, shape) = alone.with_jacobian(&values, &[amplitude]);
            offers.extend(leftover.offer(shape.as_slice(), amplitude, values));
        }

        let (low, high) = problem.param(amplitude).range;
        let is_allowed = |offer: &Offer| {
            if offer.is_positive {
                high > 0.0
            } else {
                low < 0.0
            }
        };
        offers.retain(is_allowed);
        let mut minima = Vec::new();
        for start in best_offers(&offers) {
            minima.push(self.descend(problem, start.values.clone())?);
        }
        Ok(Point::lowest(minima).unwrap_or_else(|| problem.project(values)))
    }

    fn descend(&self, problem: &Problem, start: Vec<f64>) -> Result<Point> {
        descend_roughly(problem, start, STEPS_AFTER_A_TERM, self.control)
    }
}

/// A guess at a new term, and the fall in the sum of squares that it promises.
struct Offer {
    values: Vec<f64>,
    is_positive: bool,
    /// If the other terms may change only their sizes, and if they may change their shapes too. The second finds a
    /// peak that hides beside another.
    falls: [f64; 2],
}

/// The best of each sign, by each measure. A dip can often stand in for a peak at first, and then leads nowhere.
fn best_offers(offers: &[Offer]) -> Vec<&Offer> {
    let mut best: Vec<&Offer> = Vec::new();
    for (is_positive, measure) in [(true, 0), (true, 1), (false, 0), (false, 1)] {
        let of_sign = offers
            .iter()
            .filter(|offer| offer.is_positive == is_positive);
        let found = of_sign.max_by(|a, b| a.falls[measure].total_cmp(&b.falls[measure]));
        best.extend(found.filter(|found| best.iter().all(|known| known.values != found.values)));
    }
    best
}

/// The residuals of the terms so far, and the directions in which those can still move.
struct Leftover {
    residuals: Vec<f64>,
    /// An orthonormal basis for the Jacobian, with that for the linear parameters first.
    basis: Vec<Vec<f64>>,
    linear: usize,
    /// Rows, in proportion to their squared residuals.
    misfits: Option<WeightedIndex<f64>>,
}

impl Leftover {
    fn of(problem: &Problem, values: &[f64]) -> Self {
        let mut elements: Vec<usize> = (0..values.len()).filter(|&j| problem.reads(j)).collect();
        elements.sort_by_key(|&j| !problem.is_linear(j));
        let (residuals, jacobian) = problem.with_jacobian(values, &elements);
        let mut basis: Vec<Vec<f64>> = Vec::new();
        let mut linear = 0;
        // Modified Gram–Schmidt.
        for (index, &j) in elements.iter().enumerate() {
            let mut direction = column(&jacobian, index).to_vec();
            let whole = dot(&direction, &direction);
            for known in &basis {
                let overlap = dot(known, &direction);
                add_scaled(&mut direction, -overlap, known);
            }
            let left = dot(&direction, &direction);
            if left > DEPENDENT * whole {
                basis.push(direction.iter().map(|entry| entry / left.sqrt()).collect());
                linear += usize::from(problem.is_linear(j));
            }
        }
        let mut unexplained = residuals.clone();
        for known in &basis {
            add_scaled(&mut unexplained, -dot(known, &residuals), known);
        }
        Self {
            misfits: WeightedIndex::new(residuals.iter().map(|r| r * r)).ok(),
            residuals: unexplained,
            basis,
            linear,
        }
    }

    /// A row for a new term to lie at: as often one that is fitted badly as any.
    fn anchor(&self, random: &mut Random) -> usize {
        match &self.misfits {
            Some(misfits) if random.random() => random.sample(misfits),
            _ => random.random_range(0..self.residuals.len()),
        }
    }

    /// A term of shape s lowers the sum of squares by (sᵀr)² / |s⊥|², where s⊥ is what the others cannot mimic.
    fn offer(&self, shape: &[f64], amplitude: usize, mut values: Vec<f64>) -> Option<Offer> {
        let whole = dot(shape, shape);
        let mimicked = |basis: &[Vec<f64>]| {
            basis
                .iter()
                .map(|known| dot(known, shape).powi(2))
                .sum::<f64>()
        };
        let beside_sizes = whole - mimicked(&self.basis[..self.linear]);
        let beside_shapes = beside_sizes - mimicked(&self.basis[self.linear..]);
        let along = dot(shape, &self.residuals);
        values[amplitude] = along / beside_sizes;
        (beside_shapes > DEPENDENT * whole && along.is_finite()).then(|| Offer {
            values,
            is_positive: along > 0.0,
            falls: [beside_sizes, beside_shapes].map(|norm| along * along / norm),
        })
    }
}
