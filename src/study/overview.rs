//! A table as it is described before any fit.

use super::builder::Study;
use super::suggestion::Suggested;
use crate::error::{ErrorKind, Result};
use crate::parallel;
use crate::table::{Census, Column, Oddity, Suggestion, Table, spread_rows};
use std::sync::Arc;

/// The strongest correlations are sought among this many columns, on this many rows, and then found on all rows.
const MOST_PAIRED: usize = 100;
const SCREENED_ROWS: usize = 5000;
/// A weaker correlation explains less than a tenth of the variance.
const NOTABLE: f64 = 0.3;

/// The chosen rows, with every column summarised.
pub struct Overview {
    pub table: Arc<Table>,
    /// The column that a fit would predict, if there is one.
    pub y: Option<usize>,
    /// One for each column.
    pub censuses: Vec<Census>,
    pub oddities: Vec<Oddity>,
    suggestion: Option<Suggestion>,
}

/// Two columns, and Pearson's correlation between them.
pub struct Pair {
    pub columns: [usize; 2],
    pub correlation: f64,
}

impl Overview {
    fn new(table: Arc<Table>, y: Option<usize>, suggestion: Option<Suggestion>) -> Self {
        // A census follows its column's summary at once, while the values are in the cache.
        let censuses = parallel::map_items(table.columns(), |column| {
            column.summary();
            Census::of(column)
        });
        Self {
            censuses,
            oddities: table.oddities(),
            table,
            y,
            suggestion,
        }
    }

    pub fn suggested(&self) -> Option<Suggested> {
        Some(Suggested::of(self.suggestion.as_ref()?, &self.table))
    }

    /// The y that was named, or else suggested, or else the default.
    pub fn likeliest_y(&self) -> Option<usize> {
        let suggested = self.suggestion.as_ref().map(|suggestion| suggestion.y);
        suggested.or(self.y)
    }

    /// Each column's Pearson correlation with this one.
    pub fn correlations_with(&self, other: Option<usize>) -> Vec<Option<f64>> {
        let columns = self.table.columns();
        parallel::map(columns.len(), |index| {
            columns[index].correlation(&columns[other?])
        })
    }

    /// At most this many pairs of columns, the strongest first.
    pub fn strongest_pairs(&self, most: usize) -> Vec<Pair> {
        let columns = self.table.columns();
        let varies = |&index: &usize| columns[index].summary().min < columns[index].summary().max;
        let paired: Vec<usize> = (0..columns.len())
            .filter(varies)
            .take(MOST_PAIRED)
            .collect();
        let mut all = Vec::new();
        for (place, &a) in paired.iter().enumerate() {
            all.extend(paired[place + 1..].iter().map(|&b| [a, b]));
        }
        let sample = (self.table).with_rows(&spread_rows(self.table.rows(), SCREENED_ROWS));
        let screened = by_strength(&all, sample.columns());
        let leaders = screened.iter().take(2 * most).map(|pair| pair.columns);
        let mut pairs = by_strength(&Vec::from_iter(leaders), columns);
        pairs.truncate(most);
        pairs
    }
}

/// Those that are notable.
fn by_strength(pairs: &[[usize; 2]], columns: &[Column]) -> Vec<Pair> {
    let found = parallel::map(pairs.len(), |index| {
        let [a, b] = pairs[index];
        Some(Pair {
            columns: [a, b],
            correlation: columns[a].correlation(&columns[b])?,
        })
    });
    let mut pairs: Vec<Pair> = found.into_iter().flatten().collect();
    pairs.retain(|pair| pair.correlation.abs() >= NOTABLE);
    pairs.sort_by(|a, b| b.correlation.abs().total_cmp(&a.correlation.abs()));
    pairs
}

impl Study {
    pub(crate) fn overview(&self) -> Result<Overview> {
        let y = self.described_y()?;
        let is_whole = self.settings.condition.is_none() && self.settings.excluded.is_empty();
        let table = if is_whole {
            self.table.clone()
        } else {
            Arc::new(self.table.with_rows(&self.chosen_rows()?))
        };
        Ok(Overview::new(table, y, self.suggestion()?))
    }

    /// A file with nothing to fit can still be described, but a wrong name is a wrong call.
    fn described_y(&self) -> Result<Option<usize>> {
        if self.settings.y.is_some() {
            return self.named_column(self.settings.y.as_deref());
        }
        match self.roles() {
            Ok(roles) => Ok(Some(roles.y)),
            Err(error) if error.kind() == ErrorKind::Usage => Err(error),
            Err(_) => Ok(None),
        }
    }
}
