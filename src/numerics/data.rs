//! The rows that a model is fitted to, and the scales that starts and bounds come from.

use super::math::stats::{self, min_max, order, quantile, shuffled};
use super::math::{Matrix, column};
use crate::error::{Error, Result};
use crate::text::{self, printable};
use serde::{Deserialize, Serialize};

/// One row for each point, one column for each input.
pub type Points = Matrix;

/// An input or the output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub unit: Option<String>,
    /// Its values are seconds since 1970.
    pub time: bool,
    /// The model sees its natural logarithm.
    pub log: bool,
}

impl Variable {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// From the column's own units to the model's.
    pub fn to_model(&self, value: f64) -> f64 {
        if self.log { value.ln() } else { value }
    }

    pub fn to_natural(&self, value: f64) -> f64 {
        if self.log { value.exp() } else { value }
    }

    /// A value in the column's own units, for people.
    pub fn show(&self, value: f64) -> String {
        if self.time {
            text::iso_time(value.round())
        } else {
            text::rounded(value, 5)
        }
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

/// The input with this name, or else the only one that has it before a bracketed unit, as `time` in `time (s)`.
pub fn find_input(inputs: &[Variable], name: &str, same: fn(&str, &str) -> bool) -> Option<usize> {
    let is_stem = |input: &Variable| {
        input
            .name
            .split(['(', '['])
            .next()
            .is_some_and(|stem| same(stem.trim_end(), name))
    };
    let by_stem = || {
        inputs
            .iter()
            .position(is_stem)
            .filter(|_| inputs.iter().filter(|input| is_stem(input)).count() == 1)
    };
    inputs
        .iter()
        .position(|input| same(&input.name, name))
        .or_else(by_stem)
}

/// Where a column's values lie, as the model sees them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: f64,
    pub max: f64,
    pub mean: f64,
    /// The median distance between neighbouring distinct values.
    pub gap: f64,
    /// A distance that only a tenth of those fall below.
    pub small_gap: f64,
}

impl Extent {
    fn of(values: &[f64]) -> Self {
        let (min, max) = min_max(values);
        let mut sorted = std::borrow::Cow::Borrowed(values);
        if !values.is_sorted() {
            sorted.to_mut().sort_unstable_by(f64::total_cmp);
        }
        let steps = sorted
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .filter(|gap| *gap > 0.0);
        let mut gaps: Vec<f64> = steps.take(100_000).collect();
        if gaps.is_empty() {
            gaps.push(1.0);
        }
        Self {
            min,
            max,
            mean: stats::mean(values),
            gap: quantile(&mut gaps, 0.5),
            small_gap: quantile(&mut gaps, 0.1),
        }
    }

    /// max − min, or 1 for a constant column, so that it can always divide.
    pub fn range(&self) -> f64 {
        if self.max > self.min {
            self.max - self.min
        } else {
            1.0
        }
    }

    pub fn middle(&self) -> f64 {
        0.5 * (self.min + self.max)
    }
}

/// Finite rows as the model sees them (logs taken), sorted by the first input.
#[derive(Clone, Debug)]
pub struct Data {
    pub inputs: Vec<Variable>,
    pub output: Variable,
    pub x: Points,
    pub y: Vec<f64>,
    /// Each row's own standard deviation.
    pub errors: Option<Vec<f64>>,
    /// The caller's name for each row.
    pub rows: Vec<u32>,
    pub extents: Vec<Extent>,
    pub y_mean: f64,
    pub y_sd: f64,
}

impl Data {
    /// The name of a what-if row, which is in no table.
    pub const ADDED_ROW: u32 = u32::MAX;

    pub fn new(
        inputs: Vec<Variable>,
        output: Variable,
        x: Points,
        y: Vec<f64>,
        errors: Option<Vec<f64>>,
        rows: Vec<u32>,
    ) -> Result<Self> {
        let n = y.len();
        let lengths_agree = x.shape() == (n, inputs.len())
            && rows.len() == n
            && errors.iter().all(|e| e.len() == n);
        if n == 0 || inputs.is_empty() || !lengths_agree {
            return Err(Error::failed(
                "the data needs an input, a row, and columns of one length",
            ));
        }
        let columns = inputs
            .iter()
            .enumerate()
            .map(|(j, input)| (input, column(&x, j)));
        for (variable, values) in columns.chain([(&output, &y[..])]) {
            let (min, max) = min_max(values);
            if !values.iter().all(|value| value.abs() < 1e100) || (max > min && max - min < 1e-100)
            {
                let name = printable(&variable.name);
                return Err(Error::failed(format!(
                    "'{name}' needs values between 1e-100 and 1e100 in size; rescale it"
                )));
            }
        }
        if errors
            .iter()
            .flatten()
            .any(|error| !(1e-100..1e100).contains(error))
        {
            return Err(Error::failed(
                "each error bar must lie between 1e-100 and 1e100",
            ));
        }
        let mut data = Self {
            inputs,
            output,
            x,
            y,
            errors,
            rows,
            extents: Vec::new(),
            y_mean: 0.0,
            y_sd: 0.0,
        };
        if !column(&data.x, 0).is_sorted() {
            data = data.subset(&order(column(&data.x, 0)));
        }
        Ok(data.measured())
    }

