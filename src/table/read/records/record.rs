//! One row of cells, from a line of text or from a sheet.

use crate::table::notation::{Class, Mark, number};
use std::borrow::Cow;
use std::collections::HashSet;

/// A rule has more than this many cells and bytes together, so that `-,-` is two gaps.
const SHORTEST_RULE: usize = 6;
/// Fewer different words than this are labels or flags, and not yet a sentence.
const FEWEST_WORDS_IN_A_SENTENCE: usize = 3;

/// Where a record starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// Bytes into the text, or rows into the sheet's cells.
    pub offset: usize,
    /// From 1, as an editor or a spreadsheet shows it.
    pub line: usize,
}

impl Position {
    /// Past the last line of any grid.
    pub const END: Self = Self {
        offset: usize::MAX,
        line: usize::MAX,
    };
}

/// Whether a cell starts as a number does: a cheap test, that settles most rows.
#[inline]
pub fn looks_numeric(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(['-', '+', '.']);
    unsigned.starts_with(|c: char| c.is_ascii_digit())
}

/// A value whose kind the file states, so that nothing about it is guessed.
#[derive(Clone, Copy, Debug)]
pub enum Stored {
    Number(f64),
    /// Seconds since 1970.
    Instant(f64),
    /// A time of day or a duration, in seconds.
    Clock(f64),
}

#[derive(Clone, Default)]
pub struct Record<'a> {
    pub position: Position,
    /// Its first line, as written.
    pub line: Cow<'a, str>,
    /// Each cell as it shows, trimmed. A blank line has none, nor has a comment in text.
    pub cells: Vec<Cow<'a, str>>,
    /// What is stored behind each cell. Empty for text.
    pub stored: Vec<Option<Stored>>,
    pub is_comment: bool,
}

impl Record<'_> {
    /// The number of cells up to the last that holds anything.
    pub fn filled(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn stored(&self, column: usize) -> Option<Stored> {
        self.stored.get(column).copied().flatten()
    }

    /// A cell whose meaning has to be guessed from its text; empty if its value is stored.
    pub fn written(&self, column: usize) -> &str {
        match self.stored(column) {
            Some(_) => "",
            None => self.cell(column),
        }
    }

    /// The cell's value, if it is a stored number or one written as programs write them.
    #[inline]
    pub fn plain_number(&self, column: usize, mark: Mark) -> Option<f64> {
        match self.stored(column) {
            Some(Stored::Number(value)) => Some(value),
            Some(Stored::Instant(_) | Stored::Clock(_)) => None,
            None => number::plain(self.cell(column), mark),
        }
    }

    /// A line drawn across the table, such as `-----+-----`.
    pub fn is_rule(&self) -> bool {
        let draws = |c: char| matches!(c, '-' | '=' | '_' | '+' | ':' | '|' | ' ' | '─');
        let is_drawn = |cell: &Cow<str>| cell.chars().all(draws) && !matches!(cell.len(), 1 | 2);
        self.cells.len() + self.line.len() > SHORTEST_RULE && self.cells.iter().all(is_drawn)
    }
}

/// A record with the class of each cell.
#[derive(Clone)]
pub struct Row<'a> {
    pub record: Record<'a>,
    classes: Vec<Class>,
}

impl<'a> Row<'a> {
    pub fn new(record: Record<'a>, na: &[String]) -> Self {
        let class = |column| match record.stored(column) {
            Some(_) => Class::Value,
            None => Class::of(record.cell(column), na),
        };
        let classes = (0..record.cells.len()).map(class).collect();
        Self { record, classes }
    }

    /// The same line, cut into other cells.
    pub fn with_cells(&self, cells: Vec<String>) -> Self {
        let record = Record {
            cells: cells.into_iter().map(Cow::Owned).collect(),
            stored: Vec::new(),
            ..self.record.clone()
        };
        Self::new(record, &[])
    }

    pub fn line_number(&self) -> usize {
        self.record.position.line
    }

    pub fn is_comment(&self) -> bool {
        self.record.is_comment
    }

    /// The number of cells, empty ones included.
    pub fn width(&self) -> usize {
        self.classes.len()
    }

    pub fn filled(&self) -> usize {
        self.record.filled()
    }

    pub fn cell(&self, column: usize) -> &str {
        self.record.cell(column)
    }

    pub fn class(&self, column: usize) -> Class {
        self.classes.get(column).copied().unwrap_or(Class::Blank)
    }

    pub fn columns_of(&self, class: Class) -> impl Iterator<Item = usize> {
        (0..self.width()).filter(move |&column| self.classes[column] == class)
    }

    pub fn count(&self, class: Class) -> usize {
        self.columns_of(class).count()
    }

    pub fn has_data(&self) -> bool {
        self.classes.iter().any(|class| class.is_data())
    }

    pub fn has_text(&self) -> bool {
        self.classes.contains(&Class::Text)
    }

    /// Whether it has more different words than values, as a sentence cut at its blanks does.
    pub fn is_wordy(&self) -> bool {
        let words = self.columns_of(Class::Text).map(|column| self.cell(column));
        let words = words.collect::<HashSet<_>>().len();
        let values = self.classes.iter().filter(|class| class.is_data()).count();
        words >= FEWEST_WORDS_IN_A_SENTENCE && words > values
    }

    pub fn starts_with_text(&self) -> bool {
        self.classes.iter().find(|&&class| class != Class::Blank) == Some(&Class::Text)
    }
}
