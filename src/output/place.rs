//! Where a path leads, whether it can be written, and how.

use super::draft;
use super::identity::Identity;
use rustix::fs::{Access, access};
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// Root may write to any file, so this bit is what says that one is meant to be kept.
const OWNER_MAY_WRITE: u32 = 0o200;

/// Each holds an absolute path with no links among its folders.
pub enum Place {
    /// An ordinary file, or the name for a new one. It is replaced.
    File(PathBuf),
    /// A device, a pipe, or an open descriptor such as `/dev/stdout`. It is added to.
    Stream(PathBuf),
}

impl Place {
    /// Follows links, also to a file that does not exist yet.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
                return Err(io::Error::other("it is a folder"));
            }
            let folder = folder_of(&path)?;
            let name = path.file_name();
            path = folder.join(name.ok_or_else(|| io::Error::other("it has no name"))?);
            if holds_descriptors(&folder) {
                return Ok(Self::Stream(path));
            }
            match existing(&path)?.map(|entry| entry.file_type()) {
                Some(kind) if kind.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Some(kind) if kind.is_block_device() => {
                    return Err(io::Error::other("it is a disk"));
                }
                Some(kind) if !kind.is_file() => return Ok(Self::Stream(path)),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    /// The ordinary file that is written, if one is.
    pub fn file(&self) -> Option<PathBuf> {
        match self {
            Self::File(path) => Some(path.clone()),
            Self::Stream(path) => path.canonicalize().ok().filter(|file| file.is_file()),
        }
    }

    pub fn check_writable(&self) -> io::Result<()> {
        match self {
            Self::File(path) => {
                if let Some(entry) = existing(path)? {
                    check_permission(path, &entry)?;
                }
                check_takes_files(&folder_of(path)?)
            }
            Self::Stream(path) => {
                // A descriptor's own entry has the mode in which it was opened.
                let entry = existing(path)?.ok_or_else(|| io::Error::other("it is not open"))?;
                if standard_stream(path).is_some() {
                    return Ok(());
                }
                check_permission(path, &entry)
            }
        }
    }

    pub fn write(&self, contents: &[u8]) -> io::Result<()> {
        match self {
            Self::File(path) => draft::replace(path, contents),
            Self::Stream(path) => {
                let mut stream = match standard_stream(path) {
                    Some(stream) => stream,
                    None => Box::new(File::options().append(true).open(path)?),
                };
                stream.write_all(contents)?;
                stream.flush()
            }
        }
    }
}

/// With its links resolved.
pub fn folder_of(path: &Path) -> io::Result<PathBuf> {
    match path.with_file_name(".").canonicalize() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(io::Error::other("its folder does not exist"))
        }
        folder => folder,
    }
}

/// Only trying tells: permissions, mounts and quotas all have a say.
pub fn check_takes_files(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{NotFound, PermissionDenied, ReadOnlyFilesystem};
    match draft::try_in(folder) {
        Err(error)
            if matches!(
                error.kind(),
                NotFound | PermissionDenied | ReadOnlyFilesystem
            ) =>
        {
            Err(io::Error::other("its folder is read-only"))
        }
        outcome => outcome,
    }
}

fn check_permission(path: &Path, entry: &Metadata) -> io::Result<()> {
    if entry.mode() & OWNER_MAY_WRITE == 0 || access(path, Access::WRITE_OK).is_err() {
        return Err(io::Error::other("it is read-only"));
    }
    Ok(())
}

/// The folder's entry itself, and not what it links to.
fn existing(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        entry => entry.map(Some),
    }
}

/// `/dev/fd`, which on Linux is `/proc/PID/fd`.
fn holds_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// Standard output or error, if `path` leads there. Opened afresh, a file would have two positions, and what is
/// printed next would land on what was written.
fn standard_stream(path: &Path) -> Option<Box<dyn Write>> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let identity = Identity::of_path(path);
    let leads_to = |number: &str, stream: Option<Identity>| {
        path == descriptors.join(number) || (stream.is_some() && stream == identity)
    };
    if leads_to("1", Identity::of_stream(io::stdout())) {
        Some(Box::new(io::stdout()))
    } else if leads_to("2", Identity::of_stream(io::stderr())) {
        Some(Box::new(io::stderr()))
    } else {
        None
    }
}
