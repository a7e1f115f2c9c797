//! The curves that the cases are built from.

use std::f64::consts::{PI, TAU};

pub fn wave(x: f64, period: f64) -> f64 {
    (TAU * x / period).sin()
}

pub fn step(x: f64, at: f64) -> f64 {
    f64::from(x > at)
}

pub fn bell(x: f64, centre: f64, width: f64) -> f64 {
    (-0.5 * ((x - centre) / width).powi(2)).exp()
}

pub fn lorentzian(x: f64, centre: f64, width: f64) -> f64 {
    1.0 / (1.0 + ((x - centre) / width).powi(2))
}

/// 10 sin(π u₁ u₂) + 20 (u₃ − ½)² + 10 u₄ + 5 u₅, with u = x / 10.
pub fn friedman(x: &[f64]) -> f64 {
    let u = |input: usize| x[input] / 10.0;
    10.0 * (PI * u(0) * u(1)).sin() + 20.0 * (u(2) - 0.5).powi(2) + 10.0 * u(3) + 5.0 * u(4)
}
