//! Everything that the top of a file says about how to read its rows.

use super::heading::{Heading, Top};
use super::profile::Profile;
use super::start::first_data_row;
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::table::notation::number::Quantity;
use crate::table::notation::{Class, Mark, MarkEvidence, cell};
use crate::table::options::{Delimiter, ReadOptions};
use crate::table::read::records::{Dialect, Grid, Position, Row, words};
use crate::text::{excerpt, line_list};
use std::collections::HashSet;
use std::ops::Range;

pub struct Layout {
    /// The first row of data.
    pub start: Position,
    pub heading: Heading,
    pub profile: Profile,
    /// A row with fewer is short.
    pub fewest_cells: usize,
    pub is_by_blanks: bool,
    /// The first cell of each line above the rows, by which a repeated preamble is known.
    pub preamble_labels: HashSet<String>,
    /// The words that rows of the sample hold in place of some of their values.
    pub stray_words: HashSet<String>,
    /// The bytes of a line that each column takes up, if blanks separate them and they line up.
    pub spans: Option<Vec<Range<usize>>>,
    pub decimal: Decimal,
    /// For each column, whether the sample has more in it than plain numbers and gaps.
    pub needs_text: Vec<bool>,
}

impl Layout {
    pub fn width(&self) -> usize {
        self.heading.names.len()
    }
}

/// What is known of the whole file's decimal mark.
#[derive(Clone, Copy)]
pub struct Decimal {
    /// The mark under which plain numbers are read.
    pub likely: Mark,
    /// The user or the sample has settled it.
    pub is_settled: bool,
}

