//! A best-first search over model structures, ranked by score.

use super::moves::{neighbours, structure};
use super::ranking::{Ranked, Ranking, mixed_evidence, set_probabilities};
use super::shortlist::{self, started};
use crate::error::WarningKind;
use crate::error::{Error, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::inference::optimise::{Effort, Optimum, explore, learn};
use crate::numerics::inference::starts::Starts;
use crate::numerics::math::optimise::Stopping;
use crate::numerics::model::{Model, Style};
use crate::numerics::solver::AUTO;
use crate::text::{grouped, rounded};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

const MOST_SEARCHED_ROWS: usize = 700;
const LEADERS: usize = 10;
/// The search stops after this many models in a row whose neighbours bring no gain.
const PATIENCE: usize = 3;
/// A gain in score below this is no reason to go on.
const WORTHWHILE: f64 = 0.1;
const SCOUTING: Effort = Effort {
    planned: 0,
    screened: 5,
    promoted: 1,
    stopping: Stopping {
        gain: 0.02,
        evaluations: 25,
    },
};

pub struct Found {
    /// The best first.
    pub ranking: Ranking,
    pub best: Fit,
}

struct Explorer<'a> {
    data: Arc<Data>,
    options: Options,
    control: &'a Control,
    /// The best values found for each structure.
    tried: BTreeMap<String, Optimum>,
    expanded: BTreeSet<String>,
}

/// `on_leaders` sees the leaderboard whenever it may have changed; on a large file its figures are for a sample.
pub fn search(
    data: &Arc<Data>,
    budget: Duration,
    options: &Options,
    control: &Control,
    mut on_leaders: impl FnMut(&[Ranked]),
) -> Result<Found> {
    if options.is_least_squares() {
        return Err(Error::usage(
            "the search ranks Gaussian processes by evidence, so it cannot use --method ls; try compare with poly(0..8)",
        ));
    }
    let (began, sampled) = (Instant::now(), data.len() > MOST_SEARCHED_ROWS);
    // The rest of the budget is for fitting the leaders to all the rows.
    let allowed = budget.mul_f64(if sampled { 0.6 } else { 0.92 });
    let (timed, few) = (
        control.with_budget(allowed).silent(),
        Arc::new(data.thinned(MOST_SEARCHED_ROWS)),
    );
    let scouting = Options {
        solver: &AUTO,
        integrate: false,
        ..*options
    };
    let mut explorer = Explorer {
        data: few.clone(),
        options: scouting,
        control: &timed,
        tried: BTreeMap::new(),
        expanded: BTreeSet::new(),
    };
    shortlist::rank(&few, data, &scouting, control)?
        .into_iter()
        .for_each(|optimum| explorer.record(optimum));
    let mut fruitless = 0;
    while fruitless < PATIENCE && timed.check().is_ok() {
        let before = explorer.best_score();
        let expanded = explorer.expand(&mut |explorer| {
            control.report(
                "searching",
                began.elapsed().as_secs_f64() / budget.as_secs_f64(),
            );
            on_leaders(&explorer.leaderboard());
        });
        fruitless = if !expanded {
            PATIENCE
        } else if explorer.best_score() > before + WORTHWHILE {
            0
        } else {
            fruitless + 1
        };
    }
    control.check()?;
    let closing = control.with_budget(budget.saturating_sub(began.elapsed()));
    let cut_short = timed.check().is_err();
    let mut found = finish(&explorer, data, options, control, &closing)?;
    let mut warn = |kind: WarningKind, message: String| {
        found.ranking.warnings.push(Warning::new(kind, message))
    };
    if cut_short || closing.check().is_err() {
        let seconds = rounded(budget.as_secs_f64(), 3);
        let untuned = if found.best.tuning().optima.is_empty() && sampled {
            ", with values tuned on a sample"
        } else {
            ""
        };
        warn(
            WarningKind::OutOfTime,
            format!(
                "the search was cut short by its budget of {seconds} s{untuned}, so another run may differ; raise --budget"
            ),
        );
    }
    if sampled {
        warn(
            WarningKind::Approximate,
            format!(
                "structures were compared on {} of the rows, and only the leaders were fitted to all",
                grouped(few.len())
            ),
        );
    }
    Ok(found)
}

