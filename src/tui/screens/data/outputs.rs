//! Making several columns y.

use super::action::Action;
use crate::study::COLUMN_CATEGORY;
use crate::table::Kind;
use crate::tui::context::Context;
use crate::tui::effect::Effect;
use crate::tui::widgets::Prompt;
use crate::tui::widgets::Vocabulary;

/// It offers the columns of numbers that are not x.
pub fn ask_outputs(context: &Context) -> Effect {
    let columns = context.table().columns();
    let inputs = context
        .document
        .roles()
        .map_or(&[][..], |roles| &roles.x[..roles.x.len().min(1)]);
    let is_reading = |index: &usize| {
        matches!(columns[*index].kind(), Kind::Number | Kind::Empty) && !inputs.contains(index)
    };
    let readings = Vec::from_iter((0..columns.len()).filter(is_reading));
    let hint = "a list A,B, a range A1..H12 or a pattern A*; each column is a group";
    Prompt::new("The y columns", hint, |text| {
        Ok(Action::SetOutputs(text.into()))
    })
    .completing(Vocabulary::Words(
        columns.iter().map(|column| column.name().into()).collect(),
    ))
    .holding(context.document.study().outputs_text(&readings))
    .into()
}

/// The first input stays x.
pub fn set_outputs(text: String, context: &Context) -> Effect {
    let first = context
        .document
        .roles()
        .map(|roles| &roles.x[..roles.x.len().min(1)]);
    let name = |&index: &usize| context.table().columns()[index].name().to_owned();
    let mut study = context.document.study().clone().y(text);
    study.settings.x = first.map(|inputs| inputs.iter().map(name).collect());
    study.settings.yerr = None;
    study.settings.added.clear();
    study
        .settings
        .group
        .take_if(|group| group == COLUMN_CATEGORY);
    if study.is_column_category(COLUMN_CATEGORY) {
        study.settings.group = Some(COLUMN_CATEGORY.into());
    }
    Effect::Edit(Box::new(study.settings))
}
