//! A table, the chosen columns, a model and options: the one way in for the command line, the TUI and the library.

mod points;
mod reopen;
mod rows;
mod settings;
mod values;

pub use points::{INPUT_SUFFIX, PREDICTION_COLUMNS, grid_points, points_from};
pub use rows::Roles;
pub use settings::Settings;
pub use values::{parse_count, parse_lines, parse_share, parse_value};

use crate::error::WarningKind;
use crate::error::{Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Method;
use crate::numerics::search::{self, Found, Ranked, Ranking};
use crate::table::Table;
use std::sync::Arc;
use std::time::Duration;

/// What to fit to what. Whatever is not chosen has the command line's default. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) table: Arc<Table>,
    pub(crate) settings: Settings,
    /// The only rows that count, when one group of a table is studied.
    pub(crate) group: Option<Arc<[usize]>>,
}

/// The usable rows, with the warnings from reading and choosing them.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub data: Arc<Data>,
    pub warnings: Vec<Warning>,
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
        }
    }

    /// Reads the source that the settings name.
    pub(crate) fn open(settings: Settings) -> Result<Self> {
        Ok(Self::with(
            Arc::new(Table::open(&settings.source, &settings.read)?),
            settings,
        ))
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

    /// Learns whatever the model leaves open, and conditions it on the rows.
    pub fn fit(&self) -> Result<Fit> {
        self.fit_with(&Control::default())
    }

    pub(crate) fn fit_with(&self, control: &Control) -> Result<Fit> {
        let prepared = self.prepare()?;
        let fit = search::fit_text(
            &prepared.data,
            &self.settings.model,
            &self.settings.options()?,
            control,
        )?;
        Ok(self.annotated(fit, &prepared))
    }

    pub(crate) fn compare(
        &self,
        models: &[String],
        prior: &[f64],
        control: &Control,
    ) -> Result<Ranking> {
        let prepared = self.prepare()?;
        let mut ranking = search::compare(
            &prepared.data,
            models,
            prior,
            &self.settings.options()?,
            control,
        )?;
        ranking.warnings.splice(..0, prepared.warnings);
        Ok(ranking)
    }

    pub(crate) fn search(
        &self,
        budget: Duration,
        control: &Control,
        on_leaders: impl FnMut(&[Ranked]),
    ) -> Result<Found> {
        let prepared = self.prepare()?;
        let Found { ranking, best } = search::search(
            &prepared.data,
            budget,
            &self.settings.options()?,
            control,
            on_leaders,
        )?;
        Ok(Found {
            ranking,
            best: self.annotated(best, &prepared),
        })
    }

    /// One study for each value of a column, all with the same x and y.
    pub(crate) fn groups(&self, by: &str) -> Result<Vec<(String, Self)>> {
        let column = self.table.find(by)?;
        let (roles, name) = (self.roles_without(&[column])?, |index: usize| {
            self.table.columns()[index].name().to_owned()
        });
        let whole = self
            .clone()
            .x(roles.x.into_iter().map(name))
            .y(name(roles.y));
        let chosen: std::collections::HashSet<usize> = self.chosen_rows()?.into_iter().collect();
        if chosen.is_empty() {
            return Err(self.no_rows(rows::NONE_CHOSEN));
        }
        let groups = self
            .table
            .groups(column)
            .into_iter()
            .filter(|(_, rows)| rows.iter().any(|row| chosen.contains(row)));
        Ok(groups
            .map(|(name, rows)| {
                (
                    name,
                    Self {
                        group: Some(rows.into()),
                        ..whole.clone()
                    },
                )
            })
            .collect())
    }

    /// Puts what is known about the rows before the fit's own warnings.
    pub(crate) fn annotated(&self, mut fit: Fit, prepared: &Prepared) -> Fit {
        let parameters = fit
            .leading_model()
            .mean
            .iter()
            .flat_map(|mean| &mean.params);
        let is_column = |name: &&str| {
            self.table
                .columns()
                .iter()
                .any(|column| column.name() == *name)
        };
        let shadows = parameters.map(|param| &*param.name).filter(is_column).map(|name| {
            let message = format!(
                "{name} is fitted as a parameter, though a column has that name; to use the column, add it to -x"
            );
            Warning::new(WarningKind::ParameterNamedAsColumn, message)
        });
        let earlier: Vec<Warning> = prepared.warnings.iter().cloned().chain(shadows).collect();
        fit.warnings.splice(..0, earlier);
        fit
    }
}
