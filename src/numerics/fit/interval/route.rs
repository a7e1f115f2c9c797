//! Where a walk along a profile goes next: outwards by the secant method until it is over the threshold, then within
//! that bracket.

use crate::numerics::math::Vector;

/// A step is at most this many times the distance gone, so that it does not leap a valley.
const GROWTH: f64 = 2.0;
/// After a step that fails, the next is this share of it.
const RETREAT: f64 = 0.25;
/// A step stays this share of the bracket away from its ends.
const MARGIN: f64 = 0.02;
/// After this many steps in a row on one side of the threshold, the secant is misled, and the bracket is halved.
const PATIENCE: i32 = 2;
/// A profile has levelled off once the second half of the way has closed less than this share of what is left.
const LEVELLED_OFF: f64 = 0.01;

#[derive(Clone)]
pub struct Station {
    /// From the estimate, in the walk's direction.
    pub distance: f64,
    pub theta: Vector,
    pub z: f64,
}

impl Station {
    /// On the line through it and another.
    fn theta_at(&self, distance: f64, other: &Self) -> Vector {
        let share = (distance - self.distance) / (other.distance - self.distance);
        &self.theta + (&other.theta - &self.theta) * share
    }

    /// The step to where that line has this z. Infinite if it does not rise.
    pub fn step_to(&self, z: f64, other: &Self) -> f64 {
        let slope = (other.z - self.z) / (other.distance - self.distance);
        if slope > 0.0 {
            (z - self.z) / slope
        } else {
            f64::INFINITY
        }
    }
}

pub struct Route {
    threshold: f64,
    pub first_step: f64,
    /// Those under the threshold, the farthest last. The first stands behind the estimate, and only sets the first step.
    inside: Vec<Station>,
    /// The nearest over the threshold.
    outside: Option<Station>,
    /// How many steps in a row within a bracket fell under the threshold, or if negative over it.
    streak: i32,
    longest_step: f64,
}

impl Route {
    /// `behind` is the other end, as a quadratic would have it.
    pub fn new(peak: &Vector, behind: Station) -> Self {
        let estimate = Station {
            distance: 0.0,
            theta: peak.clone(),
            z: 0.0,
        };
        Self {
            threshold: -behind.z,
            first_step: -behind.distance,
            inside: vec![behind, estimate],
            outside: None,
            streak: 0,
            longest_step: f64::INFINITY,
        }
    }

    pub fn farthest(&self) -> &Station {
        &self.inside[self.inside.len() - 1]
    }

    /// The distance to try next, and a guess at θ there.
    pub fn next(&mut self) -> (f64, Vector) {
        let [behind, inside] = [2, 1].map(|back| &self.inside[self.inside.len() - back]);
        // A long step can land on a lower ridge, so a station that the walk keeps creeping up to is tried again.
        if self.streak > PATIENCE
            && let Some(doubted) = self.outside.take()
        {
            self.streak = 0;
            return (doubted.distance, inside.theta_at(doubted.distance, behind));
        }
        let other = self.outside.as_ref().unwrap_or(behind);
        let secant = inside.step_to(self.threshold, other);
        let width = other.distance - inside.distance;
        let step = match self.outside {
            None => secant.min(self.first_step.max(GROWTH * inside.distance)),
            Some(_) if self.streak.abs() >= PATIENCE => 0.5 * width,
            Some(_) => secant.max(MARGIN * width).min((1.0 - MARGIN) * width),
        };
        let distance = inside.distance + step.min(self.longest_step);
        (distance, inside.theta_at(distance, other))
    }

    pub fn record(&mut self, station: Station) {
        self.longest_step *= GROWTH;
        if station.z > self.threshold {
            self.streak = self.streak.min(0) - 1;
            self.outside = Some(station);
            return;
        }
        self.outside
            .take_if(|outside| outside.distance <= station.distance);
        self.streak = match self.outside {
            Some(_) => self.streak.max(0) + 1,
            None => 0,
        };
        self.inside.push(station);
    }

    pub fn record_failure(&mut self, distance: f64) {
        self.longest_step = RETREAT * (distance - self.farthest().distance);
    }

    /// Whether it has gone at least this many first steps, and has stopped rising towards the threshold.
    pub fn has_levelled_off(&self, first_steps: f64) -> bool {
        let farthest = self.farthest();
        let is_half_way = |station: &&Station| station.distance <= 0.5 * farthest.distance;
        let half_way = self.inside.iter().rfind(is_half_way).unwrap_or(farthest);
        self.outside.is_none()
            && farthest.distance > first_steps * self.first_step
            && farthest.z - half_way.z < LEVELLED_OFF * (self.threshold - farthest.z)
    }

    /// θ at the stations beyond the estimate that are under the threshold.
    pub fn into_witnesses(self) -> Vec<Vector> {
        let beyond = self
            .inside
            .into_iter()
            .filter(|station| station.distance > 0.0);
        beyond.map(|station| station.theta).collect()
    }
}
