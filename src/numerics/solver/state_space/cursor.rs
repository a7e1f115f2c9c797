//! The filter's place among the rows. It is kept from one point of a prediction to the next, so that points which lie
//! together share the work on the covariance.

use super::filter::{FilterState, Pass, Readings};
use super::layout::Layout;
use super::places::Places;
use super::system::System;
use std::ops::Range;

pub struct Cursor<'a, L: Layout> {
    system: &'a System<L, f64>,
    readings: Readings<'a, f64>,
    /// The first row that the state has not seen.
    row: usize,
    state: FilterState<L, f64>,
    /// The record of these rows.
    recorded: Range<usize>,
    record: Pass<L, f64>,
}

impl<'a, L: Layout> Cursor<'a, L> {
    /// Before the first row.
    pub fn new(system: &'a System<L, f64>, readings: Readings<'a, f64>) -> Self {
        Self {
            system,
            readings,
            row: 0,
            state: FilterState::prior(system, readings.places.x[0]),
            recorded: 0..0,
            record: Pass::new(),
        }
    }

    /// Moves to just before `rows.end`, from where it is if that is among these rows, and otherwise from the state
    /// before them.
    pub fn seek(
        &mut self,
        rows: Range<usize>,
        before: &FilterState<L, f64>,
        pass: &mut Pass<L, f64>,
    ) {
        if !(rows.start..=rows.end).contains(&self.row) {
            self.row = rows.start;
            self.state = before.clone();
        }
        if self.row < rows.end {
            let readings = self.readings.rows(self.row..rows.end);
            pass.run(self.system, &mut self.state, readings);
            self.row = rows.end;
        }
    }

    /// The state at one place that lies before the next row. Leaves that one step in `pass`.
    pub fn state_at(&self, place: Places, pass: &mut Pass<L, f64>) -> FilterState<L, f64> {
        let mut state = match self.row {
            0 => FilterState::prior(self.system, place.x[0]),
            _ => self.state.clone(),
        };
        pass.advance(self.system, &mut state, place);
        state
    }

    /// Makes `pass` the filter's way from such an x through the rows before `end`. A pause at x changes no gain.
    pub fn look_ahead(&mut self, x: f64, end: usize, pass: &mut Pass<L, f64>) {
        let rows = self.row..end;
        if rows.start < self.recorded.start || rows.end > self.recorded.end {
            let readings = self.readings.rows(rows.clone());
            self.record
                .run(self.system, &mut self.state.clone(), readings);
            self.recorded = rows.clone();
        }
        let updates = &self.record.updates()[rows.start - self.recorded.start..][..rows.len()];
        pass.repeat(self.system, x, self.readings.places.rows(rows), updates);
    }
}
