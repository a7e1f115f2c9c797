//! Reading a file of the user's from `$XDG_CONFIG_HOME/krige`, or else `~/.config/krige`.

use crate::error::{Error, Result};
use crate::text::{printable, system_reason};
use etcetera::base_strategy::{BaseStrategy, Xdg};
use std::io::ErrorKind;
use std::path::PathBuf;

pub(super) fn config_path(name: &str) -> Option<PathBuf> {
    Some(Xdg::new().ok()?.config_dir().join("krige").join(name))
}

/// None if there is no such file. An error names the file.
pub fn config_file<T>(name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    let Some(path) = config_path(name) else {
        return Ok(None);
    };
    let parsed = match std::fs::read(&path) {
        Ok(bytes) => parse(&encoding_rs::UTF_8.decode(&bytes).0).map(Some),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::data(system_reason(&error))),
    };
    parsed.map_err(|error| error.within(printable(&path.to_string_lossy())))
}

/// The lines that say something, each with its number. A comment runs from `#` to the end of its line.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let uncommented = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..).zip(uncommented).filter(|(_, line)| !line.is_empty())
}
