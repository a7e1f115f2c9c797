//! The ends of an interval: a walk each way along the profile, out from the estimate.
//!
//! The signed root z = √(2 (ℓ(θ̂) − ℓ(t))) is nearly straight in t (Bates and Watts 1988, section 6.1.2), so the secant
//! method finds where it meets the threshold in a few steps. A point under the threshold lies in the interval however it
//! was found, and so is a witness for every other quantity too. One over it counts only if the optimiser converged there.

use super::ends::{End, Interval};
use super::ridge::{Contour, Height, Landscape, Quantity, Summit};
use super::route::{Route, Station};
use crate::error::Result;
use crate::numerics::math::Vector;
use std::cell::Cell;

/// The walk ends within this share of the threshold, and interpolates the rest,
const TOLERANCE: f64 = 5e-3;
/// up to this share of the distance.
const LONGEST_INTERPOLATION: f64 = 0.02;
/// A jump in the profile, or the edge of its domain, is found to this share of the first step.
const RESOLUTION: f64 = 1e-9;
/// An end is open if the profile has levelled off this many first steps away. Much farther, exponentials overflow.
const FAR: f64 = 8.0;
const MOST_STEPS: usize = 200;

pub struct Walk<'a> {
    pub landscape: &'a Landscape,
    pub quantity: &'a Quantity<'a>,
    /// The least and the greatest value that the quantity can have. An end that gets there is open.
    pub limits: (f64, f64),
    /// Points that may be under the threshold, on this ridge or another. The walk sets out from the farthest that is.
    pub witnesses: &'a [Vector],
}

pub struct Outcome {
    pub interval: Interval,
    /// The highest point that was seen, and how far it lies above the peak.
    pub highest: Vector,
    pub gain: f64,
    /// Points that were found to be under the threshold.
    pub witnesses: Vec<Vector>,
}

impl Walk<'_> {
    pub fn both_ways(&self, height: &mut Height) -> Result<Outcome> {
        let peak = &self.landscape.peak;
        let mut outcome = Outcome {
            interval: Interval::UNKNOWN,
            highest: peak.clone(),
            gain: 0.0,
            witnesses: Vec::new(),
        };
        let top = match height(peak) {
            Ok(local) => local.value,
            Err(error) if error.is_cancelled() => return Err(error),
            Err(_) => return Ok(outcome),
        };
        let evaluations = Cell::new(0);
        let mut relative_height = |theta: &Vector| {
            evaluations.set(evaluations.get() + 1);
            let mut local = height(theta)?;
            local.value -= top;
            if local.value > outcome.gain {
                outcome.gain = local.value;
                outcome.highest = theta.clone();
            }
            Ok(local)
        };
        let has_time = || evaluations.get() < self.landscape.most_evaluations;
        let Interval { lower, upper } = &mut outcome.interval;
        for (direction, end) in [(-1.0, lower), (1.0, upper)] {
            evaluations.set(0);
            let mut route = self.set_out(direction, &mut relative_height);
            *end = self.find_end(direction, &mut route, &mut relative_height, &has_time)?;
            outcome.witnesses.extend(route.into_witnesses());
        }
        Ok(outcome)
    }

    /// `direction` is −1 for the lower end, and 1 for the upper. Heights are from the peak's.
    fn find_end(
        &self,
        direction: f64,
        route: &mut Route,
        height: &mut Height,
        has_time: &dyn Fn() -> bool,
    ) -> Result<End> {
        let threshold = self.landscape.threshold;
        let (estimate, _) = (self.quantity)(&self.landscape.peak);
        let limit = if direction < 0.0 {
            self.limits.0
        } else {
            self.limits.1
        };
        let room = (limit - estimate) * direction;
        let resolution = (RESOLUTION * route.first_step).max(8.0 * f64::EPSILON * estimate.abs());
        let end_at = |distance: f64| {
            let value = estimate + direction * distance;
            let is_zero = value.abs() < 10.0 * resolution;
            Ok(End::at(if is_zero { 0.0 } else { value }))
        };

        for _ in (0..MOST_STEPS).take_while(|_| has_time()) {
            let from = route.farthest().distance;
            if from >= room - resolution || (room.is_infinite() && route.has_levelled_off(FAR)) {
                return Ok(End::Open);
            }
            let (wanted, guess) = route.next();
            let distance = wanted.min(room);
            let contour = Contour {
                landscape: self.landscape,
                quantity: self.quantity,
                target: estimate + direction * distance,
                distance,
            };
            let summit = contour.summit([&guess, &route.farthest().theta], height)?;
            let is_last_step = distance - from < resolution.max(RESOLUTION * from);
            let is_sound =
                |summit: &Summit| summit.converged || signed_root(summit.height) <= threshold;
            let summit = match summit {
                Some(summit) if is_sound(&summit) => summit,
                Some(_) if is_last_step => break,
                // On a plateau, it is the arithmetic that has given out.
                None if is_last_step && route.has_levelled_off(1.0) => return Ok(End::Open),
                None if is_last_step => return end_at(from),
                _ => {
                    route.record_failure(distance);
                    continue;
                }
            };
            let station = Station {
                distance,
                z: signed_root(summit.height),
                theta: summit.theta,
            };
            if summit.converged && (station.z / threshold - 1.0).abs() < TOLERANCE {
                let most = LONGEST_INTERPOLATION * distance;
                let rest = station.step_to(threshold, route.farthest());
                return end_at((distance + rest.clamp(-most, most)).min(room));
            }
            if is_last_step && station.z > threshold {
                return end_at(from);
            }
            route.record(station);
        }
        Ok(End::Unknown)
    }

    /// The first step is to Wald's end, unless a witness is known.
    fn set_out(&self, direction: f64, height: &mut Height) -> Route {
        let landscape = self.landscape;
        let (estimate, gradient) = (self.quantity)(&landscape.peak);
        let along = &landscape.covariance * &gradient;
        let sd = gradient.dot(&along).sqrt();
        let by_units = gradient.component_mul(&landscape.units).norm();
        let mut behind = Station {
            distance: -landscape.critical_value * sd,
            theta: &landscape.peak - along * (direction * landscape.critical_value / sd),
            z: -landscape.threshold,
        };
        // On a plateau the standard error is no guide.
        if !sd.is_normal() || sd > by_units {
            let mut sizes = [by_units, estimate.abs()].into_iter();
            behind.distance = -sizes.find(|size| size.is_normal()).unwrap_or(1.0);
            behind.theta = landscape.peak.clone();
        }
        let mut route = Route::new(&landscape.peak, behind);

        let distance = |theta: &Vector| ((self.quantity)(theta).0 - estimate) * direction;
        let mut ahead: Vec<(f64, &Vector)> = (self.witnesses.iter())
            .map(|theta| (distance(theta), theta))
            .filter(|(distance, _)| distance.is_normal() && *distance > 0.0)
            .collect();
        ahead.sort_by(|a, b| b.0.total_cmp(&a.0));
        let witness = ahead.into_iter().find_map(|(distance, theta)| {
            let z = signed_root(height(theta).ok()?.value);
            let theta = theta.clone();
            (z < landscape.threshold).then_some(Station { distance, theta, z })
        });
        if let Some(station) = witness {
            route.record(station);
        }
        route
    }
}

fn signed_root(height: f64) -> f64 {
    (-2.0 * height).max(0.0).sqrt()
}
