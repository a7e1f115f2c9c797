//! What every question starts from: the predictor, seen along one slice of the inputs.

use super::answer::Answer;
use crate::error::{Result, Warning};
use crate::numerics::data::{Data, Slice, Variable};
use crate::numerics::marginal::Marginals;
use crate::numerics::math::{Vector, spaced};
use crate::numerics::param::{Param, Role};
use crate::numerics::predict::extrapolation::extrapolation;
use crate::numerics::predict::predictor::{Prediction, Predictor};
use std::ops::RangeInclusive;

/// The curve's finest detail is taken to be no coarser than this share of the data's range.
const COARSEST_DETAIL: f64 = 0.1;
/// A cycle can change much within this share of its period.
const DETAIL_OF_PERIOD: f64 = 0.125;
/// A search of the whole range looks at this many points for each detail, within these limits.
const POINTS_PER_DETAIL: f64 = 6.0;
const GRID_SIZES: RangeInclusive<usize> = 1000..=20_000;

/// Positions are values of the slice's moving input, in its own units.
pub struct Asker<'a> {
    pub predictor: &'a Predictor,
    pub data: &'a Data,
    /// y less the fitted curve at each row.
    pub residuals: &'a [f64],
    pub slice: &'a Slice,
    /// The share of the probability that each interval holds.
    pub level: f64,
    pub seed: u64,
}

impl Asker<'_> {
    pub(super) fn input(&self) -> &Variable {
        &self.data.inputs[self.slice.along]
    }

    pub(super) fn predict(&self, positions: &[f64]) -> Result<Vec<Prediction>> {
        self.predictor
            .predict_at(&self.slice.points(positions), self.level)
    }

    pub(super) fn means(&self, positions: &[f64]) -> Result<Vec<f64>> {
        self.predictor.means_at(&self.slice.points(positions))
    }

    pub(super) fn extrapolation(&self, positions: &[f64]) -> Option<Warning> {
        extrapolation(self.data, &self.slice.points(positions))
    }

    /// Positions that are evenly spaced on the model's scale.
    pub(super) fn spaced(&self, from: f64, to: f64, count: usize) -> Vec<f64> {
        let input = self.input();
        let on_model_scale = spaced(input.to_model(from), input.to_model(to), count);
        on_model_scale
            .into_iter()
            .map(|x| input.to_natural(x))
            .collect()
    }

    /// The shortest distance over which any member's curve can change much, on the model's scale.
    pub(super) fn detail(&self) -> f64 {
        let along = self.slice.along;
        let params = self
            .predictor
            .models()
            .flat_map(|model| model.kernel.params());
        let distances =
            params.filter(|param| param.role.is_distance() && param.input == Some(along));
        let detail = |param: &Param| match param.role {
            Role::Period => DETAIL_OF_PERIOD * param.value,
            _ => param.value,
        };
        let coarsest = COARSEST_DETAIL * self.data.extents[along].range();
        distances.map(detail).fold(coarsest, f64::min)
    }

    /// Positions over the data's range, close enough to show every wiggle.
    pub(super) fn grid(&self) -> Vec<f64> {
        let (from, to) = self.data.span(self.slice.along);
        let range = self.data.extents[self.slice.along].range();
        let wanted = (POINTS_PER_DETAIL * range / self.detail()) as usize;
        self.spaced(
            from,
            to,
            wanted.clamp(*GRID_SIZES.start(), *GRID_SIZES.end()),
        )
    }

    /// Σ coefficientᵢ · f(positionᵢ), where the coefficients have the input's unit to `input_power`.
    pub(super) fn linear_functional(
        &self,
        name: &str,
        input_power: i32,
        positions: &[f64],
        coefficients: Vec<f64>,
    ) -> Result<Answer> {
        let points = self.slice.points(positions);
        let distribution = self
            .predictor
            .linear_functional(&points, &Vector::from(coefficients))?;
        let interval = distribution.intervals(self.level);
        let answer = Answer {
            input_power,
            ..Answer::new(name, distribution.mean(0))
        };
        let answer = answer.with_sd(distribution.variance(0).sqrt());
        Ok(answer.with_interval(interval.lower[0], interval.upper[0]))
    }

    /// An answer that is a value of this input.
    pub(super) fn position_on(&self, input: usize, value: f64) -> Answer {
        Answer {
            input: Some(input),
            ..Answer::new(&self.data.inputs[input].name, value)
        }
    }

    pub(super) fn position(&self, value: f64) -> Answer {
        self.position_on(self.slice.along, value)
    }
}
