//! The default model: an average of structures or, under least squares, the best degree of a polynomial.

use super::ranking::{Ranked, set_probabilities};
use super::tangents::with_tangents_settled;
use super::whole::Fit;
use crate::error::{Cause, Error, Result};
use crate::numerics::auto;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::optimise::successes;
use crate::numerics::inference::{Options, setup};
use crate::numerics::kernel::{self, Kernel};
use crate::numerics::likelihood::BINOMIAL;
use crate::numerics::math::stats::argmax;
use crate::numerics::model::counts_for_auto;
use crate::numerics::model::{Formula, Model, default_term, is_auto};
use std::sync::Arc;

/// The highest degree that is tried on one input. Beyond it a polynomial swings at the ends of the data.
const HIGHEST_DEGREE_ON_AXIS: u32 = 6;
/// The same on several inputs, where the cross terms multiply with each degree.
const HIGHEST_DEGREE: u32 = 2;

/// Fits one model, or `auto`.
pub fn fit_one(data: &Arc<Data>, text: &str, options: &Options, control: &Control) -> Result<Fit> {
    if !is_auto(text) {
        Fit::learn(data, &Model::parse(text, data)?, options, control)
    } else if options.method.has_weight_prior() {
        let average =
            |data: &Arc<Data>| default_average(data, counts_for_auto(text), options, control);
        with_tangents_settled(data, &|data| Ok(average(data)?.0))
    } else if let Some(counts) = counts_for_auto(text) {
        // Least squares refuses it, and says why.
        Fit::learn(data, &Model::parse(counts, data)?, options, control)
    } else {
        best_polynomial(data, options, control)
    }
}

fn best_polynomial(data: &Arc<Data>, options: &Options, control: &Control) -> Result<Fit> {
    let highest = match data.axis() {
        Some(_) => HIGHEST_DEGREE_ON_AXIS,
        None => HIGHEST_DEGREE,
    };
    let fit = |degree| Fit::learn(data, &polynomial(degree, data)?, options, control);
    let fits = successes((0..=highest).map(fit))?;
    let mut models: Vec<Ranked> = fits.iter().map(Ranked::of).collect();
    set_probabilities(&mut models, &[]);
    let best = argmax(models.iter().map(|model| model.probability));
    let best = fits.into_iter().nth(best).ok_or_else(nothing_fitted)?;
    Ok(best.into_automatic())
}

fn polynomial(degree: u32, data: &Data) -> Result<Model> {
    let mut term = default_term(kernel::POLYNOMIAL, &data.inputs, None)?;
    if let Some(count) = term.params.iter_mut().find(|param| param.role.is_count()) {
        count.fix(degree.into());
    }
    Model::of_kernel(Kernel::Term(term), data)
}

/// The average that `auto` stands for, and the structures that it weighed, the heaviest first. `counts` is the
/// text of a likelihood of counts to use.
pub fn default_average(
    data: &Arc<Data>,
    counts: Option<&str>,
    options: &Options,
    control: &Control,
) -> Result<(Fit, Vec<Model>)> {
    check_a_line_fits(data, options)?;
    if data.y_sd == 0.0 {
        let mut level = level_alone(data)?;
        if let Some(counts) = counts {
            level = Model::parse(counts, data)?.with_mean(Some(Formula::constant(&data.inputs)))?;
        }
        let level = Fit::learn(data, &level, options, control)?;
        return Ok((level, Vec::new()));
    }
    let for_words = data
        .provenance
        .outcomes
        .as_ref()
        .map(|_| BINOMIAL.signature().names[0]);
    let (inferred, structures) = auto::infer(data, counts.or(for_words), options, control)?;
    Ok((Fit::new(data, inferred, options, control)?, structures))
}

/// The line's refusal, such as of a constant x, stands for all: a constant is no answer to it.
fn check_a_line_fits(data: &Data, options: &Options) -> Result<()> {
    let line = default_term(kernel::LINE, &data.inputs, None)?;
    setup::adapt(&Model::of_kernel(Kernel::Term(line), data)?, data, options)?;
    Ok(())
}

/// A constant, with noise unless the rows have error bars.
pub fn level_alone(data: &Data) -> Result<Model> {
    let noise = Model::noise_only(data);
    if !data.has_error_bars() {
        return Ok(noise);
    }
    let level = noise.with_mean(Some(Formula::constant(&data.inputs)))?;
    level.with_likelihood(None)
}

fn nothing_fitted() -> Error {
    Error::new(Cause::NoResult, "no model could be fitted")
}
