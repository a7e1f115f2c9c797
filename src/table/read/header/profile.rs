//! What a typical row of data looks like.

use crate::table::notation::Class;
use crate::table::read::records::Row;
use std::collections::{BTreeMap, HashSet};

// A row has one vote for each of its values, with these weights.
/// `5 mm` is as often a setting or a name.
const QUANTITY_WEIGHT: f64 = 0.1;
/// `Gain,10` is more often a setting than a row.
const LABELLED_WEIGHT: f64 = 0.2;
/// A lone cell is more often a line of the preamble.
const LONE_CELL_WEIGHT: f64 = 0.1;
/// Any cell counts for this, to settle a table that has no values.
const CELL_WEIGHT: f64 = 1e-6;

pub struct Profile {
    /// What typical rows hold in each column.
    classes: Vec<Class>,
    first_column: usize,
}

/// What a row holds in the columns where typical rows hold values.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub values: usize,
    pub words: usize,
}

/// Rows of one width, with text in the same columns.
#[derive(Default)]
struct Party<'a> {
    votes: f64,
    rows: Vec<&'a Row<'a>>,
}

impl Profile {
    /// The typical rows are the party with the most votes.
    pub fn of(rows: &[&Row]) -> Self {
        let mut parties: BTreeMap<(Vec<usize>, usize), Party> = BTreeMap::new();
        for row in rows {
            let text_columns = row.columns_of(Class::Text).collect();
            let party = parties.entry((text_columns, row.width())).or_default();
            party.votes += votes(row);
            party.rows.push(row);
        }
        let winner = parties
            .into_values()
            .max_by(|a, b| a.votes.total_cmp(&b.votes));
        let typical = winner.unwrap_or_default().rows;
        let width = typical.iter().map(|row| row.filled()).max().unwrap_or(0);
        let classes: Vec<Class> = (0..width)
            .map(|column| class_of(&typical, column))
            .collect();
        let first_column = classes.iter().position(|&class| class != Class::Blank);
        Self {
            first_column: first_column.unwrap_or(0),
            classes,
        }
    }

    pub fn width(&self) -> usize {
        self.classes.len()
    }

    /// The first column in use.
    pub fn first_column(&self) -> usize {
        self.first_column
    }

    /// The width from the first column in use.
    pub fn used_width(&self) -> usize {
        self.width() - self.first_column
    }

    pub fn holds_values(&self, column: usize) -> bool {
        self.classes
            .get(column)
            .is_some_and(|class| class.is_data())
    }

    /// Whether rows start with a value, rather than with a label.
    pub fn starts_with_value(&self) -> bool {
        self.holds_values(self.first_column)
    }

    pub fn value_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.width()).filter(|&column| self.holds_values(column))
    }

    pub fn tally(&self, row: &Row) -> Tally {
        let mut tally = Tally::default();
        for column in self.value_columns() {
            if self.is_word(row, column) {
                tally.words += 1;
            } else if row.class(column).is_data() {
                tally.values += 1;
            }
        }
        tally
    }

    pub fn has_values(&self, row: &Row) -> bool {
        self.tally(row).values > 0
    }

    pub fn is_typical(&self, row: &Row) -> bool {
        let Tally { values, words } = self.tally(row);
        values > 0 && words == 0 && row.width() >= self.width()
    }

    /// Whether a row has a word where typical rows start with a value.
    pub fn starts_with_stray_word(&self, row: &Row) -> bool {
        self.starts_with_value() && self.is_word(row, self.first_column)
    }

    /// A full row of different words where the values should be.
    pub fn is_names(&self, row: &Row) -> bool {
        let Tally { values, words } = self.tally(row);
        let cells = row.record.cells.iter().filter(|cell| !cell.is_empty());
        let distinct: HashSet<&str> = cells.map(|cell| &**cell).collect();
        values == 0 && words > 0 && distinct.len() >= self.used_width().max(2)
    }

    /// Above plain numbers, `10 mg` is a name.
    fn is_word(&self, row: &Row, column: usize) -> bool {
        match row.class(column) {
            Class::Text => true,
            Class::Quantity => self.classes[column] == Class::Value,
            Class::Blank | Class::Gap | Class::Value => false,
        }
    }
}

fn votes(row: &Row) -> f64 {
    let mut weight = 1.0;
    if row.starts_with_text() {
        weight *= LABELLED_WEIGHT;
    }
    if row.width() == 1 {
        weight *= LONE_CELL_WEIGHT;
    }
    let values =
        row.count(Class::Value) as f64 + QUANTITY_WEIGHT * row.count(Class::Quantity) as f64;
    weight * values + CELL_WEIGHT * row.filled() as f64
}

fn class_of(rows: &[&Row], column: usize) -> Class {
    let count = |class| rows.iter().filter(|row| row.class(column) == class).count();
    if count(Class::Value) > count(Class::Quantity) {
        return Class::Value;
    }
    [Class::Quantity, Class::Text, Class::Gap]
        .into_iter()
        .find(|&class| count(class) > 0)
        .unwrap_or(Class::Blank)
}
