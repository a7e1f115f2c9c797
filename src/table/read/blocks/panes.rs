//! Tables that stand side by side in one block, with an empty column between them.
//!
//! An empty column may also only space out one table. So what lies right of it is a table of its own only if it ends on
//! another line, repeats a name, or starts with an axis as the left side does.

use super::survey::Block;
use crate::table::notation::Mark;
use crate::table::read::records::{Grid, Record};
use std::ops::Range;

/// A lone column is a note on the table beside it.
const FEWEST_COLUMNS: usize = 2;
/// Fewer values are in order by chance.
const FEWEST_ON_AN_AXIS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pane {
    pub columns: Range<usize>,
    pub last_line: usize,
    /// Those that hold anything.
    pub cells: usize,
    /// Its cells on the block's first line.
    pub heading: Vec<String>,
}

/// What one column holds below the heading.
#[derive(Clone, Default)]
struct Trace {
    cells: usize,
    last_line: usize,
    last_value: Option<f64>,
    rises: usize,
    falls: usize,
}

/// Whether its first line has an empty cell between others. If not, its rows need no look.
pub fn may_have_panes(block: &Block, grid: &Grid) -> bool {
    let Some(heading) = grid.records_from(block.heading).next() else {
        return false;
    };
    let cells = heading.cells[..heading.filled()].iter();
    cells
        .skip_while(|cell| cell.is_empty())
        .any(|cell| cell.is_empty())
}

/// Empty if the block is one table.
pub fn panes_of(block: &Block, grid: &Grid) -> Vec<Pane> {
    let heading = grid.records_from(block.heading).next();
    let Some(heading) = heading.filter(|_| may_have_panes(block, grid)) else {
        return Vec::new();
    };
    let traces = traces(block, grid, heading.filled());
    let is_void = |column: usize| heading.cell(column).is_empty() && traces[column].cells == 0;
    let pane = |columns: Range<usize>| {
        let own = &traces[columns.clone()];
        Pane {
            last_line: own.iter().map(|trace| trace.last_line).max().unwrap_or(0),
            cells: own.iter().map(|trace| trace.cells).sum(),
            heading: Vec::from_iter(columns.clone().map(|column| heading.cell(column).into())),
            columns,
        }
    };
    let columns = Vec::from_iter(0..traces.len());
    let runs = columns.split(|&column| is_void(column));
    let mut panes: Vec<Pane> = Vec::new();
    for run in runs.filter(|run| !run.is_empty()) {
        let right = pane(run[0]..run[0] + run.len());
        match panes.last_mut() {
            Some(left) if !are_two_tables(left, &right, &traces) => {
                *left = pane(left.columns.start..right.columns.end);
            }
            _ => panes.push(right),
        }
    }
    if panes.len() == 1 {
        panes.clear();
    }
    panes
}

fn are_two_tables(left: &Pane, right: &Pane, traces: &[Trace]) -> bool {
    let both = [left, right];
    let is_table = |pane: &&Pane| pane.columns.len() >= FEWEST_COLUMNS && pane.cells > 0;
    let has_axis = |pane: &&Pane| traces[pane.columns.start].is_axis();
    let repeats_name = !left.heading[0].is_empty() && left.heading[0] == right.heading[0];
    both.iter().all(is_table)
        && (left.last_line != right.last_line || repeats_name || both.iter().all(has_axis))
}

fn traces(block: &Block, grid: &Grid, width: usize) -> Vec<Trace> {
    let mut traces = vec![Trace::default(); width];
    for stretch in &block.stretches {
        let records = grid.records_from(stretch.start);
        for record in records.take_while(|record| record.position < stretch.end) {
            traces.resize(traces.len().max(record.filled()), Trace::default());
            for (column, trace) in traces.iter_mut().enumerate().take(record.filled()) {
                trace.add(&record, column);
            }
        }
    }
    traces
}

impl Trace {
    fn add(&mut self, record: &Record, column: usize) {
        if record.is_comment || record.cell(column).is_empty() {
            return;
        }
        self.cells += 1;
        self.last_line = record.position.line;
        let marks = [Mark::Point, Mark::Comma];
        let value = marks
            .into_iter()
            .find_map(|mark| record.plain_number(column, mark));
        if let (Some(last), Some(value)) = (self.last_value, value) {
            self.rises += usize::from(value > last);
            self.falls += usize::from(value < last);
        }
        self.last_value = value;
    }

    /// Numbers that go one way on every step.
    fn is_axis(&self) -> bool {
        self.cells >= FEWEST_ON_AN_AXIS && self.rises.max(self.falls) + 1 == self.cells
    }
}
