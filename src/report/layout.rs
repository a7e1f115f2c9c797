//! Plain-text tables and sentences.

use crate::text::{printable, rounded};
use unicode_width::UnicodeWidthStr;

/// Between two columns.
const GAP: &str = "  ";

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Rows of cells in columns. A column that is empty below its heading is left out.
pub struct TextTable {
    columns: Vec<Align>,
    /// The headings first, if there are any.
    rows: Vec<Vec<String>>,
}

impl TextTable {
    pub fn new(columns: &[(&str, Align)]) -> Self {
        let mut table = Self::without_headings(columns.iter().map(|column| column.1).collect());
        table.push(columns.iter().map(|column| column.0.into()).collect());
        table
    }

    /// A name on the left, and figures on the right.
    pub fn of_figures(headings: &[&str]) -> Self {
        let mut columns: Vec<_> = headings.iter().map(|&name| (name, Align::Right)).collect();
        columns[0].1 = Align::Left;
        Self::new(&columns)
    }

    pub fn without_headings(columns: Vec<Align>) -> Self {
        Self {
            columns,
            rows: Vec::new(),
        }
    }

    /// A short row is filled with empty cells.
    pub fn push(&mut self, cells: Vec<String>) {
        let mut row: Vec<String> = cells.iter().map(|cell| printable(cell).into()).collect();
        row.resize(self.columns.len(), String::new());
        self.rows.push(row);
    }

    pub fn text(&self) -> String {
        self.text_of(&self.widths())
    }

    /// Columns that do not fit go on in a table below, which repeats the first.
    pub fn text_within(&self, limit: usize) -> String {
        let widths = self.widths();
        let mut first_alone = vec![None; widths.len()];
        first_alone[0] = widths[0];
        let mut parts = Vec::new();
        let mut shown = first_alone.clone();
        for (column, &width) in widths.iter().enumerate().skip(1) {
            let taken: usize = shown.iter().flatten().map(|width| width + GAP.len()).sum();
            if shown != first_alone && width.is_some_and(|width| taken + width > limit) {
                parts.push(self.text_of(&shown));
                shown.clone_from(&first_alone);
            }
            shown[column] = width;
        }
        parts.push(self.text_of(&shown));
        parts.join("\n")
    }

    fn widths(&self) -> Vec<Option<usize>> {
        (0..self.columns.len())
            .map(|column| self.width(column))
            .collect()
    }

    fn text_of(&self, widths: &[Option<usize>]) -> String {
        let mut text = String::new();
        for row in &self.rows {
            let mut cells = Vec::new();
            for ((cell, align), width) in row.iter().zip(&self.columns).zip(widths) {
                cells.extend(width.map(|width| padded(cell, *align, width)));
            }
            text += cells.join(GAP).trim_end();
            text.push('\n');
        }
        text
    }

    /// None if the column is left out.
    fn width(&self, column: usize) -> Option<usize> {
        let cells = self.rows.iter().map(|row| &row[column]);
        if self.rows.len() > 1 && cells.clone().skip(1).all(String::is_empty) {
            return None;
        }
        cells.map(|cell| cell.width()).max()
    }
}

fn padded(cell: &str, align: Align, width: usize) -> String {
    let gap = " ".repeat(width - cell.width());
    match align {
        Align::Left => format!("{cell}{gap}"),
        Align::Right => format!("{gap}{cell}"),
    }
}

/// The pieces in order, with a space between them, on lines of this width. A longer piece has a line to itself.
pub fn filled(pieces: impl IntoIterator<Item = String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + piece.width() <= width => {
                *line += &format!(" {piece}");
            }
            _ => lines.push(piece),
        }
    }
    lines
}

/// With a capital at its start and a stop at its end.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => format!("{}{}.", first.to_uppercase(), letters.as_str()),
        None => String::new(),
    }
}

pub fn percent(share: f64) -> String {
    format!("{}%", rounded(100.0 * share, 3))
}

/// A cell that is empty where there is no value.
pub fn optional(value: Option<f64>, digits: usize) -> String {
    value.map_or(String::new(), |value| rounded(value, digits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_width_and_empty_ones_go() {
        let mut table = TextTable::of_figures(&["name", "unused", "n"]);
        table.push(vec!["温度計".into(), String::new(), "12".into()]);
        table.push(vec!["a".into()]);
        assert_eq!(table.text(), "name     n\n温度計  12\na\n");
    }
}
