//! Replacing a file whole or not at all: a draft is written beside it, and renamed.

#[cfg(target_os = "linux")]
use super::unnamed;
use crate::signals::Hold;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;
use tempfile::{Builder, NamedTempFile, TempPath};

const PREFIX: &str = ".krige-";

/// A signal waits until no draft is left.
pub fn replace(target: &Path, contents: &[u8]) -> io::Result<()> {
    let _hold = Hold::begin();
    Draft::new(&target.with_file_name("."))?.replace(target, contents)
}

/// Makes a draft and removes it.
pub fn try_in(folder: &Path) -> io::Result<()> {
    let _hold = Hold::begin();
    Draft::new(folder).map(drop)
}

/// Dropping one removes it.
enum Draft {
    /// It has no name while it is written, so the system removes it even if the process is killed outright.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    /// For file systems that have no unnamed files, such as NFS.
    Hidden(NamedTempFile),
}

impl Draft {
    fn new(folder: &Path) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Ok(file) = unnamed::create(folder) {
            return Ok(Self::Unnamed(file));
        }
        Self::hidden(folder)
    }

    fn hidden(folder: &Path) -> io::Result<Self> {
        make_hidden(folder, |name| File::create_new(name)).map(Self::Hidden)
    }

    /// Takes the place of `target`, which is in the draft's folder, with its owner and permissions.
    fn replace(self, target: &Path, contents: &[u8]) -> io::Result<()> {
        let mut file = self.file();
        if let Ok(existing) = fs::metadata(target) {
            // Only root may give a file away. Anyone else keeps it.
            fchown(file, Some(existing.uid()), Some(existing.gid())).ok();
            file.set_permissions(existing.permissions())?;
        }
        file.write_all(contents)?;
        file.sync_all()?;
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => give_name(&file, target),
            Self::Hidden(file) => rename(file.into_temp_path(), target),
        }
    }

    fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file,
            Self::Hidden(file) => file.as_file(),
        }
    }
}

fn make_hidden<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    Builder::new().prefix(PREFIX).make_in(folder, make)
}

fn rename(draft: TempPath, target: &Path) -> io::Result<()> {
    Ok(draft.persist(target)?)
}

/// A link cannot replace a file. Then the draft has a hidden name from one system call to the next.
#[cfg(target_os = "linux")]
fn give_name(file: &File, target: &Path) -> io::Result<()> {
    let link = |name: &Path| unnamed::link(file, name);
    match link(target) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            let draft = make_hidden(&target.with_file_name("."), link)?;
            rename(draft.into_temp_path(), target)
        }
        outcome => outcome,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn each_kind_of_draft_keeps_the_permissions_and_leaves_nothing_behind() {
        for new_draft in [Draft::new, Draft::hidden] {
            let folder = tempfile::tempdir().unwrap();
            let target = folder.path().join("fit.json");
            let draft = || new_draft(folder.path()).unwrap();
            draft().replace(&target, b"first").unwrap();
            fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
            draft().replace(&target, b"second").unwrap();
            drop(draft());

            assert_eq!(fs::read(&target).unwrap(), b"second");
            assert_eq!(fs::metadata(&target).unwrap().mode() & 0o777, 0o640);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
