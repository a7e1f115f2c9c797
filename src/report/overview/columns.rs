//! The overview's tables, with a row for each column.

use crate::plot::Glyphs;
use crate::report::layout::{Align, TextTable};
use crate::study::Overview;
use crate::study::explore::Association;
use crate::table::{Census, Column, Kind};
use crate::text::{DAY, duration, grouped, iso_time, rounded, whole_percent, without_middle};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

/// The narrowest terminal in common use.
pub const WIDTH: usize = 80;
pub const NAME_WIDTH: usize = 24;
const UNIT_WIDTH: usize = 8;
const LABEL_WIDTH: usize = 20;
/// Dates that spread by more seconds than this, some three days, have their mean and quartiles shown as days.
const SPREAD_IN_DAYS: f64 = 3e5;

pub fn short_name(column: &Column) -> String {
    without_middle(column.name(), NAME_WIDTH)
}

/// With its sign, or else the symbol of its measure.
pub fn signed(association: Association, glyphs: Glyphs) -> String {
    let text = association.text();
    match glyphs {
        Glyphs::Ascii => text.replace('ε', "e"),
        _ => text,
    }
}

/// Every column: what it holds, and how it goes with y.
pub fn kinds(overview: &Overview, glyphs: Glyphs) -> String {
    let y = overview.likeliest_y();
    let associations = overview.associations_with(y);
    let mut table = TextTable::new(&[
        ("column", Align::Left),
        ("kind", Align::Left),
        ("unit", Align::Left),
        ("missing", Align::Right),
        ("distinct", Align::Right),
        ("spread", Align::Left),
        ("r(y)", Align::Right),
    ]);
    for (index, column) in overview.table.columns().iter().enumerate() {
        let summary = column.summary();
        let unit = column
            .unit()
            .filter(|unit| !column.name().contains(&format!("({unit})")));
        let spread = summary.min.map(|_| glyphs.sparkline(&summary.outline));
        let with_y = match associations[index] {
            _ if Some(index) == y => "y".into(),
            Some(association) => signed(association, glyphs),
            None => String::new(),
        };
        table.push(vec![
            short_name(column),
            json!(column.kind()).as_str().unwrap_or_default().into(),
            without_middle(unit.unwrap_or_default(), UNIT_WIDTH),
            share(summary.missing, overview.table.rows()),
            distinct(&overview.censuses[index]),
            spread.unwrap_or_default(),
            with_y,
        ]);
    }
    table.text_within(WIDTH)
}

fn share(count: usize, total: usize) -> String {
    match count {
        0 => "0".into(),
        _ => whole_percent(count as f64 / total as f64),
    }
}

fn distinct(census: &Census) -> String {
    let mark = if census.is_exact { "" } else { "~" };
    format!("{mark}{}", grouped(census.distinct))
}

/// The columns of this kind, if any has values.
pub fn statistics(overview: &Overview, kind: Kind) -> Option<String> {
    let columns = overview.table.columns().iter();
    let mut columns = columns
        .filter(|column| column.kind() == kind && column.summary().min.is_some())
        .peekable();
    columns.peek()?;
    let headings = ["column", "min", "25%", "median", "75%", "max", "mean", "sd"];
    let mut table = TextTable::of_figures(&headings);
    for column in columns {
        let mut row = vec![short_name(column)];
        row.extend(shown_statistics(column).map(Option::unwrap_or_default));
        table.push(row);
    }
    Some(table.text_within(WIDTH))
}

/// The columns of text, if any has labels, each with as many of its commonest as fit on its line.
pub fn categories(overview: &Overview) -> Option<String> {
    let columns = overview.table.columns().iter().zip(&overview.censuses);
    let texts: Vec<(&Column, &Census)> = columns
        .filter(|(column, census)| column.kind() == Kind::Text && census.distinct > 0)
        .collect();
    let widths = texts.iter().map(|(column, _)| short_name(column).width());
    let room = WIDTH - widths.max()?.max("column".len()) - 2;
    let mut table = TextTable::new(&[("column", Align::Left), ("commonest", Align::Left)]);
    for (column, census) in texts {
        let labels = commonest(column, census, overview.table.rows(), room);
        table.push(vec![short_name(column), labels]);
    }
    Some(table.text())
}

fn commonest(column: &Column, census: &Census, rows: usize, room: usize) -> String {
    let label = |row| without_middle(&column.cell(row), LABEL_WIDTH);
    match census.commonest.first() {
        None => return "no value is common".into(),
        Some(first) if first.count == 1 && census.distinct > 1 => {
            return format!("all different, such as {}", label(first.first_row));
        }
        Some(_) => {}
    }
    let levels = census.commonest.iter();
    let mut shown: Vec<String> = levels
        .map(|level| format!("{} {}", label(level.first_row), share(level.count, rows)))
        .collect();
    loop {
        let mut line = shown.join(", ");
        if shown.len() < census.distinct {
            line += ", ...";
        }
        if line.width() <= room || shown.pop().is_none() {
            return line;
        }
    }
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
