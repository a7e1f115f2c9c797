//! The Kalman filter, with the derivatives of its state carried alongside.

use super::system::{Influence, Square, State, System, carried, outer, times};
use crate::error::Result;
use crate::numerics::math::column;
use crate::numerics::solver::Problem;
use crate::numerics::solver::innovations::Innovations;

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
        Self { mean: State::zeros(), excess: system.constant }
    }

    #[inline(always)]
    pub fn moved(&self, transition: &Square<D>) -> Self {
        Self { mean: times(transition, &self.mean), excess: carried(transition, &self.excess) }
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
        Update { reading, gain, variance, error }
    }
}

pub fn innovations<const D: usize>(system: &System<D>, problem: &Problem, with_slopes: bool) -> Result<Innovations> {
    let (x, targets) = (column(problem.x, 0), problem.targets);
    let params = if with_slopes { system.influences.len() + problem.noise_slopes.len() } else { 0 };
    let mut sums = Innovations::new(targets.ncols(), params);
    let (mut belief, mut other_means) = (Belief::prior(system), vec![State::<D>::zeros(); targets.ncols() - 1]);
    let mut tangents = vec![Belief { mean: State::zeros(), excess: Square::zeros() }; params];
    let (mut errors, mut changes) = (vec![0.0; targets.ncols()], vec![(0.0, 0.0); params]);
    for row in 0..x.len() {
        if row % 65_536 == 0 {
            problem.control.check()?;
        }
        let step = x[row] - x[row.saturating_sub(1)];
        let transition = system.transition(step);
        let before = belief.moved(&transition);
        belief = before;
        let Update { reading, gain, variance, error } =
            belief.observe(system, x[row], targets[row], problem.noise[row]);
        errors[0] = error;
        for (c, mean) in other_means.iter_mut().enumerate() {
            *mean = times(&transition, mean);
            errors[c + 1] = targets[(row, c + 1)] - reading.dot(mean);
            *mean += gain * errors[c + 1];
        }
        for (j, (tangent, change)) in tangents.iter_mut().zip(&mut changes).enumerate() {
            let mut d = tangent.moved(&transition);
            let (mut d_reading, mut d_noise) = (State::zeros(), 0.0);
            match system.influences.get(j) {
                Some(Influence::Transition(drift)) => {
                    let shear = times(drift, &before.excess) * step;
                    d.excess += shear + shear.transpose();
                    d.mean += times(drift, &before.mean) * step;
                }
                Some(Influence::Reading(slope)) => d_reading = *slope,
                Some(Influence::Basis(slot)) => d_reading = system.basis_slope(x[row], *slot),
                None => d_noise = problem.noise_slopes[j - system.influences.len()][row],
            }
            let d_link = times(&d.excess, &reading) + times(&before.covariance(system), &d_reading);
            let d_variance = variance * d_reading.dot(&gain) + reading.dot(&d_link) + d_noise;
            let d_error = -d_reading.dot(&before.mean) - reading.dot(&d.mean);
            let half = outer(&(d_link - gain * (0.5 * d_variance)), &gain);
            d.mean += (d_link - gain * d_variance) * (error / variance) + gain * d_error;
            d.excess -= half + half.transpose();
            (*tangent, *change) = (d, (d_error, d_variance));
        }
        sums.push(variance, &errors, &changes);
    }
    Ok(sums)
}
