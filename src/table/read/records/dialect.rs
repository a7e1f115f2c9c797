//! What separates cells, and what starts a comment.

use crate::table::notation::cell::is_spreadsheet_error;
use crate::table::options::{Delimiter, ReadOptions};

/// Starts a comment in any file.
const HASH: &str = "#";
/// These start comments in a file that uses them above its first number.
const OTHER_PREFIXES: [&str; 5] = ["%", "//", "@", "!", ";"];

pub struct Dialect {
    /// None for a sheet, whose cells are already apart.
    pub delimiter: Option<Delimiter>,
    pub comments: Comments,
}

impl Dialect {
    pub fn is_by_blanks(&self) -> bool {
        self.delimiter == Some(Delimiter::Blanks)
    }

    /// Whether the cells are separated by something other than commas.
    pub fn leaves_commas_free(&self) -> bool {
        self.delimiter
            .is_some_and(|delimiter| delimiter != Delimiter::COMMA)
    }
}

/// The prefixes that start a comment.
#[derive(Default)]
pub struct Comments(Vec<String>);

impl Comments {
    /// The prefix that the user gave, or else those that the sample's `lines` use.
    pub fn find(lines: &[&str], delimiter: Option<Delimiter>, options: &ReadOptions) -> Self {
        match options.comment.as_deref() {
            Some("") => return Self::default(),
            Some(prefix) => return Self(vec![prefix.into()]),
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
        Self(prefixes.into_iter().map(String::from).collect())
    }

    pub fn prefixes(&self) -> &[String] {
        &self.0
    }

    /// The prefix that makes this line a comment.
    pub fn prefix_of(&self, line: &str) -> Option<&str> {
        let line = line.trim_start_matches(' ');
        let prefix = self.0.iter().find(|prefix| line.starts_with(*prefix))?;
        (!is_spreadsheet_error(line)).then_some(prefix)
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
