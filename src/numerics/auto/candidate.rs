//! A structure at the mode of its posterior on one rung, and its evidence there by Laplace's method:
//!
//! ```text
//! ln p(y | s) ≈ ln p(y, θ̂) + (k/2) ln 2π − ½ ln |H|
//! ```
//!
//! for k values, where H is the information at the mode θ̂ (Kass and Raftery 1995, eq. 4).

use super::budget::Tuner;
use super::posterior::{Posterior, is_amplitude};
use super::structure::Structure;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::Options;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::optimise::successes;
use crate::numerics::math::optimise::{Stopping, maximise};
use crate::numerics::math::stats::argmax;
use crate::numerics::math::trust_region::best_step;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Prior, Role};
use crate::numerics::solver::AUTO;
use crate::numerics::solver::Solver;
use crate::numerics::solver::{NEIGHBOURS, stand_in};
use crate::numerics::thresholds::MOST_DENSE_ROWS;
use crate::numerics::thresholds::OPERATIONS_FOR_A_CANDIDATE;
use std::f64::consts::TAU;

/// Starts put every length this many spreads from its prior's median,
const LENGTH_STARTS: [f64; 4] = [-2.5, -1.25, 0.0, 1.0];
/// and the noise this many.
const NOISE_STARTS: [f64; 3] = [-1.25, 0.0, 1.0];

/// A smaller gain changes a weight by a few percent at most.
const LEAST_GAIN: f64 = 0.02;
const MOST_EVALUATIONS: usize = 40;
/// On the rung where it starts, a candidate has far to go, whatever that costs.
const FEWEST_FIRST_EVALUATIONS: usize = 20;
const FEWEST_LATER_EVALUATIONS: usize = 2;
/// A run that was cut short is credited with what its quadratic model promises within this distance.
const TRUSTED_DISTANCE: f64 = 0.5;

/// On up to about eight inputs, nearest neighbours fall short of the log evidence by half of this for each row or less,
/// and by much the same for every curve. On dozens they fall short by several times this.
const MOST_SHORTFALL_PER_ROW: f64 = 0.12;

/// What all the work on candidates is given.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub options: &'a Options,
    pub control: &'a Control,
}

impl<'a> Context<'a> {
    /// With the cheapest solver. One that the user chose is only needed for the final fit.
    pub fn objective<'b>(&self, rows: &'b Data) -> Objective<'b>
    where
        'a: 'b,
    {
        self.objective_by(&AUTO, rows)
    }

    fn objective_by<'b>(&self, solver: &'static Solver, rows: &'b Data) -> Objective<'b>
    where
        'a: 'b,
    {
        let options = Options {
            solver,
            ..*self.options
        };
        Objective::new(rows, &options, self.control).rough()
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub structure: Structure,
    /// At θ̂.
    pub model: Model,
    /// H
    pub information: Matrix,
    pub rung: usize,
    /// ln p(s) + ln p(y | s), for the rows on its rung.
    pub log_weight: f64,
}

impl Candidate {
    /// From the best of a grid of starts. A `parent` on the same scale adds its values as one more.
    pub fn start(
        structure: &Structure,
        parent: Option<&Model>,
        rung: usize,
        context: Context,
    ) -> Result<Self> {
        let model = structure.model(context.options)?;
        let mut starts = grid_of_starts(&model);
        starts.extend(parent.map(|parent| inheriting(&model, parent)));
        let mut posterior = Posterior::new(context.objective(structure.scale.ladder.rung(rung)));
        let rated = successes(starts.into_iter().map(|start| posterior.rescaled(start)))?;
        let (best, _) = &rated[argmax(rated.iter().map(|(_, value)| *value))];
        Self::tuned(
            structure,
            best,
            rung,
            Tuner::exact,
            FEWEST_FIRST_EVALUATIONS,
            context,
        )
    }

    /// On the same rung.
    pub fn restarted_from(&self, start: &Model, context: Context) -> Result<Self> {
        Self::tuned(
            &self.structure,
            start,
            self.rung,
            Tuner::exact,
            FEWEST_FIRST_EVALUATIONS,
            context,
        )
    }

    pub fn climbed_to(&self, rung: usize, context: Context) -> Result<Self> {
        if rung == self.rung {
            return Ok(self.clone());
        }
        let tuner = if self.needs_dense_on(rung, context)? {
            Tuner::exact
        } else {
            Tuner::quickest
        };
        Self::tuned(
            &self.structure,
            &self.model,
            rung,
            tuner,
            FEWEST_LATER_EVALUATIONS,
            context,
        )
    }

