//! A table and the choices made about it.

use super::settings::Settings;
use crate::numerics::inference::Method;
use crate::table::Table;
use std::sync::Arc;

/// A larger table would add more than a few megabytes to a saved fit, and is left out.
const MOST_CELLS_KEPT: usize = 250_000;

/// What to fit to what. Whatever is not chosen has the command line's default. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) table: Arc<Table>,
    pub(crate) settings: Settings,
    /// The only rows that count, when one group of a table is studied.
    pub(crate) group: Option<Arc<[usize]>>,
    /// The y columns of the other fits, when one of several is studied. What is wrong with them is no fault of this one.
    pub(super) other_outputs: Vec<usize>,
}

impl Study {
    /// Studies a table.
    pub fn new(table: Table) -> Self {
        Self::with(Arc::new(table), Settings::default())
    }

    pub(crate) fn with(table: Arc<Table>, settings: Settings) -> Self {
        Self {
            table,
            settings,
            group: None,
            other_outputs: Vec::new(),
        }
    }

    /// Whether its table is small enough to go with a saved fit. The fits of a wide file's columns share the limit.
    pub(crate) fn can_keep_table(&self) -> bool {
        let rows = self
            .group
            .as_ref()
            .map_or(self.table.rows(), |group| group.len());
        let copies = 1 + self.other_outputs.len();
        copies * rows * self.table.read_columns().len() <= MOST_CELLS_KEPT
    }

    /// Chooses the inputs, each by its name or its number from 1.
    #[must_use]
    pub fn x<S: Into<String>>(mut self, columns: impl IntoIterator<Item = S>) -> Self {
        self.settings.x = Some(columns.into_iter().map(Into::into).collect());
        self
    }

    /// Chooses the column to predict.
    #[must_use]
    pub fn y(mut self, column: impl Into<String>) -> Self {
        self.settings.y = Some(column.into());
        self
    }

    /// Chooses the column of each row's standard deviation.
    #[must_use]
    pub fn yerr(mut self, column: impl Into<String>) -> Self {
        self.settings.yerr = Some(column.into());
        self
    }

    /// Chooses the column of each row's standard deviation in x.
    #[must_use]
    pub fn xerr(mut self, column: impl Into<String>) -> Self {
        self.settings.xerr = Some(column.into());
        self
    }

    /// Sets the model, in the model language. The default is `auto`.
    #[must_use]
    pub fn model(mut self, text: impl Into<String>) -> Self {
        self.settings.model = text.into();
        self
    }

    /// Sets what is done with the model's weights.
    #[must_use]
    pub fn method(mut self, method: Method) -> Self {
        self.settings.method = method;
        self
    }
}
