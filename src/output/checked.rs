//! The checks that every file passes before it is written.

use super::identity::Identity;
use super::inputs::Inputs;
use super::place::{Place, check_takes_files, folder_of};
use super::replaceable::Replaceable;
use crate::error::{Cause, Error, Message, Remedy, Result, Setting};
use crate::text::{printable, system_reason};
use std::io;
use std::path::{Path, PathBuf};

/// A file to write.
#[derive(Clone)]
pub struct Output {
    pub path: PathBuf,
    pub replaces: Replaceable,
}

impl Output {
    /// Refuses one that cannot or must not be written. Gives the ordinary file that it would change, if there is
    /// one, by the same path however the output is spelt.
    pub fn check(&self, inputs: &Inputs) -> Result<Option<PathBuf>> {
        Ok(self.checked_place(inputs)?.file())
    }

    /// Checks again first, as a fit may take long. A failure leaves the file that was there.
    pub fn write(&self, contents: &[u8], inputs: &Inputs) -> Result<()> {
        let place = self.checked_place(inputs)?;
        place.write(contents).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe if self.is_printed_to() => Error::cancelled(),
            _ => unwritable(&self.path, &error),
        })
    }

    fn checked_place(&self, inputs: &Inputs) -> Result<Place> {
        let unwritable = |error| unwritable(&self.path, &error);
        let place = Place::of(&self.path).map_err(unwritable)?;
        if inputs.include(&self.path, &place) {
            let refusal = self.said("is an input file, which is never written to");
            return Err(Error::usage(refusal));
        }
        place.check_writable().map_err(unwritable)?;
        if matches!(place, Place::File(_)) {
            self.check_replaceable()?;
        }
        Ok(place)
    }

    fn check_replaceable(&self) -> Result<()> {
        if self.is_printed_to() {
            let refusal = self.said("is the file that krige is printing to");
            return Err(Error::usage(refusal.advice("name another")));
        }
        if !self.replaces.accepts(&self.path) {
            let refusal = self
                .said(&format!("{}, so it is kept", self.replaces.objection))
                .advice("name another file")
                .remedy(Remedy::Enable(Setting::Overwriting));
            return Err(Error::usage(refusal));
        }
        Ok(())
    }

    fn is_printed_to(&self) -> bool {
        Identity::of_path(&self.path).is_some_and(Identity::is_printed_to)
    }

    fn said(&self, predicate: &str) -> Message {
        Message::new(printable(&format!("{} {predicate}", self.path.display())))
    }
}

/// Refuses a path whose folder could not take it, whatever its name turns out to be.
pub fn check_folder(path: &Path) -> Result<()> {
    let checked = folder_of(path).and_then(|folder| check_takes_files(&folder));
    checked.map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let message = format!("cannot write {}: {}", path.display(), system_reason(error));
    Error::new(Cause::Io, printable(&message))
}
