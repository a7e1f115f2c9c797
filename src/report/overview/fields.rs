//! The overview as JSON.

use crate::command::arguments;
use crate::error::Wording;
use crate::report::json::warning_list;
use crate::study::Overview;
use crate::table::{Census, Column, Kind, Oddity};
use crate::text::iso_time;
use serde_json::{Value, json};

pub fn json(overview: &Overview, wording: Wording) -> Value {
    let table = &overview.table;
    let name = |index: usize| table.columns()[index].name();
    let correlations = overview.correlations_with(overview.y);
    let column =
        |(index, column)| column_json(column, &overview.censuses[index], correlations[index]);
    let columns: Vec<Value> = table.columns().iter().enumerate().map(column).collect();
    let oddity = |oddity: &Oddity| {
        json!({
            "column": oddity.column.map(name),
            "line": table.line_of(oddity.row),
            "message": oddity.message,
        })
    };
    let oddities: Vec<Value> = overview.oddities.iter().map(oddity).collect();
    json!({
        "rows": table.rows(),
        "columns": columns,
        "y": overview.y.map(name),
        "reading": table.origin(),
        "warnings": warning_list(&overview.warnings, wording),
        "oddities": oddities,
        "suggested": suggested_json(overview),
    })
}

fn suggested_json(overview: &Overview) -> Value {
    let Some(suggested) = overview.suggested() else {
        return json!({"x": [], "y": null, "yerr": null, "group": null, "flags": []});
    };
    json!({
        "x": suggested.input_names(),
        "y": suggested.y,
        "yerr": suggested.yerr,
        "group": suggested.group,
        "flags": arguments(&suggested.choices()),
    })
}

fn column_json(column: &Column, census: &Census, correlation: Option<f64>) -> Value {
    let summary = column.summary();
    let cell = |value: f64| match column.kind() {
        Kind::Datetime => json!(iso_time(value)),
        _ => json!(value),
    };
    let common = census.commonest.iter().map(|level| {
        let value = match column.kind() {
            Kind::Text => json!(column.cell(level.first_row)),
            _ => cell(column.values()[level.first_row]),
        };
        json!({"value": value, "count": level.count})
    });
    let top: Vec<Value> = common.collect();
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
        "distinct": census.distinct,
        "distinct_exact": census.is_exact,
        "top": top,
    })
}
