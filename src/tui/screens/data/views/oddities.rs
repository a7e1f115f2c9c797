//! Oddities: what to look at before trusting the table, each with its row, and its place among the others.

use crate::plot::Ink;
use crate::table::{Kind, Oddity};
use crate::tui::bindings::{Binding, PAGES, UP_DOWN, key, pair};
use crate::tui::list::{clamped, scrolled};
use crate::tui::pictures::notice;
use crate::tui::screens::data::action::Action;
use crate::tui::screens::data::keys::PAGE;
use crate::tui::screens::data::oddities::place;
use crate::tui::screens::data::pictures::Subject;
use crate::tui::screens::data::view::{Scene, View};
use crate::tui::widgets::{Surface, fitted, wrapped};
use ratatui::layout::Rect;
use ratatui::text::Span;

/// Most messages fit in this, with their place.
const WIDEST_PANEL: u16 = 100;
/// The rows under the list that hold the highlighted message in full, and a gap.
const MESSAGE_ROWS: u16 = 5;

pub struct Oddities;

fn highlighted<'a>(scene: &'a Scene) -> Option<&'a Oddity> {
    let all = scene.oddities.as_ref()?;
    all.get(clamped(scene.cursor.oddity, all.len()))
}

impl View for Oddities {
    fn name(&self) -> &'static str {
        "Oddities"
    }

    fn keys(&self) -> Vec<Binding> {
        vec![
            key("Enter", "Jump to its row", Action::ShowOddity).hint("its row"),
            pair(UP_DOWN, "Highlight an oddity", Action::MoveOddity),
            pair(PAGES, "Move by a page", |step| {
                Action::MoveOddity(step * PAGE)
            }),
        ]
    }

    fn tab(&self, scene: &Scene) -> Option<String> {
        let count = scene.oddities.as_ref()?.len();
        (count > 0).then(|| format!("{} {count}", self.name()))
    }

    fn panel_width(&self, _: &Scene, width: u16) -> u16 {
        (width * 3 / 5).min(WIDEST_PANEL)
    }

    fn draw_panel(&self, scene: &Scene, surface: &mut Surface, mut area: Rect) {
        let Some(all) = &scene.oddities else {
            return notice(surface, area, Ink::Faint, "looking…");
        };
        let Some(current) = highlighted(scene) else {
            return notice(
                surface,
                area,
                Ink::Data,
                "Nothing odd was found in these rows.",
            );
        };
        let table = scene.context.table();
        let chosen = clamped(scene.cursor.oddity, all.len());
        let room = area.width.saturating_sub(2);
        for index in scrolled(
            chosen,
            all.len(),
            area.height.saturating_sub(MESSAGE_ROWS).max(1),
        ) {
            let place = surface.inked(Ink::Alert, place(&all[index], table) + " ");
            let message = fitted(
                &all[index].message,
                usize::from(room).saturating_sub(place.width()),
            );
            surface.item(&mut area, index == chosen, vec![place, Span::raw(message)]);
        }
        surface.blank_line(&mut area);
        let count = format!(
            "  {} of {}: {}",
            chosen + 1,
            all.len(),
            place(current, table)
        );
        surface.line(&mut area, surface.faint(count));
        for line in wrapped(&current.message, room) {
            surface.line(&mut area, format!("  {line}"));
        }
    }

    /// Its column in the order of the file, where a wild value or a jump in time stands out.
    fn draw_plot(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let Some(oddity) = highlighted(scene) else {
            return scene.plot(scene.subject_with_y(), &[], surface, area);
        };
        let columns = scene.context.table().columns();
        let subject = match oddity.column {
            Some(column) if columns[column].kind() == Kind::Text => Subject::Spread(column),
            Some(column) => Subject::Relation(None, column),
            None => scene.subject_with_y(),
        };
        scene.plot(subject, &[oddity.row], surface, area);
    }
}
