//! Summaries of samples, and seeded random numbers.

use super::Matrix;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// A named generator, so that a seed means the same in every release of `rand`.
pub type Random = Xoshiro256PlusPlus;

/// One of a seed's many independent streams.
pub fn random(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(
        seed.wrapping_mul(0xd134_2543_de82_ef95) ^ stream.wrapping_mul(0x2545_f491_4f6c_dd1d),
    )
}

pub fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

/// Standard normals. Each column has its own stream, so more columns leave the first ones as they were.
pub fn normals(rows: usize, columns: usize, seed: u64) -> Matrix {
    let stream = |j: usize| {
        let mut random = random(seed, j as u64);
        (0..rows).map(move |_| normal(&mut random))
    };
    Matrix::from_iterator(rows, columns, (0..columns).flat_map(stream))
}

/// 0..n in an order that depends on the seed alone.
pub fn shuffled(n: usize, seed: u64) -> Vec<usize> {
    let (mut order, mut random): (Vec<usize>, _) = ((0..n).collect(), random(seed, 0));
    for i in 1..n {
        order.swap(i, (random.random::<f64>() * (i + 1) as f64) as usize);
    }
    order
}

/// The mean, which for equal values is exactly that value; 0 for none.
pub fn mean(values: &[f64]) -> f64 {
    let first = values.first().copied().unwrap_or(0.0);
    first + values.iter().map(|value| value - first).sum::<f64>() / values.len().max(1) as f64
}

/// The root mean square distance from `centre`.
pub fn rms_about(values: &[f64], centre: f64) -> f64 {
    (values
        .iter()
        .map(|value| (value - centre).powi(2))
        .sum::<f64>()
        / values.len().max(1) as f64)
        .sqrt()
}

/// The standard deviation, dividing by n.
pub fn sd(values: &[f64]) -> f64 {
    rms_about(values, mean(values))
}

pub fn min_max(values: &[f64]) -> (f64, f64) {
    values
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), &value| {
            (min.min(value), max.max(value))
        })
}

/// The value with this share of the others below it. Reorders `values`, which must not be empty.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = (share * (values.len() - 1) as f64).round() as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// The positions of `values` in rising order; ties keep their order.
pub fn order(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}

/// The position of the largest value.
pub fn argmax(values: impl IntoIterator<Item = f64>) -> usize {
    values
        .into_iter()
        .enumerate()
        .fold((0, f64::NEG_INFINITY), |best, next| {
            if next.1 > best.1 { next } else { best }
        })
        .0
}

/// The correlation of a series with itself `lag` places on.
pub fn autocorrelation(values: &[f64], lag: usize) -> f64 {
    let centre = mean(values);
    let sum = |lag: usize| {
        values
            .iter()
            .zip(values.iter().skip(lag))
            .map(|(a, b)| (a - centre) * (b - centre))
            .sum::<f64>()
    };
    sum(lag) / sum(0).max(f64::MIN_POSITIVE)
}

/// Coordinate `axis` of point `index` of a sequence that fills the unit cube evenly.
pub fn low_discrepancy(index: usize, axis: usize) -> f64 {
    let is_prime = |n: &usize| {
        (2..)
            .take_while(|k| k * k <= *n)
            .all(|k| !n.is_multiple_of(k))
    };
    let prime = (2..).filter(is_prime).nth(axis).unwrap_or(2);
    (0.5 + index as f64 * (prime as f64).sqrt()).fract()
}
