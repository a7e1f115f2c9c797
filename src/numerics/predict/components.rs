//! The curve as a sum: the mean, and one part for each addend of the kernel. All are on the model's scale.

use super::member::Member;
use super::predictor::{Predictor, Spread};
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::inference::CurvePosterior;
use crate::numerics::marginal::{LocationScale, Mixture};

impl Predictor {
    /// The mean first, then each addend, of the leading structure. They add up to its curve.
    pub fn component_bands(&self, points: &Points) -> Result<Vec<Spread>> {
        let leader = &self.members[0];
        let is_leading = |member: &&Member| member.has_structure_of(leader);
        let members: Vec<&Member> = self.members.iter().filter(is_leading).collect();
        let at = leader.to_model(points)?;
        let mut bands = vec![pooled(&members, &|curve| Ok(curve.mean_component(&at)))?];
        for addend in 0..leader.curve.model.kernel.addends().len() {
            bands.push(pooled(&members, &|curve| {
                curve.kernel_component(&at, addend)
            })?);
        }
        Ok(bands)
    }

    /// The same components' means under the first member alone, which cost a small part of all the members'.
    pub fn rough_components(&self, points: &Points) -> Result<Vec<Vec<f64>>> {
        let leader = &self.members[0];
        let at = leader.to_model(points)?;
        let mut means = vec![leader.curve.mean_component(&at).means];
        for addend in 0..leader.curve.model.kernel.addends().len() {
            means.push(leader.curve.kernel_component(&at, addend)?.means);
        }
        Ok(means)
    }
}

fn pooled(
    members: &[&Member],
    component: &dyn Fn(&CurvePosterior) -> Result<LocationScale>,
) -> Result<Spread> {
    let total: f64 = members.iter().map(|member| member.weight).sum();
    let mut mixture = Mixture::default();
    for member in members {
        let own = Box::new(component(&member.curve)?);
        mixture.components.push((member.weight / total, own));
    }
    let mut spread = Spread::default();
    spread.extend(&mixture);
    Ok(spread)
}
