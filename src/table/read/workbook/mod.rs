//! From a workbook to one sheet's cells, within the memory limit.
//!
//! A few bytes of a workbook can stand for a great deal: a packed member, a shared string, a repeated row, a far
//! cell. Each format's file counts what they come to before anything expands them.

mod archive;
mod blocks;

mod book;

mod biff;
mod merged;
mod times;

mod xlsb;

mod ods;
mod shown;
mod xls;
mod xlsx;

mod choose;

pub use choose::read_sheet;
