//! Predictions and draws at the user's points, as named columns.

use super::forecast::TrackRecord;
use super::points::Asked;
use super::points::{INPUT_SUFFIX, PREDICTION_COLUMNS, PointSource};
use super::question::lasting_warnings;
use crate::error::{Result, Warning, WarningKind};
use crate::numerics::data::{Data, Points, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::inference::starts::{is_open, prepared};
use crate::numerics::math::Matrix;
use crate::numerics::model::{Model, Style};
use crate::numerics::predict::{Prediction, prior_draws};
use crate::numerics::solver::afford;
use crate::text::{counted, exact};
use std::borrow::Cow;
use std::sync::Arc;

/// Points, with named results beside them. All are in the columns' own units.
pub struct Sheet {
    pub inputs: Vec<Variable>,
    pub points: Points,
    /// One for each column of `values`.
    names: Vec<String>,
    /// One row for each point.
    pub values: Matrix,
    /// Columns whose names do not say what they hold, each with a description.
    pub legend: Vec<(String, String)>,
    pub warnings: Vec<Warning>,
    /// If it is a forecast.
    pub track_record: Option<TrackRecord>,
}

impl Sheet {
    /// With `components`, each added term also gets its mean and sd; component 0 is the mean function.
    pub fn of_predictions(
        fit: &Fit,
        points: &Points,
        level: f64,
        components: bool,
    ) -> Result<Self> {
        let predictions = fit.predictor().predict_at(points, level)?;
        let values = Matrix::from_fn(points.nrows(), PREDICTION_COLUMNS.len(), |point, field| {
            fields(&predictions[point])[field]
        });
        let mut sheet = Self {
            names: PREDICTION_COLUMNS.map(String::from).into(),
            values,
            warnings: doubts(fit, points),
            ..Self::empty(&fit.data().inputs, points)
        };
        if components {
            sheet.add_components(fit)?;
        }
        Ok(sheet)
    }

    /// Curves from the posterior, without noise.
    pub fn of_draws(fit: &Fit, points: &Points, count: usize, seed: u64) -> Result<Self> {
        let draws = fit.predictor().draws_at(points, count, seed)?;
        Ok(Self {
            warnings: doubts(fit, points),
            ..Self::holding_draws(&fit.data().inputs, points, draws)
        })
    }

    /// Curves from the prior of a fit's model, at its learned values.
    pub fn of_prior_draws(fit: &Fit, points: &Points, count: usize, seed: u64) -> Result<Self> {
        let data = fit.data();
        let max_memory = fit.options().max_memory;
        let draws = prior_draws(fit.leading_model(), data, points, count, seed, max_memory)?;
        Ok(Self::holding_draws(&data.inputs, points, draws))
    }

    /// Curves from the prior of a model that has seen no data. The points stand in for it as a scale.
    pub fn of_model_draws(
        text: &str,
        source: &PointSource,
        count: usize,
        seed: u64,
        max_memory: u64,
    ) -> Result<Self> {
        let mut asked = source.own_points(max_memory)?;
        let points = asked.points.clone();
        let data = Data::placeholder(asked.inputs.clone(), points.clone())?;
        let model = Model::parse(text, &data)?;
        let data = model.rows(&Arc::new(data))?;
        let model = prepared(&model, &data);
        asked.warnings.extend(assumed_values(&model));
        let draws = prior_draws(&model, &data, &points, count, seed, max_memory)?;
        Ok(Self::holding_draws(&data.inputs, &points, draws).answering(asked))
    }

    /// With a column `q_P` for each distinct probability P: the value that a new reading stays below with that chance.
    pub fn with_quantiles(mut self, fit: &Fit, probabilities: &[f64]) -> Result<Self> {
        let mut distinct = Vec::new();
        for &probability in probabilities {
            if !distinct.contains(&probability) {
                distinct.push(probability);
                self.names.push(format!("q_{}", exact(probability)));
            }
        }
        if distinct.is_empty() {
            return Ok(self);
        }
        let work = format!("finding {}", counted(distinct.len(), "quantile"));
        // Each is held twice on its way into the sheet.
        let numbers = 2.0 * self.points.nrows() as f64 * distinct.len() as f64;
        afford(&work, numbers, fit.options().max_memory)?;
        let quantiles = fit.predictor().quantiles_at(&self.points, &distinct)?;
        self.values.extend(quantiles.iter().copied());
        Ok(self)
    }

    /// For a forecast. Its back-test takes the place of the warning that it lies beyond the data.
    pub fn with_track_record(mut self, record: TrackRecord) -> Self {
        if record.test().is_some() {
            let warnings = &mut self.warnings;
            warnings.retain(|warning| warning.kind() != WarningKind::Extrapolation);
        }
        self.warnings.extend(record.warnings());
        self.track_record = Some(record);
        self
    }

    /// With the labels of the points that were asked for, and the warnings from finding them before its own.
    pub fn answering(self, asked: Asked) -> Self {
        Self {
            inputs: asked.inputs,
            warnings: [asked.warnings, self.warnings].concat(),
            ..self
        }
    }

    /// Every column's name, the inputs first. They are distinct once an input's is `made_safe` for its format.
    pub fn header(&self, made_safe: fn(&str) -> Cow<'_, str>) -> Vec<String> {
        let mut header: Vec<String> = Vec::new();
        for input in &self.inputs {
            let mut name = made_safe(&input.name).into_owned();
            while self.names.contains(&name) || header.contains(&name) {
                name += INPUT_SUFFIX;
            }
            header.push(name);
        }
        header.extend_from_slice(&self.names);
        header
    }

    /// Each column is a name, and a value for each point.
    pub(super) fn of_columns(asked: Asked, columns: &[(&str, &[f64])]) -> Self {
        let value = |point: usize, column: usize| columns[column].1[point];
        let sheet = Self {
            names: columns.iter().map(|(name, _)| name.to_string()).collect(),
            values: Matrix::from_fn(asked.points.nrows(), columns.len(), value),
            ..Self::empty(&asked.inputs, &asked.points)
        };
        sheet.answering(asked)
    }

    fn empty(inputs: &[Variable], points: &Points) -> Self {
        Self {
            inputs: inputs.to_vec(),
            points: points.clone(),
            names: Vec::new(),
            values: Matrix::zeros(points.nrows(), 0),
            legend: Vec::new(),
            warnings: Vec::new(),
            track_record: None,
        }
    }

    fn holding_draws(inputs: &[Variable], points: &Points, draws: Matrix) -> Self {
        let name = |number| format!("sample_{number}");
        Self {
            names: (1..=draws.ncols()).map(name).collect(),
            values: draws,
            ..Self::empty(inputs, points)
        }
    }

    fn add_components(&mut self, fit: &Fit) -> Result<()> {
        let name = |index| format!("component_{index}");
        let bands = fit.predictor().component_bands(&self.points)?;
        for (index, band) in bands.into_iter().enumerate() {
            self.names.extend([name(index), name(index) + "_sd"]);
            self.values.extend([band.means, band.sds].concat());
        }
        for (index, component) in fit.components()?.iter().enumerate() {
            let description = format!("{}: {}", component.name, component.description);
            self.legend.push((name(index), description));
        }
        Ok(())
    }
}

/// In the order of [`PREDICTION_COLUMNS`].
fn fields(prediction: &Prediction) -> [f64; PREDICTION_COLUMNS.len()] {
    [
        prediction.mean,
        prediction.sd_f,
        prediction.sd_y,
        prediction.lower_f,
        prediction.upper_f,
        prediction.lower_y,
        prediction.upper_y,
    ]
}

fn doubts(fit: &Fit, points: &Points) -> Vec<Warning> {
    lasting_warnings(fit)
        .chain(fit.extrapolation(points))
        .chain(fit.new_groups(points))
        .collect()
}

/// Draws are of the curve, so the likelihood's values do not matter.
fn assumed_values(model: &Model) -> Option<Warning> {
    let in_curve = model.params().count() - model.likelihood.params.len();
    if !model.params().take(in_curve).any(is_open) {
        return None;
    }
    Some(assuming(&model.curve_text(Style::Fixed)))
}

pub(super) fn assuming(model: &str) -> Warning {
    let message = format!("there is no data to learn the omitted values from, so this is {model}");
    Warning::new(WarningKind::AssumedValues, message)
}
