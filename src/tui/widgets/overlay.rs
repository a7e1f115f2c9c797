//! What lies over the screen and takes its keys.

use super::line::word_edit;
use super::picker::Picker;
use super::prompt::Prompt;
use super::reader::Reader;
use super::reply::Reply;
use super::surface::Surface;
use crate::tui::key_names::name_of;
use crossterm::event::KeyEvent;
use ratatui::layout::Rect;

/// `T` is what it yields.
#[derive(Clone)]
pub enum Overlay<T> {
    Picker(Picker<T>),
    Prompt(Prompt<T>),
    Reader(Reader),
}

impl<T: Clone> Overlay<T> {
    pub fn press(&mut self, key: KeyEvent) -> Reply<T> {
        match self {
            Self::Picker(picker) => picker.press(key),
            Self::Prompt(prompt) => prompt.press(key),
            Self::Reader(reader) => reader.press(key),
        }
    }

    /// A reader has no use for text.
    pub fn paste(&mut self, text: &str) -> Reply<T> {
        match self {
            Self::Prompt(prompt) => return prompt.paste(text),
            Self::Picker(picker) => picker.paste(text),
            Self::Reader(_) => {}
        }
        Reply::Open
    }

    /// Whether it has a use for a key that would otherwise be the terminal's, or be split into Esc and a letter.
    pub fn claims(&self, key: KeyEvent) -> bool {
        match self {
            Self::Prompt(_) => word_edit(key).is_some() || name_of(key) == "Ctrl-C",
            Self::Picker(_) => word_edit(key).is_some(),
            Self::Reader(_) => false,
        }
    }

    pub fn draw(&mut self, surface: &mut Surface, area: Rect) {
        match self {
            Self::Picker(picker) => picker.draw(surface, area),
            Self::Prompt(prompt) => prompt.draw(surface, area),
            Self::Reader(reader) => reader.draw(surface, area),
        }
    }

    /// Says what was wrong with its line, or that nothing is.
    pub fn object(&mut self, objection: Option<String>) {
        if let Self::Prompt(prompt) = self {
            prompt.object(objection);
        }
    }

    /// Keys and what they do, for the footer.
    pub fn hints(&self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::Picker(_) => vec![("↑↓", "move"), ("Enter", "choose"), ("Esc", "back")],
            Self::Prompt(prompt) => {
                let mut hints = vec![
                    ("Enter", "accept"),
                    ("↑", "earlier"),
                    ("Ctrl-U", "clear"),
                    ("Esc", "back"),
                ];
                hints.splice(1..1, prompt.completes().then_some(("Tab", "complete")));
                hints
            }
            Self::Reader(_) => vec![("↑↓", "scroll"), ("Space", "page"), ("Esc", "back")],
        }
    }
}
