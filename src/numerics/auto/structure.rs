//! One structure in the average: a base and its cycles, on a scale.

use super::bases::{BASES, Base, LINE};
use super::cycle::Cycle;
use super::priors::about;
use super::scales::{Bends, Scale};
use crate::error::Result;
use crate::numerics::data::{Data, categories};
use crate::numerics::inference::{Options, prepared, setup};
use crate::numerics::model::{Model, quote_name};
use crate::text::{exact, to_digits};
use std::sync::Arc;

/// The prior sd of the level, in sds of y: so wide that the level is in effect unknown.
const LEVEL_SDS: f64 = 5.0;
/// The median of the prior on the sd of the groups' offsets, likewise.
const OFFSET_SDS: f64 = 0.5;

#[derive(Clone)]
pub struct Structure {
    pub scale: Arc<Scale>,
    pub base: &'static Base,
    pub cycles: Vec<Cycle>,
    /// False where the rows' error bars are taken for all of their scatter.
    has_noise: bool,
}

impl Structure {
    /// Those with no cycles that have a chance on this scale.
    pub fn all_on(scale: &Arc<Scale>) -> Vec<Self> {
        let has_error_bars = scale.ladder.all_rows().has_error_bars();
        let mut structures = Vec::new();
        for base in BASES {
            let noisy = Self {
                scale: scale.clone(),
                base,
                cycles: Vec::new(),
                has_noise: true,
            };
            if has_error_bars {
                structures.push(Self {
                    has_noise: false,
                    ..noisy.clone()
                });
            }
            structures.push(noisy);
        }
        structures.retain(|structure| structure.base_odds() > 0.0);
        structures
    }

    pub fn has_base(&self, base: &Base) -> bool {
        std::ptr::eq(self.base, base)
    }

    pub fn with_cycle(&self, cycle: Cycle) -> Self {
        let mut structure = self.clone();
        structure.cycles.push(cycle);
        structure
    }

    pub fn with_base(&self, base: &'static Base) -> Self {
        Self {
            base,
            ..self.clone()
        }
    }

    fn on(&self, scale: &Arc<Scale>) -> Self {
        Self {
            scale: scale.clone(),
            ..self.clone()
        }
    }

    /// The same cycles on every other wandering base, with and without a logarithm of y.
    pub fn wandering_rivals(&self, scales: &[Arc<Scale>]) -> Vec<Self> {
        let mut rivals = Vec::new();
        for scale in scales {
            let bases = BASES.into_iter().filter(|base| base.wanders());
            rivals.extend(bases.map(|base| self.on(scale).with_base(base)));
        }
        let is_this = |it: &Self| it.has_base(self.base) && it.scale.logs == self.scale.logs;
        rivals.retain(|rival| rival.base_odds() > 0.0 && !is_this(rival));
        rivals
    }

    pub fn all_rows(&self) -> &Data {
        self.scale.ladder.all_rows()
    }

    fn base_odds(&self) -> f64 {
        let takes_input_logs = !self.scale.logs.inputs.is_empty();
        let is_ruled_out = match self.scale.bends {
            Bends::None => !self.has_base(&LINE),
            Bends::Any => takes_input_logs && self.base.wanders(),
        };
        if is_ruled_out {
            return 0.0;
        }
        self.base.odds(self.scale.design, self.all_rows())
    }

    /// ln p(s), up to a constant.
    pub fn log_prior(&self) -> f64 {
        let of_cycle = |cycle: &Cycle| cycle.log_odds(self.all_rows());
        let of_cycles: f64 = self.cycles.iter().map(of_cycle).sum();
        (self.base_odds() * self.scale.odds).ln() + of_cycles
    }

    /// With its bounds set. It is an error if the chosen solver could not fit it to all the rows.
    pub fn model(&self, options: &Options) -> Result<Model> {
        let rows = self.all_rows();
        let mut model = Model::parse(&self.text(), rows)?;
        model.take_logs(self.scale.logs.clone(), rows);
        let model = setup::adapt(&model, rows, options)?;
        let model = prepared(&model, self.scale.ladder.rung(0));
        (options.solver).check(&model.kernel, &rows.x, options.max_memory)?;
        Ok(model)
    }

    /// An offset for each group, and its departures from the base. Rows that were put into groups are never taken
    /// for independent, so the groups are in every structure, and the data says only how large they are.
    fn of_groups(&self, category: usize) -> Vec<String> {
        let rows = self.all_rows();
        let on = quote_name(&rows.inputs[category].name);
        let sd = about(OFFSET_SDS * rows.y_sd, 1.2);
        let mut addends = vec![format!("group(sd{sd}, on={on})")];
        let departures = (self.base.departures)(rows).into_iter();
        addends.extend(departures.map(|departure| format!("group(on={on}) * {departure}")));
        addends
    }

    fn text(&self) -> String {
        let rows = self.all_rows();
        let level_sd = exact(to_digits(LEVEL_SDS * rows.y_sd, 3));
        let mut addends = vec![format!("const(sd={level_sd})")];
        addends.extend((self.base.addends)(rows));
        let shape = self.base.shape;
        addends.extend(self.cycles.iter().map(|cycle| cycle.text(shape, rows)));
        addends.extend(categories(&rows.inputs).flat_map(|category| self.of_groups(category)));
        if let Some(counts) = &self.scale.counts {
            addends.push(counts.clone());
        } else if self.has_noise {
            addends.push(format!("noise(sd{})", (self.base.noise)(rows)));
        }
        addends.join(" + ")
    }
}
