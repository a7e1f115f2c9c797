//! Cutting a file into paragraphs: runs of lines that hold values, each with the words above it.

use crate::table::notation::Class;
use crate::table::notation::number::Quantity;
use crate::table::options::{Delimiter, ReadOptions};
use crate::table::read::header::{
    has_units_in, is_header_of_years, is_setting, names_between_blanks, names_flush_with,
    uncommented,
};
use crate::table::read::records::{Extent, Grid, Position, Record, Row, looks_numeric, words};
use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};

/// Names and units are sought in this many lines of words above the rows.
const HEADING_LINES: usize = 4;
/// In lines.
pub const NAMES_AND_UNITS: usize = 2;
/// After this many rows of one shape, a glance at one cell tells that a row is another.
const ROWS_STUDIED: usize = 32;

/// What some rows have in common.
#[derive(Clone)]
pub struct Shape {
    /// Empty ones included.
    pub cells: usize,
    /// Up to the last cell that any of the rows fills.
    pub filled: usize,
    /// They start with a word, not a value.
    pub is_labelled: bool,
    pub is_by_blanks: bool,
    /// Those of the row that has the most values.
    pub value_columns: Vec<usize>,
    pub rows: usize,
    /// Those that have words where the rows above have values, or values where they have none.
    worded_rows: usize,
}

pub struct Paragraph<'a> {
    /// The lines above its rows that could name their columns.
    pub names: Vec<Row<'a>>,
    /// The cells of the last comment above its rows, if they could name its columns.
    pub commented_names: Option<Vec<String>>,
    /// The most cells that a line of words above it fills.
    pub widest_lead: usize,
    /// A blank line lies between it and the paragraph above.
    pub is_apart: bool,
    /// Words or comments do.
    pub is_titled: bool,
    /// Its lines, and the words just above them, that are neither names nor rows of its shape.
    pub odd_lines: usize,
    pub first: Row<'a>,
    pub last_line: usize,
    /// The first cell of its last row.
    pub last_key: Cow<'a, str>,
    /// Where the next line starts.
    pub end: Position,
    /// That of the rows that hold most of its values.
    pub shape: Shape,
}

/// A row, and whether it was cut at blanks.
struct Line<'a> {
    row: Row<'a>,
    is_by_blanks: bool,
}

/// What has been met since the last paragraph.
#[derive(Default)]
struct Lead<'a> {
    lines: VecDeque<Line<'a>>,
    widest: usize,
    has_blank: bool,
    /// The last one.
    comment: Option<Row<'a>>,
}

/// The rows of a paragraph so far.
struct Run<'a> {
    first: Row<'a>,
    last_line: usize,
    last_key: Cow<'a, str>,
    /// The latest row's comes last.
    shapes: Vec<Shape>,
}

/// Hands each paragraph to `take`, from the top down.
pub fn each_paragraph<'a>(
    grid: &'a Grid,
    extent: Extent,
    options: &ReadOptions,
    take: &mut dyn FnMut(Paragraph<'a>),
) {
    let mut lead = Lead::default();
    let mut run: Option<Run> = None;
    for record in grid.records(extent) {
        if run.as_mut().is_some_and(|run| run.add_at_a_glance(&record)) {
            continue;
        }
        let position = record.position;
        let line = Line::new(record, grid, options);
        if line.is_row(run.as_ref()) {
            run.get_or_insert_with(|| Run::starting_with(&line))
                .add(&line);
            continue;
        }
        if let Some(run) = run.take() {
            take(run.into_paragraph(std::mem::take(&mut lead), position, grid));
        }
        lead.add(line);
    }
    if let Some(run) = run {
        take(run.into_paragraph(lead, Position::END, grid));
    }
}

impl Paragraph<'_> {
    /// The index among `names` of the header: the line above the units, or else the last. Those above it may be settings.
    pub fn header(&self) -> usize {
        let is_units = |row: &Row| has_units_in(row, self.shape.value_columns.iter().copied());
        let units = self.names.iter().rposition(is_units);
        let below_header = units.filter(|&index| index > 0).unwrap_or(self.names.len());
        below_header.saturating_sub(1)
    }
}

