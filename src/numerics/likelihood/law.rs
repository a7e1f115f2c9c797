//! A family of counts at one dispersion, averaged over a normal belief about the curve.
//!
//! Every integral is by the trapezoidal rule, which converges exponentially for smooth integrands that vanish at both
//! ends (Trefethen and Weideman 2014). Unlike a Gauss–Hermite rule, it stays accurate when the belief is far wider than
//! the likelihood's bend.

use super::counting::{Counting, LogMass};
use super::tilted::{Normal, Tilted};
use crate::numerics::data::{Count, Transform};
use crate::numerics::math::distribution::{normal_cdf, normal_density};
use std::f64::consts::TAU;

/// A step is this share of the integrand's width, which leaves an error of a few parts in 10¹¹ for a normal one,
const STEP_IN_SDS: f64 = 0.9;
/// and at most this on the scale of the link, over which eᶠ bends.
const WIDEST_STEP: f64 = 0.5;
/// a: within this distance of a bend, the nodes under a wide belief are about evenly spaced.
const EVEN_STRETCH: f64 = 4.0;
/// A sum ends where its terms have fallen to this.
const NEGLIGIBLE: f64 = 1e-9;
/// That is this many sds from a normal's centre.
const REACH_IN_SDS: f64 = 6.5;
/// A belief whose variance is a smaller share of the likelihood's is taken as certain.
const CERTAIN: f64 = 1e-11;
/// Added to w², so that the nodes for a vast count are still different numbers.
const SHARPEST_FALL: f64 = 1e-18;
/// The nodes are centred to within this many sds of the mode.
const MODE_TOLERANCE: f64 = 0.1;
const MOST_MODE_STEPS: usize = 200;

#[derive(Clone, Copy)]
pub struct Law {
    pub family: &'static dyn Counting,
    pub dispersion: f64,
}

/// Sums over nodes of w, w d, w d², w ℓ′, w ℓ′² and −w ℓ″, where d is the distance from the mode.
#[derive(Default)]
struct Sums {
    mass: f64,
    distance: f64,
    square: f64,
    slope: f64,
    squared_slope: f64,
    curvature: f64,
}

impl Sums {
    fn add(&mut self, weight: f64, distance: f64, at: LogMass) {
        self.mass += weight;
        self.distance += weight * distance;
        self.square += weight * distance * distance;
        self.slope += weight * at.slope;
        self.squared_slope += weight * at.slope * at.slope;
        self.curvature += weight * at.curvature;
    }
}

/// The nodes about a mode. Under a wide belief they are f = bend + a sinh(u) for evenly spaced u, which are close where the
/// likelihood bends and ever sparser away from there.
struct Grid {
    mode: f64,
    /// None if the nodes are evenly spaced in f.
    bend: Option<f64>,
    /// In f or in u.
    step: f64,
}

struct Node {
    f: f64,
    /// The stretch of f that it stands for.
    step: f64,
}

impl Grid {
    /// `width` is that of the integrand at its mode, and `sd` that of the belief.
    fn new(mode: f64, width: f64, bend: f64, sd: f64) -> Self {
        let step = STEP_IN_SDS * width;
        if step <= WIDEST_STEP || (mode - bend).abs() > REACH_IN_SDS * sd {
            return Self {
                mode,
                bend: None,
                step,
            };
        }
        let step = (WIDEST_STEP / EVEN_STRETCH).min(step / EVEN_STRETCH.hypot(mode - bend));
        Self {
            mode,
            bend: Some(bend),
            step,
        }
    }

    /// Node 0 is the mode.
    fn node(&self, index: i32) -> Node {
        let offset = f64::from(index) * self.step;
        let Some(bend) = self.bend else {
            return Node {
                f: self.mode + offset,
                step: self.step,
            };
        };
        let from_bend =
            EVEN_STRETCH * (((self.mode - bend) / EVEN_STRETCH).asinh() + offset).sinh();
        Node {
            f: bend + from_bend,
            step: self.step * EVEN_STRETCH.hypot(from_bend),
        }
    }
}

impl Law {
    pub fn link(self) -> Transform {
        self.family.link()
    }

    fn log_mass(self, count: Count, f: f64) -> LogMass {
        self.family.log_mass(self.dispersion, count, f)
    }

