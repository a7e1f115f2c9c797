//! An even sample of a series that no cycle keeps step with.

use crate::numerics::math::random::low_discrepancy;

/// One index from each of `count` equal stretches of 0..n, in rising order. All of them, if there are no more.
pub fn stratified(n: usize, count: usize) -> Vec<usize> {
    let count = count.min(n);
    let chosen = |stratum: usize| {
        let start = stratum * n / count;
        let end = (stratum + 1) * n / count;
        start + (low_discrepancy(stratum, 0) * (end - start) as f64) as usize
    };
    (0..count).map(chosen).collect()
}
