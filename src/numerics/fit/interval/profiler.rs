//! A fit's own log likelihood, with its priors, as something to profile: its threshold, its cost and its shape.
//!
//! Where p values and the size of the noise are learned from n rows, an end lies at a fall of (n/2) ln(1 + t²/(n − p)),
//! for the critical value t of Student's distribution. That is the F test on the sum of squares, and is exact for a
//! formula that is linear in its parameters (Bates and Watts 1988, section 6.1). For known noise the fall is z²/2.

use super::ends::Interval;
use super::linearity::bend;
use super::ridge::{Landscape, Quantity};
use super::walk::{Outcome, Walk};
use crate::error::{Message, Remedy, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::tuning::OptimumValues;
use crate::numerics::inference::{NoiseEstimate, Options, population};
use crate::numerics::kernel::Basis;
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::math::optimise::QuadraticModel;
use crate::numerics::math::{Matrix, Vector};
use crate::numerics::model::{Model, Scope, Style};
use crate::numerics::param::Param;
use crate::numerics::solver::is_cheap_per_row;
use crate::numerics::thresholds::NEGLIGIBLE_NOISE;
use crate::numerics::thresholds::OPERATIONS_PER_PAIR;
use crate::numerics::thresholds::{
    OPERATIONS_FOR_FORMULA_PROFILES, OPERATIONS_FOR_HYPERPARAMETER_PROFILES, ROWS_FOR_LINEARITY,
};
use crate::text::{rounded, to_digits};
use std::borrow::Cow;
use std::ptr;

/// A formula that bends by less than this share has Wald's ends as its profile's,
const STRAIGHT: f64 = 2e-3;
/// and by less than this, nearly so.
const NEARLY_STRAIGHT: f64 = 0.05;
/// With fewer degrees of freedom, t grows so fast that every interval would be open.
const FEWEST_DOF: f64 = 4.0;
/// An end takes about this many evaluations,
const EVALUATIONS_PER_END: f64 = 15.0;
/// and is given up after this many times its share of the budget,
const OVERRUN: f64 = 8.0;
/// or after this many in any case.
const MOST_EVALUATIONS: f64 = 3000.0;
/// A formula's unit step, in standard errors.
const ERRORS_PER_STEP: f64 = 3.0;
/// A smaller gain is within what the optimiser leaves on a plateau.
const WORTHWHILE_GAIN: f64 = 0.1;

/// What one gradient costs, in the operations of a factorisation: for each row of a state-space form;
const OPERATIONS_PER_STATE: f64 = 1e4;
/// for each row and column of a design matrix;
const OPERATIONS_PER_ENTRY: f64 = 150.0;
/// and as a multiple, where the sites are refined by repeated solves.
const SWEEPS: f64 = 10.0;

/// What a fit knows of its own errors.
#[derive(Clone, Copy)]
pub struct Estimated<'a> {
    /// Of the learned values.
    pub covariance: &'a Matrix,
    pub noise: NoiseEstimate,
    /// p
    pub fitted_values: usize,
    /// The best first.
    pub optima: &'a [OptimumValues],
}

#[derive(Clone)]
pub struct Profiler<'a> {
    pub model: &'a Model,
    pub data: &'a Data,
    pub options: &'a Options,
    pub noise: NoiseEstimate,
    /// In the model's unconstrained parameters.
    pub landscape: Landscape,
    /// The other optima that were found.
    pub rivals: Vec<Vector>,
    pub level: f64,
    bend: f64,
    /// Of one gradient.
    pub operations: f64,
}

impl<'a> Profiler<'a> {
    pub fn new(
        model: &'a Model,
        data: &'a Data,
        options: &'a Options,
        estimated: Estimated,
        level: f64,
    ) -> Self {
        let Estimated {
            covariance,
            noise,
            fitted_values,
            optima,
        } = estimated;
        let in_mean = model.learned_in_mean();
        let rates: Vec<f64> = model.learned().map(|param| param.rate()).collect();
        let covariance = covariance.map_with_location(|i, j, entry| entry / rates[i] / rates[j]);
        let peak = model.unconstrained();
        let unit = |j: usize, _| {
            let sizes = [ERRORS_PER_STEP * covariance[(j, j)].sqrt(), peak[j].abs()];
            let size = sizes.into_iter().find(|size| size.is_normal());
            size.filter(|_| j < in_mean).unwrap_or(1.0)
        };
        let t = critical_value(level, noise.dof);
        let threshold =
            threshold(t, noise, fitted_values).max(threshold_for_process(model, data, level));
        let of_mean = covariance.view_range(..in_mean, ..in_mean).into_owned();
        let bend = match in_mean {
            0 => 0.0,
            _ => bend(model, &data.thinned(ROWS_FOR_LINEARITY).x, &of_mean, t),
        };
        let rival = |optimum: &OptimumValues| {
            let values = model.learned().zip(&optimum.values);
            Vector::from_vec(
                values
                    .map(|(param, &value)| param.to_unconstrained(value))
                    .collect(),
            )
        };
        let operations = operations(model, data);
        let share = OPERATIONS_FOR_FORMULA_PROFILES / operations / (2 * peak.len().max(1)) as f64;
        Self {
            model,
            data,
            options,
            noise,
            rivals: optima.iter().skip(1).map(rival).collect(),
            level,
            bend,
            operations,
            landscape: Landscape {
                units: Vector::from_fn(peak.len(), unit),
                bounds: model.unconstrained_bounds(),
                peak,
                covariance,
                critical_value: t,
                threshold,
                most_evaluations: (OVERRUN * share).clamp(100.0, MOST_EVALUATIONS) as usize,
            },
        }
    }

