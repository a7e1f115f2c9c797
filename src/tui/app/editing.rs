//! Changing the document, and dropping all that the change puts out of date.

use super::notice::Failure;
use super::reread::reread;
use super::state::App;
use crate::error::{Error, Result};
use crate::study::{Comparison, Settings};
use crate::text::line_list;
use crate::tui::document::{Change, Version};
use crate::tui::effect::Effect;
use crate::tui::navigation::ScreenId;
use crate::tui::screens::Screens;
use crate::tui::viewport::Viewport;
use crate::tui::widgets::fitted;

/// The offer of an autosave names its model in this many columns.
const MODEL_WIDTH: usize = 22;

impl App {
    pub(super) fn edit(&mut self, settings: Settings) -> std::result::Result<(), Failure> {
        if settings.read != self.context.settings().read {
            let task = self.read_again(settings)?;
            return self.apply(task);
        }
        let document = &mut self.context.document;
        let attempted = document.version().with_settings(settings.clone()).study;
        match document.edit(settings) {
            Ok(change) => self.follow_up(change, self.context.screen.shows_fit()),
            Err(error) => {
                let refused = Some(Box::new(attempted));
                return Err(Failure { error, refused });
            }
        }
        Ok(())
    }

    fn read_again(&self, settings: Settings) -> Result<Effect> {
        let piped = &self.context.document.version().piped;
        let is_spent_pipe = settings.source == "-" && piped.is_none();
        if self.context.following.is_some() || is_spent_pipe {
            let message =
                "a file that is followed cannot be read otherwise; Ctrl-T stops following";
            return Err(Error::usage(message));
        }
        let before = self.context.document.version().clone();
        Ok(Effect::run("Reading", move |control| {
            reread(settings.clone(), &before, control)
        }))
    }

    pub(super) fn commit(&mut self, version: Version) {
        let change = self.context.document.commit(version);
        self.follow_up(change, self.context.screen.shows_fit());
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let change = self
            .context
            .document
            .undo(self.context.following.is_some())?;
        self.follow_up(change, false);
        self.say(format!(
            "Undid the change of {}; U redoes it",
            change.subject
        ));
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        let change = self
            .context
            .document
            .redo(self.context.following.is_some())?;
        self.follow_up(change, false);
        self.say(format!("Redid the change of {}", change.subject));
        Ok(())
    }

    pub(super) fn arrive_at(&mut self, version: Version) {
        self.keep_work();
        self.context.recent = self.autosave.recent();
        let change = self.context.document.commit(version);
        self.follow_up(change, false);
        self.screens = Screens::new(&self.context);
        self.arrive();
    }

    /// Starts on a file: at its fit if it is a saved one, and otherwise at its data.
    pub fn arrive(&mut self) {
        self.restore_known_fit();
        self.context.screen = match self.context.fits.current() {
            Some(_) => ScreenId::Results,
            None => ScreenId::Data,
        };
        let saved = self.autosave.saved(&self.context.document);
        if let Some(work) = saved.filter(|work| work.settings != self.context.document.repeatable())
        {
            let model = fitted(&work.settings.model, MODEL_WIDTH);
            self.say(format!(
                "Your last study of this file ({}) was kept. R restores it",
                model.trim_end()
            ));
        }
    }

    pub(super) fn restore_autosave(&mut self) -> std::result::Result<(), Failure> {
        let Some(mut work) = self.autosave.saved(&self.context.document) else {
            return Err(Error::usage("no earlier study of this file was kept").into());
        };
        if !work.has_stale_exclusions(&self.context.document) {
            return self.edit(work.settings);
        }
        let lines = Vec::from_iter(std::mem::take(&mut work.settings.excluded));
        self.edit(work.settings)?;
        self.say(format!(
            "The file has changed, so the exclusion of {} was not restored",
            line_list(&lines)
        ));
        Ok(())
    }

    /// Brings all else in line with a change that the user made. `may_be_trial` if they made it in sight of the fit.
    fn follow_up(&mut self, change: Change, may_be_trial: bool) {
        if change.is_step_by_hand && self.context.fits.is_fitting() {
            self.context.fits.overtake();
        } else {
            self.abandon_fit(may_be_trial);
        }
        self.context.batch = None;
        self.context.answer = None;
        self.drop_outdated(change);
        self.restore_known_fit();
    }

    /// Ends any work on the fit, and makes a new one due.
    pub(super) fn abandon_fit(&mut self, may_be_trial: bool) {
        if self.context.fits.is_working() {
            self.jobs.end();
        }
        self.context.fits.invalidate(may_be_trial);
    }

    pub(super) fn drop_outdated(&mut self, change: Change) {
        if change.source {
            self.context.following = None;
        }
        if change.variables {
            if self.context.fits.is_working() {
                self.jobs.end();
            }
            self.context.fits.forget();
            self.context.viewport = Viewport::default();
            let data = self.context.document.data().ok();
            self.context
                .references
                .keep_curves_of(data.map(|data| &**data));
            self.context.memo.clear();
        }
        if change.data {
            self.context.comparison = Comparison::default();
            if let Ok(data) = self.context.document.data() {
                self.context.viewport.renew_forecast(data);
            }
        }
        self.screens.adapt(change, &self.context);
    }
}
