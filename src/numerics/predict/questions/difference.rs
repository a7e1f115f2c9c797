//! One group's curve less another's.

use super::answer::{Answer, Answers};
use super::asker::Asker;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::data::Points;
use crate::text::printable;

/// Two groups of one category, by the indices of their labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contrast {
    pub category: usize,
    pub groups: [usize; 2],
}

/// An answer for each position along the slice.
pub fn differences(asker: &Asker, contrast: Contrast, positions: &[f64]) -> Result<Answers> {
    check_tells_apart(asker, contrast.category)?;
    let [first, second] = contrast.groups.map(|group| -> Points {
        let mut points = asker.slice.points(positions);
        points.column_mut(contrast.category).fill(group as f64);
        points
    });
    // This refuses a point at which either curve has no value.
    for points in [&first, &second] {
        asker.predictor.means_at(points)?;
    }
    let differences = asker.predictor.differences(&first, &second)?;
    let intervals = differences.intervals(asker.level);
    let answer = |point: usize| {
        let answer = Answer::new("difference", differences.mean(point), asker.unit(0));
        if !asker.predictor.has_curve_band() {
            return answer;
        }
        let answer = answer.with_sd(differences.variance(point).sqrt());
        answer.with_interval(intervals.lower[point], intervals.upper[point])
    };
    Ok(Answers {
        answers: (0..positions.len()).map(answer).collect(),
        nearest: None,
        batch: Vec::new(),
        warnings: Vec::from_iter(asker.extrapolation(positions)),
    })
}

/// A model that gives every group the same curve would answer 0 ± 0, whatever the rows say.
fn check_tells_apart(asker: &Asker, category: usize) -> Result<()> {
    if asker.predictor.tells_apart(category) {
        return Ok(());
    }
    let name = printable(&asker.data.inputs[category].name);
    let message = Message::new(format!("this model has one curve for every '{name}'"))
        .advice("list a formula's parameter in each=[…]")
        .advice("add a group term");
    Err(Error::new(Cause::NoResult, message))
}
