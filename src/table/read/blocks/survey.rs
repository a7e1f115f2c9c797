//! Gathering paragraphs into blocks: rows go with the names that they stand under.

use super::paragraph::{NAMES_AND_UNITS, Paragraph, Shape, each_paragraph};
use crate::table::notation::{Class, DateOrder, Stamp, number, parse_clock};
use crate::table::options::ReadOptions;
use crate::table::read::header::{label_pattern, names_flush_with};
use crate::table::read::records::{Extent, Grid, Position, Row};
use std::collections::HashSet;
use std::ops::Range;

/// Past this many blocks, the lines of further ones are left out as prose is.
const MOST_BLOCKS: usize = 1000;
/// So many labelled lines may lie between a header and its units.
const MOST_SETTINGS_IN_A_HEADING: usize = 2;
/// Rows are tidy if there are this many for each odd line among them.
const ROWS_PER_ODD_LINE: usize = 10;
/// Fewer labels than this, with one value each, are settings even if they are tidy and named.
const FEWEST_PAIRS_IN_A_TABLE: usize = 5;
/// With fewer rows, the first column has no pace to keep.
const FEWEST_ROWS_FOR_PACE: usize = 3;
/// The first column keeps its pace across a line of words if it moves on by at most this many of its mean steps.
const MOST_STEPS_MISSED: f64 = 3.5;

// A block weighs as much as its values, times each of these that applies.
/// Summaries and timings have a label on every row, and measurements less often do.
const LABELLED_WEIGHT: f64 = 0.5;
/// Labels with one value each are more often settings.
const PAIRS_WEIGHT: f64 = 0.2;
const NAMELESS_WEIGHT: f64 = 0.5;
/// A few labelled rows below a table of readings sum them up, however few those are.
const SUMMARY_WEIGHT: f64 = 0.1;
const MOST_ROWS_IN_A_SUMMARY: usize = 12;
/// Rows that are not counted, so that one wide row of results loses to a few narrow ones.
const ROWS_DISCOUNTED: f64 = 0.9;

pub struct Block {
    /// The cells of each line that may name its columns.
    names: Vec<Vec<String>>,
    /// Those that a comment above its first row may give.
    commented_names: Option<Vec<String>>,
    /// The first cells of its first row and of its last.
    first_key: String,
    last_key: String,
    /// A table of readings lies above it.
    follows_readings: bool,
    /// Names stand above its first row.
    pub is_named: bool,
    /// Its first paragraph's.
    pub shape: Shape,
    /// The most cells that its rows, or the words above them, fill.
    reach: usize,
    pub rows: usize,
    /// Among its rows.
    odd_lines: usize,
    /// Its names, or else its first row.
    pub heading: Position,
    pub last_line: usize,
    /// The end of the paragraph above it.
    pub floor: Option<Position>,
    /// Other blocks lie between these.
    pub stretches: Vec<Range<Position>>,
}

/// The blocks in the order of their first rows, settings and stray lines included.
pub fn survey(grid: &Grid, extent: Extent, options: &ReadOptions) -> Survey {
    let mut survey = Survey {
        blocks: Vec::new(),
        latest: None,
        floor: None,
        last_named_line: 0,
        is_header_given: options.header.line().is_some(),
    };
    each_paragraph(grid, extent, options, &mut |paragraph| {
        survey.place(&paragraph);
    });
    survey
}

pub struct Survey {
    pub blocks: Vec<Block>,
    /// The block of the last paragraph.
    pub latest: Option<usize>,
    floor: Option<Position>,
    /// The first row below the latest names.
    last_named_line: usize,
    is_header_given: bool,
}

