//! The state of a best-first search: the structures that have been tried, and those whose neighbours have been.

use super::cycles::cycles_repeat;
use super::moves::neighbours;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{Fit, Ranked, set_probabilities};
use crate::numerics::inference::Options;
use crate::numerics::inference::optimise::{Effort, Optimum, learn, scout};
use crate::numerics::kernel::Kernel;
use crate::numerics::model::{Model, Style};
use crate::numerics::thresholds::SEARCH_FINALISTS;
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
            options,
            control,
            tried: BTreeMap::new(),
            expanded: BTreeSet::new(),
        }
    }

    fn score(&self, optimum: &Optimum) -> f64 {
        optimum.score(self.data.len())
    }

    /// Keeps it if it is believable, and the best of its structure so far.
    pub fn record(&mut self, optimum: Optimum) {
        let structure = Structure::of(&optimum.model);
        let known = self.tried.get(&structure);
        let improves = known.is_none_or(|known| self.score(&optimum) > self.score(known));
        if improves && cycles_repeat(&optimum.model, self.data) {
            self.tried.insert(structure, optimum);
        }
    }

    /// One for each structure, the best first.
    pub fn leaders(&self) -> Vec<&Optimum> {
        let mut leaders: Vec<&Optimum> = self.tried.values().collect();
        leaders.sort_by(|a, b| self.score(b).total_cmp(&self.score(a)));
        leaders
    }

    pub fn best_score(&self) -> f64 {
        let scores = self.tried.values().map(|optimum| self.score(optimum));
        scores.fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn leaderboard(&self) -> Vec<Ranked> {
        let mut models = Vec::new();
        for leader in self.leaders().into_iter().take(SEARCH_FINALISTS) {
            let score = self.score(leader);
            models.push(Ranked::scored(&leader.model, leader.log_evidence(), score));
        }
        set_probabilities(&mut models, &[]);
        models
    }

    /// The best model whose neighbours have not been tried.
    pub fn next_parent(&self) -> Option<Model> {
        let mut models = self.leaders().into_iter().map(|leader| &leader.model);
        let parent = models.find(|model| !self.expanded.contains(&Structure::of(model)))?;
        Some(parent.started())
    }

    /// Scouts the neighbours of `parent`.
    pub fn expand(&mut self, parent: Model, on_progress: &mut dyn FnMut(&Self)) -> Result<()> {
        self.expanded.insert(Structure::of(&parent));
        let parent = self.retuned(parent);
        // A new term may explain what the parent leaves over.
        let fit = Fit::hold(self.data, &parent, self.options, self.control).ok();
        let residuals = fit.map(|fit| fit.diagnostics().residuals.to_vec());
        for batch in self.new_neighbours(&parent)?.chunks(BATCH) {
            on_progress(self);
            self.scout_all(batch, residuals.as_deref());
        }
        on_progress(self);
        Ok(())
    }

    /// Scouting stops early, so a model is tuned further before others are built on it.
    fn retuned(&mut self, model: Model) -> Model {
        let learned = learn(&model, self.data, self.options, self.control, Effort::QUICK);
        let Some(optimum) = learned.into_iter().flatten().next() else {
            return model;
        };
        let retuned = optimum.model.started();
        self.record(optimum);
        retuned
    }

    /// A structure that was tried but not expanded comes again, since it may do better from this parent's values.
    fn new_neighbours(&self, parent: &Model) -> Result<Vec<Model>> {
        let mut seen = self.expanded.clone();
        let mut models = neighbours(parent, self.data)?;
        models.retain(|model| seen.insert(Structure::of(model)));
        Ok(models)
    }

    /// A model that cannot be fitted, or not in time, is passed over.
    fn scout_all(&mut self, models: &[Model], residuals: Option<&[f64]>) {
        let outcomes = parallel::map_items(models, |model| {
            scout(model, residuals, self.data, self.options, self.control)
        });
        for optimum in outcomes.into_iter().flatten() {
            self.record(optimum);
        }
    }
}
