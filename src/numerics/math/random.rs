//! Seeded random numbers, and a sequence that is more even than random.

use super::matrix::{Matrix, column_mut};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// A named generator, so that a seed means the same in every release of `rand`.
pub type Random = Xoshiro256PlusPlus;

/// One of a seed's many independent streams.
pub fn random(seed: u64, stream: u64) -> Random {
    // Large odd multipliers, so that small seeds and small stream numbers do not collide.
    let seed = seed.wrapping_mul(0xd134_2543_de82_ef95);
    let stream = stream.wrapping_mul(0x2545_f491_4f6c_dd1d);
    Random::seed_from_u64(seed ^ stream)
}

/// A standard normal.
pub fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

/// Standard normals. Each column has its own stream, so more columns leave the first ones as they were.
pub fn normals(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut draws = Matrix::zeros(rows, columns);
    for j in 0..columns {
        let mut stream = random(seed, j as u64);
        column_mut(&mut draws, j).fill_with(|| normal(&mut stream));
    }
    draws
}

/// 0..n in an order that depends on the seed alone, by the Fisher–Yates shuffle.
pub fn shuffled(n: usize, seed: u64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..n).collect();
    let mut stream = random(seed, 0);
    for i in 1..n {
        let j = (stream.random::<f64>() * (i + 1) as f64) as usize;
        order.swap(i, j);
    }
    order
}

/// Coordinate `axis` of point `index` of Richtmyer's sequence, which fills the unit cube evenly:
/// the fractional part of ½ + index·√p, with another prime p for each axis.
pub fn low_discrepancy(index: usize, axis: usize) -> f64 {
    let prime = (2..).filter(|&n| is_prime(n)).nth(axis).unwrap_or(2);
    (0.5 + index as f64 * (prime as f64).sqrt()).fract()
}

fn is_prime(n: usize) -> bool {
    (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_draws_leave_the_first_ones_as_they_were() {
        assert_eq!(normals(9, 5, 3).view((0, 0), (4, 2)), normals(4, 2, 3));
        assert_ne!(normals(4, 2, 3), normals(4, 2, 4));
    }

    #[test]
    fn a_shuffle_is_a_permutation() {
        let mut order = shuffled(100, 7);
        assert!(!order.is_sorted());
        order.sort_unstable();
        assert!(order.into_iter().eq(0..100));
    }

    #[test]
    fn each_axis_steps_by_the_root_of_its_prime() {
        for (axis, prime) in [2.0, 3.0, 5.0, 7.0, 11.0].into_iter().enumerate() {
            assert_eq!(low_discrepancy(1, axis), (0.5 + f64::sqrt(prime)).fract());
        }
    }
}