    /// For a function of these learned values. The mean and the spread of a population are known from its G groups, however
    /// many rows each has, so theirs is the test of a normal sample of G.
    pub fn about(&self, values: &[usize]) -> Cow<'_, Self> {
        let Some((formula, grouping)) = self.model.population() else {
            return Cow::Borrowed(self);
        };
        let means = grouping
            .with_scope(Scope::Vary)
            .map(|it| &formula.params[it.params.start]);
        let of_population: Vec<&Param> = means.chain(&grouping.spreads).collect();
        let learned: Vec<&Param> = self.model.learned().collect();
        let is_of_population = |&value: &usize| {
            of_population
                .iter()
                .any(|&param| ptr::eq(param, learned[value]))
        };
        let knows_spreads = grouping.spreads.iter().all(|spread| !spread.learned);
        if knows_spreads || !values.iter().any(is_of_population) {
            return Cow::Borrowed(self);
        }
        let sample = NoiseEstimate::after_fitting(1, grouping.labels.len());
        let t = critical_value(self.level, sample.dof);
        let mut profiler = self.clone();
        profiler.landscape.threshold = threshold(t, sample, 1);
        profiler.landscape.critical_value = t * sample.inflation.sqrt();
        Cow::Owned(profiler)
    }

    /// The standard error of a learned value, on the optimiser's scale.
    pub fn sd(&self, index: usize) -> Option<f64> {
        Some(self.landscape.covariance[(index, index)].sqrt()).filter(|sd| sd.is_normal())
    }

    /// Whether the curve is a least-squares fit, with one sd for all rows that is free to take up what it leaves.
    pub fn has_plain_noise(&self) -> bool {
        let Self { model, data, .. } = self;
        let is_least_squares = model.kernel.is_zero() || !self.options.method.has_weight_prior();
        let mut sds = model.likelihood.noise_sizes();
        is_least_squares
            && model.population().is_none()
            && model.likelihood.is_homoscedastic_gaussian()
            && !data.has_known_scatter()
            && !data.has_limits()
            && sds.all(|sd| sd.learned && sd.written.prior.is_none() && sd.written.bounds.is_none())
    }

    /// Whether ℓ, with the noise at its best, is a function of a quadratic in the formula's parameters.
    pub fn is_quadratic(&self) -> bool {
        let hyperparameters = self.landscape.peak.len() - self.model.learned_in_mean();
        let has_no_others = hyperparameters == usize::from(self.has_plain_noise());
        let is_gaussian =
            self.model.likelihood.conditioning_on(self.data) == Conditioning::Conjugate;
        self.bend < STRAIGHT && self.model.population().is_none() && has_no_others && is_gaussian
    }

    pub fn is_nearly_linear(&self) -> bool {
        self.bend < NEARLY_STRAIGHT
    }

    /// Whether rounding hides the shape of ℓ near its peak.
    pub fn is_rough(&self) -> bool {
        let mut sds = self.model.likelihood.noise_sizes();
        let has_no_noise = sds.all(|sd| sd.value <= NEGLIGIBLE_NOISE * self.data.y_sd);
        let is_constant = self.data.y_sd == 0.0 && !self.data.is_counted();
        is_constant || (has_no_noise && !self.data.has_known_scatter())
    }

    /// Whether all of the formula's parameters can be profiled. More is spent where Wald's ends would be wrong.
    pub fn affords_formula(&self) -> bool {
        let budget = if self.is_nearly_linear() {
            OPERATIONS_FOR_HYPERPARAMETER_PROFILES
        } else {
            OPERATIONS_FOR_FORMULA_PROFILES
        };
        self.affords(self.model.learned_in_mean(), budget)
    }

    pub fn affords_hyperparameters(&self) -> bool {
        let count = self.landscape.peak.len() - self.model.learned_in_mean();
        self.affords(count, OPERATIONS_FOR_HYPERPARAMETER_PROFILES)
    }

    fn affords(&self, intervals: usize, budget: f64) -> bool {
        let evaluations = 2.0 * EVALUATIONS_PER_END * intervals as f64;
        evaluations * self.operations <= budget && !self.is_rough()
    }

    /// The interval of a function of the unconstrained parameters, which lies within `limits`.
    pub fn profile(
        &self,
        quantity: &Quantity,
        limits: (f64, f64),
        witnesses: &[Vector],
        control: &Control,
    ) -> Result<Outcome> {
        let walk = Walk {
            landscape: &self.landscape,
            quantity,
            limits,
            witnesses,
        };
        let mut objective = Objective::new(self.data, self.options, control);
        let mut height =
            |theta: &Vector| objective.quadratic_model(&self.model.with_unconstrained(theta));
        walk.both_ways(&mut height)
    }

    /// The interval of one learned value with the others held, which takes no gradients.
    pub fn slice(&self, index: usize, control: &Control) -> Result<Interval> {
        let size = self.landscape.peak.len();
        let mut landscape = self.landscape.clone();
        for j in (0..size).filter(|&j| j != index) {
            landscape.bounds[j] = (landscape.peak[j], landscape.peak[j]);
        }
        let walk = Walk {
            landscape: &landscape,
            quantity: &coordinate(index),
            limits: landscape.bounds[index],
            witnesses: &[],
        };
        let mut objective = Objective::new(self.data, self.options, control);
        let mut height = |theta: &Vector| {
            Ok(QuadraticModel {
                value: objective.value(&self.model.with_unconstrained(theta))?,
                gradient: Vector::zeros(size),
                curvature: Matrix::zeros(size, size),
            })
        };
        Ok(walk.both_ways(&mut height)?.interval)
    }

    /// A warning, if a walk has found a point that is clearly better than the fit's.
    pub fn better_optimum(&self, outcome: &Outcome) -> Option<Warning> {
        if outcome.gain < WORTHWHILE_GAIN {
            return None;
        }
        let mut model = self.model.with_unconstrained(&outcome.highest);
        for param in model.learned_mut() {
            let (low, high) = param.written.bounds.unwrap_or((f64::MIN, f64::MAX));
            param.start_at(to_digits(param.value, 8).clamp(low, high));
        }
        let statement = format!(
            "the fit is not the best: the search for an interval found values that are {} higher in log evidence",
            rounded(outcome.gain, 2)
        );
        let message = Message::new(statement)
            .when("to start from them")
            .remedy(Remedy::UseModel(model.text(Style::Written)));
        Some(Warning::new(WarningKind::NotConverged, message))
    }
}

