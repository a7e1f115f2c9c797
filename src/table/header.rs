//! Names and units from the lines above the data.

use super::cell::Class;
use super::dialect::{Delimiter, Dialect, Row};
use super::layout::Profile;
use super::records::{Place, Record, Records};
use super::{ReadOptions, time, unit, wording::excerpt};
use crate::error::WarningKind;
use crate::{Error, Result, Warning, text};
use std::{borrow::Cow, collections::HashSet};

pub(super) struct Heading {
    /// One for each column, as written: empty where there is none.
    pub names: Vec<String>,
    pub units: Vec<String>,
    /// How many columns the header accounts for.
    pub named_width: usize,
    pub line: Option<usize>,
    pub units_line: Option<usize>,
}

/// Whether a row has enough words to be a header rather than a title or a setting.
pub(super) fn could_name(row: &Row, profile: &Profile) -> bool {
    let width = profile.width() - profile.lead;
    let names = row.count(|class| class != Class::Blank);
    let (values, words) = profile.tally(row);
    let is_setting = row.record.cell(profile.lead).ends_with([':', '=']) && names == 2
        || values > 0 && width == 2 && row.line() > 1;
    let is_title = names == 1 && width > 1 && row.class(profile.lead) != Class::Blank;
    !is_setting
        && !is_title
        && (values == 0 || row.record.filled() == profile.width())
        && (names * 2 >= width || row.classes.len() >= profile.width() && words > 1)
}

pub(super) fn is_units(row: &Row, profile: &Profile) -> bool {
    let cells: Vec<_> = profile
        .value_columns()
        .map(|column| row.record.cell(column))
        .filter(|cell| !cell.is_empty())
        .collect();
    let likeness: f64 = cells.iter().map(|cell| unit::likeness(cell)).sum();
    // A 1 is the unit of a ratio.
    let has_values = cells
        .iter()
        .any(|&cell| cell != "1" && super::cell::is_value(cell));
    let only_ones = cells.iter().all(|&cell| cell == "1" || cell == "-") && cells.contains(&"1");
    !cells.is_empty() && !has_values && !only_ones && likeness * 2.0 >= cells.len() as f64
}

