//! The bytes of a file, a pipe or an example, within the limits.

use crate::error::{Cause, Error, Message, Result};
use crate::parallel;
use crate::table::examples;
use crate::table::options::ReadOptions;
use crate::table::storage::limits::{LONGEST_LINE, line_too_long};
use crate::table::storage::{Budget, Buffer};
use crate::text::{nearest, printable, system_reason};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

/// Each thread reads this many bytes of a large file at a time.
const BLOCK: usize = 4 << 20;
/// A stream is read this many bytes at a time, which stay in the processor's cache.
const STREAM_BLOCK: usize = 128 << 10;
/// So many of a folder's files are searched for one with a similar name.
const MOST_FILES_SEARCHED: usize = 2000;
/// The most edits that turn a mistyped file name into the real one.
const MOST_TYPING_ERRORS: usize = 4;

/// What messages call a source.
pub fn name_of(source: &Path) -> String {
    if source == Path::new("-") {
        "standard input".into()
    } else {
        printable(&source.to_string_lossy()).into()
    }
}

/// The bytes of a file, of standard input (`-`) or of a built-in example (`@NAME`).
pub fn read_source(source: &Path, options: &ReadOptions) -> Result<Vec<u8>> {
    read_lines(source, options, LONGEST_LINE)
}

/// The same, for a document that may be all one line.
pub fn read_document(source: &Path, options: &ReadOptions) -> Result<Vec<u8>> {
    read_lines(source, options, usize::MAX)
}

fn read_lines(source: &Path, options: &ReadOptions, longest_line: usize) -> Result<Vec<u8>> {
    let name = name_of(source);
    if let Some(example) = name.strip_prefix('@')
        && !source.exists()
    {
        return Ok(examples::require(example)?.csv.into());
    }
    let budget = Budget::new(options.max_memory);
    let bytes = if source == Path::new("-") {
        read_stream(&mut io::stdin().lock(), budget, longest_line)
    } else {
        let mut file = open_file(source)?;
        budget
            .check(size_of_file(source))
            .and_then(|()| read_stream(&mut file, budget, longest_line))
    };
    bytes.map_err(|error| error.within(&name))
}

/// The same bytes as [`read_source`] gives, but a large file is read in parallel.
pub fn load(source: &Path, options: &ReadOptions) -> Result<Buffer<u8>> {
    let size = size_of_file(source);
    let is_large = size > BLOCK as u64 && source != Path::new("-");
    // Whatever stops the parallel read, the plain one meets it too, and reports it.
    if is_large
        && Budget::new(options.max_memory).check(size).is_ok()
        && let Some(bytes) = read_in_blocks(source, size)
    {
        return Ok(bytes);
    }
    read_source(source, options).map(Buffer::from)
}

fn size_of_file(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

fn read_in_blocks(path: &Path, size: u64) -> Option<Buffer<u8>> {
    let mut bytes = Buffer::zeros(size.try_into().ok()?);
    let outcomes = parallel::map_items(bytes.chunks_mut(BLOCK).enumerate(), |(index, block)| {
        let mut file = File::open(path)?;
        file.seek(io::SeekFrom::Start((index * BLOCK) as u64))?;
        file.read_exact(block)
    });
    outcomes.iter().all(io::Result::is_ok).then_some(bytes)
}

/// Reads to the end, unless the stream shows itself to be too large first.
pub fn read_stream(stream: &mut dyn Read, budget: Budget, longest_line: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut block = vec![0; STREAM_BLOCK];
    let mut line_length = 0;
    loop {
        let length = match stream.read(&mut block) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            length => length.map_err(|error| unreadable(&error))?,
        };
        if length == 0 {
            bytes.shrink_to_fit();
            return Ok(bytes);
        }
        line_length = match memchr::memrchr2(b'\n', b'\r', &block[..length]) {
            Some(line_end) => length - line_end - 1,
            None => line_length + length,
        };
        if line_length > longest_line {
            return Err(line_too_long());
        }
        make_room(&mut bytes, length, budget)?;
        bytes.extend_from_slice(&block[..length]);
    }
}

/// Room for `more` bytes. It doubles as any vector's does, but never past the budget.
pub fn make_room(bytes: &mut Vec<u8>, more: usize, budget: Budget) -> Result<()> {
    let needed = bytes.len() + more;
    budget.check(needed as u64)?;
    if needed <= bytes.capacity() {
        return Ok(());
    }
    let doubled = budget.left().min(2 * bytes.len() as u64) as usize;
    let reserved = bytes.try_reserve_exact(needed.max(doubled) - bytes.len());
    reserved.map_err(|error| unreadable(&error.into()))
}

pub fn open_file(path: &Path) -> Result<File> {
    let name = name_of(path);
    if path.is_dir() {
        let message = Message::new(format!("{name} is a folder")).advice("name a file in it");
        return Err(Error::new(Cause::Io, message));
    }
    File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::new(Cause::Io, format!("{name}: no such file{}", hint(path)))
        }
        _ => unreadable(&error).within(&name),
    })
}

/// A sentence that names a file or an example like the one that is missing.
fn hint(path: &Path) -> String {
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let folder = path.with_file_name(".");
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut similar = Vec::new();
    for entry in entries.take(MOST_FILES_SEARCHED) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if strsim::damerau_levenshtein(&name, &wanted) <= MOST_TYPING_ERRORS {
            similar.push(name);
        }
    }
    match nearest(&wanted, similar.iter().map(String::as_str)) {
        Some(name) => format!(". Did you mean {}?", name_of(&path.with_file_name(name))),
        None if examples::find(&wanted).is_some() => format!(". The built-in example is @{wanted}"),
        None => String::new(),
    }
}

pub fn unreadable(error: &io::Error) -> Error {
    let reason = system_reason(error);
    Error::new(Cause::Io, format!("cannot be read: {reason}"))
}
