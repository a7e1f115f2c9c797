//! A running experiment: rows appear as they are written.

use super::app::App;
use crate::numerics::control::Control;
use crate::study::Study;
use crate::table::follow::{Followed, Follower};
use crate::text::counted;
use crate::{Error, Result};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

pub const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A larger batch of new rows is not checked against the band, to keep the keys answering.
const MOST_CHECKED: usize = 500;

/// The watching thread ends when this is dropped.
pub struct Following {
    control: Control,
    /// The table's rows that fell outside the band of the fit before them.
    pub surprises: Vec<u32>,
}

impl Drop for Following {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

pub fn toggle(app: &mut App) -> Result<()> {
    if app.following.take().is_some() {
        return app.say("No longer following the file");
    }
    let settings = &app.study().settings;
    if !Path::new(&settings.source).is_file() {
        return Err(Error::usage(
            "only a file on disk can be followed from here; for a pipe, start with --follow",
        ));
    }
    watch(
        app,
        Follower::new(Path::new(&settings.source), &settings.read)?,
    )
}

pub fn watch(app: &mut App, mut follower: Follower) -> Result<()> {
    let (control, post) = (Control::default(), app.post.clone());
    app.following = Some(Following {
        control: control.clone(),
        surprises: Vec::new(),
    });
    std::thread::spawn(move || {
        while control.check().is_ok() && !follower.ended() {
            if let Some(news) = follower.poll().transpose() {
                news.iter()
                    .for_each(|followed| followed.table.summarise_all());
                let (control, (taken, wait)) = (control.clone(), mpsc::channel::<()>());
                post.call(move |app| {
                    if control.check().is_ok() {
                        app.attempt(|app| take_rows(app, news?));
                    }
                    drop(taken);
                });
                // Tables must not pile up in the channel.
                wait.recv().ok();
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    });
    app.say("Following: new rows appear as they are written. F stops")
}

fn take_rows(app: &mut App, Followed { table, restarted }: Followed) -> Result<()> {
    let (known, rows) = (app.study().table.rows(), table.rows());
    let mut study = Study::with(Arc::new(table), app.study().settings.clone());
    if restarted {
        study.settings.excluded.clear();
        app.following
            .iter_mut()
            .for_each(|following| following.surprises.clear());
        app.extend(study);
        return app.say("The file was replaced, and is read from its start");
    }
    if rows == known {
        return Ok(());
    }
    app.extend(study);
    let checked = app
        .shown
        .as_ref()
        .zip(app.data().ok())
        .filter(|(fit, data)| data.len() <= fit.data().len() + MOST_CHECKED);
    let mut outside = checked.map_or(Vec::new(), |(fit, data)| {
        fit.surprising_rows(&data)
            .iter()
            .map(|place| data.rows[*place])
            .collect()
    });
    outside.retain(|row| *row as usize >= known);
    let note = if outside.is_empty() {
        String::new()
    } else {
        format!(", {} outside the band", outside.len())
    };
    app.following
        .iter_mut()
        .for_each(|following| following.surprises.extend(&outside));
    app.say(format!(
        "{}{note}",
        counted(rows.saturating_sub(known), "new row")
    ))
}

impl App {
    /// While only the rows have changed since the last fit, its model with its values as starts.
    pub fn continued_model(&self) -> Option<String> {
        let grown = self.following.is_some() && self.revisions.grown == Some(self.revisions.study);
        let rows = self.study().table.rows();
        self.shown
            .as_ref()
            .filter(|fit| grown && fit.is_settled() && 2 * fit.data().len() > rows)
            .map(|fit| fit.model_free())
    }
}