impl<'a> Line<'a> {
    /// A line without the file's delimiter may belong to a table between blanks.
    fn new(record: Record<'a>, grid: &Grid, options: &ReadOptions) -> Self {
        let row = Row::new(record, &options.na);
        let dialect = grid.dialect();
        let has_mark = matches!(dialect.delimiter, Some(Delimiter::Byte(_)));
        if has_mark && options.delimiter.is_none() && row.width() == 1 {
            let cells: Vec<String> = words(&row.record.line)
                .map(|word| word.text.into())
                .collect();
            if cells.len() > 1 {
                return Self {
                    row: row.with_cells(cells),
                    is_by_blanks: true,
                };
            }
        }
        Self {
            row,
            is_by_blanks: dialect.is_by_blanks(),
        }
    }

    fn is_row(&self, run: Option<&Run>) -> bool {
        let row = &self.row;
        if row.is_comment() || !row.has_data() {
            return false;
        }
        let is_like_the_last = run
            .and_then(|run| run.shapes.last())
            .is_some_and(|shape| shape.is_of(self) && shape.has_values_in(&row.record));
        is_like_the_last || !(self.is_by_blanks && row.is_wordy())
    }

    /// Whether it has a name for each column of values.
    fn names(&self, shape: &Shape, first: &Row) -> Option<Row<'a>> {
        if self.is_by_blanks != shape.is_by_blanks {
            return None;
        }
        let mut row = self.row.clone();
        if self.is_by_blanks && row.width() != shape.cells {
            let names = names_between_blanks(&row.record.line, shape.cells)
                .or_else(|| names_flush_with(&row, first))?;
            row = row.with_cells(names);
        }
        let is_named = |&column: &usize| match row.class(column) {
            Class::Text => true,
            Class::Blank => column == 0,
            Class::Gap | Class::Value | Class::Quantity => false,
        };
        let distinct: HashSet<&str> = row
            .columns_of(Class::Text)
            .map(|column| row.cell(column))
            .collect();
        // One more name may stand above a column that is not in use.
        let fits = distinct.len() > 1
            && row.filled() <= shape.cells + 1
            && shape.value_columns.iter().all(is_named);
        fits.then_some(row)
    }
}

impl Shape {
    fn is_of(&self, line: &Line) -> bool {
        self.cells == line.row.width()
            && self.is_labelled == line.row.starts_with_text()
            && self.is_by_blanks == line.is_by_blanks
    }

    fn has_values_in(&self, record: &Record) -> bool {
        let mut columns = self.value_columns.iter();
        columns.all(|&column| looks_numeric(record.cell(column)))
    }
}

impl<'a> Lead<'a> {
    fn add(&mut self, line: Line<'a>) {
        let row = &line.row;
        if row.is_comment() {
            self.comment = Some(line.row);
        } else if row.filled() == 0 {
            self.has_blank = true;
        } else if row.has_text() && !row.record.is_rule() {
            if !line.is_by_blanks {
                self.widest = self.widest.max(row.filled());
            }
            if self.lines.len() == HEADING_LINES {
                self.lines.pop_front();
            }
            self.lines.push_back(line);
        }
    }
}

impl<'a> Run<'a> {
    fn starting_with(line: &Line<'a>) -> Self {
        Self {
            first: line.row.clone(),
            last_line: line.row.line_number(),
            last_key: Cow::default(),
            shapes: Vec::new(),
        }
    }

    fn add_at_a_glance(&mut self, record: &Record<'a>) -> bool {
        let Some(shape) = self.shapes.last_mut() else {
            return false;
        };
        let is_another = shape.rows >= ROWS_STUDIED
            && shape.cells == record.cells.len()
            && shape.has_values_in(record);
        if is_another {
            shape.rows += 1;
            self.end_at(record);
        }
        is_another
    }

