//! The screens, driven by real key events and drawn on ratatui's test backend.

mod advice;
mod bindings;
mod computed;
mod concepts;
mod counts;
mod data;
mod default_fit;
mod derived;
mod exploring;
mod figure;
mod fit_state;
mod forecast;
mod groups;
mod jobs;
mod manners;
mod opening;
mod peaks;
mod screens;
mod viewport;
mod walk;

use super::app::App;
use super::autosave::Autosave;
use super::event::{Event, Post};
use super::key_names::name_of;
use super::launch::Launch;
use super::terminal::Input;
use crate::numerics::fit::Fit;
use crate::plot::{Palette, Theme};
use crate::study::Settings;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::{Terminal, backend::TestBackend};
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// Only a hang takes this long.
const FOREVER: Duration = Duration::from_secs(120);

struct Session {
    app: App,
    events: Receiver<Event>,
    terminal: Terminal<TestBackend>,
}

/// The key that the bindings call `name`.
fn key_named(name: &str) -> KeyEvent {
    use KeyCode::*;
    let special = [
        Left,
        Right,
        Up,
        Down,
        PageUp,
        PageDown,
        Enter,
        Esc,
        Tab,
        BackTab,
        Home,
        End,
        Delete,
        F(1),
    ];
    let codes = special.into_iter().chain((' '..='~').rev().map(Char));
    let modifiers = [
        KeyModifiers::NONE,
        KeyModifiers::SHIFT,
        KeyModifiers::CONTROL,
    ];
    let mut keys = codes.flat_map(|code| modifiers.map(|modifiers| KeyEvent::new(code, modifiers)));
    keys.find(|key| name_of(*key) == name)
        .unwrap_or_else(|| panic!("no key is called {name}"))
}

impl Session {
    fn launch(launch: Launch) -> Self {
        let (post, events) = Post::new();
        let theme = Theme {
            palette: Palette::Plain,
            ..Theme::default()
        };
        let app = launch.into_app(theme, Autosave::default(), post).unwrap();
        Self {
            app,
            events,
            terminal: Terminal::new(TestBackend::new(80, 24)).unwrap(),
        }
    }

    fn open(source: &str) -> Self {
        Self::launch(Launch {
            settings: Settings::for_source(source),
            ..Launch::default()
        })
    }

    fn with_model(source: &str, model: &str) -> Self {
        let settings = Settings {
            model: model.into(),
            ..Settings::for_source(source)
        };
        Self::launch(Launch {
            settings,
            ..Launch::default()
        })
    }

    /// Returns whether the frame is final.
    fn draw(&mut self) -> bool {
        for event in self.events.try_iter() {
            self.app.handle(event);
        }
        let mut complete = false;
        self.terminal
            .draw(|frame| complete = self.app.draw(frame.buffer_mut()))
            .unwrap();
        complete
    }

    fn wait(&mut self) {
        self.app.handle(
            self.events
                .recv_timeout(FOREVER)
                .expect("the background work hangs"),
        );
    }

    fn settle(&mut self) {
        while !self.draw() {
            self.wait();
        }
        self.app.finish_writing();
        self.draw();
    }

    fn send(&mut self, key: KeyEvent) {
        self.app.handle(Event::Input(Input::Key(key)));
    }

    /// Presses keys that are named apart by spaces, letting each one's work finish.
    fn press(&mut self, names: &str) -> &mut Self {
        for name in names.split_whitespace() {
            self.send(key_named(name));
            self.settle();
        }
        self
    }

    /// Replaces what a prompt or a picker holds, and presses Enter.
    fn enter(&mut self, text: &str) -> &mut Self {
        self.send(key_named("Ctrl-U"));
        for symbol in text.chars() {
            self.send(KeyCode::Char(symbol).into());
        }
        self.press("Enter")
    }

    fn screen(&mut self) -> String {
        self.settle();
        self.terminal.backend().to_string()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no '{text}' on\n{screen}");
        self
    }

    fn settings(&self) -> &Settings {
        self.app.context().settings()
    }

    fn fit(&self) -> &Fit {
        self.app
            .context()
            .fits
            .current()
            .expect("the fit is not current")
    }
}
