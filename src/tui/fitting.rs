//! Keeping the fit in step with the study, and the search for a model.

use super::app::{App, Version};
use super::job::{Line, Purpose};
use super::screens::results::{self, View};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::model::{Model, Style};
use crate::numerics::param::Role;
use crate::numerics::search::{self, Ranked, fit_text, started};
use crate::numerics::solver::AUTO;
use crate::text::{grouped, rounded};
use crate::{Error, Result};
use std::sync::Arc;
use std::time::Duration;

/// With more than `MANY_ROWS`, a fit to `QUICK_ROWS` of them is shown first.
const MANY_ROWS: usize = 4000;
const QUICK_ROWS: usize = 400;

/// How the fit that is shown stands to the study.
#[derive(Clone, Debug, PartialEq)]
pub enum Freshness {
    Current,
    Due,
    /// Due after a change made in sight of a good fit, which is undone if it cannot be fitted.
    OnTrial,
    Failed(Error),
}

/// What a command fails with when it has to wait for the fit.
pub fn not_ready() -> Error {
    Error::failed("the fit is not ready yet")
}

/// The fit at the values that `model` has.
fn held(data: &Arc<Data>, model: &Model, options: &Options, control: &Control) -> Result<Fit> {
    Fit::hold(
        data,
        &started(model),
        &Options {
            integrate: false,
            ..*options
        },
        control,
    )
}

/// Values set by hand count as fixed, as they do in the command that repeats them.
fn fixed(mut model: Model) -> Model {
    model
        .params_mut()
        .filter(|param| param.learned)
        .for_each(|param| param.fix(param.value));
    model
}

fn optimised(
    data: &Arc<Data>,
    text: &str,
    options: &Options,
    control: &Control,
    line: &Line,
) -> Result<Fit> {
    if data.len() > MANY_ROWS {
        let rough = Options {
            solver: &AUTO,
            integrate: false,
            ..*options
        };
        if let Ok(quick) = fit_text(
            &Arc::new(data.thinned(QUICK_ROWS)),
            text,
            &rough,
            &control.silent(),
        ) {
            let title = format!(
                "Refining a quick fit to {} rows",
                grouped(quick.data().len())
            );
            line.send(move |app| {
                app.show_fit(Arc::new(quick));
                app.jobs
                    .current
                    .iter_mut()
                    .for_each(|job| job.title.clone_from(&title));
            });
        }
    }
    fit_text(data, text, options, control)
}

impl App {
    /// The fit of the study as it is now.
    pub fn fit(&self) -> Result<Arc<Fit>> {
        match (&self.freshness, &self.shown) {
            (Freshness::Current, Some(fit)) => Ok(fit.clone()),
            (Freshness::Failed(error), _) => Err(error.clone()),
            _ => Err(not_ready()),
        }
    }

    pub fn show_fit(&mut self, fit: Arc<Fit>) {
        self.shown = Some(fit);
        self.revisions.fit += 1;
    }

    /// Starts the fit if one is wanted, and runs what was waiting for it.
    pub fn keep_fitted(&mut self) {
        if self.freshness == Freshness::Current {
            if let Some((binding, step)) = self.deferred.take() {
                self.attempt(|app| binding.apply(app, step));
            }
            results::prepare(self);
        }
        let wanted = self.screen.shows_fit() || self.deferred.is_some();
        let free = self
            .jobs
            .purpose()
            .is_none_or(|purpose| purpose == Purpose::Step);
        let due = matches!(self.freshness, Freshness::Due | Freshness::OnTrial);
        let begun = self.jobs.current.is_some() && self.jobs.revision == self.revisions.study;
        if wanted && free && due && !begun {
            let text = self
                .continued_model()
                .unwrap_or_else(|| self.study().settings.model.clone());
            if let Err(error) = self.start_fit(text) {
                self.fail(error);
            }
        }
    }

    fn start_fit(&mut self, text: String) -> Result<()> {
        let (data, options, revision) = (
            self.data()?,
            self.study().settings.options()?,
            self.revisions.study,
        );
        let finish = move |app: &mut App, outcome| {
            app.take_fit(outcome, revision);
            Ok(())
        };
        self.jobs.revision = revision;
        match self.version.by_hand.clone().map(fixed) {
            Some(model) => self.start(
                Purpose::Step,
                "Fitting",
                move |control, _| held(&data, &model, &options, control),
                finish,
            ),
            None => self.start(
                Purpose::Fit,
                "Fitting",
                move |control, line| optimised(&data, &text, &options, control, line),
                finish,
            ),
        }
        Ok(())
    }

    fn take_fit(&mut self, outcome: Result<Fit>, revision: u64) {
        let is_current = revision == self.revisions.study;
        match outcome.map(|fit| self.annotated(fit)) {
            Ok(fit) if is_current => {
                if self.version.by_hand.is_none() {
                    self.version.optimum = Some(fit.clone());
                }
                self.show_fit(fit);
                self.freshness = Freshness::Current;
            }
            Ok(fit) => self.show_fit(fit),
            Err(error) if is_current => self.fail(error),
            Err(_) => {}
        }
    }

