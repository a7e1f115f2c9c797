//! The contract of a view of the data.

use super::cursor::Cursor;
use super::pictures::Subject;
use super::plots::Plots;
use crate::table::Oddity;
use crate::text::{counted, grouped};
use crate::tui::bindings::Binding;
use crate::tui::context::Context;
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

/// A plot needs this many columns to be worth having beside something else.
pub const LEAST_PLOT_WIDTH: u16 = 30;

/// All that a view draws from.
pub struct Scene<'a> {
    pub context: &'a Context,
    pub cursor: &'a Cursor,
    pub plots: &'a Plots,
    /// None while they are being looked for.
    pub oddities: Option<Vec<Oddity>>,
}

impl Scene<'_> {
    pub fn plot(&self, subject: Subject, marked: &[usize], surface: &mut Surface, area: Rect) {
        self.plots
            .draw(subject, marked, self.context, surface, area);
    }

    /// Such as `18 of 21 rows where x > 1`.
    pub fn rows_in_brief(&self) -> String {
        let all = self.context.table().rows();
        let count = self.context.document.selection().subset.count();
        let mut text = counted(all, "row");
        if count < all {
            text = format!("{} of {text}", grouped(count));
        }
        if let Some(condition) = &self.context.settings().condition {
            text += &format!(" where {condition}");
        }
        text
    }

    /// y against the highlighted column.
    pub fn subject_with_y(&self) -> Subject {
        Subject::with_y(self.cursor.column, self.context.document.roles())
    }
}

/// A view is a panel, and a plot in the room that the panel leaves.
pub trait View: Sync {
    fn name(&self) -> &'static str;

    fn keys(&self) -> Vec<Binding>;

    /// What its panel takes of `width`.
    fn panel_width(&self, scene: &Scene, width: u16) -> u16;

    fn draw_panel(&self, scene: &Scene, surface: &mut Surface, area: Rect);

    fn draw_plot(&self, scene: &Scene, surface: &mut Surface, area: Rect);

    /// None if it has nothing to show, and is not offered.
    fn tab(&self, _: &Scene) -> Option<String> {
        Some(self.name().into())
    }

    /// For the status line, in place of the account of the file.
    fn status(&self, _: &Scene) -> Option<String> {
        None
    }
}
