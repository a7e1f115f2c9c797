//! Leave-one-out of a formula, against fitting again without each row.

use super::{assert_near, fit, fit_with, noisy, scattered, wave};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{Fit, compare};
use crate::numerics::inference::{Method, Options, solver_named};
use std::sync::Arc;

/// The formula starts from its values for all the rows, and the other values are held.
fn refitted_residuals(whole: &Fit) -> Vec<f64> {
    let data = whole.data();
    let mut model = whole.leading_model().started();
    let in_mean = model.learned_in_mean();
    for param in model.learned_mut().skip(in_mean) {
        param.fix(param.value);
    }
    let residual = |row: usize| {
        let others: Vec<usize> = (0..data.len()).filter(|&other| other != row).collect();
        let others = Arc::new(data.subset(&others));
        let fit = Fit::learn(&others, &model, whole.options(), &Control::default()).unwrap();
        let at = data.natural_points(&[row]);
        data.y[row] - fit.predictor().means_at(&at).unwrap()[0]
    };
    (0..data.len()).map(residual).collect()
}

#[track_caller]
fn assert_agrees(fit: &Fit, tolerance: f64) {
    let left_out = fit.diagnostics().left_out.as_ref().unwrap();
    assert_near(
        &left_out.residuals,
        &refitted_residuals(fit),
        tolerance,
        &fit.model(),
    );
}

#[test]
fn a_formula_that_is_linear_in_its_parameters_is_left_out_exactly() {
    let data = wave(14, 1);
    let cases = [
        ("mean(a + b*x + c*x^2 + d*x^3)", Method::Bayes, "auto"),
        (
            "mean(a + b*x, b~normal(1, 0.1)) + noise",
            Method::Map,
            "auto",
        ),
        ("mean(a*sin(x)) + poly(2)", Method::LeastSquares, "auto"),
        ("linear + varying(3)", Method::Bayes, "weights"),
        ("mean(a + b*x) + rbf(1)", Method::Bayes, "dense"),
        ("mean(a + b*x) + rbf(1)", Method::Bayes, "banded"),
        ("mean(a + b*x) + rbf(1)", Method::Bayes, "low-rank"),
        ("mean(a + b*x) + matern32(1)", Method::Bayes, "state-space"),
        ("mean(a + b*x) + matern32(1)", Method::Bayes, "neighbours"),
    ];
    for (text, method, solver) in cases {
        let options = Options {
            method,
            solver: solver_named(solver).unwrap(),
            ..Options::default()
        };
        assert_agrees(&fit_with(&data, text, options), 2e-3);
    }
}

#[test]
fn a_formula_and_a_polynomial_predict_a_row_with_the_same_variance() {
    let options = Options {
        method: Method::LeastSquares,
        ..Options::default()
    };
    let [formula, polynomial] = ["mean(a + b*x + c*x^2)", "poly(2)"].map(|text| {
        let fit = fit_with(&wave(9, 1), text, options);
        fit.diagnostics().left_out.clone().unwrap()
    });
    assert_near(&formula.variances, &polynomial.variances, 1e-8, "variances");
}

#[test]
fn any_other_formula_is_left_out_nearly_so() {
    let decay = |rows| {
        noisy(scattered(rows, 1), 0.15, 4, |x| {
            3.0 * (-0.6 * x[0]).exp() + 1.0
        })
    };
    for text in [
        "mean(a*exp(-k*x) + c)",
        "mean(a*exp(-k*x) + c, k~0.7..2)",
        "mean(a*exp(-k*x) + c) + student(dof=4)",
        "mean(a*exp(-k*x) + c) + rbf(1, sd=0.1)",
    ] {
        assert_agrees(&fit(&decay(9), text), 0.05);
    }
    assert_agrees(&fit(&decay(250), "mean(a*exp(-k*x) + c)"), 0.02);
}

#[test]
fn a_formula_through_every_row_predicts_none() {
    assert!(
        fit(&wave(3, 1), "mean(a + b*x + c*x^2)")
            .diagnostics()
            .loo
            .is_none()
    );
}

fn winner(data: &Arc<Data>, texts: &[String], method: Method) -> usize {
    let options = Options {
        method,
        ..Options::default()
    };
    let comparison = compare(data, texts, &[], &options, &Control::default()).unwrap();
    let probabilities = comparison
        .ranking()
        .models
        .iter()
        .map(|model| model.probability);
    crate::numerics::math::stats::argmax(probabilities)
}

#[test]
fn a_model_that_nearly_meets_every_row_seldom_wins_a_comparison() {
    let power = |k: usize| format!("c{k}*(x/5 - 1)^{k}");
    let formula = |degree| Vec::from_iter((0..=degree).map(power)).join(" + ");
    let formulas = [1, 2, 9].map(|degree| format!("mean({})", formula(degree)));
    let sets: Vec<Arc<Data>> = (0..30)
        .map(|seed| noisy(scattered(11, 1), 0.3, seed, |x| 0.1 * x[0].powi(2)))
        .collect();
    // By their scores alone, these would win two comparisons in three.
    let is_overfit =
        |data: &&Arc<Data>| winner(data, &["poly(0..9)".into()], Method::LeastSquares) >= 8;
    assert!(sets.iter().filter(is_overfit).count() <= 3);
    let is_overfit = |data: &&Arc<Data>| winner(data, &formulas, Method::Bayes) == 2;
    assert!(sets.iter().filter(is_overfit).count() <= 3);
}
