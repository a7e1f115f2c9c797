//! One searchable list for every menu and question.

use super::line;
use super::reply::Reply;
use super::surface::Surface;
use super::text::fitted;
use crate::plot::Ink;
use crate::tui::list::{cycled, moved, scrolled};
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Span;
use std::sync::Arc;
use tui_input::Input;
use unicode_width::UnicodeWidthStr;

const WIDTH: u16 = 80;
const MOST_ROWS: usize = 26;
/// The two borders and the line of typing.
const FRAME_ROWS: usize = 3;
const PAGE: isize = 10;
const DIGITS: &str = "1234567890";
/// A match inside a word ranks after every match at the start of one.
const INSIDE_WORD: usize = 1000;

type Suggest<T> = Arc<dyn Fn(&str) -> Choice<T> + Send + Sync>;

#[derive(Clone)]
pub struct Choice<T> {
    name: String,
    detail: String,
    value: T,
}

impl<T> Choice<T> {
    pub fn new(name: impl Into<String>, detail: impl Into<String>, value: impl Into<T>) -> Self {
        Self {
            name: name.into(),
            detail: detail.into(),
            value: value.into(),
        }
    }

    /// The sum of the offsets of the query's words, so that lower is better. None if one is missing.
    fn distance(&self, query: &str) -> Option<usize> {
        let text = format!(" {} {}", self.name, self.detail).to_lowercase();
        let mut distance = 0;
        for word in query.to_lowercase().split_whitespace() {
            distance += match text.find(&format!(" {word}")) {
                Some(offset) => offset,
                None => text.find(word)? + INSIDE_WORD,
            };
        }
        Some(distance)
    }
}

#[derive(Clone)]
pub struct Picker<T> {
    title: String,
    choices: Vec<Choice<T>>,
    suggest: Option<Suggest<T>>,
    query: Input,
    matches: Vec<Choice<T>>,
    /// Among the matches.
    highlighted: usize,
    /// Text below the choices.
    note: String,
    /// Whether a digit takes the choice in that place at once.
    is_numbered: bool,
}

impl<T: Clone> Picker<T> {
    pub fn new(title: impl Into<String>, choices: Vec<Choice<T>>) -> Self {
        Self {
            title: title.into(),
            matches: choices.clone(),
            choices,
            suggest: None,
            query: Input::default(),
            highlighted: 0,
            note: String::new(),
            is_numbered: false,
        }
    }

    /// Adds a choice that is made from whatever is typed.
    pub fn suggesting(
        mut self,
        suggest: impl Fn(&str) -> Choice<T> + Send + Sync + 'static,
    ) -> Self {
        self.suggest = Some(Arc::new(suggest));
        self
    }

    /// Gives each of the first ten choices a digit.
    pub fn numbered(mut self) -> Self {
        for (choice, digit) in self.choices.iter_mut().zip(DIGITS.chars()) {
            choice.name = format!("{digit} {}", choice.name);
        }
        self.matches.clone_from(&self.choices);
        self.is_numbered = true;
        self
    }

    /// Starts with `text` already typed.
    pub fn holding(mut self, text: &str) -> Self {
        self.paste(text);
        self
    }

    /// Shows `note` below the choices.
    pub fn noting(mut self, note: &str) -> Self {
        self.note = format!("\n{note}");
        self
    }

