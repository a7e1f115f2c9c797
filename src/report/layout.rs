//! Plain-text tables and paragraphs.

use crate::text::printable;
use unicode_width::UnicodeWidthStr;

/// Rows of cells in columns; `alignment` has an `l` or an `r` for each. A column that is empty below its head is left out.
pub fn table(alignment: &str, rows: &[Vec<String>]) -> String {
    let cell = |row: &Vec<String>, j: usize| {
        row.get(j)
            .map_or(String::new(), |cell| printable(cell).into_owned())
    };
    let shown = alignment
        .char_indices()
        .filter(|(j, _)| rows.len() == 1 || rows[1..].iter().any(|row| !cell(row, *j).is_empty()));
    let columns: Vec<(usize, char, usize)> = shown
        .map(|(j, side)| {
            (
                j,
                side,
                rows.iter()
                    .map(|row| cell(row, j).width())
                    .max()
                    .unwrap_or(0),
            )
        })
        .collect();
    let line = |row: &Vec<String>| {
        let padded = |&(j, side, width): &(usize, char, usize)| {
            let (text, gap) = (cell(row, j), " ".repeat(width - cell(row, j).width()));
            if side == 'r' {
                gap + &text
            } else {
                text + &gap
            }
        };
        format!(
            "{}\n",
            columns
                .iter()
                .map(padded)
                .collect::<Vec<_>>()
                .join("  ")
                .trim_end()
        )
    };
    rows.iter().map(line).collect()
}

pub fn heads(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

/// A sentence that begins with a capital and ends with a stop.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    format!(
        "{}{}.",
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .collect::<String>(),
        letters.as_str()
    )
}

pub fn percent(share: f64) -> String {
    format!("{}%", crate::text::rounded(100.0 * share, 3))
}
