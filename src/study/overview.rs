//! A table as it is described before any fit.

use super::builder::Study;
use super::explore::{Association, Subset};
use super::suggestion::Suggested;
use crate::error::{ErrorKind, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::parallel;
use crate::table::{Census, Kind, Oddity, Suggestion, Table};
use std::sync::Arc;

/// The closest pairs are sought among this many columns.
pub const MOST_PAIRED: usize = 100;
/// A weaker association explains less than a tenth of the variance.
const NOTABLE: f64 = 0.3;

/// The chosen rows, with every column summarised.
pub struct Overview {
    pub table: Arc<Table>,
    /// The column that a fit would predict, if there is one.
    pub y: Option<usize>,
    /// One for each column.
    pub censuses: Vec<Census>,
    pub oddities: Vec<Oddity>,
    /// From reading the rows and choosing them.
    pub warnings: Vec<Warning>,
    suggestion: Option<Suggestion>,
    /// All the rows of `table`.
    subset: Subset,
}

impl Overview {
    fn new(
        table: Arc<Table>,
        y: Option<usize>,
        suggestion: Option<Suggestion>,
        warnings: Vec<Warning>,
    ) -> Self {
        // A census follows its column's summary at once, while the values are in the cache.
        let censuses = parallel::map_items(table.columns(), |column| {
            column.summary();
            Census::of(column)
        });
        Self {
            censuses,
            oddities: table.oddities(),
            subset: Subset::all_of(table.clone()),
            warnings,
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

    /// How each column goes with this one. Text with too many labels to count has no groups, and is passed over.
    pub fn associations_with(&self, other: Option<usize>) -> Vec<Option<Association>> {
        parallel::map(self.censuses.len(), |index| {
            let is_text = self.table.columns()[index].kind() == Kind::Text;
            let other = other.filter(|_| !is_text || self.censuses[index].is_exact)?;
            self.subset.association(index, other)
        })
    }

    /// At most this many notable pairs of columns, the closest first. None names or numbers the rows.
    pub fn closest_pairs(&self, most: usize) -> Vec<([usize; 2], Association)> {
        let is_paired = |index: &usize| !self.subset.identifiers().contains(index);
        let paired = (0..self.censuses.len()).filter(is_paired);
        let paired = Vec::from_iter(paired.take(MOST_PAIRED));
        let found = self
            .subset
            .closest_pairs(&paired, most, &Control::default());
        let mut pairs = found.unwrap_or_default();
        pairs.retain(|(_, association)| association.value().abs() >= NOTABLE);
        pairs
    }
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
        let mut warnings = table.warnings().to_vec();
        warnings.extend(self.doubt_choice_of_rows());
        if table.rows() == 0 {
            warnings.push(Warning::new(WarningKind::RowsDropped, self.none_chosen()));
        }
        Ok(Overview::new(table, y, self.suggestion()?, warnings))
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
