//! Starting values for all but the amplitudes: lengthscales, periods, widths, locations and the noise.

use super::changes::likely_changes;
use super::heuristic::{Heuristic, Heuristics};
use super::periods::likely_periods;
use super::plans::{Plan, finest_length};
use super::scales::{ResidualScales, extent_of, is_open};
use super::sequence::{Sequence, Span};
use crate::numerics::data::{Data, Extent};
use crate::numerics::kernel::Kernel;
use crate::numerics::math::column;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role};
use crate::numerics::term::{Declared, Term};

/// In a sum, the first planned lengthscale is stretched by this, to take the trend,
const FIRST_ADDEND_STRETCH: f64 = 3.0;
/// and each later one is this many times shorter. Addends that start alike would stay alike.
const ADDEND_LENGTH_RATIO: f64 = 6.0;
/// A lengthscale that multiplies a cycle is stretched by this, or the cycle would die away before it repeats.
const ENVELOPE_STRETCH: f64 = 20.0;
/// The longest lengthscale to start from, in ranges. Beyond it the log evidence is nearly flat.
const LONGEST_LENGTH: f64 = 2.0;
/// With no likely period, a cycle starts at this share of the range.
const DEFAULT_PERIOD: f64 = 0.25;
/// Each likely location serves this many starts in a row, so that it meets more than one width. So does each
/// likely period where there is no axis.
const STARTS_PER_PROPOSAL: usize = 2;
/// Tails heavy enough to discount an outlier from the first step.
const DEGREES_OF_FREEDOM: f64 = 5.0;

// What the unplanned starts cover.

/// The lengthscales of a term on d inputs share one value, in units of √d ranges, from this
const SHORTEST_ARD_LENGTH: f64 = 0.05;
/// up to this multiple of it,
const ARD_LENGTH_RATIO: f64 = 20.0;
/// and each differs from that value by a factor of its own.
const ARD_LENGTH_FACTOR: Span = [0.4, 2.5];
/// The least noise, as a share of the estimate. The most is all of the residuals' sd.
const LEAST_NOISE: f64 = 0.1;
/// In spacings of the basis functions.
const BASIS_WIDTH: Span = [0.3, 5.0];
/// In gaps between the rows.
const NARROWEST_CHANGE: f64 = 0.2;
/// In ranges.
const WIDEST_CHANGE: f64 = 0.1;
/// The share of the range at each end where no change starts, so that both sides have rows.
const CHANGE_MARGIN: f64 = 0.05;
/// How far an origin lies from its input's mean, in ranges.
const FARTHEST_ORIGIN: f64 = 2.0;
/// Factors on an offset's and a shape parameter's usual value.
const OFFSET_FACTOR: Span = [0.1, 10.0];
const SHAPE_FACTOR: Span = [0.4, 3.0];

/// What the residuals suggest for one model.
pub struct Shapes<'a> {
    data: &'a Data,
    pub scales: ResidualScales,
    /// For each input, the likely periods and locations of a change. Empty where the model has none open.
    periods: Vec<Vec<f64>>,
    changes: Vec<Vec<f64>>,
    heuristics: Heuristics,
}

impl<'a> Shapes<'a> {
    pub fn new(model: &Model, data: &'a Data, residuals: &[f64], heuristics: Heuristics) -> Self {
        let mut periods = vec![Vec::new(); data.inputs.len()];
        let mut changes = vec![Vec::new(); data.inputs.len()];
        for param in model.params().filter(|param| is_open(param)) {
            match (param.role, param.input) {
                (Role::Period, Some(input)) if periods[input].is_empty() => {
                    periods[input] = likely_periods(data, input, residuals, heuristics);
                }
                (Role::Place, Some(input)) if changes[input].is_empty() => {
                    changes[input] = likely_changes(column(&data.x, input), residuals, heuristics);
                }
                _ => {}
            }
        }
        Self {
            data,
            scales: ResidualScales::of(residuals, data, heuristics),
            periods,
            changes,
            heuristics,
        }
    }

