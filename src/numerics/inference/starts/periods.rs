//! Proposals for a period. The log evidence has a narrow peak at each candidate, which a blind start would miss.

use super::heuristic::{Heuristic, Heuristics};
use crate::numerics::data::{Data, Extent};
use crate::numerics::math::column;
use crate::numerics::math::spectrum::{Peak, peaks};

/// Enough for two cycles with an overtone each, and for two false peaks.
const PEAKS: usize = 6;
/// The periodogram's best peaks may be overtones of the true period,
const SUSPECTED_OVERTONES: usize = 2;
/// which is then one of these multiples of theirs.
const OVERTONE_ORDERS: [f64; 2] = [2.0, 3.0];

/// Evenly spaced rows cannot tell a period below two gaps from its aliases (Nyquist). Uneven ones can, somewhat.
pub fn shortest_period(extent: &Extent) -> f64 {
    (2.0 * extent.small_gap).max(extent.gap)
}

/// The best peaks of the periodogram of `series` along an input.
pub fn spectral_peaks(data: &Data, input: usize, series: &[f64]) -> Vec<Peak> {
    let shortest = shortest_period(&data.extents[input]);
    peaks(column(&data.x, input), series, shortest, PEAKS)
}

/// Periods to start from, the likeliest first.
pub fn likely_periods(
    data: &Data,
    input: usize,
    residuals: &[f64],
    heuristics: Heuristics,
) -> Vec<f64> {
    let peaks = spectral_peaks(data, input, residuals);
    let mut periods = Vec::new();
    if heuristics.has(Heuristic::SpectralPeaks) {
        periods.extend(peaks.iter().map(|peak| peak.period));
    }
    if heuristics.has(Heuristic::PeriodMultiples) {
        for peak in peaks.iter().take(SUSPECTED_OVERTONES) {
            periods.extend(OVERTONE_ORDERS.map(|order| order * peak.period));
        }
    }
    periods
}
