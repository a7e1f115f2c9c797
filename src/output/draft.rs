//! Replacing a file whole or not at all: a draft is written beside it, and renamed.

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
            Self::Unnamed(file) => unnamed::persist(&file, target),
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

/// `O_TMPFILE`, as open(2) describes it.
#[cfg(target_os = "linux")]
mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    /// That of any new file, which the umask then narrows.
    const MODE: Mode = Mode::from_raw_mode(0o666);

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, MODE)?);
        fs::metadata(handle(&file))?;
        Ok(file)
    }

    /// A link cannot replace a file. Then the draft has a hidden name from one system call to the next.
    pub fn persist(file: &File, target: &Path) -> io::Result<()> {
        let link = |name: &Path| -> io::Result<()> {
            Ok(linkat(
                CWD,
                handle(file),
                CWD,
                name,
                AtFlags::SYMLINK_FOLLOW,
            )?)
        };
        match link(target) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                let draft = super::make_hidden(&target.with_file_name("."), link)?;
                super::rename(draft.into_temp_path(), target)
            }
            outcome => outcome,
        }
    }

    /// The only path by which an unnamed file can be linked.
    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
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
