//! Hyperparameters: what does each value do?

mod dial;
mod draw;

use super::{Parts, Screen, cycled, model, moved};
use crate::numerics::model::{Model, Style};
use crate::numerics::param::Param;
use crate::numerics::search::is_auto;
use crate::tui::app::{App, Version};
use crate::tui::keys::{DOWN_UP, Group, LEFT_RIGHT, TABS, UP_DOWN, key, pair};
use crate::tui::widgets::{Choice, Picker, Prompt};
use crate::tui::{entry, fitting};
use crate::{Error, Result};
use dial::{Dial, dials};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum View {
    #[default]
    Fit,
    Draws,
    Landscape,
    Covariance,
}

const VIEWS: [(View, &str); 4] = [
    (View::Fit, "Fit"),
    (View::Draws, "Draws"),
    (View::Landscape, "Landscape"),
    (View::Covariance, "Covariance"),
];

#[derive(Default)]
pub struct State {
    chosen: usize,
    /// The landscape's other parameter.
    upright: Option<usize>,
    view: View,
}

impl State {
    fn chosen<'a>(&self, dials: &'a [Dial]) -> Result<&'a Dial> {
        dials
            .get(self.chosen)
            .or(dials.last())
            .ok_or_else(|| Error::usage("this model has no values to set"))
    }

    /// The landscape's two parameters: by default, the chosen one against the noise.
    fn pair<'a>(&self, dials: &'a [Dial]) -> Result<[&'a Dial; 2]> {
        let smooth = || dials.iter().filter(|dial| !dial.is_count());
        let across = self
            .chosen(dials)
            .ok()
            .filter(|dial| !dial.is_count())
            .or(smooth().next());
        let other = |dial: &&Dial| {
            Some(dial.place) != across.map(|across| across.place) && !dial.is_count()
        };
        let up = self
            .upright
            .and_then(|index| dials.get(index))
            .filter(other)
            .or(smooth().rfind(other));
        across
            .zip(up)
            .map(<[&Dial; 2]>::from)
            .ok_or_else(|| Error::usage("A landscape needs a model with two values."))
    }
}

pub static PARTS: Parts = Parts {
    name: "Hyperparameters",
    keys: KEYS,
    draw: draw::screen,
    status: draw::status,
};

static KEYS: &[Group] = &[
    Group {
        title: "Hyperparameters: the values",
        works: |app| app.screen == Screen::Tune && app.tune_screen.view != View::Landscape,
        enter: |app| (app.screen, app.tune_screen.view) = (Screen::Tune, View::Fit),
        bindings: &[
            key("Enter", "results", "Go on to the results", |app| {
                app.go(Screen::Results)
            }),
            pair(
                LEFT_RIGHT,
                "adjust",
                "Lower or raise the value",
                |app, step| adjust(app, step as f64),
            ),
            pair(
                ["Shift-← ,", "Shift-→ ."],
                "",
                "Adjust the value finely",
                |app, step| adjust(app, 0.1 * step as f64),
            ),
            pair(UP_DOWN, "", "Highlight a parameter", move_chosen),
        ],
    },
    Group {
        title: "Hyperparameters: the landscape",
        works: |app| app.screen == Screen::Tune && app.tune_screen.view == View::Landscape,
        enter: |app| (app.screen, app.tune_screen.view) = (Screen::Tune, View::Landscape),
        bindings: &[
            key("Enter", "", "Go on to the results", |app| {
                app.go(Screen::Results)
            }),
            pair(
                LEFT_RIGHT,
                "move",
                "Move the values across the landscape",
                |app, step| roam(app, 0, step),
            ),
            pair(
                DOWN_UP,
                "move",
                "Move the values up and down the landscape",
                |app, step| roam(app, 1, step),
            ),
            key(
                "n",
                "next optimum",
                "Jump to the next optimum",
                next_optimum,
            ),
            key(
                "x",
                "axis",
                "Choose the parameter across the landscape",
                |app| choose(app, |state, index| state.chosen = index),
            ),
            key(
                "y",
                "axis",
                "Choose the parameter up the landscape",
                |app| choose(app, |state, index| state.upright = Some(index)),
            ),
        ],
    },
    Group {
        title: "Hyperparameters",
        works: |app| app.screen == Screen::Tune,
        enter: |app| app.screen = Screen::Tune,
        bindings: &[
            pair(
                TABS,
                "view",
                "View: fit, draws, landscape, covariance",
                next_view,
            ),
            key(
                "f",
                "fix",
                "Fix the value, or let it be learned",
                toggle_fixed,
            ),
            key(
                "=",
                "type",
                "Type the value, its bounds or its prior",
                type_value,
            ),
            key(
                "L",
                "",
                "The landscape of the evidence over two values",
                toggle_landscape,
            ),
        ],
    },
];

