//! An average of models, as a fit like any other (Hoeting et al. 1999).
//!
//! ```text
//! p(y* | data) = Σᵢ wᵢ p(y* | Mᵢ, data),   wᵢ = sᵢ + (1 − Σⱼ sⱼ) p(Mᵢ | data)
//! ```
//!
//! where sᵢ is a share that was set aside for model i. The most probable model leads: the fit's figures are its own.

use super::comparison::Comparison;
use super::default::fit_one;
use super::ranking::Ranked;
use super::whole::Fit;
use crate::error::{Cause, Error, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::Options;
use crate::numerics::math::stats::argmax;
use crate::numerics::model::Average;
use crate::numerics::thresholds::LEAST_AVERAGED_WEIGHT;
use std::sync::Arc;

/// Fits any model text, `auto` and averages included.
pub fn fit_text(data: &Arc<Data>, text: &str, options: &Options, control: &Control) -> Result<Fit> {
    match Average::parse(text)? {
        Some(average) => Comparison::of(data, average, options, control)?.average(control),
        None => fit_one(data, text, options, control),
    }
}

impl Comparison {
    /// It carries the ranking's warnings. Plugged in, it is the leader alone.
    pub fn average(&self, control: &Control) -> Result<Fit> {
        let member = |index| self.fit(index, control);
        let fit = averaged(self.members(), &self.ranking().models, member)?;
        Ok(fit.with_new_warnings(&self.ranking().warnings))
    }

    pub fn most_probable(&self, control: &Control) -> Result<Fit> {
        self.fit(leader(&self.ranking().models)?, control)
    }
}

/// `models` has a probability for each member, and `fit_of` gives its fit.
pub fn averaged(
    average: &Average,
    models: &[Ranked],
    fit_of: impl Fn(usize) -> Result<Fit>,
) -> Result<Fit> {
    let leader = leader(models)?;
    let weights = weights(average, models);
    let leading = fit_of(leader)?;
    let mut others = Vec::new();
    for (index, &weight) in weights.iter().enumerate() {
        if index != leader && weight >= LEAST_AVERAGED_WEIGHT && !leading.options().plug_in {
            others.push((weight, fit_of(index)?));
        }
    }
    leading.joined_by(weights[leader], &others, average)
}

fn leader(models: &[Ranked]) -> Result<usize> {
    let leader = argmax(models.iter().map(|model| model.probability));
    if models[leader].probability > 0.0 {
        return Ok(leader);
    }
    let message = "none of these models has both a score and a prior above 0";
    Err(Error::new(Cause::NoResult, message))
}

/// A model that failed loses its share.
fn weights(average: &Average, models: &[Ranked]) -> Vec<f64> {
    let share = |index: usize| match models[index].failure {
        Some(_) => 0.0,
        None => average.members[index].share,
    };
    let left = 1.0 - (0..models.len()).map(share).sum::<f64>();
    let weight = |index: usize| share(index) + left * models[index].probability;
    (0..models.len()).map(weight).collect()
}
