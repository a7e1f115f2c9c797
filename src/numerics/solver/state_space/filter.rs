//! The Kalman filter (Särkkä and Solin, Applied Stochastic Differential Equations, chapter 10).
//!
//! The covariance is held as its excess E = P − P∞ over that of the stationary blocks. As their Q = P∞ − A P∞ Aᵀ,
//! the prediction of E needs no process noise for them. On dual numbers, the same code gives the derivatives.

use super::layout::Layout;
use super::places::Places;
use super::storage::{Square, Vector};
use super::system::{Discretised, System};
use crate::numerics::kernel::sde::{Real, dot};
use crate::numerics::math::vector::vectorised;
use std::ops::Range;

/// Rows are filtered this many at a time: enough to hide the dispatch, and few enough to stay in the first cache.
pub const BATCH: usize = 64;

/// The rows, in batches.
pub fn batches(rows: Range<usize>) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(BATCH)
        .map(move |start| start..end.min(start + BATCH))
}

/// The distribution of the state at `x`, given the rows so far.
pub struct FilterState<L: Layout, T: Real> {
    pub x: f64,
    /// m
    pub mean: Vector<L, T>,
    /// E
    pub excess: Square<L, T>,
}

impl<L: Layout, T: Real> Clone for FilterState<L, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self {
            x: self.x,
            mean: self.mean.clone(),
            excess: self.excess.clone(),
        }
    }
}

/// What one row did to the filter state.
pub struct Update<L: Layout, T: Real> {
    /// v
    pub innovation: T,
    /// S
    pub variance: T,
    /// K
    pub gain: Vector<L, T>,
}

/// Space for the results within one step.
struct Scratch<L: Layout, T: Real> {
    /// A m
    predicted_mean: Vector<L, T>,
    /// P h
    p_h: Vector<L, T>,
    /// E Aᵀ
    square: Square<L, T>,
}

impl<L: Layout, T: Real> FilterState<L, T> {
    /// Before any row.
    pub fn prior(system: &System<L, T>, x: f64) -> Self {
        Self {
            x,
            mean: system.layout.zero_vector(),
            excess: system.initial_excess(x),
        }
    }

    /// out = P h, the covariance of the state with h·z.
    #[inline(always)]
    pub fn covariance_times(&self, system: &System<L, T>, h: &[T], out: &mut [T]) {
        let stationary = &system.stationary_covariance;
        system.layout.sum_times(stationary, &self.excess, h, out);
    }

    /// P ← A P Aᵀ + Q, and the predicted mean m⁻ = A m.
    #[inline(always)]
    fn predict(
        &mut self,
        layout: &L,
        model: &Discretised<T>,
        k: usize,
        scratch: &mut Scratch<L, T>,
    ) {
        let transition = model.transition(layout, k);
        transition.times(&self.mean, &mut scratch.predicted_mean);
        L::transform(&transition, &mut self.excess, &mut scratch.square);
        if let Some(noise) = model.excess_noise(layout, k) {
            noise.add_to(&mut self.excess);
        }
    }

    /// For a reading y with noise variance R:
    ///
    /// ```text
    /// v = y − h·m⁻,   S = h·P h + R,   K = P h / S,   m ← m⁻ + K v,   P ← P − K S Kᵀ
    /// ```
    #[inline(always)]
    fn update(
        &mut self,
        scratch: &Scratch<L, T>,
        h: &[T],
        y: f64,
        noise: T,
        out: &mut Update<L, T>,
    ) {
        let p_h = &scratch.p_h[..h.len()];
        let innovation = T::from(y) - dot(h, &scratch.predicted_mean);
        let variance = dot(h, p_h) + noise;
        let precision = variance.recip();
        let predicted = &scratch.predicted_mean[..h.len()];
        let gain = &mut out.gain[..h.len()];
        let mean = &mut self.mean[..h.len()];
        for i in 0..h.len() {
            gain[i] = p_h[i] * precision;
            mean[i] = predicted[i] + gain[i] * innovation;
        }
        L::downdate(&mut self.excess, precision, p_h);
        out.innovation = innovation;
        out.variance = variance;
    }
}

/// Rows for the filter, in rising order of x.
#[derive(Clone, Copy)]
pub struct Readings<'a, T> {
    pub places: Places<'a>,
    pub y: &'a [f64],
    /// R
    pub noise: &'a [T],
}

