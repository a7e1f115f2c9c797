//! What separates cells, and what starts a comment.

use crate::table::notation::cell::{is_spreadsheet_error, is_value};
use crate::table::options::{Delimiter, ReadOptions};

/// Starts a comment in any file.
const HASH: &str = "#";
/// These start comments in a file that uses them above its first number.
const OTHER_PREFIXES: [&str; 5] = ["%", "//", "@", "!", ";"];
/// This many rows, from the end of the sample, show the shape of a row.
const ROWS_COMPARED: usize = 15;

#[derive(Clone)]
pub struct Dialect {
    /// None for a sheet, whose cells are already apart.
    pub delimiter: Option<Delimiter>,
    pub comments: Comments,
}

impl Dialect {
    pub fn is_by_blanks(&self) -> bool {
        self.delimiter == Some(Delimiter::Blanks)
    }

    /// Whether a comment could be a row of `width` cells that has been struck out.
    pub fn hides_row(&self, comment: &str, width: usize) -> bool {
        let unmarked = comment.trim_start_matches(|c: char| !c.is_alphanumeric());
        let cells = rough_cells(unmarked, self.delimiter.unwrap_or(Delimiter::COMMA));
        let values = cells.iter().filter(|cell| is_value(cell)).count();
        cells.len() == width && 2 * values > width
    }

    /// Whether the cells are separated by something other than commas.
    pub fn leaves_commas_free(&self) -> bool {
        self.delimiter
            .is_some_and(|delimiter| delimiter != Delimiter::COMMA)
    }
}

/// The prefixes that start a comment.
#[derive(Clone, Default)]
pub struct Comments {
    prefixes: Vec<String>,
    /// A line of this shape is a row, whatever its label starts with.
    labelled_row: Option<RowShape>,
}

/// How many cells a row has, and one that holds a value.
#[derive(Clone, Copy, PartialEq, Eq)]
struct RowShape {
    delimiter: Delimiter,
    cells: usize,
    value_column: usize,
}

impl RowShape {
    /// That of the last row of `lines` that starts with a label, unless lines that have it and
    /// start with a prefix lie above the names: those are settings.
    fn of_labelled_rows(lines: &[&str], prefixes: &[&str], delimiter: Delimiter) -> Option<Self> {
        let is_marked = |line: &str| prefixes.iter().any(|prefix| line.starts_with(prefix));
        let unmarked = lines.iter().filter(|line| !is_marked(line));
        let shapes: Vec<Option<Self>> = unmarked
            .rev()
            .filter_map(|line| {
                let cells = rough_cells(line, delimiter);
                let value_column = cells.iter().position(|cell| is_value(cell))?;
                let is_labelled = cells[..value_column].iter().any(|cell| !cell.is_empty());
                Some(is_labelled.then_some(Self {
                    delimiter,
                    cells: cells.len(),
                    value_column,
                }))
            })
            .take(ROWS_COMPARED)
            .collect();
        let votes = |shape: &&Option<Self>| shapes.iter().filter(|other| other == shape).count();
        let shape = (*shapes.iter().max_by_key(votes)?)?;
        let mut top = lines.iter().take_while(|line| is_marked(line));
        (!top.any(|line| shape.fits(line))).then_some(shape)
    }

    fn fits(self, line: &str) -> bool {
        let cells = rough_cells(line, self.delimiter);
        let holds_value = || cells[self.value_column..].iter().any(|cell| is_value(cell));
        cells.len() == self.cells && holds_value()
    }
}

/// Near enough to count them: quotes hide delimiters, but do not span lines.
fn rough_cells(line: &str, delimiter: Delimiter) -> Vec<&str> {
    let Delimiter::Byte(mark) = delimiter else {
        return line.split_whitespace().collect();
    };
    let mut is_quoted = false;
    let cells = line.split(|c: char| {
        is_quoted ^= c == '"';
        c == char::from(mark) && !is_quoted
    });
    cells.map(|cell| cell.trim().trim_matches('"')).collect()
}

impl Comments {
    /// The prefix that the user gave, or else those that the sample's `lines` use.
    pub fn find(lines: &[&str], delimiter: Option<Delimiter>, options: &ReadOptions) -> Self {
        match options.comment.as_deref() {
            Some("") => return Self::default(),
            Some(prefix) => {
                return Self {
                    prefixes: vec![prefix.into()],
                    labelled_row: None,
                };
            }
            None => {}
        }
        let mut prefixes = vec![HASH];
        for prefix in OTHER_PREFIXES {
            if is_used_above_numbers(lines, prefix) && !is_a_first_cell(lines, prefix) {
                prefixes.push(prefix);
            }
        }
        prefixes.retain(|prefix| {
            let is_delimiter = delimiter == Some(Delimiter::Byte(prefix.as_bytes()[0]));
            !is_delimiter && !starts_labels(lines, prefix)
        });
        // A sheet's lines are its cells between commas.
        let delimiter = delimiter.unwrap_or(Delimiter::COMMA);
        Self {
            labelled_row: RowShape::of_labelled_rows(lines, &prefixes, delimiter),
            prefixes: prefixes.into_iter().map(String::from).collect(),
        }
    }

    pub fn prefixes(&self) -> &[String] {
        &self.prefixes
    }

    /// The prefix that makes this line a comment.
    pub fn prefix_of(&self, line: &str) -> Option<&str> {
        let line = line.trim_start_matches(' ');
        let mut prefixes = self.prefixes.iter();
        let prefix = prefixes.find(|prefix| line.starts_with(*prefix))?;
        // `# B,2` is how people strike out a row.
        let is_row = !line.starts_with("# ") && self.labelled_row.is_some_and(|row| row.fits(line));
        (!is_row && !is_spreadsheet_error(line)).then_some(prefix)
    }
}

fn is_used_above_numbers(lines: &[&str], prefix: &str) -> bool {
    let is_numeric = |line: &str| line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let mut above = lines.iter().take_while(|line| !is_numeric(line));
    above.any(|line| line.starts_with(prefix))
}

/// A lone `%` that starts the line below the header is a unit.
fn is_a_first_cell(lines: &[&str], prefix: &str) -> bool {
    let mut rests = lines.iter().filter_map(|line| line.strip_prefix(prefix));
    rests.any(|rest| rest.starts_with([',', ';', '\t']))
}

/// Labels such as `#1` and `#2` start every line to the end, bar a header and its units.
fn starts_labels(lines: &[&str], prefix: &str) -> bool {
    let labels = lines
        .iter()
        .filter_map(|line| line.strip_prefix(prefix))
        .filter(|rest| rest.starts_with(char::is_alphanumeric))
        .count();
    let reaches_end = lines.last().is_some_and(|line| line.starts_with(prefix));
    labels > 1 && labels + 2 >= lines.len() && reaches_end
}
