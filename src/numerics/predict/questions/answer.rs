//! What a question gives back.

use crate::error::Warning;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// What the value is: `slope`, `area`, or an input's name.
    pub name: String,
    pub value: f64,
    pub sd: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    /// The input whose units the value has, if it is a position.
    #[serde(skip)]
    pub input: Option<usize>,
    /// Otherwise the value has y's unit, times the moving input's to this power.
    #[serde(skip)]
    pub input_power: i32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Answers {
    pub answers: Vec<Answer>,
    pub warnings: Vec<Warning>,
}

impl Answer {
    /// A value with no uncertainty given.
    pub fn new(name: &str, value: f64) -> Self {
        Self {
            name: name.into(),
            value,
            sd: None,
            lower: None,
            upper: None,
            input: None,
            input_power: 0,
        }
    }

    /// An sd that is not finite is unknown.
    pub fn with_sd(self, sd: f64) -> Self {
        let sd = sd.is_finite().then_some(sd);
        Self { sd, ..self }
    }

    pub fn with_interval(self, lower: f64, upper: f64) -> Self {
        Self {
            lower: lower.is_finite().then_some(lower),
            upper: upper.is_finite().then_some(upper),
            ..self
        }
    }
}

impl Answers {
    pub fn one(answer: Answer, warnings: impl IntoIterator<Item = Warning>) -> Self {
        Self {
            answers: vec![answer],
            warnings: warnings.into_iter().collect(),
        }
    }
}
