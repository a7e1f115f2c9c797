//! Bounds and starting values from the data. Everything is a ratio to the data's own scales, so units do not matter.

use crate::numerics::data::{Data, Extent, Points};
use crate::numerics::kernel::Kernel;
use crate::numerics::math::column;
use crate::numerics::math::spectrum::{Peak, peaks};
use crate::numerics::math::stats::{self, argmax, low_discrepancy};
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Prior, Role, Written};
use crate::numerics::term::{Declared, Term};

/// Starts below this index are set by hand; later ones fill the space evenly.
pub const PLANNED_STARTS: usize = 4;

/// Proposes starting values for one model on one data set.
pub struct Starts<'a> {
    data: &'a Data,
    /// A few rows, for measuring a kernel's size.
    probe: Points,
    /// The size of what the kernel has to explain, about zero and about its own mean.
    level: f64,
    spread: f64,
    /// The noise that differences between neighbours suggest.
    scatter: f64,
    /// For each input, likely periods and likely places of a change; empty unless the model needs them.
    periods: Vec<Vec<f64>>,
    changes: Vec<Vec<f64>>,
}

/// One start's choices, each a number in [0, 1).
struct Dice {
    index: usize,
    thrown: usize,
    periods: usize,
}

impl Dice {
    fn throw(&mut self) -> f64 {
        self.thrown += 1;
        low_discrepancy(self.index, self.thrown % 40)
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.throw())
    }

    /// This start's entry of a plan, or else a value in the range.
    fn planned(&mut self, plan: [f64; PLANNED_STARTS], low: f64, high: f64) -> f64 {
        plan.get(self.index)
            .copied()
            .unwrap_or_else(|| self.between(low, high))
    }
}

impl<'a> Starts<'a> {
    /// `unexplained` is what the terms with open values have to account for: by default, y minus the mean.
    pub fn new(model: &Model, data: &'a Data, unexplained: Option<&[f64]>) -> Self {
        let mean = model.mean.as_ref().map_or_else(
            || vec![data.y_mean; data.len()],
            |mean| mean.values(&data.x),
        );
        let residual: Vec<f64> = data
            .y
            .iter()
            .zip(mean)
            .map(|(y, mean)| if mean.is_finite() { y - mean } else { 0.0 })
            .collect();
        let residual = unexplained.unwrap_or(&residual);
        let usable = |size: f64| Some(size).filter(|size| (1e-120..1e120).contains(size));
        let fallback = usable(data.y_sd)
            .or(usable(1e-9 * data.y_mean.abs()))
            .unwrap_or(1e-9);
        let level = usable(stats::rms_about(residual, 0.0)).unwrap_or(fallback);
        let spread = usable(stats::sd(residual))
            .unwrap_or(fallback)
            .max(1e-12 * level);
        let steps = residual
            .windows(2)
            .map(|pair| (pair[1] - pair[0]).powi(2))
            .sum::<f64>();
        let scatter = if data.inputs.len() == 1 {
            (0.5 * steps / data.len() as f64).sqrt()
        } else {
            0.2 * spread
        };
        let each_input =
            |wanted: fn(Role) -> bool, find: &dyn Fn(usize) -> Vec<f64>| -> Vec<Vec<f64>> {
                let needs = |j: usize| {
                    model
                        .params()
                        .any(|p| is_open(p) && wanted(p.role) && p.input == Some(j))
                };
                (0..data.inputs.len())
                    .map(|j| if needs(j) { find(j) } else { Vec::new() })
                    .collect()
            };
        Self {
            data,
            probe: data.x.select_rows(
                &(0..64)
                    .map(|k| k * (data.len() - 1) / 63)
                    .collect::<Vec<_>>(),
            ),
            level,
            spread,
            scatter: scatter.clamp(1e-3 * spread, spread),
            periods: each_input(|role| matches!(role, Role::Period), &|j| {
                likely_periods(data, j, residual)
            }),
            changes: each_input(|role| matches!(role, Role::Place), &|j| {
                likely_changes(column(&data.x, j), residual)
            }),
        }
    }

