//! Where chains propose to jump to: a mixture that is fitted to the density, with a guard of heavier tails.
//!
//! The guard is never refitted, so no mode is lost for want of early visits (Hesterberg, 1995). The fitted part grows
//! a component wherever it falls furthest short of the density (Raftery and Bao, 2010).

use super::draw::Draw;
use super::mixture::Mixture;
use crate::error::Result;
use crate::numerics::math::stats::argmax;
use crate::numerics::math::student::Student;
use crate::numerics::math::{Matrix, Vector};

/// The share of the jumps that go to the guard.
const GUARD_SHARE: f64 = 0.2;
/// The share of the guard that is spread over the whole plausible region, where a mode may have been missed.
const WIDE_SHARE: f64 = 0.25;
const GUARD_DOF: usize = 3;
/// A fitted component has as many degrees of freedom as dimensions, and this many more. With a fixed number, the radii of its
/// draws would vary ever more widely than a normal's.
const EXTRA_DOF: usize = 1;
/// A component is fitted only with this many effective draws for each number that describes it.
const DRAWS_PER_NUMBER: f64 = 2.0;
/// Each refit may add this many components,
const NEW_COMPONENTS: usize = 3;
/// and all of them together this many. Beyond that the proposal costs more than a small model's density.
const MOST_ADDED_COMPONENTS: usize = 12;
/// A new component starts with this weight, and this share of the scale of the one that it relieves.
const NEW_WEIGHT: f64 = 0.15;
const NEW_SCALE: f64 = 0.5;

/// A normal approximation to a part of the density.
#[derive(Clone)]
pub struct Approximation {
    pub centre: Vector,
    pub covariance: Matrix,
    /// Up to a constant that all parts share.
    pub log_mass: f64,
}

impl Approximation {
    fn student(&self, dof: usize) -> Result<Student> {
        Student::new(self.centre.clone(), &self.covariance, dof)
    }
}

pub struct Proposal {
    pub fitted: Mixture,
    guard: Mixture,
    /// The two together.
    pub(super) jumps: Mixture,
    pub(super) modes: usize,
}

impl Proposal {
    /// `wide` covers all that is plausible.
    pub fn new(modes: &[Approximation], wide: &Approximation) -> Result<Self> {
        let heaviest = &modes[argmax(modes.iter().map(|mode| mode.log_mass))];
        let mut fitted = Vec::new();
        let mut guards = Vec::new();
        for mode in modes {
            let mass = (mode.log_mass - heaviest.log_mass).exp().max(f64::EPSILON);
            fitted.push((mass, mode.student(mode.centre.len() + EXTRA_DOF)?));
            // The masses are rough, so the guard's are more even.
            guards.push((mass.powf(0.25), mode.student(GUARD_DOF)?));
        }
        let mut guards = Mixture::new(guards).parts(1.0 - WIDE_SHARE);
        guards.push((WIDE_SHARE, wide.student(GUARD_DOF)?));
        let fitted = Mixture::new(fitted);
        let guard = Mixture::new(guards);
        Ok(Self {
            jumps: guarded(&fitted, &guard),
            fitted,
            guard,
            modes: modes.len(),
        })
    }

    /// Fits it to draws, each of which counts as its `worth` of an independent one.
    pub(super) fn refit(&mut self, draws: &[&Draw], worth: &[f64]) -> Result<()> {
        let points: Vec<&Vector> = draws.iter().map(|draw| &draw.point).collect();
        let effective: f64 = worth.iter().sum();
        let d = points[0].len() as f64;
        let numbers = 1.0 + d + 0.5 * d * (d + 1.0);
        let affordable = (effective / (DRAWS_PER_NUMBER * numbers)) as usize;
        let present = self.fitted.components.len();
        let most = affordable.min(self.modes + MOST_ADDED_COMPONENTS);
        for _ in present..most.min(present + NEW_COMPONENTS) {
            let shortfall = |i: usize| {
                worth[i].ln() + draws[i].log_density - self.fitted.log_density(points[i])
            };
            let neglected = points[argmax((0..points.len()).map(shortfall))];
            self.add_component(neglected)?;
        }
        self.fitted = self.fitted.fitted_to(&points, worth)?;
        self.jumps = guarded(&self.fitted, &self.guard);
        Ok(())
    }

    fn add_component(&mut self, centre: &Vector) -> Result<()> {
        let nearest = &self.fitted.components[argmax(self.fitted.shares(centre))];
        let added = Student::new(centre.clone(), &(nearest.scale() * NEW_SCALE), nearest.dof)?;
        let mut parts = self.fitted.parts(1.0 - NEW_WEIGHT);
        parts.push((NEW_WEIGHT, added));
        self.fitted = Mixture::new(parts);
        Ok(())
    }
}

fn guarded(fitted: &Mixture, guard: &Mixture) -> Mixture {
    Mixture::new([fitted.parts(1.0 - GUARD_SHARE), guard.parts(GUARD_SHARE)].concat())
}
