//! Proposals for the location of a changepoint. The log evidence has a step or a peak between each pair of rows.

use super::heuristic::{Heuristic, Heuristics};
use crate::numerics::math::stats::{self, argmax};

struct Proposal {
    name: Heuristic,
    /// The last row before the change, given the residuals in the input's order.
    split: fn(&[f64]) -> usize,
}

const PROPOSALS: &[Proposal] = &[
    // Two levels.
    Proposal {
        name: Heuristic::MeanShift,
        split: largest_mean_shift,
    },
    // A break in a curve whose own swings hide any change of level.
    Proposal {
        name: Heuristic::LargestJump,
        split: |series| argmax(jumps(series)),
    },
    // A calm stretch beside a rough one.
    Proposal {
        name: Heuristic::ScatterShift,
        split: |series| largest_mean_shift(&jumps(series)),
    },
];

/// Locations to start from, each midway between two rows.
pub fn likely_changes(x: &[f64], residuals: &[f64], heuristics: Heuristics) -> Vec<f64> {
    let order = stats::argsort(x);
    let series: Vec<f64> = order.iter().map(|&row| residuals[row]).collect();
    let location = |proposal: &Proposal| {
        let before = (proposal.split)(&series);
        let after = (before + 1).min(order.len() - 1);
        0.5 * (x[order[before]] + x[order[after]])
    };
    let in_use = PROPOSALS.iter().filter(|it| heuristics.has(it.name));
    in_use.map(location).collect()
}

fn jumps(series: &[f64]) -> Vec<f64> {
    let size = |pair: &[f64]| (pair[1] - pair[0]).abs();
    series.windows(2).map(size).collect()
}

/// The split that two means fit best, by the CUSUM statistic Sₖ² / k(n − k), where Sₖ = Σᵢ≤ₖ (yᵢ − ȳ).
fn largest_mean_shift(series: &[f64]) -> usize {
    let n = series.len();
    let mean = stats::mean(series);
    let mut sum = 0.0;
    let mut statistics = Vec::with_capacity(n);
    for k in 1..n {
        sum += series[k - 1] - mean;
        statistics.push(sum * sum / (k as f64 * (n - k) as f64));
    }
    argmax(statistics)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_found_in_rows_of_any_order() {
        let x = [5.0, 0.0, 3.0, 1.0, 4.0, 2.0];
        let residuals = x.map(|x| if x < 3.5 { -1.0 } else { 2.0 });
        assert_eq!(likely_changes(&x, &residuals, Heuristics::ALL)[0], 3.5);
    }

    #[test]
    fn one_row_proposes_itself() {
        let locations = likely_changes(&[7.0], &[0.0], Heuristics::ALL);
        assert_eq!(locations, vec![7.0; PROPOSALS.len()]);
    }
}
