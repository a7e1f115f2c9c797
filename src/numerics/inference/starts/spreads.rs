//! The start and the default bounds of each spread of a population.

use super::bounds::bounds_in_force;
use super::scales::{ResidualScales, is_open};
use crate::numerics::data::Data;
use crate::numerics::math::column;
use crate::numerics::math::stats::rms_about;
use crate::numerics::model::{Formula, Scope, Source};

/// From groups that are all alike to a population so wide that each group is on its own, in typical spreads.
const BOUNDS: (f64, f64) = (1e-5, 1e3);

/// A typical spread is the change in its parameter that would explain all of the scatter about the pooled curve.
pub fn set_spreads(formula: &mut Formula, data: &Data, scales: ResidualScales) {
    let Some(grouping) = formula.grouping_with(Scope::Vary) else {
        return;
    };
    let varying = grouping.with_scope(Scope::Vary);
    let sources: Vec<Source> = varying.map(|it| Source::Param(it.params.start)).collect();
    let values = formula.param_values();
    let (_, jacobian) = formula.tape().with_jacobian(&values, &data.x, &sources);
    let spreads = formula.grouping.iter_mut().flat_map(|it| &mut it.spreads);
    for (index, spread) in spreads.enumerate() {
        let typical = scales.rms / rms_about(column(&jacobian, index), 0.0);
        let typical = if typical.is_normal() { typical } else { 1.0 };
        spread.range = bounds_in_force(spread, (BOUNDS.0 * typical, BOUNDS.1 * typical));
        if is_open(spread) {
            spread.value = typical;
        }
    }
}
