//! The map g from a column's own units to the scale that the model sees, and what it does to distributions.
//!
//! A model of z = g(y) is a warped Gaussian process (Snelson, Rasmussen and Ghahramani 2004). Its density in y's own
//! units is p(y) = p(z) g′(y), and its quantiles are those of z mapped back, as g rises.

use crate::text::rounded;

/// g
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Transform {
    #[default]
    Identity,
    /// The natural logarithm.
    Log,
    /// ln(y + c), which gives a zero a place among values that span decades.
    ShiftedLog(f64),
}

impl Transform {
    pub fn log_if(wanted: bool) -> Self {
        if wanted { Self::Log } else { Self::Identity }
    }

    /// g(y), which is not finite outside g's domain.
    pub fn forward(self, y: f64) -> f64 {
        match self {
            Self::Identity => y,
            Self::Log => y.ln(),
            Self::ShiftedLog(shift) => (y + shift).ln(),
        }
    }

    /// g⁻¹(z)
    pub fn inverse(self, z: f64) -> f64 {
        match self {
            Self::Identity => z,
            Self::Log => z.exp(),
            Self::ShiftedLog(shift) => unshifted(z.exp(), shift),
        }
    }

    /// dy/dz at z.
    pub fn inverse_derivative(self, z: f64) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::Log | Self::ShiftedLog(_) => z.exp(),
        }
    }

    /// g⁻¹(z) − g⁻¹(z − difference), with no digits lost where g is the identity.
    pub fn inverse_difference(self, z: f64, difference: f64) -> f64 {
        match self {
            Self::Identity => difference,
            Self::Log | Self::ShiftedLog(_) => z.exp() - (z - difference).exp(),
        }
    }

    /// Σ log g′(yᵢ), from the zᵢ: what turns a log density of z into one of y.
    pub fn log_jacobian(self, z: &[f64]) -> f64 {
        match self {
            Self::Identity => 0.0,
            Self::Log | Self::ShiftedLog(_) => -z.iter().sum::<f64>(),
        }
    }

    /// E\[y\] for a normal z of this mean and variance; the median, if the variance is unknown.
    pub fn mean(self, mean: f64, variance: f64) -> f64 {
        self.inverse(mean + self.mean_shift(variance))
    }

    /// The shift s with E\[y\] = g⁻¹(E\[z\] + s), for a normal z of this variance.
    pub fn mean_shift(self, variance: f64) -> f64 {
        match self {
            Self::Log | Self::ShiftedLog(_) if variance.is_finite() => 0.5 * variance,
            Self::Log | Self::ShiftedLog(_) | Self::Identity => 0.0,
        }
    }

    /// Cov\[y₁, y₂\] for jointly normal z₁ and z₂ of this covariance, given E\[y₁\] and E\[y₂\].
    pub fn covariance(self, means: [f64; 2], covariance: f64) -> f64 {
        match self {
            Self::Identity => covariance,
            Self::Log => means[0] * means[1] * covariance.exp_m1(),
            Self::ShiftedLog(shift) => {
                Self::Log.covariance(means.map(|mean| mean + shift), covariance)
            }
        }
    }

    /// Whether g is a straight line, so that sums and slopes of y are linear in z.
    pub fn is_linear(self) -> bool {
        self == Self::Identity
    }

    /// The mean and variance of dy/dx, for jointly normal z and z′ = dz/dx with these moments.
    ///
    /// Weighting by exp(t z) moves the mean of z′ by t Cov\[z, z′\], which gives E\[eᶻ z′\] and E\[e²ᶻ z′²\].
    pub fn slope_moments(self, means: [f64; 2], variances: [f64; 2], covariance: f64) -> [f64; 2] {
        match self {
            Self::Identity => [means[1], variances[1]],
            Self::Log | Self::ShiftedLog(_) => {
                let level = Self::Log.mean(means[0], variances[0]);
                let rate = means[1] + covariance;
                let square = (rate + covariance).powi(2) + variances[1];
                // e^v square − rate², with no cancellation for a small v.
                let excess = variances[0].exp_m1() * square
                    + covariance * (2.0 * rate + covariance)
                    + variances[1];
                [level * rate, level * level * excess]
            }
        }
    }

    /// What a value must be for g to take it, as the end of "… must be".
    pub fn domain(self) -> String {
        match self {
            Self::Identity => "a finite number".into(),
            Self::Log => "positive, as its logarithm is taken".into(),
            Self::ShiftedLog(shift) => {
                format!("above {}, as its logarithm is taken", rounded(-shift, 5))
            }
        }
    }

    /// The name of g(column).
    pub fn applied_to(self, name: &str) -> String {
        match self {
            Self::Identity => name.into(),
            Self::Log => format!("log({name})"),
            Self::ShiftedLog(shift) => format!("log({name} + {})", rounded(shift, 5)),
        }
    }
}

/// sum − shift. What is left of a zero after the logarithm's rounding is zero again.
fn unshifted(sum: f64, shift: f64) -> f64 {
    const ROUNDING: f64 = 1e-13;
    let difference = sum - shift;
    if difference.abs() < ROUNDING * shift {
        0.0
    } else {
        difference
    }
}
