//! One number of a model: what it means, what the user wrote about it, and how the optimiser sees it.

use super::data::{Extent, Variable};
use crate::text;
use std::borrow::Cow;

/// What a parameter measures. Its unit, start and bounds follow from this.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// A term's amplitude.
    Scale,
    /// The size of the noise, in y's units.
    Noise,
    Length,
    Period,
    /// The width of a bump or of a change.
    Width,
    /// A place on an input.
    Place,
    /// A place that is the input's mean unless written with `~`.
    Origin,
    /// A distance from zero, in the inputs' units.
    Offset,
    /// A positive number with no unit, and its default bounds.
    Shape {
        start: f64,
        low: f64,
        high: f64,
    },
    /// Degrees of freedom, above 2.
    Dof,
    /// A whole number. Never learned.
    Count {
        default: usize,
        least: usize,
        most: usize,
    },
    /// A place that the data gives. Never learned.
    GivenPlace(fn(&Extent) -> f64),
    /// A distance that the data gives. Never learned.
    GivenSpan(fn(&Extent) -> f64),
    /// A name in a formula.
    Free,
}

impl Role {
    pub fn is_learnable(self) -> bool {
        !matches!(
            self,
            Role::Count { .. } | Role::GivenPlace(_) | Role::GivenSpan(_)
        )
    }

    pub fn is_place(self) -> bool {
        matches!(self, Role::Place | Role::Origin | Role::GivenPlace(_))
    }

    pub fn is_distance(self) -> bool {
        matches!(
            self,
            Role::Length | Role::Period | Role::Width | Role::GivenSpan(_)
        )
    }

    /// The value that it must stay above, if any. Such parameters are learned on a log scale.
    pub fn floor(self) -> Option<f64> {
        match self {
            Role::Dof => Some(2.0),
            Role::Free | Role::Count { .. } => None,
            role if role.is_place() => None,
            _ => Some(0.0),
        }
    }

    /// What is wrong with `value`, as the end of "… must be".
    pub fn objection(self, value: f64, learned: bool) -> Option<String> {
        let may_vanish = !learned && matches!(self, Role::Scale | Role::Noise | Role::Offset);
        match (self, self.floor()) {
            _ if !value.is_finite() => Some("a finite number".into()),
            (Role::Count { least, most, .. }, _)
                if value.fract() != 0.0 || !(least as f64..=most as f64).contains(&value) =>
            {
                Some(format!(
                    "a whole number from {least} to {}",
                    text::grouped(most)
                ))
            }
            (_, Some(floor)) if may_vanish && value < floor => Some("0 or more".into()),
            (_, Some(floor)) if !may_vanish && value <= floor => {
                Some(format!("greater than {floor}"))
            }
            _ => None,
        }
    }
}

/// How many numbers a parameter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    PerInput,
    /// As many as the term's first parameter says.
    PerKnot,
}

#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    pub name: &'static str,
    pub role: Role,
    pub arity: Arity,
    /// One plain sentence.
    pub about: &'static str,
}

impl Descriptor {
    pub const fn one(name: &'static str, role: Role, about: &'static str) -> Self {
        Self {
            name,
            role,
            arity: Arity::One,
            about,
        }
    }

    pub const fn per_input(name: &'static str, role: Role, about: &'static str) -> Self {
        Self {
            name,
            role,
            arity: Arity::PerInput,
            about,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prior {
    LogNormal { median: f64, sd: f64 },
    Normal { mean: f64, sd: f64 },
}

impl Prior {
    pub fn centre(self) -> f64 {
        match self {
            Prior::LogNormal { median: centre, .. } | Prior::Normal { mean: centre, .. } => centre,
        }
    }

    /// How many prior sds `value` lies from the centre, and that number's derivative.
    pub fn deviation(self, value: f64) -> (f64, f64) {
        match self {
            Prior::LogNormal { median, sd } => ((value / median).ln() / sd, 1.0 / (value * sd)),
            Prior::Normal { mean, sd } => ((value - mean) / sd, 1.0 / sd),
        }
    }
}

/// What the model text says about a parameter. The default is "omitted".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Written {
    /// It has a `~`.
    pub learn: bool,
    /// The fixed value, or the start.
    pub value: Option<f64>,
    pub bounds: Option<(f64, f64)>,
    pub prior: Option<Prior>,
}

impl Written {
    pub fn fixed(value: f64) -> Self {
        Self {
            value: Some(value),
            ..Self::default()
        }
    }

    pub fn is_omitted(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Cow<'static, str>,
    pub role: Role,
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
    pub fn new(
        name: impl Into<Cow<'static, str>>,
        role: Role,
        about: &'static str,
        input: Option<usize>,
        written: Written,
    ) -> Self {
        let default = if let Role::Count { default, .. } = role {
            default as f64
        } else {
            1.0
        };
        Self {
            name: name.into(),
            role,
            about,
            input,
            written,
            learned: written.learn
                || (written.is_omitted() && role.is_learnable() && !matches!(role, Role::Origin)),
            value: written.value.unwrap_or(default),
            range: (f64::NEG_INFINITY, f64::INFINITY),
            scale: 1.0,
        }
    }

    /// Holds it at `value`.
    pub fn fix(&mut self, value: f64) {
        (self.written, self.learned, self.value) = (Written::fixed(value), false, value);
    }

    /// Learns it, starting from `value`.
    pub fn start_at(&mut self, value: f64) {
        (
            self.written.learn,
            self.written.value,
            self.learned,
            self.value,
        ) = (true, Some(value), true, value);
    }

    /// A value on the optimiser's scale.
    pub fn to_unconstrained(&self, value: f64) -> f64 {
        self.role
            .floor()
            .map_or(value / self.scale, |floor| (value - floor).ln())
    }

    pub fn to_constrained(&self, code: f64) -> f64 {
        self.role
            .floor()
            .map_or(code * self.scale, |floor| floor + code.exp())
    }

    /// d value / d code
    pub fn rate(&self) -> f64 {
        self.role
            .floor()
            .map_or(self.scale, |floor| self.value - floor)
    }

    /// `value` for people: a duration or a date where the input is a time.
    pub fn show(&self, value: f64, inputs: &[Variable], digits: usize) -> String {
        match self.input.is_some_and(|input| inputs[input].is_time()) {
            true if self.role.is_distance() => text::duration(value, digits),
            true if self.role.is_place() => text::iso_time(value.round()),
            _ if self.role.is_place() => text::rounded(value, digits + 2),
            _ => text::rounded(value, digits),
        }
    }
}

/// Names one parameter of a model, and the same one in every model of that structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ParamId(usize);

// TRANSITIONAL: only `Model` should make and read ids.
impl ParamId {
    pub fn from_index(index: usize) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }
}
