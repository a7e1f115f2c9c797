//! The fit to one part of some rows, such as one subject's, in the light of the fit to them all.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::nonlinear::{fit_formula, fit_near};
use crate::numerics::inference::starts::Heuristics;
use crate::numerics::model::{Formula, Model};
use crate::numerics::thresholds::PURSUED_ROWS;
use std::sync::Arc;

/// A formula's least-squares values on all the rows together.
pub struct Pooled(Formula);

impl Pooled {
    /// None unless the model has a formula of one curve whose values could be found in more than one way.
    pub fn of(model: &Model, all: &Arc<Data>, control: &Control) -> Result<Option<Self>> {
        let is_guided = |formula: &Formula| formula.grouping.is_none() && !formula.is_linear();
        let Some(mut formula) = model.mean.clone().filter(is_guided) else {
            return Ok(None);
        };
        let rows = model.rows(all)?;
        let rows = rows.thinned(PURSUED_ROWS);
        match fit_formula(&mut formula, &rows, control, Heuristics::ALL) {
            Ok(_) => Ok(Some(Self(formula))),
            Err(error) if error.is_cancelled() => Err(error),
            // Each part may still have a fit of its own.
            Err(_) => Ok(None),
        }
    }

    /// The same model, read against the part, with its formula started at the part's own best values. Parameters that
    /// could trade places keep the roles that they have in the pooled fit.
    pub fn started(&self, model: &Model, part: &Arc<Data>, control: &Control) -> Result<Model> {
        let mut model = model.clone();
        let rows = model.rows(part)?;
        if let Some(formula) = &mut model.mean {
            *formula = fit_near(formula, &self.0, &rows, control)?;
            for param in formula.params.iter_mut().filter(|param| param.learned) {
                param.start_at(param.value);
            }
        }
        Ok(model)
    }
}