pub(super) fn read(
    above: &[Row],
    body: &[&Row],
    profile: &Profile,
    dialect: &Dialect,
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Heading> {
    let as_names = |row| recut(row, body, profile, dialect);
    let on_line = |flag: &str, line: usize| {
        let blank = || Error::usage(format!("--{flag} {line}: that line is blank or skipped"));
        above
            .iter()
            .find(|row| row.line() == line)
            .map(as_names)
            .ok_or_else(blank)
    };
    let near: Vec<_> = above
        .iter()
        .rev()
        .filter(|row| Some(row.line()) != options.units)
        .take(40)
        .map(as_names)
        .collect();
    let may_be_units = |row: &Row| options.units.is_none() && is_units(row, profile);
    let header = match options.header {
        Some(0) => None,
        Some(line) => Some(on_line("header", line)?),
        None => choose(&near, profile, dialect, may_be_units).cloned(),
    };
    let line = header.as_ref().map(Row::line);
    let units = match options.units {
        Some(1..) => options
            .units
            .map(|line| on_line("units", line))
            .transpose()?,
        _ => near
            .iter()
            .rev()
            .find(|row| {
                line.is_some_and(|line| row.line() > line)
                    && may_be_units(row)
                    && (!row.record.is_comment || row.classes.len() == profile.width())
            })
            .cloned(),
    };
    let cells = |row: &Option<Row>| -> Vec<String> {
        let cells = row
            .iter()
            .flat_map(|row| &row.record.cells[..row.record.filled()]);
        cells.map(|cell| text::printable(cell).into()).collect()
    };
    let (mut names, mut unit_cells) = (cells(&header), cells(&units));
    if let Some(header) = &header
        && header.classes.len() + 1 == profile.width()
        && let Some((column, name)) = unnamed_column(body, &names, profile, dialect)
    {
        let message = format!(
            "the header on line {} is one name short, so column {} is called '{name}'",
            header.line(),
            column + 1
        );
        warnings.push(Warning::new(WarningKind::Header, message));
        names.insert(column, name);
        unit_cells.insert(column.min(unit_cells.len()), String::new());
    }
    let named_width = names
        .len()
        .max(header.as_ref().map_or(0, |header| header.classes.len()));
    let width = names.len().max(profile.width()).max(1);
    if options.header.is_none() {
        warnings.extend(doubt(
            header.as_ref(),
            named_width,
            body[0].line(),
            profile,
            dialect,
        ));
    }
    names.resize(width, String::new());
    unit_cells.resize(width, String::new());
    Ok(Heading {
        names,
        units: unit_cells,
        named_width,
        line,
        units_line: units.map(|row| row.line()),
    })
}

/// The fullest row of names among the lines of words next to the data. `near` runs upwards from it.
fn choose<'a, 'b>(
    near: &'b [Row<'a>],
    profile: &Profile,
    dialect: &Dialect,
    is_units: impl Fn(&Row) -> bool,
) -> Option<&'b Row<'a>> {
    let fits = |row: &Row| {
        // A sentence splits into any number of words, so it must match the columns.
        let slack = if row.record.is_comment { 0 } else { 1 };
        let is_prose = row.record.is_comment || dialect.delimiter == Delimiter::Blanks;
        could_name(row, profile)
            && (!is_prose || row.record.filled().abs_diff(profile.width()) <= slack)
    };
    let merit = |row: &Row| {
        let cells = row
            .record
            .cells
            .iter()
            .zip(&row.classes)
            .take(profile.width());
        let names: Vec<_> = cells.filter(|(_, class)| **class != Class::Blank).collect();
        let words = names.iter().filter(|(_, class)| !class.is_data()).count();
        let distinct = names
            .iter()
            .map(|(name, _)| name)
            .collect::<HashSet<_>>()
            .len();
        let trust = if is_units(row) {
            // Names such as T and V look like units too, but names come first.
            0.3 + 0.01 / row.line() as f64
        } else if dialect.delimiter == Delimiter::Blanks && row.record.filled() != profile.width() {
            0.4
        } else {
            1.0
        };
        (names.len() + words + distinct) as f64 * trust
    };
    let best = |comments: bool, depth: usize| {
        let mut block: Vec<&Row> = Vec::new();
        for row in near
            .iter()
            .filter(|row| row.record.is_comment == comments && row.record.filled() > 0)
            .take(depth)
        {
            // Once there are names, a blank line or a setting with a value ends the search.
            let has_names = block.iter().any(|below| fits(below) && !is_units(below));
            let is_apart = block
                .last()
                .is_some_and(|below| below.line() > row.line() + 1);
            let has_values = profile.tally(row).0 > 0;
            if has_names && (is_apart || has_values)
                || has_values && profile.width() == 2 && row.line() > 1
            {
                break;
            }
            block.push(row);
        }
        // Of equals, the last that `max_by` meets wins: the one nearest the data.
        block
            .into_iter()
            .rev()
            .filter(|row| fits(row))
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
    };
    let commented = best(true, 2).filter(|row| profile.tally(row).0 == 0);
    match (best(false, 5), commented) {
        (Some(plain), Some(commented))
            if commented.line() > plain.line() && merit(commented) > merit(plain) =>
        {
            Some(commented)
        }
        (plain, commented) => plain.or(commented),
    }
}

/// Cuts a line as a header would be: without its comment mark, and with names that hold blanks kept whole.
fn recut<'a>(row: &Row<'a>, body: &[&Row], profile: &Profile, dialect: &Dialect) -> Row<'a> {
    let mut line = row.record.raw;
    let mut row = row.clone();
    let with_cells = |cells: Vec<String>, row: &Row<'a>| {
        Row::new(
            Record {
                cells: cells.into_iter().map(Cow::Owned).collect(),
                ..row.record.clone()
            },
            &[],
        )
    };
    if let Some(prefix) = dialect.comment_prefix(line) {
        let plain = Dialect {
            delimiter: dialect.delimiter,
            comments: Vec::new(),
        };
        let cut = |line: &str| -> Vec<String> {
            let record = Records::new(line, Place::default(), &plain)
                .next()
                .unwrap_or_default();
            record.cells.into_iter().map(Cow::into_owned).collect()
        };
        let whole = cut(line);
        line = line.trim_start().trim_start_matches(prefix).trim_start();
        // The mark may be a name itself, as in `#,time` or `%RH,time`.
        let mark_is_name = whole.len() == body[0].classes.len()
            && dialect.delimiter != Delimiter::Blanks
            && whole
                .first()
                .is_some_and(|first| first == prefix || unit::is_known(first));
        row = with_cells(if mark_is_name { whole } else { cut(line) }, &row);
    }
    let by_blanks =
        dialect.delimiter == Delimiter::Blanks || row.record.is_comment && row.classes.len() == 1;
    if !by_blanks || row.classes.len() == profile.width() {
        return row;
    }
    let phrases = line
        .split('\t')
        .flat_map(|part| part.split("  "))
        .map(str::trim)
        .filter(|phrase| !phrase.is_empty());
    let cuts = [words_with_units(line), phrases.map(String::from).collect()];
    let matching = cuts
        .into_iter()
        .find(|cells| cells.len() == profile.width());
    matching.map(|cells| with_cells(cells, &row)).unwrap_or(row)
}

