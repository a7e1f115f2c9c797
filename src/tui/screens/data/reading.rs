//! How the file was read, and reading it otherwise.

use super::action::Action;
use crate::command::long_name;
use crate::error::Setting;
use crate::table::{OVERRIDES, Override};
use crate::tui::context::Context;
use crate::tui::effect::{Effect, Response, refuse};
use crate::tui::widgets::{Choice, Picker, Prompt, fitted};

const NAME_WIDTH: usize = 10;

/// As in the command that is printed on quitting.
fn name_of(option: &Override) -> &'static str {
    long_name(option.setting)
}

/// Flips a switch, and asks for any other value.
fn change(option: &'static Override, context: &Context) -> Action {
    if !option.is_switch() {
        Action::AskReading(option)
    } else if option.in_force(context.table().origin()) == Override::ON {
        Action::SetReading(option, String::new())
    } else {
        Action::SetReading(option, Override::ON.into())
    }
}

/// What the menu's entry for this setting does.
pub fn shortcut(setting: Setting, context: &Context) -> Response {
    if setting == Setting::Block && context.table().origin().blocks().is_empty() {
        return refuse("this file holds only one table");
    }
    Ok(Override::of(setting).map_or(Effect::Nothing, |option| change(option, context).into()))
}

pub fn menu(context: &Context) -> Effect {
    let origin = context.table().origin();
    let choice = |option: &'static Override| {
        let name = fitted(name_of(option), NAME_WIDTH);
        let name = format!("{name} {}", option.in_force(origin));
        Choice::new(name, option.help, change(option, context))
    };
    Picker::new(
        "How to read the file",
        OVERRIDES.iter().map(choice).collect(),
    )
    .into()
}

pub fn ask(option: &'static Override, context: &Context) -> Effect {
    let setting = move |value: &str| Action::SetReading(option, value.into());
    if option.setting == Setting::Block && !context.table().origin().blocks().is_empty() {
        return pick_block(option, context);
    }
    if option.choices.is_empty() {
        let hint = format!("{}. Empty goes back to guessing", option.help);
        return Prompt::new(name_of(option), hint, move |value| Ok(setting(value))).into();
    }
    let choice = move |value: &str| Choice::new(value, "", setting(value));
    let mut choices = Vec::from_iter(option.choices.iter().copied().map(choice));
    choices.push(Choice::new("guess", "decide from the file", setting("")));
    let used = option.in_force(context.table().origin());
    Picker::new(name_of(option), choices)
        .starting_at(option.choices.iter().position(|value| *value == used))
        .suggesting(choice)
        .into()
}

fn pick_block(option: &'static Override, context: &Context) -> Effect {
    let origin = context.table().origin();
    let mut choices = Vec::new();
    for (number, block) in (1..).zip(origin.blocks()) {
        let name = format!("{number}  {}", block.lines());
        let action = Action::SetReading(option, number.to_string());
        choices.push(Choice::new(name, block.begins.clone(), action));
    }
    let used = option.in_force(origin).parse::<usize>().ok();
    Picker::new("Which table to read", choices)
        .starting_at(used.map(|number| number - 1))
        .into()
}

pub fn set(option: &Override, value: &str, context: &Context) -> Response {
    let mut read = context.settings().read.clone();
    read.apply(option.setting, value)?;
    // Each of these chooses the table, so the latest replaces the others.
    match option.setting {
        Setting::Block if read.header.line().is_some() => read.apply(Setting::Header, "")?,
        Setting::Header if read.header.line().is_some() => read.block = None,
        Setting::Sheet => read.block = None,
        _ => {}
    }
    Ok(context.edit(|settings| settings.read = read))
}
