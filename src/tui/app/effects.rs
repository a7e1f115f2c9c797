//! Applying effects.

use super::notice::{Failure, Notice};
use super::state::App;
use crate::error::Result;
use crate::output::Output;
use crate::tui::commands::destination;
use crate::tui::commands::{self, help};
use crate::tui::effect::{Contents, Effect, Envelope, Refusal};
use crate::tui::event::Event;
use crate::tui::navigation::ScreenId;
use crate::tui::threads::{contained, spawn_to_compute};

impl App {
    /// Applies an effect, and shows why if it cannot.
    pub fn attempt(&mut self, effect: Effect) {
        let Err(Failure { error, refused }) = self.apply(effect) else {
            return;
        };
        match refused {
            Some(study) => self.alert_about(&error, &study),
            None => self.alert(&error),
        }
    }

    pub(super) fn apply(&mut self, effect: Effect) -> std::result::Result<(), Failure> {
        match effect {
            Effect::Nothing => {}
            Effect::All(effects) => {
                for effect in effects {
                    self.apply(effect)?;
                }
            }
            Effect::Send(envelope) => {
                let answer = self.send(envelope)?;
                self.apply(answer)?;
            }

            Effect::Go(screen) => self.context.screen = screen,
            Effect::Show(sight) => {
                self.context.screen = ScreenId::Results;
                self.screens.show(sight);
            }
            Effect::Open(overlay) => self.open(*overlay),
            Effect::Say(news) => self.say(news),
            Effect::Alert(text) => self.notice = Some(Notice::Alert { text, mend: None }),
            Effect::SetViewport(viewport) => self.context.viewport = viewport,
            Effect::SetReferences(references) => self.context.references = references,
            Effect::SetTheme(theme) => self.context.theme = theme,
            Effect::SetFigure(options) => self.context.document.set_figure(*options),
            Effect::SetMouse(is_on) => self.context.uses_mouse = is_on,
            Effect::OpenHelp => self.apply(help::help(&self.keymap()))?,
            Effect::OpenPalette => self.apply(help::palette(&self.keymap()))?,
            Effect::OpenWarnings => self.apply(help::warnings(&self.context.advice))?,

            Effect::Edit(settings) => self.edit(*settings)?,
            Effect::Commit(version) => self.commit(*version),
            Effect::Arrive(version) => self.arrive_at(*version),
            Effect::Undo => self.undo()?,
            Effect::Redo => self.redo()?,
            Effect::Mend => self.apply(self.first_mend()?.effect)?,
            Effect::MendMarked(index) => self.apply(self.marked_mend(index)?.effect)?,
            Effect::RestoreAutosave => self.restore_autosave()?,

            Effect::RetryFit => self.context.fits.retry(),
            Effect::Search(budget) => self.start_search(budget)?,
            Effect::Run(task) => self.start_task(task),
            Effect::Stop => self.stop()?,
            Effect::AskPath(suffix, contents) => {
                self.apply(destination::Action::AskPath(suffix, contents).into())?;
            }
            Effect::Write(output, contents) => self.write(output, contents),
            Effect::Protect(path) => self.context.inputs.add(&path),
            Effect::ToggleFollowing => self.toggle_following()?,
            Effect::SetBacktest(backtest) => self.context.fits.set_backtest(backtest),
            Effect::SetComparison(comparison) => self.context.comparison = *comparison,
            Effect::SetAnswer(text) => self.context.answer = Some(text),
            Effect::SetBatch(batch) => self.context.batch = Some(batch),

            Effect::Request(request) => self.request = Some(request),
        }
        Ok(())
    }

    /// Gives an action to its component, and returns the effect that comes back.
    fn send(&mut self, envelope: Envelope) -> Result<Effect> {
        let of_screens = self.screens.receive(&envelope, &self.context);
        let response = of_screens.or_else(|| commands::receive(&envelope, &self.context));
        #[cfg(test)]
        assert!(response.is_some(), "an action has no component");
        match response {
            Some(Ok(effect)) => return Ok(effect),
            Some(Err(Refusal::Error(error))) => return Err(error),
            Some(Err(Refusal::NeedsFit)) => self.deferred = Some(envelope),
            None => {}
        }
        Ok(Effect::Nothing)
    }

    fn write(&mut self, output: Output, contents: Contents) {
        let inputs = self.context.inputs.clone();
        let post = self.post.clone();
        let write = move || {
            let outcome = contained(|| {
                let rendered = contents(&output.path)?;
                output.write(&rendered.bytes, &inputs)?;
                Ok(rendered.warning)
            });
            post.send(Event::Written(
                outcome.map(|warning| (output.path, warning)),
            ));
        };
        match spawn_to_compute(Box::new(write.clone())) {
            Some(writer) => self.writers.push(writer),
            // Slow keys are better than work that cannot be saved.
            None => write(),
        }
        self.say("Writing…");
    }
}
