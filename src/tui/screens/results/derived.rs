//! Adding and removing derived values.

use super::groups;
use crate::numerics::fit::{Definition, Fit};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::navigation::Sight;
use crate::tui::vocabulary;
use crate::tui::widgets::{Choice, Picker, Prompt};
use std::sync::Arc;

pub struct DerivedValues;

#[derive(Clone)]
pub enum Action {
    Open,
    /// It takes the place of any that has its name.
    Add(Definition),
    /// The one at this index in the settings.
    Remove(usize),
}

impl effect::Action for Action {}

impl Component for DerivedValues {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let mut definitions = context.settings().definitions()?;
        match action {
            Action::Open => return Ok(menu(&definitions, context.fit()?)),
            Action::Add(added) => match definitions.iter_mut().find(|old| old.name == added.name) {
                Some(old) => *old = added,
                None => definitions.push(added),
            },
            Action::Remove(index) => {
                definitions.remove(index);
            }
        }
        Ok(redefine(&definitions, context))
    }
}

fn menu(definitions: &[Definition], fit: &Arc<Fit>) -> Effect {
    if definitions.is_empty() {
        return ask_definition(fit).into();
    }
    let mut choices = vec![Choice::new(
        "add",
        "or change one, by giving its name again",
        ask_definition(fit),
    )];
    for (index, definition) in definitions.iter().enumerate() {
        let mut detail = definition.formula.clone();
        if !fit
            .definitions()
            .iter()
            .any(|derived| derived.name == definition.name)
        {
            detail += ", which this model cannot give";
        }
        let name = format!("remove {}", definition.name);
        choices.push(Choice::new(name, detail, Action::Remove(index)));
    }
    Picker::new("Derived values", choices).into()
}

fn ask_definition(fit: &Arc<Fit>) -> Prompt<Effect> {
    let hint = format!("NAME = FORMULA, of {}", fit.symbols_in_brief());
    let words = vocabulary::of_parameters(fit);
    let fit = fit.clone();
    Prompt::new("Derive a value", hint, move |text| {
        let definition = Definition::parse(text)?;
        fit.check_formula(&definition.formula)?;
        Ok(Action::Add(definition))
    })
    .completing(words)
}

/// The optimum stands, unless rows may have arrived by the time that the intervals are found.
fn redefine(definitions: &[Definition], context: &Context) -> Effect {
    let texts: Vec<String> = definitions.iter().map(Definition::text).collect();
    if context.following.is_some() {
        return context.edit(|settings| settings.derived = texts);
    }
    let mut version = context.document.version().clone();
    version.study.settings.derived = texts;
    // Separate fits are made again, with the new values.
    let by = context.batch.as_ref().and_then(|batch| batch.by.clone());
    let sequel = by.map_or(Effect::Show(Sight::Curve), |by| {
        groups::Action::FitBy(by).into()
    });
    Effect::run("Deriving", move |control| {
        let mut version = version.clone();
        if let Some(fit) = &version.optimum {
            let derived = version.study.derive_from(Fit::clone(fit), control)?;
            version.optimum = Some(Arc::new(derived));
        }
        Ok(Effect::commit(version).then(sequel.clone()))
    })
}
