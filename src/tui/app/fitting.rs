//! Running jobs, and keeping the fit in step with the document.

use super::state::App;
use crate::error::{Error, Result};
use crate::numerics::fit::{Fit, Ranked};
use crate::numerics::model::counts_for_auto;
use crate::numerics::model::{Style, is_auto};
use crate::numerics::search::{Found, leaders_text};
use crate::study::explore::{leader_preview, quick_fit, readable, sketch};
use crate::tui::effect::{Effect, Task};
use crate::tui::event::{JobId, Product, Report};
use crate::tui::fit_state::{Reason, Sequel};
use crate::tui::jobs::JobWork;
use crate::tui::navigation::{ScreenId, Sight};
use std::sync::Arc;
use std::time::Duration;

impl App {
    /// After every event: runs what was waiting for the fit, or starts the fit if it is wanted.
    pub(super) fn keep_fitted(&mut self) {
        self.restore_known_fit();
        if self.context.fits.current().is_some() {
            if let Some(envelope) = self.deferred.take() {
                self.attempt(Effect::Send(envelope));
            }
            if self.context.fits.current().is_some() && self.jobs.running().is_none() {
                let effect = self.screens.when_idle(&self.context);
                self.attempt(effect);
            }
        }
        let is_wanted = self.context.screen.shows_fit() || self.deferred.is_some();
        if is_wanted
            && self.jobs.running().is_none()
            && let Some(reason) = self.context.fits.due()
        {
            self.start_fit(reason);
        }
    }

    /// A fit that is due need not be made if the document has it.
    pub(super) fn restore_known_fit(&mut self) {
        let context = &mut self.context;
        if context.fits.due().is_some()
            && let Some(fit) = context.document.version().known_fit()
        {
            context.comparison.record_fit(fit);
            context.fits.restore(fit.clone());
        }
    }

    fn start_fit(&mut self, reason: Reason) {
        let work = self.fit_work(reason);
        self.context.fits.begin_fit();
        match work {
            Ok(work) => self.jobs.start("Fitting", work),
            Err(error) => self.finish_fit(Err(error)),
        }
    }

    fn fit_work(&mut self, reason: Reason) -> Result<JobWork> {
        let study = self.context.document.study().clone();
        let data = self.context.data()?.clone();
        if let Some(model) = &self.context.document.version().by_hand {
            // They count as fixed, as they do in the command that repeats them.
            let model = model.fixed();
            return Ok(Box::new(move |control, _| {
                Ok(Product::Fit(Arc::new(study.hold(&data, &model, control)?)))
            }));
        }
        let options = study.settings.options()?;
        let text = self
            .warm_start(reason)
            .unwrap_or_else(|| study.settings.model.clone());
        let is_averaging =
            is_auto(&text) && counts_for_auto(&text).is_none() && options.method.has_weight_prior();
        // An earlier average of the same columns stands in better than a sketch would.
        let shown = self.context.fits.shown();
        let has_stand_in = shown.is_some_and(|fit| fit.inferred().is_automatic);
        Ok(Box::new(move |control, reporter| {
            let quick = match (is_averaging, has_stand_in) {
                (true, true) => None,
                (true, false) => sketch(&data, &options, control),
                (false, _) => quick_fit(&data, &text, &options, control),
            };
            if let Some(quick) = quick {
                reporter.send(Report::QuickFit(Arc::new(quick)));
            }
            let fit = study.fit_rows(&data, &text, control)?;
            Ok(Product::Fit(Arc::new(study.derive_from(fit, control)?)))
        }))
    }

    /// While only followed rows have changed since the last fit, its model with its values as starts.
    fn warm_start(&mut self, reason: Reason) -> Option<String> {
        let context = &mut self.context;
        let earlier = context.fits.shown().filter(|_| reason == Reason::Overtaken);
        let rows = context.document.table().rows();
        let following = context.following.as_mut()?;
        following.warm_starts.next(earlier.map(Arc::as_ref), rows)
    }

    pub(super) fn start_search(&mut self, budget: Duration) -> Result<()> {
        let study = self.context.document.study().clone();
        let data = self.context.data()?.clone();
        let options = study.settings.options()?;
        let revision = self.context.document.data_revision();
        let work: JobWork = Box::new(move |control, reporter| {
            let mut previewed = String::new();
            let found = study.search(budget, control, &mut |leaders: &[Ranked]| {
                let mut preview = None;
                if let Some(leader) = leaders.first().filter(|leader| leader.model != previewed) {
                    previewed.clone_from(&leader.model);
                    preview = leader_preview(&data, leader, &options, control);
                }
                reporter.send(Report::Leaders(leaders.to_vec(), preview.map(Arc::new)));
            })?;
            Ok(Product::Found(Box::new(found), revision))
        });
        self.context.screen = ScreenId::Results;
        self.screens.show(Sight::Ranking);
        self.context.fits.begin_search();
        self.jobs.start("Searching for a model", work);
        Ok(())
    }

