//! Finding the values that maximise the evidence: many starts on a few rows, then the best ones on all.

use crate::error::{ErrorKind, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::nonlinear::fit_formula;
use crate::numerics::inference::objective::{Objective, log_prior};
use crate::numerics::inference::options::Options;
use crate::numerics::inference::starts::{PLANNED_STARTS, Starts, is_open};
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::Vector;
use crate::numerics::math::optimise::{Run, Stopping, maximise};
use crate::numerics::model::Model;
use crate::numerics::param::Role;
use crate::numerics::solver::{AUTO, Want, is_linear_in_rows};
use rayon::prelude::*;

/// How hard to look.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Starts that are always climbed from.
    pub planned: usize,
    /// Further starts that are evaluated, and how many of the best of them are climbed from.
    pub screened: usize,
    pub promoted: usize,
    pub stopping: Stopping,
}

impl Effort {
    pub const FULL: Self = Self {
        planned: PLANNED_STARTS,
        screened: 24,
        promoted: 3,
        stopping: Stopping {
            gain: 1e-7,
            evaluations: 300,
        },
    };
    pub const QUICK: Self = Self {
        planned: 2,
        screened: 10,
        promoted: 1,
        stopping: Stopping {
            gain: 1e-3,
            evaluations: 60,
        },
    };
}

const ROUGHLY: Stopping = Stopping {
    gain: 1e-3,
    evaluations: 60,
};

/// A local maximum.
#[derive(Clone)]
pub struct Optimum {
    pub model: Model,
    pub run: Run,
}

impl Optimum {
    pub fn log_evidence(&self) -> f64 {
        self.run.local.value - log_prior(&self.model)
    }

    /// The ranking score on `rows` rows.
    pub fn score(&self, rows: usize) -> f64 {
        crate::numerics::inference::objective::score(self.log_evidence(), self.run.at.len(), rows)
    }
}

/// The distinct maxima that were found, the best first.
pub fn learn(
    model: &Model,
    data: &Data,
    options: &Options,
    control: &Control,
    effort: Effort,
) -> Result<Vec<Optimum>> {
    let (mut model, mut formula_converged) = (model.clone(), true);
    if let Some(formula) = model
        .mean
        .as_mut()
        .filter(|mean| mean.params.iter().any(|param| param.learned))
    {
        control.report("fitting the formula", 0.0);
        formula_converged = fit_formula(formula, data, control)?;
    }
    let starts = Starts::new(&model, data, None);
    let model = starts.prepare(&model);
    let mut objective = Objective::new(data, options, control);
    if let Some(model) = closed_form(&model, &mut objective, options)? {
        let climb = Run {
            at: model.unconstrained(),
            local: objective.local(&model)?,
            converged: formula_converged,
            path: Vec::new(),
        };
        return Ok(vec![Optimum { model, run: climb }]);
    }
    if options.solver.name != AUTO.name {
        // A solver that cannot apply should say so before the starts are tried without it.
        (options.solver.check)(&model.kernel, &data.x, options.max_memory)?;
    }
    let (n, (whole_up_to, sample)) = (data.len(), sample_sizes(&model, data));
    let (leads, first_legs) = if !has_open_values(&model) {
        (vec![model], Vec::new())
    } else if n <= whole_up_to {
        let found = explore(
            &model,
            &[&starts],
            data,
            &Options {
                solver: &AUTO,
                ..*options
            },
            control,
            effort,
        )?;
        (contenders(&found, 10.0).collect(), found)
    } else {
        (
            leads_from_samples(&model, &starts, data, sample, options, control, effort)?,
            Vec::new(),
        )
    };
    // On many rows each step is dear, and the evidence's own rounding error is larger.
    let least_gain = if n > whole_up_to {
        (1e-8 * n as f64).max(1e-4)
    } else {
        0.0
    };
    let stopping = Stopping {
        gain: effort.stopping.gain.max(least_gain),
        ..effort.stopping
    };
    let mut optima = refine(leads, &mut objective, control, stopping)?;
    if let Some(first) = first_legs
        .into_iter()
        .find(|first| first.model.unconstrained() == optima[0].run.path[0])
    {
        optima[0].run.path.splice(..0, first.run.path);
    }
    if let Some(start) = straightened(&optima[0].model, data) {
        let glance = climb_from(
            &start,
            &mut objective,
            Stopping {
                evaluations: 5,
                ..stopping
            },
            || {},
        )
        .ok();
        if let Some(better) =
            glance.filter(|glance| glance.run.local.value > optima[0].run.local.value + 0.1)
        {
            optima.push(climb_from(&better.model, &mut objective, stopping, || {})?);
            optima = distinct(optima);
        }
    }
    settle_on_bounds(&mut optima[0], &mut objective);
    Ok(optima)
}

