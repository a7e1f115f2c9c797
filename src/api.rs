//! The library's face of a [`Fit`]: plain slices in, plain vectors out.

use crate::error::{Error, Result};
use crate::machine::default_memory_limit;
use crate::numerics::control::Control;
use crate::numerics::data::Points;
use crate::numerics::fit::Fit;
use crate::numerics::predict::Prediction;
use crate::plot::FigureOptions;
use crate::report::saved_json;
use crate::saved;
use crate::text::counted;

impl Fit {
    /// The curve and its bands at each point. A point has one value for each input, in its column's units; a date is
    /// seconds since 1970. `level` is the share that each band holds, such as 0.95.
    pub fn predict(&self, points: &[impl AsRef<[f64]>], level: f64) -> Result<Vec<Prediction>> {
        self.predictor().predict_at(&self.points(points)?, level)
    }

    /// `count` draws of the curve without noise, each with one value for each point.
    pub fn sample(
        &self,
        points: &[impl AsRef<[f64]>],
        count: usize,
        seed: u64,
    ) -> Result<Vec<Vec<f64>>> {
        if points.is_empty() {
            return Ok(vec![Vec::new(); count]);
        }
        let points = self.points(points)?;
        let draws = self.predictor().draws_at(&points, count, seed)?;
        let curves = draws.column_iter();
        Ok(curves
            .map(|curve| curve.iter().copied().collect())
            .collect())
    }

    /// The self-contained form that `krige fit --save` writes.
    pub fn to_json(&self) -> String {
        saved_json(self, &FigureOptions::default(), None)
    }

    /// Opens what [`Self::to_json`] wrote, in this or any earlier release.
    pub fn from_json(text: &str) -> Result<Self> {
        saved::from_json(text.as_bytes(), default_memory_limit(), &Control::default())
            .map(|opened| opened.fit)
    }

    fn points(&self, points: &[impl AsRef<[f64]>]) -> Result<Points> {
        let inputs = self.data().inputs.len();
        let mut values = Vec::with_capacity(points.len() * inputs);
        for (index, point) in points.iter().enumerate() {
            if point.as_ref().len() != inputs {
                let wanted = counted(inputs, "value");
                return Err(Error::usage(format!(
                    "point {} must have {wanted}",
                    index + 1
                )));
            }
            values.extend_from_slice(point.as_ref());
        }
        Ok(Points::from_row_slice(points.len(), inputs, &values))
    }
}
