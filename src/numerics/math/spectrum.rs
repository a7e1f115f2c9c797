//! Candidate periods of an unevenly sampled series, from its periodogram.

use super::linalg::{qr_triangle, solve_lower_transposed};
use super::stats::{min_max, quantile};
use super::{Matrix, column};
use realfft::RealFftPlanner;

const PADDING: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub period: f64,
    /// Power over the median power at nearby frequencies. Noise alone rarely passes 15.
    pub prominence: f64,
    power: f64,
}

/// Up to `count` peaks with periods above `shortest`: by turns the strongest and the most prominent.
pub fn peaks(x: &[f64], y: &[f64], shortest: f64, count: usize) -> Vec<Peak> {
    let (min, max) = min_max(x);
    let range = max - min;
    if x.len() < 6 || range <= 0.0 {
        return Vec::new();
    }
    // Rows go to the nearest of many bins, so one FFT serves any spacing.
    let cycles = (range / shortest).min(4.0 * x.len() as f64);
    let bins = ((32.0 * cycles) as usize)
        .next_power_of_two()
        .clamp(64, 1 << 19);
    let transform = RealFftPlanner::<f64>::new().plan_fft_forward(PADDING * bins);
    let (mut series, mut spectrum) = (transform.make_input_vec(), transform.make_output_vec());
    for (x, y) in x.iter().zip(detrended(x, y, min, range)) {
        series[((x - min) / range * bins as f64).round() as usize] += y;
    }
    if transform.process(&mut series, &mut spectrum).is_err() {
        return Vec::new();
    }
    let highest = ((PADDING as f64 * cycles) as usize + 2).min(spectrum.len());
    let power: Vec<f64> = spectrum[..highest]
        .iter()
        .map(|value| value.norm_sqr())
        .collect();
    let mut tops: Vec<usize> = (PADDING + 1..highest.saturating_sub(1))
        .filter(|&k| power[k] > power[k - 1] && power[k] >= power[k + 1])
        .collect();
    tops.sort_by(|&a, &b| power[b].total_cmp(&power[a]));
    let mut found: Vec<Peak> = tops
        .into_iter()
        .take(200)
        .map(|k| peak_at(&power, k, range))
        .collect();
    let mut chosen = Vec::new();
    while chosen.len() < count && !found.is_empty() {
        let by_power = chosen.len() % 2 == 0;
        let best = super::stats::argmax(found.iter().map(|peak| {
            if by_power {
                peak.power
            } else {
                peak.prominence
            }
        }));
        chosen.push(found.remove(best));
    }
    chosen
}

fn peak_at(power: &[f64], k: usize, range: f64) -> Peak {
    let (before, top, after) = (power[k - 1], power[k], power[k + 1]);
    let vertex = k as f64 + 0.5 * (before - after) / (before - 2.0 * top + after);
    let reach = (k / 2).clamp(6 * PADDING, 100 * PADDING);
    let background = quantile(
        &mut power[k.saturating_sub(reach).max(1)..power.len().min(k + reach)].to_vec(),
        0.5,
    );
    Peak {
        period: PADDING as f64 * range / vertex,
        prominence: top / background.max(f64::MIN_POSITIVE),
        power: top,
    }
}

/// What a least-squares quadratic leaves: a trend would bury the peaks.
fn detrended(x: &[f64], y: &[f64], min: f64, range: f64) -> Vec<f64> {
    let powers = Matrix::from_fn(x.len(), 3, |i, j| {
        (2.0 * (x[i] - min) / range - 1.0).powi(j as i32)
    });
    let y = Matrix::from_column_slice(y.len(), 1, y);
    let r = qr_triangle(&powers, &y);
    let weights = solve_lower_transposed(
        &r.view((0, 0), (3, 3)).transpose(),
        r.view((0, 3), (3, 1)).into_owned(),
    );
    column(&(y - powers * weights), 0)
        .iter()
        .map(|value| if value.is_finite() { *value } else { 0.0 })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::stats::{low_discrepancy, normals};
    use super::*;

    #[test]
    fn finds_a_period_under_a_trend_in_uneven_rows() {
        let x: Vec<f64> = (0..300)
            .map(|i| 1e9 + 100.0 * low_discrepancy(i, 0).powf(1.3))
            .collect();
        let wave = |x: f64| 0.5 * (x - 1e9) + (std::f64::consts::TAU * (x - 1e9) / 3.7).sin();
        let y: Vec<f64> = x
            .iter()
            .zip(normals(300, 1, 0).iter())
            .map(|(x, noise)| wave(*x) + 0.5 * noise)
            .collect();
        let best = peaks(&x, &y, 0.6, 3)[0];
        assert!(
            (best.period - 3.7).abs() < 0.02 && best.prominence > 30.0,
            "{best:?}"
        );
    }
}
