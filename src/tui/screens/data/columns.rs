//! The list of columns, and the statistics of the highlighted one.

use super::roles::role_letter;
use crate::plot::Ink;
use crate::report::overview::histogram;
use crate::table::{Column, Kind};
use crate::text::{duration, grouped, iso_time, rounded};
use crate::tui::context::Context;
use crate::tui::list::scrolled;
use crate::tui::widgets::{Surface, fitted};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

/// What a row of the list needs beside the name.
pub const WIDTH_BESIDE_NAME: u16 = 29;
const LEAST_NAME_WIDTH: usize = 6;
/// The list leaves this many rows to the statistics and the table, or else half.
const ROWS_BELOW: u16 = 12;

pub fn draw_list(highlighted: usize, context: &Context, surface: &mut Surface, area: &mut Rect) {
    let columns = context.table().columns();
    let rows = (area.height / 2).max(area.height.saturating_sub(ROWS_BELOW));
    let shown = scrolled(highlighted, columns.len(), rows.max(1));
    let correlations = correlations(shown.clone(), context);
    let names = usize::from(area.width.saturating_sub(WIDTH_BESIDE_NAME)).max(LEAST_NAME_WIDTH);

    let mut heading = String::from("column");
    if shown.len() < columns.len() {
        heading += &format!(" {} of {}", highlighted + 1, columns.len());
    }
    let heading = format!("    {} kind   spread     r(y)", fitted(&heading, names));
    surface.line(area, surface.faint(heading));
    for index in shown {
        let column = &columns[index];
        // A full block would fuse with the row above.
        let spread = histogram(&column.summary().histogram, context.theme.glyphs).replace('█', "▇");
        let mut spans = vec![
            surface.inked(Ink::Mean, role_letter(context, index)).bold(),
            Span::raw(format!(" {} ", fitted(column.name(), names))),
            surface.faint(fitted(kind_name(column.kind()), 7)),
            surface.inked(Ink::Series(0), spread),
        ];
        if let Some(correlation) = correlations.get(&index) {
            spans.push(Span::raw(format!(" {correlation:+.2}")));
        }
        surface.item(area, index == highlighted, spans);
    }
}

/// With y, for those of these columns that have one.
fn correlations(shown: Range<usize>, context: &Context) -> Arc<HashMap<usize, f64>> {
    let Some(y) = context.document.roles().map(|roles| roles.y) else {
        return Arc::default();
    };
    let table = context.table().clone();
    let key = (context.document.data_revision(), shown.clone());
    let latest = context.memo.get("correlations", &[&key], move |_| {
        let columns = table.columns();
        let with_y = |index: usize| Some((index, columns[index].correlation(&columns[y])?));
        Ok(shown
            .filter(|index| *index != y)
            .filter_map(with_y)
            .collect())
    });
    latest.and_then(Result::ok).unwrap_or_default()
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Number => "number",
        Kind::Datetime => "date",
        Kind::Text => "text",
        Kind::Empty => "empty",
    }
}

pub fn draw_statistics(column: &Column, surface: &mut Surface, area: &mut Rect) {
    surface.blank_line(area);
    let mut line = Line::default();
    for (name, value) in statistics(column) {
        let Some(value) = value else { continue };
        let label = format!("  {name} ");
        if line.width() + label.len() + value.width() > usize::from(area.width) {
            surface.line(area, std::mem::take(&mut line));
        }
        line.extend([surface.faint(label), Span::raw(value)]);
    }
    surface.line(area, line);
    surface.blank_line(area);
}

fn statistics(column: &Column) -> Vec<(&'static str, Option<String>)> {
    let summary = column.summary();
    let unit = ("unit", column.unit().map(str::to_owned));
    let missing = ("missing", Some(grouped(summary.missing)));
    if column.kind() == Kind::Datetime {
        let date = |value: f64| iso_time(value.round());
        return vec![
            unit,
            ("min", summary.min.map(date)),
            ("max", summary.max.map(date)),
            missing,
            ("sd", summary.sd.map(|sd| duration(sd, 3))),
        ];
    }
    let number = |value: f64| rounded(value, 4);
    let listed = |quartiles: [f64; 3]| quartiles.map(number).join(", ");
    vec![
        unit,
        ("min", summary.min.map(number)),
        ("max", summary.max.map(number)),
        missing,
        ("mean", summary.mean.map(number)),
        ("sd", summary.sd.map(|sd| rounded(sd, 3))),
        ("quartiles", summary.quartiles.map(listed)),
    ]
}
