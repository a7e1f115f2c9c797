//! Intervals against closed forms and brute force.

use super::{derived, ends, even, fit, interval, reported};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{Definition, End, Fit, Interval};
use crate::numerics::inference::{Inferred, Method, Options};
use crate::numerics::math::column;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::math::vector::dot;
use crate::numerics::tests::{assert_near, data_of, fit_with, model, noisy, value, warns};
use std::sync::Arc;

fn decay() -> Arc<Data> {
    noisy(even(0.0, 8.0, 10), 0.2, 3, |x| 2.0 * (-0.5 * x[0]).exp())
}

/// Σ (y − a exp(−k x))², at this a or else at the best.
fn sum_of_squares(data: &Data, k: f64, a: Option<f64>) -> f64 {
    let shape: Vec<f64> = column(&data.x, 0).iter().map(|x| (-k * x).exp()).collect();
    let a = a.unwrap_or(dot(&shape, &data.y) / dot(&shape, &shape));
    let rows = data.y.iter().zip(shape);
    rows.map(|(y, shape)| (y - a * shape).powi(2)).sum()
}

#[test]
fn each_end_is_where_the_f_test_rejects() {
    let data = decay();
    let fit = fit(&data, "mean(a*exp(-k*x))");
    let least = sum_of_squares(&data, value(&fit, "mean.k"), None);
    let t_at = |sum: f64| (8.0 * (sum / least - 1.0)).sqrt();
    let t = [critical_value(0.95, 8.0); 2];

    let of_k = ends(interval(&fit, "mean.k")).map(|k| t_at(sum_of_squares(&data, k, None)));
    assert_near(&of_k, &t, 1e-3, "k");
    let of_area = ends(derived(&fit, "a/k")).map(|area| {
        let rates = (1..4000).map(|step| f64::from(step) * 5e-4);
        let sums = rates.map(|k| sum_of_squares(&data, k, Some(area * k)));
        t_at(sums.fold(f64::MAX, f64::min))
    });
    assert_near(&of_area, &t, 1e-3, "area");
}

#[test]
fn an_interval_does_not_depend_on_the_parametrisation() {
    let by_rate = fit(&decay(), "mean(a*exp(-k*x))");
    let by_time = fit(&decay(), "mean(a*exp(-x/tau))");
    let direct = ends(interval(&by_time, "mean.tau"));
    assert_near(&ends(derived(&by_rate, "1/k")), &direct, 1e-3, "1/k");
    let [slow, fast] = ends(interval(&by_rate, "mean.k"));
    assert_near(&[1.0 / fast, 1.0 / slow], &direct, 1e-3, "k");
}

#[test]
fn a_ratio_of_coefficients_has_fiellers_interval_in_a_formula_or_a_polynomial() {
    let data = noisy(even(-3.0, 3.0, 7), 1.0, 1, |x| 2.0 + x[0]);
    let formula = fit(&data, "mean(a + b*x)");
    let [a, b] = [0, 1].map(|index| &formula.parameters()[index]);
    let t = critical_value(0.95, 5.0);
    let square = b.value.powi(2) - (t * b.sd.unwrap()).powi(2);
    let constant = a.value.powi(2) - (t * a.sd.unwrap()).powi(2);
    let root = ((a.value * b.value).powi(2) - square * constant).sqrt();
    let fieller = [-root, root].map(|root| (a.value * b.value + root) / square);
    assert_near(&ends(derived(&formula, "a/b")), &fieller, 1e-3, "formula");

    let options = Options {
        method: Method::LeastSquares,
        ..Options::default()
    };
    let polynomial = reported(fit_with(&data, "poly(1)", options));
    assert_near(&ends(derived(&polynomial, "c0/c1")), &fieller, 1e-3, "poly");
    let slope = polynomial.summary().coefficients.as_ref().unwrap().plain[1].interval;
    assert_near(&ends(slope), &ends(b.interval), 1e-9, "slope");
}

#[test]
fn an_end_that_the_data_leaves_open_is_open_unless_a_bound_or_a_prior_closes_it() {
    let data = noisy(even(0.1, 1.0, 8), 0.3, 2, |x| 20.0 * x[0] / (4.0 + x[0]));
    let upper = |rule: &str| {
        let fit = fit(&data, &format!("mean(v*x/(k+x), k~{rule})"));
        assert!(!warns(&fit, "rough_interval"), "{rule}");
        interval(&fit, "mean.k").upper
    };
    assert_eq!(upper("4"), End::Open);
    assert_eq!(upper("4~0..50"), End::At(50.0));
    assert!(
        upper("lognormal(4, 0.5)")
            .value()
            .is_some_and(|end| end < 15.0)
    );

    let redundant = fit(&data, "mean(a*b*x + c)");
    assert_eq!(interval(&redundant, "mean.a").upper, End::Open);
    let slope = ends(interval(&fit(&data, "mean(b*x + c)"), "mean.b"));
    assert_near(&ends(derived(&redundant, "a*b")), &slope, 0.1, "a*b");
}

