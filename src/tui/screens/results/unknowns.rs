//! Reading a file of unknowns against the fit.

use crate::numerics::data::categories;
use crate::report::unknowns::{to_csv, to_text};
use crate::study::{Unknowns, open_unknowns};
use crate::table::ReadOptions;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Contents, Effect, Response};
use crate::tui::typed;
use crate::tui::widgets::Vocabulary;
use crate::tui::widgets::{Choice, Picker, Prompt, Reader};
use crate::tui::wording::warning_text;
use std::path::PathBuf;
use std::sync::Arc;

/// The menu shows the answers for this many rows, under its heading.
const ROWS_IN_MENU: usize = 8;

pub struct ReadingUnknowns;

#[derive(Clone)]
pub enum Action {
    AskFile,
    Read(PathBuf),
}

impl effect::Action for Action {}

impl Component for ReadingUnknowns {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let fit = context.fit()?.clone();
        let Action::Read(path) = action else {
            let hint = format!("a file with a column named {}", fit.data().output.name);
            let read = |text: &str| Ok(Action::Read(typed::path(text)));
            return Ok(Prompt::new("The file of unknowns", hint, read)
                .completing(Vocabulary::Paths)
                .into());
        };
        // A row that names no group is in the one that was chosen, or else in a new one.
        let mut slice = context.viewport.slice(fit.data());
        let mut title = String::from("Unknowns");
        for category in categories(&fit.data().inputs) {
            let variable = &fit.data().inputs[category];
            match context.viewport.group(category) {
                Some(group) => {
                    title += &format!(
                        ", at {} unless the file says",
                        variable.equals(group as f64)
                    );
                }
                None => slice.held[category] = variable.new_group().unwrap_or_default(),
            }
        }
        let level = context.viewport.level;
        let protect = Effect::Protect(path.clone());
        Ok(
            protect.then(Effect::run("Reading the unknowns", move |control| {
                let options = ReadOptions {
                    max_memory: Some(fit.options().max_memory),
                    ..ReadOptions::default()
                };
                let table = open_unknowns(&path, &options, &fit.given_rows().provenance)?;
                Ok(menu(
                    &title,
                    Unknowns::of(&fit, table, &slice, level, control)?,
                ))
            })),
        )
    }
}

fn menu(title: &str, unknowns: Unknowns) -> Effect {
    let text = to_text(&unknowns);
    let mut note = Vec::from_iter(text.lines().take(ROWS_IN_MENU + 1).map(String::from));
    note.extend(
        unknowns
            .warnings
            .iter()
            .map(|it| format!("! {}", warning_text(it))),
    );
    let contents: Contents = Arc::new(move |_| Ok(to_csv(&unknowns).into()));
    let choices = vec![
        Choice::new(
            "write them",
            "as CSV, beside the file's own columns",
            Effect::AskPath("unknowns.csv", contents),
        ),
        Choice::new("read them all", "", Reader::new(title, text).unwrapped()),
    ];
    Picker::new(title, choices).noting(&note.join("\n")).into()
}
