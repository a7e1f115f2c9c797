//! The search for a kernel's structure, after Duvenaud, Lloyd, Grosse, Tenenbaum and Ghahramani (2013), "Structure
//! discovery in nonparametric regression through compositional kernel search".
//!
//! Theirs is greedy: it expands the best model of each round. This one is best-first: it starts from the default model's
//! leading structures and from a constant, and always expands the best model that has not had its turn, so it can back
//! out of a dead end.

use super::frontier::Frontier;
use super::{pool, seeds};
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Logs};
use crate::numerics::fit::{
    Fit, Naming, Ranked, Ranking, approximate_evidence, default_average, needs_level,
    set_probabilities, with_level,
};
use crate::numerics::inference::{Method, Options};
use crate::numerics::model::{Model, Style};
use crate::numerics::solver::AUTO;
use crate::numerics::thresholds::{
    EXPLORING_SHARE, EXPLORING_SHARE_ON_SAMPLE, MOST_SEARCH_ROWS, SEARCH_FINALISTS,
    SEARCH_FINALISTS_ON_SAMPLE,
};
use crate::text::{grouped, rounded};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The search stops after this many models in a row whose neighbours bring no gain.
const PATIENCE: usize = 3;
/// A gain in score below this, which shifts the odds by a tenth, is no reason to go on.
const WORTHWHILE_GAIN: f64 = 0.1;

/// A ranking, and the fit that came of it.
pub struct Found {
    pub ranking: Ranking,
    /// The most probable model, or an average that it leads.
    pub best: Fit,
}

impl Found {
    /// Those of the ranking and then of the fit, each once.
    pub fn warnings(&self) -> Vec<Warning> {
        let of_ranking = &self.ranking.warnings;
        let of_fit = self.best.warnings().iter();
        let new = of_fit.filter(|warning| !of_ranking.contains(warning));
        of_ranking.iter().chain(new).cloned().collect()
    }
}

/// `on_leaders` sees the leaderboard whenever it may have changed; on a large file its figures are for a sample.
pub fn search(
    data: &Arc<Data>,
    budget: Duration,
    options: &Options,
    control: &Control,
    on_leaders: &mut dyn FnMut(&[Ranked]),
) -> Result<Found> {
    if !options.method.has_weight_prior() {
        return Err(needs_evidence());
    }

    let search = Search {
        began: Instant::now(),
        data,
        budget,
        options,
        control,
    };
    search.run(on_leaders)
}

fn needs_evidence() -> Error {
    let statement =
        "the search ranks Gaussian processes by evidence, so it cannot use least squares";
    let message = Message::new(statement)
        .remedy(Method::Bayes.as_remedy())
        .advice("compare a range such as poly(0..8)");
    Error::unsupported(message)
}

struct Search<'a> {
    began: Instant,
    data: &'a Arc<Data>,
    budget: Duration,
    options: &'a Options,
    /// The caller's, which does not know the budget.
    control: &'a Control,
}

