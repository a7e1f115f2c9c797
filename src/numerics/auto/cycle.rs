//! A cycle as part of a structure: its period, its priors, and the prior odds of there being such a one.

use super::priors::about;
use crate::numerics::data::Data;
use crate::numerics::inference::starts::shortest_period;
use crate::text::exact;
use std::f64::consts::{PI, TAU};

/// The prior odds of a day, a week or a year in readings with dates,
const CALENDAR_ODDS: f64 = 1.0;
/// of each period that plain numbers often stand for, such as 12 rows,
const CUSTOMARY_ODDS: f64 = 0.1;
/// and of some other period.
const FOUND_ODDS: f64 = 0.1;

/// Any one bump fits a period as long as the data, so the data must show a cycle of unknown period twice.
const FEWEST_REPEATS: f64 = 2.0;
/// A period that is known beforehand needs only some overlap.
const FEWEST_KNOWN_REPEATS: f64 = 1.25;
/// A period that was found is known to within this share of a cycle over the whole range,
const PHASE_SPREAD: f64 = 0.3;
/// and stays within this many such spreads.
const PERIOD_SPREADS: f64 = 3.0;
/// Shapes have features down to about a tenth of the period. Sharper ones cost too many harmonics.
const SHARPEST_SHAPE: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Calendar,
    Custom,
    /// A peak of a periodogram. Only such a period is learned.
    Found,
}

#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    pub period: f64,
    pub source: Source,
}

/// Whether a cycle's shape changes as time goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Steady,
    Drifting,
}

impl Cycle {
    /// Whether the rows are close enough to tell it from its aliases, and go on long enough to show it repeat.
    pub fn can_show_in(&self, data: &Data) -> bool {
        let extent = &data.extents[0];
        let repeats = match self.source {
            Source::Calendar => FEWEST_KNOWN_REPEATS,
            Source::Custom | Source::Found => FEWEST_REPEATS,
        };
        self.period >= shortest_period(extent) && repeats * self.period <= extent.range()
    }

    /// Whether the two stay within half a cycle of each other over the data.
    pub fn resembles(&self, other: &Self, data: &Data) -> bool {
        let frequency_gap = (self.period.recip() - other.period.recip()).abs();
        frequency_gap * data.extents[0].range() < 0.5
    }

    /// A period that was found might have been any, evenly in its logarithm. Its written prior is one narrow part of
    /// that, and gets that part's share of the odds.
    pub fn log_odds(&self, data: &Data) -> f64 {
        let extent = &data.extents[0];
        let odds = match self.source {
            Source::Calendar => CALENDAR_ODDS,
            Source::Custom => CUSTOMARY_ODDS,
            Source::Found => {
                let longest = extent.range() / FEWEST_REPEATS;
                let all = (longest / shortest_period(extent)).ln().max(1.0);
                FOUND_ODDS * TAU.sqrt() * self.period_spread(data) / all
            }
        };
        odds.ln()
    }

    fn period_spread(&self, data: &Data) -> f64 {
        PHASE_SPREAD * self.period / data.extents[0].range()
    }

    pub fn text(&self, shape: Shape, data: &Data) -> String {
        let period = self.period_rule(data);
        // Nothing is known of the shape between the rows, so with few rows to a cycle it is expected to be smooth.
        let rows_per_cycle = self.period / data.extents[0].gap;
        let smoothness = (1.2 * PI / rows_per_cycle).max(0.6);
        let length = about(smoothness, 0.5);
        let sd = about(0.15 * data.y_sd, 1.5);
        let cycle =
            format!("periodic(period{period}, length~{SHARPEST_SHAPE}..30{length}, sd{sd})");
        match shape {
            Shape::Steady => cycle,
            Shape::Drifting => {
                let memory = about(40.0 * self.period, 1.2);
                format!("{cycle} * matern12(length{memory})")
            }
        }
    }

    fn period_rule(&self, data: &Data) -> String {
        if self.source != Source::Found {
            return format!("={}", exact(self.period));
        }
        let spread = self.period_spread(data);
        let factor = (PERIOD_SPREADS * spread).exp();
        let low = (self.period / factor).max(shortest_period(&data.extents[0]));
        let high = self.period * factor;
        let prior = about(self.period, spread);
        format!("~{}..{}{prior}", exact(low), exact(high))
    }
}
