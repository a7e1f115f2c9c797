//! Writing files, so that none is lost. Every file that krige writes is an [`Output`].

mod identity;
mod rendered;
mod replaceable;
#[cfg(target_os = "linux")]
mod unnamed;

mod draft;

mod place;

mod inputs;

mod checked;

pub use checked::{Output, check_folder};
pub use inputs::{Inputs, check_not_printed_to};
pub use rendered::Rendered;
pub use replaceable::{FIRST_COLUMNS, LAST_COLUMNS, Replaceable};
