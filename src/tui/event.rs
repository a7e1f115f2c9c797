//! All that can happen, and the one channel that the event loop blocks on.

use super::effect::Effect;
use super::terminal::Input;
use crate::error::{Result, Warning};
use crate::numerics::control::{Control, Progress};
use crate::numerics::fit::{Fit, Ranked};
use crate::numerics::search::Found;
use crate::study::Arrival;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

pub enum Event {
    Input(Input),
    Job(JobId, Report),
    Rows(Delivery),
    Written(Result<(PathBuf, Option<Warning>)>),
    /// Something that a screen draws is ready in the memo.
    Computed,
}

pub type JobId = u64;

/// What a job sends back.
pub enum Report {
    Progress(Progress),
    /// A fit to some of the rows, which the job now refines.
    QuickFit(Arc<Fit>),
    /// The search's leaderboard, with a rough fit if it has a new leader.
    Leaders(Vec<Ranked>, Option<Arc<Fit>>),
    Ended(Result<Product>),
}

/// What a job has made.
pub enum Product {
    Fit(Arc<Fit>),
    /// With the revision of the data that was searched.
    Found(Box<Found>, u64),
    Effect(Effect),
}

/// News of the file that is followed.
pub struct Delivery {
    pub arrival: Result<Arrival>,
    /// Cancelled if the file is no longer followed.
    pub watch: Control,
    /// The watching thread waits until this is dropped, so that tables do not pile up in the channel.
    pub receipt: Sender<()>,
}

/// The sending end. What is sent after the loop has ended is dropped.
#[derive(Clone)]
pub struct Post(Sender<Event>);

impl Post {
    pub fn new() -> (Self, Receiver<Event>) {
        let (sender, receiver) = channel();
        (Self(sender), receiver)
    }

    pub fn send(&self, event: Event) {
        self.0.send(event).ok();
    }
}
