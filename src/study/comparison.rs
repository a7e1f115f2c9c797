//! Models side by side on the same rows.
//!
//! p(model | y) ∝ p(y | model) p(model), with the score standing for the log evidence
//! (Rasmussen and Williams 2006, section 5.2).

use super::builder::Study;
use crate::error::{Error, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::NestedTest;
use crate::numerics::fit::{
    self, Fit, Naming, Ranked, Ranking, ranking_warnings, set_probabilities,
};
use crate::numerics::inference::Method;
use crate::numerics::model::trials_named_in;
use crate::numerics::model::{AUTO_MODEL, Average, Member, Style, expand_ranges, named_models};
use crate::numerics::search::Found;
use crate::numerics::thresholds::LEAST_AVERAGED_WEIGHT;

/// Which fit a comparison is to give beside its ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    MostProbable,
    Average,
}

impl Study {
    /// Fits each text, ranges expanded, in the order given. `prior` has a weight for each, or none for even odds.
    pub(crate) fn compare(
        &self,
        texts: &[String],
        prior: &[f64],
        control: &Control,
    ) -> Result<Ranking> {
        let study = self.for_models(texts);
        study.ranking_of(&study.fit_each(texts, prior, control)?, control)
    }

    /// The same, with a fit to report.
    pub(crate) fn compare_and_keep(
        &self,
        texts: &[String],
        prior: &[f64],
        kept: Kept,
        control: &Control,
    ) -> Result<Found> {
        let study = self.for_models(texts);
        let fitted = study.fit_each(texts, prior, control)?;
        let best = match kept {
            Kept::MostProbable => fitted.most_probable(control)?,
            Kept::Average => fitted.average(control)?,
        };
        Ok(Found {
            ranking: study.ranking_of(&fitted, control)?,
            best: best.with_intervals(control)?,
        })
    }

    /// All are fitted to the same rows, so the trials that one names are those of all.
    fn for_models(&self, texts: &[String]) -> Self {
        let mut study = self.clone();
        if let Some(text) = texts.iter().find(|text| trials_named_in(text).is_some()) {
            study.settings.model.clone_from(text);
        }
        study
    }

    fn fit_each(
        &self,
        texts: &[String],
        prior: &[f64],
        control: &Control,
    ) -> Result<fit::Comparison> {
        let data = self.data()?;
        for text in texts {
            for expanded in expand_ranges(text)? {
                self.check_counts(&expanded, &data)?;
            }
        }
        fit::compare(&data, texts, prior, &self.settings.options()?, control)
    }

    fn ranking_of(&self, fitted: &fit::Comparison, control: &Control) -> Result<Ranking> {
        let mut ranking = fitted.ranking().clone();
        let data = self.data()?;
        let options = self.settings.options()?;
        ranking.warnings.splice(..0, data.warnings.clone());
        if is_least_squares(options.method) {
            ranking.tests = Some(fit::nested_tests(
                &ranking.models,
                &data,
                &options,
                control,
            )?);
        }
        Ok(ranking)
    }
}

/// Finds a fault in any of the texts, without fitting them.
pub fn check_models(texts: &[String], data: &Data) -> Result<()> {
    for text in texts {
        for expanded in expand_ranges(text)? {
            named_models(&expanded, data)?;
        }
    }
    Ok(())
}

/// One model of a [`Comparison`].
#[derive(Clone, Debug)]
pub struct Entry {
    pub ranked: Ranked,
    pub method: Method,
    /// Its weight before the data.
    pub prior: f64,
}

impl Entry {
    /// With the weight that every model starts with.
    pub fn even(ranked: Ranked, method: Method) -> Self {
        Self {
            ranked,
            method,
            prior: 1.0,
        }
    }

    /// Least squares scores a likelihood and not the evidence, so it is ranked apart.
    fn is_comparable_with(&self, method: Method) -> bool {
        is_least_squares(self.method) == is_least_squares(method)
    }

    /// Up to a constant. Unlike the probability, it does not underflow.
    fn log_posterior(&self) -> f64 {
        self.ranked.log_weight() + self.prior.ln()
    }
}

/// Every model tried on one set of rows.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    entries: Vec<Entry>,
    /// What the last comparison or search said of itself, rather than of its models.
    notes: Vec<Warning>,
    /// Of the last comparison under least squares.
    pub tests: Vec<NestedTest>,
}

