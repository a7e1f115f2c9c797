//! Predictions for rows that are in hand, each of which may be a share of its own number of trials.

use super::predictor::Predictor;
use crate::error::Result;
use crate::numerics::data::{Data, Points};

impl Predictor {
    /// What `predict` gives for each of these rows, from a predictor of that row's trials.
    pub fn at_rows<T>(
        &self,
        data: &Data,
        rows: &[usize],
        predict: impl Fn(&Self, &Points) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let mut predictor = self.clone();
        let mut predictions = Vec::new();
        for alike in rows.chunk_by(|&a, &b| data.kinds[a].trials() == data.kinds[b].trials()) {
            for member in &mut predictor.members {
                if let Some((own, trials)) = member
                    .curve
                    .model
                    .trials
                    .as_mut()
                    .zip(data.kinds[alike[0]].trials())
                {
                    own.usual = trials;
                }
            }
            predictions.extend(predict(&predictor, &data.natural_points(alike))?);
        }
        Ok(predictions)
    }
}
