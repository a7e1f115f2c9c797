//! Threads that block on the keyboard, on signals and on a hang-up.

use super::background::{Decoded, Decoder};
use crate::error::{Cause, Error, Result};
use crate::plot::Palette;
use crate::tui::threads::spawn;
use crossterm::event::MouseEvent;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

/// How long the screens get to save the study and leave, before the process ends without them.
const GRACE: Duration = Duration::from_millis(800);

/// What comes from outside the program.
#[derive(Debug)]
pub enum Input {
    Key(KeyEvent),
    Paste(String),
    Mouse(MouseEvent),
    Resize,
    Background(Palette),
    /// The process was stopped, and runs again.
    Continued,
    /// The process must end because of this signal. A lost terminal counts as SIGHUP.
    End(i32),
}

/// Passes every input to `deliver`, from now until the process ends.
pub fn listen(deliver: Arc<dyn Fn(Input) + Send + Sync>) -> Result<()> {
    let signals = Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])
        .map_err(|error| Error::new(Cause::Io, format!("cannot listen for signals: {error}")))?;
    let for_signals = deliver.clone();
    spawn(Box::new(move || watch_signals(signals, &*for_signals)))?;
    let for_hang_up = deliver.clone();
    spawn(Box::new(move || watch_for_hang_up(&*for_hang_up)))?;
    spawn(Box::new(move || read_keys(&*deliver)))?;
    Ok(())
}

/// Ends the process with the status by which shells report a signal.
pub fn exit_for(signal: i32) -> ! {
    signal_hook::low_level::exit(128 + signal)
}

fn end(signal: i32, deliver: &dyn Fn(Input)) -> ! {
    deliver(Input::End(signal));
    thread::sleep(GRACE);
    // Only the modes: writing to a stalled terminal would block.
    crossterm::terminal::disable_raw_mode().ok();
    exit_for(signal)
}

fn watch_signals(mut signals: Signals, deliver: &dyn Fn(Input)) {
    for signal in signals.forever() {
        match signal {
            SIGCONT => deliver(Input::Continued),
            _ => end(signal, deliver),
        }
    }
}

/// No signal comes under `nohup`, and crossterm's reader spins on a dead terminal without returning.
fn watch_for_hang_up(deliver: &dyn Fn(Input)) {
    let output = io::stdout();
    // A hang-up is reported without being asked for.
    let mut watched = [PollFd::new(&output, PollFlags::empty())];
    let polled = rustix::io::retry_on_intr(|| poll(&mut watched, None));
    // Some systems cannot poll a terminal. There the signal has to do.
    if polled.is_ok() && !watched[0].revents().contains(PollFlags::NVAL) {
        end(SIGHUP, deliver);
    }
}

fn read_keys(deliver: &dyn Fn(Input)) {
    let mut decoder = Decoder::default();
    while let Ok(event) = crossterm::event::read() {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => match decoder.decode(key) {
                Decoded::Typed(key) => deliver(Input::Key(with_line_feed_as_enter(key))),
                Decoded::Background(palette) => deliver(Input::Background(palette)),
                Decoded::Nothing => {}
            },
            Event::Paste(text) => deliver(Input::Paste(text)),
            Event::Mouse(mouse) => deliver(Input::Mouse(mouse)),
            Event::Resize(..) => deliver(Input::Resize),
            _ => {}
        }
    }
    end(SIGHUP, deliver);
}

/// An Enter that was typed before the screens opened has been turned into a line feed, which reads as Ctrl-J.
fn with_line_feed_as_enter(key: KeyEvent) -> KeyEvent {
    match (key.code, key.modifiers) {
        (KeyCode::Char('j'), KeyModifiers::CONTROL) => KeyCode::Enter.into(),
        _ => key,
    }
}
