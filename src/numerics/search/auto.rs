//! The default model: the best of the shortlist or, under least squares, the best degree of a polynomial.

use super::cycles::has_period;
use super::ranking::{Ranked, set_probabilities};
use super::shortlist;
use crate::error::{Cause, Error, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::inference::optimise::successes;
use crate::numerics::kernel::{self, Basis, Kernel};
use crate::numerics::math::stats::argmax;
use crate::numerics::model::{AUTO_MODEL, Model, default_term};
use crate::numerics::thresholds::MOST_SHORTLIST_ROWS;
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
        best_of_shortlist(data, options, control)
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

fn best_of_shortlist(data: &Arc<Data>, options: &Options, control: &Control) -> Result<Fit> {
    let sample = data.thinned(MOST_SHORTLIST_ROWS);
    let is_sampled = sample.len() < data.len();
    let ranked = shortlist::rank(&sample, data, options, control)?;
    let mut models = ranked.iter().map(|optimum| &optimum.model);
    let mut finalists = Vec::from_iter(models.next());
    // A sample can hide a weak signal, so a plain winner has to beat the best curve on all the rows too.
    if is_sampled && finalists.iter().all(|winner| is_plain(winner)) {
        finalists.extend(models.find(|model| !is_plain(model)));
    }
    let refit = |tuned: &Model| {
        let model = for_all_rows(tuned, is_sampled)?;
        Fit::learn(data, &model, options, control)
    };
    best_by_score(successes(finalists.into_iter().map(refit))?)
}

/// A constant, a line or any other sum of finitely many basis functions.
fn is_plain(model: &Model) -> bool {
    Basis::covers_all(&model.kernel)
}

/// The model to fit to all the rows, given how it was tuned for the shortlist.
fn for_all_rows(tuned: &Model, is_sampled: bool) -> Result<Model> {
    // More rows than the sample's can show finer detail, so the values are sought afresh. But a period is hard to find.
    if is_sampled && !has_period(tuned) {
        tuned.as_written()
    } else {
        tuned.started().as_written()
    }
}

/// Of equals, the first.
fn best_by_score(fits: Vec<Fit>) -> Result<Fit> {
    let best = argmax(fits.iter().map(Fit::score));
    fits.into_iter().nth(best).ok_or_else(nothing_fitted)
}

pub(super) fn nothing_fitted() -> Error {
    Error::new(Cause::NoResult, "no model could be fitted")
}
