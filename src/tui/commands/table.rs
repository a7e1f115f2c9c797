//! The keys that work on every screen.

use super::calculator::{self, Calculator};
use super::copying::{self, Copying};
use super::destination::Destination;
use super::figure::{self, Figures};
use super::files::{self, Files};
use super::options::{self, Options};
use super::simulating::{self, Simulating};
use super::writing::{self, Writing};
use crate::numerics::inference::Method;
use crate::tui::bindings::{Binding, Group, key, pair, series, unbound};
use crate::tui::component::deliver;
use crate::tui::context::Context;
use crate::tui::effect::{Effect, Envelope, Request, Response};
use crate::tui::mending::{ADVICE_KEYS, SEARCH_BUDGET};
use crate::tui::navigation::{ScreenId, Sight};
use crate::tui::pictures::referring::{self, Referring};
use crate::tui::screens::{model, results};

const PLACE: &str = "Any screen";

pub fn receive(envelope: &Envelope, context: &Context) -> Option<Response> {
    deliver(
        &mut [
            &mut Calculator,
            &mut Copying,
            &mut Destination,
            &mut Figures,
            &mut Files,
            &mut Options,
            &mut Referring,
            &mut Simulating,
            &mut Writing,
        ],
        envelope,
        context,
    )
}

/// The footer of each screen offers those that belong to it.
pub fn keys(context: &Context) -> Vec<Group> {
    let of_fit = Group::new(PLACE, about_the_fit(context.screen));
    vec![
        of_fit.within("the fit", true, Effect::Nothing),
        Group::new(PLACE, about_the_program(context.screen)),
    ]
}

fn about_the_fit(screen: ScreenId) -> Vec<Binding> {
    use options::Action;
    vec![
        key(
            "w",
            "Write a file: plot, predictions, report, saved fit",
            writing::Action::OpenMenu,
        )
        .hint_if(screen == ScreenId::Results, "write"),
        unbound(
            "Figure: its title, labels, size and residual panel",
            figure::Action::Open,
        ),
        key("o", "Optimise the hyperparameters", Action::Optimise)
            .hint_if(screen == ScreenId::Hyperparameters, "optimise"),
        key(
            "S",
            "Search for the best model",
            Effect::Search(SEARCH_BUDGET),
        ),
        unbound("Search with a time budget of your own", Action::AskBudget),
        key(
            "c",
            "Cancel the running work; a search keeps its best",
            Effect::Stop,
        ),
        pair(
            ["<", ">"],
            "Lower or raise the polynomial's degree",
            model::Action::StepCount,
        ),
        key(
            "M",
            "Method: Bayes, MAP or least squares",
            Action::AskMethod,
        )
        .hint_if(screen.shows_fit(), "method")
        .spare(),
        unbound("Bayes as the method", Action::SetMethod(Method::Bayes)),
        unbound("MAP as the method", Action::SetMethod(Method::Map)),
        unbound(
            "Least squares as the method",
            Action::SetMethod(Method::LeastSquares),
        ),
        key(
            "I",
            "Average over models and values (integrate), or stop",
            Action::ToggleIntegration,
        ),
        unbound("Choose the solver", Action::AskSolver),
        unbound("Set the random seed", Action::AskSeed),
        unbound(
            "Set the number of samples for uniform noise",
            Action::AskSamples,
        ),
        unbound("Set the level of the bands", Action::AskLevel),
        key("!", "Read the warnings", Effect::OpenWarnings),
        key(
            "A",
            "Apply the advice of the error or the warnings",
            Effect::Mend,
        ),
        series(
            &ADVICE_KEYS[1..],
            "Apply the advice of the warning that has this key",
            |index| Effect::MendMarked(index + 1),
        ),
        key(
            "K",
            "Keep this fit on the plots while others are tried, or stop",
            referring::Action::TogglePin,
        )
        .hint_if(screen.shows_fit(), "pin")
        .spare(),
        unbound(
            "Lay a known function over the data",
            referring::Action::AskFunction,
        ),
        key(
            "~",
            "Simulate data from a formula, or from the model's prior",
            simulating::Action::OpenMenu,
        ),
        key(
            "C",
            "Show the command that repeats this fit",
            Action::ShowCommand,
        ),
        key(
            "Ctrl-Y",
            "Copy the command, an answer or the table",
            copying::Action::OpenMenu,
        ),
    ]
}

fn about_the_program(screen: ScreenId) -> Vec<Binding> {
    // Pressed again, it goes to the curve.
    let to_results = match screen {
        ScreenId::Results => Effect::Show(Sight::Curve),
        _ => Effect::Go(ScreenId::Results),
    };
    let back = match screen {
        ScreenId::Results => results::Action::Back.into(),
        _ => Effect::Go(screen.previous()),
    };
    let request = |keys, help, request| key(keys, help, Effect::Request(request));
    vec![
        key(
            "1",
            "Data: what is in this file?",
            Effect::Go(ScreenId::Data),
        ),
        key("2", "Model: what do I assume?", Effect::Go(ScreenId::Model)),
        key(
            "3",
            "Hyperparameters: what does each value do?",
            Effect::Go(ScreenId::Hyperparameters),
        ),
        key(
            "4",
            "Results: what did I learn, and can I trust it?",
            to_results,
        ),
        key("Esc", "Go back: from an answer, a view or a screen", back),
        key("u", "Undo", Effect::Undo).spare_hint("undo"),
        key("U Ctrl-R", "Redo", Effect::Redo),
        key(
            "O Ctrl-O",
            "Open recent work, a file, a saved fit or an example",
            files::Action::BrowseHere,
        ),
        key(
            "Ctrl-T",
            "Follow the file as it grows, or stop",
            Effect::ToggleFollowing,
        ),
        key(
            "R",
            "Restore the last study of this file",
            Effect::RestoreAutosave,
        ),
        unbound("Fit many files with these settings", files::Action::AskMany),
        unbound("Bayes' rule calculator", calculator::SCREENING_TEST),
        key(
            "V",
            "Glyphs: braille, blocks or ASCII",
            options::Action::NextGlyphs,
        ),
        unbound(
            "Colours: for a dark or light background, or none",
            options::Action::AskColours,
        ),
        unbound("Mouse: turn it off, or on", options::Action::ToggleMouse),
        key("? F1", "Help: the keys that work here", Effect::OpenHelp),
        key(": Ctrl-P", "Search every command", Effect::OpenPalette),
        request("Ctrl-L", "Repaint the screen", Request::Repaint),
        request("Ctrl-Z", "Suspend; fg comes back", Request::Suspend),
        request(
            "q Ctrl-C",
            "Quit, and print the command that repeats the fit",
            Request::Quit,
        ),
    ]
}
