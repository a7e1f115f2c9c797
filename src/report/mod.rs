//! Results as text, CSV, JSON and figures, and the saved fit. Both front ends write through here.

pub mod answers;
pub mod csv;
pub mod describe;
pub mod figure;
pub mod fit;
pub mod ranking;

mod file;
mod layout;

pub use file::write_atomically;
pub use layout::percent;