    /// Whether the final fit would be dense, and nearest neighbours would misjudge it. They do where many inputs matter,
    /// which already shows on its present rung.
    fn needs_dense_on(&self, rung: usize, context: Context) -> Result<bool> {
        let has_stand_in = stand_in(
            &self.model.kernel,
            &self.structure.scale.ladder.rung(rung).x,
        )
        .is_some();
        if !has_stand_in || self.structure.all_rows().len() > MOST_DENSE_ROWS {
            return Ok(false);
        }
        let value = |solver| context.objective_by(solver, self.rows()).value(&self.model);
        let shortfall = value(&AUTO)? - value(&NEIGHBOURS)?;
        Ok(shortfall > MOST_SHORTFALL_PER_ROW * self.rows().len() as f64)
    }

    fn tuned(
        structure: &Structure,
        start: &Model,
        rung: usize,
        tuner: fn(&Model, &Data) -> Tuner,
        fewest_evaluations: usize,
        context: Context,
    ) -> Result<Self> {
        let rows = structure.scale.ladder.rung(rung);
        let tuner = tuner(start, rows);
        let affordable = (OPERATIONS_FOR_A_CANDIDATE / tuner.operations) as usize;
        let stopping = Stopping {
            gain: LEAST_GAIN,
            evaluations: affordable.clamp(fewest_evaluations, MOST_EVALUATIONS),
        };
        let mut posterior = Posterior::new(context.objective_by(tuner.solver, rows));
        let mode = Mode::reached_from(start, &mut posterior, stopping)?;
        Ok(Self {
            structure: structure.clone(),
            rung,

            log_weight: structure.log_prior() + mode.value + mode.log_volume,
            model: mode.model,
            information: mode.information,
        })
    }

    pub fn rows(&self) -> &Data {
        self.structure.scale.ladder.rung(self.rung)
    }
}

struct Mode {
    model: Model,
    /// ln p(y, θ̂)
    value: f64,
    information: Matrix,
    /// What Laplace's method adds to that.
    log_volume: f64,
}

impl Mode {
    fn reached_from(start: &Model, posterior: &mut Posterior, stopping: Stopping) -> Result<Self> {
        let bounds = start.unconstrained_bounds();
        if bounds.is_empty() {
            return Ok(Self {
                value: posterior.value(start)?,
                model: start.clone(),
                information: Matrix::zeros(0, 0),
                log_volume: 0.0,
            });
        }
        let local = |theta: &Vector| posterior.quadratic_model(&start.with_unconstrained(theta));
        let run = maximise(local, &start.unconstrained(), &bounds, stopping)?;
        let information = run.local.curvature;
        let promised = best_step(
            &run.at,
            &run.local.gradient,
            &information,
            &bounds,
            TRUSTED_DISTANCE,
        )
        .gain;
        let log_det = linalg::log_det(&linalg::covariance_root(&information)?);
        Ok(Self {
            model: start.with_unconstrained(&run.at),
            value: run.local.value + promised,
            information,
            log_volume: 0.5 * (bounds.len() as f64 * TAU.ln() - log_det),
        })
    }
}

/// Each value starts at its prior's median, but for the lengths and the noise, which decide between the usual optima.
fn grid_of_starts(model: &Model) -> Vec<Model> {
    let mut starts: Vec<Model> = Vec::new();
    for length in LENGTH_STARTS {
        for noise in NOISE_STARTS {
            let mut start = model.clone();
            for param in start.learned_mut() {
                let spreads = match param.role {
                    Role::Length => length,
                    Role::Noise => noise,
                    _ => 0.0,
                };
                move_from_median(param, spreads);
            }
            let theta = start.unconstrained();
            if starts.iter().all(|other| other.unconstrained() != theta) {
                starts.push(start);
            }
        }
    }
    starts
}

fn move_from_median(param: &mut Param, spreads: f64) {
    if let Some(Prior::LogNormal { median, sd }) = param.written.prior {
        let (low, high) = param.range;
        param.value = (median * (spreads * sd).exp()).clamp(low, high);
    }
}

/// With the parent's value for each parameter of the same name. A new amplitude starts at half of the parent's noise,
/// since it is there to explain some of that.
fn inheriting(model: &Model, parent: &Model) -> Model {
    let noise = parent.likelihood.noise_sizes().next().map(|sd| sd.value);
    let names = model.param_names();
    let mut child = model.clone();
    for (name, param) in names.iter().zip(child.params_mut()) {
        let inherited = parent.find_param(name).and_then(|id| parent.param(id));
        match (inherited, noise) {
            _ if !param.learned => {}
            (Some(inherited), _) => param.value = inherited.value,
            (None, Some(noise)) if is_amplitude(param) => param.value = 0.5 * noise,
            (None, _) => move_from_median(param, 0.0),
        }
    }
    child
}