    /// Whether the model has a value that the evidence is likely to be many-peaked in.
    pub fn is_rugged(&self) -> bool {
        self.periods
            .iter()
            .chain(&self.changes)
            .any(|found| !found.is_empty())
    }

    /// The model with its bounds set and its open values at the first start.
    pub fn prepare(&self, model: &Model) -> Model {
        let mut model = Model {
            level: self.data.y_mean,
            ..model.clone()
        };
        // The bounds must not depend on the starts that were written, or `model_free` would not repeat a fit.
        let reference = self.typical(&model);
        for (term, typical) in model
            .kernel
            .terms_mut()
            .into_iter()
            .zip(reference.kernel.terms())
        {
            let has_features = typical
                .covariance()
                .is_some_and(|family| family.features.is_some());
            for (param, like) in term.params.iter_mut().zip(&typical.params) {
                self.set_range(param, typical, like, has_features);
            }
        }
        for (param, like) in model
            .likelihood
            .params
            .iter_mut()
            .zip(&reference.likelihood.params)
        {
            self.set_range(param, &reference.likelihood, like, false);
        }
        self.start(&model, 0)
    }

    /// The first start, as if no start, bound or prior had been written for any term.
    pub fn typical(&self, model: &Model) -> Model {
        let mut model = model.clone();
        for param in model
            .params_mut()
            .filter(|param| param.learned && !matches!(param.role, Role::Free))
        {
            param.written = Written::default();
        }
        self.start(&model, 0)
    }

    fn extent<F: Declared + ?Sized>(&self, term: &Term<F>, param: &Param) -> Extent {
        let own = self.data.extents[param.input.unwrap_or(term.inputs[0])];
        let serves_all = term.shared && term.all(&param.name).len() == 1;
        let others = term
            .inputs
            .iter()
            .map(|&input| self.data.extents[input])
            .filter(|_| serves_all);
        others.fold(own, |a, b| Extent {
            small_gap: a.small_gap.min(b.small_gap),
            ..if b.range() > a.range() { b } else { a }
        })
    }

    fn set_range<F: Declared + ?Sized>(
        &self,
        param: &mut Param,
        term: &Term<F>,
        typical: &Param,
        has_features: bool,
    ) {
        let extent = self.extent(term, param);
        let (range, several) = (extent.range(), term.inputs.len() > 1);
        let around = |factor: f64| (typical.value / factor, typical.value * factor);
        let (mut low, mut high) = match param.role {
            Role::Scale if has_features => around(1e7),
            Role::Scale => (
                1e-6 * typical.value * self.spread / self.level,
                1e4 * typical.value,
            ),
            Role::Noise => (1e-9 * self.spread, 100.0 * self.level),
            Role::Length if several => ((0.5 * extent.small_gap).min(0.01 * range), 1e4 * range),
            Role::Length => ((0.5 * extent.gap).min(2.0 * extent.small_gap), 1e3 * range),
            Role::Period => (shortest_period(&extent), 4.0 * range),
            Role::Width => (0.02 * extent.gap, 10.0 * range),
            Role::Place => (extent.min, extent.min + range),
            Role::Offset => around(1e4),
            Role::Shape { low, high, .. } => (low, high),
            Role::Dof => (2.1, 200.0),
            Role::Count { least, most, .. } => (least as f64, most as f64),
            Role::GivenSpan(_) => (1e-3 * range, 1e3 * range),
            Role::Origin | Role::GivenPlace(_) | Role::Free => {
                (extent.min - 50.0 * range, extent.max + 50.0 * range)
            }
        };
        param.scale = if matches!(param.role, Role::Place) {
            0.05 * range
        } else {
            range
        };
        let prior_ends = param.written.prior.map(|prior| match prior {
            Prior::LogNormal { median, sd } => {
                [-5.0, 5.0].map(|z| median * (z * sd).clamp(-40.0, 40.0).exp())
            }
            Prior::Normal { mean, sd } => [-5.0, 5.0].map(|z| mean + z * sd),
        });
        // What the user wrote lies well inside the default bounds. A start on a bound, as in `model_free`, moves none.
        for value in param
            .written
            .value
            .into_iter()
            .chain(prior_ends.into_iter().flatten())
        {
            let code = param.to_unconstrained(value);
            if code.is_finite()
                && !(param.to_unconstrained(low) - 1e-3..=param.to_unconstrained(high) + 1e-3)
                    .contains(&code)
            {
                (low, high) = (
                    low.min(param.to_constrained(code - 3.0)),
                    high.max(param.to_constrained(code + 3.0)),
                );
            }
        }
        param.range = match (param.written.bounds, param.role.floor()) {
            (Some((given, top)), Some(floor)) if given <= floor => {
                (low.min(floor + 1e-6 * (top - floor)), top)
            }
            (bounds, _) => bounds.unwrap_or((low, high)),
        };
        if matches!(param.written.prior, Some(Prior::LogNormal { .. })) && param.range.0 <= 0.0 {
            param.range = (1e-9 * param.range.1.abs(), param.range.1.abs());
        }
    }

