//! Averages of neighbouring rows. Unlike a sample, they keep the evidence for a faint or a narrow feature.

use super::own_units::with_error_bars;
use crate::numerics::data::Data;
use crate::numerics::math::column;
use crate::numerics::math::stats::{argmax, mean, quantile};
use std::ops::Range;

/// This share of the bins is spread evenly over the rows. The rest come from halving those that hide most.
const EVEN_SHARE: f64 = 0.7;

struct Bin {
    rows: Range<usize>,
    /// The sum of the rows' precisions.
    precision: f64,
    mean: f64,
    /// The weighted sum of squares about the mean.
    scatter: f64,
}

impl Bin {
    fn of(rows: Range<usize>, data: &Data) -> Self {
        let weight = |row: usize| data.kinds[row].error_bar().map_or(1.0, |sd| sd.powi(-2));
        let sum = |of: &dyn Fn(f64) -> f64| {
            rows.clone()
                .map(|row| weight(row) * of(data.y[row]))
                .sum::<f64>()
        };
        let precision = sum(&|_| 1.0);
        let mean = sum(&|y| y) / precision;
        Self {
            scatter: sum(&|y| (y - mean).powi(2)),
            precision,
            mean,
            rows,
        }
    }

    fn degrees_of_freedom(&self) -> f64 {
        (self.rows.len() - 1) as f64
    }
}

/// At most `count` rows. With several inputs no rows are neighbours, and these are a sample.
pub fn binned(data: &Data, count: usize) -> Data {
    if data.len() <= count || data.inputs.len() > 1 {
        return data.thinned(count);
    }
    let even = (EVEN_SHARE * count as f64) as usize;
    let edge = |bin: usize| bin * data.len() / even;
    let mut bins: Vec<Bin> = (0..even)
        .map(|bin| Bin::of(edge(bin)..edge(bin + 1), data))
        .collect();

    let shared = bins.iter().filter(|bin| bin.rows.len() > 1);
    let mut variances: Vec<f64> = shared
        .map(|bin| bin.scatter / bin.degrees_of_freedom())
        .collect();
    let noise = quantile(&mut variances, 0.5);
    // By how many of its sds a bin's scatter exceeds what noise would give, up to a constant factor.
    let excess = |bin: &Bin| match bin.degrees_of_freedom() {
        0.0 => f64::NEG_INFINITY,
        dof => (bin.scatter - dof * noise) / dof.sqrt(),
    };
    while bins.len() < count {
        let worst = argmax(bins.iter().map(excess));
        let Range { start, end } = bins[worst].rows;
        let middle = start.midpoint(end);
        bins.splice(
            worst..=worst,
            [start..middle, middle..end].map(|rows| Bin::of(rows, data)),
        );
    }

    let firsts: Vec<usize> = bins.iter().map(|bin| bin.rows.start).collect();
    let mut averages = data.subset(&firsts);
    for (index, bin) in bins.iter().enumerate() {
        averages.x[index] = mean(&column(&data.x, 0)[bin.rows.clone()]);
        averages.y[index] = bin.mean;
    }
    with_error_bars(
        averages,
        bins.iter()
            .map(|bin| bin.precision.sqrt().recip())
            .collect(),
    )
}
