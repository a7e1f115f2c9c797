//! A fit's parameters and coefficients, for people.

use super::layout::{TextTable, optional};
use crate::numerics::fit::{Coefficient, Estimate, Fit};
use crate::numerics::param::Param;
use crate::text::{duration, rounded, to_within};

/// A value is shown down to this share of its standard error.
pub(super) const RESOLUTION_IN_SDS: f64 = 0.1;
/// A larger triangle of correlations is too wide to read.
const MOST_CORRELATIONS: usize = 8;
/// Coefficients are copied out, and plain powers cancel, so they get many digits.
const COEFFICIENT_DIGITS: usize = 12;

/// A parameter's value and standard error, with durations and dates where the input is a time.
pub fn shown_estimate(fit: &Fit, estimate: &Estimate) -> (String, Option<String>) {
    let error = estimate.sd.map(|sd| match along_time(fit, estimate) {
        Some(_) => duration(sd, 2),
        None => rounded(sd, 2),
    });
    (shown_value(fit, estimate, estimate.value), error)
}

/// Any value of a parameter, to the precision of its estimate.
fn shown_value(fit: &Fit, estimate: &Estimate, value: f64) -> String {
    match (along_time(fit, estimate), estimate.sd) {
        (Some(param), _) => param.show(value, &fit.data().inputs, 5),
        (None, Some(sd)) => to_within(value, RESOLUTION_IN_SDS * sd),
        (None, None) => rounded(value, 6),
    }
}

/// The parameter, if it is a date or a duration.
fn along_time<'a>(fit: &'a Fit, estimate: &Estimate) -> Option<&'a Param> {
    let param = fit.leading_model().param(estimate.id)?;
    let is_along_input = param.shown_as.is_place() || param.shown_as.is_distance();
    (is_along_input && fit.data().inputs[param.input?].is_time()).then_some(param)
}

pub(super) fn parameter_table(fit: &Fit) -> String {
    let headings = [
        "parameter",
        "value",
        "sd",
        "95% interval",
        "R-hat",
        "effective draws",
    ];
    let mut table = TextTable::of_figures(&headings);
    for estimate in fit.parameters() {
        let (value, error) = shown_estimate(fit, estimate);
        let no_error = if estimate.fixed { "fixed" } else { "unknown" };
        let mut row = vec![
            estimate.name.clone(),
            value,
            error.unwrap_or(no_error.into()),
        ];
        if let Some(marginal) = estimate.marginal {
            let lower = shown_value(fit, estimate, marginal.lower);
            let upper = shown_value(fit, estimate, marginal.upper);
            row.push(format!("{lower} to {upper}"));
            row.push(format!("{:.3}", marginal.r_hat));
            row.push(format!("{:.0}", marginal.effective_draws));
        }
        table.push(row);
    }
    table.text()
}

pub(super) fn coefficient_table(title: &str, coefficients: &[Coefficient]) -> String {
    let mut table = TextTable::of_figures(&[title, "value", "sd"]);
    for coefficient in coefficients {
        table.push(vec![
            coefficient.name.clone(),
            rounded(coefficient.value, COEFFICIENT_DIGITS),
            optional(coefficient.sd, 4),
        ]);
    }
    table.text()
}

/// The lower triangle, if it is small enough to read.
pub(super) fn correlation_table(
    names: &[&str],
    entry: &dyn Fn(usize, usize) -> f64,
) -> Option<String> {
    if !(2..=MOST_CORRELATIONS).contains(&names.len()) {
        return None;
    }
    let mut table = TextTable::of_figures(&[&["correlation"], names].concat());
    for (row, name) in names.iter().enumerate().skip(1) {
        let mut cells = vec![name.to_string()];
        cells.extend((0..row).map(|column| format!("{:.3}", entry(row, column))));
        table.push(cells);
    }
    Some(table.text())
}
