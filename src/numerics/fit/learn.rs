//! The two ways from a model to a fit.

use super::level::{needs_level, with_level};
use super::tangents::with_tangents_settled;
use super::whole::Fit;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::{Inferred, Options};
use crate::numerics::model::Model;
use std::sync::Arc;

impl Fit {
    /// Optimises what the model leaves to be learned, and its level if no term can move that.
    pub(crate) fn learn(
        data: &Arc<Data>,
        model: &Model,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        with_tangents_settled(data, &|data| {
            let seen = &model.rows(data)?;
            let levelled =
                needs_level(model, seen, options.method).then(|| with_level(model, seen));
            let inferred =
                Inferred::learn(levelled.as_ref().unwrap_or(model), seen, options, control)?;
            Self::new(data, inferred, options, control)
        })
    }

    /// Optimises nothing: learned values stay at their starts, or at the first start that the data suggests.
    pub(crate) fn hold(
        data: &Arc<Data>,
        model: &Model,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        with_tangents_settled(data, &|data| {
            let inferred = Inferred::hold(model, &*model.rows(data)?, options, control)?;
            Self::new(data, inferred, options, control)
        })
    }
}
