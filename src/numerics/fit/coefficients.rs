//! The weights of polynomials and bumps, in a form that can be copied out.
//!
//! The coefficients are c = T w, a linear map of the basis functions' weights w, so Cov\[c\] = T Cov\[w\] Tᵀ. A constant
//! mean counts as one more weight, after the others.

use super::interval::Interval;
use super::parameters::correlations;
use super::powers::{Frame, Monomial, expand};
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::inference::condition::{ConditionedModel, has_coefficients};
use crate::numerics::inference::objective::mean_with_jacobian;
use crate::numerics::kernel::{Basis, Shape};
use crate::numerics::math::distribution::LEVEL;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::solver::Weights;
use crate::text::{exact, rounded, to_digits};
use serde::Serialize;
use std::collections::BTreeMap;

const MOST_WEIGHTS: usize = 1000;
/// Plain powers that cancel by this factor lose as many digits as most people copy.
const MOST_CANCELLATION: f64 = 1e6;

#[derive(Clone, Debug, Serialize)]
pub struct Coefficient {
    pub name: String,
    pub value: f64,
    pub sd: Option<f64>,
    #[serde(flatten)]
    pub interval: Interval,
}

#[derive(Clone, Debug)]
pub struct Coefficients {
    /// In plain powers of the inputs, a constant mean included; then each bump's height. Empty if they overflow.
    pub plain: Vec<Coefficient>,
    pub correlations: Matrix,
    /// Only where plain powers cancel badly.
    pub centred: Option<Centred>,
    /// A root of the joint covariance of the mean's learned parameters, on the optimiser's scale, and then `plain`.
    /// It has zeros where there is no error.
    pub joint_root: Matrix,
    cancellation: f64,
}

/// The same curve in powers of u, which runs from −1 to 1 over the data.
#[derive(Clone, Debug, Serialize)]
pub struct Centred {
    /// What each u stands for.
    pub variables: Vec<String>,
    pub coefficients: Vec<Coefficient>,
}

impl Coefficients {
    pub fn of(conditioned: &ConditionedModel, data: &Data) -> Option<Self> {
        let curve = &conditioned.curve;
        let weights = conditioned.weights.as_ref()?;
        let basis = Basis::of(&curve.model.kernel);
        if !has_coefficients(&curve.model) || basis.len() > MOST_WEIGHTS {
            return None;
        }
        let weights = AllWeights::new(basis, weights, conditioned, data);
        let plain_frames = plain_frames(data);
        let mut plain = weights.expansion(&plain_frames, data);
        let cancellation = plain.cancellation(data);
        let centred = (cancellation > MOST_CANCELLATION).then(|| {
            let frames = centred_frames(data);
            Centred {
                variables: frames.iter().zip(&plain_frames).map(meaning).collect(),
                coefficients: weights.expansion(&frames, data).coefficients,
            }
        });
        if !plain
            .coefficients
            .iter()
            .all(|coefficient| coefficient.value.is_finite())
        {
            plain.coefficients.clear();
        }
        let of_plain = plain.root.rows(0, plain.coefficients.len()).into_owned();
        let own_columns = of_plain.ncols() - curve.mean_root.ncols();
        let of_mean = curve.mean_root.clone().insert_columns(0, own_columns, 0.0);
        let scale = if weights.critical_value.is_some() {
            weights.inflation.sqrt()
        } else {
            0.0
        };
        Some(Self {
            joint_root: linalg::stacked(&[of_mean, of_plain]) * scale,
            plain: plain.coefficients,
            correlations: correlations(&plain.covariance),
            centred,
            cancellation,
        })
    }

    /// What a derived value calls each of `plain`: the constant is c0, and the others count from c1.
    pub fn symbols(&self) -> impl Iterator<Item = String> {
        let constant = Monomial::default().name(&[]);
        let has_constant = self
            .plain
            .first()
            .is_some_and(|first| first.name == constant);
        let numbers = usize::from(!has_constant)..;
        numbers
            .take(self.plain.len())
            .map(|number| format!("c{number}"))
    }

    pub fn warning(&self) -> Option<Warning> {
        let meanings = &self.centred.as_ref()?.variables;
        let digits = self.cancellation.log10().round();
        let message = Message::new(format!(
            "the plain-power coefficients cancel to about {digits} digits"
        ))
        .advice(format!(
            "copy the centred ones, with {}",
            meanings.join(", ")
        ));
        Some(Warning::new(WarningKind::IllConditioned, message))
    }
}

fn plain_frames(data: &Data) -> Vec<Frame> {
    let names = data.inputs[data.continuous()]
        .iter()
        .map(|input| input.transform.applied_to(&input.name));
    names
        .map(|name| Frame {
            name,
            origin: 0.0,
            unit: 1.0,
        })
        .collect()
}

fn centred_frames(data: &Data) -> Vec<Frame> {
    let frame = |input: usize| Frame {
        name: match data.continuous().len() {
            1 => "u".into(),
            _ => format!("u{}", input + 1),
        },
        origin: to_digits(data.extents[input].middle(), 15),
        unit: to_digits(0.5 * data.extents[input].range(), 15),
    };
    data.continuous().map(frame).collect()
}

/// Such as `u = (x - 5)/2`.
fn meaning((centred, plain): (&Frame, &Frame)) -> String {
    let sign = if centred.origin < 0.0 { '+' } else { '-' };
    let shift = exact(centred.origin.abs());
    format!(
        "{} = ({} {sign} {shift})/{}",
        centred.name,
        plain.name,
        exact(centred.unit)
    )
}

