//! Text to scroll through: help, reports and warnings.

use super::reply::Reply;
use super::surface::Surface;
use super::text::wrapped;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;

const WIDTH: u16 = 104;

#[derive(Clone)]
pub struct Section {
    /// It may be empty.
    pub heading: String,
    pub text: String,
}

#[derive(Clone)]
pub struct Reader {
    title: String,
    sections: Vec<Section>,
    /// The first row in sight.
    top: usize,
    /// The rows in sight, as last drawn.
    page: usize,
    /// The rows in all, as last drawn.
    length: usize,
}

impl Reader {
    pub fn new(title: impl Into<String>, text: String) -> Self {
        let heading = String::new();
        Self::in_sections(title, vec![Section { heading, text }])
    }

    pub fn in_sections(title: impl Into<String>, sections: Vec<Section>) -> Self {
        Self {
            title: title.into(),
            sections,
            top: 0,
            page: 0,
            length: 0,
        }
    }

    pub(super) fn press<T>(&mut self, key: KeyEvent) -> Reply<T> {
        let top = match key.code {
            KeyCode::Esc | KeyCode::Enter | KeyCode::Char('q' | '?') => return Reply::Closed,
            KeyCode::Up | KeyCode::Char('k') => self.top.saturating_sub(1),
            KeyCode::Down | KeyCode::Char('j') => self.top + 1,
            KeyCode::PageUp => self.top.saturating_sub(self.page),
            KeyCode::PageDown | KeyCode::Char(' ') => self.top + self.page,
            KeyCode::Home => 0,
            KeyCode::End => self.length,
            // A key that was just looked up works at once.
            _ => return Reply::Passed,
        };
        self.scroll_to(top);
        Reply::Open
    }

    fn scroll_to(&mut self, top: usize) {
        self.top = top.min(self.length.saturating_sub(self.page));
    }

    pub(super) fn draw(&mut self, surface: &mut Surface, area: Rect) {
        let width = WIDTH.min(area.width);
        let lines = self.lines(width.saturating_sub(4));
        let height = (lines.len() + 2).min(usize::from(area.height)) as u16;
        self.length = lines.len();
        self.page = usize::from(height.saturating_sub(2));
        self.scroll_to(self.top);

        let mut title = self.title.clone();
        if self.top + self.page < self.length {
            title += " · more below ↓";
        }
        let frame = area.centered(Constraint::Length(width), Constraint::Length(height));
        let mut inside = surface.panel(frame, &title);
        for line in lines.into_iter().skip(self.top).take(self.page) {
            surface.line(&mut inside, line);
        }
    }

    fn lines(&self, width: u16) -> Vec<Line<'static>> {
        let mut lines = Vec::new();
        for section in &self.sections {
            if !lines.is_empty() {
                lines.push(Line::default());
            }
            if !section.heading.is_empty() {
                lines.push(section.heading.clone().bold().into());
            }
            lines.extend(wrapped(&section.text, width).into_iter().map(Line::from));
        }
        lines
    }
}
