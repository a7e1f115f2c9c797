//! The overview as a page of text.

use super::columns::{NAME_WIDTH, WIDTH, categories, kinds, short_name, signed, statistics};
use crate::command::typed_flags;
use crate::plot::Glyphs;
use crate::report::layout::filled;
use crate::study::Overview;
use crate::study::explore::Association;
use crate::table::{Kind, examples};
use crate::text::{counted, grouped, printable, without_middle};

const MOST_BLOCKS: usize = 8;
const MOST_PAIRS: usize = 5;
const MOST_ODDITIES: usize = 12;
const INDENT: &str = "  ";

pub fn text(overview: &Overview, glyphs: Glyphs) -> String {
    let sections = [
        Some(heading(overview)),
        blocks(overview),
        Some(kinds(overview, glyphs)),
        statistics(overview, Kind::Number),
        statistics(overview, Kind::Datetime),
        categories(overview),
        associations(overview, glyphs),
        oddities(overview),
        suggestion(overview),
    ];
    Vec::from_iter(sections.into_iter().flatten()).join("\n")
}

fn heading(overview: &Overview) -> String {
    let table = &overview.table;
    let rows = counted(table.rows(), "row");
    let columns = counted(table.columns().len(), "column");
    let mut text = format!("{}: {rows}, {columns}\n", printable(table.name()));
    if let Some(example) = table.name().strip_prefix('@').and_then(examples::find) {
        text += &paragraph("", &format!("Source: {}", example.credit));
    }
    text + &paragraph("", &table.origin().summary())
}

/// The file's tables, if it has several. The heading says which was read.
fn blocks(overview: &Overview) -> Option<String> {
    let blocks = overview.table.origin().blocks();
    let mut lines = String::new();
    for (number, block) in (1..=MOST_BLOCKS).zip(blocks) {
        let outline = format!("{number}: {}, {}", block.lines(), block.begins);
        lines += &paragraph(INDENT, &outline);
    }
    if blocks.len() > MOST_BLOCKS {
        lines += &rest_in_json(blocks.len() - MOST_BLOCKS);
    }
    (!lines.is_empty()).then(|| format!("Blocks, which --block chooses among\n{lines}"))
}

fn rest_in_json(count: usize) -> String {
    format!("{INDENT}and {} more, which --json lists\n", grouped(count))
}

fn associations(overview: &Overview, glyphs: Glyphs) -> Option<String> {
    let mut lines = String::new();
    for (pair, association) in overview.closest_pairs(MOST_PAIRS) {
        let [a, b] = pair.map(|index| short_name(&overview.table.columns()[index]));
        let measure = match association {
            Association::Correlation(_) => "",
            Association::Ratio(_) => " (correlation ratio)",
            Association::Contingency(_) => " (Cramer's V)",
        };
        let size = signed(association, glyphs);
        lines += &paragraph(INDENT, &format!("{size} {a} and {b}{measure}"));
    }
    (!lines.is_empty()).then(|| format!("Strongest associations\n{lines}"))
}

fn oddities(overview: &Overview) -> Option<String> {
    let table = &overview.table;
    let mut lines = String::new();
    for oddity in overview.oddities.iter().take(MOST_ODDITIES) {
        let mut place = format!("line {}", table.line_of(oddity.row));
        if let Some(index) = oddity.column {
            place += &format!(", {}", short_name(&table.columns()[index]));
        }
        lines += &paragraph(INDENT, &format!("{place}: {}", oddity.message));
    }
    if overview.oddities.len() > MOST_ODDITIES {
        lines += &rest_in_json(overview.oddities.len() - MOST_ODDITIES);
    }
    (!lines.is_empty()).then(|| format!("Oddities\n{lines}"))
}

/// The flags are never cut, so that they can be pasted.
fn suggestion(overview: &Overview) -> Option<String> {
    let suggested = overview.suggested()?;
    let short = |name: &str| without_middle(name, NAME_WIDTH);
    let inputs = Vec::from_iter(suggested.input_names().into_iter().map(short)).join(", ");
    let mut roles = format!("Suggested: {} against {inputs}", short(&suggested.y));
    if let Some(name) = &suggested.yerr {
        roles += &format!(", with error bars {}", short(name));
    }
    if let Some(name) = &suggested.group {
        roles += &format!(", by {}", short(name));
    }
    let flags = filled(typed_flags(&suggested.choices()), WIDTH - 2 * INDENT.len());
    let flags = flags.join(&format!(" \\\n{INDENT}"));
    Some(format!("{}{INDENT}{flags}\n", paragraph("", &roles)))
}

/// Filled to the width, with the lines after the first indented further.
fn paragraph(indent: &str, text: &str) -> String {
    let text = printable(text);
    let words = text.split(' ').map(String::from);
    let lines = filled(words, WIDTH - indent.len() - INDENT.len());
    format!("{indent}{}\n", lines.join(&format!("\n{indent}{INDENT}")))
}
