//! Carrying out a remedy, where that takes a look at the table or the model.

use super::builder::Study;
use super::fitting::completed_model;
use super::settings::Settings;
use crate::error::{Remedy, Result};
use crate::numerics::model::{Model, Style};
use crate::numerics::search::is_auto;

impl Study {
    /// The settings with a remedy carried out, or None if only the user can do that.
    pub(crate) fn apply(&self, remedy: &Remedy) -> Result<Option<Settings>> {
        let mut settings = self.settings.clone();
        match remedy {
            Remedy::AddInput(name) => self.set_input(&mut settings, name, true)?,
            Remedy::DropInput(name) => self.set_input(&mut settings, name, false)?,
            Remedy::UseLikelihood(_) if is_auto(&settings.model) => return Ok(None),
            Remedy::UseLikelihood(name) => settings.model = self.model_with_likelihood(name)?,
            _ if settings.apply(remedy)? => {}
            _ => return Ok(None),
        }
        Ok(Some(settings))
    }

    /// y is named too, as its default depends on the inputs.
    fn set_input(&self, settings: &mut Settings, name: &str, is_input: bool) -> Result<()> {
        let column = self.table.find(name)?;
        let mut roles = self.roles()?;
        roles.x.retain(|&input| input != column);
        if is_input {
            roles.x.push(column);
        }
        settings.x = Some(
            roles
                .x
                .iter()
                .map(|&input| self.column_name(input))
                .collect(),
        );
        settings.y = Some(self.column_name(roles.y));
        Ok(())
    }

    fn model_with_likelihood(&self, name: &str) -> Result<String> {
        let data = self.data()?;
        let likelihood = Model::parse(name, &data)?.likelihood;
        let model = Model::parse(&self.settings.model, &data)?.with_likelihood(Some(likelihood))?;
        Ok(completed_model(&model.text(Style::Written), &data))
    }
}
