//! Writing a file whole or not at all.

use crate::error::{Error, Result};
use crate::text::printable;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes beside `path` and renames, so that a failure leaves what was there. Links are followed.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let (target, existing) = (
            fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
            fs::metadata(path).ok(),
        );
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            // A device or a pipe cannot be replaced, only written to.
            return fs::write(path, contents);
        }
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let create = |name: &Path| fs::File::create_new(name);
        let mut draft = tempfile::Builder::new()
            .prefix(".krige-")
            .make_in(folder, create)?;
        existing.map_or(Ok(()), |existing| {
            draft.as_file().set_permissions(existing.permissions())
        })?;
        draft.as_file_mut().write_all(contents)?;
        draft.as_file().sync_all()?;
        draft
            .persist(&target)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().map_err(|error| {
        Error::failed(printable(&format!(
            "cannot write {}: {error}",
            path.display()
        )))
    })
}
