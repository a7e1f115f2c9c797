//! Pairs: how closely each column goes with each other, as a map, and the plot of the pair under its cursor.

use crate::plot::Ink;
use crate::study::MOST_PAIRED;
use crate::study::explore::{Association, Associations};
use crate::text::shortened;
use crate::tui::bindings::{Binding, LEFT_RIGHT, PAGES, UP_DOWN, key, pair};
use crate::tui::context::Context;
use crate::tui::list::scrolled;
use crate::tui::screens::data::action::Action;
use crate::tui::screens::data::keys::PAGE;
use crate::tui::screens::data::pairs::{self, ordered};
use crate::tui::screens::data::pictures::Subject;
use crate::tui::screens::data::view::{Scene, View};
use crate::tui::widgets::{Surface, bar, fitted, right_aligned};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use std::ops::Range;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

/// A cell this wide holds the sign and one decimal, without the zero before it.
const NARROW_CELL: usize = 3;
/// A cell this wide holds two decimals.
const BRIEF_CELL: usize = 4;
/// A cell this wide holds them with the zero.
const FULL_CELL: usize = 6;
/// A cell this wide is headed by its column's name, and not by its number.
const NAMED_CELL: usize = 8;
const WIDEST_CELL: usize = 11;
/// A name takes at most one part in this many of the map's width.
const WIDTHS_PER_NAME: usize = 4;
/// The heading, and the key under the map.
const ROWS_AROUND: u16 = 2;
/// The list of the closest pairs takes at least one row in this many.
const ROWS_PER_LISTED: u16 = 3;
const BAR_WIDTH: usize = 10;
const LEAST_WIDTH_FOR_BARS: u16 = 60;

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
                Action::MovePair,
            ),
            pair(
                LEFT_RIGHT,
                "Highlight the column that is plotted up",
                Action::MovePartner,
            )
            .hint_for("←↑↓→", "pair"),
            key("Enter", "Take this pair as x and y", Action::TakePair).hint("as x, y"),
            pair(
                ["{", "}"],
                "Highlight the next of the closest pairs",
                Action::MoveClosest,
            )
            .hint("closest"),
            pair(PAGES, "Move by a page", |step| {
                Action::MovePair(step * PAGE)
            }),
        ]
    }

    fn tab(&self, scene: &Scene) -> Option<String> {
        (scene.context.table().columns().len() > 1).then(|| self.name().into())
    }

    fn panel_width(&self, scene: &Scene, width: u16) -> u16 {
        let most = width * 3 / 5;
        let map = Map::within(most.saturating_sub(1), scene);
        let wanted = map.margin() + map.cell * map.columns.len() + 2;
        wanted.min(most.into()) as u16
    }

    fn draw_panel(&self, scene: &Scene, surface: &mut Surface, mut area: Rect) {
        let Scene {
            context, cursor, ..
        } = *scene;
        let map = Map::within(area.width, scene);
        let count = map.columns.len();
        let room = usize::from(area.width).saturating_sub(map.margin() + 1) / map.cell;
        let across = scrolled(map.place_of(cursor.partner), count, room.max(1) as u16);
        let rows = area
            .height
            .saturating_sub(ROWS_AROUND + area.height / ROWS_PER_LISTED);
        let down = &map.columns[scrolled(map.place_of(cursor.column), count, rows.max(1))];
        let associations = associations(down, &map.columns[across.clone()], context);

        surface.line(
            &mut area,
            map.heading(across.clone(), down.len(), scene, surface),
        );
        for &row in down {
            let name = context.table().columns()[row].name();
            let mut spans = vec![
                surface.faint(right_aligned(&(row + 1).to_string(), map.number)),
                Span::raw(format!(" {}", fitted(name, map.name))),
            ];
            for &column in &map.columns[across.clone()] {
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
        let key = if associations
            .values()
            .all(|association| association.has_sign())
        {
            "  correlations"
        } else {
            "  ± correlation; ε, V adjusted, for labels"
        };
        surface.line(&mut area, surface.faint(key));
        if down.len() == count {
            surface.blank_line(&mut area);
        }
        draw_closest(count, scene, surface, area);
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
            Some(Some(association)) => format!(": {}", association.in_full()),
            _ => String::new(),
        };
        let condition = context.settings().condition.as_ref();
        let among = condition.map(|condition| format!(" where {condition}"));
        let [a, b] = [a, b].map(|index| context.table().columns()[index].name());
        Some(format!("{a} and {b}{measure}{}", among.unwrap_or_default()))
    }
}

