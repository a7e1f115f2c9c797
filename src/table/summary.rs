//! Statistics of a column, leaving out what is missing.

use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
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

/// Quartiles are sought in this many slices of each of the histogram's bars. A power of two, so that edges agree.
const SLICES: usize = 256;
/// The slice after the last.
const MISSING: usize = 10 * SLICES;
/// Independent running results, which the compiler turns into vector instructions.
const LANES: usize = 8;

impl Summary {
    /// A column may hold millions of values, so this copies only those near a quartile.
    pub(super) fn of(column: &[f64]) -> Self {
        let Some((min, max)) = extremes(column) else {
            return Self {
                missing: column.len(),
                ..Self::default()
            };
        };
        let scale = Scale::over(min, max);
        let slice_of = slicer(scale, min, max);
        let mut counts = [0_u32; MISSING + 1];
        each_slice(column, slice_of, |_, slice| counts[slice] += 1);
        let histogram = std::array::from_fn(|bar| counts[bar * SLICES..][..SLICES].iter().sum());
        let count = column.len() - counts[MISSING] as usize;
        let centre = sum(column, |value| scale.apply(value)) / count as f64;
        let squares = sum(column, |value| (scale.apply(value) - centre).powi(2));

        let (wanted, ranks) = slices_at_quartiles(&counts[..MISSING], count);
        let mut candidates = Vec::new();
        each_slice(column, slice_of, |value, slice| {
            if wanted[slice] {
                candidates.push(value);
            }
        });
        let quartile = |k: usize| {
            let [below, above] =
                ranks[k].map(|rank| *candidates.select_nth_unstable_by(rank, f64::total_cmp).1);
            let weight = ((count - 1) * (k + 1) % 4) as f64 / 4.0;
            if above > below {
                below * (1.0 - weight) + above * weight
            } else {
                below
            }
        };
        Self {
            missing: column.len() - count,
            min: Some(min),
            max: Some(max),
            mean: Some(scale.origin + centre * scale.unit),
            sd: Some((squares / (count as f64 - 1.0)).sqrt() * scale.unit)
                .filter(|sd| sd.is_finite()),
            quartiles: Some([0, 1, 2].map(quartile)),
            histogram,
        }
    }

    /// Turns a value into its distance from the mean in sds, if none is missing and that cannot overflow.
    fn standardiser(&self) -> Option<impl Fn(f64) -> f64> {
        let (mean, sd) = self
            .mean
            .zip(self.sd)
            .filter(|(_, sd)| self.missing == 0 && (1e-300..1e300).contains(sd))?;
        Some(move |value| (value - mean) * sd.recip())
    }
}

/// Which of the equal slices from `min` to `max` a value is in.
fn slicer(scale: Scale, min: f64, max: f64) -> impl Fn(f64) -> u16 + Copy {
    let low = scale.apply(min);
    let rate = if max > min {
        MISSING as f64 / (scale.apply(max) - low)
    } else {
        0.0
    };
    move |value| {
        let (place, last) = ((scale.apply(value) - low) * rate, (MISSING - 1) as f64);
        let place = if place > last { last } else { place };
        let place = if place.is_nan() {
            MISSING as f64
        } else {
            place
        };
        // Adding 2³² leaves the whole part at bit 20. Unlike a cast, this vectorises.
        ((place + 4_294_967_296.0).to_bits() >> 20) as u16
    }
}

fn each_slice(column: &[f64], slice_of: impl Fn(f64) -> u16, mut visit: impl FnMut(f64, usize)) {
    let mut slices = [0; 256];
    for block in column.chunks(slices.len()) {
        slices
            .iter_mut()
            .zip(block)
            .for_each(|(slice, &value)| *slice = slice_of(value));
        slices
            .iter()
            .zip(block)
            .for_each(|(&slice, &value)| visit(value, slice.into()));
    }
}

