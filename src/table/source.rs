//! The bytes of a file, a pipe or an example, within the limits.

use super::{ReadOptions, examples, memory};
use crate::{Error, Result, text};
use rayon::prelude::*;
use std::io::{self, Read, Seek};
use std::{fs, path::Path};

pub(super) use super::limits::LONGEST_LINE;

pub(super) fn name_of(source: &Path) -> String {
    if source == Path::new("-") {
        "standard input".into()
    } else {
        text::printable(&source.to_string_lossy()).into()
    }
}

/// The raw bytes of a file, of standard input (`-`) or of a built-in example (`@NAME`).
pub(crate) fn read_source(source: &Path, options: &ReadOptions) -> Result<Vec<u8>> {
    let name = name_of(source);
    if let Some(example) = name.strip_prefix('@').filter(|_| !source.exists()) {
        return Ok(examples::require(example)?.csv.into());
    }
    if source == Path::new("-") {
        return read_all(io::stdin().lock(), options).map_err(|error| error.within(&name));
    }
    let file = open(source)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    memory::check(size, options).map_err(|error| error.within(&name))?;
    match read_in_parallel(source, size) {
        Some(bytes) => Ok(bytes),
        None => read_all(file, options).map_err(|error| error.within(&name)),
    }
}

/// Reads a large file in blocks. Gives up on any fault, which a plain read then meets and reports.
fn read_in_parallel(path: &Path, size: u64) -> Option<Vec<u8>> {
    const BLOCK: usize = 4 << 20;
    let mut bytes = memory::zeros(usize::try_from(size).ok().filter(|&size| size > BLOCK)?);
    let read_block = |(index, block): (usize, &mut [u8])| {
        let mut file = fs::File::open(path)?;
        file.seek(io::SeekFrom::Start((index * BLOCK) as u64))?;
        file.read_exact(block)
    };
    bytes
        .par_chunks_mut(BLOCK)
        .enumerate()
        .try_for_each(read_block)
        .ok()?;
    Some(bytes)
}

pub(super) fn open(path: &Path) -> Result<fs::File> {
    let name = name_of(path);
    if path.is_dir() {
        return Err(Error::failed(format!(
            "{name} is a folder; name a file in it"
        )));
    }
    fs::File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::failed(format!("{name}: no such file{}", similar_file(path)))
        }
        _ => unreadable(&error).within(&name),
    })
}

fn similar_file(path: &Path) -> String {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .take(2000);
    let names: Vec<_> = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let close = names
        .iter()
        .map(String::as_str)
        .filter(|name| strsim::damerau_levenshtein(name, &wanted) <= 4);
    match text::nearest(&wanted, close) {
        Some(name) => format!(". Did you mean {}?", name_of(&path.with_file_name(name))),
        None if examples::find(&wanted).is_some() => format!(". The built-in example is @{wanted}"),
        None => String::new(),
    }
}

pub(super) fn unreadable(error: &io::Error) -> Error {
    let reason = error.to_string().to_lowercase();
    Error::failed(format!(
        "cannot be read: {}",
        reason.split(" (os error").next().unwrap_or(&reason)
    ))
}

/// Reads to the end, unless the stream shows itself to be too large first.
pub(super) fn read_all(mut stream: impl Read, options: &ReadOptions) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let step = LONGEST_LINE + 1;
        let read = stream
            .by_ref()
            .take(step as u64)
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(&error))?;
        memory::check(bytes.len() as u64, options)?;
        if read < step {
            return Ok(bytes);
        }
        if memchr::memchr2(b'\n', b'\r', &bytes[bytes.len() - step..]).is_none() {
            return Err(line_too_long());
        }
    }
}

pub(super) fn line_too_long() -> Error {
    Error::failed("a line is longer than the limit of 16 MiB")
}
