//! Text from a file, made harmless to a terminal or a spreadsheet.

use std::borrow::Cow;

/// Replaces what could steer a terminal or reorder a line: control and bidirectional characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return Cow::Borrowed(text);
    }
    let replaced = text.chars().map(|c| match c {
        '\t' | '\n' | '\r' => ' ',
        c if steers_terminal(c) => '?',
        c => c,
    });
    Cow::Owned(replaced.collect())
}

fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Printable text that cannot become a spreadsheet formula. Quoting is the CSV writer's job.
pub fn csv_safe(cell: &str) -> Cow<'_, str> {
    let shown = printable(cell);
    let starts_formula = shown.trim_start().starts_with(['=', '+', '-', '@']);
    if starts_formula && !shown.parse().is_ok_and(f64::is_finite) {
        Cow::Owned(format!("'{shown}"))
    } else {
        shown
    }
}

/// Why the system refused, as a clause: `permission denied`.
pub fn system_reason(error: &std::io::Error) -> String {
    let described = error.to_string().to_lowercase();
    let reason = described.split(" (os error").next();
    reason.unwrap_or_default().into()
}

/// In double quotes, if it has a comma or a quote of its own.
pub fn csv_quoted(cell: &str) -> Cow<'_, str> {
    if cell.contains([',', '"']) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_steer_the_terminal() {
        assert_eq!(printable("a\u{1b}[31m\tb\u{202e}"), "a?[31m b?");
    }

    #[test]
    fn a_cell_cannot_become_a_formula() {
        assert_eq!(csv_safe("=1+1"), "'=1+1");
        assert_eq!(csv_safe("\t@x"), "' @x");
        assert_eq!(csv_safe("-1.5"), "-1.5");
        assert_eq!(csv_safe("a\u{1b}b"), "a?b");
    }
}
