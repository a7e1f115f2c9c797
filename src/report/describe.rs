//! What a file holds, and how it was read.

use super::layout::{heads, table};
use crate::plot::Glyphs;
use crate::table::{Column, Kind, Table, examples};
use crate::text::{counted, duration, grouped, iso_time, printable, rounded};
use serde_json::{Value, json};

/// One character for each bin.
pub fn histogram(counts: &[u32], glyphs: Glyphs) -> String {
    let levels: Vec<char> = if glyphs == Glyphs::Ascii {
        " .:-=+*#@"
    } else {
        " ▁▂▃▄▅▆▇█"
    }
    .chars()
    .collect();
    let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
    counts
        .iter()
        .map(|count| levels[(u64::from(*count) * 8).div_ceil(tallest.into()) as usize])
        .collect()
}

fn correlation(table: &Table, column: &Column, y: Option<usize>) -> Option<f64> {
    column.correlation(&table.columns()[y?])
}

/// `y` is the column that the others are correlated with.
pub fn json(table: &Table, y: Option<usize>) -> Value {
    use rayon::prelude::*;
    table.summarise_all();
    let describe = |column: &Column| {
        let summary = column.summary();
        let place = |value: f64| {
            if column.kind() == Kind::Datetime {
                json!(iso_time(value))
            } else {
                json!(value)
            }
        };
        json!({
            "name": column.name(),
            "kind": column.kind(),
            "unit": column.unit(),
            "missing": summary.missing,
            "min": summary.min.map(place),
            "max": summary.max.map(place),
            "mean": summary.mean,
            "sd": summary.sd,
            "quartiles": summary.quartiles.map(|quartiles| quartiles.map(place)),
            "histogram": summary.min.map(|_| summary.histogram),
            "correlation": correlation(table, column, y),
        })
    };
    json!({
        "rows": table.rows(),
        "columns": table.columns().par_iter().map(describe).collect::<Vec<_>>(),
        "y": y.map(|y| table.columns()[y].name()),
        "reading": table.reading(),
        "warnings": table.warnings(),
    })
}

pub fn text(source: &Table, y: Option<usize>, glyphs: Glyphs) -> String {
    source.summarise_all();
    let row = |column: &Column| {
        let (summary, dated) = (column.summary(), column.kind() == Kind::Datetime);
        let place = |value: Option<f64>| {
            value.map_or(String::new(), |value| {
                if dated {
                    iso_time(value.round())
                } else {
                    rounded(value, 5)
                }
            })
        };
        let middle = |value: Option<f64>| {
            place(value.map(|value| {
                if dated && summary.sd > Some(3e5) {
                    (value / 86_400.0).round() * 86_400.0
                } else {
                    value
                }
            }))
        };
        let quartile = |k: usize| middle(summary.quartiles.map(|quartiles| quartiles[k]));
        vec![
            column.name().into(),
            json!(column.kind()).as_str().unwrap_or_default().into(),
            column.unit().unwrap_or_default().into(),
            grouped(summary.missing),
            place(summary.min),
            quartile(0),
            quartile(1),
            quartile(2),
            place(summary.max),
            middle(summary.mean),
            summary.sd.map_or(String::new(), |sd| {
                if dated {
                    duration(sd, 3)
                } else {
                    rounded(sd, 4)
                }
            }),
            summary
                .min
                .map_or(String::new(), |_| histogram(&summary.histogram, glyphs)),
            correlation(source, column, y).map_or(String::new(), |r| format!("{r:.2}")),
        ]
    };
    let with_y = format!("r with {}", y.map_or("y", |y| source.columns()[y].name()));
    let head = heads(&[
        "column", "kind", "unit", "missing", "min", "25%", "median", "75%", "max", "mean", "sd",
        "spread", &with_y,
    ]);
    let rows: Vec<Vec<String>> = [head]
        .into_iter()
        .chain(source.columns().iter().map(row))
        .collect();
    let (size, width) = (
        counted(source.rows(), "row"),
        counted(source.columns().len(), "column"),
    );
    let example = source.name().strip_prefix('@').and_then(examples::find);
    let credit = example.map_or(String::new(), |example| {
        format!("Source: {}\n", example.credit)
    });
    format!(
        "{}: {size}, {width}\n{credit}{}\n\n{}",
        printable(source.name()),
        printable(&source.reading().summary()),
        table("lllrrrrrrrrlr", &rows)
    )
}
