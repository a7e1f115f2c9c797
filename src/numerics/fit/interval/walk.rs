//! One end of an interval: a walk along the profile, out from the estimate.
//!
//! The signed root z = √(2 (ℓ(θ̂) − ℓ(t))) is nearly straight in t (Bates and Watts 1988, section 6.1.2), so the secant
//! method finds where it meets the threshold in a few steps. A point under the threshold lies in the interval however it
//! was found. One over it counts only if the optimiser converged there.

use super::ends::{End, Interval};
use super::ridge::{Contour, Height, Landscape, Quantity, Summit};
use crate::error::Result;
use crate::numerics::math::Vector;
use std::cell::Cell;

/// The walk ends within this share of the threshold, and interpolates the rest.
const TOLERANCE: f64 = 5e-3;
/// A step is at most this many times the distance gone, so that it does not leap a valley.
const GROWTH: f64 = 2.0;
/// After a step that fails, the next is this share of it.
const RETREAT: f64 = 0.25;
/// A step stays this share of the bracket away from its ends.
const MARGIN: f64 = 0.02;
/// A jump in the profile, or the edge of its domain, is found to this share of the first step.
const RESOLUTION: f64 = 1e-9;
/// After this many steps in a row on one side of the threshold, the secant is misled, and the bracket is halved.
const PATIENCE: i32 = 2;
/// An end is open if, this many first steps away,
const FAR: f64 = 100.0;
/// a long step closes less than this share of what is left to the threshold,
const LEVELLED_OFF: f64 = 0.01;
/// and in any case this many first steps away.
const FARTHEST: f64 = 1e12;
const MOST_STEPS: usize = 200;

pub struct Walk<'a> {
    pub landscape: &'a Landscape,
    pub quantity: &'a Quantity<'a>,
    /// The least and the greatest value that the quantity can have. An end that gets there is open.
    pub limits: (f64, f64),
}

pub struct Outcome {
    pub end: End,
    /// The highest point that was seen, and how far it lies above the peak.
    pub highest: Vector,
    pub gain: f64,
}

#[derive(Clone)]
struct Station {
    /// From the estimate, in the walk's direction.
    distance: f64,
    theta: Vector,
    z: f64,
}

impl Station {
    /// On the line through it and another.
    fn theta_at(&self, distance: f64, other: &Self) -> Vector {
        let share = (distance - self.distance) / (other.distance - self.distance);
        &self.theta + (&other.theta - &self.theta) * share
    }

    /// The step to where that line has this z. Infinite if it does not rise.
    fn step_to(&self, z: f64, other: &Self) -> f64 {
        let slope = (other.z - self.z) / (other.distance - self.distance);
        if slope > 0.0 {
            (z - self.z) / slope
        } else {
            f64::INFINITY
        }
    }
}

/// The stations that the next step is chosen from.
struct Progress {
    /// The farthest under the threshold,
    inside: Station,
    /// the one before it,
    behind: Station,
    /// and the nearest over the threshold.
    outside: Option<Station>,
    /// How many steps in a row fell inside, or if negative outside.
    streak: i32,
    longest_step: f64,
}

impl Progress {
    /// The distance to try next, and a guess at θ there.
    fn next(&mut self, threshold: f64, first_step: f64) -> (f64, Vector) {
        let inside = &self.inside;
        // A long step can land on a lower ridge, so a station that the walk keeps creeping up to is tried again.
        if self.streak > PATIENCE
            && let Some(doubted) = self.outside.take()
        {
            self.streak = 0;
            return (
                doubted.distance,
                inside.theta_at(doubted.distance, &self.behind),
            );
        }
        let other = self.outside.as_ref().unwrap_or(&self.behind);
        let secant = inside.step_to(threshold, other);
        let width = other.distance - inside.distance;
        let step = match self.outside {
            None => secant.min(first_step.max(GROWTH * inside.distance)),
            Some(_) if self.streak.abs() >= PATIENCE => 0.5 * width,
            Some(_) => secant.clamp(MARGIN * width, (1.0 - MARGIN) * width),
        };
        let distance = inside.distance + step.min(self.longest_step);
        (distance, inside.theta_at(distance, other))
    }

