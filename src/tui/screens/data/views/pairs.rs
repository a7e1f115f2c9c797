//! Pairs: how closely each column goes with each other, as a map, and the plot of the pair under its cursor.

use crate::plot::Ink;
use crate::study::explore::Association;
use crate::tui::bindings::{Binding, LEFT_RIGHT, UP_DOWN, key, pair};
use crate::tui::context::Context;
use crate::tui::list::scrolled;
use crate::tui::screens::data::action::Action;
use crate::tui::screens::data::keys::page_of_columns;
use crate::tui::screens::data::pictures::Subject;
use crate::tui::screens::data::view::{Scene, View};
use crate::tui::widgets::{Surface, bar, fitted, right_aligned};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

/// A cell this wide holds the sign and the first decimal.
const NARROW_CELL: usize = 3;
/// A cell this wide holds two decimals, without the zero before them.
const BRIEF_CELL: usize = 4;
/// A cell this wide holds them with it.
const FULL_CELL: usize = 6;
/// A cell this wide is headed by its column's name, and not by its number.
const NAMED_CELL: usize = 8;
const WIDEST_CELL: usize = 11;
/// A name takes at most one part in this many of the map's width.
const WIDTHS_PER_NAME: usize = 4;
/// The heading, and the key under the map.
const ROWS_AROUND: u16 = 2;
const BAR_WIDTH: usize = 10;
const LEAST_WIDTH_FOR_BARS: u16 = 60;

/// By the indices of the two columns, the lower first.
type Associations = BTreeMap<[usize; 2], Association>;

fn ordered(a: usize, b: usize) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

pub struct Pairs;

impl View for Pairs {
    fn name(&self) -> &'static str {
        "Pairs"
    }

    fn keys(&self) -> Vec<Binding> {
        vec![
            pair(
                UP_DOWN,
                "Highlight the column that is plotted across",
                Action::MoveColumn,
            ),
            pair(
                LEFT_RIGHT,
                "Highlight the column that is plotted up",
                Action::MovePartner,
            )
            .hint_for("←↑↓→", "pair"),
            key("Enter", "Take this pair as x and y", Action::TakePair).hint("as x, y"),
            page_of_columns(),
        ]
    }

    fn tab(&self, scene: &Scene) -> Option<String> {
        (scene.context.table().columns().len() > 1).then(|| self.name().into())
    }

    fn panel_width(&self, scene: &Scene, width: u16) -> u16 {
        let most = width * 3 / 5;
        let map = Map::within(most.saturating_sub(1), scene.context);
        let wanted = map.margin() + map.cell * map.columns + 2;
        wanted.min(most.into()) as u16
    }

    fn draw_panel(&self, scene: &Scene, surface: &mut Surface, mut area: Rect) {
        let Scene {
            context, cursor, ..
        } = *scene;
        let map = Map::within(area.width, context);
        let room = usize::from(area.width).saturating_sub(map.margin() + 1) / map.cell;
        let across = scrolled(cursor.partner, map.columns, room.max(1) as u16);
        let down = scrolled(
            cursor.column,
            map.columns,
            area.height.saturating_sub(ROWS_AROUND).max(1),
        );
        let associations = associations(down.clone(), across.clone(), context);

        surface.line(&mut area, map.heading(across.clone(), scene, surface));
        for row in down.clone() {
            let name = context.table().columns()[row].name();
            let mut spans = vec![
                surface.faint(right_aligned(&(row + 1).to_string(), map.number)),
                Span::raw(format!(" {}", fitted(name, map.name))),
            ];
            for column in across.clone() {
                let association = associations.get(&ordered(row, column)).copied();
                let is_highlighted = row == cursor.column && column == cursor.partner;
                let cell = map.cell(association, context);
                spans.push(if is_highlighted {
                    cell.content.reversed().bold()
                } else {
                    cell
                });
            }
            surface.item(&mut area, row == cursor.column, spans);
        }
        let unit = if map.cell < BRIEF_CELL {
            "r in tenths"
        } else {
            "correlations"
        };
        let mut key = format!("  {unit}; no sign for labels");
        if down.len() < map.columns {
            key = format!("  {} of {};{}", cursor.column + 1, map.columns, &key[1..]);
        }
        surface.line(&mut area, surface.faint(key));
        surface.blank_line(&mut area);
        draw_closest(&associations, context, surface, area);
    }

    fn draw_plot(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        scene.plot(
            Subject::pair(scene.cursor.column, scene.cursor.partner),
            &[],
            surface,
            area,
        );
    }

    fn status(&self, scene: &Scene) -> Option<String> {
        let Scene {
            context, cursor, ..
        } = *scene;
        let [a, b] = [cursor.column, cursor.partner];
        let subset = context.document.selection().subset.clone();
        let key = (context.document.data_revision(), a, b);
        let latest = context
            .memo
            .exact("pair", &[&key], move |_| Ok(subset.association(a, b)));
        let measure = match latest.and_then(Result::ok).as_deref() {
            Some(Some(association)) => format!(": {} {}", association.name(), association.text()),
            _ => String::new(),
        };
        let condition = context.settings().condition.as_ref();
        let among = condition.map(|condition| format!(" where {condition}"));
        let [a, b] = [a, b].map(|index| context.table().columns()[index].name());
        Some(format!("{a} and {b}{measure}{}", among.unwrap_or_default()))
    }
}