/// Returns nothing if the sample has no rows of data.
pub fn find_layout(
    grid: &Grid,
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Layout>> {
    let dialect = grid.dialect();
    let sample = grid.sample(&options.na)?;
    let last_given = options.header.line().max(options.units.line()).unwrap_or(0);
    let floor = grid.window().floor.unwrap_or_default();
    let is_candidate = |row: &&Row| {
        !row.is_comment() && row.line_number() > last_given && row.record.position >= floor
    };
    let rows: Vec<&Row> = sample.iter().filter(is_candidate).collect();
    let profile = Profile::of(&rows);
    let Some(body @ [first, ..]) = rows.get(first_data_row(&rows, &profile, options)..) else {
        return Ok(None);
    };
    let above = &sample[..sample.partition_point(|row| row.line_number() < first.line_number())];
    let top = Top {
        above,
        body,
        profile: &profile,
        dialect,
    };
    let heading = top.heading(options, warnings)?;
    warnings.extend(skipped_lines(above, &heading));
    warnings.extend(struck_out_rows(above, &heading, dialect));

    let mut data = body.to_vec();
    data.retain(|row| profile.has_values(row));
    refuse_split_decimals(&data, &heading, dialect)?;
    let width = heading.names.len();
    let decimal = find_decimal(&data, dialect, options);
    let label = |row: &Row| row.cell(profile.first_column()).to_owned();
    Ok(Some(Layout {
        start: first.record.position,
        fewest_cells: heading.fewest_cells(profile.width()),
        is_by_blanks: dialect.is_by_blanks(),
        preamble_labels: above.iter().map(label).collect(),
        stray_words: stray_words(&data, &profile),
        spans: aligned_spans(&data, width, dialect),
        needs_text: needs_text(&data, width, decimal, dialect, options),
        decimal,
        heading,
        profile,
    }))
}

fn stray_words(data: &[&Row], profile: &Profile) -> HashSet<String> {
    let mut words = HashSet::new();
    for row in data.iter().filter(|row| row.width() >= profile.width()) {
        let columns = row.columns_of(Class::Text);
        let strays = columns.filter(|&column| profile.holds_values(column));
        words.extend(strays.map(|column| row.cell(column).to_owned()));
    }
    words
}

fn skipped_lines(above: &[Row], heading: &Heading) -> Option<Warning> {
    let is_used = |row: &Row| {
        let line = row.line_number();
        heading.name_lines.contains(&line) || heading.units_line == Some(line)
    };
    let skipped: Vec<&Row> = above
        .iter()
        .filter(|row| !row.is_comment() && !is_used(row))
        .collect();
    let shown = excerpt(&skipped.first()?.record.line);
    let lines: Vec<usize> = skipped.iter().map(|row| row.line_number()).collect();
    let message = Message::new(format!(
        "skipped {} above the data ({shown})",
        line_list(&lines)
    ))
    .when("if the table starts elsewhere")
    .remedy(Remedy::Choose(Setting::Header));
    Some(Warning::new(WarningKind::LinesSkipped, message))
}

/// Comments just above the first row that would fit the table.
fn struck_out_rows(above: &[Row], heading: &Heading, dialect: &Dialect) -> Option<Warning> {
    let hides_row =
        |row: &&Row| row.is_comment() && dialect.hides_row(&row.record.line, heading.names.len());
    let count = above.iter().rev().take_while(hides_row).count();
    let rows = &above[above.len() - count..];
    let shown = excerpt(&rows.first()?.record.line);
    let lines = line_list(&Vec::from_iter(rows.iter().map(Row::line_number)));
    let message = Message::new(format!("dropped the comments on {lines} ({shown})"))
        .when("to read them as rows")
        .remedy(Remedy::set(Setting::Comment, "none"));
    Some(Warning::new(WarningKind::RowsDropped, message))
}

/// `1,5,2,25` under `x,y` could be 1.5 and 2.25, and nothing says which commas are which.
fn refuse_split_decimals(data: &[&Row], heading: &Heading, dialect: &Dialect) -> Result<()> {
    if dialect.delimiter != Some(Delimiter::COMMA) || heading.line.is_none() {
        return Ok(());
    }
    let mut too_wide = data.to_vec();
    too_wide.retain(|row| row.filled() > heading.named_width);
    let ends_in_value = |row: &&Row| row.class(row.filled() - 1) == Class::Value;
    let mut cells = data.iter().flat_map(|row| &row.record.cells);
    let is_suspect = 2 * too_wide.len() > data.len()
        && too_wide.iter().all(ends_in_value)
        && !cells.any(|cell| cell.contains('.') && cell::is_number(cell));
    if !is_suspect {
        return Ok(());
    }
    let message = Message::new(format!(
        "line {} has {} cells under {} names, so commas may be both delimiter and decimal mark. \
         If they are, export the file with semicolons",
        too_wide[0].line_number(),
        too_wide[0].filled(),
        heading.named_width,
    ))
    .when("if every comma separates cells")
    .remedy(Remedy::set(Setting::Header, "none"));
    Err(Error::data(message))
}

fn find_decimal(data: &[&Row], dialect: &Dialect, options: &ReadOptions) -> Decimal {
    let mut evidence = MarkEvidence::default();
    for row in data {
        for column in 0..row.width() {
            let cell = row.record.written(column);
            evidence.add(Quantity::split(cell).map_or(cell, |quantity| quantity.number));
        }
    }
    let settled = options.decimal.or(evidence.mark());
    let has_commas = evidence.ambiguous.is_some_and(|cell| cell.contains(','));
    let otherwise = if has_commas && dialect.leaves_commas_free() {
        Mark::Comma
    } else {
        Mark::Point
    };
    Decimal {
        likely: settled.unwrap_or(otherwise),
        is_settled: settled.is_some(),
    }
}

/// Where the mark is in doubt, a number such as `1.234` is kept as text too, for its whole column
/// to settle.
fn needs_text(
    data: &[&Row],
    width: usize,
    decimal: Decimal,
    dialect: &Dialect,
    options: &ReadOptions,
) -> Vec<bool> {
    let may_be_comma =
        decimal.likely == Mark::Comma || dialect.delimiter == Some(Delimiter::SEMICOLON);
    let is_in_doubt = may_be_comma && !decimal.is_settled;
    let is_plain = |row: &Row, column: usize| {
        let cell = row.cell(column);
        match row.record.plain_number(column, decimal.likely) {
            Some(_) if cell::is_padded_code(cell) => false,
            Some(_) => !is_in_doubt || !cell.contains(['.', ',']),
            None => cell::is_missing(cell, &options.na),
        }
    };
    let needs_text = |column| !data.iter().all(|row| is_plain(row, column));
    (0..width).map(needs_text).collect()
}

fn aligned_spans(data: &[&Row], width: usize, dialect: &Dialect) -> Option<Vec<Range<usize>>> {
    if !dialect.is_by_blanks() {
        return None;
    }
    let mut full_rows = data.iter().filter(|row| row.width() == width);
    let first = words(&full_rows.next()?.record.line);
    let mut spans: Vec<Range<usize>> = first.map(|word| word.start..word.end()).collect();
    for row in full_rows {
        for (span, word) in spans.iter_mut().zip(words(&row.record.line)) {
            *span = span.start.min(word.start)..span.end.max(word.end());
        }
    }
    let are_apart = spans.is_sorted_by(|left, right| left.end < right.start);
    are_apart.then_some(spans)
}
