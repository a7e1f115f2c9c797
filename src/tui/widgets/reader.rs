//! Text to scroll through: help, reports and warnings.

use super::reply::Reply;
use super::surface::Surface;
use super::text::{from_column, wrapped};
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;

const WIDTH: u16 = 104;
/// The border and the margin, on both sides.
const FRAME_WIDTH: u16 = 4;
/// The columns by which a key scrolls sideways.
const SIDE_STEP: usize = 16;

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
    /// The first column in sight, if lines are not wrapped.
    left: Option<usize>,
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
            left: None,
        }
    }

    /// For a table: long lines scroll sideways.
    pub fn unwrapped(mut self) -> Self {
        self.left = Some(0);
        self
    }

    pub(super) fn press<T>(&mut self, key: KeyEvent) -> Reply<T> {
        if let Some(left) = self.left {
            let moved = match key.code {
                KeyCode::Left | KeyCode::Char('h') => Some(left.saturating_sub(SIDE_STEP)),
                KeyCode::Right | KeyCode::Char('l') => Some(left + SIDE_STEP),
                _ => None,
            };
            if moved.is_some() {
                self.left = moved;
                return Reply::Open;
            }
        }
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
        let wrap = match self.left {
            Some(_) => u16::MAX,
            None => WIDTH.min(area.width),
        };
        let lines = self.lines(wrap.saturating_sub(FRAME_WIDTH));
        let longest = lines.iter().map(Line::width).max().unwrap_or(0) as u16;
        let width = WIDTH
            .max(longest.saturating_add(FRAME_WIDTH))
            .min(area.width);
        let hidden = usize::from(longest.saturating_sub(width.saturating_sub(FRAME_WIDTH)));
        self.left = self.left.map(|left| left.min(hidden));
        let height = (lines.len() + 2).min(usize::from(area.height)) as u16;
        self.length = lines.len();
        self.page = usize::from(height.saturating_sub(2));
        self.scroll_to(self.top);

        let mut title = self.title.clone();
        if self.top + self.page < self.length {
            title += " · more below ↓";
        }
        if self.left.is_some_and(|left| left < hidden) {
            title += " · more →";
        }
        let frame = area.centered(Constraint::Length(width), Constraint::Length(height));
        let mut inside = surface.panel(frame, &title);
        for line in lines.into_iter().skip(self.top).take(self.page) {
            match self.left {
                Some(left) => surface.line(&mut inside, from_column(&line.to_string(), left)),
                None => surface.line(&mut inside, line),
            }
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
