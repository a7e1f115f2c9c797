//! Asking where a file is to be written.

use crate::output::{Output, Replaceable};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Contents, Effect, Response, refuse};
use crate::tui::typed;
use crate::tui::widgets::Vocabulary;
use crate::tui::widgets::{Choice, Picker, Prompt};

pub struct Destination;

#[derive(Clone)]
pub enum Action {
    /// With the end of the name to suggest.
    AskPath(&'static str, Contents),
    /// To the path as it was typed.
    Write(String, Contents),
}

impl effect::Action for Action {}

impl Component for Destination {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::AskPath(suffix, contents) => Ok(ask_path(suffix, contents, context)),
            Action::Write(name, contents) => write(&name, contents, context),
        }
    }
}

fn ask_path(suffix: &str, contents: Contents, context: &Context) -> Effect {
    let name = context.document.file_name().trim_start_matches('@');
    let stem = name.split('.').next().unwrap_or_default().replace(' ', "-");
    let hint = match std::env::current_dir() {
        Ok(folder) => format!("in {}, unless you give a folder", folder.display()),
        Err(_) => String::new(),
    };
    let read = move |name: &str| Ok(Action::Write(name.into(), contents.clone()));
    Prompt::new("Write to", hint, read)
        .completing(Vocabulary::Paths)
        .holding(format!("{stem}-{suffix}"))
        .into()
}

/// Asks before it overwrites, with the safe answer first.
fn write(name: &str, contents: Contents, context: &Context) -> Response {
    let path = typed::path(name);
    if name.is_empty() || (path.exists() && !path.is_file()) {
        return refuse("give the name of an ordinary file");
    }
    let output = |replaces| Output {
        path: path.clone(),
        replaces,
    };
    let overwriting = output(Replaceable::ANYTHING);
    overwriting.check(&context.inputs)?;
    if !path.exists() {
        // An earlier write may be on its way to the same name.
        return Ok(Effect::Write(output(Replaceable::NOTHING), contents));
    }
    let choices = vec![
        Choice::new("No", "go back", Effect::Nothing),
        Choice::new("Yes", "overwrite it", Effect::Write(overwriting, contents)),
    ];
    Ok(Picker::new(format!("{name} exists. Overwrite it?"), choices).into())
}
