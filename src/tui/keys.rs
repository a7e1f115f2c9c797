//! Bindings: the one table behind dispatch, the footer, the help, the palette and docs/keys.md.

use super::app::App;
use super::screens::Screen;
use super::widgets::{Choice, Picker, Reader, fitted};
use crate::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy)]
enum Run {
    Once(fn(&mut App) -> Result<()>),
    /// Gets −1 from the first set of keys and 1 from the second.
    Step(fn(&mut App, isize) -> Result<()>),
}

pub struct Binding {
    /// Two sets of names as [`name_of`] gives them, each set apart by spaces. A single action has the second only.
    keys: [&'static str; 2],
    /// A word or two for the footer; empty to stay out of it.
    hint: &'static str,
    pub help: &'static str,
    run: Run,
}

/// With no `keys`, it is reached through the palette.
pub const fn key(
    keys: &'static str,
    hint: &'static str,
    help: &'static str,
    run: fn(&mut App) -> Result<()>,
) -> Binding {
    Binding {
        keys: ["", keys],
        hint,
        help,
        run: Run::Once(run),
    }
}

/// Keys for less and for more of one thing.
pub const fn pair(
    keys: [&'static str; 2],
    hint: &'static str,
    help: &'static str,
    run: fn(&mut App, isize) -> Result<()>,
) -> Binding {
    Binding {
        keys,
        hint,
        help,
        run: Run::Step(run),
    }
}

pub const LEFT_RIGHT: [&str; 2] = ["← h", "→ l"];
pub const UP_DOWN: [&str; 2] = ["↑ k", "↓ j"];
pub const DOWN_UP: [&str; 2] = ["↓ j", "↑ k"];
pub const TABS: [&str; 2] = ["Shift-Tab", "Tab"];

/// Bindings that work in the same places.
pub struct Group {
    pub title: &'static str,
    pub works: fn(&App) -> bool,
    /// Goes to where they work.
    pub enter: fn(&mut App),
    pub bindings: &'static [Binding],
}

impl Binding {
    /// Each key with its direction.
    pub fn names(&self) -> impl Iterator<Item = (&'static str, isize)> {
        self.keys
            .into_iter()
            .zip([-1, 1])
            .flat_map(|(keys, step)| keys.split_whitespace().map(move |key| (key, step)))
    }

    /// Runs it now, or else as soon as the fit that it needs is there.
    pub fn apply(&'static self, app: &mut App, step: isize) -> Result<()> {
        let outcome = match self.run {
            Run::Once(run) => run(app),
            Run::Step(run) => run(app, step),
        };
        if outcome == Err(super::fitting::not_ready()) {
            app.deferred = Some((self, step));
            return Ok(());
        }
        outcome
    }

    /// Its keys with opposites side by side: `← → h l`.
    pub fn shown(&self) -> Vec<&'static str> {
        let mut less = self.keys[0].split_whitespace();
        self.keys[1]
            .split_whitespace()
            .flat_map(|more| less.next().into_iter().chain([more]))
            .collect()
    }

    fn shown_briefly(&self) -> String {
        match (self.run, &self.shown()[..]) {
            (Run::Step(_), ["←", "→", ..]) => "←→".into(),
            (Run::Step(_), ["↑" | "↓", ..]) => "↑↓".into(),
            (Run::Step(_), [_, "Tab", ..]) => "Tab".into(),
            (Run::Step(_), ["-", "+", ..]) => "+-".into(),
            (Run::Step(_), [less, more, ..]) => format!("{less} {more}"),
            (_, keys) => keys.first().copied().unwrap_or_default().into(),
        }
    }
}

pub fn name_of(key: KeyEvent) -> String {
    let name = match key.code {
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return format!("Ctrl-{}", letter.to_ascii_uppercase());
        }
        KeyCode::Char(' ') => "Space",
        KeyCode::Char(symbol) => return symbol.into(),
        KeyCode::BackTab => return "Shift-Tab".into(),
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::Up => "↑",
        KeyCode::Down => "↓",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Enter => "Enter",
        KeyCode::Esc => "Esc",
        KeyCode::Tab => "Tab",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::Backspace => "Backspace",
        KeyCode::Delete => "Delete",
        KeyCode::F(1) => "F1",
        _ => "that key",
    };
    if key.modifiers.contains(KeyModifiers::SHIFT) {
        format!("Shift-{name}")
    } else {
        name.into()
    }
}

/// Every group, the most particular first.
pub fn groups() -> impl Iterator<Item = &'static Group> {
    Screen::ALL
        .into_iter()
        .flat_map(Screen::keys)
        .chain(super::commands::GROUPS)
}

pub fn active(app: &App) -> impl Iterator<Item = &'static Binding> {
    groups()
        .filter(|group| (group.works)(app))
        .flat_map(|group| group.bindings)
}

pub fn dispatch(app: &mut App, key: KeyEvent) -> Result<()> {
    let name = name_of(key);
    let bound = active(app)
        .find_map(|binding| Some((binding, binding.names().find(|(key, _)| *key == name)?.1)));
    match bound {
        Some((binding, step)) => binding.apply(app, step),
        None => app.say(format!(
            "{name} does nothing here. ? lists the keys, and : searches every command"
        )),
    }
}

/// Keys and what they do, for the footer, the most particular first.
pub fn hints(app: &App) -> Vec<(String, &'static str)> {
    // Of the keys that work everywhere, each screen advertises the one that belongs to it.
    let belongs = |binding: &&Binding| match binding.keys[1] {
        "o" => app.screen == Screen::Tune,
        "m" => app.screen != Screen::Data,
        "!" => !app.warnings().is_empty(),
        "w" => app.screen == Screen::Results,
        _ => !binding.hint.is_empty(),
    };
    active(app)
        .filter(belongs)
        .map(|binding| (binding.shown_briefly(), binding.hint))
        .collect()
}

pub fn help(app: &mut App) -> Result<()> {
    let line = |binding: &Binding| {
        format!(
            "{} {}\n",
            fitted(&binding.shown().join(" "), 20),
            binding.help
        )
    };
    let section = |group: &Group| {
        let keyed = group
            .bindings
            .iter()
            .filter(|binding| binding.names().next().is_some());
        (group.title.to_owned(), keyed.map(line).collect())
    };
    let sections = groups()
        .filter(|group| (group.works)(app))
        .map(section)
        .collect();
    Reader::in_sections("Keys (Ctrl-C to quit)", sections).open(app)
}

/// Every command of every screen. Choosing one goes to where it works.
pub fn palette(app: &mut App) -> Result<()> {
    let (here, elsewhere): (Vec<_>, Vec<_>) = groups().partition(|group| (group.works)(app));
    let choices = here.into_iter().chain(elsewhere).flat_map(|group| {
        let moves =
            |binding: &Binding| binding.keys == UP_DOWN || binding.keys[1].starts_with("PgDn");
        group
            .bindings
            .iter()
            .filter(move |binding| !moves(binding))
            .map(move |binding| {
                let place = group.title.split(':').next().unwrap_or_default();
                Choice::new(
                    binding.help,
                    format!(
                        "{} {}",
                        fitted(&binding.shown_briefly(), 6),
                        fitted(place, 10)
                    ),
                    move |app| {
                        if !(group.works)(app) {
                            (group.enter)(app);
                        }
                        binding.apply(app, 1)
                    },
                )
            })
    });
    Picker::new("Commands", choices).open(app)
}
