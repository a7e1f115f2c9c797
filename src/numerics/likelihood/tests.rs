//! One conformance suite, which every likelihood in the table passes.

use super::*;
use crate::numerics::data::Points;
use crate::numerics::marginal::{Empirical, Latent, LocationScale};
use crate::numerics::math::Matrix;
use crate::numerics::param::{Arity, Param, Role, Written};
use crate::numerics::term::Term;

/// The family with a different, plausible value for each parameter, all learned that can be.
fn example(family: &'static dyn Family) -> Likelihood {
    let mut params: Vec<Param> = Vec::new();
    for descriptor in family.signature().params {
        let count = match descriptor.arity {
            Arity::PerKnot => params[0].value as usize,
            Arity::One | Arity::PerInput => 1,
        };
        for _ in 0..count {
            let mut param = Param::new(
                descriptor.name,
                descriptor.role,
                descriptor.about,
                None,
                Written::default(),
            );
            param.value = match descriptor.role {
                Role::Count { default, .. } => default as f64,
                Role::Dof => 7.0,
                _ => 0.4 + 0.1 * params.len() as f64,
            };
            params.push(param);
        }
    }
    Term {
        family,
        inputs: vec![0],
        shared: false,
        params,
    }
}

fn examples() -> impl Iterator<Item = Likelihood> {
    LIKELIHOODS.iter().map(|family| example(*family))
}

/// ∫ term(z) p(z) dz from −reach to reach, by the midpoint rule.
fn integral(likelihood: &Likelihood, reach: f64, term: impl Fn(f64) -> f64) -> f64 {
    const STEPS: usize = 200_000;
    let step = 2.0 * reach / STEPS as f64;
    let midpoints = (0..STEPS).map(|index| -reach + (index as f64 + 0.5) * step);
    let log_density = likelihood.family.log_standard_density(likelihood);
    midpoints
        .map(|z| term(z) * log_density(z).exp() * step)
        .sum()
}

/// A curve that is 2 with certainty, in the form that this likelihood's inference gives.
fn known_curve(likelihood: &Likelihood) -> Latent {
    let moments = LocationScale {
        means: vec![2.0],
        variances: vec![0.0],
        dof: f64::INFINITY,
    };
    if likelihood.hard_limit().is_none() {
        return Latent::Analytic(moments);
    }
    let draws = Matrix::from_element(1, 1, 2.0);
    Latent::Sampled(Empirical { moments, draws })
}

#[test]
fn each_density_has_unit_mass_and_unit_variance() {
    for likelihood in examples() {
        let mass = integral(&likelihood, 60.0, |_| 1.0);
        let variance = integral(&likelihood, 60.0, |z| z * z);
        assert!((mass - 1.0).abs() < 1e-3, "{likelihood:?}: {mass}");
        assert!((variance - 1.0).abs() < 1e-3, "{likelihood:?}: {variance}");
    }
}

#[test]
fn each_critical_value_holds_its_share_of_the_density() {
    for likelihood in examples() {
        for level in [0.5, 0.95, 0.999] {
            let reach = (likelihood.family).critical_value(&likelihood, level, f64::INFINITY);
            let held = integral(&likelihood, reach, |_| 1.0);
            assert!((held - level).abs() < 1e-6, "{likelihood:?}: {held}");
        }
    }
}

#[test]
fn readings_about_a_known_curve_follow_the_density() {
    for likelihood in examples() {
        let family = likelihood.family;
        let noise = likelihood.variances(&Points::from_element(1, 1, 1.13));
        let readings = family.readings(&likelihood, &known_curve(&likelihood), &noise);
        assert_eq!((readings.mean(0), readings.variance(0)), (2.0, noise[0]));
        for level in [0.5, 0.95, 0.99] {
            let upper = readings.intervals(level).upper[0];
            let expected = family.critical_value(&likelihood, level, f64::INFINITY);
            let z = (upper - 2.0) / noise[0].sqrt();
            assert!((z - expected).abs() < 5e-3, "{likelihood:?}: {z}");
            let above = 1.0 - readings.cdf(0, upper);
            assert!((2.0 * above - (1.0 - level)).abs() < 2e-3, "{likelihood:?}");
        }
    }
}

#[test]
fn variance_derivatives_match_finite_differences() {
    let x = Points::from_fn(9, 1, |point, _| 1.05 + 0.025 * point as f64);
    for likelihood in examples().filter(|likelihood| likelihood.hard_limit().is_none()) {
        let derivatives = likelihood.family.variance_derivatives(&likelihood, &x);
        let is_size = |&index: &usize| matches!(likelihood.params[index].role, Role::Noise);
        let sizes: Vec<usize> = (0..likelihood.params.len()).filter(is_size).collect();
        assert_eq!(derivatives.len(), sizes.len());
        for (derivative, index) in derivatives.iter().zip(sizes) {
            let variances_at = |step: f64| {
                let mut moved = likelihood.clone();
                moved.params[index].value *= f64::exp(step);
                moved.variances(&x)
            };
            let above = variances_at(1e-6);
            let below = variances_at(-1e-6);
            for point in 0..x.nrows() {
                let difference = (above[point] - below[point]) / 2e-6;
                assert!(
                    (derivative[point] - difference).abs() < 1e-7,
                    "{likelihood:?}"
                );
            }
        }
    }
}
