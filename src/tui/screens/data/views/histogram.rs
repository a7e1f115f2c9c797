//! Histogram: how the highlighted column is spread, across the whole width.

use crate::tui::bindings::Binding;
use crate::tui::screens::data::pictures::Subject;
use crate::tui::screens::data::view::{Scene, View};
use crate::tui::screens::data::{keys, statistics};
use crate::tui::widgets::Surface;
use ratatui::layout::{Constraint, Layout, Rect};

/// The rows under the plot that hold the column's figures.
const STATISTICS_ROWS: u16 = 2;

pub struct Histogram;

impl View for Histogram {
    fn name(&self) -> &'static str {
        "Histogram"
    }

    fn keys(&self) -> Vec<Binding> {
        vec![
            keys::go_on(),
            keys::next_column().hint("column"),
            keys::page_of_columns(),
        ]
    }

    fn panel_width(&self, _: &Scene, width: u16) -> u16 {
        width
    }

    fn draw_panel(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let index = scene.cursor.column;
        let parts = Layout::vertical([Constraint::Fill(1), Constraint::Length(STATISTICS_ROWS)]);
        let [above, below] = parts.areas(area);
        self.draw_plot(scene, surface, above);
        if let Some(profile) = statistics::profiles(index..index + 1, scene.context).get(&index) {
            let column = &scene.context.table().columns()[index];
            statistics::draw(
                statistics::lines(column, profile, surface, below.width),
                surface,
                below,
            );
        }
    }

    fn draw_plot(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        scene.plot(Subject::Spread(scene.cursor.column), &[], surface, area);
    }
}
