//! Intervals of parameters and of derived values.

mod coverage;
mod exact;

use crate::numerics::control::Control;
use crate::numerics::data::{Data, Points};
use crate::numerics::fit::{End, Fit, Interval};
use crate::numerics::math::spaced;
use std::sync::Arc;

fn reported(fit: Fit) -> Fit {
    fit.with_intervals(&Control::default()).unwrap()
}

fn fit(data: &Arc<Data>, text: &str) -> Fit {
    reported(super::fit(data, text))
}

fn interval(fit: &Fit, name: &str) -> Interval {
    let mut estimates = fit.parameters().iter();
    estimates.find(|it| it.name == name).unwrap().interval
}

fn derived(fit: &Fit, formula: &str) -> Interval {
    fit.derive(formula, 0.95).unwrap()[0].1.interval
}

/// An open end is infinite, and an unknown one NaN, which holds nothing.
fn ends(interval: Interval) -> [f64; 2] {
    let end = |end, open| match end {
        End::At(value) => value,
        End::Open => open,
        End::Unknown => f64::NAN,
    };
    [
        end(interval.lower, f64::NEG_INFINITY),
        end(interval.upper, f64::INFINITY),
    ]
}

fn even(from: f64, to: f64, rows: usize) -> Points {
    Points::from_vec(rows, 1, spaced(from, to, rows))
}
