//! Fits of a study: of its own model, of values set by hand, and of the best model that a search finds.

use super::builder::Study;
use crate::error::{Message, Remedy, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{Backtest, Fit, Ranked, fit_text};
use crate::numerics::inference::Options;
use crate::numerics::inference::setup::with_suggested_values;
use crate::numerics::model::{AUTO_MODEL, Model, Style, named_models};
use crate::numerics::search::{self, Found};
use crate::plot::FigureOptions;
use std::sync::Arc;
use std::time::Duration;

/// A fit, with its back-test if one was asked for.
pub struct Tested {
    pub fit: Fit,
    pub backtest: Option<Backtest>,
    /// That of its study.
    pub figure: FigureOptions,
    /// Its study, unless the table is too large to go with a saved fit.
    pub study: Option<Study>,
}

impl Study {
    /// Learns whatever the model leaves open, and conditions it on the rows.
    pub fn fit(&self) -> Result<Fit> {
        self.fit_with(&Control::default())
    }

    pub(crate) fn fit_with(&self, control: &Control) -> Result<Fit> {
        let definitions = self.settings.definitions()?;
        let fit = self.fit_rows(&self.data()?, &self.settings.model, control)?;
        fit.with_derived(&definitions, control)
    }

    /// With those of the derived values that its model has the parameters for. The others wait for a model that has.
    pub(crate) fn derive_from(&self, fit: Fit, control: &Control) -> Result<Fit> {
        fit.with_derived_that_apply(&self.settings.definitions()?, control)
    }

    /// Fits any model text to this study's [`data`](Self::data), or to some of its rows.
    pub(crate) fn fit_rows(&self, data: &Arc<Data>, text: &str, control: &Control) -> Result<Fit> {
        let options = self.settings.options()?;
        let mut data = data.clone();
        for model in named_models(text, &data)? {
            data = self.data_for(&model, &data);
        }
        self.check_counts(text, &data)?;
        let fit = fit_text(&data, text, &options, control)?.with_intervals(control)?;
        Ok(self.with_clusters_tested(self.with_trials_offered(fit), text))
    }

    /// The fit at the values that `model` has: nothing is optimised or integrated out.
    pub(crate) fn hold(&self, data: &Arc<Data>, model: &Model, control: &Control) -> Result<Fit> {
        let options = Options {
            integrate: false,
            ..self.settings.options()?
        };
        let data = self.data_for(model, data);
        let fit = Fit::hold(&data, &model.started(), &options, control)?;
        self.derive_from(
            self.with_clusters_tested(fit, &self.settings.model),
            control,
        )
    }

    /// `holdout` is the share of the rows that a back-test leaves out.
    pub(crate) fn fit_and_test(&self, holdout: Option<f64>, control: &Control) -> Result<Tested> {
        let fit = self.fit_with(control)?;
        let backtest = holdout.map(|share| fit.backtest(share, control));
        Ok(Tested {
            backtest: backtest.transpose()?,
            figure: self.settings.figure.clone(),
            study: self.can_keep_table().then(|| self.clone()),
            fit,
        })
    }

    /// `on_leaders` is told the best models so far, the best first.
    pub(crate) fn search(
        &self,
        budget: Duration,
        control: &Control,
        on_leaders: &mut dyn FnMut(&[Ranked]),
    ) -> Result<Found> {
        let data = self.data()?;
        self.check_searchable(&data)?;
        let found = search::search(
            &data,
            budget,
            &self.settings.options()?,
            control,
            on_leaders,
        )?;
        Ok(Found {
            best: self.derive_from(self.with_clusters_tested(found.best, AUTO_MODEL), control)?,
            ..found
        })
    }

    /// The rows, with a warning for each of the formula's parameters that may have been meant as a column.
    fn data_for(&self, model: &Model, data: &Arc<Data>) -> Arc<Data> {
        let mut added = Vec::new();
        for param in model.mean.iter().flat_map(|mean| &mean.params) {
            let name: &str = &param.name;
            if self
                .table
                .columns()
                .iter()
                .any(|column| column.name() == name)
            {
                added.push(named_as_column(name));
            }
        }
        added.retain(|warning| !data.warnings.contains(warning));
        if added.is_empty() {
            return data.clone();
        }
        let warnings = [data.warnings.clone(), added].concat();
        Arc::new(Data::clone(data).with_warnings(warnings))
    }
}

fn named_as_column(name: &str) -> Warning {
    let statement = format!("{name} is fitted as a parameter, though a column has that name");
    let message = Message::new(statement)
        .when("to use the column")
        .remedy(Remedy::AddInput(name.into()));
    Warning::new(WarningKind::ParameterNamedAsColumn, message)
}

/// The text as it is, unless its likelihood optimises nothing: then whatever is open gets its suggested value.
pub fn completed_model(text: &str, data: &Data) -> String {
    let model = Model::parse(text, data).ok();
    match model.and_then(|model| with_suggested_values(&model, data)) {
        Some(model) => model.text(Style::Written),
        None => text.into(),
    }
}