    /// Whether there is a period or a location to find, in which the log evidence has many optima.
    pub fn is_multimodal(&self) -> bool {
        let mut proposals = self.periods.iter().chain(&self.changes);
        proposals.any(|values| !values.is_empty())
    }

    pub fn set_kernel(&self, kernel: &mut Kernel, sequence: &mut Sequence) {
        let addends = kernel.addends().iter();
        let open_addends = addends.filter(|it| it.params().any(is_open)).count();
        let stretch = if open_addends > 1 && self.heuristics.has(Heuristic::StaggeredLengths) {
            FIRST_ADDEND_STRETCH
        } else {
            1.0
        };
        Walk::new(self, sequence).set_kernel(kernel, stretch);
    }

    pub fn set_likelihood(&self, model: &mut Model, sequence: &mut Sequence) {
        if model.likelihood.adds_scatter() {
            Walk::new(self, sequence).set_term(&mut model.likelihood, 1.0);
        }
    }
}

/// One pass over the terms of one start.
struct Walk<'a> {
    shapes: &'a Shapes<'a>,
    sequence: &'a mut Sequence,
    periods_set: usize,
}

impl<'a> Walk<'a> {
    fn new(shapes: &'a Shapes<'a>, sequence: &'a mut Sequence) -> Self {
        Self {
            shapes,
            sequence,
            periods_set: 0,
        }
    }

    /// `stretch` multiplies the planned lengthscales.
    fn set_kernel(&mut self, kernel: &mut Kernel, mut stretch: f64) {
        let heuristics = self.shapes.heuristics;
        if is_modulated_cycle(kernel) && heuristics.has(Heuristic::SlowEnvelope) {
            stretch = ENVELOPE_STRETCH;
        }
        let staggers =
            matches!(kernel, Kernel::Sum(_)) && heuristics.has(Heuristic::StaggeredLengths);
        let (term, children) = kernel.split_mut();
        if let Some(term) = term {
            self.set_term(term, stretch);
        }
        for child in children {
            self.set_kernel(child, stretch);
            if staggers && takes_a_lengthscale(child) {
                stretch /= ADDEND_LENGTH_RATIO;
            }
        }
    }

    fn set_term<F: Declared + ?Sized>(&mut self, term: &mut Term<F>, stretch: f64) {
        // These two are chosen once, for all of the term's lengthscales and all of its noise levels.
        let ard_length = SHORTEST_ARD_LENGTH * ARD_LENGTH_RATIO.powf(self.sequence.uniform());
        let noise = self.noise();
        let inputs = term.inputs.len();
        for index in 0..term.params.len() {
            let param = &term.params[index];
            if param.written.value.is_some() {
                continue;
            }
            let extent = extent_of(param, term, self.shapes.data);
            term.params[index].value = match param.role {
                Role::Length if inputs > 1 => self.ard_length(&extent, inputs, ard_length),
                Role::Length => self.length(&extent, stretch),
                Role::Period => self.period(param, &extent),
                Role::Width => self.width(&extent, term.count()),
                Role::Place => self.location(param, &extent),
                Role::Origin if param.learned => self.origin(&extent),
                Role::Origin => extent.mean,
                Role::Offset => self.offset(&extent),
                Role::Shape { start, .. } => start * self.sequence.perturbation(SHAPE_FACTOR),
                Role::Noise => noise,
                Role::Dof => DEGREES_OF_FREEDOM,
                Role::GivenPlace(given) | Role::GivenSpan(given) => given(&extent),
                Role::Scale | Role::Count { .. } | Role::Spread | Role::Free => continue,
            };
        }
    }

    fn noise(&mut self) -> f64 {
        let scales = self.shapes.scales;
        let span = [LEAST_NOISE * scales.noise, scales.sd];
        self.sequence.choose(|plan| (plan.noise)(&scales), span)
    }

