//! The gradient of the whole objective, against its own values.

use super::conformance::TREES;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::{Method, Options, solver_named};
use crate::numerics::math::spaced;
use crate::numerics::model::{Model, Style};
use crate::numerics::tests::{data_of, model, wave};

/// Against central differences, each to within `tolerance` times its size, or times 1 if it is smaller.
pub fn assert_gradient(model: &Model, data: &Data, options: &Options, tolerance: f64) {
    const STEP: f64 = 1e-5;
    let control = Control::default();
    let mut objective = Objective::new(data, options, &control);
    let gradient = objective.quadratic_model(model).unwrap().gradient;
    let mut value = |index: usize, step: f64| {
        let mut unconstrained = model.unconstrained();
        unconstrained[index] += step;
        objective
            .value(&model.with_unconstrained(&unconstrained))
            .unwrap()
    };
    let differences: Vec<f64> = (0..gradient.len())
        .map(|index| (value(index, STEP) - value(index, -STEP)) / (2.0 * STEP))
        .collect();
    let is_near = |(got, want): (&f64, &f64)| (got - want).abs() <= tolerance * want.abs().max(1.0);
    assert!(
        gradient.iter().zip(&differences).all(is_near),
        "{} by {}: got {:?}, want {differences:?}",
        model.text(Style::Outline),
        options.solver.name,
        gradient.as_slice(),
    );
}

#[test]
fn gradients_of_trees_match_finite_differences() {
    let dense = Options {
        solver: solver_named("dense").unwrap(),
        ..Options::default()
    };
    for (rows, inputs) in [(150, 1), (30, 3)] {
        let data = wave(rows, inputs);
        for text in TREES {
            assert_gradient(&model(text, &data), &data, &dense, 1e-5);
        }
    }
}

#[test]
fn gradients_of_means_noises_and_priors_match_finite_differences() {
    let plain = wave(60, 1);
    let with_bars = data_of(plain.x.clone(), plain.y.clone(), Some(spaced(0.1, 0.3, 60)));
    let texts = [
        "rbf + varying(4)",
        "rbf + student",
        "rbf(length~lognormal(2, 0.5), sd~normal(1, 0.3)) + noise",
        "mean(a*exp(-x/t) + sqrt(x)^p + erf(a*x) - atan(t)/tanh(p), a~0.3, t~4, p~0.7) + matern32 + noise",
        "mean(log(a*x)*cos(a) + log10(x + a) + tan(sin(a)*abs(-a)/9), a~0.6) + poly(2) + noise",
    ];
    for text in texts {
        for data in [&plain, &with_bars] {
            assert_gradient(&model(text, data), data, &Options::default(), 2e-4);
        }
    }
    let least_squares = Options {
        method: Method::LeastSquares,
        ..Options::default()
    };
    let bumps = model("bumps(5, sd=1) + varying(3)", &plain);
    assert_gradient(&bumps, &plain, &least_squares, 1e-5);
}
