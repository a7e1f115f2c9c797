//! Which columns are paired, and which pairs are the closest.

use super::cursor::Cursor;
use crate::study::MOST_PAIRED;
use crate::study::explore::Association;
use crate::tui::context::Context;
use crate::tui::list;
use std::sync::Arc;

const MOST_LISTED: usize = 40;

/// All but those that name or number the rows, unless such a one is x or y, or is among `kept`.
fn columns(kept: &[usize], context: &Context) -> Vec<usize> {
    let identifiers = context.document.selection().subset.identifiers();
    let roles = context.document.roles();
    let has_role =
        |column| roles.is_some_and(|roles| roles.y == column || roles.x.contains(&column));
    let is_paired = |column: &usize| {
        !identifiers.contains(column) || kept.contains(column) || has_role(*column)
    };
    (0..context.table().columns().len())
        .filter(is_paired)
        .collect()
}

/// The columns of the map, in order.
pub fn mapped(cursor: &Cursor, context: &Context) -> Vec<usize> {
    columns(&[cursor.column, cursor.partner], context)
}

/// The column of the map that is `step` places from this one.
pub fn moved(column: usize, step: isize, cursor: &Cursor, context: &Context) -> usize {
    let mapped = mapped(cursor, context);
    let place = mapped.partition_point(|other| *other < column);
    mapped[list::moved(place, step, mapped.len())]
}

/// The closest first. There are none until they have been found.
pub fn closest(context: &Context) -> Arc<Vec<([usize; 2], Association)>> {
    let subset = context.document.selection().subset.clone();
    let mut columns = columns(&[], context);
    columns.truncate(MOST_PAIRED);
    let revision = context.document.data_revision();
    let latest = context.memo.exact("closest", &[&revision], move |control| {
        subset.closest_pairs(&columns, MOST_LISTED, control)
    });
    latest.and_then(Result::ok).unwrap_or_default()
}

/// The highlighted pair, with the lower index first.
pub fn highlighted(cursor: &Cursor) -> [usize; 2] {
    ordered(cursor.column, cursor.partner)
}

pub fn ordered(a: usize, b: usize) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// From a pair that is not listed, it goes to the closest.
pub fn move_along_closest(step: isize, cursor: &mut Cursor, context: &Context) {
    let closest = closest(context);
    let place = closest
        .iter()
        .position(|(pair, _)| *pair == highlighted(cursor));
    let next = place.map_or(0, |place| list::moved(place, step, closest.len()));
    if let Some((pair, _)) = closest.get(next) {
        [cursor.column, cursor.partner] = *pair;
    }
}
