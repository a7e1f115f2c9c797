//! What a model expects before it has seen y: f ~ GP(m, k), at the values that its data suggests as starts.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Slice};
use crate::numerics::fit::{Fit, fit_text};
use crate::numerics::inference::{Options, prepared};
use crate::numerics::kernel::{Basis, Kernel};
use crate::numerics::math::Matrix;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::model::{Model, Style};
use crate::numerics::predict::prior_draws;
use crate::numerics::solver::AUTO;
use std::sync::Arc;

/// Starts need no more rows than this.
const MOST_ROWS: usize = 1000;

/// Whether the kernel is that of a linear model, which least squares can fit.
pub fn has_weights_only(model: &Model) -> bool {
    Basis::covers_all(&model.kernel)
}

pub struct Prior {
    pub model: Model,
    /// Some of the rows.
    pub data: Arc<Data>,
    text: String,
}

impl Prior {
    pub fn of(text: &str, data: &Data) -> Result<Self> {
        let data = Arc::new(data.thinned(MOST_ROWS));
        let model = Model::parse(text, &data)?;
        let data = model.rows(&data)?;
        Ok(Self {
            model: prepared(&model, &data),
            data,
            text: text.into(),
        })
    }

    /// With no kernel, every draw is the mean.
    pub fn has_spread(&self) -> bool {
        !self.model.kernel.is_zero()
    }

    /// A column for each draw.
    pub fn draws(
        &self,
        slice: &Slice,
        xs: &[f64],
        count: usize,
        seed: u64,
        max_memory: u64,
    ) -> Result<Matrix> {
        let points = slice.points(xs);
        prior_draws(&self.model, &self.data, &points, count, seed, max_memory)
    }

    /// A bare formula has no prior to draw from, and says nothing until it has values. None for other models.
    pub fn fitted_formula(&self, options: &Options, control: &Control) -> Result<Option<Fit>> {
        if self.has_spread() || self.model.learned_in_mean() == 0 {
            return Ok(None);
        }
        let options = Options {
            solver: &AUTO,
            integrate: false,
            ..*options
        };
        fit_text(&self.data, &self.text, &options, control).map(Some)
    }
}

/// The ends of m ± z √k at each position, between which a fit's model expected `level` of its curves.
pub fn prior_band(fit: &Fit, slice: &Slice, xs: &[f64], level: f64) -> Result<Vec<(f64, f64)>> {
    let model = fit.leading_model();
    let output = &fit.data().output;
    let points = fit.data().to_model(&slice.points(xs))?;
    let z = critical_value(level, f64::INFINITY);
    let ends = |(mean, variance): (f64, f64)| {
        let reach = z * variance.sqrt();
        (
            output.to_natural(mean - reach),
            output.to_natural(mean + reach),
        )
    };
    let moments = model
        .mean_at(&points)
        .into_iter()
        .zip(model.kernel.diagonal(&points));
    Ok(moments.map(ends).collect())
}

/// k(x, centre) along a slice, for one kernel.
pub struct Covariance {
    pub name: String,
    pub values: Vec<f64>,
}

impl Covariance {
    /// Of the whole kernel.
    pub fn total(
        model: &Model,
        data: &Data,
        slice: &Slice,
        xs: &[f64],
        centre: f64,
    ) -> Result<Self> {
        Self::of(model, &model.kernel, data, slice, xs, centre)
    }

    /// Of each addend, if there are several.
    pub fn addends(
        model: &Model,
        data: &Data,
        slice: &Slice,
        xs: &[f64],
        centre: f64,
    ) -> Result<Vec<Self>> {
        let addends = model.kernel.addends();
        if addends.len() < 2 {
            return Ok(Vec::new());
        }
        let of = |addend| Self::of(model, addend, data, slice, xs, centre);
        addends.iter().map(of).collect()
    }

    fn of(
        model: &Model,
        kernel: &Kernel,
        data: &Data,
        slice: &Slice,
        xs: &[f64],
        centre: f64,
    ) -> Result<Self> {
        let points = data.to_model(&slice.points(xs))?;
        let centre = data.to_model(&slice.points(&[centre]))?;
        let name = if kernel.is_zero() {
            "none: a formula has no covariance".into()
        } else {
            model.kernel_text(kernel, Style::Outline)
        };
        let values = kernel.cross(&points, &centre).as_slice().to_vec();
        Ok(Self { name, values })
    }
}
