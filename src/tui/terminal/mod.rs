//! The real terminal: taking it over, painting it, listening to it, and giving it back on every way out.

mod background;
mod clipboard;
mod paint;

mod device;
mod input;

pub use device::{Terminal, require};
pub use input::{Input, exit_for, listen};
