//! When a cycle is worth trying, and when a fitted one is to be believed.

use crate::numerics::data::Data;
use crate::numerics::inference::starts::spectral_peaks;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role};

/// A peak of the periodogram counts if its prominence is over `CHANCE_BASE + CHANCE_GROWTH · ln n`.
/// In noise each ordinate is exponentially distributed, so the highest of about n grows as ln n.
const CHANCE_BASE: f64 = 4.0;
const CHANCE_GROWTH: f64 = 1.5;
/// The longest period that a peak may have, as a share of the input's range. A trend puts its power above this.
const LONGEST_PEAK_PERIOD: f64 = 0.4;
/// The longest period that a model may have, likewise. Any one bump fits a period as long as the data, so the data
/// must show a cycle nearly twice.
const LONGEST_FITTED_PERIOD: f64 = 0.6;

/// Whether the periodogram along the axis has a peak that noise and trend do not explain.
pub fn shows_a_cycle(data: &Data) -> bool {
    let Some(axis) = data.axis() else {
        return false;
    };
    let chance = CHANCE_BASE + CHANCE_GROWTH * (data.len() as f64).ln();
    let longest = LONGEST_PEAK_PERIOD * data.extents[axis].range();
    let peaks = spectral_peaks(data, axis, &data.y);
    peaks
        .iter()
        .any(|peak| peak.prominence > chance && peak.period < longest)
}

/// Whether the data is long enough to show each of the model's cycles repeat.
pub fn cycles_repeat(model: &Model, data: &Data) -> bool {
    periods(model).all(|period| {
        let range = data.extents[period.input.unwrap_or(0)].range();
        period.value < LONGEST_FITTED_PERIOD * range
    })
}

fn periods(model: &Model) -> impl Iterator<Item = &Param> {
    let params = model.params();
    params.filter(|param| matches!(param.role, Role::Period))
}
