//! Delimited text or a sheet, as rows of cells.

mod dialect;
mod record;

mod sample;
mod split;

mod window;

mod sheet;
mod sniff;

mod delimited;

mod grid;

pub use delimited::DelimitedText;
pub use dialect::{Comments, Dialect};
pub use grid::Grid;
pub use record::{Position, Record, Row, Stored, looks_numeric};
pub use sheet::{Sheet, holds_value};
pub use split::{Splitter, words};
pub use window::{Extent, Window};
