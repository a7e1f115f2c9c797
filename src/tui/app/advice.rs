//! Showing errors, and finding the remedy that the key for advice applies.

use super::notice::Notice;
use super::state::App;
use crate::error::{Error, Result};
use crate::study::Study;
use crate::tui::mending::{Advice, Mend, still_open};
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
            mend: Mend::first(&message, subject, document).map(Box::new),
        });
    }

    /// Finding a remedy can take a pass over the rows, so it is done only when the warnings, the settings or the fit are others.
    pub(super) fn renew_advice(&mut self) {
        let mut warnings = self.screens.warnings(&self.context);
        warnings.sort_by_key(|warning| !warning.kind().is_verdict());
        let context = &mut self.context;
        let are_same = context
            .advice
            .iter()
            .map(|advice| &advice.warning)
            .eq(&warnings);
        let (settings, revision) = &self.advised;
        if !are_same || settings != context.settings() || *revision != context.fits.revision() {
            self.advised = (context.settings().clone(), context.fits.revision());
            context.advice = Advice::on(warnings, &context.document);
        }
    }

    /// Of the error that was on the status line, or else of a failure in sight, or else of the warnings.
    pub(super) fn first_mend(&self) -> Result<Mend> {
        let document = &self.context.document;
        let mend = match self.failure_in_sight() {
            _ if self.offered.is_some() => self.offered.clone(),
            Some(error) => Mend::first(error.message(), document.study(), document),
            None => self.marked_mend(0).ok(),
        };
        mend.ok_or_else(|| Error::usage("no advice here can be applied by one key"))
    }

    /// That of a warning, by the index of its key.
    pub(super) fn marked_mend(&self, index: usize) -> Result<Mend> {
        let mut mends = self.context.advice.iter().flat_map(|advice| &advice.mend);
        let mend = mends.nth(index).map(|(_, mend)| mend.clone());
        mend.ok_or_else(|| Error::usage("no warning here has that key; ! lists them"))
    }

    fn failure_in_sight(&self) -> Option<Error> {
        let context = &self.context;
        let of_fit = context
            .fits
            .failure()
            .filter(|_| context.screen.shows_fit());
        of_fit.cloned().or_else(|| context.data().err())
    }
}
