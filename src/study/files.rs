//! Finding data files.

use crate::error::{Error, Result};
use glob::{MatchOptions, Pattern};
use std::path::{Path, PathBuf};

const DATA_EXTENSIONS: [&str; 11] = [
    "csv", "tsv", "txt", "dat", "tab", "log", "gz", "xlsx", "xls", "ods", "json",
];

/// The files in `folder` that look like data, in order of name.
pub fn data_files(folder: &Path) -> Vec<PathBuf> {
    let folder = Pattern::escape(&folder.to_string_lossy());
    expand(&Path::new(&folder).join("*").to_string_lossy())
}

/// The data files in a folder, or those that match a path in which `*` stands for any characters.
pub fn matching_files(pattern: &Path) -> Result<Vec<String>> {
    let files = if pattern.is_dir() || pattern.as_os_str().is_empty() {
        data_files(pattern)
    } else {
        let text = pattern.to_string_lossy();
        let literals: Vec<String> = text.split('*').map(Pattern::escape).collect();
        expand(&literals.join("*"))
    };
    if files.is_empty() {
        return Err(Error::usage("no data file matches that"));
    }
    Ok(files
        .iter()
        .map(|file| file.to_string_lossy().into())
        .collect())
}

/// Hidden files, and folders that cannot be read, are passed over.
fn expand(pattern: &str) -> Vec<PathBuf> {
    let Ok(paths) = glob::glob_with(pattern, MatchOptions::new()) else {
        return Vec::new();
    };
    let is_data = |path: &PathBuf| has_data_extension(path) && !is_hidden(path) && path.is_file();
    paths.flatten().filter(is_data).collect()
}

fn has_data_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    DATA_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}
