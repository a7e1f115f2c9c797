//! Answers to questions.

use super::estimates::RESOLUTION_IN_SDS;
use super::json::warning_list;
use super::layout::percent;
use crate::error::Wording;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::predict::Proposal;
use crate::numerics::predict::{Answer, Answers, OutOfRange, Unit};
use crate::text::{TimeUnit, duration, printable, rounded, to_within, with_error};
use serde_json::{Value, json};

/// A unit of time suits the data if about this many fit into their range.
const UNITS_IN_RANGE: f64 = 3.0;

/// An answer in words, for a caller to lay out.
pub struct Parts {
    /// Such as `conc = 36.51`, or `conc < 0.049` for an answer out of range.
    pub value: String,
    /// The number in that.
    pub number: String,
    /// Such as `sd 0.42`.
    pub sd: Option<String>,
    /// Such as `from 35.64 to 37.39`.
    pub interval: Option<String>,
    /// Such as `time counts in days`, or empty.
    pub note: String,
}

pub fn parts(fit: &Fit, answer: &Answer) -> Parts {
    let data = fit.data();
    let (factor, note) = time_scale(data, answer);
    let sd = answer.sd.map(|sd| sd * factor);
    let input = answer.input().map(|input| &data.inputs[input]);
    let date = input.filter(|input| input.is_time());
    let worded = input.filter(|input| input.is_time() || answer.label.is_some());
    // An end that is the value itself, at the end of the data, says no more than the value does.
    let adds = |end: &f64| answer.out_of_range.is_none() || *end != answer.value;
    let ends = [answer.lower, answer.upper].map(|end| end.filter(adds));
    let reaches = ends.iter().flatten().map(|end| (end - answer.value).abs());
    let spread = sd.or(reaches.reduce(f64::max).map(|reach| reach * factor));
    let show = |value: f64| match (worded, spread) {
        (Some(input), _) => input.show(value),
        (None, Some(spread)) => to_within(value * factor, RESOLUTION_IN_SDS * spread),
        (None, None) => rounded(value * factor, 6),
    };
    let show_sd = if date.is_some() { duration } else { rounded };
    let (relation, note) = match answer.out_of_range {
        None => ("=", note),
        Some(OutOfRange::Below) => ("<", "out of range".into()),
        Some(OutOfRange::Above) => (">", "out of range".into()),
        Some(OutOfRange::Nearest) => ("near", "the curve turns short of the reading".into()),
    };
    let interval = match (answer.lower.map(show), answer.upper.map(show)) {
        (None, None) => Some("anywhere".into()),
        _ if ends == [None, None] => None,
        (Some(lower), Some(upper)) => Some(format!("from {lower} to {upper}")),
        (Some(lower), None) => Some(format!("from {lower} up")),
        (None, Some(upper)) => Some(format!("up to {upper}")),
    };
    let name = printable(&answer.name);
    Parts {
        value: format!("{name} {relation} {}", show(answer.value)),
        number: show(answer.value),
        sd: sd.map(|sd| format!("sd {}", show_sd(sd, 2))),
        interval: interval.filter(|_| answer.has_interval),
        note,
    }
}

/// Such as `conc = 36.51, sd 0.42, 95% from 35.64 to 37.39`.
pub fn line(fit: &Fit, answer: &Answer, level: f64) -> String {
    let parts = parts(fit, answer);
    let mut line = parts.value;
    if let Some(sd) = parts.sd {
        line += &format!(", {sd}");
    }
    if let Some(interval) = parts.interval {
        line += &format!(", {} {interval}", percent(level));
    }
    if !parts.note.is_empty() {
        line += &format!(" ({})", parts.note);
    }
    line
}

/// One line for each answer.
pub fn text(fit: &Fit, answers: &Answers, level: f64) -> String {
    let lines = answers.shown().map(|answer| line(fit, answer, level));
    lines
        .chain(batch_lines(fit, &answers.batch))
        .map(|line| line + "\n")
        .collect()
}

/// What measuring at each point should bring. The first point's place is the answer, and is not said again.
pub fn batch_lines(fit: &Fit, batch: &[Proposal]) -> Vec<String> {
    let line = |(index, proposal): (usize, &Proposal)| {
        let gain = format!("expected gain {}", rounded(proposal.expected_gain, 2));
        let curve = with_error(proposal.mean, proposal.sd_f);
        let prospect = format!(
            "{gain}, where {} is {curve}",
            printable(&fit.data().output.name)
        );
        if index == 0 {
            return prospect;
        }
        let place = Vec::from_iter(
            proposal
                .answers
                .iter()
                .map(|answer| parts(fit, answer).value),
        );
        format!("then {}: {prospect}", place.join(", "))
    };
    batch.iter().enumerate().map(line).collect()
}

pub fn json(answers: &Answers, wording: Wording) -> Value {
    let warnings = warning_list(&answers.warnings, wording);
    let mut report = json!({ "answers": answers.answers, "warnings": warnings });
    if let Some(nearest) = &answers.nearest {
        report["nearest"] = json!(nearest);
    }
    if let Some(first) = answers.batch.first() {
        report["expected_gain"] = json!(first.expected_gain);
        report["batch"] = json!(answers.batch);
    }
    report
}

/// The factor that puts a slope or an area along a date into a unit that suits the data, and the words that say so.
fn time_scale(data: &Data, answer: &Answer) -> (f64, String) {
    match answer.unit {
        Unit::Compound { input, power } if data.inputs[input].is_time() => {
            let unit = TimeUnit::suiting(data.extents[input].range() / UNITS_IN_RANGE);
            let factor = unit.seconds.powi(-power);
            (factor, format!("time counts in {}", unit.plural))
        }
        _ => (1.0, String::new()),
    }
}
