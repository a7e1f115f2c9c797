//! The one channel that the event loop blocks on.

use super::app::App;
use super::terminal::Input;
use std::sync::mpsc::{Receiver, Sender, channel};

pub enum Event {
    Input(Input),
    /// A change that another thread wants made.
    Call(Box<dyn FnOnce(&mut App) + Send>),
}

/// The sending end. What is sent after the loop has ended is dropped.
#[derive(Clone)]
pub struct Post(Sender<Event>);

impl Post {
    pub fn new() -> (Self, Receiver<Event>) {
        let (sender, receiver) = channel();
        (Self(sender), receiver)
    }

    pub fn input(&self, input: Input) {
        self.0.send(Event::Input(input)).ok();
    }

    pub fn call(&self, change: impl FnOnce(&mut App) + Send + 'static) {
        self.0.send(Event::Call(Box::new(change))).ok();
    }
}
