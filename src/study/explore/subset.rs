//! The rows that the filter and the exclusions leave, column by column.

use crate::study::builder::Study;
use crate::table::{Column, Kind, Levels, Oddity, Table, spread_rows};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// Numbers with more distinct values than this are measurements.
const MOST_CODES: usize = 9;
/// So are numbers that repeat less often than this, as in a table of a few rows.
const LEAST_ROWS_PER_CODE: usize = 3;

/// A column is copied and counted only when it is first asked for, so a wide table costs what is looked at.
///
/// A *position* counts the rows of the subset, and a *row* those of the whole table.
pub struct Subset {
    whole: Arc<Table>,
    /// Whether each row meets the filter, if there is one.
    passes: Option<Vec<bool>>,
    /// None is every row.
    rows: Option<Vec<usize>>,
    /// The rows that meet the filter, but that the user has excluded.
    excluded: Vec<usize>,
    columns: Vec<OnceLock<Column>>,
    levels: Vec<OnceLock<Option<Levels>>>,
    identifiers: OnceLock<Vec<usize>>,
}

impl Subset {
    pub(in crate::study) fn all_of(whole: Arc<Table>) -> Self {
        Self {
            passes: None,
            rows: None,
            excluded: Vec::new(),
            columns: whole.columns().iter().map(|_| OnceLock::new()).collect(),
            levels: whole.columns().iter().map(|_| OnceLock::new()).collect(),
            identifiers: OnceLock::new(),
            whole,
        }
    }

    /// A filter that cannot be read leaves every row.
    pub fn of(study: &Study) -> Self {
        let condition = study.settings.condition.as_deref();
        let mut subset = Self::all_of(study.table.clone());
        subset.passes = condition.and_then(|condition| study.table.matching(condition).ok());
        if subset.is_filtered() || !study.settings.excluded.is_empty() {
            let passing = (0..subset.whole.rows()).filter(|row| subset.passes(*row));
            let (excluded, rows) = passing.partition(|row| study.is_excluded(*row));
            subset.excluded = excluded;
            subset.rows = Some(rows);
        }
        subset
    }

    pub fn whole(&self) -> &Table {
        &self.whole
    }

    pub fn is_filtered(&self) -> bool {
        self.passes.is_some()
    }

    pub fn is_whole(&self) -> bool {
        self.rows.is_none()
    }

    /// Of these rows alone, each by its row in the whole table. A gap that an excluded row leaves is none.
    pub fn oddities(&self) -> Vec<Oddity> {
        let Some(rows) = &self.rows else {
            return self.whole.oddities();
        };
        if rows.is_empty() {
            return Vec::new();
        }
        let excluded_before =
            |position: usize| self.excluded.partition_point(|row| *row < rows[position]);
        let follows_excluded = |position| excluded_before(position) > excluded_before(position - 1);
        let mut oddities = self.whole.with_rows(rows).oddities();
        oddities.retain(|oddity| !(oddity.is_gap && follows_excluded(oddity.row)));
        for oddity in &mut oddities {
            oddity.row = rows[oddity.row];
        }
        oddities
    }

    /// The columns that name or number the rows, in order.
    pub fn identifiers(&self) -> &[usize] {
        self.identifiers.get_or_init(|| self.whole.identifiers())
    }

    /// At most this many of its rows, from all over.
    pub(super) fn sample(&self, most: usize) -> Self {
        let positions = spread_rows(self.count(), most).into_iter();
        Self {
            rows: Some(positions.map(|position| self.row_at(position)).collect()),
            ..Self::all_of(self.whole.clone())
        }
    }

    /// Whether a row meets the filter.
    pub fn passes(&self, row: usize) -> bool {
        self.passes.as_ref().is_none_or(|passes| passes[row])
    }

    pub fn excluded(&self) -> &[usize] {
        &self.excluded
    }

    pub fn count(&self) -> usize {
        self.rows.as_ref().map_or(self.whole.rows(), Vec::len)
    }

    pub fn row_at(&self, position: usize) -> usize {
        self.rows.as_ref().map_or(position, |rows| rows[position])
    }

    pub fn column(&self, index: usize) -> &Column {
        let whole = &self.whole.columns()[index];
        match &self.rows {
            Some(rows) => self.columns[index].get_or_init(|| whole.with_rows(rows)),
            None => whole,
        }
    }

    /// None is the row number, from 1.
    pub fn values(&self, column: Option<usize>) -> Cow<'_, [f64]> {
        let number = |position| self.row_at(position) as f64 + 1.0;
        match column {
            Some(index) => self.column(index).values().into(),
            None => (0..self.count()).map(number).collect(),
        }
    }

    pub fn median(&self, column: Option<usize>) -> Option<f64> {
        match column {
            Some(index) => self
                .column(index)
                .summary()
                .quartiles
                .map(|[_, median, _]| median),
            None => (self.count() > 0).then(|| self.row_at(self.count() / 2) as f64),
        }
    }

    /// Of a column of text, or of numbers that are a few codes.
    pub fn levels(&self, index: usize) -> Option<&Levels> {
        let column = self.column(index);
        let are_codes = |levels: &Levels| levels.mean_count() >= LEAST_ROWS_PER_CODE;
        let levels = self.levels[index].get_or_init(|| match column.kind() {
            Kind::Text => column.levels(usize::MAX),
            Kind::Number => column.levels(MOST_CODES).filter(are_codes),
            Kind::Datetime | Kind::Empty => None,
        });
        levels.as_ref()
    }
}
