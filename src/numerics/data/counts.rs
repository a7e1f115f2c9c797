//! The rows as a likelihood of counts sees them.
//!
//! A count of 0 has no logarithm, so each row gets a *working value* on the scale of the link, from the count and a
//! little more (McCullagh and Nelder 1989, section 3.3). Starts, bounds and priors take their scales from these values.
//! The likelihood itself reads only the counts.

use super::observation::{Count, ObservationKind};
use super::rows::Data;
use super::transform::Transform;
use crate::error::{Error, Message, Remedy, Result, Setting};
use crate::numerics::math::stats::mean;
use crate::text::{exact, printable};
use std::sync::Arc;

/// Above this, a float no longer holds every whole number with digits to spare.
const MOST_EVENTS: f64 = 1e12;
/// A count that was computed, or kept as a share, is whole to within this share of itself.
const ROUNDING: f64 = 1e-13;

type Counted<T> = std::result::Result<T, Impossible>;

/// A row that no count can be.
pub struct Impossible {
    pub row: usize,
    /// Such as "n is 2.5".
    what: String,
    why: Message,
}

impl Impossible {
    /// In the place of its advice.
    pub fn remedy(self, remedy: Remedy) -> Self {
        Self {
            why: Message {
                remedies: vec![remedy],
                ..self.why
            },
            ..self
        }
    }

    /// `place` is such as "on line 7".
    pub fn error(self, place: &str) -> Error {
        Error::data(self.why.within(format!("{} {place}", self.what)))
    }
}

impl Data {
    /// Whether a likelihood of counts has taken its link of y.
    pub fn is_counted(&self) -> bool {
        matches!(self.kinds[0], ObservationKind::Count(_))
    }

    /// The same rows in the same order, as counts under this link.
    pub fn linked(self: &Arc<Self>, link: Transform) -> Result<Arc<Self>> {
        if self.is_counted() {
            return Ok(self.clone());
        }
        let counts = self.counts(link).map_err(|impossible| {
            let place = format!("at {}", self.locate(impossible.row));
            impossible.error(&place)
        })?;
        let mut rows = Self::clone(self);
        rows.y = working_values(&counts, link);
        rows.kinds = counts.into_iter().map(ObservationKind::Count).collect();
        rows.output.transform = link;
        rows.output.is_drawn_linear = true;
        // Rows that only stand in for data have a spread that no value shows, and keep it.
        let is_placeholder = self.y_sd > 0.0 && self.y.iter().all(|&y| y == 0.0);
        Ok(Arc::new(if is_placeholder {
            rows
        } else {
            rows.measured()
        }))
    }

    /// Or else the first row that is no count.
    pub fn counts(&self, link: Transform) -> Counted<Vec<Count>> {
        let counts = (0..self.len()).map(|row| self.count(row, link));
        let (possible, impossible): (Vec<_>, Vec<_>) = counts.partition(Counted::is_ok);
        let impossible = impossible.into_iter().filter_map(Counted::err);
        match impossible.min_by_key(|impossible| self.rows[impossible.row]) {
            Some(first) => Err(first),
            None => possible.into_iter().collect(),
        }
    }

    fn count(&self, row: usize, link: Transform) -> Counted<Count> {
        let given_trials = self.kinds[row].trials();
        let value = self.y[row] * given_trials.unwrap_or(1.0);
        let trials = match link {
            Transform::Logit => given_trials.unwrap_or(1.0),
            _ => f64::INFINITY,
        };
        // A what-if row is moved by keys, in steps that are not whole.
        if self.rows[row] == Self::ADDED_ROW {
            return Ok(Count {
                events: value.round().clamp(0.0, trials),
                trials,
            });
        }
        let events = value.round();
        let is_whole = (value - events).abs() <= ROUNDING * events.abs().max(1.0);
        let why = if value < 0.0 {
            Message::new("a count cannot be negative")
        } else if events > trials && given_trials.is_some() {
            Message::new(format!("that is more than its {} trials", exact(trials)))
        } else if link == Transform::Logit && given_trials.is_none() && (events > 1.0 || !is_whole)
        {
            Message::new("one trial gives 0 or 1")
                .advice("name the column of trials, as in binomial(of=total)")
        } else if !is_whole {
            Message::new("a count is a whole number")
        } else if events > MOST_EVENTS {
            Message::new(format!("a count is at most {MOST_EVENTS:e}"))
        } else {
            return Ok(Count { events, trials });
        };
        let shown = exact(if is_whole {
            events
        } else {
            crate::text::to_digits(value, 12)
        });
        let what = format!("'{}' is {shown}", printable(&self.output.name));
        Err(Impossible { row, what, why })
    }

    /// Refuses what a likelihood of counts, which has this name, has no use for.
    pub fn check_countable(&self, likelihood: &str, link: Transform) -> Result<()> {
        let (unusable, remedy) = if self.is_counted() {
            return Ok(());
        } else if !self.output.transform.is_linear() {
            (
                "a logarithm of y, as it has a link of its own",
                Remedy::Disable(Setting::LogY),
            )
        } else if self.has_error_bars() {
            (
                "error bars, as a count sets its own scatter",
                Remedy::Disable(Setting::ErrorBars),
            )
        } else if self.has_x_errors() {
            (
                "errors in x, which would add to a Gaussian scatter",
                Remedy::Disable(Setting::XErrorBars),
            )
        } else if self.provenance.trials.is_some() && link != Transform::Logit {
            (
                "shares of trials, which another model makes of y",
                Remedy::Choose(Setting::Model),
            )
        } else if self.has_limits() {
            (
                "limits in y, as it needs each count itself",
                Remedy::Choose(Setting::Filter),
            )
        } else {
            return Ok(());
        };
        let message = Message::new(format!("{likelihood} cannot take {unusable}"));
        Err(Error::unsupported(message.remedy(remedy)))
    }
}

/// What is added to each count shrinks where events are rare, so that the values centre near the link of their mean.
fn working_values(counts: &[Count], link: Transform) -> Vec<f64> {
    let rows = counts.len() as f64;
    let usual = mean(&Vec::from_iter(counts.iter().map(|count| count.reading())));
    let value = |count: &Count| {
        if count.trials.is_finite() {
            let share = (rows * usual + 0.5) / (rows + 1.0);
            link.forward((count.events + share) / (count.trials + 1.0))
        } else {
            link.forward(count.events + 0.5 * usual.clamp(rows.recip(), 1.0))
        }
    };
    counts.iter().map(value).collect()
}
