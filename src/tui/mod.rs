//! The four screens, as a state machine.
//!
//! ```text
//! key ─▶ binding or overlay ─▶ Effect ─▶ App ─▶ Document, FitState, jobs
//!                                ▲        │ an action, with a read-only Context
//!                                └─ screen, view or command
//! ```
//!
//! A screen owns its state, reads a `Context` and returns an `Effect`. Only the `App` applies effects. Nothing slow
//! runs on the loop's thread: what the user waits for is a job, and what a screen draws comes from the `Memo`.

// Each module imports only from those in earlier groups.
mod config;
mod fit_state;
mod key_names;
mod list;
mod navigation;
mod threads;
mod typed;
mod window;
mod wording;

mod document;
mod terminal;
mod viewport;
mod widgets;

mod autosave;
mod effect;
mod references;

mod bindings;
mod event;
mod mending;

mod following;
mod jobs;
mod memo;

mod context;

mod batches;
mod component;
mod pictures;
mod tabs;
mod vocabulary;

mod screens;

mod commands;

mod app;

mod launch;

mod session;

#[cfg(test)]
mod tests;

pub use launch::Launch;
pub use session::run;
