//! Statistics of a column, leaving out what is missing.

use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Summary {
    pub missing: usize,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub mean: Option<f64>,
    /// With n − 1 below the line.
    pub sd: Option<f64>,
    /// Interpolated between neighbours, as R and NumPy do.
    pub quartiles: Option<[f64; 3]>,
    /// Counts in equal steps from `min` to `max`.
    pub histogram: [u32; 10],
}

impl Summary {
    pub(super) fn of(column: &[f64]) -> Self {
        let mut values = super::memory::zeros(column.len());
        values.copy_from_slice(column);
        values.retain(|value| !value.is_nan());
        let missing = column.len() - values.len();
        let Some((min, max)) = range(values.iter().copied()) else { return Self { missing, ..Self::default() } };
        let scale = Scale::over(min, max);
        let count = values.len() as f64;
        let mean = scale.mean(&values);
        let centre = scale.apply(mean);
        let squares = sum(&values, |value| (scale.apply(value) - centre).powi(2));
        let sd = Some((squares / (count - 1.0)).sqrt() * scale.unit).filter(|sd| sd.is_finite());
        let mut histogram = [0; 10];
        let (low, bins_per_unit) = (scale.apply(min), 10.0 / (scale.apply(max) - scale.apply(min)));
        for &value in &values {
            histogram[(((scale.apply(value) - low) * bins_per_unit) as usize).min(9)] += 1;
        }
        let quartiles = Some(quartiles(&mut values));
        Self { missing, min: Some(min), max: Some(max), mean: Some(mean), sd, quartiles, histogram }
    }
}

/// Brings values near ±1 without rounding them, so that squares neither overflow nor vanish.
struct Scale {
    origin: f64,
    /// A power of two.
    unit: f64,
}

impl Scale {
    fn over(min: f64, max: f64) -> Self {
        let unit = (max / 2.0 - min / 2.0).log2().floor().clamp(-1000.0, 1000.0).exp2();
        // Subtracting is exact within a factor of two, which is also when it matters.
        let is_offset = max - min <= min.abs().min(max.abs());
        Self { origin: if is_offset { min } else { 0.0 }, unit }
    }

    #[inline]
    fn apply(&self, value: f64) -> f64 {
        (value - self.origin) * self.unit.recip()
    }

    fn mean(&self, values: &[f64]) -> f64 {
        self.origin + sum(values, |value| self.apply(value)) / values.len() as f64 * self.unit
    }
}

/// Sums in blocks, which keeps rounding small.
fn sum(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    values.chunks(1024).map(|block| block.iter().map(|&value| term(value)).sum::<f64>()).sum()
}

/// The least and the greatest, ignoring NaN.
pub(super) fn range(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let widen = |(min, max): (f64, f64), value: f64| {
        (if value < min { value } else { min }, if value > max { value } else { max })
    };
    Some(values.fold((f64::INFINITY, f64::NEG_INFINITY), widen)).filter(|(min, max)| min <= max)
}

fn quartiles(values: &mut [f64]) -> [f64; 3] {
    let last = values.len() - 1;
    // Each selection leaves the larger values to its right, so the next one searches only those.
    let mut settled = 0;
    [1, 2, 3].map(|quarters| {
        let (rank, weight) = (last * quarters / 4, (last * quarters % 4) as f64 / 4.0);
        let (_, &mut below, larger) = values[settled..].select_nth_unstable_by(rank - settled, f64::total_cmp);
        settled = rank;
        match range(larger.iter().copied()) {
            Some((above, _)) if above > below => below * (1.0 - weight) + above * weight,
            _ => below,
        }
    })
}

pub(super) fn correlation(a: &[f64], b: &[f64]) -> Option<f64> {
    let pairs = || a.iter().zip(b).map(|(&a, &b)| [a, b]).filter(|[a, b]| !a.is_nan() && !b.is_nan());
    let count = pairs().count() as f64;
    let centred = |side: usize| {
        let (min, max) = range(pairs().map(|pair| pair[side])).filter(|(min, max)| min < max)?;
        let scale = Scale::over(min, max);
        let mean = pairs().map(|pair| scale.apply(pair[side])).sum::<f64>() / count;
        Some(move |value| scale.apply(value) - mean)
    };
    let (centre_a, centre_b) = (centred(0)?, centred(1)?);
    let (mut aa, mut ab, mut bb) = (0.0, 0.0, 0.0);
    for (a, b) in pairs().map(|[a, b]| (centre_a(a), centre_b(b))) {
        (aa, ab, bb) = (aa + a * a, ab + a * b, bb + b * b);
    }
    Some((ab / (aa * bb).sqrt()).clamp(-1.0, 1.0)).filter(|r| r.is_finite())
}