impl Survey {
    fn place(&mut self, paragraph: &Paragraph) {
        let names: Vec<Vec<String>> = paragraph.names.iter().map(filled_cells).collect();
        let is_namesake = |block: &Block| block.has_names(&names, paragraph.header());
        let namesake = self.blocks.iter().position(is_namesake);
        let continued = namesake
            .is_none()
            .then(|| self.continued_by(paragraph))
            .flatten();
        if !names.is_empty() && continued.is_none() {
            self.last_named_line = paragraph.first.line_number();
        }
        if let Some(index) = namesake.or(continued) {
            let block = &mut self.blocks[index];
            if continued.is_some() {
                block.odd_lines += names.len();
            }
            block.add(paragraph, self.latest == Some(index));
            if !block.is_named && !names.is_empty() {
                block.names = names;
            }
            self.latest = Some(index);
        } else if self.blocks.len() < MOST_BLOCKS {
            let mut block = Block::new(paragraph, names, self.floor);
            block.is_named |= self.is_header_given && self.blocks.is_empty();
            block.follows_readings = self.blocks.iter().any(Block::holds_readings);
            self.latest = Some(self.blocks.len());
            self.blocks.push(block);
        } else {
            self.latest = None;
        }
        self.floor = Some(paragraph.end);
    }

    /// Rows with no names of their own continue the nearest block that they fit, but none above
    /// the last names.
    fn continued_by(&self, paragraph: &Paragraph) -> Option<usize> {
        if let [only] = &self.blocks[..]
            && self.is_header_given
            && only.shape.is_labelled
            && only.rows <= MOST_SETTINGS_IN_A_HEADING
            && (paragraph.names.is_empty() || !paragraph.is_apart)
        {
            return Some(0);
        }
        let is_open = |&index: &usize| {
            let block = &self.blocks[index];
            block.last_line >= self.last_named_line && block.is_continued_by(paragraph)
        };
        let open = (0..self.blocks.len()).filter(is_open);
        open.max_by_key(|&index| self.blocks[index].last_line)
    }
}

impl Block {
    fn new(paragraph: &Paragraph, names: Vec<Vec<String>>, floor: Option<Position>) -> Self {
        let heading = paragraph
            .names
            .get(paragraph.header())
            .unwrap_or(&paragraph.first);
        let mut block = Self {
            is_named: !names.is_empty(),
            names,
            commented_names: paragraph.commented_names.clone(),
            first_key: paragraph.first.cell(0).into(),
            last_key: String::new(),
            follows_readings: false,
            shape: paragraph.shape.clone(),
            reach: paragraph.widest_lead,
            rows: 0,
            odd_lines: 0,
            heading: heading.record.position,
            last_line: 0,
            floor,
            stretches: Vec::new(),
        };
        block.add(paragraph, false);
        block
    }

    fn add(&mut self, paragraph: &Paragraph, is_next: bool) {
        self.rows += paragraph.shape.rows;
        self.odd_lines += paragraph.odd_lines;
        self.reach = self.reach.max(paragraph.shape.filled);
        self.last_line = paragraph.last_line;
        self.last_key = paragraph.last_key.to_string();
        match self.stretches.last_mut() {
            Some(stretch) if is_next => stretch.end = paragraph.end,
            _ => self
                .stretches
                .push(paragraph.first.record.position..paragraph.end),
        }
    }

    pub fn is_tidy(&self) -> bool {
        ROWS_PER_ODD_LINE * self.odd_lines <= self.rows
    }

    /// Labels with one value each, that do not make a plain table.
    pub fn is_like_settings(&self) -> bool {
        let is_pairs = self.shape.is_labelled && self.shape.value_columns.len() == 1;
        is_pairs && !(self.is_named && self.is_tidy() && self.rows >= FEWEST_PAIRS_IN_A_TABLE)
    }

    /// Named columns of values, on more rows than one.
    fn holds_readings(&self) -> bool {
        self.is_named && !self.shape.is_labelled && self.rows > 1
    }

    fn is_summary(&self) -> bool {
        self.follows_readings && self.shape.is_labelled && self.shape.rows <= MOST_ROWS_IN_A_SUMMARY
    }

    /// How likely it is to hold the file's measurements.
    pub fn weight(&self) -> f64 {
        let values = (self.rows as f64 - ROWS_DISCOUNTED) * self.shape.value_columns.len() as f64;
        let discounts = [
            (self.shape.is_labelled, LABELLED_WEIGHT),
            (self.is_like_settings(), PAIRS_WEIGHT),
            (!self.is_named, NAMELESS_WEIGHT),
            (self.is_summary(), SUMMARY_WEIGHT),
        ];
        let applying = discounts.iter().filter(|(applies, _)| *applies);
        applying.fold(values, |weight, (_, discount)| weight * discount)
    }