    /// A fit that it displaces begins again afterwards.
    pub(super) fn start_task(&mut self, task: Task) {
        let Task { title, work } = task;
        self.context.fits.interrupt();
        self.jobs.start(
            &title,
            Box::new(move |control, _| work(control).map(Product::Effect)),
        );
    }

    pub(super) fn stop(&mut self) -> Result<()> {
        if self.jobs.running().is_none() {
            return Err(Error::usage("nothing is running"));
        }
        self.jobs.end();
        let sequel = self.context.fits.stop();
        let news = match sequel {
            Sequel::Adopt(_) => "Stopped, with the best models so far",
            _ => "Stopped",
        };
        self.carry_out(sequel);
        self.say(news);
        Ok(())
    }

    pub(super) fn take_report(&mut self, id: JobId, report: Report) {
        let Some(job) = self.jobs.find(id) else {
            return;
        };
        let fits = &mut self.context.fits;
        match report {
            Report::Progress(progress) => job.progress = Some(progress),
            Report::QuickFit(fit) => {
                job.title = "Refining a first fit".into();
                fits.preview(fit);
            }
            Report::Leaders(leaders, preview) => {
                fits.set_leaders(leaders);
                if let Some(fit) = preview {
                    fits.preview(fit);
                }
            }
            Report::Ended(product) => {
                self.jobs.end();
                self.take_product(product);
            }
        }
    }

    fn take_product(&mut self, product: Result<Product>) {
        match product {
            Ok(Product::Fit(fit)) => self.finish_fit(Ok(fit)),
            Ok(Product::Found(found, revision)) => self.finish_search(*found, revision),
            Ok(Product::Effect(effect)) => self.attempt(effect),
            Err(error) if self.context.fits.is_fitting() => self.finish_fit(Err(error)),
            Err(error) => {
                self.context.fits.interrupt();
                self.alert(&error);
            }
        }
    }

    fn finish_fit(&mut self, outcome: Result<Arc<Fit>>) {
        let sequel = self.context.fits.finish(outcome);
        if self.context.fits.failure().is_some() {
            self.deferred = None;
        }
        self.carry_out(sequel);
    }

    fn finish_search(&mut self, found: Found, revision: u64) {
        let Found { ranking, best } = found;
        let name = best.leading_model().text(Style::Outline);
        let news = match best.structures().len() {
            1 => format!("The best model is {name}; 4 shows its fit"),
            count => format!("4 shows the average of {count} models, led by {name}"),
        };
        let text = best.repeating_text();
        // If rows came meanwhile, the model stands but its figures do not.
        if revision == self.context.document.data_revision() {
            let method = self.context.settings().method;
            self.context.comparison.record_ranking(ranking, method);
            self.adopt(&text, Some(Arc::new(best)));
        } else {
            self.adopt(&text, None);
        }
        self.say(news);
    }

    fn carry_out(&mut self, sequel: Sequel) {
        match sequel {
            Sequel::Nothing => {}
            Sequel::Keep(fit) => {
                if self.context.document.version().by_hand.is_none() {
                    self.context.comparison.record_fit(&fit);
                }
                self.context.document.keep(fit);
            }
            Sequel::TakeBack(error) => {
                let refused = self.context.document.study().clone();
                if let (Ok(()), Some(error)) = (self.undo(), error) {
                    self.alert_about(&error.within("Not changed"), &refused);
                }
            }
            Sequel::Adopt(leaders) => {
                let options = self.context.settings().options().unwrap_or_default();
                self.adopt(&leaders_text(&leaders, &options), None);
                let method = self.context.settings().method;
                self.context.comparison.record(leaders, method);
            }
        }
    }

    /// Makes `text` the model, with its fit if that is known already.
    fn adopt(&mut self, text: &str, fit: Option<Arc<Fit>>) {
        let mut settings = self.context.settings().clone();
        settings.model = match self.context.data() {
            Ok(data) => readable(text, data),
            Err(_) => text.into(),
        };
        let mut version = self.context.document.version().with_settings(settings);
        version.optimum = fit;
        self.commit(version);
    }
}
