//! Questions to a fit, about its curve along one input.

use super::values::parse_value;
use crate::error::WarningKind;
use crate::error::{Error, Message, Remedy, Result, Setting, Warning};
use crate::numerics::data::categories;
use crate::numerics::data::{Data, Slice};
use crate::numerics::fit::Fit;
use crate::numerics::model::needs_groups;
use crate::numerics::predict::Contrast;
use crate::numerics::predict::{Answers, Question};
use crate::text::{Case, NameMatch, find_name, printable};

/// The warnings of a fit that bear on any answer drawn from it.
pub(super) fn lasting_warnings(fit: &Fit) -> impl Iterator<Item = Warning> {
    let warnings = fit.warnings().iter();
    warnings
        .filter(|warning| warning.kind().bears_on_answers())
        .cloned()
}

/// With intervals that hold `level`, and with the fit's own warnings that bear on them.
pub fn answer(fit: &Fit, question: Question, slice: &Slice, level: f64) -> Result<Answers> {
    let mut answers = fit.ask(question, slice, level)?;
    answers.warnings.extend(lasting_warnings(fit));
    Ok(answers)
}

/// A function of the fit's parameters, likewise.
pub fn value(fit: &Fit, formula: &str, level: f64) -> Result<Answers> {
    let mut answers = fit.ask_value(formula, level)?;
    answers.warnings.extend(lasting_warnings(fit));
    Ok(answers)
}

/// The first group's curve less the second's, where the inputs are `held`. Any that are not stay at their means.
pub fn difference(
    fit: &Fit,
    labels: [&str; 2],
    held: &[(&str, &str)],
    level: f64,
) -> Result<Answers> {
    let data = fit.data();
    let has_first = |&category: &usize| parse_value(labels[0], &data.inputs[category]).is_ok();
    let category = categories(&data.inputs)
        .find(has_first)
        .or(fit.main_category());
    let category = category.ok_or_else(|| needs_groups("a difference"))?;
    let group = |label| Ok::<_, Error>(parse_value(label, &data.inputs[category])? as usize);
    let contrast = Contrast {
        category,
        groups: [group(labels[0])?, group(labels[1])?],
    };
    let mut slice = Slice::central(data, 0);
    let named = hold(&mut slice, data, held)?;
    let mut answers = fit.differences(contrast, &slice, &[slice.held[0]], level)?;

    let unnamed = data.continuous().filter(|input| !named.contains(input));
    let at_means =
        Vec::from_iter(unnamed.map(|input| data.inputs[input].equals(slice.held[input])));
    if !at_means.is_empty() {
        let message = Message::new(format!("this is at the mean, {}", at_means.join(", ")));
        let message = message.remedy(Remedy::Choose(Setting::Slice));
        answers
            .warnings
            .push(Warning::new(WarningKind::Slice, message));
    }
    answers.warnings.extend(lasting_warnings(fit));
    Ok(answers)
}

/// The slice along a named input (the first by default). Each of `held` is another input's name and value;
/// the rest stay at their means, and in a new group.
pub fn slice_named(data: &Data, along: Option<&str>, held: &[(&str, &str)]) -> Result<Slice> {
    let along = match along {
        Some(name) => find_input(data, name)?,
        None => 0,
    };
    let mut slice = Slice::central(data, along);
    let fault = if !data.inputs[along].kind.is_continuous() {
        "holds labels, so nothing moves along it"
    } else if hold(&mut slice, data, held)?.contains(&along) {
        "is the input that moves, so it cannot be held"
    } else {
        return Ok(slice);
    };
    let message = Message::new(format!("'{}' {fault}", printable(&data.inputs[along].name)));
    Err(Error::usage(message.remedy(Remedy::Choose(Setting::Slice))))
}

/// Sets each named input to its value, and gives their indices.
fn hold(slice: &mut Slice, data: &Data, held: &[(&str, &str)]) -> Result<Vec<usize>> {
    let mut named = Vec::new();
    for (name, value) in held {
        let index = find_input(data, name)?;
        slice.held[index] = parse_value(value, &data.inputs[index])?;
        named.push(index);
    }
    Ok(named)
}

/// By the rule that finds a table's columns.
fn find_input(data: &Data, name: &str) -> Result<usize> {
    let name = name.trim();
    let names: Vec<&str> = data
        .inputs
        .iter()
        .map(|input| input.name.as_str())
        .collect();
    let fault = match find_name(name, names.iter().copied(), Case::Insensitive) {
        NameMatch::Unique(index) => return Ok(index),
        NameMatch::Ambiguous(_) => format!("'{name}' could be several inputs"),
        NameMatch::Absent => format!("the fit has no input '{name}'"),
    };
    let message = format!("{fault}; its inputs are {}", names.join(", "));
    Err(Error::usage(printable(&message)))
}
