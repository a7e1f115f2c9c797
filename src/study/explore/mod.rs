//! The numbers behind each picture of a table or a fit. Nothing here draws, and the screens compute nothing.

mod bivariate;
mod components;
mod curve;
mod degrees;
mod effect;
mod inputs;
mod optima;
mod previews;
mod prior;
mod residuals;
mod subset;

mod contrast;
mod evidence;
mod grouping;
mod joint;
mod profile;
mod strands;
mod variogram;
mod weights;

#[cfg(test)]
mod tests;

pub use bivariate::{Gaussian2, Normal};
pub use components::{ComponentCurve, component_curves};
pub use contrast::Contrasted;
pub use curve::{Curve, Readout, draws_along, means_along, means_by_method, share_in_band};
pub use degrees::Degrees;
pub use effect::EffectCurve;
pub use evidence::{Evidence, Sweep};
pub use grouping::{Category, Grouping};
pub use inputs::{Plane, Quantity, are_coordinates};
pub use joint::{Pair, Stage};
pub use optima::{model_at_optimum, optimum_values, path_values, rival_values};
pub use previews::{at_its_values, leader_preview, quick_fit, readable, sketch};
pub use prior::{Covariance, Prior, has_weights_only, prior_band};
pub use profile::{Association, Associations, Profile};
pub use residuals::Residuals;
pub use strands::Strand;
pub use subset::Subset;
pub use variogram::Variogram;
pub use weights::{WeightPair, weight_count};
