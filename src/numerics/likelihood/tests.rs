//! One conformance suite, which every likelihood in the table passes.

use super::law::Law;
use super::*;
use crate::numerics::data::Points;
use crate::numerics::data::{Count, Side};
use crate::numerics::marginal::{Empirical, Latent, LocationScale};
use crate::numerics::math::Matrix;
use crate::numerics::math::distribution::normal_density;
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

/// Those whose readings are the curve plus noise.
fn examples() -> impl Iterator<Item = Likelihood> {
    let all = LIKELIHOODS.iter().map(|family| example(*family));
    all.filter(|likelihood| likelihood.law().is_none())
}

/// The others, each with the trials of one reading.
fn counting_examples() -> impl Iterator<Item = (Likelihood, Law, f64)> {
    LIKELIHOODS.iter().filter_map(|family| {
        let likelihood = example(*family);
        let trials = if likelihood.has_trials() {
            12.0
        } else {
            f64::INFINITY
        };
        Some((likelihood.clone(), likelihood.law()?, trials))
    })
}

/// From a certain curve to one far wider than any likelihood's bend.
const BELIEFS: [Normal; 5] = [
    Normal {
        mean: 1.2,
        variance: 0.0,
    },
    Normal {
        mean: -2.0,
        variance: 1e-6,
    },
    Normal {
        mean: 2.0,
        variance: 0.05,
    },
    Normal {
        mean: 0.3,
        variance: 0.6,
    },
    Normal {
        mean: -1.0,
        variance: 60.0,
    },
];

fn mass(law: Law, count: Count, f: f64) -> f64 {
    let Law { family, dispersion } = law;
    (family.log_constant(dispersion, count) + family.log_mass(dispersion, count, f).value).exp()
}

/// ∫ term(f) p(k | f) N(f) df, by a fine midpoint rule.
fn brute_force(law: Law, count: Count, belief: Normal, term: impl Fn(f64) -> f64) -> f64 {
    let weighted = |node: i32| {
        let z = f64::from(node) / 200.0;
        let f = belief.mean + z * belief.variance.sqrt();
        term(f) * mass(law, count, f) * normal_density(z) / 200.0
    };
    (-1800..=1800).map(weighted).sum()
}

#[test]
fn each_law_sums_to_one_and_its_moments_and_quantiles_agree() {
    for (likelihood, law, trials) in counting_examples() {
        for belief in &BELIEFS[..4] {
            let curve = LocationScale {
                means: vec![belief.mean],
                variances: vec![belief.variance],
                dof: f64::INFINITY,
            };
            let readings =
                likelihood.new_readings(&Latent::Analytic(curve), &[0.0], law.link(), trials);
            let mut sums = [0.0; 3];
            let mut quantiles = Vec::new();
            for events in 0..=trials.min(900.0) as u32 {
                let count = Count {
                    events: events.into(),
                    trials,
                };
                let own = law.tilted(count, *belief).log_mass.exp();
                let before = sums[0];
                for (power, sum) in (0..).zip(&mut sums) {
                    *sum += own * count.reading().powi(power);
                }
                assert!(
                    (readings.cdf(0, count.reading()) - sums[0]).abs() < 1e-6,
                    "{likelihood:?} {belief:?} {events}"
                );
                let reached = [0.025, 0.5, 0.975]
                    .into_iter()
                    .filter(|&share| before < share && share <= sums[0]);
                quantiles.extend(reached.map(|share| (share, count.reading())));
            }
            assert!((sums[0] - 1.0).abs() < 1e-6, "{likelihood:?}: {}", sums[0]);
            assert!(
                (readings.mean(0) / sums[1] - 1.0).abs() < 1e-4,
                "{likelihood:?}"
            );
            assert!(
                (readings.variance(0) / (sums[2] - sums[1] * sums[1]) - 1.0).abs() < 1e-3,
                "{likelihood:?} {belief:?}"
            );
            assert_eq!(quantiles.len(), 3);
            for (share, quantile) in quantiles {
                assert_eq!(
                    readings.quantiles(share),
                    [quantile],
                    "{likelihood:?} {belief:?}"
                );
            }
        }
    }
}

