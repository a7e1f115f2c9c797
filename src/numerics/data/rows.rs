//! A data set: finite rows on the model's scale, sorted by the first input.

use super::extent::Extent;
use super::observation::Tangent;
use super::observation::{ObservationKind, Observations};
use super::provenance::Provenance;
use super::variable::{self, Points, Variable, continuous};
use crate::error::{Error, Result, Warning};
use crate::numerics::math::column;
use crate::numerics::math::stats::{self, argsort, min_max};
use crate::text::printable;
use std::ops::Range;
use std::sync::Arc;

/// Sizes within this range can be squared and summed without overflow or underflow.
const USABLE_SIZES: Range<f64> = 1e-100..1e100;

#[derive(Clone, Debug)]
pub struct Data {
    /// The continuous inputs, of which there is at least one, and then the categories.
    pub inputs: Vec<Variable>,
    pub output: Variable,
    pub x: Points,
    pub y: Vec<f64>,
    /// How each value of `y` is to be taken.
    pub kinds: Vec<ObservationKind>,
    /// Each row's sd in the first input, in that column's own units. Empty if it is exact.
    pub x_sds: Vec<f64>,
    /// Where x has errors: the curve of a fit near each row. Empty until there is one.
    pub tangents: Vec<Tangent>,
    /// The caller's name for each row.
    pub rows: Vec<u32>,
    /// One for each input.
    pub extents: Vec<Extent>,
    pub y_mean: f64,
    pub y_sd: f64,
    /// What was guessed or dropped on the way to these rows. Every fit to them starts with these.
    pub warnings: Vec<Warning>,
    pub provenance: Arc<Provenance>,
}

impl Data {
    /// The name of a what-if row, which is in no table.
    pub const ADDED_ROW: u32 = u32::MAX;

    pub fn new(
        inputs: Vec<Variable>,
        output: Variable,
        x: Points,
        observations: Observations,
        rows: Vec<u32>,
    ) -> Result<Self> {
        let data = Self {
            inputs,
            output,
            x,
            y: observations.values,
            kinds: observations.kinds,
            x_sds: observations.x_sds,
            tangents: Vec::new(),
            rows,
            extents: Vec::new(),
            y_mean: 0.0,
            y_sd: 0.0,
            warnings: Vec::new(),
            provenance: Arc::default(),
        };
        data.check_shape()?;
        data.check_sizes()?;
        let first_input = column(&data.x, 0);
        if first_input.is_sorted() {
            Ok(data.measured())
        } else {
            Ok(data.subset(&argsort(first_input)).measured())
        }
    }

    /// Stands in for data where a prior is drawn with none: these points, and y with mean 0 and sd 1.
    pub fn placeholder(inputs: Vec<Variable>, x: Points) -> Result<Self> {
        let n = x.nrows();
        let zeros = Observations::readings(vec![0.0; n], None);
        let data = Self::new(inputs, Variable::named("y"), x, zeros, vec![0; n])?;
        Ok(Self { y_sd: 1.0, ..data })
    }

    pub fn with_warnings(self, warnings: Vec<Warning>) -> Self {
        Self { warnings, ..self }
    }

    pub fn with_provenance(self, provenance: Arc<Provenance>) -> Self {
        Self { provenance, ..self }
    }

    fn check_shape(&self) -> Result<()> {
        let n = self.len();
        let lengths_agree = self.x.shape() == (n, self.inputs.len())
            && self.rows.len() == n
            && self.kinds.len() == n
            && [0, n].contains(&self.x_sds.len());
        let categories_come_last = self
            .inputs
            .is_sorted_by_key(|input| !input.kind.is_continuous());
        if n > 0 && lengths_agree && categories_come_last && !self.continuous().is_empty() {
            return Ok(());
        }
        Err(Error::data(
            "the data needs an input, a row, and columns of one length",
        ))
    }

    fn check_sizes(&self) -> Result<()> {
        for (index, input) in self.inputs.iter().enumerate() {
            check_column(input, column(&self.x, index))?;
        }
        check_column(&self.output, &self.y)?;
        let mut error_bars = self.kinds.iter().filter_map(|kind| kind.error_bar());
        let mut x_sds = self.x_sds.iter();
        if error_bars.all(|sd| USABLE_SIZES.contains(&sd))
            && x_sds.all(|sd| (0.0..USABLE_SIZES.end).contains(sd))
        {
            return Ok(());
        }
        Err(Error::data(
            "each error bar must lie between 1e-100 and 1e100",
        ))
    }

    /// With the extents, mean and sd of its own rows.
    pub fn measured(self) -> Self {
        let extent = |input| Extent::of(column(&self.x, input));
        Self {
            extents: (0..self.inputs.len()).map(extent).collect(),
            y_mean: stats::mean(&self.y),
            y_sd: stats::sd(&self.y),
            ..self
        }
    }

