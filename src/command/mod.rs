//! The command line's spelling of things, for whoever has to print it: flags, remedies and whole calls.

mod flag;
mod quote;

mod arguments;

mod shell;
mod wording;

pub use arguments::{arguments, typed_flags};
pub use flag::{flag, long_name};
pub use quote::shell_word;
pub use shell::shell_command;
pub use wording::in_flags;