/// Of the pairs that are in sight, so that a wide table costs no more than a narrow one.
fn associations(down: Range<usize>, across: Range<usize>, context: &Context) -> Arc<Associations> {
    let subset = context.document.selection().subset.clone();
    let key = (
        context.document.data_revision(),
        down.clone(),
        across.clone(),
    );
    let latest = context.memo.get("pairs", &[&key], move |control| {
        subset.associations(down, across, control)
    });
    latest.and_then(Result::ok).unwrap_or_default()
}

/// The widths of the map's parts.
struct Map {
    columns: usize,
    number: usize,
    name: usize,
    cell: usize,
}

impl Map {
    fn within(width: u16, context: &Context) -> Self {
        let columns = context.table().columns();
        let width = usize::from(width);
        let longest = columns.iter().map(|column| column.name().width()).max();
        let mut map = Self {
            columns: columns.len(),
            number: columns.len().to_string().len(),
            name: longest.unwrap_or(0).min(width / WIDTHS_PER_NAME),
            cell: 0,
        };
        let room = width.saturating_sub(map.margin() + 1) / map.columns;
        map.cell = room.clamp(NARROW_CELL, WIDEST_CELL).max(map.number + 1);
        map
    }

    /// The pointer, the number and the name.
    fn margin(&self) -> usize {
        2 + self.number + 1 + self.name
    }

    fn heading(
        &self,
        across: Range<usize>,
        scene: &Scene,
        surface: &Surface,
    ) -> Vec<Span<'static>> {
        let before = if across.start > 0 { "‹" } else { "" };
        let mut spans = vec![surface.faint(right_aligned(before, self.margin()))];
        for index in across.clone() {
            let text = if self.cell < NAMED_CELL {
                (index + 1).to_string()
            } else {
                scene.context.table().columns()[index].name().to_owned()
            };
            let ink = if index == scene.cursor.partner {
                Ink::Accent
            } else {
                Ink::Faint
            };
            spans.push(surface.inked(ink, format!(" {}", right_aligned(&text, self.cell - 1))));
        }
        if across.end < self.columns {
            spans.push(surface.faint("›"));
        }
        spans
    }

    fn cell(&self, association: Option<Association>, context: &Context) -> Span<'static> {
        let text = match association {
            None => "·".into(),
            Some(association) if self.cell >= FULL_CELL => association.text(),
            Some(association) if self.cell >= BRIEF_CELL => {
                association.text().replace("1.00", "1").replace("0.", ".")
            }
            Some(association) => association.tenths(),
        };
        let style = context
            .theme
            .palette
            .correlated(association.map_or(0.0, Association::value));
        Span::styled(right_aligned(&text, self.cell), style)
    }
}

/// The closest of the pairs in the map, in the room that it leaves.
fn draw_closest(
    associations: &Associations,
    context: &Context,
    surface: &mut Surface,
    mut area: Rect,
) {
    if area.height < 2 || associations.is_empty() {
        return;
    }
    let mut closest = Vec::from_iter(associations);
    closest.sort_by(|(_, a), (_, b)| b.value().abs().total_cmp(&a.value().abs()));
    surface.line(&mut area, surface.faint("  the closest of these pairs"));
    let columns = context.table().columns();
    for (pair, association) in closest.into_iter().take(area.height.into()) {
        // The map may outlive its table by a frame.
        let [a, b] = pair.map(|index| columns.get(index).map_or("", |column| column.name()));
        let mut spans = vec![Span::raw(format!(
            "  {} ",
            right_aligned(&association.text(), FULL_CELL - 1)
        ))];
        if area.width >= LEAST_WIDTH_FOR_BARS {
            spans.push(surface.inked(
                Ink::Series(0),
                bar(association.value().abs(), BAR_WIDTH) + " ",
            ));
        }
        let used: usize = spans.iter().map(Span::width).sum();
        let room = usize::from(area.width).saturating_sub(used);
        spans.push(Span::raw(fitted(&format!("{a}, {b}"), room)));
        surface.line(&mut area, spans);
    }
}
