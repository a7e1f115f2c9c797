//! A function that is known at some positions, and its maxima between them by parabolic interpolation.

use crate::numerics::math::stats::argsort;

/// This share of a value is no part of a rise, or a very short chord could seem steep.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

pub struct Heights {
    /// Rising.
    pub positions: Vec<f64>,
    pub values: Vec<f64>,
    /// The stretch that it stands for, which may reach a little past its positions.
    pub span: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Maximum {
    /// The highest sample near it.
    pub index: usize,
    pub position: f64,
    pub height: f64,
}

impl Heights {
    pub fn of_values(positions: &[f64], values: &[f64]) -> Self {
        Self {
            positions: positions.to_vec(),
            values: values.to_vec(),
            span: [positions[0], positions[positions.len() - 1]],
        }
    }

    /// The size of the slope of each chord, at its middle.
    pub fn of_steepness(positions: &[f64], values: &[f64]) -> Self {
        let chords = positions.windows(2).zip(values.windows(2));
        let rise = |y: &[f64]| ((y[1] - y[0]).abs() - ROUNDING * y[0].abs()).max(0.0);
        let steepness = chords.map(|(x, y)| rise(y) / (x[1] - x[0]));
        let middles = positions.windows(2).map(|x| 0.5 * (x[0] + x[1]));
        Self {
            positions: middles.collect(),
            values: steepness.collect(),
            span: [positions[0], positions[positions.len() - 1]],
        }
    }

    /// Every local maximum, the highest first. There is always one.
    pub fn maxima(&self) -> Vec<Maximum> {
        let maxima: Vec<Maximum> = self.unordered_maxima().collect();
        let depths: Vec<f64> = maxima.iter().map(|maximum| -maximum.height).collect();
        let order = argsort(&depths).into_iter();
        order.map(|index| maxima[index]).collect()
    }

    pub fn highest(&self) -> Maximum {
        let higher = |best: Maximum, other: Maximum| {
            if other.height > best.height {
                other
            } else {
                best
            }
        };
        let highest = self.unordered_maxima().reduce(higher);
        highest.unwrap_or_else(|| self.vertex(0))
    }

    /// A level stretch counts once, at its start.
    fn unordered_maxima(&self) -> impl Iterator<Item = Maximum> {
        let heights = &self.values;
        let is_maximum = move |&index: &usize| {
            let rises = index == 0 || heights[index] > heights[index - 1];
            let next = heights.get(index + 1);
            rises && next.is_none_or(|&next| next <= heights[index])
        };
        let indices = (0..heights.len()).filter(is_maximum);
        indices.map(|index| self.vertex(index))
    }

    /// The samples on either side of one, or the ends of the span.
    pub fn bracket(&self, index: usize) -> [f64; 2] {
        let before = index.checked_sub(1).map(|before| self.positions[before]);
        let after = self.positions.get(index + 1).copied();
        [
            before.unwrap_or(self.span[0]),
            after.unwrap_or(self.span[1]),
        ]
    }

    /// The top of the parabola through a local maximum and its neighbours, no farther off than the nearer of them.
    fn vertex(&self, index: usize) -> Maximum {
        let mut maximum = Maximum {
            index,
            position: self.positions[index],
            height: self.values[index],
        };
        if index == 0 || index + 1 == self.values.len() {
            maximum.position = self.span[usize::from(index > 0)];
            return maximum;
        }
        let left = maximum.position - self.positions[index - 1];
        let right = self.positions[index + 1] - maximum.position;
        let rise = (maximum.height - self.values[index - 1]) / left;
        let fall = (maximum.height - self.values[index + 1]) / right;
        // The parabola is height + slope t − bend t².
        let bend = (rise + fall) / (left + right);
        let slope = rise - bend * left;
        if bend.is_normal() {
            let nearer = left.min(right);
            let offset = (0.5 * slope / bend).clamp(-nearer, nearer);
            maximum.position += offset;
            maximum.height += offset * (slope - bend * offset);
        }
        maximum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parabola_is_found_exactly_from_uneven_samples() {
        let x = [0.0, 1.0, 1.7, 2.9, 3.0];
        let y = x.map(|x: f64| 5.0 - (x - 1.9).powi(2));
        let top = Heights::of_values(&x, &y).highest();
        assert!((top.position - 1.9).abs() < 1e-12 && (top.height - 5.0).abs() < 1e-12);
        assert_eq!(Heights::of_steepness(&x, &y).highest().position, 0.0);
    }
}
