//! Making up data, so that a fit can be seen against the truth.

use crate::error::Result;
use crate::numerics::data::{Data, Slice};
use crate::numerics::likelihood::GAUSSIAN;
use crate::numerics::model::{Model, Style, Units};
use crate::report::csv;
use crate::study::explore::Prior;
use crate::study::{PointSource, Settings, Simulation, Study, known_function, parse_count};
use crate::table::Table;
use crate::text::{exact, rounded};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::document::Version;
use crate::tui::effect::{Effect, Response, refuse};
use crate::tui::navigation::Sight;
use crate::tui::references::{Recipe, Simulated};
use crate::tui::screens::model::usual_kernel;
use crate::tui::widgets::{Choice, Picker, Prompt};
use crate::tui::{effect, typed, vocabulary};
use std::sync::Arc;

/// The noise that is suggested, as a share of the sd of y.
const USUAL_NOISE: f64 = 0.2;
/// A draw from a prior costs the cube of its rows.
const MOST_SUGGESTED_ROWS: usize = 200;

pub struct Simulating;

#[derive(Clone)]
pub enum Action {
    OpenMenu,
    /// For this curve, in the model language.
    AskRows(String),
    AskNoise(String, usize),
    /// With the curve, the rows and the sd of the noise.
    Begin(String, usize, f64),
    Run(Recipe),
}

impl effect::Action for Action {}

impl Component for Simulating {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let data = context.data()?;
        if data.inputs.len() > 1 {
            return refuse("data are simulated along one input, with no groups");
        }
        Ok(match action {
            Action::OpenMenu => menu(data, context)?,
            Action::AskRows(curve) => {
                let usual = data.len().min(MOST_SUGGESTED_ROWS);
                let read =
                    move |text: &str| Ok(Action::AskNoise(curve.clone(), parse_count(text)?));
                let hint = format!("evenly spaced over {}", context.viewport.window_text(data));
                Prompt::new("How many rows", hint, read)
                    .suggesting(usual.to_string())
                    .into()
            }
            Action::AskNoise(model, rows) if !Model::parse(&model, data)?.is_likelihood_implied => {
                run(recipe(model, rows, data, context), context)
            }
            Action::AskNoise(curve, rows) => {
                let read =
                    move |text: &str| Ok(Action::Begin(curve.clone(), rows, typed::value(text)?));
                let prompt = Prompt::new("The sd of the noise", "0 for exact readings", read);
                prompt
                    .suggesting(rounded(USUAL_NOISE * data.y_sd, 1))
                    .into()
            }
            Action::Begin(curve, rows, noise) => {
                let model = format!(
                    "{curve} + {}({})",
                    GAUSSIAN.signature().names[0],
                    exact(noise)
                );
                Model::parse(&model, data)?;
                run(recipe(model, rows, data, context), context)
            }
            Action::Run(recipe) => run(recipe, context),
        })
    }
}

fn recipe(model: String, rows: usize, data: &Data, context: &Context) -> Recipe {
    Recipe {
        model,
        grid: format!("{}..{rows}", context.viewport.window_text(data)),
        x: data.inputs[0].name.clone(),
        y: data.output.name.clone(),
        seed: context.settings().seed,
    }
}

fn menu(data: &Arc<Data>, context: &Context) -> Result<Effect> {
    let rows = data.clone();
    let read = move |formula: &str| {
        known_function(formula, &rows, &Slice::central(&rows, 0), &[rows.span(0).0])?;
        Ok(Action::AskRows(format!(
            "{}({formula})",
            Units::Columns.keyword()
        )))
    };
    let formula: Prompt<Effect> = Prompt::new("The true curve", "such as sin(2*x) + 0.3*x", read);
    let prior = prior_model(data, context)?;
    let mut choices = Vec::new();
    if let Some(Simulated { recipe, .. }) = context.simulated().map(Arc::as_ref) {
        let seed = recipe.seed.wrapping_add(1);
        let again = Action::Run(Recipe {
            seed,
            ..recipe.clone()
        });
        choices.push(Choice::new(
            "again",
            "the same, with other random numbers",
            again,
        ));
    }
    choices.push(Choice::new(
        "from a formula",
        "a curve that you write",
        formula.completing(vocabulary::of_models(context)),
    ));
    choices.push(Choice::new(
        "from the prior",
        prior.text(Style::Outline),
        Action::AskRows(prior.text_to_simulate(data)),
    ));
    Ok(Picker::new("Simulate data", choices).numbered().into())
}

/// At the values that were fitted, or else at those that the Model screen draws with.
fn prior_model(data: &Data, context: &Context) -> Result<Model> {
    let fit = context
        .fits
        .current()
        .filter(|fit| fit.options().method.has_weight_prior());
    Ok(match (fit, context.document.explicit_model()) {
        (Some(fit), _) => fit.leading_model().clone(),
        (None, text) => Prior::of(text.as_deref().unwrap_or(usual_kernel()), data)?.model,
    })
}

/// The model and the method stay, so that they can be tried against the truth.
fn run(recipe: Recipe, context: &Context) -> Effect {
    let now = context.settings();
    let mut settings = Settings {
        x: Some(vec![recipe.x.clone()]),
        y: Some(recipe.y.clone()),
        model: now.model.clone(),
        method: now.method,
        ..Settings::for_source("-")
    };
    settings.read.max_memory = now.read.max_memory;
    let references = context.references.clone();
    Effect::run("Simulating", move |_| {
        let max_memory = settings.max_memory();
        let mut asked = PointSource::Grid(vec![recipe.grid.clone()]).own_points(max_memory)?;
        asked.inputs[0].name.clone_from(&recipe.x);
        let Simulation { sheet, curve } =
            Simulation::of(&recipe.model, asked, &recipe.y, recipe.seed, max_memory)?;
        let csv = Arc::new(csv::to_bytes(&sheet));
        let table = Table::from_bytes("simulated", &csv, &settings.read)?;
        let version = Version::new(
            Study::with(Arc::new(table), settings.clone()),
            Some(csv.clone()),
        );
        let mut references = references.clone();
        references.known_function = None;
        references.simulations.push(Arc::new(Simulated {
            csv,
            recipe: recipe.clone(),
            curve,
        }));
        Ok(Effect::SetReferences(references)
            .then(Effect::Arrive(Box::new(version)))
            .then(Effect::Show(Sight::Curve))
            .then_say("These rows are made up. ~ makes others, and u goes back"))
    })
}
