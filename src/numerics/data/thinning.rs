//! A few rows that stand for all, where trying many things on all would cost too much.

use super::rows::Data;
use crate::numerics::math::random::{low_discrepancy, shuffled};

/// Each window is at most this many times denser than the last.
const DENSITY_RATIO: f64 = 8.0;

impl Data {
    /// About `count` rows, with the scales of the whole.
    pub fn thinned(&self, count: usize) -> Self {
        let n = self.len();
        if n <= count {
            return self.clone();
        }
        let mut rows = match self.axis() {
            Some(_) => at_every_scale(n, count),
            None => shuffled(n, 1)[..count].to_vec(),
        };
        rows.retain(|&row| row < n);
        rows.sort_unstable();
        rows.dedup();
        self.subset(&rows)
    }
}

/// Half of the rows cover the whole axis. The rest lie in windows from the densest up, so that fine detail survives.
fn at_every_scale(n: usize, count: usize) -> Vec<usize> {
    let half = count / 2;
    let widest_stride = n as f64 / half as f64;
    // One row from each stratum, at an offset that no period keeps step with.
    let stratified = |k: usize| ((k as f64 + low_discrepancy(k, 0)) * widest_stride) as usize;
    let mut rows: Vec<usize> = (0..half).map(stratified).collect();

    let windows = (widest_stride.ln() / DENSITY_RATIO.ln()).ceil().max(1.0) as usize;
    let length = half / windows;
    for window in 0..windows {
        let stride = widest_stride.powf(window as f64 / windows as f64);
        let first = (n as f64 - stride * length as f64) * low_discrepancy(window, 1);
        rows.extend((0..length).map(|k| (first + stride * k as f64) as usize));
    }
    rows
}