fn current_dials(app: &App) -> Result<Vec<Dial>> {
    let (model, fit) = (
        app.values()?,
        app.shown.as_ref().ok_or_else(fitting::not_ready)?,
    );
    Ok(dials(&model, fit, app.version.optimum.as_deref()))
}

fn move_chosen(app: &mut App, step: isize) -> Result<()> {
    app.tune_screen.chosen = moved(app.tune_screen.chosen, step, current_dials(app)?.len());
    Ok(())
}

fn next_view(app: &mut App, step: isize) -> Result<()> {
    app.tune_screen.view = VIEWS[cycled(app.tune_screen.view as usize, step, VIEWS.len())].0;
    Ok(())
}

fn toggle_landscape(app: &mut App) -> Result<()> {
    app.tune_screen.view = if app.tune_screen.view == View::Landscape {
        View::Fit
    } else {
        View::Landscape
    };
    Ok(())
}

fn choose(app: &mut App, set: fn(&mut State, usize)) -> Result<()> {
    let choice = |(index, dial): (usize, Dial)| {
        Choice::new(dial.name, dial.param.about, move |app| {
            set(&mut app.tune_screen, index);
            Ok(())
        })
    };
    let dials = current_dials(app)?
        .into_iter()
        .enumerate()
        .filter(|(_, dial)| !dial.is_count());
    Picker::new("Parameter", dials.map(choice)).open(app)
}

fn adjust(app: &mut App, steps: f64) -> Result<()> {
    let dials = current_dials(app)?;
    match app.tune_screen.chosen(&dials)? {
        dial if dial.is_count() => model::step_degree(app, steps.signum() as isize),
        dial => set_value(app, dial, dial.turned(steps)),
    }
}

fn roam(app: &mut App, side: usize, step: isize) -> Result<()> {
    let dials = current_dials(app)?;
    let dial = app.tune_screen.pair(&dials)?[side];
    set_value(app, dial, dial.turned(step as f64 * [1.5, 4.0][side]))
}

fn set_value(app: &mut App, dial: &Dial, value: f64) -> Result<()> {
    let Param {
        role,
        learned,
        written,
        ..
    } = dial.param;
    if let Some(objection) = role.objection(value, learned) {
        return Err(Error::usage(format!("{} must be {objection}", dial.name)));
    }
    if written
        .bounds
        .is_some_and(|(low, high)| !(low..=high).contains(&value))
    {
        return Err(Error::usage(format!(
            "that is outside the bounds that the model's text gives {}",
            dial.name
        )));
    }
    if !learned {
        return rewrite(app, dial, |param| param.fix(value));
    }
    hold(app, app.version.clone(), dial, |param| param.value = value)
}

/// Changes one parameter, and holds the others where they are.
fn hold(app: &mut App, version: Version, dial: &Dial, change: impl Fn(&mut Param)) -> Result<()> {
    let mut values = app.values()?;
    values
        .params_mut()
        .nth(dial.place)
        .into_iter()
        .for_each(change);
    app.commit(Version {
        by_hand: Some(values),
        ..version
    });
    Ok(())
}

/// Changes one parameter in the model's text too, so that the change outlives the next optimisation.
fn rewrite(app: &mut App, dial: &Dial, change: impl Fn(&mut Param)) -> Result<()> {
    let mut version = app.version.clone();
    let text = &mut version.study.settings.model;
    let mut written = if is_auto(text) {
        app.values()?
    } else {
        Model::parse(text, &*app.data()?)?
    };
    let names = written.param_names();
    written
        .params_mut()
        .zip(names)
        .filter(|(_, name)| *name == dial.name)
        .for_each(|(param, _)| change(param));
    *text = written.text(Style::Written);
    if dial.is_count() {
        app.change(|settings| *settings = version.study.settings)
    } else {
        hold(app, version, dial, change)
    }
}