    fn record(&mut self, station: Station, threshold: f64) {
        self.longest_step *= GROWTH;
        if station.z > threshold {
            self.streak = self.streak.min(0) - 1;
            self.outside = Some(station);
        } else {
            let was_bracketed = self.outside.is_some();
            self.streak = if was_bracketed {
                self.streak.max(0) + 1
            } else {
                0
            };
            self.behind = std::mem::replace(&mut self.inside, station);
        }
    }

    fn has_levelled_off(&self, threshold: f64, first_step: f64) -> bool {
        let Self { inside, behind, .. } = self;
        let is_flat = inside.z - behind.z < LEVELLED_OFF * (threshold - inside.z);
        let was_long_step = inside.distance >= GROWTH * behind.distance;
        let gone = inside.distance / first_step;
        self.outside.is_none() && (gone > FARTHEST || (gone > FAR && was_long_step && is_flat))
    }
}

impl Walk<'_> {
    /// `direction` is −1 for the lower end, and 1 for the upper.
    pub fn towards(&self, direction: f64, height: &mut Height) -> Result<Outcome> {
        let peak = &self.landscape.peak;
        let mut outcome = Outcome {
            end: End::Unknown,
            highest: peak.clone(),
            gain: 0.0,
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
        outcome.end = self.find_end(direction, &mut relative_height, &has_time)?;
        Ok(outcome)
    }

    fn find_end(
        &self,
        direction: f64,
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
        let end_at = |distance: f64| Ok(End::at(estimate + direction * distance));
        let mut progress = self.set_out(direction);
        let first_step = -progress.behind.distance;
        let resolution = (RESOLUTION * first_step).max(8.0 * f64::EPSILON * estimate.abs());

        for _ in (0..MOST_STEPS).take_while(|_| has_time()) {
            let from = progress.inside.distance;
            let is_endless = room.is_infinite() && progress.has_levelled_off(threshold, first_step);
            if is_endless || from >= room - resolution {
                return Ok(End::Open);
            }
            let (wanted, guess) = progress.next(threshold, first_step);
            let distance = wanted.min(room);
            let contour = Contour {
                landscape: self.landscape,
                quantity: self.quantity,
                target: estimate + direction * distance,
                distance,
            };
            let summit = contour.summit([&guess, &progress.inside.theta], height)?;
            let is_last_step = distance - from < resolution;
            let is_sound = |summit: &Summit| summit.converged || signed_root(summit) <= threshold;
            let summit = match summit {
                Some(summit) if is_sound(&summit) => summit,
                Some(_) if is_last_step => break,
                None if is_last_step => return end_at(from),
                _ => {
                    progress.longest_step = RETREAT * (distance - from);
                    continue;
                }
            };
            let station = Station {
                distance,
                z: signed_root(&summit),
                theta: summit.theta,
            };
            if summit.converged && (station.z / threshold - 1.0).abs() < TOLERANCE {
                let most = MARGIN * distance;
                let rest = station.step_to(threshold, &progress.inside);
                return end_at((distance + rest.clamp(-most, most)).min(room));
            }
            if is_last_step && station.z > threshold {
                return end_at(from);
            }
            progress.record(station, threshold);
        }
        Ok(End::Unknown)
    }

    /// Behind the estimate stands the other end as a quadratic ℓ would have it, so the first step is to Wald's end.
    fn set_out(&self, direction: f64) -> Progress {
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
        Progress {
            inside: Station {
                distance: 0.0,
                theta: landscape.peak.clone(),
                z: 0.0,
            },
            behind,
            outside: None,
            streak: 0,
            longest_step: f64::INFINITY,
        }
    }
}

fn signed_root(summit: &Summit) -> f64 {
    (-2.0 * summit.height).max(0.0).sqrt()
}

/// Both ends, and the outcome that saw the higher point.
pub fn both_ways(mut walk: impl FnMut(f64) -> Result<Outcome>) -> Result<(Interval, Outcome)> {
    let down = walk(-1.0)?;
    let up = walk(1.0)?;
    let interval = Interval {
        lower: down.end,
        upper: up.end,
    };
    Ok((interval, if down.gain > up.gain { down } else { up }))
}
