//! One line of typing, which stays open with its error until it is right.

use super::{Overlay, Surface, type_into, wrapped};
use crate::Result;
use crate::plot::Ink;
use crate::tui::app::App;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Rect;
use tui_input::Input;

type Accept = Box<dyn Fn(&mut App, &str) -> Result<()>>;

pub struct Prompt {
    title: String,
    /// A hint, or what was wrong with the last answer.
    note: (Ink, String),
    input: Input,
    accept: Accept,
}

impl Prompt {
    pub fn new(
        title: impl Into<String>,
        hint: impl Into<String>,
        accept: impl Fn(&mut App, &str) -> Result<()> + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            note: (Ink::Faint, hint.into()),
            input: Input::default(),
            accept: Box::new(accept),
        }
    }

    /// Starts with `text` already typed.
    pub fn holding(self, text: impl Into<String>) -> Self {
        Self {
            input: Input::new(text.into()),
            ..self
        }
    }

    pub fn open(self, app: &mut App) -> Result<()> {
        app.overlay = Some(Overlay::Prompt(self));
        Ok(())
    }

    pub(super) fn press(mut self, key: KeyEvent, app: &mut App) {
        match key.code {
            KeyCode::Esc => return,
            KeyCode::Enter => match (self.accept)(app, self.input.value().trim()) {
                Ok(()) => return,
                Err(error) => self.note = (Ink::Alert, error.to_string()),
            },
            _ => type_into(&mut self.input, key),
        }
        app.overlay = Some(Overlay::Prompt(self));
    }

    /// At the bottom, so that the plot stays in sight.
    pub(super) fn draw(&self, surface: &mut Surface, area: Rect) {
        let (ink, note) = &self.note;
        let height =
            (wrapped(note, area.width.saturating_sub(4)).len().min(8) as u16 + 3).min(area.height);
        let mut inside = surface.panel(
            Rect {
                y: area.bottom() - height,
                height,
                ..area
            },
            &self.title,
        );
        surface.field(&mut inside, "› ", &self.input);
        surface.paragraph(&mut inside, *ink, note);
    }
}
