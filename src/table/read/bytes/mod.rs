//! Getting the bytes, unpacking them and turning them into text.

mod decode;
mod source;

mod container;

pub use container::{Container, complete_lines, gunzip, gunzip_arrived};
pub use decode::decode;
pub use source::{load, make_room, name_of, open_file, read_document, read_source, unreadable};
