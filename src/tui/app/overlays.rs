//! Opening an overlay, and acting on what it replies.

use super::state::App;
use crate::error::Result;
use crate::tui::effect::Effect;
use crate::tui::widgets::{Overlay, Reply};
use crate::tui::wording::error_text;

impl App {
    pub(super) fn open(&mut self, mut overlay: Overlay<Effect>) {
        if let Overlay::Prompt(prompt) = &mut overlay
            && let Some(answers) = self.histories.get(prompt.title())
        {
            prompt.recall(answers);
        }
        self.overlay = Some(overlay);
    }

    /// `overlay` has been taken out, and is put back if it stays open.
    pub(super) fn take_reply(&mut self, mut overlay: Overlay<Effect>, reply: Reply<Effect>) {
        match reply {
            Reply::Open => {}
            Reply::Closed | Reply::Passed => return self.leave(&overlay),
            Reply::Chosen(effect) => return self.attempt(effect),
            Reply::Changed(preview) => overlay.object(self.objection_to(preview)),
            Reply::Answered(answer) => {
                let Some(objection) = self.objection_to(answer) else {
                    self.remember(&overlay);
                    return self.leave(&overlay);
                };
                overlay.object(Some(objection));
            }
        }
        self.overlay = Some(overlay);
    }

    /// Applies what a prompt read, and says why if it cannot.
    fn objection_to(&mut self, reading: Result<Effect>) -> Option<String> {
        let outcome = reading
            .map_err(Into::into)
            .and_then(|effect| self.apply(effect));
        outcome.err().map(|failure| error_text(&failure.error))
    }

    fn remember(&mut self, overlay: &Overlay<Effect>) {
        if let Overlay::Prompt(prompt) = overlay
            && !prompt.line().is_empty()
        {
            let answers = self.histories.entry(prompt.title().into()).or_default();
            answers.retain(|earlier| earlier != prompt.line());
            answers.push(prompt.line().into());
        }
    }

    fn leave(&mut self, overlay: &Overlay<Effect>) {
        if let Overlay::Prompt(prompt) = overlay
            && let Some(parting) = prompt.parting()
        {
            self.attempt(parting);
        }
    }
}
