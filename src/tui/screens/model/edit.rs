//! The menu of terms, and the edits that it makes to the model's text.

use crate::numerics::inference::{Method, prepared};
use crate::numerics::kernel::{Basis, FAMILIES};
use crate::numerics::likelihood::LIKELIHOODS;
use crate::numerics::model::{Model, READY_FORMULAS, Style};
use crate::numerics::param::Role;
use crate::numerics::search::{AUTO_MODEL, is_auto};
use crate::text::to_digits;
use crate::tui::app::App;
use crate::tui::widgets::Prompt;
use crate::{Error, Result};

/// A part whose text is longer is shown without its values.
const LONGEST_SHOWN: usize = 36;

/// A model has one mean and one noise at most, and its parts stand in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Whole,
    Mean,
    Kernel,
    Noise,
}

pub struct Entry {
    pub name: &'static str,
    pub summary: &'static str,
    pub about: &'static str,
    text: &'static str,
    kind: Kind,
}

pub fn menu() -> Vec<Entry> {
    let whole = |name, summary, about, text| Entry {
        name,
        summary,
        about,
        text,
        kind: Kind::Whole,
    };
    let first = [
        whole(
            "as it is",
            "keep the model above",
            "↑↓ previews a term, Enter uses it. S searches for the best model.",
            "",
        ),
        whole(
            AUTO_MODEL,
            "let the evidence choose",
            "Tries a constant, a line, smooth, rough and seasonal curves.",
            AUTO_MODEL,
        ),
    ];
    let terms = FAMILIES
        .iter()
        .map(|family| (&family.signature, Kind::Kernel))
        .chain(
            LIKELIHOODS
                .iter()
                .map(|family| (family.signature(), Kind::Noise)),
        )
        .map(|(family, kind)| Entry {
            name: family.names[0],
            summary: family.summary,
            about: family.about,
            text: family.example,
            kind,
        });
    let formula = |&(name, text): &(&'static str, &'static str)| {
        let summary = text
            .strip_prefix("mean(")
            .and_then(|rest| rest.strip_suffix(')'))
            .unwrap_or(text);
        Entry {
            name,
            summary,
            about: text,
            text,
            kind: Kind::Mean,
        }
    };
    let own = Entry {
        about: "Any function of the inputs; other names are parameters to fit.",
        ..formula(&("your own formula…", ""))
    };
    let mut menu: Vec<Entry> = first
        .into_iter()
        .chain(terms)
        .chain(READY_FORMULAS.iter().map(formula))
        .collect();
    menu.push(own);
    menu
}

pub fn first_formula() -> usize {
    menu()
        .iter()
        .take_while(|entry| entry.kind != Kind::Mean)
        .count()
}

pub struct Part {
    kind: Kind,
    text: String,
    pub shown: String,
}

/// The model that edits start from: under `auto`, the one that was chosen, if any yet.
fn current(app: &App) -> Option<Model> {
    let text = &app.study().settings.model;
    let text = if is_auto(text) {
        app.version
            .optimum
            .as_ref()?
            .leading_model()
            .text(Style::Outline)
    } else {
        text.clone()
    };
    Model::parse(&text, &*app.data().ok()?).ok()
}

pub fn parts(app: &App) -> Vec<Part> {
    let Some(model) = current(app) else {
        return Vec::new();
    };
    let part = |kind, text: &dyn Fn(Style) -> Option<String>| {
        let (outline, text) = (
            text(Style::Outline)?,
            text(Style::Written).unwrap_or_default(),
        );
        let shown = if (1..=LONGEST_SHOWN).contains(&text.len()) {
            text.clone()
        } else {
            outline
        };
        Some(Part { kind, text, shown })
    };
    let addends = model.kernel.addends().iter().map(|addend| {
        part(Kind::Kernel, &|style| {
            Some(model.kernel_text(addend, style))
        })
    });
    let (mean, noise) = (
        part(Kind::Mean, &|style| model.mean_text(style)),
        part(Kind::Noise, &|style| model.noise_text(style)),
    );
    [mean]
        .into_iter()
        .chain(addends)
        .chain([noise])
        .flatten()
        .collect()
}