#[test]
fn a_normal_prior_and_error_bars_give_the_conjugate_posterior() {
    let data = data_of(
        even(0.0, 3.0, 4),
        vec![1.0, 2.0, 4.0, 5.0],
        Some(vec![2.0; 4]),
    );
    let fit = fit(&data, "mean(c, c~normal(0, 1))");
    let half_width = 1.959_963_985 * 0.5f64.sqrt();
    let posterior = [1.5 - half_width, 1.5 + half_width];
    assert_near(&ends(interval(&fit, "mean.c")), &posterior, 1e-4, "c");
}

#[test]
fn a_value_at_a_bound_has_a_one_sided_interval_on_few_rows_or_many() {
    for rows in [30, 2000] {
        let y = (0..rows).map(|row| f64::from(row % 4 % 3 == 0)).collect();
        let data = data_of(even(0.0, 1.0, rows as usize), y, None);
        let fit = fit(&data, "matern32(0.5)");
        let [lower, upper] = ends(interval(&fit, "matern32.sd"));
        assert!(warns(&fit, "at_bound") && lower == 0.0, "{rows}");
        assert!(
            (0.5..15.0).contains(&(upper * f64::from(rows).sqrt())),
            "{upper}"
        );
    }
}

#[test]
fn a_profile_that_climbs_above_the_fit_says_so() {
    let data = decay();
    let best = fit(&data, "mean(a*exp(-k*x))");
    assert!(!warns(&best, "not_converged"));
    let stopped_short = Inferred {
        model: model("mean(a*exp(-k*x), a~1.5, k~0.3) + noise(~0.3)", &data),
        ..best.inferred().clone()
    };
    let fit = Fit::new(&data, stopped_short, best.options(), &Control::default());
    assert!(warns(&reported(fit.unwrap()), "not_converged"));
}

#[test]
fn derived_values_build_on_each_other_and_say_when_they_have_no_value() {
    let texts = ["tau = 1/k", "half = ln(2)*tau", "none = ln(-k)", "two = 2"];
    let definitions = texts.map(|text| Definition::parse(text).unwrap());
    let plain = fit(&decay(), "mean(a*exp(-k*x))");
    let fit = (plain
        .clone()
        .with_derived(&definitions, &Control::default()))
    .unwrap();
    let [_, half, none, two] = fit.derived() else {
        panic!("{:?}", fit.derived());
    };
    let k = &fit.parameters()[1];
    let delta = [
        2f64.ln() / k.value,
        2f64.ln() * k.sd.unwrap() / k.value.powi(2),
    ];
    assert_near(
        &[half.value.unwrap(), half.sd.unwrap()],
        &delta,
        1e-8,
        "half",
    );
    assert!(none.value.is_none() && warns(&fit, "derived_value"));
    assert_eq!((two.sd, two.interval), (None, Interval::between(2.0, 2.0)));

    for texts in [["a = 1", "a = 2"], ["b = 1", "c = kk"]] {
        let definitions = texts.map(|text| Definition::parse(text).unwrap());
        assert!(
            (plain
                .clone()
                .with_derived(&definitions, &Control::default()))
            .is_err()
        );
    }
}

#[test]
fn an_integrated_fit_derives_from_its_draws() {
    let options = Options {
        integrate: true,
        ..Options::default()
    };
    let fit = reported(fit_with(&decay(), "mean(a*exp(-k*x))", options));
    let [slow, fast] = ends(interval(&fit, "mean.k"));
    assert_near(
        &ends(derived(&fit, "1/k")),
        &[1.0 / fast, 1.0 / slow],
        0.15,
        "1/k",
    );
}

#[test]
fn a_function_of_one_value_has_the_image_of_its_interval_and_may_not_take_its_name() {
    let fit = reported(fit(&decay(), "mean(a*exp(-k*x))"));
    assert_eq!(derived(&fit, "noise.sd"), interval(&fit, "noise.sd"));
    let [lower, upper] = ends(interval(&fit, "mean.k"));
    assert_eq!(ends(derived(&fit, "1/k")), [1.0 / upper, 1.0 / lower]);
    let shadow = [Definition::parse("k = 2*k").unwrap()];
    assert!(fit.with_derived(&shadow, &Control::default()).is_err());
}
