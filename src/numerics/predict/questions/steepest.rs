//! argmax |f′|, and the slope there.

use super::answer::Answers;
use super::asker::Asker;
use super::maximum::{Quantity, Search};
use super::profile::Profile;
use super::slope::{check_differentiable, slope_at};
use crate::error::{Message, Result, Warning, WarningKind};

const STEEPNESS: Quantity = Quantity {
    superlative: "steepest",
    profile: Profile::of_steepness,
    in_gap: |gap| ((gap.fitted[1] - gap.fitted[0]) / (gap.x[1] - gap.x[0])).abs(),
};

/// A short chord that is this many times as steep as the exact slope spans a jump.
const JUMP_RATIO: f64 = 1e3;

pub fn steepest(asker: &Asker) -> Result<Answers> {
    check_differentiable(asker)?;
    let search = Search::new(asker, &STEEPNESS)?;
    let slope = slope_at(asker, search.best.position)?;
    let has_formula = asker.lines()?.iter().any(|line| line.formula().is_some());
    if has_formula && search.best.height > JUMP_RATIO * slope.value.abs() {
        let mut answers = search.without_interval();
        answers.warnings.push(jump_warning());
        return Ok(answers);
    }
    let mut answers = search.with_interval()?;
    answers.answers.push(slope);
    Ok(answers)
}

fn jump_warning() -> Warning {
    let message = Message::new("the formula jumps there, so it has no slope")
        .advice("read the interval from the parameter that places the jump");
    Warning::new(WarningKind::NoInterval, message)
}
