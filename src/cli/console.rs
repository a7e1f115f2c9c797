//! Results to standard output; warnings, errors and progress to standard error.

use crate::command::in_flags;
use crate::error::{Cause, Error, Result, Warning};
use crate::numerics::control::Control;
use crate::report::{csv, forecast, json_line};
use crate::study::{Sheet, TrackRecord};
use crate::text::printable;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A report's width in a pipe or a file, and its bounds on a terminal.
const DEFAULT_WIDTH: u16 = 80;
const NARROWEST: u16 = 40;
const WIDEST: u16 = 120;

/// Quicker work shows no progress bar, which would only flicker.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
const PROGRESS_STEPS: u64 = 1000;

/// A reader that has gone away is no failure: the work is simply over.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Error::cancelled()),
        Err(error) => Err(Error::new(
            Cause::Io,
            format!("cannot write the output: {error}"),
        )),
    }
}

pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

pub fn print_json(report: &serde_json::Value) -> Result<()> {
    print(&json_line(report))
}

/// Its legend, its back-test and its warnings go to standard error.
pub fn print_sheet(sheet: &Sheet, as_json: bool) -> Result<()> {
    for (name, description) in &sheet.legend {
        note(name, description);
    }
    if let Some(TrackRecord::Tested(test)) = &sheet.track_record {
        note("back-test", &forecast::verdict(test));
    }
    warn(&sheet.warnings);
    if as_json {
        stream(|out| csv::write_json(sheet, in_flags, out))
    } else {
        stream(|out| csv::write(sheet, out))
    }
}

/// Writes `label: message`. There is nowhere left to report a failure to do so.
pub fn note(label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    writeln!(io::stderr(), "{label}: {}", lines.join("\n")).ok();
}

pub fn complain(error: &Error) {
    note("krige", &error.worded(in_flags));
}

pub fn warn(warnings: &[Warning]) {
    for warning in warnings {
        note("warning", &warning.worded(in_flags).message);
    }
}

pub fn report_width() -> u16 {
    if !io::stdout().is_terminal() {
        return DEFAULT_WIDTH;
    }
    match crossterm::terminal::size() {
        Ok((columns, _)) => columns.clamp(NARROWEST, WIDEST),
        Err(_) => DEFAULT_WIDTH,
    }
}

/// Runs `work` under a progress bar, which appears on a terminal once the work has taken a moment.
pub fn with_progress<T>(work: impl FnOnce(&Control) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&Control::default());
    }
    let bar = progress_bar();
    let outcome = work(&control_of(bar.clone()));
    bar.finish_and_clear();
    outcome
}

fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:26} [{bar:30}] {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(PROGRESS_STEPS).with_style(style.progress_chars("=> "))
}

fn control_of(bar: ProgressBar) -> Control {
    let began = Instant::now();
    Control::default().with_listener(move |progress| {
        if began.elapsed() > PROGRESS_DELAY {
            bar.set_message(progress.stage);
            bar.set_position((progress.fraction * PROGRESS_STEPS as f64) as u64);
        }
    })
}
