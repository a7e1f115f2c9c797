//! The search for a kernel's structure, after Duvenaud, Lloyd, Grosse, Tenenbaum and Ghahramani (2013), "Structure
//! discovery in nonparametric regression through compositional kernel search".
//!
//! Theirs is greedy: it expands the best model of each round. This one is best-first: it starts from the shortlist, and
//! always expands the best model that has not had its turn, so it can back out of a dead end.

use super::frontier::Frontier;
use super::shortlist;
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{
    Fit, Naming, Ranked, Ranking, approximate_evidence, needs_level, nothing_fitted,
    set_probabilities, with_level,
};
use crate::numerics::inference::{Method, Options};
use crate::numerics::model::Model;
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
        sample: Arc::new(data.thinned(MOST_SEARCH_ROWS)),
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
    /// The rows on which structures are compared: all of them, if they are few.
    sample: Arc<Data>,
    budget: Duration,
    options: &'a Options,
    /// The caller's, which does not know the budget.
    control: &'a Control,
}

impl Search<'_> {
    fn is_sampled(&self) -> bool {
        self.sample.len() < self.data.len()
    }

    fn run(&self, on_leaders: &mut dyn FnMut(&[Ranked])) -> Result<Found> {
        let mut share = EXPLORING_SHARE;
        let mut finalist_count = SEARCH_FINALISTS;
        if self.is_sampled() {
            share = EXPLORING_SHARE_ON_SAMPLE;
            finalist_count = SEARCH_FINALISTS_ON_SAMPLE;
        }
        let exploring = self.until(self.budget.mul_f64(share)).silent();
        let finalists = self.explore(finalist_count, &exploring, on_leaders)?;
        let was_cut_short = exploring.check().is_err();

        let closing = self.until(self.budget);
        let fits = self.fit_finalists(&self.levelled_alike(finalists), &closing)?;
        let mut models: Vec<Ranked> = fits.iter().map(Ranked::of).collect();
        set_probabilities(&mut models, &[]);
        let best = self.integrated(fits.into_iter().next().ok_or_else(nothing_fitted)?)?;
        let best = best.with_intervals(self.control)?;

        let mut warnings = Vec::from_iter(approximate_evidence(&models, Naming::ByNumber));
        if was_cut_short || closing.check().is_err() {
            warnings.push(self.out_of_time(&best));
        }
        if self.is_sampled() {
            warnings.push(self.compared_on_sample());
        }
        let ranking = Ranking { models, warnings };
        Ok(Found { ranking, best })
    }

    /// A control that stops the work this long after the search began.
    fn until(&self, elapsed: Duration) -> Control {
        let left = elapsed.saturating_sub(self.began.elapsed());
        self.control.with_budget(left)
    }

    /// The best `count` models, with their values as starts. The shortlist is tuned however short the time.
    fn explore(
        &self,
        count: usize,
        timed: &Control,
        on_leaders: &mut dyn FnMut(&[Ranked]),
    ) -> Result<Vec<Model>> {
        let scouting = Options {
            solver: &AUTO,
            integrate: false,
            ..*self.options
        };
        let mut frontier = Frontier::new(&self.sample, &scouting, timed);
        for optimum in shortlist::rank(&self.sample, self.data, &scouting, self.control)? {
            frontier.record(optimum);
        }
        let mut report = |frontier: &Frontier| {
            let fraction = self.began.elapsed().div_duration_f64(self.budget);
            self.control.report("searching", fraction);
            on_leaders(&frontier.leaderboard());
        };
        let mut fruitless = 0;
        while fruitless < PATIENCE
            && timed.check().is_ok()
            && let Some(parent) = frontier.next_parent()
        {
            let before = frontier.best_score();
            frontier.expand(parent, &mut report)?;
            let has_gained = frontier.best_score() > before + WORTHWHILE_GAIN;
            fruitless = if has_gained { 0 } else { fruitless + 1 };
        }
        self.control.check()?;
        let leaders = frontier.leaders().into_iter().take(count);
        leaders
            .map(|leader| leader.model.started().as_written())
            .collect()
    }

    /// A learned level counts in the score, and the average of y does not. So if the leader needs one, all get one.
    fn levelled_alike(&self, mut finalists: Vec<Model>) -> Vec<Model> {
        let method = self.options.method;
        if (finalists.first()).is_some_and(|leader| needs_level(leader, self.data, method)) {
            for model in finalists.iter_mut().filter(|model| model.mean.is_none()) {
                *model = with_level(model, self.data);
            }
        }
        finalists
    }

    /// Fits them to all the rows while there is time, and gives the best first.
    fn fit_finalists(&self, finalists: &[Model], timed: &Control) -> Result<Vec<Fit>> {
        let options = Options {
            integrate: false,
            ..*self.options
        };
        let mut fits = Vec::new();
        let mut errors = Vec::new();
        for model in finalists {
            let outcome = if fits.is_empty() {
                self.fit_in_any_case(model, &options, timed)
            } else {
                Fit::learn(self.data, model, &options, timed)
            };
            match outcome {
                Ok(fit) => fits.push(fit),
                Err(error) => errors.push(error),
            }
        }
        self.control.check()?;
        if fits.is_empty() && !errors.is_empty() {
            return Err(errors.swap_remove(0));
        }
        fits.sort_by(|a, b| b.score().total_cmp(&a.score()));
        Ok(fits)
    }

    /// The search must give one fit. Few rows are tuned whatever the time; many are at least conditioned on.
    fn fit_in_any_case(&self, model: &Model, options: &Options, timed: &Control) -> Result<Fit> {
        let tuning = if self.is_sampled() {
            timed
        } else {
            self.control
        };
        Fit::learn(self.data, model, options, tuning)
            .or_else(|_| Fit::hold(self.data, model, options, self.control))
    }

    /// Only the winner's values are integrated over, if that is asked for.
    fn integrated(&self, best: Fit) -> Result<Fit> {
        if !self.options.integrate {
            return Ok(best);
        }
        let model = best.leading_model().started();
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
        let rows = grouped(self.sample.len());
        let statement = format!(
            "structures were compared on {rows} of the rows, and only the leaders were fitted to all"
        );
        Warning::new(WarningKind::Approximate, statement)
    }
}
