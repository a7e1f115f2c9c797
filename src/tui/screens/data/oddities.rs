//! What is odd among the rows that meet the filter.

use crate::table::{Oddity, Table};
use crate::tui::context::Context;
use std::sync::Arc;

/// None while the table is still being looked through.
pub fn found(context: &Context) -> Option<Vec<Oddity>> {
    let table = context.table().clone();
    let key = (Arc::as_ptr(&table), table.rows());
    let latest = context
        .memo
        .exact("oddities", &[&key], move |_| Ok(table.oddities()));
    let subset = &context.document.selection().subset;
    let all = latest?.ok()?;
    let listed = all.iter().filter(|oddity| subset.passes(oddity.row));
    Some(listed.cloned().collect())
}

/// Such as `line 79, wind`.
pub fn place(oddity: &Oddity, table: &Table) -> String {
    let line = table.line_of(oddity.row);
    match oddity.column {
        Some(column) => format!("line {line}, {}", table.columns()[column].name()),
        None => format!("line {line}"),
    }
}
