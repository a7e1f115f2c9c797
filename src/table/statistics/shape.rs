//! The shape of some values: their box plot, and the bins of their histogram.

use super::bins::Bins;
use super::lattice;
use super::reduce::Extremes;
use std::collections::BTreeSet;

/// Whiskers reach at most this many interquartile ranges from the box (Tukey, 1977).
const WHISKER_REACH: f64 = 1.5;
/// A handful of bins hides a shape, so there are about this many,
const FEWEST_BINS: f64 = 20.0;
/// unless that leaves fewer values than this to each.
const FEWEST_TO_A_BIN: f64 = 3.0;
/// With this many points of a lattice to a bin, one more or fewer does not show.
const MANY_TO_A_BIN: f64 = 20.0;
/// With more distinct values than this, every bin has that many.
const MOST_LATTICE_POINTS: usize = 4096;
/// A width is a multiple of a step to within this share, since months and years vary.
const MULTIPLE_TOLERANCE: f64 = 0.02;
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

/// What the bins of a histogram must suit.
#[derive(Clone, Copy, Debug)]
pub struct Binning {
    pub extremes: Extremes,
    /// The least width.
    pub narrowest: f64,
    /// The step of the lattice on which the values lie, if they do.
    grain: Option<f64>,
}

impl Binning {
    /// For about 2 ∛n bins (the Rice rule), and no more than about `most`.
    pub fn of(values: &[f64], most: usize) -> Option<Self> {
        let extremes = Extremes::of_slice(values)?;
        let n = values.iter().filter(|value| !value.is_nan()).count() as f64;
        let wanted = (2.0 * n.cbrt()).max((n / FEWEST_TO_A_BIN).min(FEWEST_BINS));
        let span = if extremes.max > extremes.min {
            extremes.width()
        } else {
            extremes.min.abs().max(1.0)
        };
        // Rounding widens a bin by up to 2.5, so it starts from one that is narrower by the root of that.
        let narrowest = (span / wanted / 2.5_f64.sqrt()).max(span / most.max(1) as f64);
        narrowest.is_normal().then(|| Self {
            extremes,
            narrowest,
            grain: distinct(values).and_then(|points| lattice::step_of(&points)),
        })
    }

    /// Whether bins of this width are wide enough, and leave no comb by holding unequal numbers of lattice points.
    pub fn suits(&self, width: f64) -> bool {
        let is_even = |grain: f64| {
            let points = width / grain;
            points >= MANY_TO_A_BIN
                || (points - points.round()).abs() <= MULTIPLE_TOLERANCE * points
        };
        width >= self.narrowest && self.grain.is_none_or(is_even)
    }

    /// The width, and edges at its multiples if it is round. If no round one suits, or a bin holds a single point of
    /// the lattice, the edges lie between those points.
    pub fn edges(&self) -> (f64, Vec<f64>) {
        let Extremes { min, max } = self.extremes;
        let decade = 10_f64.powf(self.narrowest.log10().floor());
        let mut round = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * decade);
        let round = round.find(|width| *width >= self.narrowest);
        let mut width = round.unwrap_or(10.0 * decade);
        let mut start = ((min / width + EDGE_TOLERANCE).floor() * width).min(min);
        if let Some(grain) = self.grain
            && (!self.suits(width) || (width / grain).round() <= 1.0)
        {
            width = (self.narrowest / grain).ceil() * grain;
            start = min - grain / 2.0;
        }
        let count = ((max - start) / width + EDGE_TOLERANCE) as usize + 1;
        let edges = (0..=count).map(|bin| start + width * bin as f64);
        (width, edges.collect())
    }

    /// How many of `values`, all within the edges, lie in each bin. A bin holds its lower edge.
    pub fn counts(edges: &[f64], values: impl Iterator<Item = f64>) -> Vec<usize> {
        let slack = EDGE_TOLERANCE * (edges[1] - edges[0]);
        let inner = &edges[1..edges.len() - 1];
        let mut counts = vec![0; inner.len() + 1];
        for value in values.filter(|value| !value.is_nan()) {
            counts[inner.partition_point(|edge| *edge <= value + slack)] += 1;
        }
        counts
    }
}

/// In ascending order, unless there are too many.
fn distinct(values: &[f64]) -> Option<Vec<f64>> {
    let mut seen = BTreeSet::new();
    for value in values.iter().filter(|value| !value.is_nan()) {
        // Adding zero turns −0 into 0.
        if seen.insert((value + 0.0).to_bits()) && seen.len() > MOST_LATTICE_POINTS {
            return None;
        }
    }
    let mut points = Vec::from_iter(seen.into_iter().map(f64::from_bits));
    points.sort_by(f64::total_cmp);
    // The noise of binary arithmetic makes no new point.
    let noise = EDGE_TOLERANCE * (points.last()? - points[0]);
    points.dedup_by(|next, kept| *next - *kept <= noise);
    Some(points)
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

    fn counts(values: &[f64], most: usize) -> Vec<usize> {
        let (_, edges) = Binning::of(values, most).unwrap().edges();
        Binning::counts(&edges, values.iter().copied())
    }

    #[test]
    fn values_on_any_lattice_leave_no_comb() {
        for step in [0.1, 0.25, 1.0 / 3.0, 1.0, 2.0, 3.0, 15.0] {
            for points in [4, 7, 13, 24, 60, 150] {
                let values = (0..100 * points).map(|row| f64::from(3 + row % points) * step);
                let values = Vec::from_iter(values);
                let counts = counts(&values, 100);
                let inner = &counts[1..counts.len() - 1];
                assert!(inner.iter().all(|count| *count == inner[0]), "{counts:?}");
                if points <= 60 {
                    let outline =
                        Bins::count(&values, Extremes::of_slice(&values).unwrap()).outline();
                    assert_eq!(outline, [10.0 * f64::from(points); 10]);
                }
            }
        }
    }

    #[test]
    fn every_value_is_counted_once() {
        for values in [[5.0; 3], [-1e300, 0.0, 1e300], [1e-9, 2.5e-9, 7.7e-9]] {
            let counts = counts(&values, 10);
            assert!(counts.len() <= 12);
            assert_eq!(counts.iter().sum::<usize>(), 3);
        }
    }
}
