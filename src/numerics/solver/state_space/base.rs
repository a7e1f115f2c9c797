//! Matérn terms and the noise as the base of a low-rank solve: the Kalman filter is their Cholesky factor's inverse.

use super::STATE_SPACE;
use super::filter::{Belief, Update};
use super::smoother::Hindsight;
use super::system::{Square, State, System, decay_rate, markov, times};
use crate::error::Result;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::vector::{dot, exp, sum_of_logs};
use crate::numerics::math::{Matrix, column, column_mut};
use crate::numerics::solver::woodbury::Base;
use crate::numerics::solver::{Memo, Problem, Want};
use rayon::prelude::*;

const LARGEST_BASE: usize = 7;

/// For each addend, whether the filter can take it. None can on several inputs, or if there are too many.
pub fn filtered_addends(kernel: &Kernel, inputs: usize) -> Vec<bool> {
    let orders = || {
        kernel
            .addends()
            .iter()
            .map(|addend| markov(addend).map_or(0, |(_, order)| order))
    };
    let fits = inputs == 1 && orders().sum::<usize>() <= LARGEST_BASE;
    orders().map(|order| fits && order > 0).collect()
}

/// For a problem whose kernel is a sum of Matérn terms.
pub fn base(problem: &Problem) -> Box<dyn Base> {
    match super::state_size(problem.kernel) {
        Some(0..=3) => Box::new(Filtered::<3>::new(problem)),
        _ => Box::new(Filtered::<LARGEST_BASE>::new(problem)),
    }
}

/// Each row's transition and update, which do not depend on the targets.
struct Filtered<const D: usize>(Vec<(Square<D>, Update<D>)>);

impl<const D: usize> Filtered<D> {
    fn new(problem: &Problem) -> Self {
        let (system, x) = (System::new(problem.kernel), column(problem.x, 0));
        let mut belief = Belief::prior(&system);
        let step = |row: usize| {
            let transition = system.transition(x[row] - x[row.saturating_sub(1)]);
            belief = belief.moved(&transition);
            (
                transition,
                belief.observe(&system, x[row], 0.0, problem.noise[row]),
            )
        };
        Self((0..x.len()).map(step).collect())
    }

    fn each_column(&self, mut columns: Matrix, run: impl Fn(&mut [f64]) + Sync + Send) -> Matrix {
        columns
            .as_mut_slice()
            .par_chunks_mut(self.0.len())
            .for_each(run);
        columns
    }
}

impl<const D: usize> Base for Filtered<D> {
    fn whiten(&self, columns: Matrix) -> Matrix {
        self.each_column(columns, |values| {
            let mut mean = State::<D>::zeros();
            for (value, (transition, update)) in values.iter_mut().zip(&self.0) {
                mean = times(transition, &mean);
                let error = *value - update.reading.dot(&mean);
                mean += update.gain * error;
                *value = error / update.variance.sqrt();
            }
        })
    }

    fn pull_back(&self, columns: Matrix) -> Matrix {
        self.each_column(columns, |values| {
            let mut pull = State::<D>::zeros();
            for (value, (transition, update)) in values.iter_mut().zip(&self.0).rev() {
                *value = *value / update.variance.sqrt() - update.gain.dot(&pull);
                pull = times(&transition.transpose(), &(pull + update.reading * *value));
            }
        })
    }

    fn precision(&self) -> Vec<f64> {
        let (mut hindsight, mut precision) = (Hindsight::none(), vec![0.0; self.0.len()]);
        for (precision, (transition, update)) in precision.iter_mut().zip(&self.0).rev() {
            *precision = hindsight.include(update).1;
            hindsight = hindsight.moved_back(transition);
        }
        precision
    }

    fn log_det(&self) -> f64 {
        sum_of_logs(
            &self
                .0
                .iter()
                .map(|(_, update)| update.variance)
                .collect::<Vec<_>>(),
        )
    }
}

/// dKⱼ·α and tr(C⁻¹dKⱼ) for the parameters of the base's own kernel, where C⁻¹ = B⁻¹ − influence·influenceᵀ.
pub fn base_sums(
    problem: &Problem,
    alpha: &[f64],
    influence: &Matrix,
) -> Result<(Matrix, Vec<f64>)> {
    // With no residual, the gradient of the base's own evidence is −½ tr(B⁻¹dK).
    let (x, nothing) = (column(problem.x, 0), Matrix::zeros(problem.rows(), 1));
    let alone = STATE_SPACE.run(
        &Problem {
            targets: &nothing,
            noise_derivatives: &[],
            ..*problem
        },
        Want::Gradient,
        &mut Memo::default(),
    )?;
    let mut traces: Vec<f64> = alone
        .derivatives
        .iter()
        .flat_map(|slopes| &slopes.gradient)
        .map(|slope| -2.0 * slope)
        .collect();
    let (mut pushes, mut slot) = (Matrix::zeros(x.len(), traces.len()), 0);
    for (term, order) in problem.kernel.addends().iter().filter_map(markov) {
        let (variance, rate) = (term.value("sd").powi(2), decay_rate(term, order));
        let steps: Vec<[f64; 2]> = x
            .windows(2)
            .map(|pair| (rate * (pair[1] - pair[0])).min(1e3))
            .map(|tau| [tau, exp(-tau)])
            .collect();
        // k = sd² p(τ) e^−τ, so its slope in log length is sd² τ (p − p′) e^−τ, and in log sd it is 2k.
        let p = [1.0, f64::from(order > 1), f64::from(order > 2) / 3.0, 0.0]
            .map(|share| variance * share);
        let slopes = [
            [0.0, p[0] - p[1], p[1] - 2.0 * p[2], p[2]],
            p.map(|share| 2.0 * share),
        ];
        for (polynomial, _) in slopes
            .iter()
            .zip(&term.params)
            .filter(|(_, param)| param.learned)
        {
            column_mut(&mut pushes, slot).copy_from_slice(&convolved(polynomial, &steps, alpha));
            let taken = influence
                .as_slice()
                .par_chunks(x.len())
                .map(|v| dot(v, &convolved(polynomial, &steps, v)));
            traces[slot] -= taken.collect::<Vec<_>>().iter().sum::<f64>();
            slot += 1;
        }
    }
    Ok((pushes, traces))
}

/// Σⱼ p(τᵢⱼ) e^−τᵢⱼ vⱼ for a cubic p, by carrying the sums of τᵏe^−τ v along the rows in each direction.
/// `steps` holds τ and e^−τ between neighbours.
fn convolved(p: &[f64; 4], steps: &[[f64; 2]], values: &[f64]) -> Vec<f64> {
    let mut out: Vec<f64> = values.iter().map(|value| p[0] * value).collect();
    for forward in [true, false] {
        let mut m = [0.0; 4];
        for k in 0..steps.len() {
            let gap = if forward { k } else { steps.len() - 1 - k };
            let ((from, to), [t, decay]) = (
                if forward {
                    (gap, gap + 1)
                } else {
                    (gap + 1, gap)
                },
                steps[gap],
            );
            m[0] += values[from];
            m = [
                m[0],
                m[1] + t * m[0],
                m[2] + t * (2.0 * m[1] + t * m[0]),
                m[3] + t * (3.0 * m[2] + t * (3.0 * m[1] + t * m[0])),
            ]
            .map(|sum| decay * sum);
            out[to] += p[0] * m[0] + p[1] * m[1] + p[2] * m[2] + p[3] * m[3];
        }
    }
    out
}
