//! Lines, names and cells, cut to a length that suits a message.

use super::number::grouped;
use super::safe::printable;

const MOST_RUNS_OF_LINES: usize = 5;
const LONGEST_EXCERPT: usize = 40;

/// `line 3`, `lines 3 and 7–9`, `lines 1, 3, 5, 7, 9 and 12 more`. The lines are in increasing
/// order.
pub fn line_list(lines: &[usize]) -> String {
    let mut parts = Vec::new();
    let mut unlisted = lines.len();
    for run in lines.chunk_by(|a, b| a + 1 == *b).take(MOST_RUNS_OF_LINES) {
        unlisted -= run.len();
        parts.push(match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        });
    }
    if unlisted > 0 {
        parts.push(format!("{} more", grouped(unlisted)));
    }
    match &parts[..] {
        [] => "no lines".into(),
        [line] if lines.len() == 1 => format!("line {line}"),
        [run] => format!("lines {run}"),
        [most @ .., last] => format!("lines {} and {last}", most.join(", ")),
    }
}

/// The first `most` names, in quotes.
pub fn name_list<'a>(names: impl ExactSizeIterator<Item = &'a str>, most: usize) -> String {
    let unlisted = names.len().saturating_sub(most);
    let quoted: Vec<String> = names
        .take(most)
        .map(|name| format!("'{}'", printable(name)))
        .collect();
    let list = quoted.join(", ");
    if unlisted > 0 {
        format!("{list} and {} more", grouped(unlisted))
    } else {
        list
    }
}

/// The start of a cell or a line, in quotes.
pub fn excerpt(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => format!("'{}…'", printable(&text[..end])),
        None => format!("'{}'", printable(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_listed_in_runs() {
        assert_eq!(line_list(&[3]), "line 3");
        assert_eq!(line_list(&[3, 4]), "lines 3–4");
        assert_eq!(
            line_list(&[1, 3, 7, 8, 9, 11, 13, 15, 17]),
            "lines 1, 3, 7–9, 11, 13 and 2 more"
        );
    }

    #[test]
    fn long_lists_and_cells_are_cut() {
        assert_eq!(
            name_list(["a", "b", "c"].into_iter(), 2),
            "'a', 'b' and 1 more"
        );
        assert_eq!(excerpt(&"é".repeat(41)), format!("'{}…'", "é".repeat(40)));
    }
}