    /// A repeated heading may leave out some of its lines. Above two columns, any setting looks
    /// like names, so only the lines from the `header` down count.
    fn has_names(&self, names: &[Vec<String>], header: usize) -> bool {
        let is_within = |some: &[Vec<String>], all: &[Vec<String>]| {
            !some.is_empty() && some.iter().all(|line| all.contains(line))
        };
        let is_pair = names.last().is_some_and(|last| last.len() == 2);
        let ends_alike = is_pair && self.names.ends_with(&names[header..]);
        ends_alike || is_within(names, &self.names) || is_within(&self.names, names)
    }

    fn is_continued_by(&self, paragraph: &Paragraph) -> bool {
        if paragraph
            .names
            .iter()
            .any(|names| self.starts_its_names_like(names))
        {
            return false;
        }
        if self.is_renamed_in_comment(paragraph) || self.starts_over_at(paragraph) {
            return false;
        }
        if self.runs_unbroken_into(paragraph) {
            if self.is_relabelled_at(paragraph) {
                return false;
            }
            if self.keeps_pace_into(paragraph) || !self.may_end_unmarked_at(paragraph) {
                return true;
            }
        }
        let is_renamed = |names| self.is_renamed_by(names, paragraph);
        self.has_room_for(paragraph) && !paragraph.names.iter().any(is_renamed)
    }

    /// `# u v` below a blank line, after `# x y`. Between blanks, under plain names, it is as likely a remark.
    fn is_renamed_in_comment(&self, paragraph: &Paragraph) -> bool {
        let Some(theirs) = &paragraph.commented_names else {
            return false;
        };
        let differs = if self.is_named {
            !self.shape.is_by_blanks && !self.names.contains(theirs)
        } else {
            self.commented_names
                .as_ref()
                .is_some_and(|ours| ours != theirs)
        };
        differs && paragraph.is_apart && paragraph.names.is_empty()
    }

    /// Below a remark or a failed row, the first column goes on. Below new names it falls back, or its labels begin again.
    fn starts_over_at(&self, paragraph: &Paragraph) -> bool {
        let Some(names) = paragraph.names.last() else {
            return false;
        };
        let key = paragraph.first.cell(0);
        let keys = [&self.first_key[..], &self.last_key[..], key];
        let starts_over = match keys.map(number::parse_with_either_mark) {
            [Some(first), Some(last), Some(next)] => first < last && next <= first,
            _ => key == self.first_key && key != self.last_key,
        };
        let is_like_a_row =
            label_pattern(names.cell(0)) == label_pattern(key) || names.class(0).is_data();
        starts_over
            && !is_like_a_row
            && self.is_named
            && self.is_tidy()
            && self.shape.value_columns == paragraph.shape.value_columns
    }

    /// Whether the first column, of numbers or of times, goes on as it went, as it does past a row that failed.
    fn keeps_pace_into(&self, paragraph: &Paragraph) -> bool {
        let keys = [&self.first_key, &self.last_key, paragraph.first.cell(0)];
        let keeps_pace = |order| {
            let [Some(first), Some(last), Some(next)] = keys.map(|key| key_value(key, order))
            else {
                return false;
            };
            let mean_step = (last - first) / (self.rows - 1) as f64;
            let steps = (next - last) / mean_step;
            steps > 0.0 && steps <= MOST_STEPS_MISSED
        };
        self.rows >= FEWEST_ROWS_FOR_PACE
            && paragraph.names.len() == 1
            && self.shape.value_columns == paragraph.shape.value_columns
            && DateOrder::WRITTEN.into_iter().any(keeps_pace)
    }

