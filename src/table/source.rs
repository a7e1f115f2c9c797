//! The bytes of a file, a pipe or an example, within the limits.

use super::{ReadOptions, examples};
use crate::{Error, Result, text};
use std::{fs, io, io::Read, path::Path};

pub(super) const LONGEST_LINE: usize = 16 << 20;

pub(super) fn name_of(source: &Path) -> String {
    if source == Path::new("-") { "standard input".into() } else { text::printable(&source.to_string_lossy()).into() }
}

/// The raw bytes of a file, of standard input (`-`) or of a built-in example (`@NAME`).
pub(crate) fn read_source(source: &Path, options: &ReadOptions) -> Result<Vec<u8>> {
    let name = name_of(source);
    if let Some(example) = name.strip_prefix('@').filter(|_| !source.exists()) {
        return Ok(examples::require(example)?.csv.into());
    }
    if source == Path::new("-") {
        return read_all(io::stdin().lock(), 0, options).map_err(|error| error.within(&name));
    }
    let file = open(source)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_all(file, size, options).map_err(|error| error.within(&name))
}

pub(super) fn open(path: &Path) -> Result<fs::File> {
    let name = name_of(path);
    if path.is_dir() {
        return Err(Error::failed(format!("{name} is a folder; name a file in it")));
    }
    fs::File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::failed(format!("{name}: no such file{}", similar_file(path))),
        _ => unreadable(&error).within(&name),
    })
}

fn similar_file(path: &Path) -> String {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(2000);
    let names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let close = names.iter().map(String::as_str).filter(|name| strsim::damerau_levenshtein(name, &wanted) <= 4);
    match text::nearest(&wanted, close) {
        Some(name) => format!(". Did you mean {}?", name_of(&path.with_file_name(name))),
        None if examples::find(&wanted).is_some() => format!(". The built-in example is @{wanted}"),
        None => String::new(),
    }
}

pub(super) fn unreadable(error: &io::Error) -> Error {
    let reason = error.to_string().to_lowercase();
    Error::failed(format!("cannot be read: {}", reason.split(" (os error").next().unwrap_or(&reason)))
}

/// Reads to the end, unless the stream shows itself to be too large first.
pub(super) fn read_all(mut stream: impl Read, expected_size: u64, options: &ReadOptions) -> Result<Vec<u8>> {
    check_memory(expected_size, options)?;
    let mut bytes = Vec::new();
    let refused = |_| Error::failed("there is not enough memory to hold it");
    bytes.try_reserve_exact(expected_size as usize).map_err(refused)?;
    loop {
        let step = LONGEST_LINE + 1;
        let read = stream.by_ref().take(step as u64).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
        check_memory(bytes.len() as u64, options)?;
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

pub(super) fn check_memory(needed: u64, options: &ReadOptions) -> Result<()> {
    // Asking the system takes longer than reading a small file.
    let limit = options.max_memory.unwrap_or_else(|| if needed < 1 << 24 { u64::MAX } else { machine_memory() / 2 });
    if needed <= limit {
        return Ok(());
    }
    let [needed, limit] = [needed, limit].map(|size| text::byte_size(size as f64));
    Err(Error::failed(format!("reading it needs at least {needed}, over the limit of {limit}; raise --max-memory")))
}

/// What the machine or its cgroup allows.
fn machine_memory() -> u64 {
    let first_number =
        |path: &str| fs::read_to_string(path).ok()?.split_whitespace().find_map(|word| word.parse::<u64>().ok());
    let installed = first_number("/proc/meminfo").map(|kibibytes| kibibytes << 10);
    let allowed = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"].map(first_number);
    allowed.into_iter().flatten().chain(installed).min().unwrap_or(8 << 30)
}
