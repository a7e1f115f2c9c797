//! The curve at some points less the curve at others, such as one group's less another's.
//!
//! Var\[f(a) − f(b)\] = Var f(a) + Var f(b) − 2 Cov\[f(a), f(b)\], so whatever the two share drops out of the error.

use super::member::Member;
use super::predictor::Predictor;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::marginal::{LocationScale, Marginals, Mixture};
use crate::numerics::math::linalg;

/// The pairs whose joint posterior is found at once. Its cost grows as their square.
const PAIRS: usize = 64;

impl Predictor {
    /// The distribution of each difference. `first` and `second` have as many points as each other.
    pub fn differences(&self, first: &Points, second: &Points) -> Result<Box<dyn Marginals>> {
        let mut mixture = Mixture::default();
        for member in &self.members {
            let own = of_member(member, first, second)?;
            mixture.components.push((member.weight, Box::new(own)));
        }
        Ok(self.moments.of(mixture))
    }
}

fn of_member(member: &Member, first: &Points, second: &Points) -> Result<LocationScale> {
    let mut differences = LocationScale {
        means: Vec::new(),
        variances: Vec::new(),
        dof: member.curve.noise.dof,
    };
    for start in (0..first.nrows()).step_by(PAIRS) {
        let pairs = PAIRS.min(first.nrows() - start);
        let both = [first, second].map(|points| points.rows(start, pairs).into_owned());
        let joint = member.joint(&linalg::stacked(&both))?;
        for (a, b) in (0..pairs).zip(pairs..) {
            let covariance = &joint.covariance;
            let variance = covariance[(a, a)] + covariance[(b, b)] - 2.0 * covariance[(a, b)];
            differences.means.push(joint.means[a] - joint.means[b]);
            // Infinite variances, where nothing shows the noise, leave NaN.
            let variance = if variance.is_nan() {
                f64::INFINITY
            } else {
                variance
            };
            differences.variances.push(variance.max(0.0));
        }
    }
    Ok(differences)
}
