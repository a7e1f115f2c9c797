//! The default model: an average of structures or, under least squares, the best degree of a polynomial.

use super::ranking::{Ranked, set_probabilities};
use super::shortlist::{check_a_line_fits, level};
use crate::error::{Cause, Error, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::inference::optimise::successes;
use crate::numerics::kernel::{self, Kernel};
use crate::numerics::math::stats::argmax;
use crate::numerics::model::{AUTO_MODEL, Model, default_term};
use std::sync::Arc;

/// The highest degree that is tried on one input. Beyond it a polynomial swings at the ends of the data.
const HIGHEST_DEGREE_ON_AXIS: u32 = 6;
/// The same on several inputs, where the cross terms multiply with each degree.
const HIGHEST_DEGREE: u32 = 2;

pub fn is_auto(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case(AUTO_MODEL)
}

/// Fits any model text, `auto` included.
pub fn fit_text(data: &Arc<Data>, text: &str, options: &Options, control: &Control) -> Result<Fit> {
    if !is_auto(text) {
        Fit::learn(data, &Model::parse(text, data)?, options, control)
    } else if options.method.has_weight_prior() {
        average(data, options, control)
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
    fits.into_iter().nth(best).ok_or_else(nothing_fitted)
}

fn polynomial(degree: u32, data: &Data) -> Result<Model> {
    let mut term = default_term(kernel::POLYNOMIAL, &data.inputs, None)?;
    if let Some(count) = term.params.iter_mut().find(|param| param.role.is_count()) {
        count.fix(degree.into());
    }
    Model::of_kernel(Kernel::Term(term), data)
}

fn average(data: &Arc<Data>, options: &Options, control: &Control) -> Result<Fit> {
    check_a_line_fits(data, options)?;
    if data.y_sd > 0.0 {
        Fit::automatic(data, options, control)
    } else {
        Fit::learn(data, &level(data)?, options, control)
    }
}

pub(super) fn nothing_fitted() -> Error {
    Error::new(Cause::NoResult, "no model could be fitted")
}
