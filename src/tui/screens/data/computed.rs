//! Adding, changing and removing a computed column.

use super::action::Action;
use crate::error::Result;
use crate::study::{ColumnDefinition, Settings};
use crate::tui::context::Context;
use crate::tui::effect::Effect;
use crate::tui::vocabulary;
use crate::tui::widgets::{Choice, Picker, Prompt};

const HINT: &str = "NAME = FORMULA of the columns and row, such as inv_T = 1/(T + 273.15) or \
                    when = date(year, month, day). Quote a name that has blanks";

/// Prompts for a new column. If the highlighted one is computed, offers to change or remove it too.
pub fn ask(highlighted: usize, context: &Context) -> Effect {
    let columns = context.table().columns();
    let addition = ask_for_new(columns.len() - highlighted, context);
    let Some(recipe) = columns[highlighted].recipe() else {
        return addition;
    };
    let earlier = &columns[..highlighted];
    let existing = Existing {
        settings: context.settings().clone(),
        position: earlier.iter().filter_map(|column| column.recipe()).count(),
        name: columns[highlighted].name().to_owned(),
    };
    let removal = existing.removal();
    let change = Prompt::new("Computed column", HINT, move |text| existing.change(text))
        .completing(vocabulary::of_table(context));
    let choices = vec![
        Choice::new("Change it", "", change.holding(&recipe.definition)),
        Choice::new("Remove it", "", removal),
        Choice::new("Add another", "", addition),
    ];
    Picker::new(&recipe.definition, choices).into()
}

/// The new column will be `distance` columns after the highlighted one.
fn ask_for_new(distance: usize, context: &Context) -> Effect {
    let settings = context.settings().clone();
    let prompt = Prompt::new("Computed column", HINT, move |text| {
        let name = ColumnDefinition::parse(text)?.name;
        let mut settings = settings.clone();
        settings.computed.push(text.into());
        Ok(Effect::Edit(Box::new(settings))
            .then(Action::MoveColumn(distance as isize))
            .then_say(format!("Added {name}; x or y gives it a role")))
    })
    .completing(vocabulary::of_table(context));
    prompt.into()
}

/// A computed column, with the settings that define it.
struct Existing {
    settings: Settings,
    /// Among the computed ones.
    position: usize,
    name: String,
}

impl Existing {
    /// The column keeps its role under a new name. An empty text removes it.
    fn change(&self, text: &str) -> Result<Effect> {
        if text.is_empty() {
            return Ok(self.removal());
        }
        let name = ColumnDefinition::parse(text)?.name;
        let mut settings = self.settings.clone();
        settings.computed[self.position] = text.into();
        let inputs = settings.x.iter_mut().flatten();
        let others = [
            &mut settings.y,
            &mut settings.yerr,
            &mut settings.xerr,
            &mut settings.group,
        ];
        for role in inputs.chain(others.into_iter().flatten()) {
            if *role == self.name {
                role.clone_from(&name);
            }
        }
        Ok(Effect::Edit(Box::new(settings)).then_say(format!("Computed {name} again")))
    }

    /// Any role that the column has goes back to its default.
    fn removal(&self) -> Effect {
        let mut settings = self.settings.clone();
        settings.computed.remove(self.position);
        settings.y.take_if(|name| *name == self.name);
        settings.yerr.take_if(|name| *name == self.name);
        settings.xerr.take_if(|name| *name == self.name);
        settings.group.take_if(|name| *name == self.name);
        settings.x.take_if(|names| *names == [self.name.as_str()]);
        if let Some(names) = &mut settings.x {
            names.retain(|name| *name != self.name);
        }
        Effect::Edit(Box::new(settings)).then_say(format!("Removed {}; u undoes it", self.name))
    }
}
