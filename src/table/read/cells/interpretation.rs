//! One way to read a column, and what is known about the column apart from its cells.

use crate::error::{Message, Warning, WarningKind};
use crate::table::notation::DateOrder;
use crate::table::options::ReadOptions;
use crate::table::read::header::Decimal;
use crate::table::storage::Buffer;
use crate::table::storage::Censored;
use crate::table::storage::Strays;
use crate::text::line_list;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Numbers,
    /// Seconds since 1970.
    Instants,
    /// Times of day or durations, in seconds.
    Clocks,
    /// There are no values: the cells are kept as they show.
    Text,
    /// Every cell is missing.
    Nothing,
}

pub struct Interpretation {
    pub meaning: Meaning,
    /// NaN where a cell cannot be read this way.
    pub values: Buffer<f64>,
    /// A unit that the cells themselves give.
    pub unit: Option<String>,
    /// The order of day and month, where it mattered.
    pub date_order: Option<DateOrder>,
    pub warnings: Vec<Warning>,
    pub strays: Strays,
    pub censored: Censored,
}

impl Interpretation {
    pub fn new(meaning: Meaning, values: impl Into<Buffer<f64>>) -> Self {
        Self {
            meaning,
            values: values.into(),
            unit: None,
            date_order: None,
            warnings: Vec::new(),
            strays: Strays::default(),
            censored: Censored::new(),
        }
    }

    pub fn text() -> Self {
        Self::new(Meaning::Text, Vec::new())
    }

    /// How many cells it accounts for.
    pub fn count(&self) -> usize {
        self.values.iter().filter(|value| !value.is_nan()).count()
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub name: &'a str,
    pub lines: &'a [u32],
    pub decimal: Decimal,
    pub options: &'a ReadOptions,
}

impl Context<'_> {
    pub fn warning(&self, kind: WarningKind, message: Message) -> Warning {
        Warning::new(kind, message.within(format!("column '{}'", self.name)))
    }

    pub fn rows_where(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.lines.len()).filter(|&row| test(row)).collect()
    }

    /// `lines 3 and 7–9`.
    pub fn lines_of(&self, rows: &[usize]) -> String {
        let lines: Vec<usize> = rows.iter().map(|&row| self.lines[row] as usize).collect();
        line_list(&lines)
    }
}
