//! Carrying out a remedy, where that takes a look at the table or the model.

use super::builder::Study;
use super::fitting::completed_model;
use super::settings::Settings;
use crate::error::{Remedy, Result};
use crate::numerics::inference::Method;
use crate::numerics::inference::setup::adapt;
use crate::numerics::likelihood::GAUSSIAN;
use crate::numerics::model::{Model, Style, Units, named_models};

impl Study {
    /// The settings with a remedy carried out, or None if only the user can do that.
    pub(crate) fn apply(&self, remedy: &Remedy) -> Result<Option<Settings>> {
        let mut settings = self.settings.clone();
        match remedy {
            Remedy::AddInput(name) => self.set_input(&mut settings, name, true)?,
            Remedy::DropInput(name) => self.set_input(&mut settings, name, false)?,
            Remedy::UseCounts(name) if settings.leaves_a_choice() => {
                settings.model.clone_from(name);
                settings.method = Method::Bayes;
            }
            Remedy::UseLikelihood(_) | Remedy::AddNoise if settings.leaves_a_choice() => {
                return Ok(None);
            }
            Remedy::UseCounts(name) => {
                settings.model = self.model_of_counts(name)?;
                settings.method = Method::Bayes;
            }
            Remedy::UseLikelihood(name) => settings.model = self.model_with_likelihood(name)?,
            Remedy::AddNoise => {
                settings.model = self.model_with_likelihood(GAUSSIAN.signature().names[0])?;
            }
            Remedy::UseModel(text) => settings.model.clone_from(text),
            _ if settings.apply(remedy)? => {}
            _ => return Ok(None),
        }
        // A column that has lost its role would otherwise be a default input.
        let has_other_errors =
            settings.yerr != self.settings.yerr || settings.xerr != self.settings.xerr;
        if has_other_errors && !matches!(remedy, Remedy::SetAll(_)) {
            self.name_roles(&mut settings, &self.roles()?);
        }
        Ok(Some(settings))
    }

    /// Whether a search could run, and would set aside no formula of the user's.
    pub(crate) fn suits_search(&self) -> Result<bool> {
        let options = self.settings.options()?;
        if !options.method.has_weight_prior() || !options.solver.is_auto() {
            return Ok(false);
        }
        let data = self.data()?;
        if self.check_searchable(&data).is_err() {
            return Ok(false);
        }
        let models = named_models(&self.settings.model, &data)?;
        Ok(!models.iter().any(Model::has_curve_formula))
    }

    fn set_input(&self, settings: &mut Settings, name: &str, is_input: bool) -> Result<()> {
        let column = self.table.find(name)?;
        let mut roles = self.roles()?;
        roles.x.retain(|&input| input != column);
        roles.text_x.retain(|&input| input != column);
        if roles.group == Some(column) {
            settings.group = None;
        }
        if is_input {
            roles.x.push(column);
        }
        self.name_roles(settings, &roles);
        Ok(())
    }

    /// With this likelihood of counts. A formula that bends was written for y itself, and so stays one of the rate.
    fn model_of_counts(&self, likelihood: &str) -> Result<String> {
        let data = self.data()?;
        let model = Model::parse(&self.settings.model, &data)?;
        let mut terms = model.curve_text(Style::Written);
        let bends = model.mean.as_ref().is_some_and(|mean| !mean.is_linear());
        let is_of_y = model.seen_output().is_linear() && data.inputs[0].transform.is_linear();
        if let Some(rest) = terms
            .strip_prefix(Units::Model.keyword())
            .filter(|_| bends && is_of_y)
        {
            terms = format!("{}{rest}", Units::Columns.keyword());
        }
        Ok(if terms.is_empty() {
            likelihood.into()
        } else {
            format!("{terms} + {likelihood}")
        })
    }

    fn model_with_likelihood(&self, name: &str) -> Result<String> {
        let data = self.data()?;
        let likelihood = Model::parse(name, &data)?.likelihood;
        let model = Model::parse(&self.settings.model, &data)?.with_likelihood(Some(likelihood))?;
        let text = completed_model(&model.text(Style::Written), &data);
        // This refuses a likelihood that the method or the options rule out.
        adapt(
            &Model::parse(&text, &data)?,
            &data,
            &self.settings.options()?,
        )?;
        Ok(text)
    }
}
