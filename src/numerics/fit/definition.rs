//! A derived value: a named function of a fit's parameters.

use super::interval::Interval;
use crate::error::{Error, Result};
use serde::Serialize;

/// `NAME = FORMULA`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    pub formula: String,
}

impl Definition {
    pub fn parse(text: &str) -> Result<Self> {
        let (name, formula) = text.split_once('=').unwrap_or_default();
        let name = name.trim();
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_name || formula.trim().is_empty() {
            return Err(Error::usage(
                "a derived value is NAME = FORMULA, such as 'half_life = ln(2)/k', with a name of letters, digits and _",
            ));
        }
        Ok(Self {
            name: name.into(),
            formula: formula.trim().into(),
        })
    }

    pub fn text(&self) -> String {
        format!("{} = {}", self.name, self.formula)
    }
}

/// As a fit keeps it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Derived {
    pub name: String,
    /// None where the formula has no value.
    pub value: Option<f64>,
    pub sd: Option<f64>,
    #[serde(flatten)]
    pub interval: Interval,
    pub formula: String,
}

impl Derived {
    pub fn definition(&self) -> Definition {
        Definition {
            name: self.name.clone(),
            formula: self.formula.clone(),
        }
    }
}
