//! The lengths of time that people have words for.

use crate::numerics::data::Variable;
use crate::text::{DAY, HOUR, YEAR};

/// A period within this share of a unit goes by its name. The moon's month and the tides' day miss by 3%.
const SLACK: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct Unit {
    pub noun: &'static str,
    /// Such as "an hour".
    pub one: &'static str,
    /// Such as "an hourly", if a cycle can be called so.
    pub recurring: Option<&'static str>,
    pub seconds: f64,
    /// Whether lengths of time are counted in it, where the rows have dates.
    is_measure: bool,
}

/// Shortest first.
const UNITS: [Unit; 9] = [
    Unit::measure("millisecond", "a millisecond", 1e-3),
    Unit::measure("second", "a second", 1.0),
    Unit::measure("minute", "a minute", 60.0),
    Unit::measure("hour", "an hour", HOUR).recurring("an hourly"),
    Unit::measure("day", "a day", DAY).recurring("a daily"),
    Unit::named("week", "a week", 7.0 * DAY).recurring("a weekly"),
    Unit::measure("month", "a month", YEAR / 12.0).recurring("a monthly"),
    Unit::named("quarter", "a quarter", YEAR / 4.0).recurring("a quarterly"),
    Unit::measure("year", "a year", YEAR).recurring("a yearly"),
];

impl Unit {
    const fn measure(noun: &'static str, one: &'static str, seconds: f64) -> Self {
        Self {
            noun,
            one,
            recurring: None,
            seconds,
            is_measure: true,
        }
    }

    const fn named(noun: &'static str, one: &'static str, seconds: f64) -> Self {
        Self {
            is_measure: false,
            ..Self::measure(noun, one, seconds)
        }
    }

    const fn recurring(self, words: &'static str) -> Self {
        Self {
            recurring: Some(words),
            ..self
        }
    }

    /// The longest that this length of time holds twice, so that 36 hours and 45 days keep their round figures.
    pub fn suiting(seconds: f64) -> Self {
        let fits = |unit: &Self| unit.is_measure && seconds >= (2.0 - SLACK) * unit.seconds;
        UNITS.into_iter().rfind(fits).unwrap_or(UNITS[0])
    }

    pub fn is_year(self) -> bool {
        self.seconds == YEAR
    }

    /// The one that is this long, or nearly.
    pub fn lasting(seconds: f64) -> Option<Self> {
        let is_near = |unit: &Self| (seconds / unit.seconds - 1.0).abs() <= SLACK;
        UNITS.into_iter().find(is_near)
    }

    /// The one that a column of plain numbers is named after, as `Year` and `days` are.
    pub fn naming(variable: &Variable) -> Option<Self> {
        let name = variable.name.to_lowercase();
        let is_plain = !variable.is_time() && variable.transform.is_linear();
        let is_named = |unit: &Self| is_plain && unit.noun == name.trim_end_matches('s');
        UNITS.into_iter().find(is_named)
    }
}
