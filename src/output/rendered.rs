//! What is to be written.

use crate::error::Warning;

/// A file's bytes, and what its writer should be told about them.
#[derive(Debug)]
pub struct Rendered {
    pub bytes: Vec<u8>,
    pub warning: Option<Warning>,
}

impl From<Vec<u8>> for Rendered {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            warning: None,
        }
    }
}
