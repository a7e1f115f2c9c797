//! Rows that are copies of earlier ones, where chance does not explain it.

use super::oddity::Oddity;
use crate::numerics::math::stats::argsort;
use crate::parallel;
use crate::table::column::{Column, Kind};
use crate::table::frame::Table;
use crate::table::inspect::bits::Bits;
use crate::table::inspect::name::Name;
use crate::table::inspect::sample::spread_rows;
use crate::table::statistics::KeyMap;
use crate::table::storage::Buffer;
use crate::text::grouped;
use foldhash::quality::FixedState;
use std::hash::BuildHasher;

/// The chances of a match are estimated on this many rows.
const SAMPLED_ROWS: usize = 4096;
/// Copies are odd if they are this many times as common as in independent columns, which real ones are not.
const EXCESS: f64 = 100.0;
/// Unless in some column two rows match less often than this, the table is of categories, and those repeat.
const FINE_MATCH_CHANCE: f64 = 0.02;
/// A slip copies a row or a block. With a stretch of copies for fewer rows than this, they are part of the design.
const ROWS_PER_SLIP: usize = 50;
/// The sieve has this many bits for each row, so that about one row in as many passes it by chance.
const BITS_PER_ROW: usize = 16;
/// Rows are hashed this many at a time, so that their hashes stay in the cache from one column to the next.
const HASHED_ROWS: usize = 1 << 13;

/// A row, and the first that equals it.
#[derive(Clone, Copy)]
struct Repeat {
    row: usize,
    original: usize,
}

pub fn repeated_rows(table: &Table) -> Vec<Oddity> {
    if table.read_columns().iter().any(always_rises) {
        return Vec::new();
    }
    let chances: Vec<f64> = table.read_columns().iter().map(match_chance).collect();
    if chances.iter().all(|&chance| chance >= FINE_MATCH_CHANCE) {
        return Vec::new();
    }
    let repeats = repeats(table, &telling_columns(table, &chances));
    let continues = |a: &Repeat, b: &Repeat| {
        b.row == a.row + 1 && (b.original == a.original + 1 || b.original == a.original)
    };
    let stretches: Vec<&[Repeat]> = repeats.chunk_by(continues).collect();
    let are_many = stretches.len() > (table.rows() / ROWS_PER_SLIP).max(2);
    if repeats.is_empty()
        || are_many && !has_clock(table)
        || is_chance(table, &chances, repeats.len())
    {
        return Vec::new();
    }
    let oddity = |stretch: &[Repeat]| {
        let line = table.line_of(stretch[0].original);
        let message = match stretch.len() {
            1 => format!("the row repeats line {line}"),
            rows => format!("{} rows repeat those from line {line}", grouped(rows)),
        };
        Oddity::in_row(stretch[0].row, message)
    };
    stretches.into_iter().map(oddity).collect()
}

/// Whether the rows are a log, in which no two should be of one moment.
fn has_clock(table: &Table) -> bool {
    table.read_columns().iter().any(|column| {
        let is_time = column.kind() == Kind::Datetime || Name::new(column.name()).is_of_time();
        is_time && column.present().is_sorted() && match_chance(column) < FINE_MATCH_CHANCE
    })
}

/// Independent columns would give n (n − 1)/2 Π pⱼ equal pairs, where two rows match in column j with chance pⱼ.
fn is_chance(table: &Table, chances: &[f64], repeats: usize) -> bool {
    let expected = pairs(table.rows()) * chances.iter().product::<f64>();
    (repeats as f64) < EXCESS * expected
}

/// The fewest columns that would tell most rows apart.
fn telling_columns<'a>(table: &'a Table, chances: &[f64]) -> Vec<&'a Column> {
    let mut telling = Vec::new();
    let mut twins_per_row = table.rows() as f64;
    for index in argsort(chances) {
        telling.push(&table.columns[index]);
        twins_per_row *= chances[index];
        if twins_per_row * (BITS_PER_ROW as f64) < 1.0 {
            break;
        }
    }
    telling
}

/// Missing cells match each other, and at least one pair is taken to match.
fn match_chance(column: &Column) -> f64 {
    let rows = spread_rows(column.len(), SAMPLED_ROWS);
    let levels = column.tally(rows.iter().copied());
    let present: usize = levels.iter().map(|level| level.count).sum();
    let matches: f64 = levels.iter().map(|level| pairs(level.count)).sum();
    (matches + pairs(rows.len() - present)).max(1.0) / pairs(rows.len())
}

fn pairs(count: usize) -> f64 {
    count as f64 * (count as f64 - 1.0) / 2.0
}

/// A map of every row would cost more than reading the file, so a sieve first sets aside the rows that are alone
/// in their `telling` cells.
fn repeats(table: &Table, telling: &[&Column]) -> Vec<Repeat> {
    let hashes = row_hashes(telling, table.rows());
    let mut seen = Bits::at_least(hashes.len() * BITS_PER_ROW);
    let mut seen_again = Bits::at_least(hashes.len() * BITS_PER_ROW);
    for &hash in hashes.iter() {
        if seen.contains(hash) {
            seen_again.insert(hash);
        }
        seen.insert(hash);
    }
    let passed = Vec::from_iter((0..table.rows()).filter(|&row| seen_again.contains(hashes[row])));
    let mut uses: KeyMap<u32> = KeyMap::with_capacity_and_hasher(passed.len(), Default::default());
    for &row in &passed {
        *uses.entry(hashes[row]).or_default() += 1;
    }
    let mut first_rows = KeyMap::default();
    let mut repeats = Vec::new();
    for row in passed.into_iter().filter(|&row| uses[&hashes[row]] > 1) {
        let keys = table.read_columns().iter().map(|column| column.key(row));
        let original = *first_rows.entry(keys.fold(0, hash_with)).or_insert(row);
        if original != row && is_filled(table, row) {
            repeats.push(Repeat { row, original });
        }
    }
    repeats
}

fn row_hashes(columns: &[&Column], rows: usize) -> Buffer<u64> {
    let mut hashes = Buffer::zeros(rows);
    parallel::for_each(
        hashes.chunks_mut(HASHED_ROWS).enumerate(),
        |(index, hashes)| {
            let start = index * HASHED_ROWS;
            for column in columns {
                column.visit_keys(start..start + hashes.len(), |place, key| {
                    hashes[place] = hash_with(hashes[place], key);
                });
            }
        },
    );
    hashes
}

/// The hash of some cells, from that of all but the last.
#[inline]
fn hash_with(hash: u64, key: Option<u64>) -> u64 {
    FixedState::default().hash_one((hash, key.unwrap_or(u64::MAX)))
}

/// Whether a column rises on every row, as a clock or a counter does. Then no two rows are equal.
fn always_rises(column: &Column) -> bool {
    column.kind() != Kind::Text && column.values().is_sorted_by(|a, b| a < b)
}

/// Rows that are mostly missing match for that reason alone.
fn is_filled(table: &Table, row: usize) -> bool {
    let mut balance = 0;
    for column in table.read_columns() {
        if column.kind() != Kind::Empty {
            balance += if column.is_missing(row) { -1 } else { 1 };
        }
    }
    balance > 0
}
