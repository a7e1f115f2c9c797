//! The form of a fit's report, and the files that go with it.

use crate::error::{Cause, Error, Result};
use crate::numerics::fit::Fit;
use crate::plot::{self, Figure};
use crate::report::{figure, saved_json, write_atomically};
use crate::text::printable;
use clap::Args;
use std::path::{Path, PathBuf};

/// In a path, this stands for the fit's name.
const PLACEHOLDER: &str = "{}";

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Print one line of JSON instead of the report
    #[arg(long)]
    pub json: bool,
    /// Save the fit, for predict, sample, ask and the TUI
    #[arg(long, value_name = "FIT")]
    save: Option<PathBuf>,
    /// Draw the fit to an .svg or .png file
    #[arg(long, value_name = "OUT")]
    plot: Option<PathBuf>,
}

impl OutputFlags {
    /// Refuses, before any work is done, a file that could not or must not be written.
    pub fn check(&self, sources: &[String]) -> Result<()> {
        if let Some(path) = &self.plot {
            plot::to_image(&Figure::default(), path)?;
        }
        for path in self.paths().filter(|path| !is_pattern(path)) {
            check_path(path, sources)?;
        }
        Ok(())
    }

    /// Refuses a path to which one fit after another would be written.
    pub fn check_for_many(&self) -> Result<()> {
        if self.paths().all(|path| is_pattern(path)) {
            return Ok(());
        }
        Err(Error::usage(
            "with several fits, --save and --plot need {} in the path, for each fit's name",
        ))
    }

    /// `name` stands in for `{}` in the paths.
    pub fn write(&self, fit: &Fit, name: &str, sources: &[String]) -> Result<()> {
        if let Some(path) = &self.save {
            let path = resolve(path, name, sources)?;
            write_atomically(&path, saved_json(fit).as_bytes())?;
        }
        if let Some(path) = &self.plot {
            let path = resolve(path, name, sources)?;
            write_atomically(&path, &plot::to_image(&figure::overview(fit)?, &path)?)?;
        }
        Ok(())
    }

    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.save.iter().chain(&self.plot)
    }
}

/// What `{}` stands for: the file's name and the group's, safe as part of a path.
pub fn output_name(file: Option<&str>, group: Option<&str>) -> String {
    let stem = file.and_then(|file| {
        Path::new(file.trim_start_matches('@'))
            .file_stem()?
            .to_str()
    });
    let parts: Vec<&str> = stem.into_iter().chain(group).collect();
    let is_unsafe = |character: char| !character.is_alphanumeric() && !"-_.+".contains(character);
    parts.join("-").replace(is_unsafe, "_").replace("..", "__")
}

fn is_pattern(path: &Path) -> bool {
    path.to_string_lossy().contains(PLACEHOLDER)
}

fn resolve(path: &Path, name: &str, sources: &[String]) -> Result<PathBuf> {
    let path = if is_pattern(path) {
        path.to_string_lossy().replace(PLACEHOLDER, name).into()
    } else {
        path.to_owned()
    };
    check_path(&path, sources)?;
    Ok(path)
}

fn check_path(path: &Path, sources: &[String]) -> Result<()> {
    let name = printable(&path.to_string_lossy()).into_owned();
    if name == "-" {
        return Err(Error::usage(
            "standard output is for the report; name a file to write",
        ));
    }
    if is_one_of(path, sources) {
        return Err(Error::usage(format!(
            "{name} is an input file, which is never written to"
        )));
    }
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let fault = if path.is_dir() {
        "it is a folder"
    } else if folder.is_some_and(|folder| !folder.is_dir()) {
        "its folder does not exist"
    } else {
        return Ok(());
    };
    Err(Error::new(
        Cause::Io,
        format!("cannot write {name}: {fault}"),
    ))
}

fn is_one_of(path: &Path, sources: &[String]) -> bool {
    let Ok(real) = path.canonicalize() else {
        return false;
    };
    let mut sources = sources.iter().flat_map(std::fs::canonicalize);
    sources.any(|source| source == real)
}
