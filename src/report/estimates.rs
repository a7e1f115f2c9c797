//! A fit's parameters and coefficients, for people.

use super::layout::{TextTable, optional};
use crate::numerics::fit::GroupValue;
use crate::numerics::fit::{Coefficient, Derived, End, Estimate, Fit, Interval};
use crate::numerics::model::Units;
use crate::numerics::param::Param;
use crate::text::{duration, printable, rounded, to_within, with_error};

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

/// Such as `1.2 to 3.4`. None if it has no interval.
pub fn shown_interval(fit: &Fit, estimate: &Estimate) -> Option<String> {
    match along_time(fit, estimate) {
        Some(_) => ends(estimate.interval, &|end| shown_value(fit, estimate, end)),
        None => ends_about(estimate.value, estimate.interval),
    }
}

/// Such as `for log(rate), log(dose)`. None if the model sees the columns in their own units.
pub fn scale_of_values(fit: &Fit) -> Option<String> {
    let data = fit.data();
    let variables = [&data.output].into_iter().chain(&data.inputs);
    let in_logs = variables.filter(|variable| !variable.transform.is_linear());
    let logs: Vec<String> = in_logs
        .map(|variable| variable.transform.applied_to(&printable(&variable.name)))
        .collect();
    (!logs.is_empty()).then(|| format!("for {}", logs.join(", ")))
}

/// Its value, with its standard error if it has one.
pub fn shown_derived(derived: &Derived) -> String {
    shown_with_error(derived.value, derived.sd)
}

fn shown_with_error(value: Option<f64>, sd: Option<f64>) -> String {
    match (value, sd) {
        (Some(value), Some(sd)) => with_error(value, sd),
        (Some(value), None) => rounded(value, 6),
        (None, _) => "none".into(),
    }
}

/// None if it has no interval, or is known exactly.
pub fn shown_derived_interval(derived: &Derived) -> Option<String> {
    let value = derived.value?;
    ends_about(value, derived.interval)
        .filter(|_| derived.interval != Interval::between(value, value))
}

/// Each end has two digits of its distance from the value, and no fewer than three of its own.
fn ends_about(value: f64, interval: Interval) -> Option<String> {
    ends(interval, &|end| {
        to_within(end, (0.5 * (end - value).abs()).min(0.1 * end.abs()))
    })
}

fn ends(interval: Interval, show: &dyn Fn(f64) -> String) -> Option<String> {
    let end = |end: End| match end {
        End::At(value) => show(value),
        End::Open => "open".into(),
        End::Unknown => "unknown".into(),
    };
    match interval {
        Interval::UNKNOWN => None,
        Interval::OPEN => Some("open both ways".into()),
        Interval { lower, upper } => Some(format!("{} to {}", end(lower), end(upper))),
    }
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
            shown_interval(fit, estimate).unwrap_or_default(),
        ];
        if let Some(convergence) = estimate.convergence {
            row.push(format!("{:.3}", convergence.r_hat));
            row.push(format!("{:.0}", convergence.effective_draws));
        }
        table.push(row);
    }
    let Some(scale) = scale_of_values(fit) else {
        return table.text();
    };
    let model = fit.leading_model();
    let has_others = model
        .kernel
        .params()
        .chain(model.likelihood.noise_sizes())
        .next()
        .is_some();
    let which = match model.mean.as_ref().map(|mean| mean.units) {
        Some(Units::Columns) if !has_others => return table.text(),
        Some(Units::Columns) => "Values other than the curve's",
        Some(Units::Model) | None => "Values",
    };
    format!("{}{which} are {scale}.\n", table.text())
}

pub(super) fn derived_table(fit: &Fit) -> Option<String> {
    let mut table = TextTable::of_figures(&["derived", "value", "sd", "95% interval"]);
    let requested = fit.derived_on_request();
    for derived in fit.derived() {
        let value = match (derived.value, derived.sd) {
            (Some(value), Some(sd)) => to_within(value, RESOLUTION_IN_SDS * sd),
            _ => shown_derived(derived),
        };
        table.push(vec![
            if requested.contains(&derived) {
                format!("{} = {}", derived.name, derived.formula)
            } else {
                derived.name.clone()
            },
            value,
            optional(derived.sd, 2),
            shown_derived_interval(derived).unwrap_or_default(),
        ]);
    }
    (!fit.derived().is_empty()).then(|| table.text())
}

pub(super) fn coefficient_table(title: &str, coefficients: &[Coefficient]) -> String {
    let mut table = TextTable::of_figures(&[title, "value", "sd", "95% interval"]);
    for coefficient in coefficients {
        table.push(vec![
            coefficient.name.clone(),
            rounded(coefficient.value, COEFFICIENT_DIGITS),
            optional(coefficient.sd, 4),
            ends_about(coefficient.value, coefficient.interval).unwrap_or_default(),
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

/// With its standard error if it has one.
pub fn shown_group_value(value: &GroupValue) -> String {
    shown_with_error(value.value, value.sd)
}

pub fn shown_group_interval(value: &GroupValue) -> Option<String> {
    ends_about(value.value?, value.interval)
}
