//! A derived value: a named function of a fit's parameters.

use super::interval::Interval;
use crate::error::{Error, Result};
use crate::numerics::model::subscripted;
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

    /// The name of its value for the group with this label, or for all.
    pub fn name_in(&self, label: Option<&str>) -> String {
        label.map_or_else(|| self.name.clone(), |label| subscripted(&self.name, label))
    }

    pub fn text(&self) -> String {
        format!("{} = {}", self.name, self.formula)
    }
}

/// As a fit keeps it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Derived {
    /// Its definition's, with a label in brackets if it has a value for each group.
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
            name: self.name.split('[').next().unwrap_or_default().into(),
            formula: self.formula.clone(),
        }
    }

    /// That of its group, unless all the groups share it.
    pub fn label(&self) -> Option<&str> {
        self.name.split_once('[')?.1.strip_suffix(']')
    }
}
