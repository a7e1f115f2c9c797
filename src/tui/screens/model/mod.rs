//! Model: what do I assume?

mod draw;
mod edit;

pub use draw::covariance;
pub use edit::step_degree;

use super::{Parts, Screen, cycled, moved};
use crate::Result;
use crate::tui::app::App;
use crate::tui::keys::{Group, LEFT_RIGHT, TABS, UP_DOWN, key, pair};
use edit::Move;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum View {
    #[default]
    Draws,
    Covariance,
}

#[derive(Default)]
pub struct State {
    /// The row of the menu; the first keeps the model as it is.
    row: usize,
    /// The part of the model that the menu acts on.
    part: usize,
    view: View,
    seed: u64,
}

pub static PARTS: Parts = Parts {
    name: "Model",
    keys: KEYS,
    draw: draw::screen,
    status: draw::status,
};

static KEYS: &[Group] = &[Group {
    title: "Model",
    works: |app| app.screen == Screen::Model,
    enter: |app| app.screen = Screen::Model,
    bindings: &[
        key(
            "Enter",
            "accept",
            "Use the highlighted term, and go on to tune",
            accept,
        ),
        pair(UP_DOWN, "", "Highlight a term and preview it", move_row),
        pair(["PgUp", "PgDn"], "", "Move by a page", |app, step| {
            move_row(app, 10 * step)
        }),
        key(
            "f",
            "formulas",
            "Go to the formulas: decay, peaks, your own",
            go_to_formulas,
        ),
        key("+", "add", "Add the highlighted term to the model", |app| {
            edit::apply(app, Move::Add)
        }),
        key(
            "*",
            "multiply",
            "Multiply the underlined part by the term",
            |app| edit::apply(app, Move::Multiply),
        ),
        key(
            "e",
            "edit",
            "Edit the model as text: formulas, bounds, priors",
            edit::as_text,
        ),
        key(
            "d Delete",
            "delete",
            "Delete the underlined part",
            edit::delete,
        ),
        key(
            "Space",
            "use",
            "Put the term in place of the underlined part",
            |app| edit::apply(app, Move::Replace),
        ),
        pair(
            LEFT_RIGHT,
            "part",
            "Underline another part of the model",
            move_part,
        ),
        pair(
            TABS,
            "view",
            "Show prior draws, or the covariance function",
            switch_view,
        ),
        key("r", "redraw", "Draw other curves from the prior", redraw),
    ],
}];

fn accept(app: &mut App) -> Result<()> {
    if app.model_screen.row > 0 {
        edit::apply(app, Move::Replace)?;
    }
    app.go(Screen::Tune)
}

fn move_row(app: &mut App, step: isize) -> Result<()> {
    app.model_screen.row = moved(app.model_screen.row, step, edit::menu().len());
    Ok(())
}

fn go_to_formulas(app: &mut App) -> Result<()> {
    app.model_screen.row = edit::first_formula();
    Ok(())
}

fn move_part(app: &mut App, step: isize) -> Result<()> {
    app.model_screen.part = cycled(app.model_screen.part, step, edit::parts(app).len());
    Ok(())
}

fn switch_view(app: &mut App, _: isize) -> Result<()> {
    app.model_screen.view = if app.model_screen.view == View::Draws {
        View::Covariance
    } else {
        View::Draws
    };
    Ok(())
}

fn redraw(app: &mut App) -> Result<()> {
    (app.model_screen.seed, app.model_screen.view) = (app.model_screen.seed + 1, View::Draws);
    Ok(())
}