/// The posterior of the basis functions' weights and the mean's level together.
struct AllWeights {
    basis: Basis,
    /// Whether the mean is a constant that is worth a place among the coefficients.
    has_level: bool,
    means: Vector,
    /// A root of their covariance, before the noise's inflation.
    root: Matrix,
    inflation: f64,
    /// The standard errors in half an interval. None if the data leaves some weight, or the noise, open.
    critical_value: Option<f64>,
}

struct Expansion {
    /// The monomials' coefficients, then the bumps' heights.
    coefficients: Vec<Coefficient>,
    root: Matrix,
    covariance: Matrix,
    monomials: Vec<Monomial>,
}

impl AllWeights {
    fn new(basis: Basis, weights: &Weights, conditioned: &ConditionedModel, data: &Data) -> Self {
        let curve = &conditioned.curve;
        let count = basis.len();
        let (levels, mut level_jacobian) =
            mean_with_jacobian(&curve.model, &data.x.rows(0, 1).into_owned());
        let has_level = curve.model.mean.as_ref().is_none_or(|mean| {
            !mean.uses_inputs() && (levels[0] != 0.0 || !mean.params.is_empty())
        });
        if !has_level {
            level_jacobian.fill(0.0);
        }
        // The weights take up part of any change in the mean's parameters.
        let jacobian = linalg::stacked(&[-weights.means.columns_range(1..), level_jacobian]);
        let through_mean = jacobian * &curve.mean_root;
        let own = weights.root.clone().insert_row(count, 0.0);
        let entries = [own.as_slice(), through_mean.as_slice()].concat();
        let is_determined =
            conditioned.optimised_weights == 0 || conditioned.optimised_weights == count;
        Self {
            critical_value: (is_determined && curve.noise.exists())
                .then(|| critical_value(LEVEL, curve.noise.dof)),
            basis,
            has_level,
            means: weights.means.column(0).insert_row(count, levels[0]),
            root: Matrix::from_vec(count + 1, own.ncols() + through_mean.ncols(), entries),
            inflation: curve.noise.inflation,
        }
    }

    fn expansion(&self, frames: &[Frame], data: &Data) -> Expansion {
        let by_monomial = self.monomial_rows(frames);
        let monomials: Vec<Monomial> = by_monomial.keys().cloned().collect();
        let named = by_monomial
            .into_iter()
            .map(|(monomial, row)| (monomial.name(frames), row));
        let (names, rows): (Vec<String>, Vec<Vec<f64>>) = named.chain(self.bump_rows(data)).unzip();

        let map = Matrix::from_fn(rows.len(), self.means.len(), |row, weight| {
            rows[row][weight]
        });
        let values = &map * &self.means;
        let root = linalg::product(&map, &self.root);
        let covariance = linalg::outer(&root, &root) * self.inflation;
        let coefficient = |(index, name): (usize, String)| {
            let sd = covariance[(index, index)].sqrt();
            Coefficient {
                name,
                value: values[index],
                sd: sd.is_finite().then_some(sd),
                interval: (self.critical_value).map_or(Interval::UNKNOWN, |t| {
                    Interval::about(values[index], t * sd)
                }),
            }
        };
        Expansion {
            coefficients: names.into_iter().enumerate().map(coefficient).collect(),
            root,
            covariance,
            monomials,
        }
    }

    fn zero_row(&self) -> Vec<f64> {
        vec![0.0; self.means.len()]
    }

    /// The row of T for each monomial.
    fn monomial_rows(&self, frames: &[Frame]) -> BTreeMap<Monomial, Vec<f64>> {
        let mut rows = BTreeMap::new();
        let mut add = |monomial: Monomial, weight: usize, share: f64| {
            rows.entry(monomial).or_insert_with(|| self.zero_row())[weight] += share;
        };
        for (weight, feature) in self.basis.features.iter().enumerate() {
            if let Shape::Monomial(factors) = &feature.shape {
                for (monomial, share) in expand(factors, frames) {
                    add(monomial, weight, feature.scale * share);
                }
            }
        }
        if self.has_level {
            add(Monomial::default(), self.basis.len(), 1.0);
        }
        rows
    }

    /// The name and the row of T for each bump.
    fn bump_rows(&self, data: &Data) -> Vec<(String, Vec<f64>)> {
        let mut rows = Vec::new();
        for (weight, feature) in self.basis.features.iter().enumerate() {
            if let Shape::Bump { input, centre, .. } = feature.shape {
                let mut row = self.zero_row();
                row[weight] = feature.scale;
                let name = format!(
                    "bump at {} = {}",
                    data.inputs[input].name,
                    rounded(centre, 6)
                );
                rows.push((name, row));
            }
        }
        rows
    }
}

impl Expansion {
    /// Σ |term| at the corner of the data that is farthest from zero, over the size of y.
    fn cancellation(&self, data: &Data) -> f64 {
        let extents = data.extents.iter();
        let corner: Vec<f64> = extents
            .map(|extent| extent.min.abs().max(extent.max.abs()))
            .collect();
        let terms = self.coefficients.iter().zip(&self.monomials);
        let total: f64 = terms
            .map(|(term, monomial)| term.value.abs() * monomial.at(&corner))
            .sum();
        let size_of_y = (data.y_mean.abs() + data.y_sd).max(f64::MIN_POSITIVE);
        (total / size_of_y).min(1e300)
    }
}
