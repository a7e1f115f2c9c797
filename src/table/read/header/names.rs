//! Names that do not stand on one line: those that span two, and those that a preamble lists.

use super::profile::Profile;
use super::recut::placed_by_position;
use super::shape::{is_setting, is_units};
use crate::table::notation::{Class, unit};
use crate::table::read::records::{Dialect, Row};
use std::collections::{BTreeMap, HashSet};

/// A word of this many letters, with a capital, is part of a name and not a unit.
const SHORTEST_NAME_WORD: usize = 3;

/// Names, and the lines that they were taken from.
pub struct Gathered {
    pub names: Vec<String>,
    pub lines: Vec<usize>,
}

/// Joins the header to the line next to it, where neither names every column by itself. `near`
/// holds the lines above the data.
pub fn join_two_lines(
    header: &Row,
    near: &[Row],
    first_data: &Row,
    profile: &Profile,
    dialect: &Dialect,
) -> Option<Gathered> {
    let half_on = |line: usize| {
        let row = near.iter().find(|row| row.line_number() == line)?;
        let row = if dialect.is_by_blanks() && row.width() != profile.width() {
            placed_by_position(row, first_data)?
        } else {
            row.clone()
        };
        let is_words = row.count(Class::Text) > 1 && !row.has_data() && !is_setting(&row);
        let is_half = is_words
            && row.is_comment() == header.is_comment()
            && row.filled() <= header.filled().max(profile.width())
            && !is_units(&row, profile);
        is_half.then_some(row)
    };
    let line = header.line_number();
    let is_whole = tells_columns_apart(&cells_of(header), profile);
    if let Some(lower) = half_on(line + 1)
        && (!is_whole || continues_names(&lower, profile))
    {
        return joined(header, &lower, profile);
    }
    let upper = half_on(line - 1).filter(|_| !is_whole)?;
    joined(&upper, header, profile)
}

fn cells_of(row: &Row) -> Vec<String> {
    row.record.cells.iter().map(ToString::to_string).collect()
}

/// The first column may go unnamed, as row labels do.
fn tells_columns_apart(names: &[String], profile: &Profile) -> bool {
    let mut seen = HashSet::new();
    profile.value_columns().all(|column| {
        let name = names.get(column).map_or("", String::as_str);
        seen.insert(name) && (column == 0 || !name.is_empty())
    })
}

/// Words with capitals, under only some of the names.
fn continues_names(lower: &Row, profile: &Profile) -> bool {
    let is_name_word = |column| {
        let cell = lower.cell(column);
        let letters = cell.chars().take_while(|c| c.is_alphabetic()).count();
        cell.starts_with(char::is_uppercase) && letters >= SHORTEST_NAME_WORD
    };
    let mut columns = profile.value_columns();
    columns.any(|column| lower.cell(column).is_empty())
        && lower.columns_of(Class::Text).all(is_name_word)
}

/// An upper name spans the empty cells on its right where the lower names repeat, as a merged cell
/// does.
fn joined(upper: &Row, lower: &Row, profile: &Profile) -> Option<Gathered> {
    let width = upper.filled().max(lower.filled());
    let mut uses = BTreeMap::new();
    for column in 0..width {
        *uses.entry(lower.cell(column)).or_insert(0) += 1;
    }
    let mut spanning = "";
    let mut names = Vec::new();
    for column in 0..width {
        let end = lower.cell(column);
        let repeats = !end.is_empty() && uses[end] > 1;
        if !upper.cell(column).is_empty() || !repeats {
            spanning = upper.cell(column);
        }
        names.push(if spanning == end {
            end.to_owned()
        } else {
            format!("{spanning} {end}").trim().to_owned()
        });
    }
    tells_columns_apart(&names, profile).then(|| Gathered {
        names,
        lines: vec![upper.line_number(), lower.line_number()],
    })
}

/// Lines such as `Column 1: time` and `Column 2: mass`, one for each of `width` columns.
pub fn listed_in_preamble(above: &[Row], width: usize) -> Option<Gathered> {
    let mut lists: BTreeMap<&str, Gathered> = BTreeMap::new();
    for row in above {
        let Some((key, number, name)) = numbered_entry(&row.record.line) else {
            continue;
        };
        let list = lists.entry(key).or_insert(Gathered {
            names: Vec::new(),
            lines: Vec::new(),
        });
        if number == list.names.len() + 1 {
            list.names.push(name.into());
            list.lines.push(row.line_number());
        }
    }
    let mut fitting = lists.into_values().filter(|list| list.names.len() == width);
    fitting
        .next()
        .filter(|_| width > 1 && fitting.next().is_none())
}

/// `("Column", 2, "mass")` for `# Column 2: mass`.
fn numbered_entry(line: &str) -> Option<(&str, usize, &str)> {
    let separates = |c: char| c.is_whitespace() || ":=,;\"".contains(c);
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (key, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic())?);
    let rest = rest.trim_start_matches([' ', '_']);
    let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let name = rest.strip_prefix(separates)?.trim_matches(separates);
    let is_entry = !key.is_empty() && name.starts_with(char::is_alphabetic);
    is_entry.then_some((key, number.parse().ok()?, name))
}

/// The commands of a Grace plot, as in an `.xvg` file: `@ xaxis label "Time"` names the first of `width` columns, and
/// `@ s0 legend "Heat"` the next. The label of the y axis may be their unit, or the name of the only one.
pub fn labels_of_plot(above: &[Row], width: usize) -> Option<Gathered> {
    let find = |wanted: &str| {
        above.iter().find_map(|row| {
            let (command, quoted) = row.record.line.strip_prefix('@')?.split_once('"')?;
            let text = quoted.trim_end().strip_suffix('"')?;
            let is_wanted = command.split_whitespace().eq(wanted.split(' '));
            is_wanted.then_some((row.line_number(), text))
        })
    };
    let y_axis = find("yaxis label");
    let is_one_unit = |text: &&str| unit::bare(text).len() < text.len() && !text.contains(',');
    let unit = y_axis.map(|(_, text)| text).filter(is_one_unit);
    let (x_line, x_name) = find("xaxis label")?;
    let mut lines = vec![x_line];
    let mut names = vec![x_name.to_owned()];
    for series in 0..width.checked_sub(1)? {
        let legend = find(&format!("s{series} legend"));
        let (line, name) = legend.or(y_axis.filter(|_| width == 2))?;
        lines.push(line);
        names.push(match unit {
            Some(unit) if legend.is_some() => format!("{name} {unit}"),
            _ => name.to_owned(),
        });
    }
    lines.sort_unstable();
    Some(Gathered { names, lines })
}
