//! The four screens, and the loop that runs them.
//!
//! The loop blocks on one channel, handles all that is waiting there, and paints once. Nothing slow runs on it:
//! what the user waits for is a `job`, and what a screen draws comes from the `memo`.

mod advice;
mod app;
mod autosave;
mod batch;
mod bayes;
mod chrome;
mod commands;
mod entry;
mod event;
mod fitting;
mod follow;
mod job;
mod keys;
mod memo;
mod open;
mod options;
mod screens;
mod terminal;
#[cfg(test)]
mod tests;
mod widgets;
mod worker;
mod write;

use crate::plot::{Glyphs, Palette, Theme};
use crate::study::Settings;
use crate::{Error, Result};
use app::{App, Request};
use event::{Event, Post};
use ratatui::buffer::Buffer;
use std::io::{self, Write};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use terminal::Terminal;

/// How long a frame waits for quick work, so that one key sends one frame and not a flicker of three.
const SETTLING: Duration = Duration::from_millis(35);

/// What the command line hands to the screens.
#[derive(Default)]
pub struct Launch {
    pub settings: Settings,
    pub glyphs: Option<Glyphs>,
    pub follow: bool,
}

/// Runs the screens until the user leaves, then prints the command that repeats their fit.
pub fn run(launch: Launch) -> Result<()> {
    terminal::require()?;
    let theme = Theme {
        glyphs: launch.glyphs.unwrap_or_else(Glyphs::from_locale),
        palette: Palette::from_environment(),
    };
    let (post, events) = Post::new();
    let mut app = open::launch(launch, theme, post.clone())?;
    app.state_folder = autosave::folder();
    autosave::offer(&mut app);
    let unheard = |error| Error::failed(format!("cannot listen to the terminal: {error}"));
    terminal::listen(move |input| post.input(input)).map_err(unheard)?;
    let mut terminal = Terminal::open()?;
    // A terminal that cannot be written to has hung up.
    let signal =
        serve(&mut app, &mut terminal, &events).unwrap_or(Some(signal_hook::consts::SIGHUP));
    app.jobs.cancel();
    if let Some(signal) = signal {
        autosave::save(&app);
        drop(terminal);
        terminal::exit_for(signal);
    }
    drop(terminal);
    app.writing.drain(..).for_each(|writer| drop(writer.join()));
    if app.shown.is_some() || !app.past.is_empty() {
        autosave::discard(&app);
        if !app.study().settings.excluded.is_empty() {
            writeln!(
                io::stderr(),
                "# --exclude counts the lines of the file, where the screens count its rows"
            )
            .ok();
        }
        writeln!(io::stdout(), "{}", app.repeatable().command()).ok();
    }
    Ok(())
}

/// Returns the signal that ended it, if one did.
fn serve(
    app: &mut App,
    terminal: &mut Terminal,
    events: &Receiver<Event>,
) -> io::Result<Option<i32>> {
    if app.theme.palette != Palette::Plain {
        terminal.ask_background()?;
    }
    let mut deadline = Instant::now() + SETTLING;
    loop {
        let mut frame = Buffer::empty(terminal.area());
        let complete = app.draw(&mut frame);
        let patience = deadline
            .checked_duration_since(Instant::now())
            .filter(|_| !complete);
        let mut next = patience.and_then(|patience| events.recv_timeout(patience).ok());
        if next.is_none() {
            terminal.show(frame)?;
            next = events.recv().ok();
            deadline = Instant::now() + SETTLING;
        }
        for event in next.into_iter().chain(events.try_iter()) {
            app.handle(event);
            match app.request.take() {
                Some(Request::Quit) => return Ok(None),
                Some(Request::End(signal)) => return Ok(Some(signal)),
                Some(Request::Suspend) => terminal.suspend()?,
                Some(Request::Resume) => terminal.take_over()?,
                Some(Request::Repaint) => terminal.invalidate(),
                None => {}
            }
        }
    }
}
