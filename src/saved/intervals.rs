//! The intervals of the learned values, and the derived values, as format 2 holds them.

use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::numerics::fit::{self, Definition, Fit};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Intervals {
    /// One for each learned value, in order.
    learned: Vec<Interval>,
    derived: Vec<Derived>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Interval {
    lower: End,
    upper: End,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum End {
    Open,
    Unknown,
    #[serde(untagged)]
    At(f64),
}

#[derive(Serialize, Deserialize)]
struct Derived {
    /// `NAME = FORMULA`
    definition: String,
    /// The label, if it has a value for each group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    value: Option<f64>,
    sd: Option<f64>,
    interval: Interval,
}

impl Intervals {
    pub fn of(fit: &Fit) -> Self {
        Self {
            learned: fit.intervals().into_iter().map(Interval::of).collect(),
            derived: fit.derived().iter().map(Derived::of).collect(),
        }
    }

    /// The fit with the intervals that were saved. Those of a file that has none are found.
    pub fn restore(saved: Option<Self>, fit: Fit, control: &Control) -> Result<Fit> {
        let Some(saved) = saved else {
            return fit.with_intervals(control);
        };
        if saved.learned.len() != fit.intervals().len() {
            return Err(Error::data("its intervals do not match its model"));
        }
        let learned: Vec<_> = saved.learned.into_iter().map(Interval::restore).collect();
        let derived = saved.derived.into_iter().map(Derived::restore);
        let derived = derived.collect::<Result<_>>()?;
        Ok(fit
            .with_known_intervals(&learned)
            .with_known_derived(derived))
    }
}

impl Interval {
    fn of(interval: fit::Interval) -> Self {
        let end = |end| match end {
            fit::End::At(value) => End::At(value),
            fit::End::Open => End::Open,
            fit::End::Unknown => End::Unknown,
        };
        Self {
            lower: end(interval.lower),
            upper: end(interval.upper),
        }
    }

    fn restore(self) -> fit::Interval {
        let end = |end| match end {
            End::At(value) => fit::End::At(value),
            End::Open => fit::End::Open,
            End::Unknown => fit::End::Unknown,
        };
        fit::Interval {
            lower: end(self.lower),
            upper: end(self.upper),
        }
    }
}

impl Derived {
    fn of(derived: &fit::Derived) -> Self {
        Self {
            definition: derived.definition().text(),
            group: derived.label().map(String::from),
            value: derived.value,
            sd: derived.sd,
            interval: Interval::of(derived.interval),
        }
    }

    fn restore(self) -> Result<fit::Derived> {
        let definition = Definition::parse(&self.definition)?;
        Ok(fit::Derived {
            name: definition.name_in(self.group.as_deref()),
            value: self.value,
            sd: self.sd,
            interval: self.interval.restore(),
            formula: definition.formula,
        })
    }
}
