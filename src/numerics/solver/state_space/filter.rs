//! The Kalman filter, with the derivatives of its state carried alongside.

use super::system::{Influence, Square, State, System, add_multiple, carried, outer, times};
use crate::error::Result;
use crate::numerics::math::column;
use crate::numerics::math::vector::vectorised;
use crate::numerics::solver::Problem;
use crate::numerics::solver::innovations::Innovations;
use nalgebra::SMatrix;

/// What the rows so far say about the state.
#[derive(Clone, Copy)]
pub struct Belief<const D: usize> {
    pub mean: State<D>,
    /// The covariance less the stationary one. In this form a step needs no process noise.
    pub excess: Square<D>,
}

/// How one row changed the belief.
#[derive(Clone, Copy)]
pub struct Update<const D: usize> {
    pub reading: State<D>,
    pub gain: State<D>,
    pub variance: f64,
    pub error: f64,
}

impl<const D: usize> Belief<D> {
    pub fn prior(system: &System<D>) -> Self {
        Self {
            mean: State::zeros(),
            excess: system.constant,
        }
    }

    #[inline(always)]
    pub fn moved(&self, transition: &Square<D>) -> Self {
        Self {
            mean: times(transition, &self.mean),
            excess: carried(transition, &self.excess),
        }
    }

    #[inline(always)]
    pub fn covariance(&self, system: &System<D>) -> Square<D> {
        system.stationary + self.excess
    }

    #[inline(always)]
    pub fn observe(&mut self, system: &System<D>, x: f64, target: f64, noise: f64) -> Update<D> {
        let reading = system.reading(x);
        let link = times(&self.covariance(system), &reading);
        let (variance, error) = (reading.dot(&link) + noise, target - reading.dot(&self.mean));
        let gain = link * variance.recip();
        self.mean += gain * error;
        self.excess -= outer(&link, &link) * variance.recip();
        Update {
            reading,
            gain,
            variance,
            error,
        }
    }
}

/// Parameters are differentiated four at a time, one in each row of these, so that the arithmetic vectorises.
type Wide<const C: usize> = SMatrix<f64, LANES, C>;
const LANES: usize = 4;
/// For how many rows the transitions are made at once.
const AHEAD: usize = 128;

/// The belief's derivatives with respect to up to [`LANES`] parameters. Square matrices are held column by column.
struct Tangent<const D: usize> {
    first: usize,
    /// dA = step·drift·A
    drift: [Wide<D>; D],
    reading: Wide<D>,
    mean: Wide<D>,
    /// Only its symmetric part counts.
    excess: [Wide<D>; D],
}

#[inline(always)]
fn combined<const D: usize>(columns: &[Wide<D>; D], weight: impl Fn(usize) -> f64) -> Wide<D> {
    let mut sum = Wide::from([[-0.0; LANES]; D]);
    for (k, column) in columns.iter().enumerate() {
        add_multiple(&mut sum, column, weight(k));
    }
    sum
}

impl<const D: usize> Tangent<D> {
    fn new(system: &System<D>, first: usize) -> Self {
        let zero = Wide::zeros();
        let mut tangent = Self {
            first,
            drift: [zero; D],
            reading: zero,
            mean: zero,
            excess: [zero; D],
        };
        for (lane, influence) in system.influences.iter().skip(first).take(LANES).enumerate() {
            match influence {
                Influence::Transition(drift) => (0..D)
                    .for_each(|k| tangent.drift[k].set_row(lane, &drift.column(k).transpose())),
                Influence::Reading(slope) => tangent.reading.set_row(lane, &slope.transpose()),
                Influence::Basis => {}
            }
        }
        tangent
    }