    /// The model with every open value set for start number `index`.
    pub fn start(&self, model: &Model, index: usize) -> Model {
        let (mut model, mut dice) = (
            model.clone(),
            Dice {
                index,
                thrown: 0,
                periods: 0,
            },
        );
        let open_addends = model
            .kernel
            .addends()
            .iter()
            .filter(|addend| addend.params().any(is_open))
            .count();
        self.set_shapes(
            &mut model.kernel,
            if open_addends > 1 { 3.0 } else { 1.0 },
            &mut dice,
        );
        let size = self.level * dice.planned([1.0; PLANNED_STARTS], 0.3, 2.0);
        self.set_sizes(&mut model.kernel, size * size, &mut dice);
        if model.likelihood.adds_scatter() {
            self.set_term(&mut model.likelihood, 1.0, &mut dice);
        }
        for param in model
            .params_mut()
            .filter(|param| is_open(param) && !matches!(param.role, Role::Free))
        {
            let (low, high) = param.range;
            if let Some(prior) = param.written.prior.filter(|_| index.is_multiple_of(2)) {
                param.value = prior.centre();
            }
            if param.written.bounds.is_some() && !(low..=high).contains(&param.value) {
                param.value = param.to_constrained(
                    param.to_unconstrained(low)
                        + dice.throw()
                            * (param.to_unconstrained(high) - param.to_unconstrained(low)),
                );
            }
            param.value = param.value.clamp(low, high);
        }
        model
    }

    /// `stretch` multiplies planned lengths: later addends take the finer detail, and a cycle's envelope is slow.
    fn set_shapes(&self, kernel: &mut Kernel, stretch: f64, dice: &mut Dice) {
        let is_sum = matches!(kernel, Kernel::Sum(_));
        let cyclic = kernel.factors().len() > 1
            && kernel
                .params()
                .any(|param| matches!(param.role, Role::Period));
        let mut stretch = if cyclic { 20.0 } else { stretch };
        let (own, children) = kernel.split_mut();
        own.into_iter()
            .for_each(|term| self.set_term(term, stretch, dice));
        for child in children {
            self.set_shapes(child, stretch, dice);
            let has_length = child
                .params()
                .any(|param| is_open(param) && matches!(param.role, Role::Length));
            if is_sum && has_length && child.factors().len() == 1 {
                stretch /= 6.0;
            }
        }
    }

