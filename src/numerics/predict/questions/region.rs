//! The box that the data's inputs span, and points that a search of it should try. All are on the model's scale.

use super::asker::Asker;
use crate::numerics::data::{Data, Extent, Points};
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::math::stats::argsort;

/// So many of the best rows are tried as well as an even spread.
pub const LEADING_ROWS: usize = 20;

/// Those with the highest fitted values of sign · f.
pub fn leading_rows(asker: &Asker, sign: f64) -> Vec<usize> {
    let rows = asker.data.y.iter().zip(asker.residuals);
    let losses: Vec<f64> = rows.map(|(y, residual)| -sign * (y - residual)).collect();
    let mut leaders = argsort(&losses);
    leaders.truncate(LEADING_ROWS);
    leaders
}

pub fn middle(data: &Data) -> Vec<f64> {
    data.extents.iter().map(Extent::middle).collect()
}

/// The half-width of a box that covers the data, in ranges. It overhangs, so that some points are clamped onto each face.
pub const WHOLE_REACH: f64 = 0.55;

/// Points spread evenly within `reach` ranges of `centre`, and within the data's box and groups. All on the model's scale.
pub fn fill_box(data: &Data, centre: &[f64], reach: f64, count: usize) -> Points {
    Points::from_fn(count, centre.len(), |point, input| {
        let extent = data.extents[input];
        if !data.inputs[input].kind.is_continuous() {
            return (low_discrepancy(point, input) * (extent.max + 1.0)).floor();
        }
        let offset = reach * extent.range() * (2.0 * low_discrepancy(point, input) - 1.0);
        (centre[input] + offset).clamp(extent.min, extent.max)
    })
}
