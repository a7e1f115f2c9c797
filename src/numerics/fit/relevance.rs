//! How much each input matters: Σᵢ (f(xᵢ with that input from another row) − f(xᵢ))².
//!
//! This is Jansen's (1999) estimator of Sobol's total effect, with the data's own rows as the sample.

use super::whole::Fit;
use crate::error::Result;
use crate::numerics::math::random::shuffled;
use crate::numerics::thresholds::ROWS_FOR_RELEVANCE;

impl Fit {
    /// One share for each input. They add up to 1.
    pub(crate) fn relevance(&self) -> Result<Vec<f64>> {
        let few = self.data().thinned(ROWS_FOR_RELEVANCE);
        let points = few.to_natural(&few.x);
        let other_rows = points.select_rows(&shuffled(few.len(), 0));
        let unmoved = self.predictor().means_at(&points)?;

        let mut effects = Vec::new();
        for input in 0..points.ncols() {
            let mut moved_points = points.clone();
            moved_points.set_column(input, &other_rows.column(input));
            let moved = self.predictor().means_at(&moved_points)?;
            let changes = moved
                .iter()
                .zip(&unmoved)
                .map(|(moved, unmoved)| moved - unmoved);
            effects.push(changes.map(|change| change * change).sum::<f64>());
        }
        let total = effects.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        Ok(effects.iter().map(|effect| effect / total).collect())
    }
}
