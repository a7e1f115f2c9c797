//! What a question gives back.

use crate::error::Warning;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// What the value is: `slope`, `area`, or an input's name.
    pub name: String,
    pub value: f64,
    pub sd: Option<f64>,
    /// None for an open end.
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    /// Set if the value is not what was asked for, but only the nearest to it within the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out_of_range: Option<OutOfRange>,
    /// Of a value that is a group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// False if no interval was worked out, as against one that is open at both ends.
    #[serde(skip)]
    pub has_interval: bool,
    #[serde(skip)]
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// That of this input.
    Position(usize),
    /// That of y, times that of an input to a power: −1 for a slope, and 1 for an area.
    Compound { input: usize, power: i32 },
    /// That of a formula of the parameters.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OutOfRange {
    /// The value is the first row's, and what was asked for lies before it, if anywhere.
    Below,
    /// Likewise after the last row.
    Above,
    /// The curve turns back here without reaching the reading.
    Nearest,
}

impl OutOfRange {
    /// For a position that is the first or the last of some rising ones.
    pub(super) fn at_end(position: f64, positions: &[f64]) -> Option<Self> {
        if position <= positions[0] {
            Some(Self::Below)
        } else if position >= positions[positions.len() - 1] {
            Some(Self::Above)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub answers: Vec<Answer>,
    /// Where there is no answer at all, the place that comes nearest to being one.
    pub nearest: Option<Answer>,
    /// Where to measure, if that was asked.
    pub batch: Vec<Proposal>,
    pub warnings: Vec<Warning>,
}

/// A point to measure at.
#[derive(Clone, Debug, Serialize)]
pub struct Proposal {
    /// One for each input.
    pub answers: Vec<Answer>,
    pub mean: f64,
    pub sd_f: f64,
    /// In y's units, after the points before it.
    pub expected_gain: f64,
}

impl Answer {
    /// A value with no uncertainty given.
    pub fn new(name: &str, value: f64, unit: Unit) -> Self {
        Self {
            name: name.into(),
            value,
            sd: None,
            lower: None,
            upper: None,
            out_of_range: None,
            label: None,
            has_interval: false,
            unit,
        }
    }

    /// The input of which it is a value, if it is a position.
    pub fn input(&self) -> Option<usize> {
        match self.unit {
            Unit::Position(input) => Some(input),
            Unit::Compound { .. } | Unit::Unknown => None,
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
            has_interval: true,
            ..self
        }
    }

    pub fn has_open_end(&self) -> bool {
        self.has_interval && (self.lower.is_none() || self.upper.is_none())
    }

    pub(super) fn negated(self) -> Self {
        Self {
            value: -self.value,
            lower: self.upper.map(|upper| -upper),
            upper: self.lower.map(|lower| -lower),
            ..self
        }
    }
}

impl Answers {
    pub fn one(answer: Answer, warnings: impl IntoIterator<Item = Warning>) -> Self {
        Self {
            answers: vec![answer],
            warnings: warnings.into_iter().collect(),
            ..Self::default()
        }
    }

    /// The answers, or failing those the nearest place.
    pub fn shown(&self) -> impl Iterator<Item = &Answer> {
        self.answers.iter().chain(&self.nearest)
    }
}