impl<T> Readings<'_, T> {
    pub fn rows(self, rows: Range<usize>) -> Self {
        Self {
            places: self.places.rows(rows.clone()),
            y: &self.y[rows.clone()],
            noise: &self.noise[rows],
        }
    }
}

/// The record of the filter's way through some rows. It can be used again for the same system.
pub struct Pass<L: Layout, T: Real> {
    pub model: Discretised<T>,
    /// Those beyond `rows` are left from an earlier run.
    updates: Vec<Update<L, T>>,
    rows: usize,
}

impl<L: Layout, T: Real> Pass<L, T> {
    pub fn new() -> Self {
        Self {
            model: Discretised::new(),
            updates: Vec::new(),
            rows: 0,
        }
    }

    pub fn updates(&self) -> &[Update<L, T>] {
        &self.updates[..self.rows]
    }

    /// Makes room for the steps from `from` through the places, and discretises them.
    fn prepare(&mut self, system: &System<L, T>, from: f64, places: Places) {
        self.rows = places.len();
        while self.updates.len() < self.rows {
            self.updates.push(Update {
                innovation: T::ZERO,
                variance: T::ZERO,
                gain: system.layout.zero_vector(),
            });
        }
        system.discretise(from, places, &mut self.model);
    }

    /// Becomes the record of rows whose updates are known already.
    pub fn repeat(
        &mut self,
        system: &System<L, T>,
        from: f64,
        places: Places,
        known: &[Update<L, T>],
    ) {
        self.prepare(system, from, places);
        for (update, known) in self.updates.iter_mut().zip(known) {
            update.innovation = known.innovation;
            update.variance = known.variance;
            update.gain.copy_from_slice(&known.gain);
        }
    }

    /// Takes the state through these rows.
    pub fn run(
        &mut self,
        system: &System<L, T>,
        state: &mut FilterState<L, T>,
        readings: Readings<T>,
    ) {
        let layout = &system.layout;
        self.prepare(system, state.x, readings.places);
        let model = &self.model;
        let updates = &mut self.updates[..self.rows];
        vectorised! {
            // Local copies can live in registers.
            let mut current = state.clone();
            let mut scratch = Scratch {
                predicted_mean: layout.zero_vector(),
                p_h: layout.zero_vector(),
                square: layout.zero_square(),
            };
            for (k, update) in updates.iter_mut().enumerate() {
                let h = model.observation(layout, k);
                current.predict(layout, model, k, &mut scratch);
                current.covariance_times(system, h, &mut scratch.p_h);
                current.update(&scratch, h, readings.y[k], readings.noise[k], update);
            }
            *state = current;
        }
        if let Some(&last) = readings.places.x.last() {
            state.x = last;
        }
    }

    /// Moves the state on to one place, as by a row whose noise is infinite.
    pub fn advance(&mut self, system: &System<L, T>, state: &mut FilterState<L, T>, place: Places) {
        let uninformative = Readings {
            places: place,
            y: &[0.0],
            noise: &[T::from(f64::INFINITY)],
        };
        self.run(system, state, uninformative);
    }

    /// Filters other targets on the same rows, and replaces each by its innovation. As the gains do not depend on the
    /// targets, only the mean has to be followed: m ← A m, v = y − h·m, m ← m + K v.
    pub fn follow(&self, layout: &L, mean: &mut Vector<L, f64>, targets: &mut [f64]) {
        vectorised!(self.follow_inline(layout, mean, targets));
    }

    /// As [`Self::follow`], with each innovation divided by its sd.
    pub fn whiten(&self, layout: &L, mean: &mut Vector<L, f64>, targets: &mut [f64]) {
        self.follow(layout, mean, targets);
        for (target, update) in targets.iter_mut().zip(self.updates()) {
            *target /= update.variance.value().sqrt();
        }
    }

    #[inline(always)]
    fn follow_inline(&self, layout: &L, mean: &mut Vector<L, f64>, targets: &mut [f64]) {
        let mut current = mean.clone();
        let mut predicted = layout.zero_vector::<f64>();
        for (k, (target, update)) in targets.iter_mut().zip(self.updates()).enumerate() {
            let transition = self.model.transition(layout, k);
            transition.values_times(&current, &mut predicted);
            let innovation = *target - L::dot_values(self.model.observation(layout, k), &predicted);
            let parts = predicted.iter().zip(&*update.gain);
            for (mean, (predicted, gain)) in current.iter_mut().zip(parts) {
                *mean = predicted + gain.value() * innovation;
            }
            *target = innovation;
        }
        *mean = current;
    }
}
