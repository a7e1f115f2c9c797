//! The model, and how it is fitted.

use crate::error::Result;
use crate::numerics::fit::Definition;
use crate::numerics::inference::{Method, solver_named};
use crate::numerics::solver::SOLVERS;
use crate::study::{OwnFormulas, Settings, parse_count};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelFlags {
    /// The model, such as 'rbf + periodic(period=1y)', 'a*exp(-x/tau)' or hill [default: auto]
    #[arg(short, long)]
    model: Option<String>,
    /// Also report a function of the parameters, such as 'half_life = ln(2)/k', with its error; repeatable
    #[arg(long, value_name = "NAME = FORMULA", value_parser = Definition::parse)]
    derive: Vec<Definition>,
    #[command(flatten)]
    inference: InferenceFlags,
}

impl ModelFlags {
    pub fn applied(&self, mut settings: Settings) -> Result<Settings> {
        if let Some(model) = &self.model {
            settings = settings.with_new_model(&OwnFormulas::in_config_folder().spell_out(model)?);
        }
        if !self.derive.is_empty() {
            settings.derived = self.derive.iter().map(Definition::text).collect();
        }
        self.inference.applied(settings)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct InferenceFlags {
    /// bayes integrates the weights out, map plugs in their mode, ls (or ml) is least squares [default: bayes]
    #[arg(long, value_parser = Method::from_name)]
    method: Option<Method>,
    /// How the linear algebra is done [default: auto]
    #[arg(long, ignore_case = true, value_parser = solver_names())]
    solver: Option<String>,
    /// Average predictions over the posterior of the hyperparameters
    #[arg(long)]
    integrate: bool,
    /// Keep the leading model of auto, a search or an average alone, at its optimum
    #[arg(long, conflicts_with = "integrate")]
    plug_in: bool,
    /// Draws from the prior, under uniform noise [default: 1000000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    samples: Option<usize>,
    /// The seed of all random numbers [default: 0]
    #[arg(long)]
    seed: Option<u64>,
}

impl InferenceFlags {
    pub fn applied(&self, settings: Settings) -> Result<Settings> {
        let solver = solver_named(self.solver.as_ref().unwrap_or(&settings.solver))?;
        Ok(Settings {
            method: self.method.unwrap_or(settings.method),
            solver: solver.name.into(),
            integrate: self.integrate || (settings.integrate && !self.plug_in),
            plug_in: self.plug_in || settings.plug_in,
            samples: self.samples.unwrap_or(settings.samples),
            seed: self.seed.unwrap_or(settings.seed),
            ..settings
        })
    }

    /// For a command that brings models of its own, to which an example's method does not apply.
    pub fn applied_afresh(&self, settings: Settings) -> Result<Settings> {
        self.applied(Settings {
            method: Method::default(),
            ..settings
        })
    }
}

fn solver_names() -> PossibleValuesParser {
    let names = SOLVERS
        .iter()
        .map(|solver| PossibleValue::new(solver.name).help(solver.about));
    PossibleValuesParser::new(names)
}
