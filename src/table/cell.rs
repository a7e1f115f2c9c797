//! What a single cell is, before its column is known.

use super::number::{self, Mark};
use super::time::{self, Stamp};

const MISSING_WORDS: [&str; 21] = [
    "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "+nan", "nat", "null",
    "none", "nil", "missing", "nd", "n.d.", "n/d", "\\n", "#nv", "k.a.",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Blank,
    /// A spelling of "missing", or a failed reading.
    Gap,
    /// A number, a date or a time.
    Value,
    /// A number with its unit.
    Quantity,
    Text,
}

impl Class {
    pub fn of(cell: &str, na: &[String]) -> Self {
        if cell.is_empty() {
            Self::Blank
        } else if is_value(cell) {
            Self::Value
        } else if is_missing(cell, na) || is_failed_reading(cell) {
            Self::Gap
        } else if number::split_unit(cell).is_some_and(|(number, _)| is_number(number)) {
            Self::Quantity
        } else {
            Self::Text
        }
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::Value | Self::Quantity)
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    number::parse(cell, Mark::Point)
        .or_else(|| number::parse(cell, Mark::Comma))
        .is_some()
}

pub(super) fn is_value(cell: &str) -> bool {
    number::plain(cell, Mark::Point).is_some()
        || cell.contains(char::is_numeric)
            && (Stamp::parse(cell).is_some() || time::clock(cell).is_some() || is_number(cell))
}

pub(super) fn is_missing(cell: &str, na: &[String]) -> bool {
    cell.chars()
        .all(|c| matches!(c, '-' | '–' | '—' | '−' | '*' | '?' | '.' | '_'))
        || cell.len() <= 7
            && MISSING_WORDS
                .iter()
                .any(|word| word.eq_ignore_ascii_case(cell))
        || na
            .iter()
            .any(|value| value.trim().eq_ignore_ascii_case(cell))
}

/// What stands where a number should: `<0.05`, `#DIV/0!`, `inf`.
pub(super) fn is_failed_reading(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(['+', '-']);
    cell.starts_with(['<', '>', '≤', '≥']) && !cell.ends_with('>')
        || is_spreadsheet_error(cell)
        || unsigned.starts_with("1.#")
        || unsigned == "∞"
        || cell.parse().is_ok_and(f64::is_infinite)
}

/// Whether `text` starts as `#N/A`, `#DIV/0!` and `#NAME?` do.
pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    let Some(code) = text.strip_prefix('#') else {
        return false;
    };
    let rest = code.trim_start_matches(|c: char| c.is_ascii_uppercase() || matches!(c, '/' | '0'));
    code.starts_with("N/A") || code.len() - rest.len() >= 3 && rest.starts_with(['!', '?'])
}

pub(super) use super::strings::Strings as Cells;

impl Cells {
    /// Empties the cells that say "missing". Words such as `None` and `Na` may be labels, so they stay.
    pub fn blanking(self, na: &[String]) -> Self {
        let is_gap = |cell: &str| {
            ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"].contains(&cell)
                || na.iter().any(|value| value == cell)
        };
        let mut kept = Self::default();
        self.iter()
            .for_each(|cell| kept.push(if is_gap(cell) { "" } else { cell }));
        kept
    }
}