/// √(2 × the fall), for the critical value t.
fn threshold(t: f64, noise: NoiseEstimate, fitted_values: usize) -> f64 {
    if noise.dof.is_infinite() {
        return t;
    }
    ((noise.dof + fitted_values as f64) * (t * t / noise.dof).ln_1p()).sqrt()
}

/// No exact test is known where a process is learned, and z is too small on few rows. The process and the noise divide
/// the rows between them, so each is given half: t on n/2 − k degrees of freedom, for k learned values.
fn threshold_for_process(model: &Model, data: &Data, level: f64) -> f64 {
    if Basis::covers_all(&model.kernel) || model.kernel.learned() == 0 {
        return 0.0;
    }
    let dof = 0.5 * data.len() as f64 - model.learned().count() as f64;
    critical_value(level, dof.max(FEWEST_DOF))
}

/// g(θ) = θⱼ
pub fn coordinate(j: usize) -> impl Fn(&Vector) -> (f64, Vector) + Sync {
    move |theta| {
        let gradient = Vector::from_fn(theta.len(), |i, _| f64::from(i == j));
        (theta[j], gradient)
    }
}

/// A rough count, which depends on the model and the rows alone so that a fit repeats.
fn operations(model: &Model, data: &Data) -> f64 {
    let n = data.len() as f64;
    let learned = model.learned().count() as f64;
    let columns = learned + Basis::size(&model.kernel) as f64 + 1.0;
    let mut per_row = columns * (OPERATIONS_PER_ENTRY + 2.0 * columns);
    if !Basis::covers_all(&model.kernel) {
        let dense = n * (n + OPERATIONS_PER_PAIR * model.kernel.terms().len() as f64);
        let is_cheap = is_cheap_per_row(&model.kernel, &data.x);
        per_row += if is_cheap {
            dense.min(OPERATIONS_PER_STATE)
        } else {
            dense
        };
    }
    per_row *= population::linearisations(model);
    let solves = if model.likelihood.conditioning_on(data).sweeps() {
        SWEEPS
    } else {
        1.0
    };
    solves * n * per_row
}
