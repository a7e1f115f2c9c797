//! Telling whether two paths or descriptors lead to one file.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;

/// What all the names of a file share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    device: u64,
    inode: u64,
}

impl Identity {
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of(&fs::metadata(path).ok()?)
    }

    pub fn of_stream(stream: impl AsFd) -> Option<Self> {
        let file = File::from(stream.as_fd().try_clone_to_owned().ok()?);
        Self::of(&file.metadata().ok()?)
    }

    /// A terminal, a socket or `/dev/null` has none: what is written there is not what is read from it.
    fn of(metadata: &Metadata) -> Option<Self> {
        let kind = metadata.file_type();
        (kind.is_file() || kind.is_fifo()).then(|| Self {
            device: metadata.dev(),
            inode: metadata.ino(),
        })
    }

    /// Whether standard output or standard error goes to this file.
    pub fn is_printed_to(self) -> bool {
        [Self::of_stream(io::stdout()), Self::of_stream(io::stderr())].contains(&Some(self))
    }
}
