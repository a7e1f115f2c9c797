//! The phrases from which families build their descriptions, in the data's own names and units.

use crate::numerics::data::{Data, Extent, Variable};
use crate::numerics::term::{Declared, Term};
use crate::text::{TimeUnit, rounded};

/// A smaller share of a unit of time would print with too few digits.
const SHORTEST_SPAN: f64 = 0.1;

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
            let unit = TimeUnit::suiting(value);
            return time_span(value / unit.seconds, unit.plural);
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
        match time_unit_named(variable) {
            Some(unit) if value >= SHORTEST_SPAN => time_span(value, unit),
            _ => format!("{} in {}", rounded(value, 3), variable.name),
        }
    }

    fn has_one_input(&self) -> bool {
        self.data.inputs.len() == 1
    }
}

/// The unit of time that a column is named after, as "years" for `Year`.
fn time_unit_named(variable: &Variable) -> Option<&'static str> {
    let name = variable.name.to_lowercase();
    let mut units = TimeUnit::ALL.iter().map(|unit| unit.plural);
    units.find(|unit| unit.trim_end_matches('s') == name.trim_end_matches('s'))
}

/// To three digits, with at most two decimals.
fn time_span(count: f64, unit: &str) -> String {
    let decimals = (2.0 - count.log10().floor()).clamp(0.0, 2.0) as usize;
    format!("{count:.decimals$} {unit}")
}