fn toggle_fixed(app: &mut App) -> Result<()> {
    let dials = current_dials(app)?;
    let dial @ Dial { name, param, .. } = app.tune_screen.chosen(&dials)?;
    if param.learned {
        rewrite(app, dial, |each| each.fix(dial.turned(0.0)))?;
        return app.say(format!("{name} is fixed; o optimises the others"));
    }
    if dial.is_count() {
        return Err(Error::usage(format!(
            "{name} is never learned; the Compare view ranks its values"
        )));
    }
    let start = if param.role.objection(param.value, true).is_some() {
        dial.turned(1.0)
    } else {
        param.value
    };
    rewrite(app, dial, |each| each.start_at(start))?;
    app.say(format!("{name} is free; o optimises it"))
}

fn type_value(app: &mut App) -> Result<()> {
    let dials = current_dials(app)?;
    let dial = app.tune_screen.chosen(&dials)?.clone();
    let hint = format!(
        "now {}. Give a value, bounds such as 1..5, or a prior: lognormal(2, 0.5), normal(0, 1)",
        dial.shown
    );
    let prompt = Prompt::new(dial.name.clone(), hint, move |app, text| {
        if text.contains("..") || text.contains("normal") {
            constrain(app, &dial, text)
        } else {
            set_value(app, &dial, entry::value(text)?)
        }
    });
    prompt.open(app)
}

/// Writes bounds or a prior into the model's text, to be learned afresh within them.
fn constrain(app: &mut App, dial: &Dial, rule: &str) -> Result<()> {
    let (data, text) = (app.data()?, &app.study().settings.model);
    let alone = Model::parse(
        &format!(
            "mean(this_value, this_value~{})",
            rule.trim_start_matches('~')
        ),
        &data,
    )?;
    let written = alone
        .params()
        .next()
        .map(|param| param.written)
        .unwrap_or_default();
    let mut model = if is_auto(text) {
        app.values()?
    } else {
        Model::parse(text, &data)?
    };
    let names = model.param_names();
    for (param, _) in model
        .params_mut()
        .zip(names)
        .filter(|(_, name)| *name == dial.name)
    {
        (param.written, param.learned) = (written, true);
    }
    if dial.is_count() {
        return Err(Error::usage(format!(
            "{} is never learned; give a whole number",
            dial.name
        )));
    }
    let text = model.text(Style::Written);
    Model::parse(&text, &data)?;
    app.change(|settings| settings.model.clone_from(&text))?;
    app.say(format!("The model is now {text}"))
}

fn next_optimum(app: &mut App) -> Result<()> {
    let here = app.values()?;
    let optimum = app
        .version
        .optimum
        .clone()
        .ok_or_else(|| Error::usage("press o to find the optima first"))?;
    let optima = &optimum.tuning().optima;
    let at = |values: &[f64]| {
        let mut model = optimum.leading_model().clone();
        model
            .params_mut()
            .filter(|param| param.learned)
            .zip(values)
            .for_each(|(param, value)| param.value = *value);
        model
    };
    if optima.len() < 2 {
        return app.say("All starts ended at one optimum; o goes there");
    }
    let is_here = |model: Model| {
        model
            .params()
            .zip(here.params())
            .all(|(a, b)| a.value == b.value)
    };
    let current = optima
        .iter()
        .position(|each| is_here(at(&each.values)))
        .or(app.version.by_hand.is_none().then_some(0));
    let next = current.map_or(0, |index| cycled(index, 1, optima.len()));
    app.commit(Version {
        by_hand: (next > 0).then(|| at(&optima[next].values)),
        ..app.version.clone()
    });
    let note = if next == 0 {
        "the best"
    } else {
        "held fixed; the landscape is now cut through it"
    };
    app.say(format!("Optimum {} of {}, {note}", next + 1, optima.len()))
}
