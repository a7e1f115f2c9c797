//! Tests that cut across the numerics. Values from other programs are checked in the integration tests.

mod averaging;
mod consistency;
mod corpus;
mod counts;
mod describing;
mod drawing;
mod fitting;
mod groups;
mod integrating;
mod intervals;
mod kernels;
mod language;
mod left_out;
mod levels;
mod likelihoods;
mod limits;
mod predicting;
mod questions;
mod searching;
mod solvers;
mod trust;
mod x_errors;

use super::control::Control;
use super::data::{Data, InputKind, Observations, Points, Variable};
use super::fit::{Fit, fit_text};
use super::inference::{Options, prepared};
use super::math::random::{low_discrepancy, normals};
use super::math::stats::rms_about;
use super::model::Model;
use std::sync::Arc;

fn data_of(x: Points, y: Vec<f64>, errors: Option<Vec<f64>>) -> Arc<Data> {
    let names = std::iter::once('x').chain('b'..='w').take(x.ncols());
    let inputs = names
        .map(|name| Variable::named(&name.to_string()))
        .collect();
    let rows = (0..y.len() as u32).collect();
    Arc::new(
        Data::new(
            inputs,
            Variable::named("y"),
            x,
            Observations::readings(y, errors),
            rows,
        )
        .unwrap(),
    )
}

/// `rows` rows at the same x in 0..10 for each of the groups `g0`, `g1`, … of the category `unit`. `curve` takes the group
/// and x.
pub(super) fn grouped(
    groups: usize,
    rows: usize,
    sd: f64,
    seed: u64,
    curve: impl Fn(usize, f64) -> f64,
) -> Arc<Data> {
    let position = |row: usize| 10.0 * (row / groups) as f64 / (rows - 1) as f64;
    let x = Points::from_fn(groups * rows, 2, |row, input| {
        [position(row), (row % groups) as f64][input]
    });
    let noise = normals(x.nrows(), 1, seed);
    let y = (0..x.nrows()).map(|row| curve(row % groups, position(row)) + sd * noise[row]);
    let observations = Observations::readings(y.collect(), None);
    let unit = Variable {
        kind: InputKind::Category((0..groups).map(|group| format!("g{group}")).collect()),
        ..Variable::named("unit")
    };
    let inputs = vec![Variable::named("x"), unit];
    let names = (0..x.nrows() as u32).collect();
    Arc::new(Data::new(inputs, Variable::named("y"), x, observations, names).unwrap())
}

/// Uneven points in 0..10, in no order.
fn scattered(n: usize, inputs: usize) -> Points {
    Points::from_fn(n, inputs, |i, j| 10.0 * low_discrepancy(i + 1, j).powf(1.1))
}

/// `curve` of each point, plus Gaussian noise.
fn noisy(x: Points, sd: f64, seed: u64, curve: impl Fn(&[f64]) -> f64) -> Arc<Data> {
    let noise = normals(x.nrows(), 1, seed);
    let y = x
        .row_iter()
        .zip(&noise)
        .map(|(row, noise)| curve(row.transpose().as_slice()) + sd * noise)
        .collect();
    data_of(x, y, None)
}

fn wave(n: usize, inputs: usize) -> Arc<Data> {
    noisy(scattered(n, inputs), 0.2, 1, |x| {
        x[0].sin() + 0.1 * x.iter().sum::<f64>()
    })
}

fn model(text: &str, data: &Data) -> Model {
    prepared(&Model::parse(text, data).unwrap(), data)
}

fn fit(data: &Arc<Data>, text: &str) -> Fit {
    fit_with(data, text, Options::default())
}

fn fit_with(data: &Arc<Data>, text: &str, options: Options) -> Fit {
    fit_text(data, text, &options, &Control::default())
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// A straight line as a formula, and as a polynomial by least squares.
fn lines_through(data: &Arc<Data>) -> [Fit; 2] {
    let least_squares = Options {
        method: crate::numerics::inference::Method::LeastSquares,
        ..Options::default()
    };
    [
        fit(data, "mean(a + b*x)"),
        fit_with(data, "poly(1)", least_squares),
    ]
}

fn value(fit: &Fit, name: &str) -> f64 {
    fit.parameters()
        .iter()
        .find(|estimate| estimate.name == name)
        .unwrap()
        .value
}

/// Whether a parameter's interval holds the truth.
fn holds(fit: Fit, name: &str, truth: f64) -> bool {
    let fit = fit.with_intervals(&Control::default()).unwrap();
    let estimate = fit
        .parameters()
        .iter()
        .find(|estimate| estimate.name == name)
        .unwrap();
    estimate.lower.is_none_or(|lower| lower <= truth)
        && estimate.upper.is_none_or(|upper| truth <= upper)
}

/// The same rows, observed otherwise.
fn observed(data: &Data, observations: Observations) -> Arc<Data> {
    let Data {
        inputs,
        output,
        x,
        rows,
        ..
    } = data.clone();
    Arc::new(Data::new(inputs, output, x, observations, rows).unwrap())
}

fn warns(fit: &Fit, code: &str) -> bool {
    fit.warnings().iter().any(|warning| warning.code == code)
}

/// `tolerance` is relative to each wanted value. A value that happens to lie near zero is judged at the size of the
/// whole list, or at 1 if that is less.
#[track_caller]
fn assert_near(got: &[f64], want: &[f64], tolerance: f64, what: &str) {
    assert_eq!(got.len(), want.len(), "{what}");
    let least_size = rms_about(want, 0.0).min(1.0);
    for (k, (got, want)) in got.iter().zip(want).enumerate() {
        assert!(
            (got - want).abs() <= tolerance * want.abs().max(least_size),
            "{what}, entry {k}: got {got}, want {want}"
        );
    }
}

/// How many data sets a simulation draws. `SETS` in the environment asks for more than a quick test can afford.
fn simulated_sets(quick: usize) -> usize {
    std::env::var("SETS").map_or(quick, |sets| sets.parse().unwrap())
}

/// To within three standard errors and one percentage point. It prints the share, for docs/intervals.md.
#[track_caller]
fn assert_holds_95_percent(held: usize, sets: usize, what: &str) {
    let share = held as f64 / sets as f64;
    println!("{:.1}% of {sets}: {what}", 100.0 * share);
    let standard_error = (0.95 * 0.05 / sets as f64).sqrt();
    assert!(
        (share - 0.95).abs() <= 3.0 * standard_error + 0.01,
        "{what}: {share}"
    );
}
