//! Which columns are x and y when the user does not say.

use crate::error::{Error, Message, Remedy, Result};
use crate::table::column::{Column, Kind};
use crate::table::frame::Table;
use crate::table::statistics::Extremes;
use crate::text::{DAY, split_unit};

/// A column of whole numbers whose name ends in one of these identifies rows.
const ID_WORDS: [&str; 14] = [
    "#", "id", "idx", "index", "row", "no", "nr", "record", "rec", "serial", "code", "cd", "flag",
    "unnamed",
];
/// A column with one of these names identifies rows if it counts up.
const COUNTER_NAMES: [&str; 3] = ["column_1", "sample", "run"];
/// What the reader calls the row numbers that pandas and R write with no name.
const UNNAMED_INDEX: [&str; 2] = ["column_1", "row"];

impl Table {
    /// Fills in whichever of x and y is not given, never from the `reserved` columns. No x means
    /// the row number.
    pub(crate) fn default_roles(
        &self,
        x: Option<Vec<usize>>,
        y: Option<usize>,
        reserved: &[usize],
    ) -> Result<(Vec<usize>, usize)> {
        let kind = |index: usize| self.columns[index].kind();
        let mut free: Vec<usize> = (0..self.columns.len())
            .filter(|&index| !reserved.contains(&index) && kind(index) != Kind::Empty)
            .collect();
        let all_numeric = free.iter().all(|&index| kind(index) == Kind::Number);
        if let Some(x) = &x {
            free.retain(|index| !x.contains(index));
        }
        let y = match y {
            Some(y) => Some(y),
            None if all_numeric => free.last().copied(),
            None => likeliest_y(self, &free),
        };
        let y = y.ok_or_else(|| no_y(self))?;
        free.retain(|&index| index != y);
        let x = match x {
            Some(x) => x,
            None if all_numeric => without_unnamed_index(self, free),
            None => likeliest_x(self, free),
        };
        Ok((x, y))
    }
}

fn no_y(table: &Table) -> Error {
    let message = Message::new(format!(
        "{} has no column of numbers left to use as y. Its columns are {}",
        table.name,
        table.listed_names()
    ));
    Error::data(message.remedy(Remedy::Inspect))
}

fn without_unnamed_index(table: &Table, mut free: Vec<usize>) -> Vec<usize> {
    let first = &table.columns[0];
    let is_unnamed = table.origin.has_header() && UNNAMED_INDEX.contains(&first.name());
    if free.len() > 1 && is_unnamed && counts_up(first) {
        free.retain(|&index| index != 0);
    }
    free
}

/// The last column of measurements that is at least half as full as the fullest.
fn likeliest_y(table: &Table, free: &[usize]) -> Option<usize> {
    let mut numeric = free.to_vec();
    numeric.retain(|&index| table.columns[index].kind() == Kind::Number);
    let mut measured = numeric.clone();
    measured.retain(|&index| is_informative(&table.columns[index]));
    let fullest = most_present(table, &measured);
    measured.retain(|&index| 2 * table.columns[index].present().count() >= fullest);
    measured.last().or(numeric.last()).copied()
}

/// A date, or else an increasing column, or else every column of measurements.
fn likeliest_x(table: &Table, mut free: Vec<usize>) -> Vec<usize> {
    free.retain(|&index| {
        let column = &table.columns[index];
        is_informative(column) && 2 * column.present().count() > table.rows()
    });
    let axis = likeliest_date(table, &free)
        .or_else(|| first_where(table, &free, rises_strictly))
        .or_else(|| first_where(table, &free, never_falls));
    axis.map_or(free, |index| vec![index])
}

/// Among the dates within a twentieth of the fullest, one with times of day says the most.
fn likeliest_date(table: &Table, free: &[usize]) -> Option<usize> {
    let mut dates = free.to_vec();
    dates.retain(|&index| table.columns[index].kind() == Kind::Datetime);
    let fullest = most_present(table, &dates);
    dates.retain(|&index| table.columns[index].present().count() * 20 / 19 >= fullest);
    first_where(table, &dates, has_times_of_day).or(dates.first().copied())
}

fn most_present(table: &Table, indices: &[usize]) -> usize {
    let count = |&index: &usize| table.columns[index].present().count();
    indices.iter().map(count).max().unwrap_or(0)
}

fn first_where(table: &Table, indices: &[usize], test: fn(&Column) -> bool) -> Option<usize> {
    let mut indices = indices.iter().copied();
    indices.find(|&index| test(&table.columns[index]))
}

fn rises_strictly(column: &Column) -> bool {
    column.present().is_sorted_by(|a, b| a < b)
}

fn never_falls(column: &Column) -> bool {
    column.present().is_sorted()
}

fn has_times_of_day(column: &Column) -> bool {
    column.present().any(|seconds| seconds % DAY != 0.0)
}

fn counts_up(column: &Column) -> bool {
    let mut pairs = column.values().windows(2);
    pairs.all(|pair| pair[1] == pair[0] + 1.0)
}

/// Neither text, a constant nor an id.
fn is_informative(column: &Column) -> bool {
    let extremes = Extremes::of_slice(column.values());
    extremes.is_some_and(|extremes| extremes.width() > 0.0) && !is_id(column)
}

fn is_id(column: &Column) -> bool {
    let (name, _) = split_unit(column.name());
    let lowercase = name.to_lowercase();
    let last_word = lowercase
        .split([' ', '_', '.', ':'])
        .rfind(|word| word.contains(|c: char| !c.is_ascii_digit()));
    let is_named_so = last_word.is_some_and(|word| ID_WORDS.contains(&word))
        || name.ends_with("ID")
        || name.ends_with("Id")
        || COUNTER_NAMES.contains(&lowercase.as_str()) && counts_up(column);
    is_named_so
        && column.kind() == Kind::Number
        && column.present().all(|value| value.fract() == 0.0)
}
