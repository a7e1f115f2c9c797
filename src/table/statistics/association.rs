//! How closely categories go with numbers, and with other categories, from 0 to 1.
//!
//! Both measures are corrected for the number of levels, or many small groups would seem to explain anything.

use super::levels::Levels;
use super::reduce::Extremes;
use super::scale::Scale;
use std::collections::BTreeMap;

/// The correlation ratio without its bias (Kelley, 1935), over the complete pairs:
/// ε² = 1 − (SS within / (n − k)) / (SS total / (n − 1)), for n rows in k groups.
pub fn correlation_ratio(levels: &Levels, values: &[f64]) -> Option<f64> {
    let scale = Scale::over(Extremes::of_slice(values)?);
    let mut total = Moments::default();
    let mut groups = vec![Moments::default(); levels.all().len()];
    for (code, value) in levels.codes().zip(values) {
        if let Some(code) = code.filter(|_| !value.is_nan()) {
            total.add(scale.apply(*value));
            groups[code].add(scale.apply(*value));
        }
    }
    groups.retain(|group| group.count > 0.0);
    let within: f64 = groups.iter().map(|group| group.squares).sum();
    let variance_within = within / (total.count - groups.len() as f64);
    let variance = total.squares / (total.count - 1.0);
    root_of_share(1.0 - variance_within / variance).filter(|_| groups.len() > 1)
}

/// Cramér's V without its bias (Bergsma, 2013), over the complete pairs. With r and c levels,
/// V² = (χ²/n − (r − 1)(c − 1)/(n − 1)) / (min(r̃, c̃) − 1), where r̃ = r − (r − 1)²/(n − 1).
pub fn cramers_v(a: &Levels, b: &Levels) -> Option<f64> {
    let mut cells = BTreeMap::new();
    let mut totals_a = vec![0.0; a.all().len()];
    let mut totals_b = vec![0.0; b.all().len()];
    for (a, b) in a.codes().zip(b.codes()).filter_map(|(a, b)| a.zip(b)) {
        *cells.entry((a, b)).or_insert(0.0) += 1.0;
        totals_a[a] += 1.0;
        totals_b[b] += 1.0;
    }
    let n: f64 = totals_a.iter().sum();
    let occupied = |totals: &[f64]| totals.iter().filter(|total| **total > 0.0).count() as f64;
    let r = occupied(&totals_a);
    let c = occupied(&totals_b);
    // χ²/n = Σ nᵢⱼ² / (nᵢ nⱼ) − 1, in which empty cells play no part.
    let mut phi_squared = -1.0;
    for ((a, b), count) in cells {
        phi_squared += count * count / (totals_a[a] * totals_b[b]);
    }
    let corrected = |levels: f64| levels - (levels - 1.0).powi(2) / (n - 1.0);
    let bias = (r - 1.0) * (c - 1.0) / (n - 1.0);
    root_of_share((phi_squared - bias) / (corrected(r).min(corrected(c)) - 1.0))
}

fn root_of_share(share: f64) -> Option<f64> {
    share.is_finite().then(|| share.clamp(0.0, 1.0).sqrt())
}

/// A running mean, and the sum of squares about it (Welford, 1962).
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        let deviation = value - self.mean;
        self.count += 1.0;
        self.mean += deviation / self.count;
        self.squares += deviation * (value - self.mean);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(cells: &str) -> Levels {
        let cells = cells
            .chars()
            .map(|cell| (cell != ' ').then_some(cell.into()));
        Levels::of(cells, usize::MAX).unwrap()
    }

    #[test]
    fn the_ratio_is_that_of_an_analysis_of_variance() {
        // SS within is 4 on 4 degrees of freedom, and SS total is 17.5 on 5.
        let values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 99.0, f64::NAN];
        let ratio = correlation_ratio(&levels("aaabbb a"), &values).unwrap();
        assert!((ratio.powi(2) - (1.0 - 1.0 / 3.5)).abs() < 1e-12);
        assert_eq!(correlation_ratio(&levels("abcdef"), &values), None);
        assert_eq!(correlation_ratio(&levels("aaaaaa"), &values), None);
    }

    #[test]
    fn v_runs_from_independence_to_a_function() {
        let halves = levels("aaaabbbb");
        assert_eq!(cramers_v(&halves, &levels("xyxyxyxy")), Some(0.0));
        assert!((cramers_v(&halves, &levels("xxxxyyyy")).unwrap() - 1.0).abs() < 1e-12);
        // The table is [[3, 1], [1, 3]], so χ² is 2 and V² is (1/4 − 1/7) / (6/7).
        let partly = cramers_v(&halves, &levels("xxxyxyyy")).unwrap();
        assert!((partly.powi(2) - 0.125).abs() < 1e-12);
        assert_eq!(cramers_v(&halves, &levels("xxxxxxxx")), None);
    }
}
