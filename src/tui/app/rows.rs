//! Following a file, and taking in its new rows.

use super::state::App;
use crate::error::{Error, Result};
use crate::study::{Arrival, Feed, Study, surprising_rows};
use crate::table::Table;
use crate::text::counted;
use crate::tui::event::Delivery;
use crate::tui::following::Following;
use std::path::Path;
use std::sync::Arc;

/// More new rows than this are not checked against the band, to keep the keys answering.
const MOST_CHECKED: usize = 500;

impl App {
    pub(super) fn toggle_following(&mut self) -> Result<()> {
        if self.context.following.take().is_some() {
            self.say("No longer following the file");
            return Ok(());
        }
        let settings = self.context.settings();
        if !Path::new(&settings.source).is_file() {
            return Err(Error::usage(
                "only a file on disk can be followed from here; for a pipe, start with --follow",
            ));
        }
        self.follow(Feed::open(settings)?)
    }

    pub fn follow(&mut self, feed: Feed) -> Result<()> {
        self.context.following = Some(Following::start(feed, self.post.clone())?);
        self.say("Following: new rows appear as they are written. Ctrl-T stops");
        Ok(())
    }

    pub(super) fn take_delivery(&mut self, delivery: Delivery) {
        if delivery.watch.check().is_err() {
            return;
        }
        let settings = self.context.settings();
        let arrival = delivery.arrival.and_then(|Arrival { table, restarted }| {
            let table = Study::computing(table, settings.clone())?.table;
            Ok(Arrival { table, restarted })
        });
        match arrival {
            Ok(Arrival { table, restarted }) if restarted => self.start_over(table),
            Ok(Arrival { table, .. }) => self.extend(table),
            Err(error) => self.alert(&error),
        }
        drop(delivery.receipt);
    }

    fn start_over(&mut self, table: Arc<Table>) {
        let change = self.context.document.grow(table, true);
        self.abandon_fit(false);
        self.drop_outdated(change);
        if let Some(following) = &mut self.context.following {
            following.surprises.clear();
        }
        self.say("The file was replaced, and is read from its start");
    }

    fn extend(&mut self, table: Arc<Table>) {
        let known = self.context.table().rows();
        let added = table.rows().saturating_sub(known);
        if table.rows() == known {
            return;
        }
        let change = self.context.document.grow(table, false);
        self.context.fits.overtake();
        self.drop_outdated(change);

        let surprises = self.surprises_from(known);
        let mut news = counted(added, "new row");
        if !surprises.is_empty() {
            news += &format!(", {} outside the band", surprises.len());
        }
        if let Some(following) = &mut self.context.following {
            following.surprises.extend(surprises);
        }
        self.say(news);
    }

    /// The table's rows from `first` on that lie outside the band of the shown fit.
    fn surprises_from(&self, first: usize) -> Vec<u32> {
        let (Some(fit), Ok(data)) = (self.context.fits.shown(), self.context.data()) else {
            return Vec::new();
        };
        if data.len() > fit.data().len() + MOST_CHECKED {
            return Vec::new();
        }
        let mut rows = surprising_rows(fit, data);
        rows.retain(|row| *row as usize >= first);
        rows
    }
}
