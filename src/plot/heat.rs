//! A heat map: values on a grid, read between the nodes by bilinear interpolation.

use super::scale::{Range, extent};
use crate::text::to_within;

/// The labels of the ramp are given to within this share of its range.
const KEY_PRECISION: f64 = 0.1;

/// Values on an even grid that fills the figure's ranges.
#[derive(Clone, Debug)]
pub struct Heat {
    pub columns: usize,
    /// Row by row, from the bottom left corner to the top right one. NaN is left blank.
    pub values: Vec<f64>,
    /// The values at the two ends of the colour ramp.
    pub range: Range,
}

impl Heat {
    /// With a ramp from the lowest value to the highest.
    pub fn new(columns: usize, values: Vec<f64>) -> Self {
        let range = extent(values.iter().copied()).unwrap_or((0.0, 1.0));
        Self {
            columns,
            values,
            range,
        }
    }

    /// The level on the ramp, from 0 to 1, at fractions of the figure's width and height.
    pub(super) fn level(&self, across: f64, up: f64) -> Option<f64> {
        let rows = self.values.len().checked_div(self.columns)?;
        if rows == 0 {
            return None;
        }
        let value = interpolate(up, rows, |row| {
            interpolate(across, self.columns, |column| {
                self.values[row * self.columns + column]
            })
        });
        let (low, high) = self.range;
        let level = (value - low) / (high - low).max(f64::MIN_POSITIVE);
        (!level.is_nan()).then_some(level.clamp(0.0, 1.0))
    }

    /// The labels of the ramp's start, middle and end.
    pub(super) fn key(&self) -> [String; 3] {
        let (low, high) = self.range;
        [low, low.midpoint(high), high].map(|value| to_within(value, KEY_PRECISION * (high - low)))
    }
}

/// The value at `fraction` of the way along `count` evenly spaced nodes.
fn interpolate(fraction: f64, count: usize, node: impl Fn(usize) -> f64) -> f64 {
    let index = fraction.clamp(0.0, 1.0) * (count - 1) as f64;
    let weight = index.fract();
    (1.0 - weight) * node(index.floor() as usize) + weight * node(index.ceil() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_bilinear_from_the_bottom_left() {
        let heat = Heat::new(2, vec![10.0, 12.0, 14.0, 18.0]);
        assert_eq!(heat.level(0.0, 0.0), Some(0.0));
        assert_eq!(heat.level(1.0, 0.0), Some(0.25));
        assert_eq!(heat.level(0.5, 0.5), Some(3.5 / 8.0));
        assert_eq!(Heat::new(0, vec![]).level(0.5, 0.5), None);
        assert_eq!(Heat::new(1, vec![f64::NAN]).level(0.5, 0.5), None);
    }
}
