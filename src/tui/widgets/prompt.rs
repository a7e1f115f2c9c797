//! One line of typing, which stays open with its error until it is right.

use super::reply::Reply;
use super::surface::Surface;
use super::text::wrapped;
use crate::error::Result;
use crate::plot::Ink;
use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::layout::Rect;
use std::sync::Arc;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

const MOST_NOTE_ROWS: usize = 8;
/// The two borders and the line of typing.
const FRAME_ROWS: u16 = 3;

type Parse<T> = Arc<dyn Fn(&str) -> Result<T> + Send + Sync>;

#[derive(Clone)]
pub struct Prompt<T> {
    title: String,
    hint: String,
    /// What was wrong with the last answer. It takes the place of the hint.
    objection: Option<String>,
    input: Input,
    parse: Parse<T>,
}

impl<T> Prompt<T> {
    /// `parse` reads the trimmed line.
    pub fn new<V: Into<T>>(
        title: impl Into<String>,
        hint: impl Into<String>,
        parse: impl Fn(&str) -> Result<V> + Send + Sync + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            hint: hint.into(),
            objection: None,
            input: Input::default(),
            parse: Arc::new(move |text| parse(text).map(V::into)),
        }
    }

    /// Starts with `text` already typed.
    pub fn holding(mut self, text: impl Into<String>) -> Self {
        self.input = Input::new(text.into());
        self
    }

    pub(super) fn object(&mut self, objection: String) {
        self.objection = Some(objection);
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Reply<T> {
        match key.code {
            KeyCode::Esc => Reply::Closed,
            KeyCode::Enter => Reply::Answered((self.parse)(self.input.value().trim())),
            _ => {
                self.input.handle_event(&Event::Key(key));
                Reply::Open
            }
        }
    }

    /// At the bottom, so that the plot stays in sight.
    pub(super) fn draw(&self, surface: &mut Surface, area: Rect) {
        let (ink, note) = match &self.objection {
            Some(objection) => (Ink::Alert, objection),
            None => (Ink::Faint, &self.hint),
        };
        let note_rows = wrapped(note, area.width.saturating_sub(4)).len();
        let height = (note_rows.min(MOST_NOTE_ROWS) as u16 + FRAME_ROWS).min(area.height);
        let frame = Rect {
            y: area.bottom() - height,
            height,
            ..area
        };
        let mut inside = surface.panel(frame, &self.title);
        surface.field(&mut inside, &self.input);
        surface.paragraph(&mut inside, ink, note);
    }
}
