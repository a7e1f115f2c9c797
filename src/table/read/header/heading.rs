//! Names and units from the lines above the data.

use super::choose::Judge;
use super::names::{Gathered, join_two_lines, labels_of_plot, listed_in_preamble};
use super::profile::Profile;
use super::recut::recut;
use super::time_base::TimeBase;
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::table::notation::{Stamp, parse_clock};
use crate::table::options::{LineChoice, ReadOptions};
use crate::table::read::records::{Dialect, Row};
use crate::text::{exact, excerpt, line_list, printable};

/// Lines farther above the data than this are not looked at.
const NEAR_LINES: usize = 40;
/// A last column of one of these names has a cell only on the rows that need one.
const REMARKS: [&str; 6] = ["comment", "comments", "note", "notes", "remark", "remarks"];

pub struct Heading {
    /// One for each column, as written: empty where there is none.
    pub names: Vec<String>,
    pub units: Vec<String>,
    /// How many columns the header accounts for.
    pub named_width: usize,
    pub line: Option<usize>,
    pub units_line: Option<usize>,
    /// Every line that gave names.
    pub name_lines: Vec<usize>,
    pub time_base: Option<TimeBase>,
}

impl Heading {
    /// How many cells a row must have, where typical rows have `usual`.
    pub fn fewest_cells(&self, usual: usize) -> usize {
        let is_remark = |name: &String| REMARKS.contains(&name.to_lowercase().as_str());
        match self.names.split_last() {
            Some((last, others)) if is_remark(last) && others.len() == usual => usual,
            _ => self.names.len(),
        }
    }

    fn take_names(&mut self, gathered: Gathered) -> Warning {
        self.names = Vec::from_iter(gathered.names.iter().map(|name| printable(name).into()));
        self.named_width = self.named_width.max(self.names.len());
        self.line = gathered.lines.first().copied();
        self.name_lines = gathered.lines;
        let statement = format!("took the names from {}", line_list(&self.name_lines));
        let message = Message::new(statement)
            .when("if one line holds them")
            .remedy(Remedy::Choose(Setting::Header));
        Warning::new(WarningKind::Header, message)
    }

    /// Takes a start and a step that stand to the right of `width` columns.
    fn take_time_base(&mut self, width: usize) -> Option<Warning> {
        let base = TimeBase::find(self.names.get(width..)?, self.units.get(width..)?)?;
        self.names.truncate(width);
        self.units.truncate(width);
        self.time_base = Some(base);
        let message = format!(
            "made a column of times from the start {} and the step {} on line {}",
            exact(base.start),
            exact(base.step),
            self.units_line?
        );
        Some(Warning::new(WarningKind::Header, message))
    }
}

/// The sample, cut at the first row of data.
pub struct Top<'a> {
    /// Comments included.
    pub above: &'a [Row<'a>],
    /// At least one row, and no comments.
    pub body: &'a [&'a Row<'a>],
    pub profile: &'a Profile,
    pub dialect: &'a Dialect,
}

impl<'a> Top<'a> {
    pub fn heading(&self, options: &ReadOptions, warnings: &mut Vec<Warning>) -> Result<Heading> {
        let upwards = self.above.iter().rev();
        let near: Vec<Row> = upwards
            .filter(|row| Some(row.line_number()) != options.units.line())
            .take(NEAR_LINES)
            .map(|row| self.as_names(row))
            .collect();
        let (header, units) = self.header_and_units(&near, options)?;
        let mut heading = Heading {
            names: filled_cells(header.as_ref()),
            units: filled_cells(units.as_ref()),
            named_width: header.as_ref().map_or(0, Row::width),
            line: header.as_ref().map(Row::line_number),
            units_line: units.as_ref().map(Row::line_number),
            name_lines: Vec::from_iter(header.as_ref().map(Row::line_number)),
            time_base: None,
        };
        // One of a plot's commands may have as many words as there are columns.
        let plot_labels = labels_of_plot(self.above, self.profile.width())
            .filter(|_| header.as_ref().is_none_or(Row::is_comment));
        let gathered = match &header {
            _ if !options.header.is_guess() => None,
            _ if plot_labels.is_some() => plot_labels,
            Some(header) => {
                let listed = listed_in_preamble(self.above, self.profile.width());
                let holds_header = |list: &Gathered| list.lines.contains(&header.line_number());
                listed.filter(holds_header).or_else(|| {
                    join_two_lines(header, &near, self.body[0], self.profile, self.dialect)
                })
            }
            None => listed_in_preamble(self.above, self.profile.width()),
        };
        match (gathered, &header) {
            (Some(gathered), _) => warnings.push(heading.take_names(gathered)),
            (None, Some(header)) => {
                warnings.extend(self.name_left_out_column(header, &mut heading));
                if options.header.is_guess() {
                    warnings.extend(self.doubt(header, heading.named_width));
                }
            }
            (None, None) => warnings.extend(options.header.is_guess().then(|| self.no_header())),
        }
        if options.header.is_guess() && !options.transpose && heading.line.is_none() {
            warnings.extend(self.doubt_series_in_rows());
        }
        warnings.extend(heading.take_time_base(self.profile.width()));
        let width = heading.names.len().max(self.profile.width()).max(1);
        heading.names.resize(width, String::new());
        heading.units.resize(width, String::new());
        Ok(heading)
    }

