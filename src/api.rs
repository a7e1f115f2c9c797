//! The library's face of a [`Fit`]: plain slices in, plain vectors out.

use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Points;
use crate::numerics::fit::{Fit, Prediction};
use crate::saved;
use crate::table::default_memory_limit;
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
        let draws = self
            .predictor()
            .draws_at(&self.points(points)?, count, seed)?;
        Ok(draws
            .column_iter()
            .map(|draw| draw.iter().copied().collect())
            .collect())
    }

    /// The self-contained form that `krige fit --save` writes.
    pub fn to_json(&self) -> String {
        crate::report::saved_json(self)
    }

    /// Opens what [`Self::to_json`] wrote, in this or any earlier release.
    pub fn from_json(text: &str) -> Result<Self> {
        saved::from_json(text.as_bytes(), default_memory_limit(), &Control::default())
    }

    fn points(&self, points: &[impl AsRef<[f64]>]) -> Result<Points> {
        let inputs = self.data().inputs.len();
        match points
            .iter()
            .position(|point| point.as_ref().len() != inputs)
        {
            Some(place) => Err(Error::usage(format!(
                "point {} must have {}",
                place + 1,
                counted(inputs, "value")
            ))),
            None => Ok(Points::from_fn(points.len(), inputs, |i, j| {
                points[i].as_ref()[j]
            })),
        }
    }
}
