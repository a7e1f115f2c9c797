//! The command line. It turns flags into [`Settings`](crate::study::Settings), calls `study`, and prints a report.

mod action;
mod console;

mod flags;

mod commands;

mod call;

pub use call::{Interactive, run};
pub use console::complain;
