//! Fitting text to a number of columns.

pub use crate::text::wrapped;
use crate::text::{printable, shortened};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A smaller share gets an empty bar.
const LEAST_SHARE_SHOWN: f64 = 0.005;

/// `text` cut short or padded to exactly `width` columns.
pub fn fitted(text: &str, width: usize) -> String {
    let kept = shortened(&printable(text), width);
    let padding = " ".repeat(width.saturating_sub(kept.width()));
    kept + &padding
}

/// Like [`fitted`], with the padding first.
pub fn right_aligned(text: &str, width: usize) -> String {
    let kept = shortened(&printable(text), width);
    " ".repeat(width.saturating_sub(kept.width())) + &kept
}

/// `text` without its first `left` columns.
pub fn from_column(text: &str, left: usize) -> String {
    let mut symbols = text.chars();
    let mut skipped = 0;
    while skipped < left
        && let Some(symbol) = symbols.next()
    {
        skipped += symbol.width().unwrap_or(0);
    }
    " ".repeat(skipped.saturating_sub(left)) + symbols.as_str()
}

/// A bar that fills `share` of `width` columns.
pub fn bar(share: f64, width: usize) -> String {
    let least = usize::from(share >= LEAST_SHARE_SHOWN);
    let nearest = (share * width as f64).round() as usize;
    let filled = nearest.max(least).min(width);
    "■".repeat(filled) + &"·".repeat(width - filled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_measured_in_columns() {
        assert_eq!(fitted("横横横", 4), "横… ");
        assert_eq!(fitted("abc", 0), "");
        assert_eq!(right_aligned("1.5", 5), "  1.5");
        assert_eq!(wrapped("one two three", 7), ["one two", "three"]);
        assert_eq!(wrapped("a bcdefg", 4), ["a ", "bcde", "fg"]);
        assert_eq!(bar(0.01, 4), "■···");
    }
}
