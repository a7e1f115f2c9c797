//! What is odd among the rows that the filter and the exclusions leave.

use crate::table::{Oddity, Table};
use crate::tui::context::Context;
use std::sync::Arc;

/// None while the rows are still being looked through.
pub fn found(context: &Context) -> Option<Vec<Oddity>> {
    let subset = context.document.selection().subset.clone();
    // Roles do not matter, so a whole table is looked through once.
    let revision = (!subset.is_whole()).then(|| context.document.data_revision());
    let key = (Arc::as_ptr(context.table()), subset.count(), revision);
    let latest = context
        .memo
        .exact("oddities", &[&key], move |_| Ok(subset.oddities()));
    Some(latest?.ok()?.to_vec())
}

/// Such as `line 79, wind`.
pub fn place(oddity: &Oddity, table: &Table) -> String {
    let line = table.line_of(oddity.row);
    match oddity.column {
        Some(column) => format!("line {line}, {}", table.columns()[column].name()),
        None => format!("line {line}"),
    }
}
