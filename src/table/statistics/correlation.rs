//! Pearson's correlation over the complete pairs:
//! r = Σ (a − ā)(b − b̄) / √(Σ (a − ā)² Σ (b − b̄)²).

use super::reduce::Extremes;
use super::scale::Scale;
use super::summary::Summary;
use std::ops::Range;

/// Dividing by an sd in this range can neither overflow nor vanish.
const SAFE_SD: Range<f64> = 1e-300..1e300;

/// Nothing if either side is constant.
pub fn correlation(a: &[f64], b: &[f64], summaries: [&Summary; 2]) -> Option<f64> {
    let [Some(z_a), Some(z_b)] = summaries.map(z_score) else {
        return over_complete_pairs(a, b);
    };
    // A column's rounding must not keep it from matching itself.
    if std::ptr::eq(a, b) {
        return Some(1.0);
    }
    let products: f64 = a.iter().zip(b).map(|(&a, &b)| z_a(a) * z_b(b)).sum();
    Some((products / (a.len() - 1) as f64).clamp(-1.0, 1.0))
}

/// The map z = (x − mean) / sd, for a column with no gaps.
fn z_score(summary: &Summary) -> Option<impl Fn(f64) -> f64> {
    let mean = summary.mean?;
    let sd = summary.sd?;
    let is_usable = summary.missing == 0 && SAFE_SD.contains(&sd);
    is_usable.then_some(move |value| (value - mean) * sd.recip())
}

/// With gaps, the means and sds are not those of the whole columns.
fn over_complete_pairs(a: &[f64], b: &[f64]) -> Option<f64> {
    let mut squares_a = 0.0;
    let mut squares_b = 0.0;
    let mut products = 0.0;
    for (a, b) in deviations(a, b)?.zip(deviations(b, a)?) {
        squares_a += a * a;
        squares_b += b * b;
        products += a * b;
    }
    let r = (products / (squares_a * squares_b).sqrt()).clamp(-1.0, 1.0);
    r.is_finite().then_some(r)
}

/// The scaled deviations from their mean of the values whose partner is present.
fn deviations<'a>(values: &'a [f64], partners: &'a [f64]) -> Option<impl Iterator<Item = f64>> {
    let paired = values
        .iter()
        .zip(partners)
        .filter(|(value, partner)| !value.is_nan() && !partner.is_nan())
        .map(|(value, _)| *value);
    let extremes = Extremes::of(paired.clone()).filter(|extremes| extremes.width() > 0.0)?;
    let scale = Scale::over(extremes);
    let scaled = paired.map(move |value| scale.apply(value));
    let mean = scaled.clone().sum::<f64>() / scaled.clone().count() as f64;
    Some(scaled.map(move |value| value - mean))
}
