//! Results to standard output; warnings, errors and progress to standard error.

use crate::error::{Error, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::plot;
use crate::report::fit::json_line;
use crate::report::{figure, saved, write_atomically};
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
        outcome => outcome.map_err(|error| Error::failed(format!("cannot write the output: {error}"))),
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
    warnings.into_iter().for_each(|warning| complain("warning", &warning.message));
}

pub fn report_width() -> u16 {
    let columns =
        io::stdout().is_terminal().then(crossterm::terminal::size).and_then(io::Result::ok).map(|size| size.0);
    columns.unwrap_or(80).clamp(40, 120)
}

/// Runs `work` under a progress bar, which appears on a terminal once the work has taken a moment.
pub fn with_progress<T>(work: impl FnOnce(&Control) -> Result<T>) -> Result<T> {
    const STEPS: f64 = 1000.0;
    if !io::stderr().is_terminal() {
        return work(&Control::default());
    }
    let style =
        ProgressStyle::with_template("{msg:26} [{bar:30}] {elapsed}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let (bar, began) = (ProgressBar::new(STEPS as u64).with_style(style.progress_chars("=> ")), Instant::now());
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
        for path in self.save.iter().chain(&self.plot) {
            let name = printable(&path.to_string_lossy()).into_owned();
            if sources.iter().any(|source| {
                path.canonicalize()
                    .is_ok_and(|path| Path::new(source).canonicalize().is_ok_and(|source| source == path))
            }) {
                return Err(Error::usage(format!("{name} is the input file, which is never written to")));
            }
            if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
                return Err(Error::failed(format!("cannot write {name}: its folder does not exist")));
            }
        }
        Ok(())
    }

    /// `name` stands in for `{}` in the paths.
    pub fn write(&self, fit: &Fit, name: Option<&str>) -> Result<()> {
        let named =
            |path: &PathBuf| name.map_or(path.clone(), |name| path.to_string_lossy().replace("{}", name).into());
        if let Some(path) = self.save.as_ref().map(named) {
            write_atomically(&path, saved::to_json(fit).as_bytes())?;
        }
        if let Some(path) = self.plot.as_ref().map(named) {
            write_atomically(&path, &plot::to_image(&figure::overview(fit)?, &path)?)?;
        }
        Ok(())
    }
}
