//! Bringing values near ±1 without rounding them, so that squares neither overflow nor vanish.

use super::reduce::Extremes;

/// A unit and its reciprocal are both normal numbers up to this power of two.
const LARGEST_EXPONENT: f64 = 1000.0;

/// The map z = (x − origin) / unit.
#[derive(Clone, Copy)]
pub struct Scale {
    pub origin: f64,
    /// A power of two.
    pub unit: f64,
}

impl Scale {
    pub fn over(Extremes { min, max }: Extremes) -> Self {
        let half_width = max / 2.0 - min / 2.0;
        let exponent = half_width.log2().floor();
        // Subtracting is exact within a factor of two (Sterbenz), which is also when it matters.
        let is_offset = max - min <= min.abs().min(max.abs());
        Self {
            origin: if is_offset { min } else { 0.0 },
            unit: exponent.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT).exp2(),
        }
    }

    #[inline]
    pub fn apply(&self, value: f64) -> f64 {
        (value - self.origin) * self.unit.recip()
    }
}