/// Of the pairs that are in sight, so that a wide table costs no more than a narrow one.
fn associations(down: &[usize], across: &[usize], context: &Context) -> Arc<Associations> {
    let subset = context.document.selection().subset.clone();
    let sides = [down, across].map(<[usize]>::to_vec);
    let key = (context.document.data_revision(), down, across);
    let latest = context.memo.get("pairs", &[&key], move |control| {
        subset.associations(&sides[0], &sides[1], control)
    });
    latest.and_then(Result::ok).unwrap_or_default()
}

/// The map's columns, and the widths of its parts.
struct Map {
    columns: Vec<usize>,
    number: usize,
    name: usize,
    cell: usize,
}

impl Map {
    fn within(width: u16, scene: &Scene) -> Self {
        let all = scene.context.table().columns();
        let columns = pairs::mapped(scene.cursor, scene.context);
        let width = usize::from(width);
        let longest = columns
            .iter()
            .map(|column| all[*column].name().width())
            .max();
        let mut map = Self {
            columns,
            number: all.len().to_string().len(),
            name: longest.unwrap_or(0).min(width / WIDTHS_PER_NAME),
            cell: 0,
        };
        let room = width.saturating_sub(map.margin() + 1) / map.columns.len();
        map.cell = room.clamp(NARROW_CELL, WIDEST_CELL).max(map.number + 1);
        map
    }

    fn place_of(&self, column: usize) -> usize {
        self.columns.partition_point(|other| *other < column)
    }

    /// The pointer, the number and the name.
    fn margin(&self) -> usize {
        2 + self.number + 1 + self.name
    }

    fn heading(
        &self,
        across: Range<usize>,
        rows: usize,
        scene: &Scene,
        surface: &Surface,
    ) -> Vec<Span<'static>> {
        let before = if across.start > 0 { "‹" } else { "" };
        let mut corner = String::new();
        if rows < self.columns.len() {
            corner = format!(
                "  {}/{}",
                self.place_of(scene.cursor.column) + 1,
                self.columns.len()
            );
        }
        let corner = fitted(&corner, self.margin() - before.width()) + before;
        let mut spans = vec![surface.faint(corner)];
        for &index in &self.columns[across.clone()] {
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
        if across.end < self.columns.len() {
            spans.push(surface.faint("›"));
        }
        spans
    }

    fn cell(&self, association: Option<Association>, context: &Context) -> Span<'static> {
        let text = match association {
            None => "·".into(),
            Some(association) if self.cell >= FULL_CELL => association.text(),
            Some(association) if self.cell >= BRIEF_CELL => association.brief(2),
            Some(association) => association.brief(1),
        };
        let style = context
            .theme
            .palette
            .correlated(association.map_or(0.0, Association::value));
        Span::styled(right_aligned(&text, self.cell), style)
    }
}

/// The closest pairs of the map's `count` columns, whether or not they are in sight.
fn draw_closest(count: usize, scene: &Scene, surface: &mut Surface, mut area: Rect) {
    let closest = pairs::closest(scene.context);
    if area.height < 2 || closest.is_empty() {
        return;
    }
    let mut heading = String::from("  the closest pairs");
    if count > MOST_PAIRED {
        heading += &format!(" of the first {MOST_PAIRED} columns");
    }
    surface.line(&mut area, surface.faint(heading));
    let columns = scene.context.table().columns();
    let highlighted = pairs::highlighted(scene.cursor);
    let place = closest.iter().position(|(pair, _)| *pair == highlighted);
    // The closest stay in sight until the highlight passes the last row.
    let first = place.map_or(0, |place| (place + 1).saturating_sub(area.height.into()));
    for (pair, association) in closest.iter().skip(first).take(area.height.into()) {
        let [a, b] = pair.map(|index| columns[index].name());
        let mut spans = vec![Span::raw(association.text() + " ")];
        if area.width >= LEAST_WIDTH_FOR_BARS {
            spans.push(surface.inked(
                Ink::Series(0),
                bar(association.value().abs(), BAR_WIDTH) + " ",
            ));
        }
        let used: usize = spans.iter().map(Span::width).sum();
        let room = usize::from(area.width).saturating_sub(used + 2);
        // A long first name leaves the second its half.
        let a = shortened(a, room.saturating_sub(b.width() + 2).max(room / 2));
        spans.push(Span::raw(fitted(&format!("{a}, {b}"), room)));
        surface.item(&mut area, *pair == highlighted, spans);
    }
}