    fn add(&mut self, line: &Line<'a>) {
        let row = &line.row;
        let mut shape = match self.shapes.iter().rposition(|shape| shape.is_of(line)) {
            Some(index) => self.shapes.remove(index),
            None => Shape {
                cells: row.width(),
                filled: 0,
                is_labelled: row.starts_with_text(),
                is_by_blanks: line.is_by_blanks,
                value_columns: Vec::new(),
                rows: 0,
                worded_rows: 0,
            },
        };
        let value_columns: Vec<usize> = (0..row.width())
            .filter(|&column| row.class(column).is_data())
            .collect();
        let is_word = |&column: &usize| row.class(column) == Class::Text;
        let has_new_values = shape.rows > 0 && value_columns.len() > shape.value_columns.len();
        if has_new_values || shape.value_columns.iter().any(is_word) {
            shape.worded_rows += 1;
        }
        if value_columns.len() >= shape.value_columns.len() {
            shape.value_columns = value_columns;
        }
        shape.filled = shape.filled.max(row.filled());
        shape.rows += 1;
        self.shapes.push(shape);
        self.end_at(&row.record);
    }

    fn end_at(&mut self, record: &Record<'a>) {
        self.last_line = record.position.line;
        self.last_key = record.cells.first().cloned().unwrap_or_default();
    }

    fn into_paragraph(mut self, lead: Lead<'a>, end: Position, grid: &Grid) -> Paragraph<'a> {
        self.shapes
            .sort_by_key(|shape| shape.rows * shape.value_columns.len());
        let shape = self.shapes.swap_remove(self.shapes.len() - 1);
        let mut names: Vec<Row> = lead
            .lines
            .iter()
            .filter_map(|line| line.names(&shape, &self.first))
            .collect();
        let has_rows_below = self.last_line > self.first.line_number();
        let is_heading = holds_names_and_numbers(&self.first, &shape)
            || lead.has_blank && names_by_amounts(&self.first, &shape);
        if names.is_empty() && has_rows_below && is_heading {
            names.push(self.first.clone());
        }
        let other_rows: usize = self.shapes.iter().map(|other| other.rows).sum();
        let is_as_wide = |line: &&Line| line.row.filled() >= shape.filled;
        let wide_lines = lead.lines.iter().filter(is_as_wide).count();
        Paragraph {
            odd_lines: other_rows + shape.worded_rows + wide_lines.saturating_sub(NAMES_AND_UNITS),
            names,
            commented_names: (lead.comment.as_ref())
                .and_then(|comment| names_in(comment, &shape, grid)),
            widest_lead: lead.widest,
            is_apart: lead.has_blank,
            is_titled: lead.comment.is_some() || !lead.lines.is_empty(),
            first: self.first,
            last_line: self.last_line,
            last_key: self.last_key,
            end,
            shape,
        }
    }
}

/// A header such as `site,2019,2020`, or `time,600,left,right`.
fn holds_names_and_numbers(first: &Row, shape: &Shape) -> bool {
    let columns = &shape.value_columns;
    let is_word = |column: &&usize| first.class(**column) == Class::Text;
    let words = columns.iter().filter(is_word).count();
    let is_mostly_words = 2 * words > columns.len() && first.filled() >= shape.filled;
    is_mostly_words && first.starts_with_text() || is_header_of_years(first)
}

/// A header such as `nm,10,20` or `t,5 mg,10 mg`, above rows that start with a value: a word, and then rising amounts.
fn names_by_amounts(first: &Row, shape: &Shape) -> bool {
    let amount = |column: usize| {
        let cell = first.cell(column);
        let number = Quantity::split(cell).map_or(cell, |quantity| quantity.number);
        number.parse::<u32>().ok()
    };
    let amounts: Option<Vec<u32>> = (1..first.filled()).map(amount).collect();
    !shape.is_labelled
        && first.starts_with_text()
        && first.filled() == shape.filled
        && amounts.is_some_and(|amounts| amounts.len() > 1 && amounts.is_sorted_by(|a, b| a < b))
}

/// A different word for each column.
fn names_in(comment: &Row, shape: &Shape, grid: &Grid) -> Option<Vec<String>> {
    let mut cells = uncommented(comment, grid.dialect());
    if shape.is_by_blanks && cells.len() != shape.filled {
        cells = names_between_blanks(&cells.join(" "), shape.filled)?;
    }
    let row = comment.with_cells(cells.clone());
    let words: HashSet<&str> = row
        .columns_of(Class::Text)
        .map(|column| row.cell(column))
        .collect();
    let fits = words.len() == shape.filled && row.filled() == shape.filled && words.len() > 1;
    (fits && !is_setting(&row)).then_some(cells)
}
