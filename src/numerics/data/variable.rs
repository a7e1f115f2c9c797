//! A column as a model sees it: its name, its kind and its transform.

use super::transform::Transform;
use crate::error::{Error, Result};
use crate::numerics::math::{Matrix, column};
use crate::text::{self, counted, printable};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// The name of the row number, from 1, as an input and in a formula.
pub const ROW_NUMBER: &str = "row";

/// One row for each point, one column for each input.
pub type Points = Matrix;

/// What a column's values stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum InputKind {
    #[default]
    Real,
    /// Seconds since 1970.
    Time,
    /// Indices into these labels. They have no order and no distance, so a term sees them only if it asks to.
    /// An index past the last stands for a new group.
    Category(Arc<[String]>),
}

impl InputKind {
    pub fn time_if(is_time: bool) -> Self {
        if is_time { Self::Time } else { Self::Real }
    }

    pub fn is_continuous(&self) -> bool {
        match self {
            Self::Real | Self::Time => true,
            Self::Category(_) => false,
        }
    }
}

/// An input or the output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    pub name: String,
    pub unit: Option<String>,
    pub kind: InputKind,
    pub transform: Transform,
    /// A model took its logarithm, but it spans too little to be drawn on a log axis.
    pub is_drawn_linear: bool,
}

impl Variable {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn is_time(&self) -> bool {
        self.kind == InputKind::Time
    }

    /// None unless it is a category.
    pub fn labels(&self) -> Option<&Arc<[String]>> {
        match &self.kind {
            InputKind::Category(labels) => Some(labels),
            InputKind::Real | InputKind::Time => None,
        }
    }

    /// None unless it is a category, and the value is one of its groups.
    pub fn label_of(&self, value: f64) -> Option<&str> {
        Some(self.labels()?.get(value as usize)?)
    }

    /// The value that stands for a new group. None unless it is a category.
    pub fn new_group(&self) -> Option<f64> {
        Some(self.labels()?.len() as f64)
    }

    /// From the column's own units to the model's scale.
    pub fn to_model(&self, value: f64) -> f64 {
        self.transform.forward(value)
    }

    /// From the model's scale to the column's own units.
    pub fn to_natural(&self, value: f64) -> f64 {
        self.transform.inverse(value)
    }

    /// A value in the column's own units, for people.
    pub fn show(&self, value: f64) -> String {
        match &self.kind {
            InputKind::Real => text::rounded(value, 5),
            InputKind::Time => text::iso_time(value.round()),
            InputKind::Category(_) => {
                printable(self.label_of(value).unwrap_or("a new group")).into()
            }
        }
    }

    /// Such as `time = 2.5`, for a value in the column's own units.
    pub fn equals(&self, value: f64) -> String {
        format!("{} = {}", printable(&self.name), self.show(value))
    }

    /// The name with its unit, safe to print.
    pub fn label(&self) -> String {
        match &self.unit {
            Some(unit) if !self.name.ends_with([')', ']']) => {
                printable(&format!("{} ({unit})", self.name)).into()
            }
            _ => printable(&self.name).into(),
        }
    }
}

/// The indices of the continuous inputs, which always come before the categories.
pub fn continuous(inputs: &[Variable]) -> Range<usize> {
    0..inputs.partition_point(|input| input.kind.is_continuous())
}

/// The indices of the categories.
pub fn categories(inputs: &[Variable]) -> Range<usize> {
    continuous(inputs).end..inputs.len()
}

/// Each label of a category that these points have, with its points. Both are in rising order.
pub fn rows_by_group(x: &Points, category: usize) -> Vec<(usize, Vec<usize>)> {
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (row, &label) in column(x, category).iter().enumerate() {
        groups.entry(label as usize).or_default().push(row);
    }
    groups.into_iter().collect()
}

/// Points in the columns' own units, on the scale that a model of these inputs sees.
pub fn to_model(inputs: &[Variable], natural: &Points) -> Result<Points> {
    if natural.ncols() != inputs.len() {
        let wanted = counted(inputs.len(), "input");
        let given = natural.ncols();
        return Err(Error::usage(format!(
            "the fit has {wanted}, and the points have {given}"
        )));
    }
    let points = natural.map_with_location(|_, input, value| inputs[input].to_model(value));
    match points.iter().position(|value| !value.is_finite()) {
        None => Ok(points),
        Some(entry) => {
            let input = &inputs[entry / points.nrows()];
            Err(Error::data(format!(
                "{} = {} must be {}",
                printable(&input.name),
                natural[entry],
                input.transform.domain()
            )))
        }
    }
}
