//! The state of a best-first search: the structures that have been tried, and those whose neighbours have been.

use super::moves::{neighbours, reductions};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Logs};
use crate::numerics::fit::{Fit, Ranked, set_probabilities};
use crate::numerics::inference::optimise::{Effort, Optimum, has_alias, learn, scout};
use crate::numerics::inference::{Options, setup};
use crate::numerics::kernel::Kernel;
use crate::numerics::model::{Model, Style};
use crate::numerics::param::{Param, Role};
use crate::numerics::thresholds::{
    LONGEST_SEARCHED_PERIOD, MOST_SEARCH_ROWS, ROWS_PER_SEARCHED_VALUE, SEARCH_FINALISTS,
    VALUES_ALWAYS_SEARCHED,
};
use crate::parallel;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Neighbours that are scouted between two reports of progress: enough to keep the threads busy.
const BATCH: usize = 16;

/// The same for models that differ only in their values, or in the order of their addends and factors.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Structure(String);

impl Structure {
    fn of(model: &Model) -> Self {
        let mut canonical = model.clone();
        sort_operands(&mut canonical.kernel, model);
        Self(canonical.text(Style::Outline))
    }
}

fn sort_operands(kernel: &mut Kernel, model: &Model) {
    let (_, children) = kernel.split_mut();
    for child in children {
        sort_operands(child, model);
    }
    if let Kernel::Sum(operands) | Kernel::Product(operands) = kernel {
        operands.sort_by_cached_key(|operand| model.kernel_text(operand, Style::Outline));
    }
}

pub struct Frontier<'a> {
    data: &'a Arc<Data>,
    /// The rows on which structures are compared, under each choice of logarithms. They are all the rows, if those are few.
    samples: Vec<(Logs, Arc<Data>)>,
    options: &'a Options,
    control: &'a Control,
    /// The best values found for each structure.
    tried: BTreeMap<Structure, Optimum>,
    expanded: BTreeSet<Structure>,
}

impl<'a> Frontier<'a> {
    pub fn new(data: &'a Arc<Data>, options: &'a Options, control: &'a Control) -> Self {
        Self {
            data,
            samples: Vec::new(),
            options,
            control,
            tried: BTreeMap::new(),
            expanded: BTreeSet::new(),
        }
    }

    /// Those of a model that was started from, or of any of its descendants.
    fn rows(&self, model: &Model) -> &Arc<Data> {
        let sample = self.samples.iter().find(|(logs, _)| *logs == model.logs);
        sample.map_or(self.data, |(_, rows)| rows)
    }

    fn score(&self, optimum: &Optimum) -> f64 {
        optimum.score(self.rows(&optimum.model).len())
    }

    /// What the search goes by. The score charges ½ ln n for each value, as its error shrinks like n^(−1/2). That of a
    /// frequency shrinks like n^(−3/2), so it costs ln n more (Djurić 1998). Otherwise noise often yields a cycle.
    fn merit(&self, optimum: &Optimum) -> f64 {
        let rows = self.rows(&optimum.model).len() as f64;
        let periods = learned_periods(&optimum.model).count() as f64;
        self.score(optimum) - periods * rows.ln()
    }

    /// Keeps it if it is believable, and the best of its structure so far.
    fn record(&mut self, optimum: Optimum) {
        let structure = Structure::of(&optimum.model);
        let known = self.tried.get(&structure);
        let improves = known.is_none_or(|known| self.score(&optimum) > self.score(known));
        let rows = self.rows(&optimum.model);
        if improves && has_believable_periods(&optimum.model, rows) && is_lean(&optimum.model, rows)
        {
            self.tried.insert(structure, optimum);
        }
    }

    /// Tunes `seed`, and then drops one addend after another for as long as that raises the merit. A seed has terms
    /// for all that might be there, and each would otherwise take a whole round of neighbours to shed.
    pub fn start_from(&mut self, seed: &Model) -> Result<()> {
        if self.samples.iter().all(|(logs, _)| *logs != seed.logs) {
            let rows = seed.rows(self.data)?.thinned(MOST_SEARCH_ROWS);
            self.samples.push((seed.logs.clone(), Arc::new(rows)));
        }
        let mut best = self.tuned(seed);
        while let Some(parent) = best {
            let model = parent.model.started();
            let mut reduced = self.scout_all(&reductions(&model, self.rows(&model)), None);
            reduced.retain(|child| self.merit(child) > self.merit(&parent));
            best = reduced
                .into_iter()
                .max_by(|a, b| self.merit(a).total_cmp(&self.merit(b)));
        }
        Ok(())
    }

