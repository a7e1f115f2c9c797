//! The F test between nested models.

use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{NestedTest, compare, nested_tests};
use crate::numerics::inference::{Method, Options};
use crate::numerics::math::distribution::student_cdf;
use crate::numerics::tests::{assert_holds_95_percent, simulated_sets};
use crate::numerics::tests::{assert_near, fit_with, grouped, noisy, scattered};
use crate::parallel;
use std::sync::Arc;

fn least_squares() -> Options {
    Options {
        method: Method::LeastSquares,
        ..Options::default()
    }
}

fn tests_among(texts: &[&str], data: &Arc<Data>) -> Vec<NestedTest> {
    let texts: Vec<String> = texts.iter().map(|&text| text.into()).collect();
    let control = &Control::default();
    let compared = compare(data, &texts, &[], &least_squares(), control).unwrap();
    nested_tests(&compared.ranking().models, data, &least_squares(), control).unwrap()
}

fn pairs(tests: &[NestedTest]) -> Vec<[usize; 2]> {
    tests.iter().map(|test| test.models).collect()
}

#[test]
fn one_more_weight_has_the_square_of_its_t_as_f() {
    let data = noisy(scattered(20, 1), 0.5, 1, |x| {
        1.0 + x[0] + 0.02 * x[0] * x[0]
    });
    let tests = tests_among(&["poly(0..2)"], &data);
    assert_eq!(pairs(&tests), [[0, 1], [1, 2]]);
    let quadratic = fit_with(&data, "poly(2)", least_squares());
    let highest = &quadratic.summary().coefficients.as_ref().unwrap().plain[2];
    let t = highest.value / highest.sd.unwrap();
    let wanted = [t * t, 2.0 * student_cdf(-t.abs(), 17.0)];
    assert_near(&[tests[1].f, tests[1].p_value], &wanted, 1e-8, "F and p");
    assert_eq!(tests[1].dof, [1, 17]);
}

#[test]
fn only_a_special_case_is_tested() {
    let data = noisy(scattered(30, 1), 0.05, 2, |x| {
        3.0 * (-x[0] / 2.0).exp() + 0.3
    });
    let texts = ["curve(a*exp(-x/tau))", "curve(b*exp(-k*x) + c)", "poly(4)"];
    assert_eq!(pairs(&tests_among(&texts, &data)), [[0, 1]]);
}

#[test]
fn sharing_is_tested_one_parameter_at_a_time() {
    let data = grouped(2, 12, 0.1, 3, |group, x| {
        (5.0 + group as f64) * x / (2.0 + x)
    });
    let scopes = ["", ", each=[v]", ", each=[k]", ", each=[v, k]"];
    let texts = scopes.map(|scopes| format!("curve(v*x/(k + x){scopes})"));
    let tests = tests_among(&texts.each_ref().map(String::as_str), &data);
    assert_eq!(pairs(&tests), [[0, 1], [0, 2], [1, 3], [2, 3]]);
    assert!(tests[0].p_value < 1e-6 && tests[2].p_value > 0.01);
}

#[test]
fn groups_that_do_not_differ_pass_the_test_19_times_in_20() {
    let sets = simulated_sets(200);
    let outcomes = parallel::map(sets, |set| {
        let data = grouped(3, 8, 0.3, set as u64, |_, x| 5.0 * x / (2.0 + x));
        let texts = ["", ", each=[v]"].map(|each| format!("curve(v*x/(k + x), v~5, k~2{each})"));
        let control = Control::default();
        let compared = compare(&data, &texts, &[], &least_squares(), &control).unwrap();
        let tests = nested_tests(
            &compared.ranking().models,
            &data,
            &least_squares(),
            &control,
        );
        tests.unwrap()[0].p_value > 0.05
    });
    let passed = outcomes.into_iter().filter(|&passes| passes).count();
    assert_holds_95_percent(passed, sets, "the F test");
}
