//! The event loop. It blocks on one channel, handles all that is waiting there, and paints once.

use super::app::App;
use super::autosave::Autosave;
use super::config::Config;
use super::context::Context;
use super::effect::Effect;
use super::effect::Request;
use super::event::{Event, Post};
use super::launch::Launch;
use super::terminal::Input;
use super::terminal::{self, Terminal};
use crate::error::Result;
use crate::plot::{Glyphs, Palette, Theme};
use ratatui::buffer::Buffer;
use signal_hook::consts::SIGHUP;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// How long a frame waits for quick work, so that one key sends one frame and not a flicker of three.
const SETTLING: Duration = Duration::from_millis(35);

/// How long after the question a reply about the background is waited for, if the user leaves so soon.
const LONGEST_ROUND_TRIP: Duration = Duration::from_millis(1000);

enum Ending {
    Quit,
    Signal(i32),
}

/// Runs the screens until the user leaves, then prints the command that repeats their fit.
pub fn run(launch: Launch) -> Result<()> {
    terminal::require()?;
    let config = Config::in_config_folder()?;
    let theme = Theme {
        glyphs: (launch.glyphs.or(config.glyphs)).unwrap_or_else(Glyphs::from_locale),
        palette: config.palette.unwrap_or_else(Palette::from_environment),
    };
    let (post, events) = Post::new();
    let mut app = launch.into_app(theme, Autosave::in_state_folder(), post.clone())?;
    app.attempt(Effect::SetMouse(config.mouse));
    terminal::listen(Arc::new(move |input| post.send(Event::Input(input))))?;
    let mut terminal = Terminal::open()?;
    let mut reply_due = None;
    if config.palette.is_none() && theme.palette != Palette::Plain {
        reply_due = Some(Instant::now() + LONGEST_ROUND_TRIP);
        // If that fails, so does the first frame.
        terminal.ask_background().ok();
    }
    // A terminal that cannot be written to has hung up.
    let ending =
        serve(&mut app, &mut terminal, &events, &mut reply_due).unwrap_or(Ending::Signal(SIGHUP));
    if let Ending::Signal(signal) = ending {
        // Saving comes first, since giving back a stalled terminal may block.
        app.cut_off();
        drop(terminal);
        app.finish_writing();
        terminal::exit_for(signal);
    }
    // A reply that came after the terminal was given back would be typed at the shell.
    while let Some(patience) = reply_due.and_then(|due| due.checked_duration_since(Instant::now()))
    {
        reply_due.take_if(|_| {
            events
                .recv_timeout(patience)
                .is_ok_and(|event| is_reply(&event))
        });
    }
    drop(terminal);
    if app.close() {
        print_command(app.context());
    }
    Ok(())
}

fn is_reply(event: &Event) -> bool {
    matches!(event, Event::Input(Input::Background(_)))
}

/// `reply_due` is cleared when the terminal has said what its background is.
fn serve(
    app: &mut App,
    terminal: &mut Terminal,
    events: &Receiver<Event>,
    reply_due: &mut Option<Instant>,
) -> io::Result<Ending> {
    let mut deadline = Instant::now() + SETTLING;
    loop {
        let mut frame = Buffer::empty(terminal.area());
        let is_final = app.draw(&mut frame);
        let mut next = match deadline.checked_duration_since(Instant::now()) {
            Some(patience) if !is_final => events.recv_timeout(patience).ok(),
            _ => None,
        };
        if next.is_none() {
            terminal.report_mouse(app.context().uses_mouse)?;
            terminal.show(frame)?;
            next = events.recv().ok();
            deadline = Instant::now() + SETTLING;
        }
        for event in next.into_iter().chain(events.try_iter()) {
            reply_due.take_if(|_| is_reply(&event));
            app.handle(event);
            match app.take_request() {
                Some(Request::Quit) => return Ok(Ending::Quit),
                Some(Request::End(signal)) => return Ok(Ending::Signal(signal)),
                Some(Request::Suspend) => terminal.suspend()?,
                Some(Request::Resume) => terminal.resume()?,
                Some(Request::Copy(text)) => terminal.copy(&text)?,
                Some(Request::Repaint) => terminal.invalidate(),
                None => {}
            }
        }
    }
}

fn print_command(context: &Context) {
    if !context.settings().excluded.is_empty() {
        let note = "# --exclude counts the lines of the file, where the screens count its rows";
        writeln!(io::stderr(), "{note}").ok();
    }
    writeln!(io::stdout(), "{}", context.command()).ok();
}
