//! A fine histogram, which gives both the coarse one and the quartiles.
//!
//! A column may hold millions of values. The counts show which bins hold the order statistics that
//! are wanted, so only the values in those bins are copied and selected from.

use super::lattice;
use super::reduce::Extremes;
use super::scale::Scale;

/// The bars of the coarse histogram.
pub const BARS: usize = 10;
/// A power of two, so that the edges of bins and bars agree.
const BINS_PER_BAR: usize = 256;
const BINS: usize = BARS * BINS_PER_BAR;
/// The bin after the last, for NaN.
const MISSING: usize = BINS;
/// Bins are worked out for this many values at a time, in a loop that vectorises.
const BLOCK: usize = 256;

pub struct Bins<'a> {
    values: &'a [f64],
    edges: Edges,
    counts: [u32; BINS + 1],
}

/// Equal steps from the least value to the greatest.
#[derive(Clone, Copy)]
struct Edges {
    scale: Scale,
    /// The least value, scaled.
    start: f64,
    bins_per_unit: f64,
}

impl Edges {
    fn over(extremes: Extremes) -> Self {
        let scale = Scale::over(extremes);
        let start = scale.apply(extremes.min);
        let mut bins_per_unit = 0.0;
        if extremes.max > extremes.min {
            bins_per_unit = BINS as f64 / (scale.apply(extremes.max) - start);
        }
        Self {
            scale,
            start,
            bins_per_unit,
        }
    }

    #[inline]
    fn bin_of(self, value: f64) -> u16 {
        const LAST: f64 = (BINS - 1) as f64;
        const TWO_TO_THE_32: f64 = 4_294_967_296.0;
        let bin = (self.scale.apply(value) - self.start) * self.bins_per_unit;
        let bin = if bin > LAST { LAST } else { bin };
        let bin = if bin.is_nan() { MISSING as f64 } else { bin };
        // Adding 2³² leaves the whole part at bit 20. Unlike a cast, this vectorises.
        ((bin + TWO_TO_THE_32).to_bits() >> 20) as u16
    }

    /// Calls `visit` with each value and its bin.
    fn visit(self, values: &[f64], mut visit: impl FnMut(f64, usize)) {
        let mut bins = [0; BLOCK];
        for block in values.chunks(BLOCK) {
            for (bin, &value) in bins.iter_mut().zip(block) {
                *bin = self.bin_of(value);
            }
            for (&bin, &value) in bins.iter().zip(block) {
                visit(value, bin.into());
            }
        }
    }
}

impl<'a> Bins<'a> {
    pub fn count(values: &'a [f64], extremes: Extremes) -> Self {
        let edges = Edges::over(extremes);
        let mut counts = [0; BINS + 1];
        edges.visit(values, |_, bin| counts[bin] += 1);
        Self {
            values,
            edges,
            counts,
        }
    }

    pub fn missing(&self) -> usize {
        self.counts[MISSING] as usize
    }

    pub fn histogram(&self) -> [u32; BARS] {
        std::array::from_fn(|bar| {
            self.counts[bar * BINS_PER_BAR..][..BINS_PER_BAR]
                .iter()
                .sum()
        })
    }

    /// The histogram, without the comb that a lattice of values leaves in it when some bars hold more of its points
    /// than others do. Each point's count is spread over its own step.
    pub fn outline(&self) -> [f64; BARS] {
        let filled = Vec::from_iter((0..BINS).filter(|&bin| self.counts[bin] > 0));
        let places = Vec::from_iter(filled.iter().map(|&bin| bin as f64));
        let Some(step) = lattice::step_of(&places) else {
            return self.histogram().map(f64::from);
        };
        // In units of which a point has BARS and a bar has `points`, every overlap is whole.
        let point_at = |bin: usize| (bin as f64 / step).round() as usize;
        let points = point_at(filled[filled.len() - 1]) + 1;
        let mut overlaps = [0.0; BARS];
        for bin in filled {
            for unit in (point_at(bin) * BARS..).take(BARS) {
                overlaps[unit / points] += f64::from(self.counts[bin]);
            }
        }
        overlaps.map(|overlap| overlap / BARS as f64)
    }

    /// Definition 7 of Hyndman and Fan (1996), the default of R and NumPy: with h = (n − 1) p and
    /// ranks from 0, the quantile at p is interpolated between x₍⌊h⌋₎ and x₍⌈h⌉₎.
    pub fn quartiles(&self) -> [f64; 3] {
        let last_rank = self.values.len() - self.missing() - 1;
        let four_h = [last_rank, 2 * last_rank, 3 * last_rank];
        let ranks = four_h.map(|four_h| [four_h / 4, four_h.div_ceil(4)]);
        let neighbours = self.order_statistics(ranks.as_flattened());
        std::array::from_fn(|index| {
            let below = neighbours[2 * index];
            let above = neighbours[2 * index + 1];
            let weight = (four_h[index] % 4) as f64 / 4.0;
            if above > below {
                below * (1.0 - weight) + above * weight
            } else {
                below
            }
        })
    }

    /// The values with these ranks from 0.
    fn order_statistics(&self, ranks: &[usize]) -> Vec<f64> {
        let mut is_wanted = [false; BINS + 1];
        let mut ranks_among_wanted = ranks.to_vec();
        let mut values_below = 0;
        let mut unwanted_below = 0;
        for (bin, &count) in self.counts[..BINS].iter().enumerate() {
            let held = values_below..values_below + count as usize;
            for (rank, among_wanted) in ranks.iter().zip(&mut ranks_among_wanted) {
                if held.contains(rank) {
                    is_wanted[bin] = true;
                    *among_wanted = rank - unwanted_below;
                }
            }
            values_below = held.end;
            if !is_wanted[bin] {
                unwanted_below += held.len();
            }
        }
        let mut wanted = Vec::new();
        self.edges.visit(self.values, |value, bin| {
            if is_wanted[bin] {
                wanted.push(value);
            }
        });
        let mut selected = Vec::new();
        for rank in ranks_among_wanted {
            selected.push(*wanted.select_nth_unstable_by(rank, f64::total_cmp).1);
        }
        selected
    }
}