impl Search<'_> {
    fn is_sampled(&self) -> bool {
        self.data.len() > MOST_SEARCH_ROWS
    }

    fn run(&self, on_leaders: &mut dyn FnMut(&[Ranked])) -> Result<Found> {
        let mut share = EXPLORING_SHARE;
        let mut finalist_count = SEARCH_FINALISTS;
        if self.is_sampled() {
            share = EXPLORING_SHARE_ON_SAMPLE;
            finalist_count = SEARCH_FINALISTS_ON_SAMPLE;
        }
        // The default model is fitted however short the time.
        let (default, structures) =
            default_average(self.data, None, &self.for_finalists(), self.control)?;
        let logs = &default.leading_model().logs;
        let exploring = self.until(self.budget.mul_f64(share)).silent();
        let mut finalists = self.explore(&structures, logs, &exploring, on_leaders)?;
        finalists.truncate(finalist_count);
        let was_cut_short = exploring.check().is_err();

        let closing = self.until(self.budget);
        let fits = self.fit_finalists(&self.levelled_alike(finalists)?, default, &closing)?;
        let mut models: Vec<Ranked> = fits.iter().map(Ranked::of).collect();
        set_probabilities(&mut models, &[]);
        let best = self.outcome(&fits, &models)?.with_intervals(self.control)?;

        let mut warnings = Vec::from_iter(approximate_evidence(&models, Naming::ByNumber));
        if was_cut_short || closing.check().is_err() {
            warnings.push(self.out_of_time(&best));
        }
        if self.is_sampled() {
            warnings.push(self.compared_on_sample());
        }
        let ranking = Ranking {
            tests: None,
            models,
            warnings,
        };
        Ok(Found { ranking, best })
    }

    /// A control that stops the work this long after the search began.
    fn until(&self, elapsed: Duration) -> Control {
        let left = elapsed.saturating_sub(self.began.elapsed());
        self.control.with_budget(left)
    }

    /// Only the winner's values are integrated over, and only an average needs the default model's draws.
    fn for_finalists(&self) -> Options {
        Options {
            integrate: false,
            plug_in: !pool::is_wanted(self.options),
            ..*self.options
        }
    }

    /// The best models first, with their values as starts. `structures` and `logs` are the default model's.
    fn explore(
        &self,
        structures: &[Model],
        logs: &Logs,
        timed: &Control,
        on_leaders: &mut dyn FnMut(&[Ranked]),
    ) -> Result<Vec<Model>> {
        let scouting = Options {
            solver: &AUTO,
            integrate: false,
            ..*self.options
        };
        let mut frontier = Frontier::new(self.data, &scouting, timed);
        let mut report = |frontier: &Frontier| {
            let fraction = self.began.elapsed().div_duration_f64(self.budget);
            let left = self
                .budget
                .saturating_sub(self.began.elapsed())
                .as_secs_f64()
                .ceil();
            self.control
                .report(&format!("searching, at most {left} s left"), fraction);
            on_leaders(&frontier.leaderboard());
        };
        for seed in seeds::from_default(structures)? {
            frontier.start_from(&seed)?;
            report(&frontier);
        }
        for constant in seeds::constants(self.data, logs)? {
            frontier.start_from(&constant)?;
            frontier.expand(constant, &mut report)?;
        }
        let mut fruitless = 0;
        while fruitless < PATIENCE
            && timed.check().is_ok()
            && let Some(parent) = frontier.next_parent()
        {
            let before = frontier.best_merit();
            frontier.expand(parent, &mut report)?;
            let has_gained = frontier.best_merit() > before + WORTHWHILE_GAIN;
            fruitless = if has_gained { 0 } else { fruitless + 1 };
        }
        self.control.check()?;
        let leaders = frontier.leaders().into_iter();
        leaders
            .map(|leader| leader.model.started().as_written())
            .collect()
    }

    /// A learned level counts in the score, and the average of y does not. So if the leader needs one, all get one.
    fn levelled_alike(&self, mut finalists: Vec<Model>) -> Result<Vec<Model>> {
        let method = self.options.method;
        if (finalists.first()).is_some_and(|leader| needs_level(leader, self.data, method)) {
            for model in finalists.iter_mut().filter(|model| model.mean.is_none()) {
                *model = with_level(model, &*model.rows(self.data)?);
            }
        }
        Ok(finalists)
    }

    /// Fits them to all the rows while there is time, and gives the best first. The default model is among them, and
    /// stands for the structure that leads it.
    fn fit_finalists(
        &self,
        finalists: &[Model],
        default: Fit,
        timed: &Control,
    ) -> Result<Vec<Fit>> {
        let options = self.for_finalists();
        let known = default.leading_model().text(Style::Outline);
        let is_new = |model: &&Model| model.text(Style::Outline) != known;
        let mut fits = Vec::new();
        for model in finalists.iter().filter(is_new) {
            let outcome = if fits.is_empty() {
                self.fit_in_any_case(model, &options, timed)
            } else {
                Fit::learn(self.data, model, &options, timed)
            };
            fits.extend(outcome.ok());
        }
        self.control.check()?;
        fits.push(default);
        fits.sort_by(|a, b| b.score().total_cmp(&a.score()));
        Ok(fits)
    }

    /// The leader must not be lost to the clock. Few rows are tuned whatever the time; many are at least conditioned on.
    fn fit_in_any_case(&self, model: &Model, options: &Options, timed: &Control) -> Result<Fit> {
        let tuning = if self.is_sampled() {
            timed
        } else {
            self.control
        };
        Fit::learn(self.data, model, options, tuning)
            .or_else(|_| Fit::hold(self.data, model, options, self.control))
    }

    /// `models` ranks the fits, which have the best first.
    fn outcome(&self, fits: &[Fit], models: &[Ranked]) -> Result<Fit> {
        if pool::is_wanted(self.options) {
            return pool::pooled(fits, models);
        }
        if !self.options.integrate {
            return Ok(fits[0].clone());
        }
        let model = fits[0].leading_model().started();
        Fit::learn(self.data, &model, self.options, self.control)
    }

    fn out_of_time(&self, best: &Fit) -> Warning {
        let seconds = rounded(self.budget.as_secs_f64(), 3);
        let mut statement = format!("the search was cut short by its budget of {seconds} s");
        if self.is_sampled() && best.tuning().optima.is_empty() {
            statement += ", with values tuned on a sample";
        }
        statement += ", so another run may differ";
        let message = Message::new(statement).remedy(Remedy::Raise(Setting::Budget));
        Warning::new(WarningKind::OutOfTime, message)
    }

    fn compared_on_sample(&self) -> Warning {
        let rows = grouped(self.data.thinned(MOST_SEARCH_ROWS).len());
        let statement = format!(
            "structures were compared on {rows} of the rows, and only the leaders were fitted to all"
        );
        Warning::new(WarningKind::Approximate, statement)
    }
}
