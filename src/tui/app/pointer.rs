//! The mouse. It does only what keys do, and mostly by pressing them.

use super::state::App;
use crate::tui::effect::Effect;
use crate::tui::navigation::ScreenId;
use crate::tui::screens::results::cursor;
use crate::tui::widgets::Target;
use crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

impl App {
    pub(super) fn point(&mut self, mouse: MouseEvent) {
        let position = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => self.click(position),
            MouseEventKind::ScrollUp => self.roll(position, -1),
            MouseEventKind::ScrollDown => self.roll(position, 1),
            _ => {}
        }
    }

    /// A click on the row that is highlighted already chooses it, in a menu.
    fn click(&mut self, position: Position) {
        match self.targets.at(position) {
            Some(Target::Screen(index)) => self.attempt(Effect::Go(ScreenId::ALL[index])),
            Some(Target::View(steps)) => self.step([KeyCode::BackTab, KeyCode::Tab], steps),
            Some(Target::Item(0)) if self.overlay.is_some() => self.press(KeyCode::Enter.into()),
            Some(Target::Item(steps)) => self.step([KeyCode::Up, KeyCode::Down], steps),
            Some(Target::Plot(axis, x)) if self.has_cursor_along(axis) => {
                self.attempt(cursor::Action::PointNear(x).into());
            }
            Some(Target::Plot(..)) | None => {}
        }
    }

    /// It zooms a plot that can be zoomed, and otherwise moves through whatever list is in sight.
    fn roll(&mut self, position: Position, step: isize) {
        let is_on_plot = matches!(self.targets.at(position), Some(Target::Plot(..)));
        let can_zoom = self.keymap().effect_of("z").is_some();
        match (is_on_plot, can_zoom) {
            (true, true) => self.step([KeyCode::Char('z'), KeyCode::Char('Z')], step),
            (true, false) => {}
            (false, _) if self.overlay.is_some() || self.scrolls() => {
                self.step([KeyCode::Up, KeyCode::Down], step);
            }
            (false, _) if self.keymap().effect_of("PgDn").is_some() => {
                self.step([KeyCode::PageUp, KeyCode::PageDown], step);
            }
            (false, _) => {}
        }
    }

    /// False where the arrows change the work, as when they move a what-if point.
    fn scrolls(&self) -> bool {
        self.keymap()
            .working()
            .any(|binding| binding.names().first() == Some(&"↑"))
    }

    fn has_cursor_along(&self, axis: &str) -> bool {
        let context = &self.context;
        let across = context
            .data()
            .map(|data| context.viewport.across(data).label());
        context.screen == ScreenId::Results && across.is_ok_and(|label| label == axis)
    }

    fn step(&mut self, [back, on]: [KeyCode; 2], steps: isize) {
        for _ in 0..steps.unsigned_abs() {
            self.press(if steps < 0 { back } else { on }.into());
        }
    }
}
