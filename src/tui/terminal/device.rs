//! Holding the terminal: raw mode and the alternate screen, for as long as a value lives.

use super::clipboard;
use super::{background, paint};
use crate::error::{Error, Result};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rustix::process::getpgrp;
use rustix::process::{Signal, kill_current_process_group};
use rustix::termios::tcgetpgrp;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

/// The alternate screen, with no cursor, no wrapping at the margin, and brackets about a paste.
const TAKE_OVER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
const GIVE_BACK: &str = "\x1b[?2004l\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Buttons and the wheel, but no motion, which would send bytes while nothing is being done.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";
/// The columns and rows of a terminal that will not say.
const USUAL_SIZE: (u16, u16) = (80, 24);

/// A static, since the panic hook must also be able to give the terminal back.
static TAKEN: AtomicBool = AtomicBool::new(false);

/// Fails unless the output is a terminal that can show the screens.
pub fn require() -> Result<()> {
    let is_dumb = std::env::var("TERM").is_ok_and(|name| name == "dumb");
    if is_dumb || !io::stdout().is_terminal() {
        return Err(unusable());
    }
    Ok(())
}

fn unusable() -> Error {
    Error::usage(
        "the interactive screens need a terminal; in a script or a pipe, use `krige fit FILE`",
    )
}

/// Holds the terminal until it is dropped, or its thread panics.
pub struct Terminal {
    shown: Buffer,
    reports_mouse: bool,
}

impl Terminal {
    pub fn open() -> Result<Self> {
        give_back_on_panic();
        let mut terminal = Self {
            shown: Buffer::default(),
            reports_mouse: false,
        };
        terminal.take_over().map_err(|_| unusable())?;
        Ok(terminal)
    }

    /// Also after a stop, when the shell has had the terminal and changed its modes.
    pub fn take_over(&mut self) -> io::Result<()> {
        disable_raw_mode()?;
        enable_raw_mode()?;
        self.invalidate();
        let was_taken = TAKEN.swap(true, Ordering::SeqCst);
        if !was_taken {
            send(TAKE_OVER)?;
            self.reports_mouse = false;
        }
        Ok(())
    }

    /// After a stop. A job that goes on in the background, as one that is being killed does, would be stopped again
    /// for touching the terminal.
    pub fn resume(&mut self) -> io::Result<()> {
        let is_behind = tcgetpgrp(io::stdout()).is_ok_and(|owner| owner != getpgrp());
        if is_behind { Ok(()) } else { self.take_over() }
    }

    /// While the terminal reports the mouse, it selects text only with Shift held.
    pub fn report_mouse(&mut self, is_wanted: bool) -> io::Result<()> {
        if self.reports_mouse != is_wanted && TAKEN.load(Ordering::SeqCst) {
            self.reports_mouse = is_wanted;
            send(if is_wanted { MOUSE_ON } else { MOUSE_OFF })?;
        }
        Ok(())
    }

    /// Puts text on the clipboard of the machine that the user sits at.
    pub fn copy(&self, text: &str) -> io::Result<()> {
        send(&clipboard::sequence(
            text,
            std::env::var_os("TMUX").is_some(),
        ))
    }

    /// Makes the next frame paint every cell.
    pub fn invalidate(&mut self) {
        self.shown = Buffer::default();
    }

    /// The reply, if any, arrives among the inputs.
    pub fn ask_background(&self) -> io::Result<()> {
        send(background::QUERY)
    }

    pub fn area(&self) -> Rect {
        let (width, height) = crossterm::terminal::size()
            .ok()
            .filter(|&(width, height)| width > 0 && height > 0)
            .unwrap_or(USUAL_SIZE);
        Rect::new(0, 0, width, height)
    }

    /// Sends what differs from the last frame, which may be nothing.
    pub fn show(&mut self, frame: Buffer) -> io::Result<()> {
        if !TAKEN.load(Ordering::SeqCst) {
            return Ok(());
        }
        let changes = paint::changes(&self.shown, &frame);
        self.shown = frame;
        send(&changes)
    }

    /// Stops the whole pipeline, as Ctrl-Z does elsewhere, and returns after `fg`.
    pub fn suspend(&mut self) -> io::Result<()> {
        give_back();
        kill_current_process_group(Signal::TSTP)?;
        self.resume()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// The report has to follow the giving back, or it would vanish with the alternate screen.
fn give_back_on_panic() {
    let report = panic::take_hook();
    let owner = thread::current().id();
    panic::set_hook(Box::new(move |panic| {
        // A panic in background work comes back to the screens as a message.
        if thread::current().id() == owner {
            give_back();
            report(panic);
        }
    }));
}

/// Silent on failure, since the terminal may be gone.
fn give_back() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        disable_raw_mode().ok();
        send(&[MOUSE_OFF, GIVE_BACK].concat()).ok();
    }
}

fn send(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use super::*;
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};
    use std::io::Read;

    /// The test runs itself again on a pseudo-terminal, with this variable set, to do the panicking.
    const IS_CHILD: &str = "KRIGE_TEST_PANICS";

    #[test]
    fn a_panic_gives_the_terminal_back_before_it_is_reported() {
        if std::env::var_os(IS_CHILD).is_some() {
            let _terminal = Terminal::open().unwrap();
            panic!("a deliberate fault");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pty.master.get_termios().unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
        command.env(IS_CHILD, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);

        let mut output = String::new();
        let mut reader = pty.master.try_clone_reader().unwrap();
        reader.read_to_string(&mut output).unwrap();

        assert!(!child.wait().unwrap().success());
        let (while_held, afterwards) = output.split_once(GIVE_BACK).unwrap();
        assert!(while_held.contains(TAKE_OVER));
        assert!(afterwards.contains("a deliberate fault"));
        assert_eq!(pty.master.get_termios().unwrap(), modes);
    }
}
