//! Writing a file whole or not at all.

use crate::error::{Cause, Error, Result};
use crate::text::printable;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes beside `path` and renames, so that a failure leaves what was there. Links are followed.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, contents).map_err(|error| {
        let message = format!("cannot write {}: {error}", path.display());
        Error::new(Cause::Io, printable(&message))
    })
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        // A device or a pipe cannot be replaced, only written to.
        return fs::write(path, contents);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = match target.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    let mut draft = tempfile::Builder::new()
        .prefix(".krige-")
        .make_in(folder, |name| File::create_new(name))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}
