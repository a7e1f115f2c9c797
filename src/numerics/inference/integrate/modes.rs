//! The posterior's modes, each with Laplace's approximation.
//!
//! They are climbed to from every optimum, from the formula's rival minima, and from dispersed starts. The priors move
//! the optima, and can make a mode where the evidence has only a plateau.

use super::mcmc::Approximation;
use super::symmetries::Symmetries;
use super::target::Target;
use crate::error::Result;
use crate::numerics::inference::nonlinear::rival_minima;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::optimise::{Optimum, successes};
use crate::numerics::inference::starts::{Heuristics, Proposer, is_open_hyperparameter};
use crate::numerics::math::optimise::{Stopping, maximise};
use crate::numerics::math::stats::argsort;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Model;
use crate::parallel;

/// A climb ends within about a fifth of an sd of its mode.
const CLIMB: Stopping = Stopping {
    gain: 0.01,
    evaluations: 40,
};
/// A mode this many nats below the highest holds too little to matter, unless it is thousands of times as wide.
const NEGLIGIBLE_HEIGHT: f64 = 12.0;
const MOST_MODES: usize = 16;
/// A formula's value that is this many times looser than at the leading mode has left the data behind, as a peak
/// does that lies beyond the last row. The data's fit there is a plateau, and no mode.
const PLATEAU_LOOSENESS: f64 = 100.0;
/// A precision that grows by less than this share is still singular in floating point.
const LEAST_RIDGE: f64 = 1e-12;
/// A start is brought towards the leading mode by this many symmetries at most.
const MOST_RELABELLINGS: usize = 1000;

pub struct Mode {
    pub approximation: Approximation,
    /// For each value, whether it takes part in a direction that neither the data nor a prior constrains.
    pub undetermined: Vec<bool>,
    log_density: f64,
    precision: Matrix,
}

impl Mode {
    fn reached_from(start: &Vector, target: &Target, objective: &mut Objective) -> Result<Self> {
        let quadratic_model = |theta: &Vector| target.quadratic_model(theta, objective);
        let run = maximise(quadratic_model, start, &target.bounds, CLIMB)?;
        let mut precision = run.local.curvature;
        let undetermined = linalg::pseudo_inverse(&precision)?.undetermined;
        // An undetermined value is taken to be known to within its own size, or as loosely as rounding allows.
        for index in (0..start.len()).filter(|&index| undetermined[index]) {
            let of_own_size = run.at[index].abs().max(1.0).powi(-2);
            precision[(index, index)] += of_own_size.max(LEAST_RIDGE * precision[(index, index)]);
        }
        let covariance = linalg::pseudo_inverse(&precision)?.inverse;
        let log_volume = 0.5 * linalg::log_det(&linalg::covariance_root(&covariance)?);
        Ok(Self {
            approximation: Approximation {
                centre: run.at,
                covariance,
                log_mass: run.local.value + log_volume,
            },
            undetermined,
            log_density: run.local.value,
            precision,
        })
    }

    pub fn sd(&self, index: usize) -> f64 {
        self.approximation.covariance[(index, index)].sqrt()
    }

    /// Whether each lies within one sd of the other.
    fn repeats(&self, other: &Self) -> bool {
        let offset = &self.approximation.centre - &other.approximation.centre;
        let is_near = |mode: &Self| (&mode.precision * &offset).dot(&offset) < 1.0;
        is_near(self) && is_near(other)
    }

    fn is_plateau(&self, leading: &Self, target: &Target) -> bool {
        (0..target.model.learned_in_mean()).any(|index| {
            let (low, high) = target.bounds[index];
            let is_loose = self.sd(index) > PLATEAU_LOOSENESS * leading.sd(index)
                || (self.undetermined[index] && !leading.undetermined[index]);
            is_loose && (high - low).is_infinite()
        })
    }

    /// The copy of a point whose signs, phases and labels are most like this mode's.
    fn relabelled(&self, mut point: Vector, symmetries: &Symmetries) -> Vector {
        let centre = &self.approximation.centre;
        let closeness = |point: &Vector| -> f64 {
            let distance = |index: usize| (point[index] - centre[index]).abs() / self.sd(index);
            -(0..point.len()).map(distance).sum::<f64>()
        };
        for _ in 0..MOST_RELABELLINGS {
            match symmetries.better_copy(&point, &closeness) {
                Some(closer) => point = closer,
                None => break,
            }
        }
        point
    }
}

/// The one that the best optimum leads to, and then the others that matter, the heaviest first.
pub fn find(
    optima: &[Optimum],
    target: &Target,
    symmetries: &Symmetries,
    climbs: usize,
    objective: &Objective,
) -> Result<Vec<Mode>> {
    objective.control.report("looking for modes", 0.0);
    let climb = |start: &Vector| Mode::reached_from(start, target, &mut objective.fresh());
    let leading = climb(&target.model.unconstrained())?;
    let mut starts: Vec<Model> = optima[1..].iter().map(|it| it.model.clone()).collect();
    starts.extend(rivals(target.model, objective)?);
    starts.extend(dispersed(target.model, climbs, objective));
    let mut outcomes = parallel::map_items(&starts, |start| {
        climb(&leading.relabelled(start.unconstrained(), symmetries))
    });
    outcomes.insert(0, Ok(leading));

    let mut others = successes(outcomes)?;
    let mut modes = vec![others.remove(0)];
    others.retain(|mode| !mode.is_plateau(&modes[0], target));
    let heights = others.iter().chain(&modes).map(|mode| mode.log_density);
    let least = heights.fold(f64::MIN, f64::max) - NEGLIGIBLE_HEIGHT;
    let lightness: Vec<f64> = others.iter().map(|it| -it.approximation.log_mass).collect();
    let mut others: Vec<Option<Mode>> = others.into_iter().map(Some).collect();
    for mode in argsort(&lightness).iter().filter_map(|&k| others[k].take()) {
        if mode.log_density > least && !modes.iter().any(|kept| kept.repeats(&mode)) {
            modes.push(mode);
        }
    }
    modes.truncate(MOST_MODES);
    Ok(modes)
}

/// The model with its formula at each of its other minima.
fn rivals(model: &Model, objective: &Objective) -> Result<Vec<Model>> {
    let Some(formula) = &model.mean else {
        return Ok(Vec::new());
    };
    let with_mean = |rival| Model {
        mean: Some(rival),
        ..model.clone()
    };
    let minima = rival_minima(formula, objective.data, objective.control)?;
    Ok(minima.into_iter().map(with_mean).collect())
}

/// Twice as many where there is a period or a location to find.
fn dispersed(model: &Model, count: usize, objective: &Objective) -> Vec<Model> {
    if !model.kernel.params().any(is_open_hyperparameter) {
        return Vec::new();
    }
    let proposer = Proposer::new(model, objective.data, Heuristics::ALL);
    let count = count * (1 + usize::from(proposer.is_multimodal()));
    (1..=count).map(|k| proposer.start(model, k)).collect()
}
