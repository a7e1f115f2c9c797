//! The table of questions.

use super::answer::Answers;
use super::asker::Asker;
use super::best::{self, Extreme};
use super::next::Goal;
use super::{area, invert, next, peak, slope, steepest};
use crate::error::{Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::inference::Method;
use crate::numerics::predict::predictor::check_level;
use crate::text::printable;

/// Values are in the columns' own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Slope(f64),
    /// Either end may be infinite.
    Area(f64, f64),
    Peak,
    Steepest,
    Invert(f64),
    /// Over all the inputs.
    Best(Extreme),
    /// The highest point over the slice's own input and this one.
    PeakOfPlane(usize),
    /// With the number of points.
    Next(Goal, usize),
}

impl Question {
    pub fn answer(self, asker: &Asker) -> Result<Answers> {
        check_level(asker.level)?;
        if !matches!(self, Self::Best(_) | Self::Next(..)) {
            asker.check_group()?;
        }
        let mut answers = match self {
            Self::Slope(x) => slope::by_smooth_members(asker, |asker| slope::slope(asker, x))?,
            Self::Area(from, to) => area::area(asker, from, to)?,
            Self::Peak => peak::peak(asker)?,
            Self::Steepest => slope::by_smooth_members(asker, steepest::steepest)?,
            Self::Invert(reading) => invert::invert(asker, reading)?,
            Self::Best(extreme) => best::best(asker, extreme, &self.moving(asker))?,
            Self::PeakOfPlane(_) => best::best(asker, Extreme::Highest, &self.moving(asker))?,
            Self::Next(goal, count) => next::next(asker, goal, count)?,
        };
        answers.warnings.extend(plugged_in(asker));
        answers
            .warnings
            .extend(held_inputs(asker, &self.moving(asker)));
        Ok(answers)
    }

    /// The inputs that it does not hold where the slice does.
    fn moving(self, asker: &Asker) -> Vec<usize> {
        match self {
            Self::Best(_) | Self::Next(..) => (0..asker.data.inputs.len()).collect(),
            Self::PeakOfPlane(second) => vec![asker.slice.along, second],
            _ => vec![asker.slice.along],
        }
    }
}

fn plugged_in(asker: &Asker) -> Option<Warning> {
    let statement = "this method takes the curve as certain, so the answer leaves out its error";
    let message = Message::new(statement).remedy(Method::Bayes.as_remedy());
    (!asker.predictor.has_curve_band()).then(|| Warning::new(WarningKind::NoInterval, message))
}

/// Says where the other inputs were held, if there are any.
fn held_inputs(asker: &Asker, moving: &[usize]) -> Option<Warning> {
    let inputs = &asker.data.inputs;
    let matters =
        |input: usize| inputs[input].kind.is_continuous() || asker.predictor.tells_apart(input);
    let others = (0..inputs.len()).filter(|&input| !moving.contains(&input) && matters(input));
    let held: Vec<String> = others
        .map(|input| inputs[input].equals(asker.slice.held[input]))
        .collect();
    if held.is_empty() {
        return None;
    }
    let names = Vec::from_iter(moving.iter().map(|&input| printable(&inputs[input].name)));
    let along = names.join(" and ");
    let statement = format!("this is along {along}, at {}", held.join(", "));
    let message = Message::new(statement).remedy(Remedy::Choose(Setting::Slice));
    Some(Warning::new(WarningKind::Slice, message))
}
