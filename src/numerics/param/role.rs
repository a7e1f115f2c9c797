//! What a parameter measures, and so which values it may take.

use crate::numerics::data::Extent;
use crate::text::grouped;

/// What a parameter measures. Its unit, start and bounds follow from this.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// A term's amplitude.
    Scale,
    /// The size of the noise, in y's units.
    Noise,
    /// A length scale, in an input's units.
    Length,
    Period,
    /// The width of a bump or of a change.
    Width,
    /// A location on an input.
    Place,
    /// A location that is the input's mean unless written with `~`.
    Origin,
    /// A distance from zero, in the inputs' units.
    Offset,
    /// A positive number with no unit, and its default bounds.
    Shape {
        start: f64,
        low: f64,
        high: f64,
    },
    /// Student's ν, which is above 2 so that the variance exists.
    Dof,
    /// A whole number. Never learned.
    Count {
        default: usize,
        least: usize,
        most: usize,
    },
    /// A location that the data gives. Never learned.
    GivenPlace(fn(&Extent) -> f64),
    /// A distance that the data gives. Never learned.
    GivenSpan(fn(&Extent) -> f64),
    /// The sd of a formula's parameter from group to group.
    Spread,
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

    /// Whether it is learned when the text says nothing of it.
    pub(super) fn is_learned_by_default(self) -> bool {
        self.is_learnable() && !matches!(self, Role::Origin)
    }

    pub fn is_count(self) -> bool {
        matches!(self, Role::Count { .. })
    }

    /// Whether it is a location on an input: a date, if the input is a time.
    pub fn is_place(self) -> bool {
        matches!(self, Role::Place | Role::Origin | Role::GivenPlace(_))
    }

    /// Whether it is a distance along an input: a duration, if the input is a time.
    pub fn is_distance(self) -> bool {
        matches!(
            self,
            Role::Length | Role::Period | Role::Width | Role::GivenSpan(_)
        )
    }

    pub fn has_input_units(self) -> bool {
        self.is_place() || self.is_distance()
    }

    /// The value that it must stay above, if any. Such parameters are learned on a log scale.
    pub fn floor(self) -> Option<f64> {
        match self {
            Role::Dof => Some(2.0),
            Role::Scale
            | Role::Noise
            | Role::Length
            | Role::Period
            | Role::Width
            | Role::Offset
            | Role::Spread
            | Role::Shape { .. }
            | Role::GivenSpan(_) => Some(0.0),
            Role::Place | Role::Origin | Role::GivenPlace(_) | Role::Count { .. } | Role::Free => {
                None
            }
        }
    }

    /// What is wrong with `value`, as the end of "… must be".
    pub fn objection(self, value: f64, learned: bool) -> Option<String> {
        if !value.is_finite() {
            return Some("a finite number".into());
        }
        if let Role::Count { least, most, .. } = self {
            let in_range = (least as f64..=most as f64).contains(&value);
            if value.fract() != 0.0 || !in_range {
                return Some(format!("a whole number from {least} to {}", grouped(most)));
            }
        }
        let floor = self.floor()?;
        let is_size = matches!(
            self,
            Role::Scale | Role::Noise | Role::Offset | Role::Spread
        );
        let may_be_zero = !learned && is_size;
        if value > floor || (may_be_zero && value == floor) {
            None
        } else if may_be_zero {
            Some("0 or more".into())
        } else {
            Some(format!("greater than {floor}"))
        }
    }
}
