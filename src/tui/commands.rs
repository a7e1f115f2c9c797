//! The commands that work on more than one screen.

use super::advice::in_keys;
use super::app::{App, Request};
use super::keys::{self, Group, key, pair};
use super::screens::{Screen, curve, model, moved, results};
use super::widgets::Reader;
use super::{autosave, batch, bayes, fitting, follow, open, options, write};
use crate::Result;
use crate::numerics::inference::Method;
use std::time::Duration;

const SEARCH_BUDGET: Duration = Duration::from_secs(60);

pub static GROUPS: &[Group] = &[
    curve::MOVING,
    curve::LOOKING,
    Group {
        title: "Any screen: the fit",
        works: |_| true,
        enter: |_| (),
        bindings: &[
            key(
                "w",
                "write",
                "Write a file: plot, predictions, report, saved fit",
                write::menu,
            ),
            key(
                "o",
                "optimise",
                "Optimise the hyperparameters",
                fitting::optimise,
            ),
            key("S", "", "Search for the best model", |app| {
                fitting::search(app, SEARCH_BUDGET)
            }),
            key(
                "",
                "",
                "Search with a time budget of your own",
                options::search_within,
            ),
            key(
                "c",
                "",
                "Cancel the running work; a search keeps its best",
                fitting::stop,
            ),
            pair(
                ["<", ">"],
                "",
                "Lower or raise the polynomial's degree",
                model::step_degree,
            ),
            key(
                "m",
                "method",
                "Method: Bayes, MAP or least squares",
                options::method,
            ),
            key("", "", "Bayes as the method", |app| {
                options::set_method(app, Method::Bayes)
            }),
            key("", "", "MAP as the method", |app| {
                options::set_method(app, Method::Map)
            }),
            key("", "", "Least squares as the method", |app| {
                options::set_method(app, Method::LeastSquares)
            }),
            key(
                "I",
                "",
                "Integrate over the hyperparameters, or stop",
                options::toggle_integrate,
            ),
            key("", "", "Choose the solver", options::solver),
            key("", "", "Set the random seed", options::seed),
            key(
                "",
                "",
                "Set the number of samples for uniform noise",
                options::samples,
            ),
            key("", "", "Set the level of the bands", options::level),
            key("!", "warnings", "Read the warnings", warnings),
            key("C", "", "Show the command that repeats this fit", command),
        ],
    },
    Group {
        title: "Any screen",
        works: |_| true,
        enter: |_| (),
        bindings: &[
            key("1", "", "Data: what is in this file?", |app| {
                app.go(Screen::Data)
            }),
            key("2", "", "Model: what do I assume?", |app| {
                app.go(Screen::Model)
            }),
            key(
                "3",
                "",
                "Hyperparameters: what does each value do?",
                |app| app.go(Screen::Tune),
            ),
            key(
                "4",
                "",
                "Results: what did I learn, and can I trust it?",
                show_results,
            ),
            key("Esc", "", "Go back", |app| {
                app.go(Screen::ALL[moved(app.screen as usize, -1, Screen::ALL.len())])
            }),
            key("u", "undo", "Undo", App::undo),
            key("U Ctrl-R", "", "Redo", App::redo),
            key(
                "O Ctrl-O",
                "",
                "Open a file, a saved fit or an example",
                open::picker,
            ),
            key(
                "F",
                "",
                "Follow the file as it grows, or stop",
                follow::toggle,
            ),
            key(
                "R",
                "",
                "Restore the study that a lost connection cut off",
                autosave::restore,
            ),
            key("", "", "Fit many files with these settings", batch::files),
            key("", "", "Bayes' rule calculator", bayes::open),
            key(
                "V",
                "",
                "Glyphs: braille, blocks or ASCII",
                options::next_glyphs,
            ),
            key(
                "",
                "",
                "Colours: for a dark or light background, or none",
                options::colours,
            ),
            key("? F1", "", "Help: the keys that work here", keys::help),
            key(": Ctrl-P", "", "Search every command", keys::palette),
            key("Ctrl-L", "", "Repaint the screen", |app| {
                app.ask_loop(Request::Repaint)
            }),
            key("Ctrl-Z", "", "Suspend; fg comes back", |app| {
                app.ask_loop(Request::Suspend)
            }),
            key(
                "q Ctrl-C",
                "",
                "Quit, and print the command that repeats the fit",
                |app| app.ask_loop(Request::Quit),
            ),
        ],
    },
];

/// Pressed again, it goes to the Fit view.
fn show_results(app: &mut App) -> Result<()> {
    if app.screen == Screen::Results {
        results::enter(app, results::View::Fit);
    }
    app.go(Screen::Results)
}

fn warnings(app: &mut App) -> Result<()> {
    let sections = Vec::from_iter(
        app.warnings()
            .iter()
            .map(|warning| (warning.code.replace('_', " "), in_keys(&warning.message))),
    );
    if sections.is_empty() {
        app.say("There are no warnings")
    } else {
        Reader::in_sections("Warnings", sections).open(app)
    }
}

fn command(app: &mut App) -> Result<()> {
    Reader::new(
        "This repeats the fit, and is printed when you quit",
        app.repeatable().command(),
    )
    .open(app)
}
