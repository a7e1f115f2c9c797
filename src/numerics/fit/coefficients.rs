//! The weights of polynomials and bumps, in a form that can be copied out.

use super::Fit;
use super::figures::correlations;
use crate::error::Warning;
use crate::error::WarningKind;
use crate::numerics::data::Transform;
use crate::numerics::kernel::{Basis, Factor, Shape};
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::Weights;
use crate::text::{exact, printable, rounded, to_digits};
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
}

#[derive(Clone, Debug)]
pub struct Coefficients {
    /// In plain powers of the inputs, a constant mean included; then each bump's height.
    pub plain: Vec<Coefficient>,
    pub correlations: Matrix,
    /// Where plain powers cancel badly: the same curve in powers of u, and what each u stands for.
    pub centred: Option<(Vec<Coefficient>, Vec<String>)>,
    cancellation: f64,
}

/// A monomial as its inputs, each repeated as often as its power. Sorts by degree, then by input.
type Powers = (usize, Vec<usize>);

impl Coefficients {
    pub fn are_wanted(model: &Model) -> bool {
        model
            .kernel
            .addends()
            .iter()
            .any(|addend| Basis::covers(addend) && addend.terms()[0].name() != "const")
    }

    pub fn of(fit: &Fit, weights: &Weights) -> Option<Self> {
        let (data, basis) = (&fit.data, Basis::of(&fit.model.kernel));
        if !Self::are_wanted(&fit.model) || basis.len() > MOST_WEIGHTS {
            return None;
        }
        let names: Vec<String> = data
            .inputs
            .iter()
            .map(|input| {
                if (input.transform == Transform::Log) {
                    format!("log({})", input.name)
                } else {
                    input.name.clone()
                }
            })
            .collect();
        let (plain, correlations, powers) =
            in_frame(fit, &basis, weights, &vec![(0.0, 1.0); names.len()], &names);
        let reach = |input: &usize| {
            data.extents[*input]
                .max
                .abs()
                .max(data.extents[*input].min.abs())
        };
        let size: f64 = plain
            .iter()
            .zip(&powers)
            .map(|(term, powers)| term.value.abs() * powers.1.iter().map(reach).product::<f64>())
            .sum();
        let cancellation =
            (size / (data.y_mean.abs() + data.y_sd).max(f64::MIN_POSITIVE)).min(1e300);
        let centred = (cancellation > MOST_CANCELLATION).then(|| {
            let frame: Vec<(f64, f64)> = data
                .extents
                .iter()
                .map(|extent| {
                    (
                        to_digits(extent.middle(), 15),
                        to_digits(0.5 * extent.range(), 15),
                    )
                })
                .collect();
            let letters: Vec<String> = (1..=names.len())
                .map(|k| {
                    if names.len() == 1 {
                        "u".into()
                    } else {
                        format!("u{k}")
                    }
                })
                .collect();
            let meaning = |j: usize| {
                format!(
                    "{} = ({} - {})/{}",
                    letters[j],
                    names[j],
                    exact(frame[j].0),
                    exact(frame[j].1)
                )
                .replace("- -", "+ ")
            };
            (
                in_frame(fit, &basis, weights, &frame, &letters).0,
                (0..names.len()).map(meaning).collect(),
            )
        });
        let plain = if plain.iter().all(|term| term.value.is_finite()) {
            plain
        } else {
            Vec::new()
        };
        Some(Self {
            plain,
            correlations,
            centred,
            cancellation,
        })
    }

    pub fn warning(&self) -> Option<Warning> {
        let (digits, meaning) = (
            self.cancellation.log10().round(),
            self.centred.as_ref()?.1.join(", "),
        );
        let message = format!(
            "the plain-power coefficients cancel to about {digits} digits; copy the centred ones, with {meaning}"
        );
        Some(Warning::new(
            WarningKind::IllConditioned,
            printable(&message),
        ))
    }
}