    /// Follows one step of the filter to the belief `before` a row, and that row's update. Gives de and dS.
    #[inline(always)]
    fn advance(
        &mut self,
        (step, transition): (f64, &Square<D>),
        before: &Belief<D>,
        covariance: &Square<D>,
        update: &Update<D>,
        d_noise: Wide<1>,
    ) -> [Wide<1>; 2] {
        let (
            back,
            &Update {
                reading,
                gain,
                variance,
                error,
            },
        ) = (transition.transpose(), update);
        let mut turned = self.excess;
        for column in &mut turned {
            *column = times(column, &back);
        }
        let mut moved = turned;
        for (j, column) in moved.iter_mut().enumerate() {
            *column = combined(&turned, |k| transition[(j, k)]);
            add_multiple(
                column,
                &combined(&self.drift, |k| before.excess[(k, j)]),
                2.0 * step,
            );
        }
        for (j, column) in self.excess.iter_mut().enumerate() {
            for (i, entry) in column.data.0.iter_mut().enumerate() {
                *entry = std::array::from_fn(|lane| {
                    0.5 * (moved[j].data.0[i][lane] + moved[i].data.0[j][lane])
                });
            }
        }
        self.mean = times(&self.mean, &back);
        add_multiple(
            &mut self.mean,
            &combined(&self.drift, |k| before.mean[k]),
            step,
        );
        let mut d_link = combined(&self.excess, |k| reading[k]);
        add_multiple(&mut d_link, &times(&self.reading, covariance), 1.0);
        let d_variance =
            times(&self.reading, &gain) * variance + times(&d_link, &reading) + d_noise;
        let d_error = -(times(&self.reading, &before.mean) + times(&self.mean, &reading));
        let (weight, gain_row) = (error / variance, gain.transpose());
        add_multiple(&mut self.mean, &d_link, weight);
        add_multiple(
            &mut self.mean,
            &times(&(d_error - d_variance * weight), &gain_row),
            1.0,
        );
        add_multiple(&mut d_link, &times(&d_variance, &gain_row), -0.5);
        for (column, gain) in self.excess.iter_mut().zip(&gain.data.0[0]) {
            add_multiple(column, &d_link, -2.0 * gain);
        }
        [d_error, d_variance]
    }
}

pub fn innovations<const D: usize>(
    system: &System<D>,
    problem: &Problem,
    with_derivatives: bool,
) -> Result<Innovations> {
    let (x, targets, in_kernel) = (
        column(problem.x, 0),
        problem.targets,
        system.influences.len(),
    );
    let params = if with_derivatives {
        in_kernel + problem.noise_derivatives.len()
    } else {
        0
    };
    let mut sums = Innovations::new(targets.ncols(), params);
    let (mut belief, mut other_means) = (
        Belief::prior(system),
        vec![State::<D>::zeros(); targets.ncols() - 1],
    );
    let mut tangents: Vec<Tangent<D>> = (0..params)
        .step_by(LANES)
        .map(|first| Tangent::new(system, first))
        .collect();
    let of_basis: Vec<usize> = (0..params.min(in_kernel))
        .filter(|&j| matches!(system.influences[j], Influence::Basis))
        .collect();
    let (mut errors, mut changes) = (
        vec![0.0; targets.ncols()],
        vec![(0.0, 0.0); params.next_multiple_of(LANES)],
    );
    let mut ahead = vec![(0.0, Square::zeros()); AHEAD];
    vectorised! {
        for row in 0..x.len() {
            if row % AHEAD == 0 {
                problem.control.check()?;
                // In a loop of their own the exponentials overlap; inside this one each would stall the filter.
                for (next, entry) in (row..x.len()).zip(&mut ahead) {
                    let step = x[next] - x[next.saturating_sub(1)];
                    *entry = (step, system.transition(step));
                }
            }
            let (step, transition) = ahead[row % AHEAD];
            let before = belief.moved(&transition);
            belief = before;
            let update = belief.observe(system, x[row], targets[row], problem.noise[row]);
            errors[0] = update.error;
            for (c, mean) in other_means.iter_mut().enumerate() {
                *mean = times(&transition, mean);
                errors[c + 1] = targets[(row, c + 1)] - update.reading.dot(mean);
                *mean += update.gain * errors[c + 1];
            }
            for &j in &of_basis {
                tangents[j / LANES].reading.set_row(j % LANES, &system.basis_slope(x[row], j).transpose());
            }
            for (tangent, changes) in tangents.iter_mut().zip(changes.as_chunks_mut::<LANES>().0) {
                let noise_slope = |lane: usize| problem.noise_derivatives.get((tangent.first + lane).wrapping_sub(in_kernel));
                let d_noise = [std::array::from_fn(|lane| noise_slope(lane).map_or(0.0, |slope| slope[row]))].into();
                let covariance = before.covariance(system);
                let [d_error, d_variance] = tangent.advance((step, &transition), &before, &covariance, &update, d_noise);
                *changes = std::array::from_fn(|lane| (d_error[lane], d_variance[lane]));
            }
            sums.push(update.variance, &errors, &changes);
        }
        Ok(sums)
    }
}
