//! Which rows meet a condition, in Kleene's three-valued logic: a missing cell makes a comparison
//! unknown, and a row passes only if the whole condition is true.

use super::condition::{Condition, Operand, Test};
use crate::error::{Error, Message, Result, Warning, WarningKind};
use crate::table::column::{Column, Kind};
use crate::table::frame::Table;
use crate::table::notation::{Mark, cell, number, parse_clock, parse_time};
use crate::table::storage::Strings;
use crate::text::{composed, excerpt};
use std::cmp::Ordering;

/// In this order, `and` is the least of its parts and `or` the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    False,
    Unknown,
    True,
}

impl Truth {
    fn negated(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Unknown => Self::Unknown,
            Self::True => Self::False,
        }
    }
}

/// How the left side compares with the right in each row; nothing where a cell is missing.
type Orderings = Vec<Option<Ordering>>;

impl Table {
    /// Whether each row meets the condition. A missing cell meets no comparison, nor its opposite.
    pub(crate) fn matching(&self, condition: &str) -> Result<Vec<bool>> {
        let truths = Condition::parse(condition)
            .and_then(|parsed| evaluate(self, &parsed))
            .map_err(|error| error.within(format!("in the condition {}", excerpt(condition))))?;
        Ok(truths.iter().map(|&truth| truth == Truth::True).collect())
    }

    /// Warns where the condition tells a number from another spelling of it.
    pub(crate) fn doubt_labels(&self, condition: &str) -> Vec<Warning> {
        let comparisons = Condition::parse(condition).map(|parsed| parsed.comparisons());
        let doubt = |(left, test, right)| Label::sought(self, left, test, right)?.doubt();
        (comparisons.into_iter().flatten().filter_map(doubt)).collect()
    }
}

/// A test for equality with one of the spellings that a column has kept.
struct Label<'a> {
    column: &'a Column,
    spellings: &'a Strings,
    /// The first that is spelt so.
    row: usize,
}

impl<'a> Label<'a> {
    fn sought(table: &'a Table, left: Operand, test: Test, right: Operand) -> Option<Self> {
        let is_equality = test(Ordering::Less) == test(Ordering::Greater);
        let (column, value) = match (column_named(table, left), column_named(table, right)) {
            (Ok(Some(column)), Ok(None)) => (column, right),
            (Ok(None), Ok(Some(column))) => (column, left),
            _ => return None,
        };
        let text = composed(value.text);
        let spellings = (column.spellings()).filter(|_| is_equality && !text.is_empty())?;
        let row = spellings.iter().position(|cell| cell == text)?;
        Some(Self {
            column,
            spellings,
            row,
        })
    }

    fn orderings(&self) -> Orderings {
        let text = self.spellings.get(self.row);
        let ordering = |(row, cell): (usize, &str)| {
            (cell == text || !self.column.is_missing(row)).then(|| cell.cmp(text))
        };
        self.spellings.iter().enumerate().map(ordering).collect()
    }

    fn doubt(&self) -> Option<Warning> {
        let text = self.spellings.get(self.row);
        let values = self.column.values();
        let value = values.get(self.row)?;
        let mut cells = values.iter().zip(self.spellings.iter());
        let (_, namesake) = cells.find(|(other, cell)| *other == value && *cell != text)?;
        let message = Message::new(format!(
            "column '{}': the condition takes {} and {} as two labels",
            self.column.name(),
            excerpt(text),
            excerpt(namesake),
        ))
        .when("to compare them as numbers")
        .advice("use <= and >=");
        Some(Warning::new(WarningKind::Notation, message))
    }
}

fn evaluate(table: &Table, condition: &Condition) -> Result<Vec<Truth>> {
    match condition {
        Condition::Any(parts) => combine(table, parts, Truth::max),
        Condition::All(parts) => combine(table, parts, Truth::min),
        Condition::Not(inside) => {
            let truths = evaluate(table, inside)?;
            Ok(truths.into_iter().map(Truth::negated).collect())
        }
        Condition::Comparison { left, test, right } => {
            let truth = |ordering: Option<Ordering>| match ordering.map(test) {
                Some(true) => Truth::True,
                Some(false) => Truth::False,
                None => Truth::Unknown,
            };
            let orderings = match Label::sought(table, *left, *test, *right) {
                Some(label) => label.orderings(),
                None => compare(table, *left, *right)?,
            };
            Ok(orderings.into_iter().map(truth).collect())
        }
    }
}