    /// Starts on the choice with this index, or else on the first.
    pub fn starting_at(mut self, index: Option<usize>) -> Self {
        self.highlighted = index.unwrap_or(0);
        self
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Reply<T> {
        let count = self.matches.len();
        let place = key.code.as_char().and_then(|symbol| DIGITS.find(symbol));
        let numbered = place
            .filter(|_| self.is_numbered)
            .and_then(|place| self.choices.get(place));
        if let Some(choice) = numbered {
            return Reply::Chosen(choice.value.clone());
        }
        match key.code {
            KeyCode::Esc => return Reply::Closed,
            KeyCode::Enter => {
                if let Some(choice) = self.matches.get(self.highlighted) {
                    return Reply::Chosen(choice.value.clone());
                }
            }
            KeyCode::Up | KeyCode::BackTab => {
                self.highlighted = cycled(self.highlighted, -1, count);
            }
            KeyCode::Down | KeyCode::Tab => self.highlighted = cycled(self.highlighted, 1, count),
            KeyCode::PageUp => self.highlighted = moved(self.highlighted, -PAGE, count),
            KeyCode::PageDown => self.highlighted = moved(self.highlighted, PAGE, count),
            _ => {
                line::edit(&mut self.query, key);
                self.search();
            }
        }
        Reply::Open
    }

    pub(super) fn paste(&mut self, text: &str) {
        line::insert(&mut self.query, text);
        self.search();
    }

    fn search(&mut self) {
        let query = self.query.value();
        let mut ranked = Vec::new();
        for (index, choice) in self.choices.iter().enumerate() {
            if let Some(distance) = choice.distance(query) {
                ranked.push((distance, index));
            }
        }
        ranked.sort_unstable();
        let choices = ranked.iter().map(|(_, index)| self.choices[*index].clone());
        self.matches = choices.collect();
        if let Some(suggest) = &self.suggest
            && !query.is_empty()
        {
            self.matches.push(suggest(query));
        }
        self.highlighted = 0;
    }

    pub(super) fn draw(&self, surface: &mut Surface, area: Rect) {
        // The box keeps its size while the search narrows.
        let rows = self.choices.len().max(self.matches.len());
        let height = rows.clamp(1, MOST_ROWS) + FRAME_ROWS + self.note.lines().count();
        let frame = area.centered(Constraint::Length(WIDTH), Constraint::Length(height as u16));
        let mut inside = surface.panel(frame, &self.title);
        let mut first_row = inside;
        surface.field(&mut inside, &self.query);
        if self.query.value().is_empty() {
            let invitation = surface.faint(format!("type to search {}", self.choices.len()));
            surface.spread(&mut first_row, "", invitation);
        }
        if self.matches.is_empty() {
            surface.paragraph(&mut inside, Ink::Faint, "  nothing matches");
        }
        self.draw_matches(surface, &mut inside);
        surface.paragraph(&mut inside, Ink::Data, &self.note);
    }

    fn draw_matches(&self, surface: &mut Surface, area: &mut Rect) {
        let room = usize::from(area.width).saturating_sub(4);
        let mut widest_name = 0;
        let mut widest_detail = 0;
        for choice in &self.matches {
            widest_name = widest_name.max(choice.name.width());
            widest_detail = widest_detail.max(choice.detail.width());
        }
        let names = widest_name.min(room.saturating_sub(widest_detail).max(room / 2));
        for index in scrolled(self.highlighted, self.matches.len(), area.height) {
            let choice = &self.matches[index];
            let spans = vec![
                Span::raw(fitted(&choice.name, names) + "  "),
                surface.faint(fitted(&choice.detail, room - names)),
            ];
            surface.item(area, index == self.highlighted, spans);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen_after(typed: &str) -> Option<usize> {
        let names = ["unsorted", "sort up", "sort down"];
        let choices = (0..3).map(|index: usize| Choice::new(names[index], "", index));
        let mut picker = Picker::new("", choices.collect());
        for symbol in typed.chars() {
            picker.press(KeyCode::Char(symbol).into());
        }
        match picker.press(KeyCode::Enter.into()) {
            Reply::Chosen(index) => Some(index),
            _ => None,
        }
    }

    #[test]
    fn the_start_of_a_word_matches_first_and_every_word_must_match() {
        assert_eq!(chosen_after(""), Some(0));
        assert_eq!(chosen_after("SORT"), Some(1));
        assert_eq!(chosen_after("down sort"), Some(2));
        assert_eq!(chosen_after("sort left"), None);
    }
}
