//! Every choice that a user makes, as plain data.

use super::values::Cell;
use super::values::{parse_count, parse_lines};
use crate::error::{Remedy, Result, Setting};
use crate::machine::default_memory_limit;
use crate::numerics::fit::Definition;
use crate::numerics::inference::{DEFAULT_SAMPLES, Method, Options, solver_named};
use crate::numerics::model::trials_named_in;
use crate::numerics::model::{AUTO_MODEL, leaves_a_choice};
use crate::numerics::solver::AUTO;
use crate::plot::FigureOptions;
use crate::table::examples::{self, Example};
use crate::table::{OVERRIDES, ReadOptions};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What [`Remedy::Raise`] multiplies the memory limit by. It is half of the machine's by default, so no more.
const MEMORY_RAISE: u64 = 2;
/// What [`Remedy::Raise`] multiplies the samples by: enough to cut the sampling error to a third.
const SAMPLES_RAISE: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// A path, `-` or `@NAME`; empty when none is chosen yet.
    pub source: String,
    /// Its `max_memory` limits the solvers too.
    pub read: ReadOptions,
    /// Columns to add to those that are read. Each is `NAME = FORMULA`.
    pub computed: Vec<String>,
    /// None leaves the choice to the table. An empty list, or the column `0`, is the row number.
    pub x: Option<Vec<String>>,
    /// One column, or several as a list, a range or a pattern.
    pub y: Option<String>,
    pub yerr: Option<String>,
    pub xerr: Option<String>,
    /// The column whose labels put the rows into groups.
    pub group: Option<String>,
    pub log_x: bool,
    pub log_y: bool,
    pub condition: Option<String>,
    /// Lines of the file, from 1.
    pub excluded: BTreeSet<usize>,
    /// What-if rows: the inputs, then y.
    pub added: Vec<Vec<Cell>>,
    pub model: String,
    pub method: Method,
    pub solver: String,
    pub seed: u64,
    pub samples: usize,
    pub integrate: bool,
    /// `auto`, or any other average, keeps its leading model alone.
    pub plug_in: bool,
    /// Each is `NAME = FORMULA`.
    pub derived: Vec<String>,
    /// How the fit's figure is written. The fit does not depend on it.
    pub figure: FigureOptions,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            source: String::new(),
            read: ReadOptions::default(),
            computed: Vec::new(),
            x: None,
            y: None,
            yerr: None,
            xerr: None,
            group: None,
            log_x: false,
            log_y: false,
            condition: None,
            excluded: BTreeSet::new(),
            added: Vec::new(),
            model: AUTO_MODEL.into(),
            method: Method::Bayes,
            solver: AUTO.name.into(),
            seed: 0,
            samples: DEFAULT_SAMPLES,
            integrate: false,
            plug_in: false,
            derived: Vec::new(),
            figure: FigureOptions::default(),
        }
    }
}

impl Settings {
    /// The defaults for a source. A built-in example brings its own columns, model and method.
    pub fn for_source(source: &str) -> Self {
        let plain = Self {
            source: source.into(),
            ..Self::default()
        };
        let Some(Example { preset, .. }) = plain.example() else {
            return plain;
        };
        Self {
            x: Some(owned(preset.x)).filter(|names| !names.is_empty()),
            y: preset.y.map(String::from),
            yerr: preset.error_bars.map(String::from),
            group: preset.group.map(String::from),
            model: preset.model.unwrap_or(AUTO_MODEL).into(),
            method: match preset.method {
                Some(examples::Method::LeastSquares) => Method::LeastSquares,
                None => Method::Bayes,
            },
            ..plain
        }
    }

