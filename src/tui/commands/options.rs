//! Menus and prompts for how the fit is made and shown.

use crate::error::{Error, Result};
use crate::numerics::inference::Method;
use crate::numerics::model::Model;
use crate::numerics::solver::SOLVERS;
use crate::plot::{Glyphs, Palette, Theme};
use crate::study::parse_share;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::navigation::ScreenId;
use crate::tui::typed;
use crate::tui::widgets::{Choice, Picker, Prompt, Reader};
use crate::tui::wording::method_name;
use std::time::Duration;

const LEAST_LEVEL: f64 = 0.01;

pub struct Options;

#[derive(Clone)]
pub enum Action {
    Optimise,
    AskBudget,
    AskMethod,
    SetMethod(Method),
    ToggleIntegration,
    AskSolver,
    SetSolver(&'static str),
    AskSeed,
    SetSeed(u64),
    AskSamples,
    SetSamples(u64),
    AskLevel,
    SetLevel(f64),
    ShowCommand,
    NextGlyphs,
    AskColours,
    ToggleMouse,
}

impl effect::Action for Action {}

impl Component for Options {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let now = context.settings();
        Ok(match action {
            Action::Optimise if context.screen.shows_fit() => optimise(context),
            Action::Optimise => Effect::Go(ScreenId::Hyperparameters).then(optimise(context)),
            Action::AskBudget => {
                let hint = "seconds, or a time such as 5min";
                Prompt::new("Search for at most", hint, read_budget).into()
            }
            Action::AskMethod => ask_method(now.method),
            Action::SetMethod(method) => context
                .edit(|settings| settings.method = method)
                .then_say(format!("The method is now {}", method_name(method))),
            Action::ToggleIntegration => toggle_integration(context),
            Action::AskSolver => ask_solver(&now.solver),
            Action::SetSolver(name) => context.edit(|settings| settings.solver = name.into()),
            Action::AskSeed => {
                let hint = "the same seed gives the same result";
                ask_whole("Seed", hint, now.seed, Action::SetSeed)
            }
            Action::SetSeed(seed) => context.edit(|settings| settings.seed = seed),
            Action::AskSamples => {
                let hint = "how many curves to draw from the prior under uniform noise";
                ask_whole("Samples", hint, now.samples as u64, Action::SetSamples)
            }
            Action::SetSamples(count) => context.edit(|settings| settings.samples = count as usize),
            Action::AskLevel => {
                let hint = "the share that bands and intervals hold, such as 68%";
                Prompt::new("Level", hint, read_level).into()
            }
            Action::SetLevel(level) => context.look(|viewport| viewport.level = level),
            Action::ShowCommand => {
                let title = "This repeats the fit, and is printed when you quit";
                Reader::new(title, context.command()).into()
            }
            Action::NextGlyphs => next_glyphs(context.theme),
            Action::ToggleMouse if context.uses_mouse => {
                Effect::SetMouse(false).then_say("The mouse is the terminal's again")
            }
            Action::ToggleMouse => {
                Effect::SetMouse(true).then_say("The mouse is on; hold Shift to select text")
            }
            Action::AskColours => ask_colours(context.theme),
        })
    }
}

/// Lets go of any values set by hand.
fn optimise(context: &Context) -> Effect {
    let mut version = context.document.version().clone();
    let Some(by_hand) = version.by_hand.take() else {
        return match context.fits.current() {
            Some(_) => Effect::say("These are the optimised values already"),
            None => Effect::RetryFit,
        };
    };
    // The optimum in hand is the answer, unless a value has been fixed or freed since.
    let fixed = fixed_values(&by_hand);
    version
        .optimum
        .take_if(|fit| fixed_values(fit.leading_model()) != fixed);
    Effect::commit(version)
}

/// None for each parameter that is learned.
fn fixed_values(model: &Model) -> Vec<Option<f64>> {
    let params = model.params();
    params
        .map(|param| (!param.learned).then_some(param.value))
        .collect()
}

fn read_budget(text: &str) -> Result<Effect> {
    match Duration::try_from_secs_f64(typed::value(text)?) {
        Ok(budget) if !budget.is_zero() => Ok(Effect::Search(budget)),
        _ => Err(Error::usage("give a time above 0")),
    }
}

fn read_level(text: &str) -> Result<Action> {
    let level = parse_share(text)?;
    if !(LEAST_LEVEL..1.0).contains(&level) {
        return Err(Error::usage("give a share from 1% to just under 100%"));
    }
    Ok(Action::SetLevel(level))
}

fn ask_whole(title: &str, hint: &str, now: u64, set: fn(u64) -> Action) -> Effect {
    Prompt::new(title, hint, move |text| typed::whole(text).map(set))
        .suggesting(now.to_string())
        .into()
}

fn ask_method(now: Method) -> Effect {
    let choice = |method| {
        let about = match method {
            Method::Bayes => "every plausible curve counts",
            Method::Map => "the one most probable curve",
            Method::LeastSquares => "the closest curve, with no prior",
        };
        Choice::new(method_name(method), about, Action::SetMethod(method))
    };
    Picker::new("Method", Method::ALL.map(choice).into())
        .starting_at(Method::ALL.iter().position(|method| *method == now))
        .into()
}

fn ask_solver(now: &str) -> Effect {
    let solvers = SOLVERS.iter();
    let choices = solvers
        .map(|solver| Choice::new(solver.name, solver.about, Action::SetSolver(solver.name)));
    Picker::new("Solver", choices.collect())
        .starting_at(SOLVERS.iter().position(|solver| solver.name == now))
        .into()
}

fn toggle_integration(context: &Context) -> Effect {
    if context.settings().leaves_a_choice() {
        return toggle_averaging(context);
    }
    let integrate = !context.settings().integrate;
    let news = if integrate {
        "Predictions average over the hyperparameters; screen 3 shows each one's interval"
    } else {
        "Predictions use the best hyperparameters alone"
    };
    context
        .edit(|settings| settings.integrate = integrate)
        .then_say(news)
}

/// `auto` and `average` do so unless they are told not to.
fn toggle_averaging(context: &Context) -> Effect {
    let plug_in = !context.settings().plug_in;
    let news = if plug_in {
        "Predictions use the leading model alone, at its best values"
    } else {
        "Predictions average over models and their values"
    };
    let edit = context.edit(|settings| {
        settings.plug_in = plug_in;
        settings.integrate = false;
    });
    edit.then_say(news)
}

fn next_glyphs(theme: Theme) -> Effect {
    let (glyphs, name) = match theme.glyphs {
        Glyphs::Braille => (Glyphs::Block, "blocks"),
        Glyphs::Block => (Glyphs::Ascii, "ASCII"),
        Glyphs::Ascii => (Glyphs::Braille, "braille"),
    };
    Effect::SetTheme(Theme { glyphs, ..theme }).then_say(format!("Drawing in {name}"))
}

fn ask_colours(theme: Theme) -> Effect {
    let choice =
        |name, palette| Choice::new(name, "", Effect::SetTheme(Theme { palette, ..theme }));
    let choices = vec![
        choice("dark background", Palette::Dark),
        choice("light background", Palette::Light),
        choice("none", Palette::Plain),
    ];
    Picker::new("Colours", choices).into()
}
