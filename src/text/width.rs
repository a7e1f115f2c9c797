//! Cutting text to a number of columns.

use unicode_width::UnicodeWidthStr;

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
