//! Questions to a fit, about its curve along one input.

use super::values::parse_value;
use crate::error::{Error, Message, Remedy, Result, Setting, Warning};
use crate::numerics::data::{Data, Slice};
use crate::numerics::fit::Fit;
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

/// The slice along a named input (the first by default). Each of `held` is another input's name and value;
/// the rest stay at their means.
pub fn slice_named(data: &Data, along: Option<&str>, held: &[(&str, &str)]) -> Result<Slice> {
    let along = match along {
        Some(name) => find_input(data, name)?,
        None => 0,
    };
    let mut slice = Slice::central(data, along);
    for (name, value) in held {
        let index = find_input(data, name)?;
        let input = &data.inputs[index];
        if index == along {
            let name = printable(&input.name);
            let message = Message::new(format!(
                "'{name}' is the input that moves, so it cannot be held"
            ));
            return Err(Error::usage(message.remedy(Remedy::Choose(Setting::Slice))));
        }
        slice.held[index] = parse_value(value, input)?;
    }
    Ok(slice)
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