    /// The built-in example that is the source, if one is.
    pub fn example(&self) -> Option<&'static Example> {
        self.source.strip_prefix('@').and_then(examples::find)
    }

    /// The models that a built-in example is meant to compare; none for any other source.
    pub fn example_comparison(&self) -> Vec<String> {
        self.example()
            .map_or_else(Vec::new, |example| owned(example.preset.compare))
    }

    /// With this model. The method, solver, integration and derived values were the last model's, and are set aside.
    pub fn with_new_model(self, model: &str) -> Self {
        Self {
            model: model.into(),
            method: Method::Bayes,
            solver: AUTO.name.into(),
            integrate: false,
            plug_in: false,
            derived: Vec::new(),
            ..self
        }
    }

    /// Whether the model is `auto` or another average.
    pub fn leaves_a_choice(&self) -> bool {
        leaves_a_choice(&self.model)
    }

    /// The column of trials that the model names.
    pub fn trials(&self) -> Option<String> {
        trials_named_in(&self.model)
    }

    pub fn max_memory(&self) -> u64 {
        self.read.max_memory.unwrap_or_else(default_memory_limit)
    }

    pub fn definitions(&self) -> Result<Vec<Definition>> {
        self.derived
            .iter()
            .map(|text| Definition::parse(text))
            .collect()
    }

    pub fn options(&self) -> Result<Options> {
        Ok(Options {
            method: self.method,
            solver: solver_named(&self.solver)?,
            seed: self.seed,
            samples: self.samples,
            integrate: self.integrate,
            plug_in: self.plug_in,
            max_memory: self.max_memory(),
        })
    }

    /// Carries out a remedy. False, with nothing changed, if it takes more than these settings can tell:
    /// a value from the user, or a look at the table, which [`Study::apply`](super::Study::apply) has.
    pub fn apply(&mut self, remedy: &Remedy) -> Result<bool> {
        match remedy {
            Remedy::Set(setting, value) => self.set(*setting, value),
            Remedy::SetAll(choices) => self.set_all(choices),
            Remedy::Raise(setting) => Ok(self.raise(*setting)),
            Remedy::Enable(setting) => Ok(self.switch(*setting, true)),
            Remedy::Disable(setting) => self.clear(*setting),
            _ => Ok(false),
        }
    }

    fn set(&mut self, setting: Setting, value: &str) -> Result<bool> {
        match setting {
            Setting::Computed => self.computed.push(value.into()),
            Setting::Inputs => self.x = Some(vec![value.into()]),
            Setting::Output => self.y = Some(value.into()),
            Setting::ErrorBars => self.yerr = Some(value.into()),
            Setting::XErrorBars => self.xerr = Some(value.into()),
            Setting::Group => self.group = Some(value.into()),
            Setting::Model => self.model = value.into(),
            Setting::Filter => self.condition = Some(value.into()),
            Setting::Exclusions => self.excluded.append(&mut parse_lines(value)?),
            Setting::Method => self.method = Method::from_name(value)?,
            Setting::Solver => self.solver = solver_named(value)?.name.into(),
            Setting::Samples => self.samples = parse_count(value)?,
            _ if is_for_reader(setting) => self.read.apply(setting, value)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Inputs that are set more than once add up, as they do in a call.
    fn set_all(&mut self, choices: &[(Setting, String)]) -> Result<bool> {
        let mut changed = self.clone();
        let mut inputs = Vec::new();
        for (setting, value) in choices {
            if *setting == Setting::Inputs {
                inputs.push(value.clone());
                changed.x = Some(inputs.clone());
            } else if !changed.set(*setting, value)? {
                return Ok(false);
            }
        }
        *self = changed;
        Ok(true)
    }

    fn raise(&mut self, setting: Setting) -> bool {
        match setting {
            Setting::MemoryLimit => {
                self.read.max_memory = Some(self.max_memory().saturating_mul(MEMORY_RAISE));
            }
            Setting::Samples => self.samples = self.samples.saturating_mul(SAMPLES_RAISE),
            _ => return false,
        }
        true
    }

    fn switch(&mut self, setting: Setting, on: bool) -> bool {
        match setting {
            Setting::LogX => self.log_x = on,
            Setting::LogY => self.log_y = on,
            Setting::Integration => self.integrate = on,
            Setting::PlugIn => self.plug_in = on,
            _ => return false,
        }
        true
    }

    fn clear(&mut self, setting: Setting) -> Result<bool> {
        match setting {
            Setting::Inputs => self.x = None,
            Setting::Output => self.y = None,
            Setting::ErrorBars => self.yerr = None,
            Setting::XErrorBars => self.xerr = None,
            Setting::Group => self.group = None,
            Setting::Filter => self.condition = None,
            Setting::Exclusions => self.excluded.clear(),
            Setting::Method => self.method = Method::Bayes,
            Setting::Solver => self.solver = AUTO.name.into(),
            _ if is_for_reader(setting) => self.read.apply(setting, "")?,
            _ => return Ok(self.switch(setting, false)),
        }
        Ok(true)
    }
}

fn is_for_reader(setting: Setting) -> bool {
    OVERRIDES.iter().any(|entry| entry.setting == setting)
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}
