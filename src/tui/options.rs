//! Menus and prompts for how the fit is made and shown.

use super::app::App;
use super::widgets::{Choice, Picker, Prompt};
use super::{entry, fitting};
use crate::numerics::inference::Method;
use crate::numerics::solver::SOLVERS;
use crate::plot::{Glyphs, Palette};
use crate::study::parse_share;
use crate::{Error, Result};
use std::time::Duration;

pub fn method_name(method: Method) -> &'static str {
    match method {
        Method::Bayes => "Bayes",
        Method::Map => "MAP",
        Method::LeastSquares => "least squares",
    }
}

pub fn method(app: &mut App) -> Result<()> {
    let about = [
        "every plausible curve counts",
        "the one most probable curve",
        "the closest curve, with no prior",
    ];
    let choice = |(method, about)| {
        Choice::new(method_name(method), about, move |app| {
            set_method(app, method)
        })
    };
    Picker::new("Method", Method::ALL.into_iter().zip(about).map(choice))
        .at(method_name(app.study().settings.method))
        .open(app)
}

pub fn set_method(app: &mut App, method: Method) -> Result<()> {
    app.change(|settings| settings.method = method)?;
    app.say(format!("The method is now {}", method_name(method)))
}

pub fn solver(app: &mut App) -> Result<()> {
    let choices = SOLVERS.iter().map(|solver| {
        Choice::new(solver.name, solver.about, |app| {
            app.change(|settings| settings.solver = solver.name.into())
        })
    });
    Picker::new("Solver", choices)
        .at(&app.study().settings.solver)
        .open(app)
}

pub fn toggle_integrate(app: &mut App) -> Result<()> {
    app.change(|settings| settings.integrate ^= true)?;
    app.say(match app.study().settings.integrate {
        true => "Predictions average over the hyperparameters; screen 3 shows each one's interval",
        false => "Predictions use the best hyperparameters alone",
    })
}

pub fn seed(app: &mut App) -> Result<()> {
    let prompt = Prompt::new(
        "Seed",
        "the same seed gives the same result",
        |app, text| {
            let seed = entry::whole(text)?;
            app.change(|settings| settings.seed = seed)
        },
    );
    prompt
        .holding(app.study().settings.seed.to_string())
        .open(app)
}

pub fn samples(app: &mut App) -> Result<()> {
    let prompt = Prompt::new(
        "Samples",
        "how many curves to draw from the prior under uniform noise",
        |app, text| {
            let samples = entry::whole(text)? as usize;
            app.change(|settings| settings.samples = samples)
        },
    );
    prompt
        .holding(app.study().settings.samples.to_string())
        .open(app)
}

pub fn level(app: &mut App) -> Result<()> {
    let prompt = Prompt::new(
        "Level",
        "the share that bands and intervals hold, such as 68%",
        |app, text| {
            let level = Some(parse_share(text)?).filter(|level| (0.01..1.0).contains(level));
            app.curve.level =
                level.ok_or_else(|| Error::usage("give a share from 1% to just under 100%"))?;
            Ok(())
        },
    );
    prompt.open(app)
}

pub fn search_within(app: &mut App) -> Result<()> {
    let prompt = Prompt::new(
        "Search for at most",
        "seconds, or a time such as 5min",
        |app, text| {
            let budget = Duration::try_from_secs_f64(entry::value(text)?)
                .ok()
                .filter(|budget| !budget.is_zero());
            fitting::search(
                app,
                budget.ok_or_else(|| Error::usage("give a time above 0"))?,
            )
        },
    );
    prompt.open(app)
}

pub fn next_glyphs(app: &mut App) -> Result<()> {
    let (glyphs, name) = match app.theme.glyphs {
        Glyphs::Braille => (Glyphs::Block, "blocks"),
        Glyphs::Block => (Glyphs::Ascii, "ASCII"),
        Glyphs::Ascii => (Glyphs::Braille, "braille"),
    };
    app.theme.glyphs = glyphs;
    app.say(format!("Drawing in {name}"))
}

pub fn colours(app: &mut App) -> Result<()> {
    let palettes = [
        ("dark background", Palette::Dark),
        ("light background", Palette::Light),
        ("none", Palette::Plain),
    ];
    let choice = |(name, palette)| {
        Choice::new(name, "", move |app| {
            app.theme.palette = palette;
            Ok(())
        })
    };
    Picker::new("Colours", palettes.map(choice)).open(app)
}
