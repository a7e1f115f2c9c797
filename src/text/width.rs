//! Cutting and wrapping text to a number of columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Each is one byte long, as a space is.
const SIGNS: [char; 7] = ['+', '*', '/', '(', ',', '=', '-'];

/// The text, or its start and `…` if it is wider than this.
pub fn shortened(text: &str, width: usize) -> String {
    match width {
        _ if text.width() <= width => text.into(),
        0 => String::new(),
        _ => format!("{}…", head(text, width - 1)),
    }
}

/// The text, or its two ends about `...` if it is wider than this. Long names often differ only at one end.
pub fn without_middle(text: &str, width: usize) -> String {
    const CUT: &str = "...";
    if text.width() <= width {
        return text.into();
    }
    let room = width.saturating_sub(CUT.len());
    format!(
        "{}{CUT}{}",
        head(text, room - room / 3),
        tail(text, room / 3)
    )
}

/// `text` in rows of at most `width` columns, broken at spaces where it has them, and else after a sign of a formula.
pub fn wrapped(text: &str, width: u16) -> Vec<String> {
    let mut rows = Vec::new();
    for line in text.lines() {
        wrap_line(line, usize::from(width.max(1)), &mut rows);
    }
    rows
}

fn wrap_line(line: &str, width: usize, rows: &mut Vec<String>) {
    let mut row = String::new();
    let mut used = 0;
    for symbol in line.chars() {
        let columns = symbol.width().unwrap_or(1);
        if used + columns > width {
            let unfinished_word = match row.rfind(' ').or_else(|| row.rfind(SIGNS)) {
                Some(space) if symbol != ' ' => row.split_off(space + 1),
                _ => String::new(),
            };
            rows.push(std::mem::replace(&mut row, unfinished_word));
            used = row.width();
            if symbol == ' ' {
                continue;
            }
        }
        used += columns;
        row.push(symbol);
    }
    rows.push(row);
}

/// The longest start that fits.
fn head(text: &str, width: usize) -> &str {
    let heads = text.char_indices().map(|(at, _)| &text[..at]);
    heads
        .take_while(|head| head.width() <= width)
        .last()
        .unwrap_or("")
}

/// The longest end that fits.
fn tail(text: &str, width: usize) -> &str {
    let tails = text.char_indices().rev().map(|(at, _)| &text[at..]);
    tails
        .take_while(|tail| tail.width() <= width)
        .last()
        .unwrap_or("")
}
