//! Starting amplitudes, set so that the prior variance k(x, x), averaged over the rows, matches the residuals'.

use super::scales::{ResidualScales, is_open};
use super::sequence::{Sequence, Span};
use crate::numerics::data::{Data, Points};
use crate::numerics::kernel::Kernel;
use crate::numerics::math::stats;
use crate::numerics::param::{Param, Role};

/// The variance is averaged over this many rows. Only its order of magnitude matters.
const PROBED_ROWS: usize = 64;
/// Unplanned starts give the kernel this multiple of the residuals' size,
const TOTAL_SD: Span = [0.3, 2.0];
/// and each later addend this share of the first one's variance.
const ADDEND_SHARE: Span = [0.003, 1.0];

pub struct Amplitudes<'a> {
    data: &'a Data,
    probe: Points,
}

impl<'a> Amplitudes<'a> {
    pub fn new(data: &'a Data) -> Self {
        let row = |k: usize| k * (data.len() - 1) / (PROBED_ROWS - 1);
        let rows: Vec<usize> = (0..PROBED_ROWS).map(row).collect();
        let probe = data.x.select_rows(&rows);
        Self { data, probe }
    }

    /// Sets the open amplitudes. The kernel's other values must be set already.
    pub fn set(&self, kernel: &mut Kernel, scales: ResidualScales, sequence: &mut Sequence) {
        let sd = scales.rms * sequence.perturbation(TOTAL_SD);
        self.scale_to(kernel, sd * sd, sequence);
    }

    fn scale_to(&self, kernel: &mut Kernel, variance: f64, sequence: &mut Sequence) {
        match kernel {
            Kernel::Term(_) => self.scale_term(kernel, variance),
            Kernel::Sum(addends) => self.scale_sum(addends, variance, sequence),
            Kernel::Product(factors) => self.scale_product(factors, variance, sequence),
            Kernel::Power(base, power) => {
                self.scale_to(base, variance.powf(f64::from(*power).recip()), sequence);
            }
            Kernel::Change(_, sides) => {
                for side in sides.iter_mut() {
                    self.scale_to(side, variance, sequence);
                }
            }
        }
    }

    fn scale_term(&self, term: &mut Kernel, variance: f64) {
        // An amplitude that belongs to an input is a slope. This gives each input the same share.
        for amplitude in open_amplitudes(term) {
            amplitude.value = match amplitude.input {
                Some(input) => self.data.extents[input].range().recip(),
                None => 1.0,
            };
        }
        let factor = (variance / self.mean_variance(term)).sqrt();
        if factor.is_normal() {
            for amplitude in open_amplitudes(term) {
                amplitude.value *= factor;
            }
        }
    }

    /// The first open addend takes the whole variance, and later ones are corrections to it.
    fn scale_sum(&self, addends: &mut [Kernel], variance: f64, sequence: &mut Sequence) {
        let mut open = addends.iter_mut().filter(|it| has_open_amplitude(it));
        if let Some(first) = open.next() {
            self.scale_to(first, variance, sequence);
        }
        for later in open {
            let share = sequence.choose(|plan| plan.addend_share, ADDEND_SHARE);
            self.scale_to(later, variance * share, sequence);
        }
    }

    /// The first open factor carries the variance, and other open ones have variance 1.
    fn scale_product(&self, factors: &mut [Kernel], variance: f64, sequence: &mut Sequence) {
        let Some(carrier) = factors.iter().position(has_open_amplitude) else {
            return;
        };
        let mut others = 1.0;
        for (index, factor) in factors.iter_mut().enumerate() {
            self.scale_to(factor, 1.0, sequence);
            if index != carrier {
                others *= self.mean_variance(factor);
            }
        }
        self.scale_to(&mut factors[carrier], variance / others, sequence);
    }

    fn mean_variance(&self, kernel: &Kernel) -> f64 {
        stats::mean(&kernel.diagonal(&self.probe))
    }
}

fn is_open_amplitude(param: &Param) -> bool {
    is_open(param) && matches!(param.role, Role::Scale)
}

fn has_open_amplitude(kernel: &Kernel) -> bool {
    kernel.params().any(is_open_amplitude)
}

fn open_amplitudes(kernel: &mut Kernel) -> impl Iterator<Item = &mut Param> {
    let terms = kernel.terms_mut().into_iter();
    let params = terms.flat_map(|term| &mut term.params);
    params.filter(|param| is_open_amplitude(param))
}
