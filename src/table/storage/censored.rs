//! The cells of a column of numbers that give a limit, such as `<0.05`, in place of a value.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Below(f64),
    Above(f64),
}

impl Limit {
    pub fn value(self) -> f64 {
        match self {
            Self::Below(value) | Self::Above(value) => value,
        }
    }

    pub fn sign(self) -> char {
        match self {
            Self::Below(_) => '<',
            Self::Above(_) => '>',
        }
    }
}

/// The limit of each such row. Among the column's values they are missing.
pub type Censored = BTreeMap<usize, Limit>;
