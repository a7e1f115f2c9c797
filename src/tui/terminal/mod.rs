//! The real terminal: taking it over, painting it and giving it back on every way out.

mod input;
mod paint;

pub use input::{Input, listen};

use crate::{Error, Result};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// The alternate screen, with no cursor and no wrapping at the margin.
const TAKE_OVER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const GIVE_BACK: &str = "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
const ASK_BACKGROUND: &str = "\x1b]11;?\x07";

/// A static, since the panic hook and the signal thread must also be able to give the terminal back.
static TAKEN: AtomicBool = AtomicBool::new(false);

fn unusable() -> Error {
    Error::usage(
        "the interactive screens need a terminal; in a script or a pipe, use `krige fit FILE`",
    )
}

/// Fails unless the output is a terminal that can show the screens.
pub fn require() -> Result<()> {
    let usable =
        io::stdout().is_terminal() && !std::env::var("TERM").is_ok_and(|name| name == "dumb");
    if usable { Ok(()) } else { Err(unusable()) }
}

/// Holds the terminal until dropped.
pub struct Terminal {
    shown: Buffer,
}

impl Terminal {
    pub fn open() -> Result<Self> {
        let (report, screens) = (std::panic::take_hook(), std::thread::current().id());
        std::panic::set_hook(Box::new(move |panic| {
            // A panic in a job comes back to the screens as a message.
            if std::thread::current().id() == screens {
                give_back();
                report(panic);
            }
        }));
        let mut terminal = Self {
            shown: Buffer::default(),
        };
        terminal.take_over().map_err(|_| unusable())?;
        Ok(terminal)
    }

    /// Also after a stop, when the shell has had the terminal.
    pub fn take_over(&mut self) -> io::Result<()> {
        disable_raw_mode()?;
        enable_raw_mode()?;
        self.forget();
        if TAKEN.swap(true, Ordering::SeqCst) {
            Ok(())
        } else {
            send(TAKE_OVER)
        }
    }

    /// Makes the next frame paint every cell.
    pub fn forget(&mut self) {
        self.shown = Buffer::default();
    }

    /// The answer, if any, arrives as [`Input::Background`].
    pub fn ask_background(&self) -> io::Result<()> {
        send(ASK_BACKGROUND)
    }

    pub fn area(&self) -> Rect {
        let (width, height) = crossterm::terminal::size().unwrap_or((80, 24));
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
        // SAFETY: `kill` touches no memory.
        unsafe { libc::kill(0, libc::SIGTSTP) };
        self.take_over()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn send(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()
}

/// Silent on failure, since the terminal may be gone.
fn give_back() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        disable_raw_mode().ok();
        send(GIVE_BACK).ok();
    }
}
