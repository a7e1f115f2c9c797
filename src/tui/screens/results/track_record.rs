//! The back-test of the forecast in sight. It runs behind the screen, so no key and no new fit waits for it.

use crate::study::TrackRecord;
use crate::tui::context::Context;
use crate::tui::memo::Latest;
use std::sync::Arc;

const NAME: &str = "track record";

/// None while it runs, or if there is no forecast. An earlier forecast's is never given. Asking keeps it running.
pub fn latest(context: &Context) -> Latest<TrackRecord> {
    let horizon = context.viewport.horizon()?;
    let fit = context.fits.current()?.clone();
    let revision = context.fits.revision();
    let work = move |control: &_| TrackRecord::of(&fit, &horizon, control);
    context.memo.exact(NAME, &[&revision, &horizon], work)
}

/// Whether there is a forecast whose back-test has yet to end.
pub fn is_awaited(context: &Context) -> bool {
    context.viewport.horizon().is_some() && latest(context).is_none()
}

/// How far the awaited back-test has come.
pub fn progress(context: &Context) -> String {
    if context.fits.current().is_none() {
        return "A back-test follows the fit".into();
    }
    let stage = context.memo.stage(NAME);
    format!("Running {}…", stage.as_deref().unwrap_or("the back-test"))
}

pub fn finished(context: &Context) -> Option<Arc<TrackRecord>> {
    latest(context)?.ok()
}
