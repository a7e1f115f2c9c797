//! Lines, names and cells as they appear in messages and in written files.

use crate::text;
use std::borrow::Cow;

/// `line 3`, `lines 3 and 7–9`, `lines 1, 3, 5, 7, 9 and 12 more`. The lines are in increasing order.
pub(crate) fn line_list(lines: &[usize]) -> String {
    let runs: Vec<_> = lines.chunk_by(|a, b| a + 1 == *b).take(5).collect();
    let rest = lines.len() - runs.iter().map(|run| run.len()).sum::<usize>();
    let mut parts: Vec<_> = (runs.iter())
        .map(|run| match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        })
        .collect();
    if rest > 0 {
        parts.push(format!("{} more", text::grouped(rest)));
    }
    match &parts[..] {
        [] => "no lines".into(),
        [only] => format!("line{} {only}", if lines.len() == 1 { "" } else { "s" }),
        [most @ .., last] => format!("lines {} and {last}", most.join(", ")),
    }
}

/// Text that cannot become a spreadsheet formula or carry control characters. Quoting is the CSV writer's job.
pub(crate) fn csv_safe(cell: &str) -> Cow<'_, str> {
    let shown = text::printable(cell);
    if shown.trim_start().starts_with(['=', '+', '-', '@'])
        && !shown.parse().is_ok_and(f64::is_finite)
    {
        Cow::Owned(format!("'{shown}"))
    } else {
        shown
    }
}

/// The first `most` names, in quotes.
pub(super) fn name_list<'a>(names: impl ExactSizeIterator<Item = &'a str>, most: usize) -> String {
    let rest = names.len().saturating_sub(most);
    let list = names
        .take(most)
        .map(|name| format!("'{}'", text::printable(name)))
        .collect::<Vec<_>>()
        .join(", ");
    if rest > 0 {
        format!("{list} and {} more", text::grouped(rest))
    } else {
        list
    }
}

/// The start of a cell or a line, in quotes.
pub(super) fn excerpt(cell: &str) -> String {
    let start: String = cell.trim().chars().take(40).collect();
    format!(
        "'{}{}'",
        text::printable(&start),
        if start.len() < cell.trim().len() {
            "…"
        } else {
            ""
        }
    )
}
