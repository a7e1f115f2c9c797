//! Every choice that a user makes, as plain data, and the command that makes the same choices.

use super::values::line_ranges;
use crate::error::Result;
use crate::numerics::inference::{DEFAULT_SAMPLES, Method, Options, solver_named};
use crate::numerics::search::AUTO_MODEL;
use crate::numerics::solver::AUTO;
use crate::table::{ReadOptions, default_memory_limit, examples};
use crate::text::exact;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// A path, `-` or `@NAME`; empty when none is chosen yet.
    pub source: String,
    /// Its `max_memory` limits the solvers too.
    pub read: ReadOptions,
    /// None leaves the choice to the table. An empty list, or the column `0`, is the row number.
    pub x: Option<Vec<String>>,
    pub y: Option<String>,
    pub yerr: Option<String>,
    pub log_x: bool,
    pub log_y: bool,
    pub condition: Option<String>,
    /// Lines of the file, from 1.
    pub excluded: BTreeSet<usize>,
    /// What-if rows: the inputs, then y.
    pub added: Vec<Vec<f64>>,
    pub model: String,
    pub method: Method,
    pub solver: String,
    pub seed: u64,
    pub samples: usize,
    pub integrate: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            source: String::new(),
            read: ReadOptions::default(),
            x: None,
            y: None,
            yerr: None,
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
        let Some(preset) = plain.example().map(|example| &example.flags) else {
            return plain;
        };
        Self {
            x: (!preset.x.is_empty())
                .then(|| preset.x.iter().map(|name| name.to_string()).collect()),
            y: preset.y.map(String::from),
            yerr: preset.yerr.map(String::from),
            model: preset.model.unwrap_or(AUTO_MODEL).into(),
            method: preset
                .method
                .and_then(|name| Method::from_name(name).ok())
                .unwrap_or_default(),
            ..plain
        }
    }

    /// The built-in example that is the source, if one is.
    pub(crate) fn example(&self) -> Option<&'static examples::Example> {
        self.source.strip_prefix('@').and_then(examples::find)
    }

    pub fn max_memory(&self) -> u64 {
        self.read.max_memory.unwrap_or_else(default_memory_limit)
    }

    pub fn options(&self) -> Result<Options> {
        let Self {
            method,
            seed,
            samples,
            integrate,
            ..
        } = *self;
        Ok(Options {
            method,
            solver: solver_named(&self.solver)?,
            seed,
            samples,
            integrate,
            max_memory: self.max_memory(),
        })
    }

    /// The `krige fit` call that makes these choices, quoted for a POSIX shell.
    pub fn command(&self) -> String {
        let defaults = Self::for_source(&self.source);
        let source = if self.source.starts_with('-') && self.source != "-" {
            format!("./{}", self.source)
        } else {
            self.source.clone()
        };
        let mut words = vec!["krige".to_owned(), "fit".into(), source];
        let mut flag = |name: &str, value: Option<String>| match value {
            Some(value) if value.starts_with('-') => words.push(format!("{name}={value}")),
            Some(value) => words.extend([name.into(), value]),
            None => {}
        };
        self.read
            .given()
            .into_iter()
            .for_each(|(name, value)| flag(&format!("--{name}"), Some(value)));
        match self.x.as_deref() {
            Some([]) => flag("-x", Some("0".into())),
            Some(names) if names.iter().any(|name| name.contains(',')) => {
                names.iter().for_each(|name| flag("-x", Some(name.clone())))
            }
            names => flag("-x", names.map(|names| names.join(","))),
        }
        flag("-y", self.y.clone());
        flag(
            "--yerr",
            self.yerr.clone().or(defaults.yerr.map(|_| String::new())),
        );
        flag("--where", self.condition.clone());
        flag(
            "--exclude",
            (!self.excluded.is_empty()).then(|| line_ranges(&self.excluded)),
        );
        self.added.iter().for_each(|row| {
            flag(
                "--add",
                Some(
                    row.iter()
                        .map(|value| exact(*value))
                        .collect::<Vec<_>>()
                        .join(","),
                ),
            )
        });
        // Naming a model sets an example's own method aside.
        let own_model = self.model != defaults.model;
        flag("-m", own_model.then(|| self.model.clone()));
        flag(
            "--method",
            (self.method
                != if own_model {
                    Method::Bayes
                } else {
                    defaults.method
                })
            .then(|| self.method.name().into()),
        );
        flag(
            "--solver",
            (self.solver != defaults.solver).then(|| self.solver.clone()),
        );
        flag(
            "--seed",
            (self.seed != defaults.seed).then(|| self.seed.to_string()),
        );
        flag(
            "--samples",
            (self.samples != defaults.samples).then(|| self.samples.to_string()),
        );
        let switches = [
            ("--log-x", self.log_x),
            ("--log-y", self.log_y),
            ("--integrate", self.integrate),
        ];
        words.extend(
            switches
                .into_iter()
                .filter(|(_, on)| *on)
                .map(|(name, _)| name.to_owned()),
        );
        words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Control characters cannot be shown, so a word with any is written with `$'…'` escapes.
fn shell_word(word: &str) -> String {
    if crate::text::printable(word) != word {
        return format!(
            "$'{}'",
            word.bytes()
                .map(|byte| format!("\\x{byte:02x}"))
                .collect::<String>()
        );
    }
    let is_bare = !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "@_-+=:,./".contains(c));
    if is_bare {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}
