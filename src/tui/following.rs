//! Watching a file that grows, such as the log of a running experiment.

use super::event::{Delivery, Event, Post};
use super::threads::spawn;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::study::{Feed, WarmStarts};
use std::sync::mpsc::channel;
use std::time::Duration;

/// The pause after each delivery, so that a fast writer or a lasting fault does not take all the time.
const PAUSE: Duration = Duration::from_millis(250);

/// The watching thread ends when this is dropped.
pub struct Following {
    watch: Control,
    pub warm_starts: WarmStarts,
    /// The table's rows that fell outside the band of the fit before them.
    pub surprises: Vec<u32>,
}

impl Following {
    pub fn start(feed: Feed, post: Post) -> Result<Self> {
        let watch = Control::default();
        let for_thread = watch.clone();
        spawn(Box::new(move || deliver(feed, &for_thread, &post)))?;
        Ok(Self {
            watch,
            warm_starts: WarmStarts::default(),
            surprises: Vec::new(),
        })
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        self.watch.cancel();
    }
}

fn deliver(mut feed: Feed, watch: &Control, post: &Post) {
    while let Some(arrival) = feed.wait(watch).transpose() {
        if watch.check().is_err() {
            return;
        }
        if let Ok(arrival) = &arrival {
            arrival.table.summarise_all();
        }
        let (receipt, taken) = channel();
        post.send(Event::Rows(Delivery {
            arrival,
            watch: watch.clone(),
            receipt,
        }));
        taken.recv().ok();
        std::thread::sleep(PAUSE);
    }
}
