//! The part of one axis that is in sight.

use crate::numerics::data::Data;
use crate::plot::{Range, Scale};
use crate::report::rows::axis;
use crate::text::DAY;

/// Steps of the cursor across the window.
pub const STEPS: f64 = 50.0;
/// The share of a window that is left free at each end of the data.
pub const MARGIN: f64 = 0.02;
/// The cursor is rounded to no more than this share of a step.
const GRAIN: f64 = 0.2;

/// The range of one axis, on its scale.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub scale: Scale,
    pub range: Range,
}

impl Window {
    /// All of an input, on its own scale.
    pub fn of_input(data: &Data, input: usize) -> Self {
        Self::around(data.span(input), axis(&data.inputs[input]).scale)
    }

    /// With a margin at each end.
    pub fn around(span: Range, scale: Scale) -> Self {
        let range = scale.part(scale.drawable(span), -MARGIN, 1.0 + MARGIN);
        Self { scale, range }
    }

    /// `count` values, evenly spaced on the screen.
    pub fn steps(self, count: usize) -> Vec<f64> {
        self.scale.steps(self.range, count)
    }

    /// Where `value` stands, from 0 to 1.
    pub fn fraction(self, value: f64) -> f64 {
        self.scale.fraction(self.range, value).clamp(0.0, 1.0)
    }

    pub fn value(self, fraction: f64) -> f64 {
        self.scale.value(self.range, fraction)
    }

    /// `value` moved by steps of the cursor, and rounded, since that reads better and does not show.
    pub fn stepped(self, value: f64, steps: isize) -> f64 {
        let fraction = self.fraction(value) + steps as f64 / STEPS;
        let exact = self.value(fraction);
        let step = self.value(fraction + 1.0 / STEPS) - exact;
        let mut grain = 10f64.powf((GRAIN * step).log10().floor());
        if self.scale == Scale::Time && grain > DAY / 2.0 {
            grain = DAY;
        }
        let round = (exact / grain).round() * grain;
        if self.scale.holds(round) {
            round
        } else {
            exact
        }
    }

    /// Its part between two fractions, which may lie outside 0 to 1. None if that cannot be drawn.
    pub fn part(self, from: f64, to: f64) -> Option<Range> {
        Some(self.scale.part(self.range, from, to)).filter(|part| self.scale.spans(*part))
    }

    /// Its range times `factor`, with `value` left where it is on the screen.
    pub fn zoomed(self, value: f64, factor: f64) -> Option<Range> {
        let centre = self.fraction(value);
        self.part(centre - centre * factor, centre + (1.0 - centre) * factor)
    }

    /// Its range widened to hold `value`. None if it does already.
    pub fn reaching(self, value: f64) -> Option<Range> {
        let (from, to) = self.range;
        let wider = Self::around((from.min(value), to.max(value)), self.scale);
        (!(from..=to).contains(&value)).then_some(wider.range)
    }
}
