//! Counts and proportions against values computed by other means, and their intervals by simulation.

use super::kernels::gradients::assert_gradient;
use super::*;
use crate::numerics::inference::solver_named;
use crate::numerics::math::distribution::logistic;
use crate::numerics::math::random::random;
use rand::RngExt;
use rand_distr::{Gamma, Poisson};

const CLUMPED: [f64; 14] = [9., 4., 14., 3., 6., 1., 8., 0., 3., 0., 4., 0., 0., 1.];
const OUTCOMES: [f64; 14] = [0., 0., 0., 1., 0., 0., 1., 0., 1., 1., 0., 1., 1., 1.];

fn along_rows(y: &[f64]) -> Arc<Data> {
    data_of(
        Points::from_fn(y.len(), 1, |row, _| row as f64),
        y.into(),
        None,
    )
}

/// Counts at this rate of x, which itself scatters with this dispersion.
fn simulated(rows: usize, dispersion: f64, seed: u64, rate: impl Fn(f64) -> f64) -> Arc<Data> {
    let mut stream = random(seed, 0);
    let x = scattered(rows, 1);
    let count = |&x: &f64| {
        let factor =
            Gamma::new(dispersion.recip(), dispersion).map_or(1.0, |gamma| stream.sample(gamma));
        stream.sample(Poisson::new(factor * rate(x)).unwrap())
    };
    let y = x.iter().map(count).collect();
    data_of(x, y, None)
}

fn sds(fit: &Fit) -> Vec<f64> {
    fit.parameters()
        .iter()
        .filter_map(|estimate| estimate.sd)
        .collect()
}

/// The values are those of statsmodels' `Poisson`, `NegativeBinomial` and `Logit`.
#[test]
fn a_formula_is_the_maximum_likelihood_fit() {
    let cases = [
        (
            "poisson",
            CLUMPED,
            [2.303_399_249, -0.194_002_539],
            [0.202_097_37, 0.040_291_17],
            -33.866_864_224,
        ),
        (
            "negbin",
            CLUMPED,
            [2.370_329_606, -0.207_684_840],
            [0.422_152_47, 0.066_575_65],
            -30.471_743_939,
        ),
        (
            "binomial",
            OUTCOMES,
            [-2.469_482_691, 0.379_920_414],
            [1.458_556_43, 0.200_035_86],
            -6.993_100_287,
        ),
    ];
    for (likelihood, y, values, errors, log_likelihood) in cases {
        let fit = fit(&along_rows(&y), &format!("mean(a + b*x) + {likelihood}"));
        assert_near(
            &["mean.a", "mean.b"].map(|name| value(&fit, name)),
            &values,
            1e-3,
            likelihood,
        );
        assert_near(&sds(&fit)[..2], &errors, 0.01, likelihood);
        assert_near(&[fit.log_evidence()], &[log_likelihood], 1e-6, likelihood);
        assert!(fit.summary().exact);
    }
}

#[test]
fn counts_that_a_formula_meets_exactly_are_fitted_or_doubted() {
    let level = fit(&along_rows(&[3.0; 12]), "poisson");
    assert_near(&[value(&level, "mean.y0").exp()], &[3.0], 1e-4, "rate");
    let none = fit(&along_rows(&[0.0; 12]), "poisson");
    let at = none.predictor().predict_at(&scattered(1, 1), 0.95).unwrap()[0];
    assert!(
        at.mean < 1e-3 && at.lower_y == 0.0 && warns(&none, "constant_y"),
        "{at:?}"
    );
    let separated = along_rows(&[0., 0., 0., 0., 1., 1., 1., 1.]);
    assert!(warns(
        &fit(&separated, "mean(a + b*x) + binomial"),
        "rank_deficient"
    ));
}

#[test]
fn a_curve_is_of_the_rate_or_the_chance_itself() {
    let of_rate = fit(&along_rows(&CLUMPED), "curve(a*exp(b*x)) + poisson");
    assert_near(
        &[value(&of_rate, "curve.a").ln()],
        &[2.303_399_249],
        1e-4,
        "rate",
    );
    let of_chance = fit(
        &along_rows(&OUTCOMES),
        "curve(1/(1 + exp(-a - b*x))) + binomial",
    );
    assert_near(
        &[of_chance.log_evidence()],
        &[-6.993_100_287],
        1e-6,
        "chance",
    );
}

/// With one latent value the exact posterior is an integral, which scipy's `quad` gave.
#[test]
fn propagation_comes_near_the_exact_posterior() {
    let fit = fit(
        &along_rows(&[0., 1., 0., 0., 2.]),
        "mean(0) + const(sd=2) + poisson",
    );
    assert!(
        (fit.log_evidence() + 6.538_039_944).abs() < 0.02,
        "{}",
        fit.log_evidence()
    );
    let rate = fit.predictor().means_at(&scattered(1, 1)).unwrap();
    assert_near(&rate, &[0.630_638_94], 0.02, "rate");
    assert!(warns(&fit, "approximate"));
}

