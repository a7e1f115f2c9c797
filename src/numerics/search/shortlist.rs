//! A few plain explanations of the data, quickly tuned and ranked. The search starts from them.

use super::cycles::{cycles_repeat, shows_a_cycle};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{check_a_line_fits, level_alone as level};
use crate::numerics::inference::optimise::{Effort, Optimum, learn, successes};
use crate::numerics::inference::{Options, setup};
use crate::numerics::kernel::{self, Use};
use crate::numerics::model::{Model, parse_kernel};
use crate::numerics::solver::AUTO;
use crate::parallel;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The shortlist for `whole`, tuned on `sample`. The best score comes first; of equals, the simpler.
pub fn rank(
    sample: &Data,
    whole: &Data,
    options: &Options,
    control: &Control,
) -> Result<Vec<Optimum>> {
    check_a_line_fits(whole, options)?;
    let candidates = candidates(whole)?;
    let begun = AtomicUsize::new(0);
    let outcomes = parallel::map(candidates.len(), |index| {
        let fraction = begun.fetch_add(1, Ordering::Relaxed) as f64 / candidates.len() as f64;
        control.report("choosing a model", fraction);
        tune(
            &candidates[index],
            sample,
            whole,
            options,
            &control.silent(),
        )
    });
    let mut optima = successes(outcomes)?;
    optima.retain(|optimum| cycles_repeat(&optimum.model, whole));
    let score = |optimum: &Optimum| optimum.score(sample.len());
    optima.sort_by(|a, b| score(b).total_cmp(&score(a)));
    Ok(optima)
}

/// A constant, and then what the families offer. Beside error bars, each without further noise and then with it.
fn candidates(data: &Data) -> Result<Vec<Model>> {
    let has_axis = data.axis().is_some();
    let mut offers = kernel::offers(Use::Auto, has_axis);
    if shows_a_cycle(data) {
        offers.extend(kernel::offers(Use::AutoIfCyclic, has_axis));
    }
    let mut curves = Vec::new();
    for offer in offers {
        let kernel = parse_kernel(offer.text, &data.inputs)?;
        curves.push(Model::of_kernel(kernel, data)?);
    }
    let noise = Model::noise_only(data);
    curves.insert(0, level(data)?);
    if !data.has_error_bars() {
        return Ok(curves);
    }
    let mut candidates = Vec::new();
    for curve in curves {
        let with_noise = curve.with_likelihood(Some(noise.likelihood.clone()))?;
        candidates.extend([curve, with_noise]);
    }
    Ok(candidates)
}

/// Any solver may tune it, but the chosen one must be able to fit it to all the rows.
fn tune(
    candidate: &Model,
    sample: &Data,
    whole: &Data,
    options: &Options,
    control: &Control,
) -> Result<Optimum> {
    let model = setup::adapt(candidate, sample, options)?;
    options
        .solver
        .check(&model.kernel, &whole.x, options.max_memory)?;
    let any_solver = Options {
        solver: &AUTO,
        ..*options
    };
    let mut optima = learn(&model, sample, &any_solver, control, Effort::QUICK)?;
    Ok(optima.swap_remove(0))
}
