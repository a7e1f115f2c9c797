//! argmax |f′|, and the slope there.

use super::answer::Answers;
use super::asker::Asker;
use super::line::Line;
use super::maximum::{Quantity, Search};
use super::profile::Profile;
use super::slope::{check_differentiable, slope_at};
use crate::error::{Message, Result, Warning, WarningKind};

const STEEPNESS: Quantity = Quantity {
    superlative: "steepest",
    positive: "steep",
    rounding: 1e-7,
    profile: Profile::of_steepness,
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
    if jumps || is_at_learned_edge(leading, search.best.position) {
        let mut answers = search.without_interval();
        answers.warnings.push(jump_warning());
        return Ok(answers);
    }
    let mut answers = search.with_interval()?;
    answers.answers.push(slope);
    Ok(answers)
}

/// Draws hold a kernel's values, so all of them would be steepest at that one place.
fn is_at_learned_edge(line: &Line, x: f64) -> bool {
    let position = line.input().to_model(x);
    let edges = line.member.curve.model.kernel.edges(line.along());
    let mut learned = edges.into_iter().filter(|edge| edge.is_learned);
    learned.any(|edge| (position - edge.place).abs() < edge.detail)
}

fn jump_warning() -> Warning {
    let message = Message::new("the curve is steepest at a change that the model places")
        .advice("read its interval from the parameter that places it");
    Warning::new(WarningKind::NoInterval, message)
}