/// The parser gives at least one part.
fn combine(
    table: &Table,
    parts: &[Condition],
    join: fn(Truth, Truth) -> Truth,
) -> Result<Vec<Truth>> {
    let mut truths = evaluate(table, &parts[0])?;
    for part in &parts[1..] {
        for (truth, other) in truths.iter_mut().zip(evaluate(table, part)?) {
            *truth = join(*truth, other);
        }
    }
    Ok(truths)
}

fn compare(table: &Table, left: Operand, right: Operand) -> Result<Orderings> {
    match (column_named(table, left)?, column_named(table, right)?) {
        (Some(a), Some(b)) if !is_label(a, b, right) => between_columns(a, b),
        (Some(column), _) => against_value(column, right.text),
        (None, Some(column)) => {
            let reversed = |ordering: Option<Ordering>| ordering.map(Ordering::reverse);
            let orderings = against_value(column, left.text)?;
            Ok(orderings.into_iter().map(reversed).collect())
        }
        (None, None) => {
            let (name, value) = match (is_value(left), is_value(right)) {
                (false, _) => (left, right),
                (true, false) => (right, left),
                (true, true) => {
                    return Err(Error::usage(
                        "one side of a comparison must name a column; \
                         put a name that is a number in quotes",
                    ));
                }
            };
            against_value(&table.columns[table.find(name.text)?], value.text)
        }
    }
}

fn is_value(operand: Operand) -> bool {
    operand.quote.is_none() && cell::is_value(operand.text)
}

fn column_named<'a>(table: &'a Table, operand: Operand) -> Result<Option<&'a Column>> {
    if is_value(operand) {
        return Ok(None);
    }
    let index = table.index_named(operand.text)?;
    Ok(index.map(|index| &table.columns[index]))
}

/// Whether the right side is a label to look for on the left, though it also names a column.
fn is_label(left: &Column, named: &Column, right: Operand) -> bool {
    let is_quoted_text = matches!(right.quote, Some('"' | '\''));
    left.kind() == Kind::Text && (named.kind() != Kind::Text || is_quoted_text)
}

fn between_columns(a: &Column, b: &Column) -> Result<Orderings> {
    let mut orderings = Vec::with_capacity(a.len());
    let is_comparable = a.kind() == b.kind() || a.kind() == Kind::Empty || b.kind() == Kind::Empty;
    match (a.strings(), b.strings()) {
        (Some(a), Some(b)) => {
            for (a, b) in a.iter().zip(b.iter()) {
                let is_missing = a.is_empty() || b.is_empty();
                orderings.push(if is_missing { None } else { Some(a.cmp(b)) });
            }
        }
        (None, None) if is_comparable => {
            for (a, b) in a.values().iter().zip(b.values()) {
                orderings.push(a.partial_cmp(b));
            }
        }
        _ => {
            return Err(Error::usage(format!(
                "'{}' and '{}' hold different kinds of values",
                a.name(),
                b.name()
            )));
        }
    }
    Ok(orderings)
}

fn against_value(column: &Column, text: &str) -> Result<Orderings> {
    if let Some(cells) = column.strings() {
        let text = &*composed(text);
        // Empty text is the way to ask for the missing cells.
        let ordering = |cell: &str| (!cell.is_empty() || text.is_empty()).then(|| cell.cmp(text));
        return Ok(cells.iter().map(ordering).collect());
    }
    let value = value_for(column, text)?;
    let cells = column.values().iter();
    Ok(cells.map(|cell| cell.partial_cmp(&value)).collect())
}

fn value_for(column: &Column, text: &str) -> Result<f64> {
    let unfit = |wanted: &str| {
        Error::usage(format!(
            "compare '{}' with {wanted} or another column, not {}",
            column.name(),
            excerpt(text)
        ))
    };
    if column.kind() == Kind::Datetime {
        let start_of_year = || parse_time(&format!("{text}-01"));
        let instant = parse_time(text).or_else(start_of_year);
        return instant.ok_or_else(|| unfit("a date such as 2020-01-31"));
    }
    let seconds = parse_clock(text).filter(|_| column.unit() == Some("s"));
    let value = number::plain(text, Mark::Point).or(seconds);
    value.ok_or_else(|| unfit("a number such as 2.5"))
}
