//! Pieces that several screens share.

mod picker;
mod prompt;
mod reader;
mod surface;

pub use picker::{Choice, Picker};
pub use prompt::Prompt;
pub use reader::Reader;
pub use surface::{Surface, bar, fitted, scrolled, wrapped};

use super::app::App;
use crossterm::event::{Event, KeyEvent};
use ratatui::layout::Rect;
use tui_input::{Input, backend::crossterm::EventHandler};

/// What lies over the screen and takes its keys.
pub enum Overlay {
    Picker(Picker),
    Prompt(Prompt),
    Reader(Reader),
}

impl Overlay {
    /// Handles `key`, and puts itself back on `app` unless that closed it.
    pub fn press(self, key: KeyEvent, app: &mut App) {
        match self {
            Self::Picker(picker) => picker.press(key, app),
            Self::Prompt(prompt) => prompt.press(key, app),
            Self::Reader(reader) => reader.press(key, app),
        }
    }

    pub fn draw(&self, surface: &mut Surface, area: Rect) {
        match self {
            Self::Picker(picker) => picker.draw(surface, area),
            Self::Prompt(prompt) => prompt.draw(surface, area),
            Self::Reader(reader) => reader.draw(surface, area),
        }
    }

    /// Keys and what they do, for the footer.
    pub fn hints(&self) -> [(&str, &str); 3] {
        match self {
            Self::Picker(_) => [("↑↓", "move"), ("Enter", "choose"), ("Esc", "back")],
            Self::Prompt(_) => [("Enter", "accept"), ("Ctrl-U", "clear"), ("Esc", "back")],
            Self::Reader(_) => [("↑↓", "scroll"), ("Space", "page"), ("Esc", "back")],
        }
    }
}

fn type_into(input: &mut Input, key: KeyEvent) {
    input.handle_event(&Event::Key(key));
}
