//! The files that are read, and so are never written to.

use super::identity::Identity;
use super::place::Place;
use crate::error::{Error, Result};
use crate::text::printable;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

const STANDARD_INPUT: &str = "-";

#[derive(Clone, Default)]
pub struct Inputs {
    /// These hold for a log that is rotated, and for a file that does not exist yet.
    paths: HashSet<PathBuf>,
    /// These find hard links and redirections. Each has the source that it is of.
    identities: HashMap<Identity, PathBuf>,
}

impl Inputs {
    /// Each source is a path, or `-` for standard input.
    pub fn new(sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut inputs = Self::default();
        for source in sources {
            inputs.add(source.as_ref());
        }
        inputs
    }

    pub fn add(&mut self, source: &Path) {
        if let Some(identity) = identity_of(source) {
            self.identities.insert(identity, source.into());
        }
        if source != Path::new(STANDARD_INPUT) {
            let place = Place::of(source).ok();
            self.paths.extend(place.and_then(|place| place.file()));
        }
    }

    /// Whether `path`, which leads to `place`, is one of them.
    pub(super) fn include(&self, path: &Path, place: &Place) -> bool {
        // The identity of a file that has been removed may have passed to another.
        let is_source = |identity| {
            let source = self.identities.get(&identity);
            source.is_some_and(|source| identity_of(source) == Some(identity))
        };
        Identity::of_path(path).is_some_and(is_source)
            || place.file().is_some_and(|file| self.paths.contains(&file))
    }
}

/// Refuses a source to which the shell has sent standard output, as with `>> data.csv`.
pub fn check_not_printed_to(source: &Path) -> Result<()> {
    let identity = identity_of(source);
    if identity.is_none() || identity != Identity::of_stream(io::stdout()) {
        return Ok(());
    }
    let name = match source.to_string_lossy() {
        name if name == STANDARD_INPUT => "standard input".into(),
        name => printable(&name).into_owned(),
    };
    Err(Error::usage(format!(
        "{name} is both read and printed to, but an input is never written to"
    )))
}

fn identity_of(source: &Path) -> Option<Identity> {
    if source == Path::new(STANDARD_INPUT) {
        Identity::of_stream(io::stdin())
    } else {
        Identity::of_path(source)
    }
}