/// The curve's coefficients in powers of (x − origin)/unit for each input's (origin, unit).
fn in_frame(
    fit: &Fit,
    basis: &Basis,
    weights: &Weights,
    frame: &[(f64, f64)],
    names: &[String],
) -> (Vec<Coefficient>, Matrix, Vec<Powers>) {
    let (model, p) = (&fit.model, basis.len());
    let (mut rows, mut bumps) = (BTreeMap::<Powers, Vec<f64>>::new(), Vec::new());
    for (j, feature) in basis.features.iter().enumerate() {
        match &feature.shape {
            Shape::Monomial(factors) => {
                for (inputs, share) in expand(factors, frame) {
                    rows.entry((inputs.len(), inputs))
                        .or_insert_with(|| vec![0.0; p + 1])[j] += feature.scale * share;
                }
            }
            Shape::Bump { input, centre, .. } => {
                let row: Vec<f64> = (0..=p)
                    .map(|k| if k == j { feature.scale } else { 0.0 })
                    .collect();
                bumps.push((
                    format!(
                        "bump at {} = {}",
                        fit.data.inputs[*input].name,
                        rounded(*centre, 6)
                    ),
                    row,
                ));
            }
        }
    }
    // A constant mean is one more weight, after the others; its error comes from the mean's parameters.
    let (origin, mean_root) = (
        fit.data.x.rows(0, 1).into_owned(),
        &fit.members[0].mean_root,
    );
    let (level, mut level_slopes) = (
        model.mean_at(&origin)[0],
        Matrix::zeros(1, mean_root.nrows()),
    );
    if model
        .mean
        .as_ref()
        .is_none_or(|mean| !mean.uses_inputs() && (level != 0.0 || !mean.params.is_empty()))
    {
        rows.entry((0, Vec::new()))
            .or_insert_with(|| vec![0.0; p + 1])[p] = 1.0;
        level_slopes = fit.members[0].mean_slopes(&origin);
    }
    let through_mean =
        linalg::stacked(&[-weights.means.columns(1, mean_root.nrows()), level_slopes]) * mean_root;
    let own = weights.root.clone().insert_row(p, 0.0);
    let root = Matrix::from_vec(
        p + 1,
        own.ncols() + through_mean.ncols(),
        [own.as_slice(), through_mean.as_slice()].concat(),
    );
    let powers: Vec<Powers> = rows.keys().cloned().collect();
    let named: Vec<(String, Vec<f64>)> = rows
        .into_iter()
        .map(|((_, inputs), row)| (monomial_name(&inputs, names), row))
        .chain(bumps)
        .collect();
    let map = Matrix::from_fn(named.len(), p + 1, |i, j| named[i].1[j]);
    let (values, spread) = (
        &map * weights.means.column(0).insert_row(p, level),
        linalg::product(&map, &root),
    );
    let covariance = linalg::outer(&spread, &spread) * fit.inflation();
    let coefficient = |(i, (name, _)): (usize, (String, _))| Coefficient {
        name,
        value: values[i],
        sd: Some(covariance[(i, i)].sqrt()).filter(|sd| sd.is_finite()),
    };
    (
        named.into_iter().enumerate().map(coefficient).collect(),
        correlations(&covariance),
        powers,
    )
}

/// By the binomial theorem: each factor is (a·u + b)^power in the frame's u.
fn expand(factors: &[Factor], frame: &[(f64, f64)]) -> Vec<(Vec<usize>, f64)> {
    let mut terms = vec![(Vec::new(), 1.0)];
    for &Factor {
        input,
        power,
        origin,
        unit,
    } in factors
    {
        let (a, b) = (frame[input].1 / unit, (frame[input].0 - origin) / unit);
        let (mut choices, mut next) = (1.0, Vec::new());
        for k in 0..=power {
            let share = choices * a.powi(k) * b.powi(power - k);
            if b != 0.0 || k == power {
                next.extend(terms.iter().map(|(inputs, value)| {
                    (
                        [&inputs[..], &vec![input; k as usize]].concat(),
                        value * share,
                    )
                }));
            }
            choices = choices * f64::from(power - k) / f64::from(k + 1);
        }
        terms = next;
    }
    terms
        .iter_mut()
        .for_each(|(inputs, _)| inputs.sort_unstable());
    terms
}

fn monomial_name(inputs: &[usize], names: &[String]) -> String {
    let power = |run: &[usize]| {
        if run.len() == 1 {
            names[run[0]].clone()
        } else {
            format!("{}^{}", names[run[0]], run.len())
        }
    };
    if inputs.is_empty() {
        "constant".into()
    } else {
        inputs
            .chunk_by(|a, b| a == b)
            .map(power)
            .collect::<Vec<_>>()
            .join("*")
    }
}