    fn header_and_units(
        &self,
        near: &[Row<'a>],
        options: &ReadOptions,
    ) -> Result<(Option<Row<'a>>, Option<Row<'a>>)> {
        let judge = Judge {
            profile: self.profile,
            dialect: self.dialect,
            options,
        };
        let header = match options.header {
            LineChoice::Line(line) => Some(self.given_line(Setting::Header, line)?),
            LineChoice::Guess => judge.header(near).cloned(),
            LineChoice::Absent => None,
        };
        let units = match (options.units, &header) {
            (LineChoice::Line(line), _) => Some(self.given_line(Setting::Units, line)?),
            (LineChoice::Guess, Some(header)) => judge.units(near, header).cloned(),
            _ => None,
        };
        Ok((header, units))
    }

    fn as_names(&self, row: &Row<'a>) -> Row<'a> {
        recut(row, self.body[0], self.profile, self.dialect)
    }

    fn given_line(&self, setting: Setting, line: usize) -> Result<Row<'a>> {
        match self.above.iter().find(|row| row.line_number() == line) {
            Some(row) => Ok(self.as_names(row)),
            None => Err(Error::usage(format!(
                "line {line} is blank or skipped, so it cannot be {}",
                setting.noun()
            ))),
        }
    }

    /// Mends a header that is one name short, where it is clear which.
    fn name_left_out_column(&self, header: &Row, heading: &mut Heading) -> Option<Warning> {
        if header.width() + 1 != self.profile.width() {
            return None;
        }
        let (column, name) = match self.split_timestamp(heading.names.len()) {
            Some(column) => (column, format!("{}_day", heading.names[column])),
            None if self.has_row_labels() => (0, "row".into()),
            None => return None,
        };
        let message = format!(
            "the header on line {} is one name short, so column {} is called '{name}'",
            header.line_number(),
            column + 1
        );
        heading.names.insert(column, name);
        heading
            .units
            .insert(column.min(heading.units.len()), String::new());
        heading.named_width = heading.named_width.max(heading.names.len());
        Some(Warning::new(WarningKind::Header, message))
    }

    /// The column of the date, where blanks have cut a timestamp in two.
    fn split_timestamp(&self, columns: usize) -> Option<usize> {
        if !self.dialect.is_by_blanks() {
            return None;
        }
        let row = self.body[0];
        (0..columns).find(|&column| {
            Stamp::parse(row.cell(column)).is_some() && parse_clock(row.cell(column + 1)).is_some()
        })
    }

    /// R writes a label or a number before each row, and no name above them.
    fn has_row_labels(&self) -> bool {
        let counts_from = |start: usize| {
            let mut numbered = self.body.iter().zip(start..);
            numbered.all(|(row, number)| row.cell(0) == number.to_string())
        };
        let last_column = self.profile.width() - 1;
        let is_labelled = !self.profile.holds_values(0) && self.profile.holds_values(last_column);
        let is_quoted = self.body.iter().all(|row| row.record.line.starts_with('"'));
        if is_quoted && (is_labelled || counts_from(1)) {
            return true;
        }
        // Between commas, the extra cell may be the decimals of a number.
        let is_numbered = self.body.len() > 1 && (counts_from(0) || counts_from(1));
        self.dialect.leaves_commas_free() && (is_labelled || is_numbered)
    }

    fn no_header(&self) -> Warning {
        let message = Message::new(format!(
            "found no header, so the data start on line {} and the columns are numbered",
            self.body[0].line_number()
        ))
        .when("if a line holds names")
        .remedy(Remedy::Choose(Setting::Header));
        Warning::new(WarningKind::Header, message)
    }

    /// Each row is a name and then values, and there are more of those than rows.
    fn doubt_series_in_rows(&self) -> Option<Warning> {
        let values = self.profile.value_columns().count();
        let is_turned = values > self.body.len()
            && values + 1 == self.profile.used_width()
            && !self.profile.starts_with_value();
        let message = Message::new("the rows start with names, and are longer than the columns")
            .when("if each row is a series")
            .remedy(Remedy::Enable(Setting::Transpose));
        is_turned.then(|| Warning::new(WarningKind::Header, message))
    }

    /// Says so if the header was not plain to see.
    fn doubt(&self, header: &Row, names: usize) -> Option<Warning> {
        let warning = |kind, statement: String| {
            let message = Message::new(statement)
                .when("if it is no header")
                .remedy(Remedy::set(Setting::Header, "none"));
            Warning::new(kind, message)
        };
        let line = header.line_number();
        let columns = self.profile.width();
        if names < columns || names > columns && self.dialect.is_by_blanks() {
            let statement = format!(
                "line {line} has {names} names for {columns} columns, \
                 and they were matched from the left"
            );
            return Some(warning(WarningKind::RaggedRow, statement));
        }
        let reason = if self.profile.has_values(header) {
            "it holds numbers"
        } else if header.is_comment() {
            "it is a comment"
        } else {
            return None;
        };
        let shown = excerpt(&header.record.line);
        let statement = format!("took the names from line {line} ({shown}), though {reason}");
        Some(warning(WarningKind::Header, statement))
    }
}

fn filled_cells(row: Option<&Row>) -> Vec<String> {
    let cells = row.map_or(&[][..], |row| &row.record.cells[..row.filled()]);
    cells.iter().map(|cell| printable(cell).into()).collect()
}
