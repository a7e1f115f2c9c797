//! The back-test: its figures, its baseline, its cost, and how often it warns.

use super::series;
use crate::error::WarningKind;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, InputKind, Transform};
use crate::numerics::fit::Fit;
use crate::numerics::forecast::naive::Naive;
use crate::numerics::forecast::origins::{Origins, rows_to_fit, rows_to_score};
use crate::numerics::forecast::series::Series;
use crate::numerics::forecast::{Horizon, Reach, RollingTest};
use crate::numerics::inference::{Method, Options};
use crate::numerics::math::random::{normal, random};
use crate::numerics::model::Model;
use crate::numerics::thresholds::{FEWEST_ORIGINS, MOST_ROWS_AT_ORIGIN, MOST_ROWS_SCORED};
use crate::text::DAY;
use std::f64::consts::TAU;
use std::sync::Arc;

/// `y` is given the row's number and a standard normal.
fn values(rows: u32, seed: u64, mut y: impl FnMut(f64, f64) -> f64) -> Vec<f64> {
    let mut noise = random(seed, 0);
    Vec::from_iter((0..rows).map(|row| y(f64::from(row), normal(&mut noise))))
}

fn walk(rows: u32, seed: u64) -> Vec<f64> {
    let mut level = 0.0;
    values(rows, seed, |_, step| {
        level += step;
        level
    })
}

fn numbered(ys: Vec<f64>) -> Arc<Data> {
    let xs = Vec::from_iter((0..ys.len()).map(|row| row as f64));
    series(&xs, ys, InputKind::Real)
}

fn horizon(data: &Data, steps: u32) -> Horizon {
    Horizon::of(data, Reach::Rows(steps.into())).unwrap()
}

fn fitted(data: &Arc<Data>, text: &str, method: Method) -> Fit {
    let options = Options {
        method,
        ..Options::default()
    };
    let model = Model::parse(text, data).unwrap();
    Fit::learn(data, &model, &options, &Control::default()).unwrap()
}

fn tested(fit: &Fit, steps: u32) -> RollingTest {
    RollingTest::of(fit, &horizon(fit.data(), steps), &Control::default()).unwrap()
}

fn naive(data: &Data, steps: u32) -> Naive {
    let horizon = horizon(data, steps);
    Naive::suiting(&Series::of(data, &horizon.cadence), &horizon)
}

fn series_count() -> u64 {
    std::env::var("KRIGE_SERIES").map_or(10, |count| count.parse().unwrap())
}

/// The share of some seeded series that gets each of the two warnings.
fn alarms(text: &str, steps: u32, ys: impl Fn(u64) -> Vec<f64>) -> [f64; 2] {
    let warnings =
        |seed| tested(&fitted(&numbered(ys(seed)), text, Method::Bayes), steps).warnings();
    let all = Vec::from_iter((0..series_count()).flat_map(warnings));
    let kinds = [WarningKind::ForecastBand, WarningKind::ForecastError];
    let counts = kinds.map(|kind| all.iter().filter(|own| own.kind() == kind).count());
    let shares = counts.map(|count| count as f64 / series_count() as f64);
    println!("{text}, {steps} ahead: {shares:?}");
    shares
}

#[test]
fn each_origin_learns_from_its_past_alone_and_errs_in_the_units_of_y() {
    // On ln y = t/10, a constant forecasts exp(t₀/20) from the origin t₀, and the naive forecast is exp(t₀/10).
    let mut data = Data::clone(&numbered(values(40, 0, |time, _| time / 10.0)));
    data.output.transform = Transform::Log;
    let test = tested(&fitted(&Arc::new(data), "poly(0)", Method::LeastSquares), 2);
    let origins = Vec::from_iter(test.trials.iter().map(|trial| trial.origin));
    assert_eq!(origins, [19.0, 21.0, 24.0, 26.0, 29.0, 31.0, 34.0, 37.0]);
    for trial in &test.trials {
        let y = |time: f64| (time / 10.0).exp();
        let later = 0.5 * (y(trial.origin + 1.0) + y(trial.origin + 2.0));
        let scores = trial.scores();
        assert!((scores.error - (later - y(trial.origin / 2.0))).abs() < 1e-6);
        assert!((scores.naive_error - (later - y(trial.origin))).abs() < 1e-9);
    }
}

