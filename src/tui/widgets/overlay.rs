//! What lies over the screen and takes its keys.

use super::picker::Picker;
use super::prompt::Prompt;
use super::reader::Reader;
use super::reply::Reply;
use super::surface::Surface;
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

    pub fn draw(&mut self, surface: &mut Surface, area: Rect) {
        match self {
            Self::Picker(picker) => picker.draw(surface, area),
            Self::Prompt(prompt) => prompt.draw(surface, area),
            Self::Reader(reader) => reader.draw(surface, area),
        }
    }

    /// Says what was wrong with its answer.
    pub fn object(&mut self, objection: String) {
        if let Self::Prompt(prompt) = self {
            prompt.object(objection);
        }
    }

    /// Keys and what they do, for the footer.
    pub fn hints(&self) -> [(&'static str, &'static str); 3] {
        match self {
            Self::Picker(_) => [("↑↓", "move"), ("Enter", "choose"), ("Esc", "back")],
            Self::Prompt(_) => [("Enter", "accept"), ("Ctrl-U", "clear"), ("Esc", "back")],
            Self::Reader(_) => [("↑↓", "scroll"), ("Space", "page"), ("Esc", "back")],
        }
    }
}
