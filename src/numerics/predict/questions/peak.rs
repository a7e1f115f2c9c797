//! argmax f

use super::answer::Answers;
use super::asker::Asker;
use super::heights::Heights;
use super::line::Line;
use super::maximum::{Quantity, Search};
use crate::error::{Message, Result, Warning, WarningKind};

const HEIGHT: Quantity = Quantity {
    superlative: "highest",
    positive: "high",
    rounding: 1e-14,
    heights: Heights::of_values,
    in_gap: |gap| gap.fitted[0].max(gap.fitted[1]),
};

/// Only at a jump or a pole is the grid so fine that a peak is placed to this share of the data's range.
const SINGULAR_PRECISION: f64 = 1e-13;

pub fn peak(asker: &Asker) -> Result<Answers> {
    let search = Search::new(asker, &HEIGHT)?;
    let mut answers = search.without_interval();
    let is_inside = answers.answers[0].out_of_range.is_none();
    if is_inside && is_at_corner(&asker.lines()?[0], &search) {
        let message =
            Message::new("the curve is highest at a corner, a jump or a pole of its formula")
                .when("for an interval")
                .advice("ask for the value of a formula that gives its place");
        answers
            .warnings
            .push(Warning::new(WarningKind::NoInterval, message));
        return Ok(answers);
    }
    search.with_interval()
}

/// Draws take a formula as linear in its parameters, which cannot move a corner. Across one the slope changes by as
/// much however near the two sides are, where at a smooth peak it changes in proportion to their distance.
fn is_at_corner(line: &Line, search: &Search) -> bool {
    let Some(formula) = line.formula() else {
        return false;
    };
    let position = line.input().to_model(search.best.position);
    let reach = search.precision / line.stretch(position);
    let change_over = |reach: f64| {
        let sides = line.points(&[position - reach, position + reach]);
        let slopes = formula.slopes(&sides, line.along());
        slopes[0] - slopes[1]
    };
    let near = change_over(reach);
    let is_singular = reach < SINGULAR_PRECISION * line.range().max(position.abs());
    is_singular || (near > 0.0 && near > 0.5 * change_over(4.0 * reach))
}
