//! What a user can do about an error or a warning, as data.
//!
//! Saved fits hold remedies by their names. One whose name has changed is opened as plain words.

use serde::{Deserialize, Serialize};

/// A choice that the user makes: a flag on the command line, a key in the TUI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    // How the file is read.
    Delimiter,
    Decimal,
    Header,
    Units,
    Skip,
    Footer,
    Comment,
    Missing,
    DateOrder,
    Encoding,
    Sheet,
    Block,
    Transpose,
    MemoryLimit,
    // Which rows and columns are fitted.
    Computed,
    Inputs,
    Output,
    ErrorBars,
    XErrorBars,
    Group,
    Split,
    LogX,
    LogY,
    Filter,
    Exclusions,
    // How they are fitted.
    Model,
    Method,
    Solver,
    Integration,
    PlugIn,
    Samples,
    Budget,
    // What is asked of the fit.
    Holdout,
    Slice,
    Points,
    Saving,
    Overwriting,
}

impl Setting {
    /// Its name in plain words.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Delimiter => "the delimiter",
            Self::Decimal => "the decimal mark",
            Self::Header => "the header line",
            Self::Units => "the line of units",
            Self::Skip => "the lines to skip",
            Self::Footer => "the footer's length",
            Self::Comment => "the comment mark",
            Self::Missing => "the mark of a missing value",
            Self::DateOrder => "the date order",
            Self::Encoding => "the encoding",
            Self::Sheet => "the sheet",
            Self::Block => "the block",
            Self::Transpose => "the swap of rows and columns",
            Self::MemoryLimit => "the memory limit",
            Self::Computed => "a computed column",
            Self::Inputs => "the inputs",
            Self::Output => "the y column",
            Self::ErrorBars => "the error bars",
            Self::XErrorBars => "the error bars in x",
            Self::Group => "the group column",
            Self::Split => "the column for separate fits",
            Self::LogX => "the logarithm of x",
            Self::LogY => "the logarithm of y",
            Self::Filter => "the filter",
            Self::Exclusions => "the excluded lines",
            Self::Model => "the model",
            Self::Method => "the method",
            Self::Solver => "the solver",
            Self::Integration => "integration",
            Self::PlugIn => "the leading model alone",
            Self::Samples => "the number of samples",
            Self::Budget => "the time budget",
            Self::Holdout => "a back-test",
            Self::Slice => "the slice",
            Self::Points => "the points to predict at",
            Self::Saving => "the option to save a fit",
            Self::Overwriting => "the option to overwrite it",
        }
    }
}

/// One step that would mend a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    /// Give a setting this value, written as the user would type it.
    Set(Setting, String),
    /// Give several settings their values, in one step.
    SetAll(Vec<(Setting, String)>),
    /// Give a setting a value that only the user knows.
    Choose(Setting),
    /// Give a limit a larger value.
    Raise(Setting),
    /// Switch a setting on.
    Enable(Setting),
    /// Switch a setting off, or clear it.
    Disable(Setting),
    /// Make this column an input.
    AddInput(String),
    /// Take this column from the inputs.
    DropInput(String),
    /// Change the model's likelihood to the one of this name.
    UseLikelihood(String),
    /// Take y as counts, under the likelihood with this text.
    UseCounts(String),
    /// Let Gaussian noise add to the rows' error bars.
    AddNoise,
    /// Replace the model with this text.
    UseModel(String),
    /// Look at how the file was read.
    Inspect,
    /// Search for a better model.
    Search,
    /// A step that only the user can take, in words that suit every front end.
    Advice(String),
}

/// How a front end puts a remedy into words: as an imperative clause, such as "raise the memory limit".
pub type Wording = fn(&Remedy) -> String;

impl Remedy {
    pub fn set(setting: Setting, value: impl Into<String>) -> Self {
        Self::Set(setting, value.into())
    }

    pub fn advice(words: impl Into<String>) -> Self {
        Self::Advice(words.into())
    }

    /// The [`Wording`] that names no flag and no key.
    pub fn in_plain_words(&self) -> String {
        match self {
            Self::Set(setting, value) => format!("set {} to {value}", setting.noun()),
            Self::SetAll(choices) => {
                let step =
                    |(setting, value): &(Setting, String)| format!("{} to {value}", setting.noun());
                format!(
                    "set {}",
                    Vec::from_iter(choices.iter().map(step)).join(" and ")
                )
            }
            Self::Choose(setting) => format!("choose {}", setting.noun()),
            Self::Raise(setting) => format!("raise {}", setting.noun()),
            Self::Enable(setting) => format!("use {}", setting.noun()),
            Self::Disable(setting) => format!("drop {}", setting.noun()),
            Self::AddInput(column) => format!("make '{column}' an input"),
            Self::DropInput(column) => format!("take '{column}' from the inputs"),
            Self::UseLikelihood(name) => format!("use {name} noise"),
            Self::UseCounts(text) => format!("use {text}"),
            Self::AddNoise => "add + noise".into(),
            Self::UseModel(text) => format!("fit {text}"),
            Self::Inspect => "see how the file was read".into(),
            Self::Search => "search for a better model".into(),
            Self::Advice(words) => words.clone(),
        }
    }
}