fn has_open_values(model: &Model) -> bool {
    model
        .params()
        .any(|param| is_open(param) && !matches!(param.role, Role::Free))
}

/// Up to how many rows the starts are tried on all of them, and on how many beyond that.
fn sample_sizes(model: &Model, data: &Data) -> (usize, usize) {
    let cheap = is_linear_in_rows(&model.kernel, data.inputs.len())
        && model.likelihood.conditioning() != Conditioning::Variational;
    if cheap {
        (6000, 4000)
    } else {
        (320, if data.inputs.len() > 1 { 260 } else { 200 })
    }
}

/// The few best of `found`, which is sorted, within `margin` of the first.
fn contenders(found: &[Optimum], margin: f64) -> impl Iterator<Item = Model> {
    let close = found
        .iter()
        .filter(move |optimum| found[0].run.local.value - optimum.run.local.value < margin);
    close.take(4).map(|optimum| optimum.model.clone())
}

/// Starts for all the rows, from the optima of a small sample and then, on a very large file, of a larger one.
fn leads_from_samples(
    model: &Model,
    starts: &Starts,
    data: &Data,
    sample: usize,
    options: &Options,
    control: &Control,
    effort: Effort,
) -> Result<Vec<Model>> {
    let found = explore(
        model,
        &[starts],
        &data.thinned(sample),
        &Options {
            solver: &AUTO,
            ..*options
        },
        control,
        effort,
    )?;
    let margin = if data.len() <= 20_000 {
        f64::INFINITY
    } else {
        10.0
    };
    let mut leads: Vec<Model> = contenders(&found, margin)
        .map(|lead| reopened(&lead, data))
        .collect();
    // A sample can lead away from starts that the user chose with all the rows in mind.
    if model
        .kernel
        .params()
        .any(|param| param.learned && !is_open(param))
    {
        leads.push(model.clone());
    }
    let smooth = data.inputs.len() == 1 && model.kernel.bandwidth().is_finite();
    let condenses = smooth && !is_linear_in_rows(&model.kernel, 1);
    if data.len() <= 64 * sample || condenses {
        return Ok(leads);
    }
    let larger = data.thinned(data.len() / 16);
    let found = refine(
        leads,
        &mut Objective::new(&larger, options, control),
        control,
        ROUGHLY,
    )?;
    Ok(contenders(&found, 10.0).collect())
}

