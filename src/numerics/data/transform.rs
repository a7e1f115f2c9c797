//! The map g from a column's own units to the scale that the model sees, and what it does to distributions.
//!
//! A model of z = g(y) is a warped Gaussian process (Snelson, Rasmussen and Ghahramani 2004). Its density in y's own
//! units is p(y) = p(z) g′(y), and its quantiles are those of z mapped back, as g rises.

use crate::numerics::math::distribution::{logistic, normal_expectation};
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
    /// ln(y / (1 − y)), the log odds of a proportion.
    Logit,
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
            Self::Logit => (y / (1.0 - y)).ln(),
        }
    }

    /// g⁻¹(z)
    pub fn inverse(self, z: f64) -> f64 {
        match self {
            Self::Identity => z,
            Self::Log => z.exp(),
            Self::ShiftedLog(shift) => unshifted(z.exp(), shift),
            Self::Logit => logistic(z),
        }
    }

    /// dy/dz at z.
    pub fn inverse_derivative(self, z: f64) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::Log | Self::ShiftedLog(_) => z.exp(),
            Self::Logit => logistic(z) * logistic(-z),
        }
    }

    /// g⁻¹(z) − g⁻¹(z − difference), with no digits lost where g is the identity.
    pub fn inverse_difference(self, z: f64, difference: f64) -> f64 {
        match self {
            Self::Identity => difference,
            Self::Log | Self::ShiftedLog(_) => z.exp() - (z - difference).exp(),
            Self::Logit => logistic(z) - logistic(z - difference),
        }
    }

    /// log g′(y), from z: what turns a log density of z into one of y.
    pub fn log_derivative(self, z: f64) -> f64 {
        match self {
            Self::Identity => 0.0,
            Self::Log | Self::ShiftedLog(_) => -z,
            Self::Logit => -self.inverse_derivative(z).ln(),
        }
    }

    /// E\[y\] for a normal z of this mean and variance; the median, if the variance is unknown.
    pub fn mean(self, mean: f64, variance: f64) -> f64 {
        match self {
            Self::Logit => normal_expectation(mean, variance, &logistic),
            _ => self.inverse(mean + self.mean_shift(mean, variance)),
        }
    }

    /// The shift s with E\[y\] = g⁻¹(E\[z\] + s), for the same z.
    pub fn mean_shift(self, mean: f64, variance: f64) -> f64 {
        match self {
            Self::Log | Self::ShiftedLog(_) if variance.is_finite() => 0.5 * variance,
            Self::Log | Self::ShiftedLog(_) | Self::Identity => 0.0,
            // The smaller of the two chances keeps its digits.
            Self::Logit => -mean.signum() * self.forward(self.mean(-mean.abs(), variance)) - mean,
        }
    }

    /// Var\[y\], for the same z.
    pub fn variance(self, mean: f64, variance: f64) -> f64 {
        if self != Self::Logit {
            return self.covariance_by_gains([self.gain(mean, variance); 2], variance);
        }
        let centre = self.mean(mean, variance);
        normal_expectation(mean, variance, &|z| (logistic(z) - centre).powi(2))
    }

    /// E\[dy/dz\], for the same z.
    pub fn gain(self, mean: f64, variance: f64) -> f64 {
        match self {
            Self::Logit => normal_expectation(mean, variance, &|z| self.inverse_derivative(z)),
            _ => self.inverse_derivative(mean + self.mean_shift(mean, variance)),
        }
    }

    /// Cov\[y₁, y₂\] for jointly normal z₁ and z₂ of this covariance, given the [`Self::gain`] of each. For the log odds
    /// it is the first term of Mehler's series.
    pub fn covariance_by_gains(self, gains: [f64; 2], covariance: f64) -> f64 {
        match self {
            Self::Identity | Self::Logit => gains[0] * gains[1] * covariance,
            Self::Log | Self::ShiftedLog(_) => gains[0] * gains[1] * covariance.exp_m1(),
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
            Self::Logit => {
                let gain = if variances[0] > 0.0 {
                    covariance / variances[0]
                } else {
                    0.0
                };
                let unexplained = variances[1] - gain * covariance;
                let rate = |z: f64| means[1] + gain * (z - means[0]);
                let expected =
                    |term: &dyn Fn(f64) -> f64| normal_expectation(means[0], variances[0], term);
                let mean = expected(&|z| self.inverse_derivative(z) * rate(z));
                let variance = expected(&|z| {
                    let derivative = self.inverse_derivative(z);
                    (derivative * rate(z) - mean).powi(2) + derivative * derivative * unexplained
                });
                [mean, variance]
            }
        }
    }

    /// What a value must be for g to take it, as the end of "… must be".
    pub fn domain(self) -> String {
        match self {
            Self::Identity => "a finite number".into(),
            Self::Log => "positive, as its logarithm is taken".into(),
            Self::Logit => "between 0 and 1, as it is a proportion".into(),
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
            Self::Logit => format!("logit({name})"),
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