    fn set_term<F: Declared + ?Sized>(&self, term: &mut Term<F>, stretch: f64, dice: &mut Dice) {
        let (inputs, length_throw) = (term.inputs.len() as f64, dice.throw());
        let noise = dice.planned(
            [
                self.scatter,
                0.5 * self.scatter,
                0.6 * self.spread,
                0.1 * self.spread,
            ],
            0.1 * self.scatter,
            self.spread,
        );
        for place in 0..term.params.len() {
            let param = &term.params[place];
            if param.written.value.is_some() {
                continue;
            }
            let (extent, input) = (self.extent(term, param), param.input.unwrap_or(0));
            let range = extent.range();
            term.params[place].value = match param.role {
                Role::Length if inputs > 1.0 => {
                    let share = [0.25, 0.1, 0.7, 0.04].get(dice.index).copied();
                    range
                        * inputs.sqrt()
                        * share.unwrap_or_else(|| {
                            0.05 * 20f64.powf(length_throw) * dice.between(0.4, 2.5)
                        })
                }
                Role::Length => {
                    let (finest, middle) =
                        (extent.gap.min(0.1 * range), (range * extent.gap).sqrt());
                    let plan = [0.12 * range, 0.4 * middle, 0.6 * range, 1.5 * finest];
                    dice.planned(
                        plan.map(|length| (stretch * length).clamp(finest, 2.0 * range)),
                        finest,
                        2.0 * range,
                    )
                }
                Role::Period => self.period(param, dice).unwrap_or(0.25 * range),
                Role::Width if !term.places("count").is_empty() => {
                    range / term.value("count") * dice.planned([1.0, 0.5, 2.0, 4.0], 0.3, 5.0)
                }
                Role::Width => dice.planned(
                    [0.01 * range, 0.3 * extent.gap, 0.05 * range, extent.gap],
                    0.2 * extent.gap,
                    0.1 * range,
                ),
                Role::Place => match &self.changes[input] {
                    likely if dice.index < 2 * likely.len() => likely[dice.index / 2],
                    _ => extent.min + range * (0.05 + 0.9 * dice.throw()),
                },
                Role::Origin if param.learned => {
                    extent.mean
                        + range
                            * [-0.8, 0.8, 0.0, -2.0]
                                .get(dice.index)
                                .map_or(4.0 * dice.throw() - 2.0, |t| *t)
                }
                Role::Origin => extent.mean,
                Role::Offset => {
                    extent.mean.hypot(0.5 * range) * dice.planned([1.0; PLANNED_STARTS], 0.1, 10.0)
                }
                Role::Shape { start, .. } => start * dice.planned([1.0; PLANNED_STARTS], 0.4, 3.0),
                Role::Noise => noise,
                Role::Dof => 5.0,
                Role::GivenPlace(given) | Role::GivenSpan(given) => given(&extent),
                Role::Scale | Role::Count { .. } | Role::Free => continue,
            };
        }
    }

    /// The likely periods in turn; a second periodic term takes another one than the first.
    fn period(&self, param: &Param, dice: &mut Dice) -> Option<f64> {
        let allowed = |period: &&f64| (param.range.0..=param.range.1).contains(*period);
        let likely: Vec<&f64> = self.periods[param.input?].iter().filter(allowed).collect();
        let turn = if self.data.inputs.len() > 1 {
            dice.index / 2
        } else {
            dice.index + dice.periods * (1 + dice.index / likely.len().max(1))
        };
        dice.periods += 1;
        likely
            .get(turn.checked_rem(likely.len())?)
            .map(|period| **period)
    }

    fn mean_variance(&self, kernel: &Kernel) -> f64 {
        stats::mean(&kernel.diagonal(&self.probe))
    }

