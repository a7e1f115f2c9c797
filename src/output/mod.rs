//! Writing files, so that none is lost. Every file that krige writes is an [`Output`].

mod draft;
mod identity;
mod replaceable;

mod place;

mod inputs;

mod checked;

pub use checked::{Output, check_folder};
pub use inputs::{Inputs, check_not_printed_to};
pub use replaceable::Replaceable;
