//! One fit among many: a line of JSON that says which it is, or a few lines of text.

use super::estimates::{shown_derived, shown_estimate};
use super::fit::FitReport;
use super::json::merge;
use crate::error::{Error, Wording};
use crate::numerics::fit::Coefficient;
use crate::numerics::fit::Fit;
use crate::numerics::model::Style;
use crate::study::Tested;
use crate::study::{Label, Outcome};
use crate::text::counted;
use crate::text::{rounded, with_error};
use serde_json::{Value, json};

pub fn json(outcome: &Outcome, wording: Wording) -> Value {
    match &outcome.result {
        Ok(tested) => fit_json(&outcome.label, FitReport::of_tested(tested, wording)),
        Err(error) => failure_json(&outcome.label, error, wording),
    }
}

pub fn fit_json(label: &Label, report: FitReport) -> Value {
    labelled(label, report.json())
}

pub fn failure_json(label: &Label, error: &Error, wording: Wording) -> Value {
    labelled(
        label,
        json!({ "error": error.worded(wording), "warnings": [] }),
    )
}

fn labelled(label: &Label, fields: Value) -> Value {
    let mut report = json!({ "file": label.file, "group": label.group, "name": label.name() });
    merge(&mut report, fields);
    report
}

/// The model, its learned values and its warnings, indented to stand under a name.
pub fn summary(outcome: &Outcome, wording: Wording) -> String {
    let Summary { findings, faults } = Summary::of(outcome, wording);
    let faults = faults.iter().map(|fault| format!("! {fault}"));
    format!(
        "  {}",
        Vec::from_iter(findings.into_iter().chain(faults)).join("\n  ")
    )
}

/// The lines of a [`summary`].
pub struct Summary {
    pub findings: Vec<String>,
    /// The warnings, or why the fit failed.
    pub faults: Vec<String>,
}

impl Summary {
    pub fn of(outcome: &Outcome, wording: Wording) -> Self {
        match &outcome.result {
            Ok(Tested { fit, .. }) => Self {
                findings: findings(fit),
                faults: fit
                    .warnings()
                    .iter()
                    .map(|it| it.worded(wording).message)
                    .collect(),
            },
            Err(error) => Self {
                findings: Vec::new(),
                faults: vec![error.worded(wording)],
            },
        }
    }
}

fn findings(fit: &Fit) -> Vec<String> {
    let model = fit.leading_model().text(Style::Outline);
    let mut heading = format!("{model} · {}", counted(fit.data().len(), "row"));
    if fit.has_evidence() {
        heading += &format!(" · log evidence {:.2}", fit.log_evidence());
    }
    let mut lines = vec![heading];
    let coefficients = fit
        .telling_coefficients()
        .into_iter()
        .flat_map(|all| &all.plain);
    for Coefficient {
        name, value, sd, ..
    } in coefficients
    {
        let shown = sd.map_or(rounded(*value, 6), |sd| with_error(*value, sd));
        lines.push(format!("{name} = {shown}"));
    }
    for estimate in fit.parameters().iter().filter(|estimate| !estimate.fixed) {
        let name = &estimate.name;
        lines.push(match shown_estimate(fit, estimate) {
            (value, Some(error)) => format!("{name} = {value} ± {error}"),
            (value, None) => format!("{name} = {value}"),
        });
    }
    for derived in fit.derived() {
        lines.push(format!("{} = {}", derived.name, shown_derived(derived)));
    }
    lines
}
