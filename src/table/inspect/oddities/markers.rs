//! Rows that hold no reading: an instrument's marker, a line of settings, or a total.

use super::oddity::Oddity;
use super::tail::Tail;
use super::values::occurrences;
use crate::table::frame::Table;
use std::collections::BTreeSet;

/// One stray number is a wild value, and says nothing of its row.
const FEWEST_APART: usize = 2;

/// Rows with a suspect value, in which most of the columns that vary are apart from their other rows.
/// A computed column only echoes those that it reads.
pub fn marker_rows(table: &Table, tails: &[Vec<Tail>]) -> Vec<Oddity> {
    let mut suspects = BTreeSet::new();
    let mut varying = 0;
    for (column, tails) in table.read_columns().iter().zip(tails) {
        varying += usize::from(column.summary().min < column.summary().max);
        for tail in tails {
            let found = occurrences(column, tail.suspect_values());
            suspects.extend(found.iter().map(|level| level.first_row));
        }
    }
    let mut found = Vec::new();
    for row in suspects {
        let columns = table.read_columns().iter().zip(tails);
        let apart = columns
            .filter(|(column, tails)| tails.iter().any(|tail| tail.is_apart(column.values()[row])))
            .count();
        if apart >= FEWEST_APART && 2 * apart > varying {
            let message =
                format!("far from the other rows in {apart} columns: a marker or a total?");
            found.push(Oddity::in_row(row, message));
        }
    }
    found
}