/// With only Gaussian noise left to learn beside least-squares values, its variance is the mean squared residual.
fn closed_form(
    model: &Model,
    objective: &mut Objective,
    options: &Options,
) -> Result<Option<Model>> {
    let (in_mean, in_all) = (model.learned_in_mean(), model.learned().count());
    let plain = (model.kernel.is_zero() || (options.is_least_squares() && in_mean == 0))
        && model.kernel.learned() == 0
        && model.learned().all(|param| param.written.prior.is_none());
    let mut model = model.clone();
    match model.likelihood.adds_scatter() {
        _ if in_all == 0 => {}
        false if plain => {}
        true if plain
            && model.likelihood.is_homoscedastic_gaussian()
            && !objective.data.has_error_bars() =>
        {
            let misfit = objective
                .evaluate(&model, Want::Evidence)
                .map(|done| done.solution.gram[(0, 0)] * done.noise[0])?;
            for sd in model.likelihood.params.iter_mut().filter(|sd| sd.learned) {
                sd.range = sd.written.bounds.map_or((1e-150, 1e150), |_| sd.range);
                sd.value = (misfit / objective.data.len() as f64)
                    .sqrt()
                    .clamp(sd.range.0, sd.range.1);
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(model))
}

pub fn climb_from(
    start: &Model,
    objective: &mut Objective,
    stopping: Stopping,
    mut on_step: impl FnMut(),
) -> Result<Optimum> {
    let local = |codes: &Vector| {
        on_step();
        objective.local(&start.with_unconstrained(codes))
    };
    let climb = maximise(
        local,
        &start.unconstrained(),
        &start.unconstrained_bounds(),
        stopping,
    )?;
    Ok(Optimum {
        model: start.with_unconstrained(&climb.at),
        run: climb,
    })
}

/// Keeps what succeeded. Fails if the work was cancelled, or with the first error if nothing succeeded.
pub fn successes<T>(outcomes: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut good, mut first_error) = (Vec::new(), None);
    for outcome in outcomes {
        match outcome {
            Ok(value) => good.push(value),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error
        .filter(|_| good.is_empty())
        .map_or(Ok(good), Err)
}

/// Climbs roughly from the starts that the first proposer plans, and from the most promising of all proposers' others.
pub fn explore(
    model: &Model,
    proposers: &[&Starts],
    data: &Data,
    options: &Options,
    control: &Control,
    effort: Effort,
) -> Result<Vec<Optimum>> {
    let mut chosen = vec![model.clone()];
    if has_open_values(model) {
        // Few rows leave the most optima, and make each start cheap.
        let more = (1 + usize::from(proposers.iter().any(|starts| starts.is_rugged())))
            * (1 + usize::from(data.len() <= 70));
        chosen = (0..effort.planned)
            .map(|index| proposers[0].start(model, index))
            .collect();
        let indices = effort.planned..effort.planned + more * effort.screened;
        let others: Vec<Model> = indices
            .flat_map(|index| {
                proposers
                    .iter()
                    .map(move |starts| starts.start(model, index))
            })
            .collect();
        let screen = |objective: &mut Objective, start: Model| {
            Ok((objective.afresh().value(&start)?, start))
        };
        let mut screened = successes(
            others
                .into_par_iter()
                .map_init(|| Objective::new(data, options, control), screen)
                .collect::<Vec<_>>(),
        )?;
        screened.sort_by(|a, b| b.0.total_cmp(&a.0));
        chosen.extend(
            screened
                .into_iter()
                .take(more * effort.promoted)
                .map(|(_, start)| start),
        );
    }
    let (done, count) = (std::sync::atomic::AtomicUsize::new(0), chosen.len());
    let stopping = Stopping {
        evaluations: ROUGHLY.evaluations.min(effort.stopping.evaluations),
        gain: ROUGHLY.gain.max(effort.stopping.gain),
    };
    let climb = |start: Model| {
        control.report(
            "trying starts",
            done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) as f64 / count as f64,
        );
        climb_from(
            &start,
            &mut Objective::new(data, options, control),
            stopping,
            || {},
        )
    };
    let mut optima = distinct(successes(
        chosen
            .into_par_iter()
            .with_max_len(1)
            .map(climb)
            .collect::<Vec<_>>(),
    )?);
    let hops: Vec<_> = if effort.planned > 0 {
        harmonics(&optima[0].model)
    } else {
        Vec::new()
    }
    .into_par_iter()
    .map(climb)
    .collect();
    optima.extend(hops.into_iter().flatten());
    control.check().map(|()| distinct(optima))
}

/// The model with one open period doubled or halved: a cycle is easily taken for its own overtone.
fn harmonics(model: &Model) -> Vec<Model> {
    let periods = model
        .params()
        .enumerate()
        .filter(|(_, param)| is_open(param) && matches!(param.role, Role::Period));
    let scaled = |place: usize, factor: f64| {
        let mut model = model.clone();
        model
            .params_mut()
            .nth(place)
            .into_iter()
            .for_each(|period| period.value *= factor);
        model
    };
    periods
        .flat_map(|(place, _)| [2.0, 0.5].map(|factor| scaled(place, factor)))
        .collect()
}

fn distinct(mut optima: Vec<Optimum>) -> Vec<Optimum> {
    optima.sort_by(|a, b| b.run.local.value.total_cmp(&a.run.local.value));
    optima.dedup_by(|worse, better| {
        better.run.local.value - worse.run.local.value < 0.03
            || (&better.run.at - &worse.run.at).amax() < 0.1
    });
    optima
}

/// An input that a few rows find irrelevant may matter to all of them, but the evidence is flat at a very long length.
fn reopened(model: &Model, data: &Data) -> Model {
    let mut model = model.clone();
    for param in model
        .params_mut()
        .filter(|param| is_open(param) && matches!(param.role, Role::Length))
    {
        let long = 3.0 * data.extents[param.input.unwrap_or(0)].range();
        param.value = param.value.min(long.max(param.range.0));
    }
    model
}

/// Inputs with long lengths may act as gentle curves, or as straight lines under still longer lengths and a larger sd.
/// A valley parts the two optima, so this leaps from the first towards the second.
fn straightened(model: &Model, data: &Data) -> Option<Model> {
    let (mut model, mut worthwhile) = (model.clone(), false);
    for param in model
        .params_mut()
        .filter(|param| is_open(param) && data.inputs.len() > 1)
    {
        let spans = param.value / data.extents[param.input.unwrap_or(0)].range();
        worthwhile |= matches!(param.role, Role::Length) && (1.5..30.0).contains(&spans);
        param.value *= match param.role {
            Role::Length if spans > 1.5 => 12.0,
            Role::Length => 1.5,
            Role::Scale => 5.0,
            _ => 1.0,
        };
    }
    worthwhile.then_some(model)
}

/// Climbs from the lead that is best on these rows, and from others that come near it.
fn refine(
    leads: Vec<Model>,
    objective: &mut Objective,
    control: &Control,
    stopping: Stopping,
) -> Result<Vec<Optimum>> {
    let (n, several) = (objective.data.len(), leads.len() > 1);
    let mut rated = successes(leads.into_iter().map(|lead| {
        Ok((
            if several {
                objective.afresh().value(&lead)?
            } else {
                0.0
            },
            lead,
        ))
    }))?;
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (margin, most) = if n <= 700 {
        (10.0 + 0.1 * n as f64, 4)
    } else {
        (15.0, 2)
    };
    let (floor, mut steps) = (rated[0].0 - margin, 0.0);
    let mut on_step = || {
        steps += 1.0;
        control.report("optimising", steps / (steps + 8.0));
    };
    let climb = |(_, lead): (f64, Model)| {
        let mut optimum = climb_from(&lead, objective.afresh(), stopping, &mut on_step)?;
        while objective
            .memo
            .refresh(&optimum.model.kernel, &objective.data.x)
        {
            optimum = climb_from(&optimum.model, objective, stopping, &mut on_step)?;
        }
        Ok(optimum)
    };
    Ok(distinct(successes(
        rated
            .into_iter()
            .take(most)
            .filter(|lead| lead.0 >= floor)
            .map(climb),
    )?))
}

/// A value that is drifting to a bound along a plateau is put on it, so that it is reported the same from any start.
fn settle_on_bounds(optimum: &mut Optimum, objective: &mut Objective) {
    let (climb, bounds) = (&optimum.run, optimum.model.unconstrained_bounds());
    let target = |j: usize, _| {
        let (slope, bound) = (
            climb.local.gradient[j],
            if climb.local.gradient[j] > 0.0 {
                bounds[j].1
            } else {
                bounds[j].0
            },
        );
        let drifting = climb.local.curvature[(j, j)] < 0.3 * slope.abs() && slope.abs() < 0.01;
        if drifting && bound.is_finite() {
            bound
        } else {
            climb.at[j]
        }
    };
    let at = Vector::from_fn(bounds.len(), target);
    if at != climb.at {
        let model = optimum.model.with_unconstrained(&at);
        if let Some(local) = objective
            .local(&model)
            .ok()
            .filter(|local| local.value > climb.local.value - 1e-6)
        {
            (optimum.model, optimum.run.at, optimum.run.local) = (model, at, local);
        }
    }
}

/// A rough optimum of a model that extends one whose `residuals` are known.
pub fn scout(
    model: &Model,
    residuals: Option<&[f64]>,
    data: &Data,
    options: &Options,
    control: &Control,
) -> Result<Optimum> {
    const SCOUTING: Effort = Effort {
        planned: 0,
        screened: 5,
        promoted: 1,
        stopping: Stopping {
            gain: 0.02,
            evaluations: 25,
        },
    };
    control.check()?;
    let afresh = Starts::new(model, data, None);
    let on_top = Starts::new(model, data, residuals);
    let model = afresh.prepare(model);
    let proposers = [&afresh, &on_top];
    Ok(explore(&model, &proposers, data, options, control, SCOUTING)?.swap_remove(0))
}
