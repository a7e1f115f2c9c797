//! Linux's files with no name: `O_TMPFILE`, as open(2) describes it.

use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

/// That of any new file, which the umask then narrows.
const MODE: Mode = Mode::from_raw_mode(0o666);

/// Fails too if the file could not be linked later.
pub fn create(folder: &Path) -> io::Result<File> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = File::from(open(folder, flags, MODE)?);
    fs::metadata(handle(&file))?;
    Ok(file)
}

pub fn link(file: &File, name: &Path) -> io::Result<()> {
    Ok(linkat(
        CWD,
        handle(file),
        CWD,
        name,
        AtFlags::SYMLINK_FOLLOW,
    )?)
}

/// The only path by which an unnamed file can be linked.
fn handle(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