    fn fail(&mut self, error: Error) {
        self.deferred = None;
        if self.freshness == Freshness::OnTrial && self.undo().is_ok() {
            self.attempt(|_| Err(error.within("Not changed")));
        } else {
            self.freshness = Freshness::Failed(error);
        }
    }

    /// The model as it is shown, even while its fit is on the way.
    pub fn values(&self) -> Result<Model> {
        self.version
            .by_hand
            .clone()
            .map_or_else(|| self.fit().map(|fit| fit.leading_model().clone()), Ok)
    }

    /// A model's text with its starts rounded, since the user will read and edit it.
    pub fn readable(&self, text: &str) -> String {
        let Ok(mut model) = self.data().and_then(|data| Model::parse(text, &data)) else {
            return text.into();
        };
        for param in model
            .params_mut()
            .filter(|param| param.written.bounds.is_none())
        {
            let digits = if param.role.is_place() || matches!(param.role, Role::Period | Role::Free)
            {
                8
            } else {
                3
            };
            let start = param
                .written
                .value
                .filter(|_| param.learned)
                .and_then(|start| rounded(start, digits).parse().ok());
            if let Some(start) = start.filter(|start| param.role.objection(*start, true).is_none())
            {
                param.start_at(start);
            }
        }
        model.text(Style::Written)
    }

    /// Sets the model's text, with its fit if that is known already.
    fn adopt_model(&mut self, text: &str, fit: Option<Fit>) {
        let mut version = Version::of(self.study().clone(), self.version.piped.clone());
        (version.study.settings.model, version.optimum) =
            (self.readable(text), fit.map(|fit| self.annotated(fit)));
        self.commit(version);
    }
}

pub fn optimise(app: &mut App) -> Result<()> {
    if !app.screen.shows_fit() {
        app.screen = super::screens::Screen::Tune;
    }
    match (&app.version.by_hand, &app.freshness) {
        (None, Freshness::Current) => return app.say("These are the optimised values already"),
        (None, Freshness::Failed(_)) => app.freshness = Freshness::Due,
        (None, _) => {}
        (Some(model), _) => {
            // The optimum in hand is the answer unless a value has been fixed or freed since.
            let fixed = |model: &Model| {
                Vec::from_iter(
                    model
                        .params()
                        .map(|param| (!param.learned).then_some(param.value)),
                )
            };
            let optimum = app
                .version
                .optimum
                .clone()
                .filter(|fit| fixed(fit.leading_model()) == fixed(model));
            app.commit(Version {
                by_hand: None,
                optimum,
                ..app.version.clone()
            });
        }
    }
    Ok(())
}

pub fn stop(app: &mut App) -> Result<()> {
    let purpose = app
        .jobs
        .purpose()
        .ok_or_else(|| Error::usage("nothing is running"))?;
    app.jobs.cancel();
    let leaders = std::mem::take(&mut app.results_screen.tried.leaders);
    if let Some(leader) = leaders.first() {
        app.adopt_model(&leader.model_free, None);
        results::record(app, leaders);
        return app.say("Stopped, with the best model so far");
    }
    if app.freshness == Freshness::OnTrial {
        app.undo()?;
    } else if app.freshness == Freshness::Due && purpose != Purpose::Other {
        app.freshness = Freshness::Failed(Error::failed("The fit was stopped."));
    }
    app.say("Stopped")
}

pub fn search(app: &mut App, budget: Duration) -> Result<()> {
    let (data, options) = (app.data()?, app.study().settings.options()?);
    results::enter(app, View::Compare);
    if matches!(app.freshness, Freshness::Failed(_)) {
        app.freshness = Freshness::Due;
    }
    let work = move |control: &Control, line: &Line| {
        let (few, mut best) = (Arc::new(data.thinned(QUICK_ROWS)), String::new());
        let on_leaders = |leaders: &[Ranked]| {
            let changed = leaders.first().filter(|leader| leader.model != best);
            let preview = changed.and_then(|leader| {
                best.clone_from(&leader.model);
                let model = Model::parse(&leader.model_free, &few).ok()?;
                held(
                    &few,
                    &model,
                    &Options {
                        solver: &AUTO,
                        ..options
                    },
                    &control.silent(),
                )
                .ok()
            });
            let leaders = leaders.to_vec();
            line.send(move |app| {
                app.results_screen.tried.leaders = leaders;
                preview
                    .into_iter()
                    .for_each(|fit| app.show_fit(Arc::new(fit)));
                app.freshness = Freshness::Due;
            });
        };
        search::search(&data, budget, &options, control, on_leaders)
    };
    app.start(
        Purpose::Search,
        "Searching for a model",
        work,
        |app, found| {
            app.results_screen.tried.leaders.clear();
            let search::Found { ranking, best } = found?;
            let name = best.leading_model().text(Style::Outline);
            app.adopt_model(&best.model_free(), Some(best));
            results::record_ranking(app, ranking);
            app.say(format!("The best model is {name}; 4 shows its fit"))
        },
    );
    Ok(())
}
