//! Made-up data, whose truth is known: a curve from a formula or from a model's prior, and readings of it.

use super::points::Asked;
use super::sheet::{Sheet, assuming};
use crate::error::{Error, Result};
use crate::numerics::data::{Data, Points, Slice, Variable};
use crate::numerics::inference::prepared;
use crate::numerics::inference::starts::is_open;
use crate::numerics::marginal::{Latent, LocationScale};
use crate::numerics::math::random::random;
use crate::numerics::math::{linalg, spaced};
use crate::numerics::model::{Model, Style, Units};
use crate::numerics::predict::prior_draws;
use crate::text::printable;
use rand::RngExt;
use std::sync::Arc;

/// A curve along one input is also drawn at so many even steps, to be shown between the rows.
const CURVE_POINTS: usize = 200;
/// Keeps the readings' random numbers apart from the curve's.
const READINGS_STREAM: u64 = 7;
/// The name of the column that holds the curve.
const TRUTH: &str = "truth";

pub struct Simulation {
    /// The inputs, the curve and then the readings, so that the readings are the default y.
    pub sheet: Sheet,
    /// The curve from the first row to the last. Empty with several inputs.
    pub curve: Vec<[f64; 2]>,
}

impl Simulation {
    /// A reading called `output` at each of the points. Values that the model omits are assumed, with a warning.
    pub fn of(
        text: &str,
        mut asked: Asked,
        output: &str,
        seed: u64,
        max_memory: u64,
    ) -> Result<Self> {
        if output == TRUTH {
            return Err(Error::usage(format!(
                "the curve's column is called {TRUTH}, so the readings need another name"
            )));
        }
        let mut data = Data::placeholder(asked.inputs.clone(), asked.points.clone())?;
        data.output.name = output.into();
        let model = Model::parse(text, &data)?;
        let data = model.rows(&Arc::new(data))?;
        let model = prepared(&model, &data);
        if model.params().any(is_open) {
            asked.warnings.push(assuming(&model.text(Style::Fixed)));
        }

        let rows = asked.points.nrows();
        let between = match data.inputs[..] {
            [_] => spaced(data.span(0).0, data.span(0).1, CURVE_POINTS),
            _ => Vec::new(),
        };
        let steps = Points::from_vec(between.len(), data.inputs.len(), between.clone());
        let points = linalg::stacked(&[asked.points.clone(), steps]);
        let draw = prior_draws(&model, &data, &points, 1, seed, max_memory)?;
        let (truth, curve) = draw.as_slice().split_at(rows);
        let readings = readings_of(
            truth,
            &model,
            &data.output,
            &data.to_model(&asked.points)?,
            seed,
        );
        let columns = [(TRUTH, truth), (output, &readings)];
        Ok(Self {
            sheet: Sheet::of_columns(asked, &columns),
            curve: between
                .into_iter()
                .zip(curve)
                .map(|(x, y)| [x, *y])
                .collect(),
        })
    }
}

/// Each is the likelihood's quantile at a uniform random share.
fn readings_of(
    truth: &[f64],
    model: &Model,
    output: &Variable,
    at: &Points,
    seed: u64,
) -> Vec<f64> {
    let likelihood = &model.likelihood;
    let mut random = random(seed, READINGS_STREAM);
    let reading = |(&curve, noise): (&f64, f64)| {
        let known = Latent::Analytic(LocationScale {
            means: vec![output.to_model(curve)],
            variances: vec![0.0],
            dof: f64::INFINITY,
        });
        let share: f64 = random.sample(rand_distr::Open01);
        let readings =
            likelihood.new_readings(&known, &[noise], output.transform, model.usual_trials());
        readings.quantiles(share)[0]
    };
    truth
        .iter()
        .zip(likelihood.variances(at))
        .map(reading)
        .collect()
}

/// A formula of the inputs along a slice, in the columns' own units. A lone input may be called x.
pub fn known_function(formula: &str, data: &Data, slice: &Slice, xs: &[f64]) -> Result<Vec<f64>> {
    let model = Model::parse(&format!("{}({formula})", Units::Columns.keyword()), data)?;
    let mut params = model.mean.iter().flat_map(|mean| &mean.params);
    if let Some(open) = params.find(|param| param.learned) {
        let name = printable(&open.name);
        return Err(Error::usage(format!(
            "a known function has no unknowns; write a number for {name}"
        )));
    }
    let means = model.mean_at(&data.to_model(&slice.points(xs))?);
    Ok(means
        .into_iter()
        .map(|mean| data.output.to_natural(mean))
        .collect())
}
