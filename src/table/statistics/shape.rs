//! The shape of some values: their box plot, and the bins of their histogram.

use super::bins::Bins;
use super::reduce::Extremes;

/// Whiskers reach at most this many interquartile ranges from the box (Tukey, 1977).
const WHISKER_REACH: f64 = 1.5;
/// A handful of bins hides a shape, so there are about this many,
const FEWEST_BINS: f64 = 20.0;
/// unless that leaves fewer values than this to each.
const FEWEST_TO_A_BIN: f64 = 3.0;
/// The share of a step by which rounding may put a value below the edge that it is on.
const EDGE_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoxPlot {
    pub quartiles: [f64; 3],
    /// The extremes of the values that are within reach of the box.
    pub whiskers: Extremes,
}

impl BoxPlot {
    /// Nothing if no value is present.
    pub fn of(values: &[f64]) -> Option<Self> {
        let quartiles = Bins::count(values, Extremes::of_slice(values)?).quartiles();
        let [lower, _, upper] = quartiles;
        let reach = WHISKER_REACH * (upper - lower);
        let fences = lower - reach..=upper + reach;
        let within = values.iter().filter(|value| fences.contains(value));
        Some(Self {
            quartiles,
            whiskers: Extremes::of(within.copied())?,
        })
    }

    pub fn is_outlier(&self, value: f64) -> bool {
        value < self.whiskers.min || value > self.whiskers.max
    }
}

/// Bins of one round width, whose edges are multiples of it. Each holds its lower edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundBins {
    start: f64,
    width: f64,
    pub count: usize,
}

impl RoundBins {
    /// About 2 ∛n bins (the Rice rule), and no more than about `most`. They are no finer than the values'
    /// last decimal place, which would leave a comb of empty bins.
    pub fn suiting(values: &[f64], most: usize) -> Option<Self> {
        let Extremes { min, max } = Extremes::of_slice(values)?;
        let present = values.iter().filter(|value| !value.is_nan());
        let n = present.clone().count() as f64;
        let wanted = (2.0 * n.cbrt()).max((n / FEWEST_TO_A_BIN).min(FEWEST_BINS));
        let span = if max > min {
            max - min
        } else {
            min.abs().max(1.0)
        };
        // Rounding widens a bin by up to 2.5, so it starts from one that is narrower by the root of that.
        let narrowest = (span / wanted / 2.5_f64.sqrt()).max(span / most.max(1) as f64);
        let decade = 10_f64.powf(narrowest.log10().floor());
        let round = [1.0, 2.0, 5.0].map(|factor| factor * decade);
        let round = round.into_iter().find(|width| *width >= narrowest);
        let divides_all = |place: &f64| {
            let is_whole = |steps: f64| (steps - steps.round()).abs() < EDGE_TOLERANCE;
            *place < 2.0 * span && present.clone().all(|value| is_whole(value / place))
        };
        let places = (1..).map(|power| decade * 10_f64.powi(power));
        let last_place = places.take_while(divides_all).last();
        let width = last_place.or(round).unwrap_or(10.0 * decade);
        let start = ((min / width + EDGE_TOLERANCE).floor() * width).min(min);
        let last = ((max - start) / width + EDGE_TOLERANCE).floor();
        (last.is_finite() && width.is_finite()).then(|| Self {
            start,
            width,
            count: last as usize + 1,
        })
    }

    pub fn edge(&self, bin: usize) -> f64 {
        self.start + self.width * bin as f64
    }

    /// How many of `values`, which are among those that the bins were made for, lie in each.
    pub fn counts(&self, values: impl Iterator<Item = f64>) -> Vec<usize> {
        let mut counts = vec![0; self.count];
        for value in values.filter(|value| !value.is_nan()) {
            let bin = ((value - self.start) / self.width + EDGE_TOLERANCE) as usize;
            counts[bin.min(self.count - 1)] += 1;
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whiskers_stop_at_the_last_value_within_reach() {
        let plot = BoxPlot::of(&[1.0, 2.0, 3.0, 4.0, 100.0, f64::NAN]).unwrap();
        assert_eq!(plot.quartiles, [2.0, 3.0, 4.0]);
        assert_eq!(plot.whiskers, Extremes { min: 1.0, max: 4.0 });
        assert!(plot.is_outlier(100.0) && !plot.is_outlier(4.0));
    }

    #[test]
    fn rounded_values_leave_no_comb() {
        let tenths = Vec::from_iter((0..7000).map(|row| f64::from(3 + row % 7) / 10.0));
        let bins = RoundBins::suiting(&tenths, 100).unwrap();
        assert_eq!(bins.counts(tenths.into_iter()), [1000; 7]);
    }

    #[test]
    fn every_value_is_counted_once() {
        for values in [[5.0; 3], [-1e300, 0.0, 1e300], [1e-9, 2.5e-9, 7.7e-9]] {
            let bins = RoundBins::suiting(&values, 10).unwrap();
            assert!(bins.count <= 12);
            assert_eq!(bins.counts(values.into_iter()).iter().sum::<usize>(), 3);
        }
    }
}