    /// Stands in for data where a prior is drawn with none: these points, and y with mean 0 and sd 1.
    pub fn placeholder(inputs: Vec<Variable>, x: Points) -> Result<Self> {
        let n = x.nrows();
        let data = Self::new(
            inputs,
            Variable::named("y"),
            x,
            vec![0.0; n],
            None,
            vec![0; n],
        )?;
        Ok(Self { y_sd: 1.0, ..data })
    }

    /// With extents and means of its own rows.
    pub fn measured(self) -> Self {
        let extents = (0..self.inputs.len())
            .map(|j| Extent::of(column(&self.x, j)))
            .collect();
        Self {
            extents,
            y_mean: stats::mean(&self.y),
            y_sd: stats::sd(&self.y),
            ..self
        }
    }

    pub fn len(&self) -> usize {
        self.y.len()
    }

    /// These rows, keeping the scales of the whole so that a model means the same on both.
    pub fn subset(&self, rows: &[usize]) -> Self {
        let pick = |values: &[f64]| rows.iter().map(|&i| values[i]).collect::<Vec<f64>>();
        Self {
            inputs: self.inputs.clone(),
            output: self.output.clone(),
            x: self.x.select_rows(rows),
            y: pick(&self.y),
            errors: self.errors.as_deref().map(pick),
            rows: rows.iter().map(|&i| self.rows[i]).collect(),
            extents: self.extents.clone(),
            ..*self
        }
    }

    /// About `count` rows that stand for all. On one input, half cover the range and the rest lie in ever denser
    /// windows, so that detail at every scale survives.
    pub fn thinned(&self, count: usize) -> Self {
        let n = self.len();
        if n <= count {
            return self.clone();
        }
        let mut rows = Vec::new();
        if self.inputs.len() > 1 {
            rows.extend(shuffled(n, 1).into_iter().take(count));
        } else {
            let widest = n as f64 / (count / 2) as f64;
            rows.extend(
                (0..count / 2)
                    .map(|i| ((i as f64 + stats::evenly_filling(i, 0)) * widest) as usize),
            );
            let windows = (widest.ln() / 8f64.ln()).ceil().max(1.0) as usize;
            for window in 0..windows {
                let (stride, length) = (
                    widest.powf(window as f64 / windows as f64),
                    count / 2 / windows,
                );
                let first = (n as f64 - stride * length as f64) * stats::evenly_filling(window, 1);
                rows.extend((0..length).map(|i| (first + stride * i as f64) as usize));
            }
        }
        rows.retain(|&row| row < n);
        rows.sort_unstable();
        rows.dedup();
        self.subset(&rows)
    }

    /// Points in the columns' own units, as the model sees them.
    pub fn to_model(&self, natural: &Points) -> Result<Points> {
        if natural.ncols() != self.inputs.len() {
            let (want, got) = (text::counted(self.inputs.len(), "input"), natural.ncols());
            return Err(Error::usage(format!(
                "the fit has {want}, and the points have {got}"
            )));
        }
        let points = natural.map_with_location(|_, j, value| self.inputs[j].to_model(value));
        let Some(place) = points.iter().position(|value| !value.is_finite()) else {
            return Ok(points);
        };
        let input = &self.inputs[place / points.nrows()];
        let need = if input.log {
            "positive, as its logarithm is taken"
        } else {
            "a finite number"
        };
        Err(Error::failed(format!(
            "{} = {} must be {need}",
            printable(&input.name),
            natural[place]
        )))
    }

    pub fn to_natural(&self, points: &Points) -> Points {
        points.map_with_location(|_, j, value| self.inputs[j].to_natural(value))
    }

    /// The smallest and largest value of an input, in its own units.
    pub fn span(&self, input: usize) -> (f64, f64) {
        (
            self.inputs[input].to_natural(self.extents[input].min),
            self.inputs[input].to_natural(self.extents[input].max),
        )
    }

    /// What turns a log density of y as the model sees it into one in y's own units.
    pub fn log_jacobian(&self) -> f64 {
        if self.output.log {
            -self.y.iter().sum::<f64>()
        } else {
            0.0
        }
    }
}

/// A line through input space: one input moves, and the others stay at `held`. All in the columns' own units.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub along: usize,
    pub held: Vec<f64>,
}

impl Slice {
    /// Through the mean of every other input.
    pub fn central(data: &Data, along: usize) -> Self {
        Self {
            along,
            held: data
                .inputs
                .iter()
                .zip(&data.extents)
                .map(|(input, extent)| input.to_natural(extent.mean))
                .collect(),
        }
    }

    pub fn points(&self, positions: &[f64]) -> Points {
        Points::from_fn(positions.len(), self.held.len(), |i, j| {
            if j == self.along {
                positions[i]
            } else {
                self.held[j]
            }
        })
    }
}
