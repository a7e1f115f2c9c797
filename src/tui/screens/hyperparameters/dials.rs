//! The dials of a model, and which of them the user has chosen.

use super::dial::Dial;
use crate::error::{Error, Result};
use crate::numerics::fit::Fit;
use crate::numerics::model::NamedParam;
use crate::numerics::param::Role;
use crate::tui::context::Context;
use crate::tui::list::clamped;

/// Indices into the dials, which outlive a change of model.
#[derive(Clone, Copy, Default)]
pub struct Chosen {
    /// None stands for the first that is not fixed.
    pub highlighted: Option<usize>,
    /// The landscape's other parameter.
    pub upright: Option<usize>,
}

pub struct Dials {
    pub all: Vec<Dial>,
    chosen: Chosen,
}

impl Dials {
    /// One for each parameter that the method of `fit` uses, at the values set by hand or else at its own.
    pub fn of(fit: &Fit, chosen: Chosen, context: &Context) -> Self {
        let version = context.document.version();
        let model = version.by_hand.as_ref().unwrap_or(fit.leading_model());
        let anchor = version.optimum.as_deref().unwrap_or(fit);
        let can_turn = |named: &NamedParam| match named.param.role {
            Role::Count { .. } => true,
            Role::Noise if !fit.has_evidence() => false,
            role => role.is_learnable() && fit.summary().parameters.estimate(named.id).is_some(),
        };
        let turnable = model.named_params().into_iter().filter(can_turn);
        let all = turnable.map(|named| Dial::new(named, anchor)).collect();
        Self { all, chosen }
    }

    pub fn highlighted_index(&self) -> usize {
        let is_open = |dial: &Dial| dial.param.learned || dial.is_count();
        let first_open = || self.all.iter().position(is_open);
        let index = self.chosen.highlighted.or_else(first_open);
        clamped(index.unwrap_or(0), self.all.len())
    }

    pub fn highlighted(&self) -> Result<&Dial> {
        let dial = self.all.get(self.highlighted_index());
        dial.ok_or_else(|| Error::usage("this model has no values to set"))
    }

    /// The landscape's parameters, across and up: by default, the highlighted one against the last, the noise.
    pub fn pair(&self) -> Result<[&Dial; 2]> {
        let too_few = || Error::usage("A landscape needs a model with two values.");
        let is_continuous = |dial: &&Dial| !dial.is_count();
        let highlighted = self.highlighted().ok().filter(is_continuous);
        let across = highlighted.or_else(|| self.all.iter().find(is_continuous));
        let across = across.ok_or_else(too_few)?;

        let can_be_up = |dial: &&Dial| is_continuous(dial) && dial.id != across.id;
        let upright = self.chosen.upright.and_then(|index| self.all.get(index));
        let up = upright
            .filter(can_be_up)
            .or_else(|| self.all.iter().rfind(can_be_up));
        Ok([across, up.ok_or_else(too_few)?])
    }
}