/// Splits at blanks, keeping `time (s)` and `time / s` whole.
fn words_with_units(line: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        let is_open = |name: &str| {
            name.ends_with(" /")
                || name.matches(['(', '[']).count() > name.matches([')', ']']).count()
        };
        match names.last_mut() {
            Some(name)
                if is_open(name)
                    || word == "/"
                    || word.starts_with(['(', '[']) && !name.starts_with(['(', '[']) =>
            {
                name.extend([" ", word]);
            }
            _ => names.push(word.into()),
        }
    }
    names
}

/// The column that a header one name short leaves out: the date of a timestamp cut in two, or R's row labels.
fn unnamed_column(
    body: &[&Row],
    names: &[String],
    profile: &Profile,
    dialect: &Dialect,
) -> Option<(usize, String)> {
    let first = &body[0].record;
    let is_stamp = |&column: &usize| {
        time::Stamp::parse(first.cell(column)).is_some()
            && time::clock(first.cell(column + 1)).is_some()
    };
    if let Some(column) = (0..names.len())
        .find(is_stamp)
        .filter(|_| dialect.delimiter == Delimiter::Blanks)
    {
        return Some((column, format!("{}_day", names[column])));
    }
    let counts = |from: usize| {
        body.iter()
            .zip(from..)
            .all(|(row, number)| row.record.cell(0) == number.to_string())
    };
    let is_quoted = body.iter().all(|row| row.record.raw.starts_with('"'));
    let is_labelled = !profile.holds_values(0) && profile.holds_values(profile.width() - 1);
    let labels_rows = is_quoted && (is_labelled || counts(1))
        || dialect.delimiter != Delimiter::COMMA
            && (is_labelled || body.len() > 1 && (counts(0) || counts(1)));
    labels_rows.then(|| (0, "row".into()))
}

/// Says so if the header was not plain to see.
fn doubt(
    header: Option<&Row>,
    named_width: usize,
    first_line: usize,
    profile: &Profile,
    dialect: &Dialect,
) -> Option<Warning> {
    let Some(header) = header else {
        let message = format!(
            "found no header, so the data start on line {first_line} and the columns are numbered; if a line holds names, set --header LINE"
        );
        return Some(Warning::new(WarningKind::Header, message));
    };
    let (line, shown) = (header.line(), excerpt(header.record.raw));
    if named_width < profile.width()
        || named_width > profile.width() && dialect.delimiter == Delimiter::Blanks
    {
        let message = format!(
            "line {line} has {named_width} names for {} columns, and they were matched from the left; if it is no header, use --header none",
            profile.width()
        );
        return Some(Warning::new(WarningKind::RaggedRow, message));
    }
    let reason = match profile.tally(header).0 {
        0 if header.record.is_comment => "it is a comment",
        0 => return None,
        _ => "it holds numbers",
    };
    let message = format!(
        "took the names from line {line} ({shown}), though {reason}; if it is no header, use --header none"
    );
    Some(Warning::new(WarningKind::Header, message))
}

/// A different name for every column. Repeats get a number that no other column has.
pub(super) fn distinct_names(written: &[String], warnings: &mut Vec<Warning>) -> Vec<String> {
    let mut taken: HashSet<String> = written.iter().cloned().collect();
    let mut uses = std::collections::HashMap::new();
    let mut renamed = Vec::new();
    let mut names = Vec::new();
    for (index, name) in written.iter().enumerate() {
        let count = uses
            .entry(name)
            .and_modify(|count| *count += 1)
            .or_insert(1);
        let (stem, first) = if name.is_empty() {
            ("column", index + 1)
        } else {
            (name.as_str(), *count)
        };
        if !name.is_empty() && first == 1 {
            names.push(name.clone());
            continue;
        }
        let free = (first..)
            .map(|number| format!("{stem}_{number}"))
            .find(|name| taken.insert(name.clone()));
        renamed.extend(free.clone().filter(|_| !name.is_empty()));
        names.extend(free);
    }
    if !renamed.is_empty() {
        let list = super::wording::name_list(renamed.iter().map(String::as_str), 8);
        warnings.push(Warning::new(
            WarningKind::Header,
            format!("some names are repeated; the later columns are called {list}"),
        ));
    }
    names
}
