//! The back-test of the forecast in sight. It runs behind the screen, so no key and no new fit waits for it.

use crate::study::TrackRecord;
use crate::tui::context::Context;
use crate::tui::memo::Latest;
use std::sync::Arc;

/// None while it runs, or if there is no forecast. An earlier forecast's is never given. Asking keeps it running.
pub fn latest(context: &Context) -> Latest<TrackRecord> {
    let horizon = context.viewport.horizon()?;
    let fit = context.fits.current()?.clone();
    let revision = context.fits.revision();
    let work = move |control: &_| TrackRecord::of(&fit, &horizon, control);
    context
        .memo
        .exact("track record", &[&revision, &horizon], work)
}

pub fn finished(context: &Context) -> Option<Arc<TrackRecord>> {
    latest(context)?.ok()
}
