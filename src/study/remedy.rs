//! Carrying out a remedy, where that takes a look at the table or the model.

use super::builder::Study;
use super::fitting::completed_model;
use super::settings::Settings;
use crate::error::{Remedy, Result};
use crate::numerics::inference::setup::adapt;
use crate::numerics::likelihood::GAUSSIAN;
use crate::numerics::model::{Model, Style, named_models};
use crate::numerics::solver::AUTO;

impl Study {
    /// The settings with a remedy carried out, or None if only the user can do that.
    pub(crate) fn apply(&self, remedy: &Remedy) -> Result<Option<Settings>> {
        let mut settings = self.settings.clone();
        match remedy {
            Remedy::AddInput(name) => self.set_input(&mut settings, name, true)?,
            Remedy::DropInput(name) => self.set_input(&mut settings, name, false)?,
            Remedy::UseLikelihood(_) | Remedy::AddNoise if settings.leaves_a_choice() => {
                return Ok(None);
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
        if settings.yerr != self.settings.yerr && !matches!(remedy, Remedy::SetAll(_)) {
            self.name_roles(&mut settings, &self.roles()?);
        }
        Ok(Some(settings))
    }

    /// Whether a search could run, and would set aside no formula of the user's.
    pub(crate) fn suits_search(&self) -> Result<bool> {
        let options = self.settings.options()?;
        if !options.method.has_weight_prior() || options.solver.name != AUTO.name {
            return Ok(false);
        }
        let models = named_models(&self.settings.model, &*self.data()?)?;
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
