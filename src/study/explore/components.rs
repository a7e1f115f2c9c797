//! The curve as a sum, f = m + Σ fᵢ, with a part for the mean and for each addend of the kernel.
//!
//! Each part has its own posterior, on the model's scale. Its band is its mean ± z sd, for the normal quantile z.

use crate::error::Result;
use crate::numerics::data::Slice;
use crate::numerics::fit::Fit;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::predict::Spread;

pub struct ComponentCurve {
    pub name: String,
    pub description: String,
    /// Of the variance of the curve over the rows.
    pub share: f64,
    pub means: Vec<f64>,
    /// The band's lower and upper end at each position.
    pub bounds: Vec<(f64, f64)>,
}

/// With bands that hold `level`. The largest share comes first.
pub fn component_curves(
    fit: &Fit,
    slice: &Slice,
    xs: &[f64],
    level: f64,
) -> Result<Vec<ComponentCurve>> {
    let z = critical_value(level, f64::INFINITY);
    let bands = fit.predictor().component_bands(&slice.points(xs))?;
    let mut curves = Vec::new();
    for (component, Spread { means, sds }) in fit.components()?.into_iter().zip(bands) {
        let ends = |(mean, sd): (&f64, f64)| (mean - z * sd, mean + z * sd);
        curves.push(ComponentCurve {
            name: component.name,
            description: component.description,
            share: component.share,
            bounds: means.iter().zip(sds).map(ends).collect(),
            means,
        });
    }
    curves.sort_by(|a, b| b.share.total_cmp(&a.share));
    Ok(curves)
}
