//! What model text says about a parameter: a fixed value, or a start, bounds and a prior.

use super::role::Role;
use crate::text::exact;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prior {
    /// ln θ ~ N(ln median, sd²)
    LogNormal { median: f64, sd: f64 },
    /// θ ~ N(mean, sd²)
    Normal { mean: f64, sd: f64 },
}

impl Prior {
    /// The median.
    pub fn centre(self) -> f64 {
        match self {
            Prior::LogNormal { median, .. } => median,
            Prior::Normal { mean, .. } => mean,
        }
    }

    /// z, the number of prior sds from the centre to θ = `value`, and dz/dθ.
    pub fn deviation(self, value: f64) -> (f64, f64) {
        match self {
            Prior::LogNormal { median, sd } => ((value / median).ln() / sd, 1.0 / (value * sd)),
            Prior::Normal { mean, sd } => ((value - mean) / sd, 1.0 / sd),
        }
    }

    /// Whether it is a distribution.
    pub fn is_proper(self) -> bool {
        let is_positive = |value: f64| value.is_finite() && value > 0.0;
        match self {
            Prior::LogNormal { median, sd } => is_positive(median) && is_positive(sd),
            Prior::Normal { mean, sd } => mean.is_finite() && is_positive(sd),
        }
    }
}

/// The rule that the model text gives a parameter. The default is "omitted".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Written {
    /// It has a `~`.
    pub learn: bool,
    /// The fixed value, or the start.
    pub value: Option<f64>,
    /// Either may be infinite.
    pub bounds: Option<(f64, f64)>,
    pub prior: Option<Prior>,
}

impl Written {
    /// A bare `~`.
    pub const LEARNED: Self = Self {
        learn: true,
        value: None,
        bounds: None,
        prior: None,
    };

    pub fn fixed(value: f64) -> Self {
        Self {
            value: Some(value),
            ..Self::default()
        }
    }

    pub fn is_omitted(&self) -> bool {
        *self == Self::default()
    }

    /// Why a parameter of this role cannot have this rule, in words that follow its name.
    pub fn objection(&self, role: Role) -> Option<String> {
        if self.learn && role.is_count() {
            let hint = "fix it with =, or compare a range such as poly(0..8)";
            return Some(format!("cannot be learned; {hint}"));
        }
        if self.learn && !role.is_learnable() {
            return Some("cannot be learned; fix it with =".into());
        }
        if self.prior.is_some_and(|prior| !prior.is_proper()) {
            return Some("has a prior that is no distribution".into());
        }
        let (low, high) = self.bounds.unzip();
        // A lower bound may sit on the floor; the optimiser then stays just above it.
        let low_above_floor = low.filter(|low| Some(*low) != role.floor());
        let closed_ends = [low_above_floor, high].into_iter().flatten();
        for value in self
            .value
            .into_iter()
            .chain(closed_ends.filter(|end| !end.is_infinite()))
        {
            if let Some(need) = role.objection(value, self.learn) {
                return Some(format!("must be {need}, not {}", exact(value)));
            }
        }
        let (low, high) = self.bounds?;
        if low >= high {
            Some("needs its lower bound first, below the upper one".into())
        } else if self.value.is_some_and(|start| start < low || start > high) {
            Some("starts outside its bounds".into())
        } else {
            None
        }
    }
}