    fn length(&mut self, extent: &Extent, stretch: f64) -> f64 {
        let shortest = finest_length(extent);
        let longest = LONGEST_LENGTH * extent.range();
        let planned = |plan: &Plan| (stretch * (plan.length)(extent)).clamp(shortest, longest);
        self.sequence.choose(planned, [shortest, longest])
    }

    /// Distances between rows grow as the root of the number of inputs, so the lengthscales do too.
    fn ard_length(&mut self, extent: &Extent, inputs: usize, common: f64) -> f64 {
        let share = match self.sequence.plan() {
            Some(plan) => plan.ard_length,
            None => common * self.sequence.log_uniform(ARD_LENGTH_FACTOR),
        };
        extent.range() * (inputs as f64).sqrt() * share
    }

    /// The starts take the likely periods in turn.
    fn period(&mut self, param: &Param, extent: &Extent) -> f64 {
        let default = DEFAULT_PERIOD * extent.range();
        let Some(input) = param.input else {
            return default;
        };
        let mut likely = self.shapes.periods[input].clone();
        likely.retain(|period| (param.range.0..=param.range.1).contains(period));
        let earlier_periods = self.periods_set;
        self.periods_set += 1;
        if likely.is_empty() {
            return default;
        }
        let index = self.sequence.index;
        let turn = if self.shapes.data.axis().is_none() {
            index / STARTS_PER_PROPOSAL
        } else if self.shapes.heuristics.has(Heuristic::DistinctPeriods) {
            // A second cycle is further on in the list, by one more in each round, so that every pair comes up.
            index + earlier_periods * (1 + index / likely.len())
        } else {
            index
        };
        likely[turn % likely.len()]
    }

    /// The width of each of `count` basis functions that span the range, or with no count, of a change.
    fn width(&mut self, extent: &Extent, count: Option<f64>) -> f64 {
        if let Some(count) = count {
            let spacing = extent.range() / count;
            return spacing * self.sequence.choose(|plan| plan.basis_width, BASIS_WIDTH);
        }
        let narrowest = NARROWEST_CHANGE * extent.gap;
        let widest = WIDEST_CHANGE * extent.range();
        let planned = |plan: &Plan| (plan.change_width)(extent);
        self.sequence.choose(planned, [narrowest, widest])
    }

    /// The first starts take the likely locations, and the rest lie anywhere.
    fn location(&mut self, param: &Param, extent: &Extent) -> f64 {
        let likely = &self.shapes.changes[param.input.unwrap_or(0)];
        if let Some(&location) = likely.get(self.sequence.index / STARTS_PER_PROPOSAL) {
            return location;
        }
        let share = CHANGE_MARGIN + (1.0 - 2.0 * CHANGE_MARGIN) * self.sequence.uniform();
        extent.min + extent.range() * share
    }

    fn origin(&mut self, extent: &Extent) -> f64 {
        let anywhere = FARTHEST_ORIGIN * (2.0 * self.sequence.uniform() - 1.0);
        let ranges = self.sequence.plan().map_or(anywhere, |plan| plan.origin);
        extent.mean + extent.range() * ranges
    }

    /// About as large as the input's own values.
    fn offset(&mut self, extent: &Extent) -> f64 {
        extent.mean.hypot(0.5 * extent.range()) * self.sequence.perturbation(OFFSET_FACTOR)
    }
}

/// Whether it is a product with a cycle among its factors.
fn is_modulated_cycle(kernel: &Kernel) -> bool {
    let is_period = |param: &Param| matches!(param.role, Role::Period);
    kernel.factors().len() > 1 && kernel.params().any(is_period)
}

/// Whether an addend has an open lengthscale, and is no product, whose lengthscale may be an envelope's.
fn takes_a_lengthscale(addend: &Kernel) -> bool {
    let is_open_length = |param: &Param| is_open(param) && matches!(param.role, Role::Length);
    addend.factors().len() == 1 && addend.params().any(is_open_length)
}
