//! Copying to the user's own clipboard.

use crate::command::in_flags;
use crate::report::tabulation::to_tabs;
use crate::study::{Label, Tabulation};
use crate::text::byte_size;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Request, Response, refuse};
use crate::tui::widgets::{Choice, Picker};

/// Terminals drop a request of over about 100,000 characters, and base 64 takes four for every three bytes.
const MOST_BYTES: usize = 74_000;

pub struct Copying;

#[derive(Clone)]
pub enum Action {
    OpenMenu,
    CopyTable,
    /// What it is called, and the text.
    Copy(&'static str, String),
}

impl effect::Action for Action {}

impl Component for Copying {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::OpenMenu => Ok(menu(context)),
            Action::CopyTable => {
                let table = match &context.batch {
                    Some(batch) => to_tabs(&batch.tabulation, in_flags),
                    None => {
                        let label = Label::of_file(&context.settings().source);
                        to_tabs(&Tabulation::of_fit(&label, context.fit()?), in_flags)
                    }
                };
                Ok(Action::Copy("the table", table).into())
            }
            Action::Copy(name, text) if text.len() > MOST_BYTES => {
                let size = byte_size(text.len() as f64);
                refuse(format!(
                    "{name} takes {size}, which is more than a terminal copies; w writes it to a file"
                ))
            }
            Action::Copy(name, text) => {
                let news = format!("Sent {name} to your terminal's clipboard");
                Ok(Effect::Request(Request::Copy(text)).then_say(news))
            }
        }
    }
}

fn menu(context: &Context) -> Effect {
    let choice =
        |name, text: String| Choice::new(name, text.replace('\n', "; "), Action::Copy(name, text));
    let mut choices = Vec::from_iter(
        context
            .answer
            .clone()
            .map(|text| choice("the answer", text)),
    );
    choices.push(choice("the command", context.command()));
    choices.extend(
        context
            .fits
            .current()
            .map(|fit| choice("the model", fit.model())),
    );
    choices.push(Choice::new(
        "the table",
        "values and intervals, for a spreadsheet",
        Action::CopyTable,
    ));
    Picker::new("Copy", choices).into()
}
