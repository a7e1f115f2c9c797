//! Fits in words. Each figure is that of the curve which made the rows.

use super::{data_of, fit, noisy, scattered};
use crate::numerics::data::{Data, InputKind, Points};
use crate::numerics::math::random::normals;
use crate::text::{DAY, YEAR};
use std::f64::consts::TAU;
use std::sync::Arc;

/// `curve` at each x, with an error of 1%.
fn measured(xs: impl Iterator<Item = f64>, curve: impl Fn(f64) -> f64) -> Arc<Data> {
    let xs = Vec::from_iter(xs);
    let noise = normals(xs.len(), 1, 1);
    let reading = |(&x, noise): (&f64, &f64)| curve(x) * (1.0 + 0.01 * noise);
    let ys = xs.iter().zip(&noise).map(reading).collect();
    data_of(Points::from_vec(xs.len(), 1, xs), ys, None)
}

fn steps(count: u32, step: f64) -> impl Iterator<Item = f64> {
    (1..=count).map(move |row| step * f64::from(row))
}

fn dated(data: Arc<Data>) -> Arc<Data> {
    let mut data = Data::clone(&data);
    data.inputs[0].kind = InputKind::Time;
    Arc::new(data)
}

fn gist(data: &Arc<Data>, model: &str) -> String {
    fit(data, model).gist().unwrap().unwrap()
}

#[test]
fn a_line_in_log_y_is_a_rate_of_growth_in_the_units_of_x() {
    let cases = [
        (1.0, 1.12, "grows about 12% per unit of x"),
        (1.0, 0.88, "falls about 12% per unit of x"),
        (100.0, 1.02, "grows about 22% per 1000 in x"),
    ];
    for (step, ratio, want) in cases {
        let data = measured(steps(30, step), |x| f64::powf(ratio, x / step));
        assert_eq!(gist(&data, "logs(y) + linear"), want);
    }
    let fast = dated(measured(steps(30, DAY / 4.0), |x| (2.0 * x / DAY).exp2()));
    assert_eq!(
        gist(&fast, "logs(y) + linear"),
        "doubles about every 12.0 hours"
    );
}

#[test]
fn the_default_fit_of_a_seasonal_series_reads_by_the_calendar() {
    let sales = |x: f64| 1.15f64.powf(x / YEAR) * (0.2 * (TAU * x / YEAR).sin()).exp();
    let fit = fit(&dated(measured(steps(96, YEAR / 12.0), sales)), "auto");
    assert_eq!(
        fit.description().unwrap()[0],
        "y grows about 15% a year, with a yearly cycle in proportion to the level."
    );
    assert!(fit.summary().coefficients.is_some());
    assert!(fit.telling_coefficients().is_none());
}

#[test]
fn a_line_in_both_logarithms_is_a_power_law() {
    let data = measured(steps(30, 0.4).map(f64::exp), |x| 3.0 * x.powf(-1.5));
    let fit = fit(&data, "auto");
    let description = fit.description().unwrap().join(" ");
    let law = "y follows a power law in x, with an exponent of about -1.5.";
    assert!(description.starts_with(law), "{description}");
    assert!(description.contains("% of the variance"), "{description}");
}

#[test]
fn a_curve_that_bends_is_given_no_law() {
    let saturating = measured(steps(30, 0.3).map(f64::exp), |x| 100.0 * x / (x + 50.0));
    let course = gist(&saturating, "logs(x, y) + rbf");
    assert!(course.starts_with("rises from about 2.6 to "), "{course}");
    let wave = noisy(scattered(50, 1), 0.1, 1, |x| x[0].sin());
    assert_eq!(gist(&wave, "rbf"), "rises and falls");
}

#[test]
fn a_slope_that_is_noise_is_no_trend() {
    let noise = noisy(scattered(30, 1), 1.0, 1, |_| 0.0);
    assert_eq!(gist(&noise, "linear(sd=1)"), "shows no clear trend");
}

#[test]
fn a_period_has_the_calendars_word_only_if_it_is_that_long() {
    for (days, want) in [
        (7.0, "has a weekly cycle"),
        (29.5, "has a cycle of 29.5 days"),
    ] {
        let cycle = |x: f64| 5.0 + (TAU * x / (days * DAY)).sin();
        let data = dated(measured(steps(90, DAY), cycle));
        assert_eq!(gist(&data, &format!("periodic(period={days}d)")), want);
    }
}