fn joined(mut parts: Vec<Part>) -> String {
    parts.retain(|part| !part.text.is_empty());
    parts.sort_by_key(|part| part.kind);
    let texts: Vec<String> = parts.into_iter().map(|part| part.text).collect();
    if texts.is_empty() {
        "noise".into()
    } else {
        texts.join(" + ")
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Replace,
    Add,
    Multiply,
}

/// The model's text after `change` with the highlighted entry.
pub fn proposal(app: &App, change: Move) -> Result<String> {
    let (Entry { kind, text, .. }, mut parts) =
        (menu().swap_remove(app.model_screen.row), parts(app));
    let kernel = |index: &usize| {
        parts
            .get(*index)
            .is_some_and(|part| part.kind == Kind::Kernel)
    };
    let target = [app.model_screen.part]
        .into_iter()
        .chain(0..parts.len())
        .find(kernel);
    let mut new = Part {
        kind,
        text: text.into(),
        shown: String::new(),
    };
    match (kind, change, target) {
        (_, Move::Replace, _) if text.is_empty() => return Ok(app.study().settings.model.clone()),
        (Kind::Whole, Move::Replace, _) => return Ok(text.into()),
        (Kind::Whole, ..) => return Err(Error::usage("first highlight a term with ↑ and ↓")),
        (Kind::Kernel, Move::Multiply, Some(target)) => {
            new.text = format!("{} * {text}", parts.remove(target).text)
        }
        (_, Move::Multiply, _) => {
            return Err(Error::usage(
                "only covariance terms multiply; + adds this one",
            ));
        }
        (Kind::Kernel, Move::Replace, Some(target)) => drop(parts.remove(target)),
        (Kind::Kernel, Move::Replace, None) => parts.retain(|part| part.kind != Kind::Mean),
        (Kind::Kernel, Move::Add, _) => {}
        (Kind::Mean, Move::Replace, _) => parts.retain(|part| part.kind == Kind::Noise),
        (Kind::Noise, ..) if parts.is_empty() => new.text = format!("rbf + {text}"),
        (Kind::Mean | Kind::Noise, ..) => parts.retain(|part| part.kind != kind),
    }
    parts.insert(
        target
            .filter(|_| change != Move::Add)
            .unwrap_or(usize::MAX)
            .min(parts.len()),
        new,
    );
    Ok(joined(parts))
}

pub fn apply(app: &mut App, change: Move) -> Result<()> {
    if app.model_screen.row + 1 == menu().len() {
        let name = app.data()?.inputs[0].name.clone();
        let hint = format!(
            "such as a*exp(-x/tau) + c, where x or {name} is the input; after a comma, starts such as tau~400"
        );
        return Prompt::new("Formula", hint, |app, formula| {
            set(app, &format!("mean({formula})"))
        })
        .open(app);
    }
    let (text, data) = (proposal(app, change)?, app.data()?);
    // Nothing is optimised under uniform noise, so whatever is open gets a value to adjust from.
    let Some(uniform) = Model::parse(&text, &data)
        .ok()
        .filter(|model| model.likelihood.hard_limit().is_some())
    else {
        return set(app, &text);
    };
    let mut model = prepared(&uniform, &data);
    for param in model.params_mut().filter(|param| param.learned) {
        param.fix(to_digits(param.value, 2));
    }
    set(app, &model.text(Style::Written))
}

fn set(app: &mut App, text: &str) -> Result<()> {
    let model = (!is_auto(text))
        .then(|| Model::parse(text, &*app.data()?))
        .transpose()?;
    let needs_prior = model.is_some_and(|model| !Basis::covers_all(&model.kernel));
    let leaves_least_squares = needs_prior && app.study().settings.method == Method::LeastSquares;
    app.change(|settings| {
        settings.model = text.into();
        if leaves_least_squares {
            settings.method = Method::Bayes;
        }
    })?;
    app.model_screen.row = 0;
    app.model_screen.part = app
        .model_screen
        .part
        .min(parts(app).len().saturating_sub(1));
    if leaves_least_squares {
        app.say("Least squares cannot fit this model, so the method is now Bayes")
    } else {
        Ok(())
    }
}

pub fn delete(app: &mut App) -> Result<()> {
    let mut parts = parts(app);
    if parts
        .get(app.model_screen.part)
        .is_none_or(|part| part.text.is_empty())
    {
        return Err(Error::usage(
            "nothing to delete here; to fit without noise, press e and write noise(0)",
        ));
    }
    parts.remove(app.model_screen.part);
    set(app, &joined(parts))
}

pub fn as_text(app: &mut App) -> Result<()> {
    let hint = "such as: rbf + periodic(period=1y) * rbf.  length=2 fixes, length~2 starts, length~1..5 bounds, \
                length~lognormal(2, 0.5) is a prior, on=NAME picks an input";
    let text = current(app)
        .filter(|_| is_auto(&app.study().settings.model))
        .map(|model| model.text(Style::Written));
    Prompt::new("Model", hint, set)
        .holding(text.unwrap_or_else(|| app.study().settings.model.clone()))
        .open(app)
}

/// Steps the first whole number of the model, such as a degree or a count of bumps.
pub fn step_degree(app: &mut App, step: isize) -> Result<()> {
    let missing = || Error::usage("this model has no degree; choose poly on the Model screen");
    let mut model = current(app).ok_or_else(missing)?;
    let param = model
        .params_mut()
        .find(|param| matches!(param.role, Role::Count { .. }))
        .ok_or_else(missing)?;
    let value = param.value + step as f64;
    if let Some(objection) = param.role.objection(value, false) {
        return Err(Error::usage(format!(
            "the {} must be {objection}",
            param.name
        )));
    }
    param.fix(value);
    set(app, &model.text(Style::Written))
}
