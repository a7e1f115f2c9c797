//! The phrases from which families build their descriptions, in the data's own names and units.

use super::calendar::Unit;
use crate::numerics::data::{Data, Extent};
use crate::numerics::term::{Declared, Term};
use crate::text::rounded;
use std::ops::RangeInclusive;

/// A smaller share of a unit of time would print with too few digits.
const SHORTEST_SPAN: f64 = 0.1;

/// A rate is given for one unit of x if the data span this many. Otherwise it is given for a power of ten.
const SPANS_FOR_UNIT_STRIDE: RangeInclusive<f64> = 1.0..=1000.0;

/// The distance along an input that a rate is given for.
pub struct Stride {
    pub length: f64,
    /// Such as "a year" or "per 100 m".
    pub phrase: String,
}

pub struct Words<'a> {
    data: &'a Data,
}

impl<'a> Words<'a> {
    pub fn new(data: &'a Data) -> Self {
        Self { data }
    }

    pub fn name(&self, input: usize) -> &str {
        &self.data.inputs[input].name
    }

    pub fn extent(&self, input: usize) -> Extent {
        self.data.extents[input]
    }

    /// Such as " in a, b"; nothing if the data has no other input.
    pub fn inputs_of<F: Declared + ?Sized>(&self, term: &Term<F>) -> String {
        if self.has_one_input() {
            return String::new();
        }
        let names: Vec<&str> = term.inputs.iter().map(|&input| self.name(input)).collect();
        format!(" in {}", names.join(", "))
    }

    /// Such as "year = 1899", for a value on the model's scale.
    pub fn location(&self, input: usize, value: f64) -> String {
        let variable = &self.data.inputs[input];
        let shown = variable.show(variable.to_natural(value));
        format!("{} = {shown}", variable.name)
    }

    /// Such as "2.50 days" or "0.3 in dose", for a distance on the model's scale.
    pub fn distance(&self, input: usize, value: f64) -> String {
        let variable = &self.data.inputs[input];
        if variable.is_time() {
            let unit = Unit::suiting(value);
            return time_span(value / unit.seconds, unit);
        }
        if !variable.transform.is_linear() {
            let factor = rounded(value.exp(), 3);
            return format!("a factor of {factor} in {}", variable.name);
        }
        if let Some(unit) = &variable.unit
            && self.has_one_input()
        {
            return format!("{} {unit}", rounded(value, 3));
        }
        match Unit::naming(variable) {
            Some(unit) if value >= SHORTEST_SPAN => time_span(value, unit),
            _ => format!("{} in {}", rounded(value, 3), variable.name),
        }
    }

    /// Such as "a yearly", for a period on the model's scale that the calendar has a word for.
    pub fn recurring(&self, input: usize, period: f64) -> Option<&'static str> {
        Unit::lasting(period * self.seconds_in_unit(input)?)?.recurring
    }

    /// Whether the input holds dates, or is named after a unit of time.
    pub fn is_time(&self, input: usize) -> bool {
        self.seconds_in_unit(input).is_some()
    }

    /// For an input that the model sees as it is.
    pub fn stride(&self, input: usize) -> Stride {
        let variable = &self.data.inputs[input];
        let span = self.extent(input).range();
        if variable.is_time() {
            let unit = Unit::suiting(span);
            return Stride {
                length: unit.seconds,
                phrase: unit.one.into(),
            };
        }
        if !SPANS_FOR_UNIT_STRIDE.contains(&span) {
            let length = 10f64.powf(span.log10().floor());
            let phrase = format!("per {}", self.distance(input, length));
            return Stride { length, phrase };
        }
        let phrase = match (&variable.unit, Unit::naming(variable)) {
            (Some(unit), _) => format!("per {unit}"),
            (None, Some(unit)) => unit.one.into(),
            (None, None) => format!("per unit of {}", variable.name),
        };
        Stride {
            length: 1.0,
            phrase,
        }
    }

    fn seconds_in_unit(&self, input: usize) -> Option<f64> {
        let variable = &self.data.inputs[input];
        if variable.is_time() {
            return Some(1.0);
        }
        Unit::naming(variable).map(|unit| unit.seconds)
    }

    fn has_one_input(&self) -> bool {
        self.data.axis().is_some()
    }
}

/// To three digits, with at most two decimals.
fn time_span(count: f64, unit: Unit) -> String {
    let decimals = (2.0 - count.log10().floor()).clamp(0.0, 2.0) as usize;
    format!("{count:.decimals$} {}s", unit.noun)
}
