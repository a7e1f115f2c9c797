//! What an average is made of, without the values that tell its members apart.

use super::coefficients::Coefficients;
use super::whole::Fit;
use crate::numerics::model::Style;
use serde::Serialize;

/// A lighter structure is only kept to answer what the others cannot.
const LEAST_LISTED_WEIGHT: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WeightedStructure {
    /// Its terms, such as `linear + noise`.
    pub model: String,
    pub weight: f64,
}

impl Fit {
    /// Those that are worth showing to people.
    pub(crate) fn telling_coefficients(&self) -> Option<&Coefficients> {
        let coefficients = self.summary().coefficients.as_ref();
        coefficients.filter(|_| self.inferred().has_telling_weights())
    }

    /// The leading one first, and then by weight. A fit of one model has one.
    pub(crate) fn structures(&self) -> Vec<WeightedStructure> {
        let mut structures: Vec<WeightedStructure> = Vec::new();
        for (weight, model) in self.predictor().weighted_models() {
            let model = model.text(Style::Outline);
            match structures.iter_mut().find(|known| known.model == model) {
                Some(known) => known.weight = (known.weight + weight).min(1.0),
                None => structures.push(WeightedStructure { model, weight }),
            }
        }
        structures[1..].sort_by(|a, b| b.weight.total_cmp(&a.weight));
        structures.retain(|structure| structure.weight >= LEAST_LISTED_WEIGHT);
        structures
    }
}