impl Comparison {
    /// A model with the same terms as an earlier one takes its place, and keeps its prior.
    pub fn record(&mut self, models: Vec<Ranked>, method: Method) {
        for ranked in models {
            match self.find(&ranked.name, method) {
                Some(entry) => {
                    entry.ranked = ranked;
                    entry.method = method;
                }
                None => self.entries.push(Entry::even(ranked, method)),
            }
        }
    }

    pub fn record_fit(&mut self, fit: &Fit) {
        let ranked = Ranked {
            name: Self::name_of(fit),
            ..Ranked::of(fit)
        };
        self.record(vec![ranked], fit.options().method);
    }

    /// What a fit is listed as. The default average is one entry, with its leading model's figures.
    pub fn name_of(fit: &Fit) -> String {
        let terms = fit.leading_model().text(Style::Outline);
        if fit.inferred().is_automatic && fit.structures().len() > 1 {
            format!("{AUTO_MODEL}, led by {terms}")
        } else {
            terms
        }
    }

    pub fn record_ranking(&mut self, ranking: Ranking, method: Method) {
        let of_models =
            ranking_warnings(&ranking.models, is_least_squares(method), Naming::ByNumber);
        if let Some(tests) = ranking.tests {
            self.tests = tests;
        }
        self.notes = ranking.warnings;
        self.notes.retain(|note| !of_models.contains(note));
        let names = Vec::from_iter(ranking.models.iter().map(|model| model.name.clone()));
        self.record(ranking.models, method);
        self.entries
            .sort_by_key(|entry| names.iter().position(|name| *name == entry.ranked.name));
    }

    /// Only the ratios between the models' weights count.
    pub fn set_prior(&mut self, name: &str, method: Method, weight: f64) -> Result<()> {
        if !(0.0..f64::INFINITY).contains(&weight) {
            return Err(Error::usage("give 0 or more"));
        }
        let entry = self.find(name, method);
        entry
            .ok_or_else(|| Error::usage("that model has not been fitted"))?
            .prior = weight;
        Ok(())
    }

    /// The models that can be ranked with one fitted by `method`, with their probabilities, the best first.
    pub fn ranking(&self, method: Method) -> Vec<Entry> {
        let mut entries = self.listed(method);
        entries.sort_by(|a, b| b.log_posterior().total_cmp(&a.log_posterior()));
        entries
    }

    /// The same, in the order in which they were asked for.
    pub fn listed(&self, method: Method) -> Vec<Entry> {
        let mut entries = self.entries.clone();
        entries.retain(|entry| entry.is_comparable_with(method));
        let mut models: Vec<Ranked> = entries.iter().map(|entry| entry.ranked.clone()).collect();
        let prior: Vec<f64> = entries.iter().map(|entry| entry.prior).collect();
        set_probabilities(&mut models, &prior);
        for (entry, ranked) in entries.iter_mut().zip(models) {
            entry.ranked = ranked;
        }
        entries
    }

    /// The average of the models in that ranking which would show in one. None if there are none.
    pub fn average(&self, method: Method) -> Option<Average> {
        let mut entries = self.ranking(method);
        entries.retain(|entry| entry.ranked.probability >= LEAST_AVERAGED_WEIGHT);
        let member = |entry: Entry| Member {
            prior: entry.prior,
            ..Member::of(entry.ranked.text)
        };
        let members: Vec<Member> = entries.into_iter().map(member).collect();
        (!members.is_empty()).then_some(Average { members })
    }

    /// What casts doubt on that ranking, with the models called by their names.
    pub fn warnings(&self, method: Method) -> Vec<Warning> {
        let models: Vec<Ranked> = self
            .ranking(method)
            .into_iter()
            .map(|entry| entry.ranked)
            .collect();
        let mut warnings = self.notes.clone();
        if models.len() > 1 {
            warnings.extend(ranking_warnings(
                &models,
                is_least_squares(method),
                Naming::ByName,
            ));
        }
        warnings
    }

    fn find(&mut self, name: &str, method: Method) -> Option<&mut Entry> {
        let mut entries = self.entries.iter_mut();
        entries.find(|entry| entry.ranked.name == name && entry.is_comparable_with(method))
    }
}

fn is_least_squares(method: Method) -> bool {
    !method.has_weight_prior()
}