#[test]
fn the_naive_forecast_has_a_season_only_where_the_rows_have_one() {
    let cycle = |period: f64| {
        move |time: f64, noise: f64| 0.1 * time + 5.0 * (TAU * time / period).sin() + noise
    };
    let days = Vec::from_iter((0..200).map(|day| f64::from(day) * DAY));
    let weekly = series(&days, values(200, 1, cycle(7.0)), InputKind::Time);
    assert_eq!(naive(&weekly, 14).name, "same as last week");
    let plain = numbered(values(120, 1, cycle(12.0)));
    assert_eq!(naive(&plain, 24).name, "same as 12 rows before");

    let has_cycle = |ys| naive(&numbered(ys), 24).cycle.is_some();
    let in_walks = (0..100).filter(|seed| has_cycle(walk(120, *seed)));
    let in_noise = (0..100).filter(|seed| has_cycle(values(120, *seed, |_, noise| noise)));
    assert!(in_walks.count() <= 5);
    assert!(in_noise.count() <= 5);
}

#[test]
fn the_seasonal_naive_forecast_repeats_the_last_cycle_that_it_saw() {
    let data = numbered(values(20, 0, |time, _| time));
    let series = Series::of(&data, &horizon(&data, 1).cadence);
    let naive = Naive {
        cycle: Some(4.0),
        name: String::new(),
    };
    let forecasts = Vec::from_iter((11..17).map(|target| naive.forecast(&series, 10, target)));
    assert_eq!(forecasts, [7.0, 8.0, 9.0, 10.0, 7.0, 8.0]);
}

#[test]
fn a_true_model_is_seldom_warned_of() {
    // Two sds above the tests' level of 5%.
    let most = 0.05 + 2.0 * (0.05 * 0.95 / series_count() as f64).sqrt();
    for steps in [1, 24] {
        let line = |seed| values(100, seed, |time, noise| 0.1 * time + noise);
        let [band, error] = alarms("linear", steps, line);
        assert!(band.max(error) <= most);
        let [band, error] = alarms("brownian", steps, |seed| walk(100, seed));
        assert!(band.max(error) <= most);
    }
}

#[test]
fn a_line_through_a_random_walk_is_usually_warned_of() {
    let [band, _] = alarms("linear", 24, |seed| walk(100, seed));
    let [_, error] = alarms("linear", 1, |seed| walk(100, seed));
    assert!(band >= 0.5);
    assert!(error >= 0.5);
}

#[test]
fn exact_rows_are_no_fault() {
    for slope in [0.0, 2.0] {
        let data = numbered(values(30, 0, |time, _| 5.0 + slope * time));
        let test = tested(&fitted(&data, "linear", Method::Bayes), 4);
        assert_eq!(test.warnings(), []);
    }
}

#[test]
fn a_forecast_longer_than_the_data_can_test_says_so() {
    let data = numbered(values(31, 0, |time, noise| time + noise));
    let test = tested(&fitted(&data, "linear", Method::Bayes), 100);
    assert_eq!(test.horizon.steps, 10);
    assert_eq!(test.warnings()[0].kind(), WarningKind::ForecastUntested);
}

#[test]
fn the_work_on_a_long_series_is_bounded() {
    let data = numbered(vec![0.0; 50_000]);
    let series = Series::of(&data, &horizon(&data, 1).cadence);
    let origins = Origins::spread_over(&series, 10_000).unwrap();
    assert_eq!(origins.indices.len(), FEWEST_ORIGINS);
    for origin in origins.indices {
        let fitted = rows_to_fit(&series, origin);
        let scored = rows_to_score(&series, origin, origins.steps);
        assert_eq!(fitted.len(), MOST_ROWS_AT_ORIGIN);
        assert_eq!(fitted.last(), Some(&origin));
        assert_eq!(scored.len(), MOST_ROWS_SCORED);
        assert!([fitted, scored].concat().is_sorted_by(|a, b| a < b));
    }
}
