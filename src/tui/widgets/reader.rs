//! Text to scroll through: help, reports and warnings.

use super::{Overlay, Surface, wrapped};
use crate::Result;
use crate::tui::app::App;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use std::cell::Cell;

const WIDTH: u16 = 104;

pub struct Reader {
    title: String,
    /// Each with its heading, which may be empty.
    sections: Vec<(String, String)>,
    top: usize,
    /// The rows in sight and in all, as last drawn.
    rows: Cell<(usize, usize)>,
}

impl Reader {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self::in_sections(title, vec![(String::new(), text.into())])
    }

    pub fn in_sections(title: impl Into<String>, sections: Vec<(String, String)>) -> Self {
        Self {
            title: title.into(),
            sections,
            top: 0,
            rows: Cell::default(),
        }
    }

    pub fn open(self, app: &mut App) -> Result<()> {
        app.overlay = Some(Overlay::Reader(self));
        Ok(())
    }

    pub(super) fn press(mut self, key: KeyEvent, app: &mut App) {
        let (page, all) = self.rows.get();
        let top = match key.code {
            KeyCode::Esc | KeyCode::Enter | KeyCode::Char('q' | '?') => return,
            KeyCode::Up | KeyCode::Char('k') => self.top.saturating_sub(1),
            KeyCode::Down | KeyCode::Char('j') => self.top + 1,
            KeyCode::PageUp => self.top.saturating_sub(page),
            KeyCode::PageDown | KeyCode::Char(' ') => self.top + page,
            KeyCode::Home => 0,
            KeyCode::End => all,
            // A key that was just looked up works at once.
            _ => return app.press(key),
        };
        self.top = top.min(all.saturating_sub(page));
        app.overlay = Some(Overlay::Reader(self));
    }

    pub(super) fn draw(&self, surface: &mut Surface, area: Rect) {
        let width = WIDTH.min(area.width);
        let mut lines = Vec::new();
        for (heading, text) in &self.sections {
            lines.extend((!lines.is_empty()).then(Line::default));
            lines.extend((!heading.is_empty()).then(|| Line::from(heading.as_str().bold())));
            lines.extend(
                wrapped(text, width.saturating_sub(4))
                    .into_iter()
                    .map(Line::from),
            );
        }
        let height = (lines.len() + 2).min(usize::from(area.height)) as u16;
        let page = usize::from(height.saturating_sub(2));
        self.rows.set((page, lines.len()));
        let more = if self.top + page < lines.len() {
            " · more below ↓"
        } else {
            ""
        };
        let frame = area.centered(Constraint::Length(width), Constraint::Length(height));
        let mut inside = surface.panel(frame, &format!("{}{more}", self.title));
        let top = self.top.min(lines.len().saturating_sub(page));
        for line in lines.into_iter().skip(top).take(page) {
            surface.line(&mut inside, line);
        }
    }
}