/// The slices that hold the two neighbours of each quartile, and the neighbours' ranks among those slices' values.
fn slices_at_quartiles(counts: &[u32], count: usize) -> ([bool; MISSING + 1], [[usize; 2]; 3]) {
    let overall = [1, 2, 3]
        .map(|quarters| (count - 1) * quarters)
        .map(|place| [place / 4, place.div_ceil(4)]);
    let (mut wanted, mut ranks) = ([false; MISSING + 1], overall);
    let (mut passed, mut skipped) = (0, 0);
    for (slice, &held) in counts.iter().enumerate().filter(|(_, held)| **held > 0) {
        for (rank, among_all) in ranks
            .as_flattened_mut()
            .iter_mut()
            .zip(overall.as_flattened())
        {
            if (passed..passed + held as usize).contains(among_all) {
                (wanted[slice], *rank) = (true, among_all - skipped);
            }
        }
        passed += held as usize;
        skipped += if wanted[slice] { 0 } else { held as usize };
    }
    (wanted, ranks)
}

/// Brings values near ±1 without rounding them, so that squares neither overflow nor vanish.
#[derive(Clone, Copy)]
struct Scale {
    origin: f64,
    /// A power of two.
    unit: f64,
}

impl Scale {
    fn over(min: f64, max: f64) -> Self {
        let unit = (max / 2.0 - min / 2.0)
            .log2()
            .floor()
            .clamp(-1000.0, 1000.0)
            .exp2();
        // Subtracting is exact within a factor of two, which is also when it matters.
        let is_offset = max - min <= min.abs().min(max.abs());
        Self {
            origin: if is_offset { min } else { 0.0 },
            unit,
        }
    }

    #[inline]
    fn apply(&self, value: f64) -> f64 {
        (value - self.origin) * self.unit.recip()
    }
}

fn fold_lanes(values: &[f64], start: f64, step: impl Fn(f64, f64) -> f64) -> [f64; LANES] {
    let (mut lanes, (rows, rest)) = ([start; LANES], values.as_chunks::<LANES>());
    for row in rows {
        lanes = std::array::from_fn(|k| step(lanes[k], row[k]));
    }
    lanes[0] = rest.iter().fold(lanes[0], |lane, &value| step(lane, value));
    lanes
}

/// Sums over what is present, in blocks, which keeps rounding small.
fn sum(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let add = |total: f64, value: f64| total + if value.is_nan() { 0.0 } else { term(value) };
    values
        .chunks(1024)
        .flat_map(|block| fold_lanes(block, 0.0, add))
        .sum()
}

/// [`range`], but quicker.
pub(super) fn extremes(values: &[f64]) -> Option<(f64, f64)> {
    let ends = |block: &[f64]| {
        let least = fold_lanes(block, f64::NAN, |min, value| {
            if value < min || min.is_nan() {
                value
            } else {
                min
            }
        });
        let most = fold_lanes(block, f64::NAN, |max, value| {
            if value > max || max.is_nan() {
                value
            } else {
                max
            }
        });
        [least, most]
    };
    range(values.chunks(2048).flat_map(ends).flatten())
}

/// The least and the greatest, ignoring NaN.
pub(super) fn range(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let widen = |(min, max): (f64, f64), value: f64| {
        (
            if value < min { value } else { min },
            if value > max { value } else { max },
        )
    };
    Some(values.fold((f64::INFINITY, f64::NEG_INFINITY), widen)).filter(|(min, max)| min <= max)
}

pub(super) fn correlation(a: &[f64], b: &[f64], summaries: [&Summary; 2]) -> Option<f64> {
    let [Some(from_a), Some(from_b)] = summaries.map(Summary::standardiser) else {
        return paired_correlation(a, b);
    };
    let products: f64 = a.iter().zip(b).map(|(&a, &b)| from_a(a) * from_b(b)).sum();
    // A column's rounding must not keep it from matching itself.
    Some(if std::ptr::eq(a, b) {
        1.0
    } else {
        (products / (a.len() - 1) as f64).clamp(-1.0, 1.0)
    })
}

/// With gaps, the means and sds are those of the complete pairs.
fn paired_correlation(a: &[f64], b: &[f64]) -> Option<f64> {
    let pairs = || {
        a.iter()
            .zip(b)
            .map(|(&a, &b)| [a, b])
            .filter(|[a, b]| !a.is_nan() && !b.is_nan())
    };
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