    /// `species,count,area` among tidy labelled rows. A row that failed repeats its word, or is labelled as the rows
    /// are and the header is not.
    fn is_relabelled_at(&self, paragraph: &Paragraph) -> bool {
        let (Some(ours), [names]) = (self.names.last(), &paragraph.names[..]) else {
            return false;
        };
        let shape = &paragraph.shape;
        let label = names.cell(0);
        let next_key = paragraph.first.cell(0);
        let row_pattern = label_pattern(&self.last_key);
        let is_like_a_row = label == self.last_key
            || label == next_key
            || label_pattern(label) == row_pattern && label_pattern(&ours[0]) != row_pattern;
        self.shape.is_labelled
            && shape.is_labelled
            && shape.value_columns.len() > 1
            && self.rows.min(shape.rows) > 1
            && self.odd_lines + paragraph.odd_lines == 0
            && names.count(Class::Text) == shape.filled
            && has_distinct_cells(names)
            && !is_like_a_row
    }

    /// `time,force` after `time,heat`.
    fn starts_its_names_like(&self, names: &Row) -> bool {
        let first = names.cell(0);
        self.is_named
            && (1..=NAMES_AND_UNITS).contains(&self.names.len())
            && self.is_tidy()
            && !first.is_empty()
            && self.names[0][0] == first
    }

    /// As many cells on every line, under as many names, and no blank line.
    fn runs_unbroken_into(&self, paragraph: &Paragraph) -> bool {
        let shape = &self.shape;
        let is_as_wide = shape.cells == paragraph.shape.cells && shape.cells == self.reach;
        self.is_named && !shape.is_by_blanks && is_as_wide && !paragraph.is_apart
    }

    /// A line of words is a row of a table that holds words, unless all is tidy on both sides of it.
    fn may_end_unmarked_at(&self, paragraph: &Paragraph) -> bool {
        let is_table_of_labels = self.shape.is_labelled && self.shape.cells > 2;
        !is_table_of_labels
            && self.is_tidy()
            && ROWS_PER_ODD_LINE * paragraph.odd_lines <= paragraph.shape.rows
            && paragraph.names.iter().any(has_distinct_cells)
    }

    fn has_room_for(&self, paragraph: &Paragraph) -> bool {
        let ours = &self.shape;
        let theirs = &paragraph.shape;
        if ours.is_by_blanks != theirs.is_by_blanks {
            return false;
        }
        if ours.filled == theirs.filled {
            return true;
        }
        if ours.is_labelled != theirs.is_labelled {
            return false;
        }
        if ours.cells == theirs.cells {
            // A sheet pads every row to one width, settings too.
            return !ours.is_labelled || theirs.filled <= self.reach;
        }
        // Ragged rows, below nothing but a blank line.
        self.is_named
            && !paragraph.is_titled
            && (!ours.is_labelled || theirs.filled <= self.reach + 1)
    }

    /// Whether words above rows that would fit are new names, rather than a remark or a failed row.
    fn is_renamed_by(&self, names: &Row, paragraph: &Paragraph) -> bool {
        let shape = &paragraph.shape;
        let has_several_values = shape.value_columns.len() > 1;
        match (self.shape.is_labelled, shape.is_labelled) {
            // Any remark of the right length has as many words as there are columns.
            (false, false) if shape.is_by_blanks => {
                paragraph.is_apart || names_flush_with(names, &paragraph.first).is_some()
            }
            (false, false) => paragraph.is_apart || has_several_values,
            (true, false) => paragraph.is_apart || shape.rows > 1,
            (false, true) => paragraph.is_apart,
            (true, true) => {
                let is_like_a_row =
                    label_pattern(names.cell(0)) == label_pattern(paragraph.first.cell(0));
                paragraph.is_apart && (has_several_values || !is_like_a_row)
            }
        }
    }
}

fn filled_cells(row: &Row) -> Vec<String> {
    let cells = &row.record.cells[..row.filled()];
    cells.iter().map(ToString::to_string).collect()
}

fn has_distinct_cells(row: &Row) -> bool {
    let cells = filled_cells(row);
    cells.iter().collect::<HashSet<_>>().len() == cells.len()
}

/// A first cell as a number, or as a date or a time in seconds.
fn key_value(key: &str, order: DateOrder) -> Option<f64> {
    number::parse_with_either_mark(key)
        .or_else(|| Stamp::parse(key)?.instant(order))
        .or_else(|| parse_clock(key))
}
