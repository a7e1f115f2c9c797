//! A table as it is described before any fit.

use super::builder::Study;
use crate::error::{ErrorKind, Result};
use crate::parallel;
use crate::table::Table;
use std::sync::Arc;

/// The chosen rows, with every column summarised.
pub struct Overview {
    pub table: Arc<Table>,
    /// The column that a fit would predict, if there is one.
    pub y: Option<usize>,
    /// Each column's Pearson correlation with y.
    pub correlations: Vec<Option<f64>>,
}

impl Overview {
    pub fn of(table: Arc<Table>, y: Option<usize>) -> Self {
        table.summarise_all();
        let columns = table.columns();
        let correlations = parallel::map(columns.len(), |index| {
            columns[index].correlation(&columns[y?])
        });
        Self {
            table,
            y,
            correlations,
        }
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
        Ok(Overview::of(table, y))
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
