//! One searchable list for every menu and question.

use super::{Overlay, Surface, fitted, scrolled, type_into};
use crate::Result;
use crate::plot::Ink;
use crate::tui::app::App;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Span;
use std::rc::Rc;
use tui_input::Input;
use unicode_width::UnicodeWidthStr;

const WIDTH: u16 = 80;
const PAGE: usize = 10;

type Action = Rc<dyn Fn(&mut App) -> Result<()>>;
type Suggest = Box<dyn Fn(&str) -> Vec<Choice>>;

#[derive(Clone)]
pub struct Choice {
    name: String,
    detail: String,
    action: Action,
}

impl Choice {
    pub fn new(
        name: impl Into<String>,
        detail: impl Into<String>,
        action: impl Fn(&mut App) -> Result<()> + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            detail: detail.into(),
            action: Rc::new(action),
        }
    }

    /// Lower is better; none if some word of `query` is missing.
    fn distance(&self, query: &str) -> Option<usize> {
        let text = format!(" {} {}", self.name, self.detail).to_lowercase();
        let place = |word| {
            text.find(&format!(" {word}"))
                .or_else(|| Some(text.find(word)? + 1000))
        };
        query.to_lowercase().split_whitespace().map(place).sum()
    }
}

pub struct Picker {
    title: String,
    choices: Vec<Choice>,
    suggest: Suggest,
    query: Input,
    matches: Vec<Choice>,
    chosen: usize,
    /// Text below the choices.
    note: String,
}

impl Picker {
    pub fn new(title: impl Into<String>, choices: impl IntoIterator<Item = Choice>) -> Self {
        let choices: Vec<Choice> = choices.into_iter().collect();
        let (matches, suggest) = (choices.clone(), Box::new(|_: &str| Vec::new()));
        Self {
            title: title.into(),
            choices,
            suggest,
            query: Input::default(),
            matches,
            chosen: 0,
            note: String::new(),
        }
    }

    /// A question whose safe answer comes first.
    pub fn confirm(question: String, yes: Choice) -> Self {
        Self::new(question, [Choice::new("No", "go back", |_| Ok(())), yes])
    }

    /// Adds choices that are made from whatever is typed.
    pub fn suggesting(self, suggest: impl Fn(&str) -> Vec<Choice> + 'static) -> Self {
        Self {
            suggest: Box::new(suggest),
            ..self
        }
    }

    /// Shows `note` below the choices.
    pub fn above(self, note: String) -> Self {
        Self {
            note: format!("\n{note}"),
            ..self
        }
    }

    /// Starts on the choice called `name`.
    pub fn at(self, name: &str) -> Self {
        Self {
            chosen: self
                .choices
                .iter()
                .position(|choice| choice.name == name)
                .unwrap_or(0),
            ..self
        }
    }

    pub fn open(self, app: &mut App) -> Result<()> {
        app.overlay = Some(Overlay::Picker(self));
        Ok(())
    }

    pub(super) fn press(mut self, key: KeyEvent, app: &mut App) {
        let count = self.matches.len().max(1);
        match key.code {
            KeyCode::Esc => return,
            KeyCode::Enter if !self.matches.is_empty() => {
                return app.attempt(&*self.matches[self.chosen].action);
            }
            KeyCode::Up | KeyCode::BackTab => self.chosen = (self.chosen + count - 1) % count,
            KeyCode::Down | KeyCode::Tab => self.chosen = (self.chosen + 1) % count,
            KeyCode::PageUp => self.chosen = self.chosen.saturating_sub(PAGE),
            KeyCode::PageDown => self.chosen = (self.chosen + PAGE).min(count - 1),
            _ => {
                type_into(&mut self.query, key);
                self.search();
            }
        }
        app.overlay = Some(Overlay::Picker(self));
    }

    fn search(&mut self) {
        let query = self.query.value();
        self.matches = self
            .choices
            .iter()
            .filter(|choice| choice.distance(query).is_some())
            .cloned()
            .collect();
        self.matches
            .sort_by_cached_key(|choice| choice.distance(query));
        self.matches.extend((self.suggest)(query));
        self.chosen = 0;
    }

    pub(super) fn draw(&self, surface: &mut Surface, area: Rect) {
        let height = self.choices.len().max(self.matches.len()).clamp(1, 26) as u16
            + 3
            + self.note.lines().count() as u16;
        let mut inside = surface.panel(
            area.centered(Constraint::Length(WIDTH), Constraint::Length(height)),
            &self.title,
        );
        let mut first_row = inside;
        surface.field(&mut inside, "› ", &self.query);
        if self.query.value().is_empty() {
            surface.spread(
                &mut first_row,
                "",
                surface.faint(format!("type to search {}", self.choices.len())),
            );
        }
        if self.matches.is_empty() {
            surface.paragraph(&mut inside, Ink::Faint, "  nothing matches");
        }
        let room = usize::from(inside.width).saturating_sub(4);
        let widest = |part: fn(&Choice) -> &str| {
            self.matches.iter().map(|choice| part(choice).width()).max()
        };
        let details = widest(|choice| &choice.detail).unwrap_or(0);
        let names = widest(|choice| &choice.name)
            .unwrap_or(0)
            .min(room.saturating_sub(details).max(room / 2));
        for index in scrolled(self.chosen, self.matches.len(), inside.height) {
            let Choice { name, detail, .. } = &self.matches[index];
            let spans = vec![
                Span::raw(fitted(name, names) + "  "),
                surface.faint(fitted(detail, room - names)),
            ];
            surface.item(&mut inside, index == self.chosen, spans);
        }
        surface.paragraph(&mut inside, Ink::Data, &self.note);
    }
}