    /// Sets the open amplitudes so that the kernel's variance is about `target`.
    fn set_sizes(&self, kernel: &mut Kernel, target: f64, dice: &mut Dice) {
        let is_open_size = |param: &Param| is_open(param) && matches!(param.role, Role::Scale);
        match kernel {
            Kernel::Term(term) => {
                for sd in term.params.iter_mut().filter(|param| is_open_size(param)) {
                    sd.value = sd
                        .input
                        .map_or(1.0, |input| self.data.extents[input].range().recip());
                }
                let factor = (target / self.mean_variance(kernel)).sqrt();
                let open = kernel
                    .terms_mut()
                    .into_iter()
                    .flat_map(|term| &mut term.params)
                    .filter(|param| is_open_size(param));
                open.for_each(|sd| sd.value *= if factor.is_normal() { factor } else { 1.0 });
            }
            Kernel::Sum(addends) => {
                for (k, addend) in addends
                    .iter_mut()
                    .filter(|addend| addend.params().any(is_open_size))
                    .enumerate()
                {
                    let share = if k == 0 {
                        1.0
                    } else {
                        dice.planned([0.1, 0.02, 0.5, 0.1], 0.003, 1.0)
                    };
                    self.set_sizes(addend, target * share, dice);
                }
            }
            Kernel::Product(factors) => {
                let Some(carrier) = factors
                    .iter()
                    .position(|factor| factor.params().any(is_open_size))
                else {
                    return;
                };
                factors
                    .iter_mut()
                    .for_each(|factor| self.set_sizes(factor, 1.0, dice));
                let others: f64 = (0..factors.len())
                    .filter(|&k| k != carrier)
                    .map(|k| self.mean_variance(&factors[k]))
                    .product();
                self.set_sizes(&mut factors[carrier], target / others, dice);
            }
            Kernel::Power(base, power) => {
                self.set_sizes(base, target.powf(f64::from(*power).recip()), dice)
            }
            Kernel::Change(_, sides) => sides
                .iter_mut()
                .for_each(|side| self.set_sizes(side, target, dice)),
        }
    }
}

/// Learned, with no start written.
pub fn is_open(param: &Param) -> bool {
    param.learned && param.written.value.is_none()
}

/// Evenly spaced rows cannot tell a period from its aliases below two gaps; uneven ones can, somewhat.
fn shortest_period(extent: &Extent) -> f64 {
    (2.0 * extent.small_gap).max(extent.gap)
}

pub fn spectral_peaks(data: &Data, input: usize, series: &[f64]) -> Vec<Peak> {
    peaks(
        column(&data.x, input),
        series,
        shortest_period(&data.extents[input]),
        6,
    )
}

/// The periodogram's peaks, then multiples of the best, which may be harmonics of the true period.
fn likely_periods(data: &Data, input: usize, residual: &[f64]) -> Vec<f64> {
    let mut periods: Vec<f64> = spectral_peaks(data, input, residual)
        .iter()
        .map(|peak| peak.period)
        .collect();
    let multiples = periods
        .iter()
        .take(2)
        .flat_map(|period| [2.0 * period, 3.0 * period])
        .collect::<Vec<_>>();
    periods.extend(multiples);
    periods
}

/// Where the mean shifts most, where the largest jump lies, and where the scatter changes most.
fn likely_changes(x: &[f64], residual: &[f64]) -> Vec<f64> {
    let (x, y): (Vec<f64>, Vec<f64>) = stats::order(x)
        .into_iter()
        .map(|i| (x[i], residual[i]))
        .unzip();
    let jumps: Vec<f64> = y.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let largest_shift = |series: &[f64]| {
        let (centre, n, mut sum) = (stats::mean(series), series.len() as f64, 0.0);
        argmax(
            series
                .iter()
                .take(series.len().saturating_sub(1))
                .enumerate()
                .map(|(i, value)| {
                    sum += value - centre;
                    sum * sum / ((i + 1) as f64 * (n - 1.0 - i as f64))
                }),
        )
    };
    let splits = [
        largest_shift(&y),
        argmax(jumps.iter().copied()),
        largest_shift(&jumps),
    ];
    splits
        .iter()
        .map(|&i| 0.5 * (x[i] + x[(i + 1).min(x.len() - 1)]))
        .collect()
}

/// The model with its bounds set, and a value for everything that was left open.
pub fn prepared(model: &Model, data: &Data) -> Model {
    Starts::new(model, data, None).prepare(model)
}

/// The first start, as if no start, bound or prior had been written for any term.
pub fn typical(model: &Model, data: &Data) -> Model {
    Starts::new(model, data, None).typical(model)
}
