//! A basis function as a process: the state is its weight, which never changes, and h(x) = φ(x).

use super::process::{Dynamics, Process, Step};
use super::real::Real;
use crate::numerics::kernel::feature::Feature;

pub struct Weight<T> {
    pub feature: Feature,
    /// For each of the feature's dependences, the seed of its parameter.
    pub seeds: Vec<T>,
}

impl<T: Real> Process<T, 1> for Weight<T> {
    const DYNAMICS: Dynamics = Dynamics::Constant;

    fn observation(&self, x: f64) -> [T; 1] {
        let value = self.feature.at(|_| x);
        let mut observation = T::from(value);
        for (dependence, &seed) in self.feature.dependences.iter().zip(&self.seeds) {
            let derivative = self.feature.derivative(dependence.effect, value, |_| x);
            observation += seed.chain(0.0, derivative);
        }
        [observation]
    }

    fn covariance(&self, _: f64) -> [[T; 1]; 1] {
        [[T::ONE]]
    }

    fn transition(&self, _: Step) -> [[T; 1]; 1] {
        [[T::ONE]]
    }
}