/// Fits the leaders to all the rows while there is time. The first is at least conditioned on them.
fn finish(
    explorer: &Explorer,
    data: &Arc<Data>,
    options: &Options,
    control: &Control,
    timed: &Control,
) -> Result<Found> {
    let sampled = explorer.data.len() < data.len();
    let (mut fits, mut first_error) = (Vec::new(), None);
    for optimum in explorer
        .leaders()
        .into_iter()
        .take(if sampled { 4 } else { LEADERS })
    {
        let model = Model::parse(&started(&optimum.model).text(Style::Written), data)?;
        let plain = Options {
            integrate: false,
            ..*options
        };
        let fit = Fit::learn(
            data,
            &model,
            &plain,
            if fits.is_empty() && !sampled {
                control
            } else {
                timed
            },
        );
        match fit.or_else(|error| {
            if fits.is_empty() {
                Fit::hold(data, &model, &plain, control)
            } else {
                Err(error)
            }
        }) {
            Ok(fit) => fits.push(fit),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    control.check()?;
    fits.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let mut models: Vec<Ranked> = fits.iter().map(Ranked::of).collect();
    set_probabilities(&mut models, &[]);
    let best = fits
        .into_iter()
        .next()
        .ok_or_else(|| first_error.unwrap_or_else(|| Error::failed("no model could be fitted")))?;
    let best = if options.integrate {
        Fit::learn(data, &started(best.leading_model()), options, control)?
    } else {
        best
    };
    Ok(Found {
        ranking: Ranking {
            warnings: mixed_evidence(&models).into_iter().collect(),
            models,
        },
        best,
    })
}

impl Explorer<'_> {
    fn score(&self, optimum: &Optimum) -> f64 {
        optimum.score(self.data.len())
    }

    fn record(&mut self, optimum: Optimum) {
        let key = structure(&optimum.model);
        let improves = self
            .tried
            .get(&key)
            .is_none_or(|known| self.score(&optimum) > self.score(known));
        if improves && shortlist::repeats_in_view(&optimum.model, &self.data) {
            self.tried.insert(key, optimum);
        }
    }

    fn leaders(&self) -> Vec<&Optimum> {
        let mut all: Vec<&Optimum> = self.tried.values().collect();
        all.sort_by(|a, b| self.score(b).total_cmp(&self.score(a)));
        all
    }

    fn best_score(&self) -> f64 {
        self.score(self.leaders()[0])
    }

    fn leaderboard(&self) -> Vec<Ranked> {
        let ranked = |optimum: &Optimum| {
            Ranked::scored(&optimum.model, optimum.log_evidence(), self.score(optimum))
        };
        let mut models: Vec<Ranked> = self
            .leaders()
            .into_iter()
            .take(LEADERS)
            .map(ranked)
            .collect();
        set_probabilities(&mut models, &[]);
        models
    }

    /// Tries the neighbours of the best model that has not had its turn. False if there is none.
    fn expand(&mut self, on_progress: &mut dyn FnMut(&Self)) -> bool {
        let Some(parent) = self
            .leaders()
            .into_iter()
            .find(|optimum| !self.expanded.contains(&structure(&optimum.model)))
        else {
            return false;
        };
        let mut parent = started(&parent.model);
        self.expanded.insert(structure(&parent));
        // Scouting stops early, so a model is tuned fully before others are built on it.
        if let Ok(mut optima) = learn(
            &parent,
            &self.data,
            &self.options,
            self.control,
            Effort::QUICK,
        ) {
            parent = started(&optima[0].model);
            self.record(optima.swap_remove(0));
        }
        let residuals = Fit::hold(&self.data, &parent, &self.options, self.control)
            .map(|fit| fit.diagnostics().residuals.clone())
            .ok();
        let mut seen = self.expanded.clone();
        let children = neighbours(&parent, &self.data)
            .into_iter()
            .filter_map(|text| Model::parse(&text, &self.data).ok());
        let children: Vec<Model> = children
            .filter(|child| seen.insert(structure(child)))
            .collect();
        for batch in children.chunks(16) {
            on_progress(self);
            let found: Vec<Optimum> = batch
                .par_iter()
                .with_max_len(1)
                .filter_map(|child| self.scout(child, residuals.as_deref()).ok())
                .collect();
            found.into_iter().for_each(|optimum| self.record(optimum));
        }
        on_progress(self);
        true
    }

    /// A new term may explain what the parent left over, or take over from it; starts are tried for both.
    fn scout(&self, child: &Model, residuals: Option<&[f64]>) -> Result<Optimum> {
        self.control.check()?;
        let (afresh, on_top) = (
            Starts::new(child, &self.data, None),
            Starts::new(child, &self.data, residuals),
        );
        Ok(explore(
            &afresh.prepare(child),
            &[&afresh, &on_top],
            &self.data,
            &self.options,
            self.control,
            SCOUTING,
        )?
        .swap_remove(0))
    }
}
