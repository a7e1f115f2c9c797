//! Showing errors, and finding the remedy that the key for advice applies.

use super::notice::Notice;
use super::state::App;
use crate::error::{Error, Message, Result, Warning};
use crate::study::Study;
use crate::tui::commands::help;
use crate::tui::effect::Effect;
use crate::tui::mending::{Mend, still_open};
use crate::tui::wording::in_keys;

impl App {
    /// Shows an error about the document as it is.
    pub(super) fn alert(&mut self, error: &Error) {
        let study = self.context.document.study().clone();
        self.alert_about(error, &study);
    }

    /// Shows an error about `subject`, which may be a change that was refused.
    pub(super) fn alert_about(&mut self, error: &Error, subject: &Study) {
        let document = &self.context.document;
        let message = still_open(error.message(), subject, document);
        self.notice = Some(Notice::Alert {
            text: message.worded(in_keys),
            mend: Mend::first(&message, subject, document),
        });
    }

    pub(super) fn warnings_reader(&self) -> Effect {
        let warnings = self.screens.warnings(&self.context);
        help::warnings(&warnings, self.mend_among(&warnings))
    }

    /// Of the error that was on the status line, or else of a failure in sight, or else of the warnings.
    pub(super) fn first_mend(&self) -> Result<Mend> {
        let of_warnings = || {
            let (_, mend) = self.mend_among(&self.screens.warnings(&self.context))?;
            Some(mend)
        };
        let mend = match self.failure_in_sight() {
            _ if self.offered.is_some() => self.offered.clone(),
            Some(error) => self.mend_of(error.message()),
            None => of_warnings(),
        };
        mend.ok_or_else(|| Error::usage("no advice here can be applied by one key"))
    }

    fn failure_in_sight(&self) -> Option<Error> {
        let context = &self.context;
        let of_fit = context
            .fits
            .failure()
            .filter(|_| context.screen.shows_fit());
        of_fit.cloned().or_else(|| context.data().err())
    }

    /// With the index of its warning. The verdict goes first, as it is on the screen and the others are not.
    fn mend_among(&self, warnings: &[Warning]) -> Option<(usize, Mend)> {
        let mut order = Vec::from_iter(0..warnings.len());
        order.sort_by_key(|index| !warnings[*index].kind().is_verdict());
        let mend = |index: usize| Some((index, self.mend_of(warnings[index].parts())?));
        order.into_iter().find_map(mend)
    }

    fn mend_of(&self, message: &Message) -> Option<Mend> {
        let document = &self.context.document;
        Mend::first(message, document.study(), document)
    }
}