#[test]
fn gradients_match_finite_differences() {
    let counts = simulated(40, 0.3, 1, |x| 3.0 * x.sin().exp());
    let outcomes = data_of(
        counts.x.clone(),
        counts.y.iter().map(|&k| f64::from(k > 2.0)).collect(),
        None,
    );
    let cases = [
        ("rbf + poisson", &counts),
        ("mean(a + b*x, a~1, b~0.1) + matern32 + negbin", &counts),
        ("curve(a + b*x^2, a~1, b~0.1) + negbin", &counts),
        ("poly(2) + rbf + binomial", &outcomes),
    ];
    for (text, data) in cases {
        let model = Model::parse(text, data).unwrap();
        let rows = model.rows(data).unwrap();
        assert_gradient(&prepared(&model, &rows), &rows, &Options::default(), 5e-3);
    }
}

#[test]
fn fast_solvers_agree_with_the_dense_one() {
    let data = simulated(150, 0.0, 2, |x| 2.0 * x.sin().exp());
    let by = |name: &str, text: &str| {
        let fit = fit_with(
            &data,
            text,
            Options {
                solver: solver_named(name).unwrap(),
                ..Options::default()
            },
        );
        let spread = fit.predictor().spread_at(&scattered(3, 1)).unwrap();
        [vec![fit.log_evidence()], spread.means, spread.sds].concat()
    };
    for (solver, text) in [
        ("state-space", "matern32(2, sd=1) + poisson"),
        ("weights", "poly(3, sd=1) + negbin(0.2)"),
    ] {
        assert_near(&by(solver, text), &by("dense", text), 1e-5, solver);
    }
}

#[test]
fn a_likelihood_alone_has_its_curve_chosen() {
    let rate = |x: f64| 2.0 * x.sin().exp();
    let fit = fit(&simulated(120, 0.0, 3, rate), "poisson");
    assert_eq!(fit.repeating_text(), "poisson");
    let points = Points::from_column_slice(2, 1, &[1.6, 4.7]);
    for (x, at) in points
        .iter()
        .zip(fit.predictor().predict_at(&points, 0.999).unwrap())
    {
        assert!(
            0.0 < at.lower_f && at.lower_f < rate(*x) && rate(*x) < at.upper_f,
            "{at:?}"
        );
        assert!(at.lower_y >= 0.0 && at.upper_y.fract() == 0.0, "{at:?}");
    }
}

#[test]
fn the_verdict_asks_for_the_likelihood_that_the_counts_need() {
    let rate = |x: f64| 6.0 * (-0.3 * x).exp();
    let plain = simulated(150, 0.0, 4, rate);
    let clumped = simulated(150, 1.0, 4, rate);
    assert!(warns(&fit(&plain, "rbf"), "impossible_band"));
    assert!(warns(
        &fit(&clumped, "mean(a + b*x) + poisson"),
        "overdispersed"
    ));
    for (data, text) in [
        (&plain, "mean(a + b*x) + poisson"),
        (&clumped, "mean(a + b*x) + negbin"),
    ] {
        assert!(
            fit(data, text).diagnostics().verdict.faults().is_empty(),
            "{text}"
        );
    }
}

#[test]
fn a_slopes_interval_holds_its_share_and_the_verdict_is_quiet() {
    let sets = simulated_sets(40);
    for (likelihood, dispersion) in [("poisson", 0.0), ("negbin", 0.5), ("binomial", 0.0)] {
        let mut held = 0;
        let mut alarms = 0;
        for seed in 0..sets as u64 {
            let mut data = simulated(50, dispersion, seed, |x| (1.5 - 0.3 * x).exp());
            if likelihood == "binomial" {
                let mut stream = random(seed, 1);
                let y = data
                    .x
                    .iter()
                    .map(|x| f64::from(stream.random_bool(logistic(1.5 - 0.3 * x))));
                data = data_of(data.x.clone(), y.collect(), None);
            }
            let fit = fit(&data, &format!("mean(a + b*x) + {likelihood}"));
            alarms += usize::from(!fit.diagnostics().verdict.faults().is_empty());
            held += usize::from(holds(fit, "mean.b", -0.3));
        }
        assert_holds_95_percent(held, sets, &format!("a slope under {likelihood}"));
        println!("{alarms} false alarms");
        assert!(10 * alarms <= sets, "{likelihood}: {alarms}");
    }
}
