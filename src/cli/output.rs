//! Results to standard output; warnings, errors and progress to standard error.

use crate::error::{Error, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::plot;
use crate::report::fit::json_line;
use crate::report::{figure, write_atomically};
use crate::saved;
use crate::text::printable;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A reader that has gone away is no failure: the work is simply over.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Error::cancelled()),
        outcome => {
            outcome.map_err(|error| Error::failed(format!("cannot write the output: {error}")))
        }
    }
}

pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

pub fn print_json(report: &serde_json::Value) -> Result<()> {
    print(&json_line(report))
}

/// There is nowhere left to report a failure to write here.
pub fn complain(label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    writeln!(io::stderr(), "{label}: {}", lines.join("\n")).ok();
}

pub fn warn<'a>(warnings: impl IntoIterator<Item = &'a Warning>) {
    warnings
        .into_iter()
        .for_each(|warning| complain("warning", &warning.message));
}

pub fn report_width() -> u16 {
    let columns = io::stdout()
        .is_terminal()
        .then(crossterm::terminal::size)
        .and_then(io::Result::ok)
        .map(|size| size.0);
    columns.unwrap_or(80).clamp(40, 120)
}

/// Runs `work` under a progress bar, which appears on a terminal once the work has taken a moment.
pub fn with_progress<T>(work: impl FnOnce(&Control) -> Result<T>) -> Result<T> {
    const STEPS: f64 = 1000.0;
    if !io::stderr().is_terminal() {
        return work(&Control::default());
    }
    let style = ProgressStyle::with_template("{msg:26} [{bar:30}] {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let (bar, began) = (
        ProgressBar::new(STEPS as u64).with_style(style.progress_chars("=> ")),
        Instant::now(),
    );
    let shown = bar.clone();
    let outcome = work(&Control::default().with_listener(move |progress| {
        if began.elapsed() > Duration::from_millis(300) {
            shown.set_message(progress.stage);
            shown.set_position((progress.fraction * STEPS) as u64);
        }
    }));
    bar.finish_and_clear();
    outcome
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Outputs {
    /// Print one line of JSON instead of the report
    #[arg(long)]
    pub json: bool,
    /// Save the fit, for predict, sample, ask and the TUI
    #[arg(long, value_name = "FIT")]
    pub save: Option<PathBuf>,
    /// Draw the fit to an .svg or .png file
    #[arg(long, value_name = "OUT")]
    pub plot: Option<PathBuf>,
}

impl Outputs {
    /// Refuses, before any work is done, a file that could not or must not be written.
    pub fn check(&self, sources: &[String]) -> Result<()> {
        if let Some(path) = &self.plot {
            plot::to_image(&plot::Figure::default(), path)?;
        }
        self.paths()
            .filter(|path| !is_pattern(path))
            .try_for_each(|path| check_path(path, sources))
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.save.iter().chain(&self.plot)
    }

    /// `name` stands in for `{}` in the paths.
    pub fn write(&self, fit: &Fit, name: &str, sources: &[String]) -> Result<()> {
        let named = |path: &PathBuf| {
            let path = if is_pattern(path) {
                path.to_string_lossy().replace("{}", name).into()
            } else {
                path.clone()
            };
            check_path(&path, sources).map(|()| path)
        };
        if let Some(path) = self.save.as_ref().map(named).transpose()? {
            write_atomically(&path, saved::to_json(fit).as_bytes())?;
        }
        if let Some(path) = self.plot.as_ref().map(named).transpose()? {
            write_atomically(&path, &plot::to_image(&figure::overview(fit)?, &path)?)?;
        }
        Ok(())
    }
}

pub fn is_pattern(path: &Path) -> bool {
    path.to_string_lossy().contains("{}")
}

/// What `{}` stands for: the file's name and the group's, safe as part of a path.
pub fn output_name(file: Option<&str>, group: Option<&str>) -> String {
    let file = file.and_then(|file| {
        Path::new(file.trim_start_matches('@'))
            .file_stem()?
            .to_str()
    });
    let parts: Vec<&str> = file.into_iter().chain(group).collect();
    parts
        .join("-")
        .replace(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c), "_")
        .replace("..", "__")
}

fn check_path(path: &Path, sources: &[String]) -> Result<()> {
    let name = printable(&path.to_string_lossy()).into_owned();
    let is_source = |path: PathBuf| {
        sources.iter().any(|source| {
            Path::new(source)
                .canonicalize()
                .is_ok_and(|source| source == path)
        })
    };
    if name == "-" {
        Err(Error::usage(
            "standard output is for the report; name a file to write",
        ))
    } else if path.canonicalize().is_ok_and(is_source) {
        Err(Error::usage(format!(
            "{name} is an input file, which is never written to"
        )))
    } else if path.is_dir() {
        Err(Error::failed(format!(
            "cannot write {name}: it is a folder"
        )))
    } else if path
        .parent()
        .is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
    {
        Err(Error::failed(format!(
            "cannot write {name}: its folder does not exist"
        )))
    } else {
        Ok(())
    }
}
