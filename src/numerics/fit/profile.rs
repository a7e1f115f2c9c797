//! The log evidence at values other than a fit's own.

use super::whole::Fit;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::optimise::{Optimum, ROUGH, RatedStart};
use crate::numerics::inference::{Options, rejection};
use crate::numerics::model::{Model, ParamId};
use crate::numerics::solver::Want;
use crate::parallel;

/// Under rejection sampling, each point of a picture gets no more draws than this.
const MOST_SAMPLES: usize = 50_000;

impl Fit {
    /// For each list of changes, the log evidence with those values and the rest held. None where it has no value.
    pub(crate) fn evidence_with(
        &self,
        changes: &[Vec<(ParamId, f64)>],
        control: &Control,
    ) -> Result<Vec<Option<f64>>> {
        let silent = control.silent();
        let options = Options {
            samples: self.options().samples.min(MOST_SAMPLES),
            ..*self.options()
        };
        let evidence = parallel::map_with(
            changes.len(),
            || Objective::new(self.data(), &options, &silent),
            |objective, index| {
                log_evidence(&self.changed(&changes[index]), objective, &silent).ok()
            },
        );
        control.check()?;
        Ok(evidence)
    }

    /// For each list of changes, the model with those values and the rest optimised, and its log evidence.
    ///
    /// Each run starts from whichever of the fit's optima does best there, so that none of their basins is missed.
    pub(crate) fn profile_with(
        &self,
        changes: &[Vec<(ParamId, f64)>],
        optima: &[Model],
        control: &Control,
    ) -> Result<Vec<Option<(Model, f64)>>> {
        let silent = control.silent();
        let profile = parallel::map_with(
            changes.len(),
            || Objective::new(self.data(), self.options(), &silent),
            |objective, index| optimised_beside(&changes[index], optima, objective).ok(),
        );
        control.check()?;
        Ok(profile)
    }

    fn changed(&self, changes: &[(ParamId, f64)]) -> Model {
        let mut model = self.leading_model().clone();
        for &(id, value) in changes {
            if let Some(param) = model.param_mut(id) {
                param.value = value;
            }
        }
        model
    }
}

fn optimised_beside(
    changes: &[(ParamId, f64)],
    optima: &[Model],
    objective: &mut Objective,
) -> Result<(Model, f64)> {
    let rated = optima.iter().map(|optimum| {
        let mut start = optimum.clone();
        for &(id, value) in changes {
            if let Some(param) = start.param_mut(id) {
                param.fix(value);
            }
        }
        RatedStart::new(start, objective)
    });
    let start = RatedStart::ranked(rated)?.swap_remove(0).model;
    let optimum = Optimum::reached_from(&start, objective, ROUGH, &mut || {})?;
    let log_evidence = optimum.log_evidence();
    Ok((optimum.model, log_evidence))
}

fn log_evidence(model: &Model, objective: &mut Objective, control: &Control) -> Result<f64> {
    let data = objective.data;
    let Some(limit) = model.likelihood.hard_limit() else {
        return Ok(objective
            .afresh()
            .evaluate(model, Want::Evidence)?
            .log_evidence);
    };
    let sample = rejection::sample(model, limit, data, &objective.options, control)?;
    Ok(sample.log_evidence(data.len()) + data.log_jacobian())
}
