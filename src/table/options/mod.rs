//! The reader's choices: those that the user gives, and those that it made.

mod delimiter;

mod given;
mod origin;

mod overrides;

pub use delimiter::Delimiter;
pub use given::{LineChoice, ReadOptions};
pub use origin::{BlockOutline, Origin, Reading};
pub use overrides::{OVERRIDES, Override};
