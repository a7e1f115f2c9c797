//! The finest ticks whose labels do not collide.

use super::steps::{Labelled, MAX_INTERVALS, TOLERANCE};
use super::{calendar, numbers};
use crate::plot::scale::{Range, Scale, contains};

/// A labelled value on an axis.
#[derive(Debug)]
pub struct Tick {
    /// From 0 at the start of the axis to 1 at its end.
    pub fraction: f64,
    pub label: String,
}

/// As many ticks as fit, where `room` gives the share of the axis that a label needs.
pub fn ticks(scale: Scale, range: Range, room: &dyn Fn(&str) -> f64) -> Vec<Tick> {
    let are_clear = |pair: &[Tick]| {
        let needed = room(&pair[0].label).midpoint(room(&pair[1].label));
        pair[1].fraction - pair[0].fraction >= needed
    };
    let mut chosen = Vec::new();
    for intervals in (1..=MAX_INTERVALS).rev() {
        let coarser = candidates(scale, range, intervals);
        // One tick gives no sense of scale: two that are tight are better.
        if coarser.len() < 2 && !chosen.is_empty() {
            break;
        }
        chosen = coarser;
        if chosen.windows(2).all(are_clear) {
            break;
        }
    }
    chosen
}

fn candidates(scale: Scale, range: Range, intervals: usize) -> Vec<Tick> {
    let special = match scale {
        Scale::Linear => None,
        Scale::Log => numbers::logarithmic(range, intervals),
        Scale::ShiftedLog(shift) => numbers::shifted_logarithmic(range, shift, intervals),
        Scale::Time => calendar::times(range, intervals),
    };
    let tick = |Labelled { value, label }| Tick {
        fraction: scale.fraction(range, value),
        label,
    };
    special
        .unwrap_or_else(|| numbers::linear(range, intervals))
        .into_iter()
        .map(tick)
        .filter(|tick| contains((-TOLERANCE, 1.0 + TOLERANCE), tick.fraction))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, range: Range) -> String {
        let ticks = ticks(scale, range, &|_| 0.15);
        let labels: Vec<String> = ticks.into_iter().map(|tick| tick.label).collect();
        labels.join(", ")
    }

    #[test]
    fn numbers_are_round() {
        assert_eq!(
            labels(Scale::Linear, (-0.03, 1.02)),
            "0.0, 0.2, 0.4, 0.6, 0.8, 1.0"
        );
        assert_eq!(
            labels(Scale::Linear, (0.9e-9, 3.1e-9)),
            "1e-9, 1.5e-9, 2e-9, 2.5e-9, 3e-9"
        );
        assert_eq!(labels(Scale::Log, (0.5, 2e4)), "1, 10, 100, 1000, 10000");
        assert_eq!(labels(Scale::Log, (0.9, 60.0)), "1, 2, 5, 10, 20, 50");
    }

    #[test]
    fn a_shifted_log_axis_has_a_zero_and_then_decades() {
        let scale = Scale::ShiftedLog(0.0005);
        assert_eq!(labels(scale, (0.0, 200.0)), "0, 0.01, 0.1, 1, 10, 100");
        assert_eq!(labels(scale, (0.5, 2e4)), "1, 10, 100, 1000, 10000");
    }

    #[test]
    fn times_are_on_the_calendar() {
        assert_eq!(
            labels(Scale::Time, (-3.7e8, 1e9)),
            "1960, 1970, 1980, 1990, 2000"
        );
        assert_eq!(
            labels(Scale::Time, (0.0, 3e7)),
            "1970-01, 1970-03, 1970-05, 1970-07, 1970-09, 1970-11"
        );
        assert_eq!(
            labels(Scale::Time, (6e4, 1.3e5)),
            "18:00, 21:00, Jan 2, 03:00, 06:00, 09:00, 12:00"
        );
    }
}
