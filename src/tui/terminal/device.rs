//! Holding the terminal: raw mode and the alternate screen, for as long as a value lives.

use super::{background, paint};
use crate::error::{Error, Result};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rustix::process::{Signal, kill_current_process_group};
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

/// The alternate screen, with no cursor and no wrapping at the margin.
const TAKE_OVER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const GIVE_BACK: &str = "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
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
}

impl Terminal {
    pub fn open() -> Result<Self> {
        give_back_on_panic();
        let mut terminal = Self {
            shown: Buffer::default(),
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
        }
        Ok(())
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
        let (width, height) = crossterm::terminal::size().unwrap_or(USUAL_SIZE);
        Rect::new(0, 0, width, height)
    }

    /// Sends what differs from the last frame, which may be nothing.
    pub fn show(&mut self, frame: Buffer) -> io::Result<()> {
        let changes = paint::changes(&self.shown, &frame);
        self.shown = frame;
        send(&changes)
    }

    /// Stops the whole pipeline, as Ctrl-Z does elsewhere, and returns after `fg`.
    pub fn suspend(&mut self) -> io::Result<()> {
        give_back();
        kill_current_process_group(Signal::TSTP)?;
        self.take_over()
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
        send(GIVE_BACK).ok();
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
