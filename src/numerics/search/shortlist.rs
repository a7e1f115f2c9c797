//! The default model: the best of a few plain explanations.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, find_input};
use crate::numerics::fit::Fit;
use crate::numerics::inference::optimise::{Effort, Optimum, learn, successes};
use crate::numerics::inference::starts::spectral_peaks;
use crate::numerics::inference::{Options, setup};
use crate::numerics::kernel::Basis;
use crate::numerics::math::stats::argmax;
use crate::numerics::model::{Model, Style};
use crate::numerics::param::Role;
use crate::numerics::solver::AUTO;
use rayon::prelude::*;
use std::sync::Arc;

pub const AUTO_MODEL: &str = "auto";
/// Beyond this many rows the shortlist is ranked on a sample.
const MOST_RANKED_ROWS: usize = 600;

pub fn is_auto(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case(AUTO_MODEL)
}

/// Fits any model text, `auto` included.
pub fn fit_text(data: &Arc<Data>, text: &str, options: &Options, control: &Control) -> Result<Fit> {
    if !is_auto(text) {
        return Fit::learn(data, &Model::parse(text, data)?, options, control);
    }
    if options.is_least_squares() {
        let degrees = 0..=if data.inputs.len() == 1 { 6 } else { 2 };
        let fits = successes(
            degrees.map(|degree| fit_text(data, &format!("poly({degree})"), options, control)),
        )?;
        return best_of(
            fits.into_iter()
                .enumerate()
                .filter(|(degree, fit)| *degree == 0 || fit.diagnostics().loo.is_some())
                .map(|(_, fit)| fit)
                .collect(),
        );
    }
    let few = data.thinned(MOST_RANKED_ROWS);
    let ranked = rank(&few, data, options, control)?;
    let refit = |optimum: &Optimum| {
        // On the whole data the search for values starts afresh, as more rows can show finer detail.
        let text = if few.len() < data.len() && !has_period(&optimum.model) {
            optimum.model.text(Style::Written)
        } else {
            started(&optimum.model).text(Style::Written)
        };
        // A constant or a line cannot move the sample mean, so the curve's band would close there.
        let pinned = is_plain(optimum) && optimum.model.mean.is_none() && data.y_sd > 0.0;
        fit_text(
            data,
            &if pinned {
                format!("{} + {text}", learned_level(data))
            } else {
                text
            },
            options,
            control,
        )
    };
    // A sample can hide a weak signal, so a plain winner has to beat the best curve on all the rows too.
    let challenger = ranked
        .iter()
        .find(|optimum| !is_plain(optimum))
        .filter(|_| is_plain(&ranked[0]) && few.len() < data.len());
    best_of(successes(
        [&ranked[0]].into_iter().chain(challenger).map(refit),
    )?)
}

fn is_plain(optimum: &Optimum) -> bool {
    Basis::covers_all(&optimum.model.kernel)
}

/// A mean that is one learned constant, under a name that no input has.
fn learned_level(data: &Data) -> String {
    let mut name = String::from("y0");
    while find_input(&data.inputs, &name, |a, b| a == b).is_some() {
        name.push('_');
    }
    format!("mean({name})")
}

fn best_of(mut fits: Vec<Fit>) -> Result<Fit> {
    Ok(fits.swap_remove(argmax(fits.iter().map(Fit::score))))
}

fn has_period(model: &Model) -> bool {
    model
        .kernel
        .terms()
        .iter()
        .any(|term| term.name() == "periodic")
}

/// A cycle is believed only if the data shows it nearly twice: any one bump fits a period as long as the data.
pub(super) fn repeats_in_view(model: &Model, data: &Data) -> bool {
    let mut periods = model
        .params()
        .filter(|param| matches!(param.role, Role::Period));
    periods.all(|period| period.value < 0.6 * data.extents[period.input.unwrap_or(0)].range())
}

/// The model with each learned value written as its start.
pub fn started(model: &Model) -> Model {
    let mut model = model.clone();
    model
        .params_mut()
        .filter(|param| param.learned)
        .for_each(|param| param.start_at(param.value));
    model
}

fn candidates(data: &Data) -> Vec<String> {
    let mut kernels = vec!["linear", "rbf", "matern32"];
    if data.inputs.len() == 1 {
        kernels.extend(["matern12", "linear + matern32"]);
        let range = data.extents[0].range();
        let chance = 4.0 + 1.5 * (data.len() as f64).ln();
        if spectral_peaks(data, 0, &data.y)
            .iter()
            .any(|peak| peak.prominence > chance && peak.period < 0.4 * range)
        {
            kernels.extend([
                "periodic",
                "rbf + periodic * rbf",
                "poly(2) + matern32 + periodic",
            ]);
        }
    }
    let mut texts: Vec<String> = kernels.into_iter().map(String::from).collect();
    if data.has_error_bars() {
        texts.insert(0, learned_level(data));
        return texts
            .iter()
            .flat_map(|text| [text.clone(), format!("{text} + noise")])
            .collect();
    }
    texts.insert(0, "noise".into());
    texts
}

/// The shortlist for `whole`, tuned on `few` and sorted by score; of equals, the simpler comes first.
pub(super) fn rank(
    few: &Data,
    whole: &Data,
    options: &Options,
    control: &Control,
) -> Result<Vec<Optimum>> {
    let (texts, exploring) = (
        candidates(whole),
        Options {
            solver: &AUTO,
            ..*options
        },
    );
    let done = std::sync::atomic::AtomicUsize::new(0);
    let tune = |text: &String| {
        control.report(
            "choosing a model",
            done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) as f64 / texts.len() as f64,
        );
        let model = setup::adapt(&Model::parse(text, few)?, few, options)?;
        (options.solver.check)(&model.kernel, &whole.x, options.max_memory)?;
        Ok(learn(&model, few, &exploring, &control.silent(), Effort::QUICK)?.swap_remove(0))
    };
    // The line's refusal, such as of a constant x, stands for all: a constant is no answer to it.
    setup::adapt(&Model::parse("linear", whole)?, whole, options)?;
    let mut optima = successes(
        texts
            .par_iter()
            .with_max_len(1)
            .map(tune)
            .collect::<Vec<_>>(),
    )?;
    optima.retain(|optimum| repeats_in_view(&optimum.model, whole));
    optima.sort_by(|a, b| b.score(few.len()).total_cmp(&a.score(few.len())));
    Ok(optima)
}
