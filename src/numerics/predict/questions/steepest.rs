//! argmax |f′|, and the slope there.

use super::answer::Answers;
use super::asker::Asker;
use super::heights::Heights;
use super::maximum::{Quantity, Search};
use super::slope::{check_differentiable, slope_at};
use crate::error::{Message, Result, Warning, WarningKind};
use crate::text::printable;

const STEEPNESS: Quantity = Quantity {
    superlative: "steepest",
    positive: "steep",
    rounding: 1e-7,
    heights: Heights::of_steepness,
    in_gap: |gap| ((gap.fitted[1] - gap.fitted[0]) / (gap.x[1] - gap.x[0])).abs(),
};

/// A short chord that is this many times as steep as the exact slope spans a jump.
const JUMP_RATIO: f64 = 1e3;

pub fn steepest(asker: &Asker) -> Result<Answers> {
    check_differentiable(asker)?;
    let search = Search::new(asker, &STEEPNESS)?;
    let slope = slope_at(asker, search.best.position)?;
    let leading = &asker.lines()?[0];
    let jumps = leading.formula().is_some() && search.best.height > JUMP_RATIO * slope.value.abs();
    if jumps || leading.is_at_learned_edge(search.best.position) {
        let mut answers = search.without_interval();
        answers.warnings.push(jump_warning());
        return Ok(answers);
    }
    let mut answers = search.with_interval()?;
    answers.answers.push(slope);
    answers.warnings.extend(not_per_decade(asker));
    Ok(answers)
}

/// On a log axis the curve looks steepest elsewhere.
fn not_per_decade(asker: &Asker) -> Option<Warning> {
    let input = asker.input();
    if input.transform.is_linear() || input.is_drawn_linear {
        return None;
    }
    let name = printable(&input.name);
    let message = Message::new(format!(
        "the slope is per unit of {name}, and not per decade"
    ))
    .advice("for the middle of a sigmoid, invert the reading halfway up");
    Some(Warning::new(WarningKind::LogAxis, message))
}

fn jump_warning() -> Warning {
    let message = Message::new("the curve is steepest at a change that the model places")
        .when("for an interval")
        .advice("ask for the value of a formula that gives its place");
    Warning::new(WarningKind::NoInterval, message)
}
