//! Threads that block on the keyboard, on signals and on a hang-up.

use crate::plot::Palette;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::time::Duration;
use std::{io, thread};

/// How long the screens get to save the study and leave, before the process ends without them.
const GRACE: Duration = Duration::from_millis(800);

/// What comes from outside the program.
#[derive(Debug)]
pub enum Input {
    Key(KeyEvent),
    Resize,
    Background(Palette),
    /// The process was stopped, and runs again.
    Continued,
    /// The process must end because of this signal. A lost terminal counts as SIGHUP.
    End(i32),
}

/// Passes every input to `deliver`, from now until the process ends.
pub fn listen(deliver: impl Fn(Input) + Clone + Send + 'static) -> io::Result<()> {
    let mut signals =
        signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let (on_signal, on_hang_up) = (deliver.clone(), deliver.clone());
    thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            if signal == SIGCONT {
                on_signal(Input::Continued)
            } else {
                end(signal, &on_signal)
            }
        }
    })?;
    thread::Builder::new().spawn(move || {
        wait_for_hang_up();
        end(SIGHUP, &on_hang_up)
    })?;
    thread::Builder::new().spawn(move || {
        read_keys(&deliver);
        end(SIGHUP, &deliver)
    })?;
    Ok(())
}

fn end(signal: i32, deliver: &impl Fn(Input)) {
    deliver(Input::End(signal));
    thread::sleep(GRACE);
    // Only the modes: writing to a stalled terminal would block.
    crossterm::terminal::disable_raw_mode().ok();
    signal_hook::low_level::exit(128 + signal);
}

/// No signal comes under `nohup`, and crossterm's reader spins on a dead terminal without returning.
fn wait_for_hang_up() {
    let mut terminal = libc::pollfd {
        fd: libc::STDOUT_FILENO,
        events: 0,
        revents: 0,
    };
    // SAFETY: the pointer is to one live `pollfd`.
    while unsafe { libc::poll(&raw mut terminal, 1, -1) } < 1 {}
    if terminal.revents & libc::POLLNVAL != 0 {
        // Some systems cannot poll a terminal. There the signal has to do.
        loop {
            thread::park();
        }
    }
}

fn read_keys(deliver: &impl Fn(Input)) {
    let mut decoder = Decoder::default();
    while let Ok(event) = crossterm::event::read() {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                decoder.decode(key).into_iter().for_each(deliver)
            }
            Event::Resize(..) => deliver(Input::Resize),
            _ => {}
        }
    }
}

/// Picks out the terminal's answer about its background, which crossterm takes for typing.
#[derive(Default)]
struct Decoder {
    answer: Option<String>,
}

impl Decoder {
    fn decode(&mut self, key: KeyEvent) -> Vec<Input> {
        let plain = KeyEvent {
            modifiers: key.modifiers - KeyModifiers::ALT,
            ..key
        };
        match (self.answer.take(), key.code, key.modifiers) {
            (None, KeyCode::Char(']'), KeyModifiers::ALT) => self.answer = Some(String::new()),
            (Some(answer), KeyCode::Char('g'), KeyModifiers::CONTROL)
            | (Some(answer), KeyCode::Char('\\'), KeyModifiers::ALT) => {
                return palette_for(&answer)
                    .map(Input::Background)
                    .into_iter()
                    .collect();
            }
            (Some(answer), KeyCode::Char(next), _)
                if next.is_ascii_hexdigit() || ";rg:/".contains(next) =>
            {
                self.answer = Some(format!("{answer}{next}"));
            }
            // Esc and a key in quick succession arrive as Alt and that key.
            _ if plain != key => return vec![Input::Key(KeyCode::Esc.into()), Input::Key(plain)],
            _ => return vec![Input::Key(key)],
        }
        Vec::new()
    }
}

/// From an answer such as `11;rgb:ffff/ffff/dddd`.
fn palette_for(answer: &str) -> Option<Palette> {
    let green = answer.split('/').nth(1)?.chars().next()?.to_digit(16)?;
    Some(if green >= 8 {
        Palette::Light
    } else {
        Palette::Dark
    })
}
