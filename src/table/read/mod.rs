//! From bytes to a table, in the order of these modules.
//!
//! Delimited text and a workbook's sheet are both a [`records::Grid`]: rows of cells. Every rule
//! about headers, footers and the kinds of columns is written once, over that.

mod bytes;
mod formats;

mod records;

mod header;
mod transpose;
mod workbook;

mod blocks;
mod rows;

mod cells;

mod pipeline;

mod open;

pub use bytes::{
    Container, complete_lines, gunzip_arrived, make_room, name_of, open_file, read_document,
    read_source, unreadable,
};
pub use pipeline::read_table;
