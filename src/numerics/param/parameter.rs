//! A parameter with its value, and its map to the optimiser's scale.
//!
//! The optimiser sees u = ln(θ − floor) for a parameter θ with a floor, and u = θ / scale for any other.

use super::role::Role;
use super::written::Written;
use crate::numerics::data::Variable;
use crate::text;
use std::borrow::Cow;

/// A location, such as a year, needs more digits than a size to tell it from its neighbours.
const EXTRA_PLACE_DIGITS: usize = 2;

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Cow<'static, str>,
    pub role: Role,
    /// The role whose units it is shown in. Only a formula's date or duration has another than its own.
    pub shown_as: Role,
    /// One plain sentence.
    pub about: &'static str,
    /// The input whose units it has, if one.
    pub input: Option<usize>,
    pub written: Written,
    pub learned: bool,
    pub value: f64,
    /// The bounds in force.
    pub range: (f64, f64),
    /// For a parameter with no floor, the change that the optimiser counts as 1.
    pub scale: f64,
}

impl Param {
    /// A parameter that has not met the data: with no value written, its value is a placeholder.
    pub fn new(
        name: impl Into<Cow<'static, str>>,
        role: Role,
        about: &'static str,
        input: Option<usize>,
        written: Written,
    ) -> Self {
        let placeholder = match role {
            Role::Count { default, .. } => default as f64,
            _ => 1.0,
        };
        Self {
            name: name.into(),
            role,
            shown_as: role,
            about,
            input,
            written,
            learned: written.learn || (written.is_omitted() && role.is_learned_by_default()),
            value: written.value.unwrap_or(placeholder),
            range: (f64::NEG_INFINITY, f64::INFINITY),
            scale: 1.0,
        }
    }

    /// Gives it a new rule, and forgets what the data had given it.
    pub fn rewrite(&mut self, written: Written) {
        let name = std::mem::take(&mut self.name);
        *self = Self::new(name, self.role, self.about, self.input, written);
    }

    /// Holds it at `value`.
    pub fn fix(&mut self, value: f64) {
        self.written = Written::fixed(value);
        self.learned = false;
        self.value = value;
    }

    /// Learns it, starting from `value`. Its bounds and its prior stay.
    pub fn start_at(&mut self, value: f64) {
        self.written.learn = true;
        self.written.value = Some(value);
        self.learned = true;
        self.value = value;
    }

    /// The rule that says what it does now, for text that cannot omit it.
    pub fn explicit_rule(&self) -> Written {
        if self.learned {
            Written {
                learn: true,
                ..self.written
            }
        } else {
            Written::fixed(self.value)
        }
    }

    /// u(θ)
    pub fn to_unconstrained(&self, value: f64) -> f64 {
        match self.role.floor() {
            Some(floor) => (value - floor).ln(),
            None => value / self.scale,
        }
    }

    /// θ(u)
    pub fn to_constrained(&self, unconstrained: f64) -> f64 {
        match self.role.floor() {
            Some(floor) => floor + unconstrained.exp(),
            None => unconstrained * self.scale,
        }
    }

    /// dθ/du at the current value.
    pub fn rate(&self) -> f64 {
        match self.role.floor() {
            Some(floor) => self.value - floor,
            None => self.scale,
        }
    }

    /// `value` for people: a duration or a date where the input is a time.
    pub fn show(&self, value: f64, inputs: &[Variable], digits: usize) -> String {
        let input = self.input.and_then(|input| inputs.get(input));
        let is_time = input.is_some_and(Variable::is_time);
        if is_time && self.shown_as.is_distance() {
            text::duration(value, digits)
        } else if is_time && self.shown_as.is_place() {
            text::iso_time(value.round())
        } else if self.shown_as.is_place() {
            text::rounded(value, digits + EXTRA_PLACE_DIGITS)
        } else {
            text::rounded(value, digits)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unconstrained_scale_inverts_and_has_the_stated_derivative() {
        let cases = [
            (Role::Length, 5.0f64.ln()),
            (Role::Dof, 3.0f64.ln()),
            (Role::Place, 20.0),
        ];
        for (role, unconstrained) in cases {
            let mut param = Param::new("p", role, "", None, Written::fixed(5.0));
            param.scale = 0.25;
            assert_eq!(param.to_unconstrained(5.0), unconstrained);
            assert!((param.to_constrained(unconstrained) - 5.0).abs() < 1e-14);
            let at = |step: f64| param.to_constrained(unconstrained + step);
            let difference = (at(1e-6) - at(-1e-6)) / 2e-6;
            assert!((param.rate() - difference).abs() < 1e-8, "{role:?}");
        }
    }
}
