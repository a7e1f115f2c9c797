//! Improper posteriors. A formula's value with no prior and no bound has a flat prior, and so has a posterior only if
//! the data's fit falls away on both sides.
//!
//! Such a value is sampled up to a horizon far beyond the modes. If the posterior is proper, no draw comes near it.

use super::mcmc::Draw;
use super::modes::Mode;
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::math::stats::min_max;
use crate::numerics::model::{Formula, Model};
use crate::text::printable;

/// In sds of Laplace's approximation.
const HORIZON: f64 = 100.0;
/// A posterior is taken as improper if more than this share of the draws get over half way to the horizon. That is
/// seven times what a Student-t with two degrees of freedom would leave there.
const MOST_STRAYS: f64 = 0.003;

pub struct Horizon {
    /// For each value that has one.
    limits: Vec<Limit>,
}

struct Limit {
    index: usize,
    is_undetermined: bool,
    half_way: (f64, f64),
    ends: (f64, f64),
}

impl Horizon {
    pub fn new(model: &Model, modes: &[Mode]) -> Self {
        // The fit of a linear formula falls away in every direction that it determines.
        let is_linear = model.mean.as_ref().is_some_and(Formula::is_linear);
        let mut limits = Vec::new();
        for (index, param) in model.learned().enumerate() {
            let (low, high) = param.range;
            let is_flat = param.written.prior.is_none() && (high - low).is_infinite();
            let is_undetermined = modes[0].undetermined[index];
            if is_flat && (is_undetermined || !is_linear) {
                limits.push(Limit {
                    index,
                    is_undetermined,
                    half_way: reach(modes, index, 0.5 * HORIZON),
                    ends: reach(modes, index, HORIZON),
                });
            }
        }
        Self { limits }
    }

    /// Brings in the bounds that lie beyond it.
    pub fn cut(&self, bounds: &mut [(f64, f64)]) {
        for limit in &self.limits {
            let (low, high) = bounds[limit.index];
            bounds[limit.index] = (low.max(limit.ends.0), high.min(limit.ends.1));
        }
    }

    /// Names the values whose posterior is improper.
    pub fn warning(&self, model: &Model, draws: &[Draw]) -> Option<Warning> {
        let is_improper = |limit: &&Limit| {
            let near = limit.half_way.0..=limit.half_way.1;
            let values = draws.iter().map(|draw| draw.point[limit.index]);
            let strays = values.filter(|value| !near.contains(value)).count();
            limit.is_undetermined || strays as f64 > MOST_STRAYS * draws.len() as f64
        };
        let ids = model.learned_ids();
        let improper = self.limits.iter().filter(is_improper);
        let names = improper.filter_map(|limit| model.param_name(ids[limit.index]));
        let names = names.collect::<Vec<String>>().join(", ");
        if names.is_empty() {
            return None;
        }
        let statement = format!(
            "the posterior is improper: neither the data nor a prior limits {}, so the intervals and bands depend on \
             where sampling was cut off",
            printable(&names)
        );
        let message = Message::new(statement)
            .advice("give bounds with ~LOW..HIGH")
            .advice("give priors");
        Some(Warning::new(WarningKind::NotConverged, message))
    }
}

/// The range of one value that is within this many sds of any mode.
fn reach(modes: &[Mode], index: usize, sds: f64) -> (f64, f64) {
    let ends = |mode: &Mode| {
        [-sds, sds].map(|sds| mode.approximation.centre[index] + sds * mode.sd(index))
    };
    min_max(&modes.iter().flat_map(ends).collect::<Vec<f64>>())
}