    /// These rows. They keep the scales of the whole, so that a model means the same on both.
    pub fn subset(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter()
                .filter_map(|&row| values.get(row).copied())
                .collect()
        }
        Self {
            inputs: self.inputs.clone(),
            output: self.output.clone(),
            x: self.x.select_rows(rows),
            y: pick(&self.y, rows),
            kinds: pick(&self.kinds, rows),
            x_sds: pick(&self.x_sds, rows),
            tangents: pick(&self.tangents, rows),
            rows: pick(&self.rows, rows),
            extents: self.extents.clone(),
            y_mean: self.y_mean,
            y_sd: self.y_sd,
            warnings: Vec::new(),
            provenance: self.provenance.clone(),
        }
    }

    pub fn len(&self) -> usize {
        self.y.len()
    }

    /// The indices of the inputs that have distances.
    pub fn continuous(&self) -> Range<usize> {
        continuous(&self.inputs)
    }

    /// The input that the curve runs along, if only one is continuous. The rows are sorted by it.
    pub fn axis(&self) -> Option<usize> {
        (self.continuous().len() == 1).then_some(0)
    }

    /// The index of the category that was named as the group.
    pub fn named_group(&self) -> Option<usize> {
        let name = self.provenance.group.as_ref()?;
        variable::categories(&self.inputs).find(|&category| self.inputs[category].name == *name)
    }

    /// The index of a group's colour and mark, which a filter does not change.
    pub fn mark_of(&self, category: usize, group: usize) -> usize {
        let marked = &self.provenance.marked_labels;
        let labels = self.inputs[category]
            .labels()
            .filter(|_| self.named_group() == Some(category));
        let marks = labels.filter(|labels| labels.iter().all(|label| marked.contains(label)));
        let mark =
            marks.and_then(|labels| marked.iter().position(|it| Some(it) == labels.get(group)));
        mark.unwrap_or(group)
    }

    pub fn has_error_bars(&self) -> bool {
        self.kinds.iter().any(|kind| kind.error_bar().is_some())
    }

    /// Whether something other than the likelihood's noise sets a part of the scatter: error bars, or the counts.
    pub fn has_known_scatter(&self) -> bool {
        self.has_x_errors() || self.is_counted() || self.has_error_bars()
    }

    /// Whether each row has a distance from the curve, which a count and a limit lack.
    pub fn has_plain_residuals(&self) -> bool {
        !self.is_counted() && !self.has_limits()
    }

    pub fn has_limits(&self) -> bool {
        self.kinds.iter().any(|kind| kind.side().is_some())
    }

    /// A row's y in its own units: a reading, a limit, a count or a proportion.
    pub fn reading(&self, row: usize) -> f64 {
        match self.kinds[row] {
            ObservationKind::Count(count) => count.reading(),
            _ => self.output.to_natural(self.y[row]),
        }
    }

    /// The least and the greatest [`Self::reading`].
    pub fn reading_range(&self) -> (f64, f64) {
        min_max(&Vec::from_iter(
            (0..self.len()).map(|row| self.reading(row)),
        ))
    }

    /// A reading less a prediction of it, in y's own units. A limit is missed only by a prediction on its wrong side.
    pub fn error(&self, row: usize, predicted: f64) -> f64 {
        let error = self.reading(row) - predicted;
        match self.kinds[row].side() {
            Some(side) if side.sign() * error < 0.0 => 0.0,
            _ => error,
        }
    }

    /// The same for the prediction that lies `residual` under the row's value on the model's scale.
    pub fn error_of_residual(&self, row: usize, residual: f64) -> f64 {
        match self.kinds[row] {
            ObservationKind::Count(_) | ObservationKind::Limit { .. } => {
                self.error(row, self.output.to_natural(self.y[row] - residual))
            }
            _ => self
                .output
                .transform
                .inverse_difference(self.y[row], residual),
        }
    }

    /// Each row's own standard deviation, if every row has one.
    pub fn error_bars(&self) -> Option<Vec<f64>> {
        self.kinds.iter().map(|kind| kind.error_bar()).collect()
    }

    /// Points in the columns' own units, on the model's scale.
    pub fn to_model(&self, natural: &Points) -> Result<Points> {
        variable::to_model(&self.inputs, natural)
    }

    pub fn to_natural(&self, points: &Points) -> Points {
        points.map_with_location(|_, input, value| self.inputs[input].to_natural(value))
    }

    /// The inputs of these rows, in the columns' own units.
    pub fn natural_points(&self, rows: &[usize]) -> Points {
        self.to_natural(&self.x.select_rows(rows))
    }

    /// Such as `time = 2.5`: where a row lies along the first input.
    pub fn locate(&self, row: usize) -> String {
        let input = &self.inputs[0];
        input.equals(input.to_natural(self.x[(row, 0)]))
    }

    /// The smallest and largest value of an input, in its own units.
    pub fn span(&self, input: usize) -> (f64, f64) {
        let Extent { min, max, .. } = self.extents[input];
        let variable = &self.inputs[input];
        (variable.to_natural(min), variable.to_natural(max))
    }

    /// What turns a log density of y on the model's scale into one in y's own units.
    /// A count or a limit has a probability, which is the same on any scale.
    pub fn log_jacobian(&self) -> f64 {
        let transform = self.output.transform;
        if transform.is_linear() || self.is_counted() {
            return 0.0;
        }
        let rows = self.y.iter().zip(&self.kinds);
        let readings = rows.filter(|(_, kind)| kind.side().is_none());
        readings.map(|(&z, _)| transform.log_derivative(z)).sum()
    }
}

fn check_column(variable: &Variable, values: &[f64]) -> Result<()> {
    let (min, max) = min_max(values);
    let too_large = !values.iter().all(|value| value.abs() < USABLE_SIZES.end);
    let too_small = max > min && max - min < USABLE_SIZES.start;
    if too_large || too_small {
        return Err(Error::data(format!(
            "'{}' needs values between 1e-100 and 1e100 in size; rescale it",
            printable(&variable.name)
        )));
    }
    Ok(())
}
