//! The addends of a formula that shape its curve, and the peaks among them.
//!
//! A peak is known by its values and not by its text, so its parameters may have any names, and its factors any order.

use super::definition::Formula;
use super::functions::{Dependence, Form};
use super::tape::{Source, Tape};
use crate::numerics::data::Points;
use crate::numerics::math::voigt::voigt;

/// A kind of peak. Its parameters are its size, its centre, and then its widths.
pub struct PeakShape {
    /// The ready formula that is most like it.
    pub ready: &'static str,
    /// The names of its widths there.
    pub widths: &'static [&'static str],
    /// At size 1, given x less the centre, and the widths.
    profile: fn(f64, &[f64]) -> f64,
    /// The full width at half maximum and the area, as formulas in which `{k}` is the k-th parameter.
    fwhm: &'static str,
    area: &'static str,
}

pub static PEAK_SHAPES: [PeakShape; 4] = [
    PeakShape {
        ready: "Gaussian peak",
        widths: &["width"],
        profile: |x, widths| (-0.5 * (x / widths[0]).powi(2)).exp(),
        fwhm: "2*sqrt(2*ln(2))*abs({2})",
        area: "sqrt(2*pi)*{0}*abs({2})",
    },
    PeakShape {
        ready: "Gaussian peak",
        widths: &["width"],
        profile: |x, widths| (-(x / widths[0]).powi(2)).exp(),
        fwhm: "2*sqrt(ln(2))*abs({2})",
        area: "sqrt(pi)*{0}*abs({2})",
    },
    PeakShape {
        ready: "Lorentzian peak",
        widths: &["width"],
        profile: |x, widths| (1.0 + (x / widths[0]).powi(2)).recip(),
        fwhm: "2*abs({2})",
        area: "pi*{0}*abs({2})",
    },
    PeakShape {
        ready: "Voigt peak",
        widths: &["sigma", "gamma"],
        profile: |x, widths| voigt(x / widths[0], widths[1] / widths[0]) / widths[0],
        // Olivero and Longbothum (1977), good to 0.02%.
        fwhm: "1.0692*abs({3}) + sqrt(0.8664*{3}^2 + 8*ln(2)*{2}^2)",
        area: "{0}*{2}/abs({2})",
    },
];

/// Values of the parameters and of x with no relation among them, at which an addend is compared with each shape.
const PROBE_VALUES: [f64; 4] = [1.37, 0.41, 0.93, 0.59];
const PROBE_POSITIONS: [f64; 4] = [-0.53, 0.19, 0.83, 1.71];
const PROBE_TOLERANCE: f64 = 1e-12;

/// An addend that varies with an input, and is not linear in its parameters.
pub struct Addend {
    tape: Tape,
    pub peak: Option<Peak>,
}

pub struct Peak {
    pub shape: &'static PeakShape,
    /// The input that it lies along.
    pub input: usize,
    /// The names of its parameters, in the order of the shape's.
    names: Vec<String>,
    /// It is subtracted.
    is_negated: bool,
}

impl Peak {
    /// The name of that parameter.
    pub fn centre(&self) -> &str {
        &self.names[1]
    }

    /// Whether this parameter is its centre or one of its widths.
    pub fn is_placed_by(&self, name: &str) -> bool {
        self.names[1..].iter().any(|own| own == name)
    }

    /// The full width at half maximum, as a formula of the parameters.
    pub fn fwhm(&self) -> String {
        self.filled(self.shape.fwhm)
    }

    /// Likewise.
    pub fn area(&self) -> String {
        let sign = if self.is_negated { "-" } else { "" };
        format!("{sign}{}", self.filled(self.shape.area))
    }

    fn filled(&self, formula: &str) -> String {
        let fill =
            |text: String, (k, name): (usize, &String)| text.replace(&format!("{{{k}}}"), name);
        self.names.iter().enumerate().fold(formula.into(), fill)
    }
}

impl Formula {
    /// In the order of the text. What they leave is a level, a line or the like.
    pub fn addends(&self) -> Vec<Addend> {
        let mut addends = Vec::new();
        let mut unsplit = vec![self.written.last()];
        while let Some(index) = unsplit.pop() {
            let step = &self.written.steps()[index];
            if step.form() == Some(Form::Sum) {
                unsplit.extend(step.operands().iter().rev());
                continue;
            }
            let tape = self.written.part(index);
            let is_param = |source: &Source| matches!(source, Source::Param(_));
            let params: Vec<Source> = tape.sources().filter(is_param).collect();
            if tape.inputs_needed() > 0 && tape.dependence(&params) == Dependence::Nonlinear {
                let peak = self.as_peak(&tape);
                addends.push(Addend { tape, peak });
            }
        }
        addends
    }

    /// One of its addends at each point, in the formula's own units.
    pub fn addend_values(&self, addend: &Addend, points: &Points) -> Vec<f64> {
        addend.tape.values(&self.param_values(), points)
    }

    fn as_peak(&self, tape: &Tape) -> Option<Peak> {
        let mut params = Vec::new();
        let mut inputs = Vec::new();
        for source in tape.sources() {
            let (list, index) = match source {
                Source::Param(index) => (&mut params, index),
                Source::Input(index) => (&mut inputs, index),
            };
            if !list.contains(&index) {
                list.push(index);
            }
        }
        let &[input] = &inputs[..] else {
            return None;
        };
        let has_its_params = |shape: &&PeakShape| 2 + shape.widths.len() == params.len();
        for shape in PEAK_SHAPES.iter().filter(has_its_params) {
            for order in permutations(&params) {
                if let Some(sign) = self.sign_as(shape, tape, &order) {
                    let names = order
                        .iter()
                        .map(|&index| self.params[index].name.to_string());
                    return Some(Peak {
                        shape,
                        input,
                        names: names.collect(),
                        is_negated: sign < 0.0,
                    });
                }
            }
        }
        None
    }

    /// 1 or −1 if the tape is the shape or its negative, with the parameters at these indices in the shape's roles.
    fn sign_as(&self, shape: &PeakShape, tape: &Tape, order: &[usize]) -> Option<f64> {
        let mut values = vec![0.0; self.params.len()];
        for (&index, value) in order.iter().zip(PROBE_VALUES) {
            values[index] = value;
        }
        let position = |row: usize, _| PROBE_POSITIONS[row];
        let points = Points::from_fn(PROBE_POSITIONS.len(), tape.inputs_needed(), position);
        let found = tape.values(&values, &points);
        let [size, centre, widths @ ..] = PROBE_VALUES;
        let expected = PROBE_POSITIONS.map(|x| size * (shape.profile)(x - centre, &widths));
        [1.0, -1.0].into_iter().find(|sign| {
            let mut pairs = found.iter().zip(expected);
            pairs.all(|(found, expected)| (found - sign * expected).abs() < PROBE_TOLERANCE)
        })
    }
}

/// Every order of a few distinct items.
fn permutations(items: &[usize]) -> Vec<Vec<usize>> {
    let mut orders = vec![Vec::new()];
    for &item in items {
        let with_item = |order: &Vec<usize>| {
            let inserted = |at: usize| [&order[..at], &[item], &order[at..]].concat();
            (0..=order.len()).map(inserted).collect::<Vec<_>>()
        };
        orders = orders.iter().flat_map(with_item).collect();
    }
    orders
}