    /// One for each structure, the best first.
    fn by_merit(&self) -> Vec<&Optimum> {
        let mut optima: Vec<&Optimum> = self.tried.values().collect();
        optima.sort_by(|a, b| self.merit(b).total_cmp(&self.merit(a)));
        optima
    }

    /// The best few, in order of score. None learns more periods than the best does, since its score would flatter it.
    pub fn leaders(&self) -> Vec<&Optimum> {
        let periods = |optimum: &Optimum| learned_periods(&optimum.model).count();
        let mut leaders = self.by_merit();
        let most_periods = leaders.first().map_or(0, |best| periods(best));
        leaders.retain(|leader| periods(leader) <= most_periods);
        leaders.truncate(SEARCH_FINALISTS);
        leaders.sort_by(|a, b| self.score(b).total_cmp(&self.score(a)));
        leaders
    }

    pub fn best_merit(&self) -> f64 {
        let merits = self.tried.values().map(|optimum| self.merit(optimum));
        merits.fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn leaderboard(&self) -> Vec<Ranked> {
        let mut models = Vec::new();
        for leader in self.leaders() {
            let score = self.score(leader);
            models.push(Ranked::scored(&leader.model, leader.log_evidence(), score));
        }
        set_probabilities(&mut models, &[]);
        models
    }

    /// The best model whose neighbours have not been tried.
    pub fn next_parent(&self) -> Option<Model> {
        let mut models = self.by_merit().into_iter().map(|optimum| &optimum.model);
        let parent = models.find(|model| !self.expanded.contains(&Structure::of(model)))?;
        Some(parent.started())
    }

    /// Scouts the neighbours of `parent`.
    pub fn expand(&mut self, parent: Model, on_progress: &mut dyn FnMut(&Self)) -> Result<()> {
        self.expanded.insert(Structure::of(&parent));
        // Scouting stops early, so a model is tuned further before others are built on it.
        let parent = self
            .tuned(&parent)
            .map_or(parent, |optimum| optimum.model.started());
        // A new term may explain what the parent leaves over.
        let fit = Fit::hold(self.rows(&parent), &parent, self.options, self.control).ok();
        let residuals = fit.map(|fit| fit.diagnostics().residuals.to_vec());
        for batch in self.new_neighbours(&parent)?.chunks(BATCH) {
            on_progress(self);
            self.scout_all(batch, residuals.as_deref());
        }
        on_progress(self);
        Ok(())
    }

    /// It is recorded too. None if it cannot be fitted, or not in time.
    fn tuned(&mut self, model: &Model) -> Option<Optimum> {
        let rows = self.rows(model);
        let model = setup::adapt(model, rows, self.options).ok()?;
        let optima = learn(&model, rows, self.options, self.control, Effort::QUICK);
        let optimum = optima.ok()?.swap_remove(0);
        self.record(optimum.clone());
        Some(optimum)
    }

    /// A structure that was tried but not expanded comes again, since it may do better from this parent's values.
    fn new_neighbours(&self, parent: &Model) -> Result<Vec<Model>> {
        let mut seen = self.expanded.clone();
        let mut models = neighbours(parent, self.rows(parent))?;
        models.retain(|model| seen.insert(Structure::of(model)));
        Ok(models)
    }

    /// They are recorded too. A model that cannot be fitted, or not in time, is passed over.
    fn scout_all(&mut self, models: &[Model], residuals: Option<&[f64]>) -> Vec<Optimum> {
        let outcomes = parallel::map_items(models, |model| {
            scout(
                model,
                residuals,
                self.rows(model),
                self.options,
                self.control,
            )
        });
        let optima: Vec<Optimum> = outcomes.into_iter().flatten().collect();
        for optimum in &optima {
            self.record(optimum.clone());
        }
        optima
    }
}

/// The score's charge for each value holds only where rows far outnumber values. Otherwise some structure always
/// passes through every row.
fn is_lean(model: &Model, data: &Data) -> bool {
    model.learned().count() <= (data.len() / ROWS_PER_SEARCHED_VALUE).max(VALUES_ALWAYS_SEARCHED)
}

/// Whether the rows go on long enough to show each learned cycle repeat, and none of those mimics a longer one.
fn has_believable_periods(model: &Model, data: &Data) -> bool {
    let all_repeat = learned_periods(model).all(|period| {
        period.value < LONGEST_SEARCHED_PERIOD * data.extents[period.input.unwrap_or(0)].range()
    });
    all_repeat && !has_alias(model, data)
}

fn learned_periods(model: &Model) -> impl Iterator<Item = &Param> {
    let learned = model.learned();
    learned.filter(|param| matches!(param.role, Role::Period))
}
