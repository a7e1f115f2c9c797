//! argmax f

use super::answer::Answers;
use super::asker::Asker;
use super::maximum::{Quantity, Search};
use super::profile::Profile;
use crate::error::{Message, Result, Warning, WarningKind};

const HEIGHT: Quantity = Quantity {
    superlative: "highest",
    positive: "high",
    rounding: 1e-14,
    profile: Profile::of_values,
    in_gap: |gap| gap.fitted[0].max(gap.fitted[1]),
};

/// A corner is looked for this share of the data's range from the peak.
const CORNER_REACH: f64 = 1e-6;

pub fn peak(asker: &Asker) -> Result<Answers> {
    let search = Search::new(asker, &HEIGHT)?;
    let mut answers = search.without_interval();
    let is_inside = answers.answers[0].out_of_range.is_none();
    if is_inside && is_at_corner(asker, search.best.position)? {
        answers.warnings.push(corner_warning());
        return Ok(answers);
    }
    search.with_interval()
}

/// Draws take a formula as linear in its parameters, which cannot move a corner. Across one the slope changes by as
/// much however near the two sides are, where at a smooth peak it changes in proportion to their distance.
fn is_at_corner(asker: &Asker, x: f64) -> Result<bool> {
    let lines = asker.lines()?;
    let line = &lines[0];
    let Some(formula) = line.formula() else {
        return Ok(false);
    };
    let position = line.input().to_model(x);
    let change_over = |reach: f64| {
        let sides = [-reach, reach].map(|reach| position + reach * line.range());
        let slopes = formula.slopes(&line.points(&sides), line.along());
        slopes[0] - slopes[1]
    };
    let near = change_over(CORNER_REACH);
    Ok(near > 0.0 && near > 0.5 * change_over(4.0 * CORNER_REACH))
}

fn corner_warning() -> Warning {
    let message = Message::new("the curve is highest at a corner of its formula")
        .advice("read its interval from the parameter that places the corner");
    Warning::new(WarningKind::NoInterval, message)
}
