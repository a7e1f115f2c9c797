//! Text that stands for many models: a range of whole numbers where a family takes a count, as in `poly(0..8)`.

use super::limits::MOST_EXPANDED_MODELS;
use super::scanner::Scanner;
use super::terms::signatures;
use crate::error::Result;
use crate::text::grouped;
use std::ops::Range;

/// `FROM..TO` in a text.
struct CountRange {
    /// Its bytes.
    span: Range<usize>,
    from: usize,
    to: usize,
}

/// One text for each choice of a number from each range. The last range varies fastest.
pub fn expand_ranges(text: &str) -> Result<Vec<String>> {
    let mut texts = vec![String::new()];
    let mut copied = 0;
    for (dots, _) in text.match_indices("..") {
        let Some(range) = count_range_at(text, dots) else {
            continue;
        };
        let choices = range.to.saturating_sub(range.from).saturating_add(1);
        if range.from > range.to || choices.saturating_mul(texts.len()) > MOST_EXPANDED_MODELS {
            let most = grouped(MOST_EXPANDED_MODELS);
            let message = format!("a range must rise, and give at most {most} models");
            return Err(Scanner::new(text).error(range.span.start, message));
        }
        let between = &text[copied..range.span.start];
        let mut longer = Vec::new();
        for start in &texts {
            let counts = range.from..=range.to;
            longer.extend(counts.map(|count| format!("{start}{between}{count}")));
        }
        texts = longer;
        copied = range.span.end;
    }
    for start in &mut texts {
        start.push_str(&text[copied..]);
    }
    Ok(texts)
}

/// The range around the dots at this offset, if it is of whole numbers and stands where a count does.
fn count_range_at(text: &str, dots: usize) -> Option<CountRange> {
    let is_digit = |c: char| c.is_ascii_digit();
    let after_dots = dots + "..".len();
    let head = text[..dots].trim_end().trim_end_matches(is_digit);
    let tail = text[after_dots..].trim_start().trim_start_matches(is_digit);
    let span = head.len()..text.len() - tail.len();
    let from = text[span.start..dots].trim().parse().ok()?;
    let to = text[after_dots..span.end].trim().parse().ok()?;
    if !expects_a_count(head) {
        return None;
    }
    Some(CountRange { span, from, to })
}

/// Whether the text ends as `poly(` or `degree=` does.
fn expects_a_count(head: &str) -> bool {
    let head = head.replace(char::is_whitespace, "").to_lowercase();
    signatures().any(|signature| match signature.params.first() {
        Some(first) if first.role.is_count() => {
            head.ends_with(&format!("{}(", signature.names[0]))
                || head.ends_with(&format!("{}=", first.name))
        }
        _ => false,
    })
}
