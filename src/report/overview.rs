//! What a file holds, and how it was read.

use super::json::warning_list;
use super::layout::{Align, TextTable};
use crate::error::Wording;
use crate::plot::Glyphs;
use crate::study::Overview;
use crate::table::{Column, Kind, examples};
use crate::text::{counted, duration, grouped, iso_time, printable, rounded};
use serde_json::{Value, json};

const DAY: f64 = 86_400.0;
/// Dates that spread by more seconds than this, some three days, have their mean and quartiles shown as days.
const SPREAD_IN_DAYS: f64 = 3e5;

/// One character for each bin.
pub fn histogram(counts: &[u32], glyphs: Glyphs) -> String {
    let levels = match glyphs {
        Glyphs::Ascii => [' ', '.', ':', '-', '=', '+', '*', '#', '@'],
        _ => [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'],
    };
    let tallest = u64::from(counts.iter().copied().max().unwrap_or(0).max(1));
    let top = levels.len() as u64 - 1;
    let level = |count: &u32| levels[(u64::from(*count) * top).div_ceil(tallest) as usize];
    counts.iter().map(level).collect()
}

pub fn json(overview: &Overview, wording: Wording) -> Value {
    let table = &overview.table;
    let columns = table.columns().iter().zip(&overview.correlations);
    let columns: Vec<Value> = columns.map(|(column, r)| column_json(column, *r)).collect();
    json!({
        "rows": table.rows(),
        "columns": columns,
        "y": y_name(overview),
        "reading": table.origin(),
        "warnings": warning_list(table.warnings(), wording),
    })
}

fn y_name(overview: &Overview) -> Option<&str> {
    Some(overview.table.columns()[overview.y?].name())
}

fn column_json(column: &Column, correlation: Option<f64>) -> Value {
    let summary = column.summary();
    let cell = |value: f64| match column.kind() {
        Kind::Datetime => json!(iso_time(value)),
        _ => json!(value),
    };
    json!({
        "name": column.name(),
        "kind": column.kind(),
        "unit": column.unit(),
        "missing": summary.missing,
        "min": summary.min.map(cell),
        "max": summary.max.map(cell),
        "mean": summary.mean,
        "sd": summary.sd,
        "quartiles": summary.quartiles.map(|quartiles| quartiles.map(cell)),
        "histogram": summary.min.map(|_| summary.histogram),
        "correlation": correlation,
    })
}

pub fn text(overview: &Overview, glyphs: Glyphs) -> String {
    let table = &overview.table;
    let rows = counted(table.rows(), "row");
    let columns = counted(table.columns().len(), "column");
    let mut text = format!("{}: {rows}, {columns}\n", printable(table.name()));
    if let Some(example) = table.name().strip_prefix('@').and_then(examples::find) {
        text += &format!("Source: {}\n", example.credit);
    }
    text += &format!("{}\n\n", printable(&table.origin().summary()));
    text + &column_table(overview, glyphs)
}

fn column_table(overview: &Overview, glyphs: Glyphs) -> String {
    let with_y = format!("r with {}", y_name(overview).unwrap_or("y"));
    let words = ["column", "kind", "unit"].map(|name| (name, Align::Left));
    let figures = [
        "missing", "min", "25%", "median", "75%", "max", "mean", "sd",
    ];
    let figures = figures.map(|name| (name, Align::Right));
    let last = [("spread", Align::Left), (&with_y, Align::Right)];
    let mut table = TextTable::new(&[&words[..], &figures, &last].concat());
    for (column, correlation) in overview.table.columns().iter().zip(&overview.correlations) {
        let summary = column.summary();
        let mut row = vec![
            column.name().into(),
            json!(column.kind()).as_str().unwrap_or_default().into(),
            column.unit().unwrap_or_default().into(),
            grouped(summary.missing),
        ];
        let spread = summary.min.map(|_| histogram(&summary.histogram, glyphs));
        let correlation = correlation.map(|r| format!("{r:.2}"));
        let cells = shown_statistics(column)
            .into_iter()
            .chain([spread, correlation]);
        row.extend(cells.map(Option::unwrap_or_default));
        table.push(row);
    }
    table.text()
}

/// The least value, the quartiles, the greatest, the mean and the sd.
fn shown_statistics(column: &Column) -> [Option<String>; 7] {
    let summary = column.summary();
    let is_date = column.kind() == Kind::Datetime;
    let extreme = |value: f64| {
        if is_date {
            iso_time(value.round())
        } else {
            rounded(value, 5)
        }
    };
    let middle = |value: f64| {
        if is_date && summary.sd > Some(SPREAD_IN_DAYS) {
            extreme((value / DAY).round() * DAY)
        } else {
            extreme(value)
        }
    };
    let quartile = |index: usize| summary.quartiles.map(|quartiles| middle(quartiles[index]));
    let spread = |sd: f64| {
        if is_date {
            duration(sd, 3)
        } else {
            rounded(sd, 4)
        }
    };
    [
        summary.min.map(extreme),
        quartile(0),
        quartile(1),
        quartile(2),
        summary.max.map(extreme),
        summary.mean.map(middle),
        summary.sd.map(spread),
    ]
}