#[test]
fn each_laws_derivatives_match_finite_differences() {
    for (likelihood, law, trials) in counting_examples() {
        for (events, f) in [(0.0, -3.0), (1.0, 0.0), (7.0, 1.5), (12.0, 4.0)] {
            let at = |f: f64| {
                law.family
                    .log_mass(law.dispersion, Count { events, trials }, f)
            };
            let [above, here, below] = [f + 1e-6, f, f - 1e-6].map(at);
            assert!(
                ((above.value - below.value) / 2e-6 - here.slope).abs() < 1e-5,
                "{likelihood:?}"
            );
            assert!(
                ((below.slope - above.slope) / 2e-6 - here.curvature).abs() < 1e-5,
                "{likelihood:?}"
            );
            assert!(here.curvature > 0.0);
        }
    }
}

#[test]
fn each_laws_site_matches_the_moments_of_a_fine_sum() {
    for (likelihood, law, trials) in counting_examples() {
        for (events, belief) in [0.0, 1.0, 7.0, 12.0]
            .into_iter()
            .flat_map(|k| BELIEFS[2..].iter().map(move |b| (k, *b)))
        {
            let count = Count { events, trials };
            let total = brute_force(law, count, belief, |_| 1.0);
            let mean = brute_force(law, count, belief, |f| f) / total;
            let variance = brute_force(law, count, belief, |f| (f - mean).powi(2)) / total;
            let tilted = law.tilted(count, belief);
            let what = format!("{likelihood:?} {belief:?} {events}");
            assert!((tilted.log_mass - total.ln()).abs() < 1e-5, "{what}");
            assert!(
                (belief.mean + belief.variance * tilted.slope - mean).abs() < 1e-4,
                "{what}"
            );
            assert!(
                ((belief.variance.recip() + tilted.precision) * variance - 1.0).abs() < 1e-4,
                "{what}"
            );
            let fewer = (0..events as u32).map(|k| {
                brute_force(
                    law,
                    Count {
                        events: k.into(),
                        trials,
                    },
                    belief,
                    |_| 1.0,
                )
            });
            assert!(
                (law.cdf(count, belief) - total - fewer.sum::<f64>()).abs() < 1e-5,
                "{what}"
            );
        }
    }
}

/// Where the exact series give way to cube roots.
#[test]
fn large_counts_have_the_cdf_of_their_masses() {
    for (likelihood, law, trials) in counting_examples() {
        let law = Law {
            dispersion: law.dispersion.min(1e-4),
            ..law
        };
        let trials = 1000.0 * trials;
        let f = law.link().forward(
            Count {
                events: 5000.0,
                trials,
            }
            .reading(),
        );
        let sum: f64 = (0..=5030)
            .map(|k| {
                mass(
                    law,
                    Count {
                        events: k.into(),
                        trials,
                    },
                    f,
                )
            })
            .sum();
        let cdf = law.family.cdf(
            law.dispersion,
            Count {
                events: 5030.0,
                trials,
            },
            f,
        );
        assert!(
            (cdf - sum).abs() < 1e-5,
            "{likelihood:?}: {cdf} against {sum}"
        );
    }
}

#[test]
fn a_limits_site_is_smooth_into_the_far_tail() {
    let at = |z: f64| {
        Tilted::of_limit(
            Side::Above,
            0.0,
            1.0,
            Normal {
                mean: z,
                variance: 0.0,
            },
        )
    };
    for z in [-40.0, -30.0, -5.0, 0.0, 3.0] {
        let [above, here, below] = [z + 1e-3, z, z - 1e-3].map(at);
        assert!(
            ((above.log_mass - below.log_mass) / 2e-3 - here.slope).abs() < 1e-4,
            "{z}"
        );
        assert!(
            ((below.slope - above.slope) / 2e-3 - here.precision).abs() < 1e-4,
            "{z}"
        );
    }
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
