//! What a single cell is, before its column is known.

use super::clock::parse_clock;
use super::date::Stamp;
use super::number::{self, Mark, Quantity};

/// These mean "missing" among numbers, in any case.
const MISSING_WORDS: [&str; 21] = [
    "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "+nan", "nat", "null",
    "none", "nil", "missing", "nd", "n.d.", "n/d", "\\n", "#nv", "k.a.",
];
/// These mean "missing" among labels too, where `None` and `Na` may be meant.
const MISSING_LABELS: [&str; 8] = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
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
    /// `na` holds the user's own spellings of "missing".
    pub fn of(cell: &str, na: &[String]) -> Self {
        if cell.is_empty() {
            Self::Blank
        } else if is_value(cell) {
            Self::Value
        } else if is_missing(cell, na) || is_failed_reading(cell) {
            Self::Gap
        } else if Quantity::split(cell).is_some_and(|quantity| is_number(quantity.number)) {
            Self::Quantity
        } else {
            Self::Text
        }
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::Value | Self::Quantity)
    }
}

pub fn is_number(cell: &str) -> bool {
    number::parse_with_either_mark(cell).is_some()
}

/// Whether it is a number, a date or a time.
pub fn is_value(cell: &str) -> bool {
    if number::plain(cell, Mark::Point).is_some() {
        return true;
    }
    cell.contains(char::is_numeric)
        && (Stamp::parse(cell).is_some() || parse_clock(cell).is_some() || is_number(cell))
}

/// Whether it says "missing" in a column of values.
pub fn is_missing(cell: &str, na: &[String]) -> bool {
    let is_filler = |c| matches!(c, '-' | '–' | '—' | '−' | '*' | '?' | '.' | '_');
    cell.chars().all(is_filler)
        || MISSING_WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(cell))
        || na.iter().any(|word| word.trim().eq_ignore_ascii_case(cell))
}

/// Whether it says "missing" in a column of text.
pub fn is_missing_label(cell: &str, na: &[String]) -> bool {
    MISSING_LABELS.contains(&cell) || na.iter().any(|word| word == cell)
}

/// What stands where a number should: `<0.05`, `#DIV/0!`, `1.#INF`, `inf`.
pub fn is_failed_reading(cell: &str) -> bool {
    let is_limit = cell.starts_with(['<', '>', '≤', '≥']) && !cell.ends_with('>');
    let unsigned = cell.trim_start_matches(['+', '-']);
    is_limit
        || is_spreadsheet_error(cell)
        || unsigned.starts_with("1.#")
        || unsigned == "∞"
        || cell.parse().is_ok_and(f64::is_infinite)
}

/// Whether `text` starts as `#N/A`, `#DIV/0!` and `#NAME?` do.
pub fn is_spreadsheet_error(text: &str) -> bool {
    let Some(code) = text.strip_prefix('#') else {
        return false;
    };
    let rest = code.trim_start_matches(|c: char| c.is_ascii_uppercase() || matches!(c, '/' | '0'));
    let letters = code.len() - rest.len();
    code.starts_with("N/A") || letters >= 3 && rest.starts_with(['!', '?'])
}

/// Three digits or more, and nothing else. Two are as often a month or an hour.
pub fn is_digit_code(cell: &str) -> bool {
    cell.len() > 2 && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// A code such as `007`, which is not what its number would be written as.
pub fn is_padded_code(cell: &str) -> bool {
    cell.starts_with('0') && is_digit_code(cell)
}