    pub fn tilted(self, count: Count, belief: Normal) -> Tilted {
        let constant = self.family.log_constant(self.dispersion, count);
        let Normal { mean, variance } = belief;
        if variance < CERTAIN * count.link_variance() {
            let at = self.log_mass(count, mean);
            return Tilted {
                log_mass: constant + at.value,
                slope: at.slope,
                precision: at.curvature,
            };
        }
        let mode = self.mode(count, belief);
        let peak = self.log_mass(count, mode);
        let log_weight = |f: f64, at: LogMass| at.value - 0.5 * (f - mean).powi(2) / variance;
        let log_peak = log_weight(mode, peak);
        let width = (peak.curvature + variance.recip()).powf(-0.5);
        let grid = Grid::new(mode, width, self.centre(count, 0.5), variance.sqrt());

        let mut sums = Sums::default();
        sums.add(grid.node(0).step, 0.0, peak);
        for direction in [-1, 1] {
            for node in (1..).map(|index| grid.node(direction * index)) {
                let at = self.log_mass(count, node.f);
                let height = (log_weight(node.f, at) - log_peak).exp();
                if height < NEGLIGIBLE || !height.is_finite() {
                    break;
                }
                sums.add(height * node.step, node.f - mode, at);
            }
        }

        let log_mass = constant + log_peak + (sums.mass / (TAU * variance).sqrt()).ln();
        // Each form of the moments loses its digits where the other keeps them.
        if variance * peak.curvature < 1.0 {
            let slope = sums.slope / sums.mass;
            let curvature = (sums.curvature - sums.squared_slope) / sums.mass + slope * slope;
            let precision = curvature / (1.0 - variance * curvature);
            return Tilted {
                log_mass,
                slope,
                precision,
            };
        }
        let offset = sums.distance / sums.mass;
        let own_variance = sums.square / sums.mass - offset * offset;
        Tilted {
            log_mass,
            slope: (mode + offset - mean) / variance,
            precision: own_variance.recip() - variance.recip(),
        }
    }

    /// Newton's method, which bisects whenever a step would leave the bracket.
    fn mode(self, count: Count, belief: Normal) -> f64 {
        let share = belief.variance / (belief.variance + count.link_variance());
        let mut f = belief.mean + share * (self.centre(count, 0.5) - belief.mean);
        let mut bracket = [f64::NEG_INFINITY, f64::INFINITY];
        for taken in 0..MOST_MODE_STEPS {
            let at = self.log_mass(count, f);
            let slope = at.slope - (f - belief.mean) / belief.variance;
            let curvature = at.curvature + belief.variance.recip();
            if slope * slope < MODE_TOLERANCE.powi(2) * curvature {
                return f + (slope / curvature).clamp(-WIDEST_STEP, WIDEST_STEP);
            }
            bracket[usize::from(slope < 0.0)] = f;
            let longest = 2.0 + taken as f64;
            f += (slope / curvature).clamp(-longest, longest);
            if !(bracket[0] < f && f < bracket[1]) {
                f = bracket[0].midpoint(bracket[1]);
            }
        }
        f
    }

    /// The link of the count with `more` events, and with the rest of one more trial as failures.
    fn centre(self, count: Count, more: f64) -> f64 {
        let padded = Count {
            events: count.events + more,
            trials: count.trials + 1.0,
        };
        self.link().forward(padded.reading())
    }

    /// P(K ≤ k) = ∫ F(k | f) N(f | m, v) df.
    ///
    /// F falls from 1 to 0 about some c, over some width w. The like fall Φ((c − f)/w) has an integral in closed form,
    /// so only the difference of the two is summed, which vanishes on both sides of c.
    pub fn cdf(self, count: Count, belief: Normal) -> f64 {
        if count.events < 0.0 || count.events >= count.trials {
            return f64::from(count.events >= 0.0);
        }
        let exact = |f: f64| self.family.cdf(self.dispersion, count, f);
        let Normal { mean, variance } = belief;
        let fall_variance = (count.events + 1.0).recip()
            + (count.trials - count.events).recip()
            + self.dispersion
            + SHARPEST_FALL;
        if variance < CERTAIN * fall_variance || !(mean + variance).is_finite() {
            return exact(mean);
        }
        let centre = self.centre(count, 1.0);
        let width = fall_variance.sqrt();
        let sd = variance.sqrt();
        let step = (STEP_IN_SDS * sd * width / sd.hypot(width)).min(WIDEST_STEP);
        let start = centre.clamp(mean - REACH_IN_SDS * sd, mean + REACH_IN_SDS * sd);

        let mut sum = 0.0;
        for (first, direction) in [(0, step), (1, -step)] {
            for f in (first..).map(|node| start + f64::from(node) * direction) {
                let z = (f - mean) / sd;
                let difference = exact(f) - normal_cdf((centre - f) / width);
                sum += difference * normal_density(z);
                let is_past_fall =
                    (f - centre).abs() > REACH_IN_SDS * width && difference.abs() < NEGLIGIBLE;
                if is_past_fall || z * direction.signum() > REACH_IN_SDS || sum.is_nan() {
                    break;
                }
            }
        }
        (normal_cdf((centre - mean) / sd.hypot(width)) + sum * step / sd).clamp(0.0, 1.0)
    }
}
