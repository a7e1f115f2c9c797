//! A fit split into its additive components, each put into words.

use super::Fit;
use crate::error::Result;
use crate::numerics::data::Transform;
use crate::numerics::data::{Data, Points};
use crate::numerics::kernel::{Kernel, Term};
use crate::numerics::likelihood::Departure;
use crate::numerics::math::{column, linalg, stats};
use crate::numerics::model::Style;
use crate::numerics::param::Role;
use crate::text::{TIME_UNITS, in_time_unit, printable, rounded};
use serde::Serialize;

/// The mean, or one addend of the kernel.
#[derive(Clone, Debug, Serialize)]
pub struct Component {
    /// Its terms, such as `rbf * periodic`.
    pub name: String,
    pub description: String,
    /// Its variance over the rows, as a share of that of all components and the residuals.
    pub share: f64,
}

/// A component's mean and sd at each point, as the model sees y.
pub type Band = (Vec<f64>, Vec<f64>);

impl Fit {
    /// The mean first, then each addend; they add up to the curve.
    pub(crate) fn component_bands(&self, points: &Points) -> Result<Vec<Band>> {
        let (at, count) = (self.data.to_model(points)?, self.members.len() as f64);
        let factor = self.curve_factor();
        let band = |part: Option<usize>| {
            let (mut means, mut squares) = (Vec::new(), vec![0.0; at.nrows()]);
            for member in &self.members {
                let (own, variances, moved) = match part
                    .map(|part| member.posterior.moments(&at, Some(part)))
                    .transpose()?
                {
                    Some(moments) => (
                        column(&moments.means, 0).to_vec(),
                        moments.variances,
                        moments.means.remove_column(0),
                    ),
                    None => (
                        member.model.mean_at(&at),
                        vec![0.0; at.nrows()],
                        member.mean_slopes(&at),
                    ),
                };
                let through_mean = linalg::row_squares(&(moved * &member.mean_root));
                (0..at.nrows())
                    .for_each(|i| squares[i] += (variances[i].max(0.0) + through_mean[i]) / count);
                means.push(own);
            }
            let pooled = |i: usize| {
                let values: Vec<f64> = means.iter().map(|own| own[i]).collect();
                (
                    stats::mean(&values),
                    (if squares[i] > 0.0 {
                        factor * squares[i]
                    } else {
                        0.0
                    } + stats::sd(&values).powi(2))
                    .sqrt(),
                )
            };
            Ok((0..at.nrows()).map(pooled).unzip())
        };
        std::iter::once(None)
            .chain((0..self.model.kernel.addends().len()).map(Some))
            .map(band)
            .collect()
    }

    /// In the order of [`Self::component_bands`].
    pub(crate) fn components(&self) -> Result<Vec<Component>> {
        let (data, model) = (&self.data, &self.model);
        let rows: Vec<usize> = (0..data.len().min(300))
            .map(|k| {
                if data.len() <= 300 {
                    k
                } else {
                    (stats::low_discrepancy(k, 0) * data.len() as f64) as usize
                }
            })
            .collect();
        let variances: Vec<f64> = self
            .component_bands(&data.to_natural(&data.x.select_rows(&rows)))?
            .iter()
            .map(|band| stats::sd(&band.0).powi(2))
            .collect();
        let total = (variances.iter().sum::<f64>() + stats::sd(&self.residuals).powi(2))
            .max(f64::MIN_POSITIVE);
        let mean = match &model.mean {
            Some(mean) if mean.uses_inputs() => format!("the formula {}", mean.text),
            _ => format!(
                "a constant level of {}",
                height(data, model.mean_at(&data.x.rows(0, 1).into_owned())[0])
            ),
        };
        let addends = model.kernel.addends().iter().map(|addend| {
            (
                model.kernel_text(addend, Style::Outline),
                describe(addend, data),
            )
        });
        let named = std::iter::once(("mean".to_owned(), mean))
            .chain(addends)
            .zip(variances);
        Ok(named
            .map(|((name, words), variance)| Component {
                name,
                description: printable(&words).into(),
                share: variance / total,
            })
            .collect())
    }

    /// One sentence for each component that varies, the largest first, and one for the noise.
    pub(crate) fn description(&self) -> Result<Vec<String>> {
        let mut components = self.components()?;
        let constant = !self
            .model
            .mean
            .as_ref()
            .is_some_and(|mean| mean.uses_inputs());
        let level = constant.then(|| components.remove(0));
        components.sort_by(|a, b| b.share.total_cmp(&a.share));
        let name = printable(&self.data.output.name);
        let percent = |share: f64| {
            if share < 0.001 {
                "under 0.1".into()
            } else {
                rounded(100.0 * share, 3)
            }
        };
        let mut sentences: Vec<String> = components
            .iter()
            .map(|part| {
                format!(
                    "{name} has {} ({}% of the variance).",
                    part.description,
                    percent(part.share)
                )
            })
            .collect();
        if let Some(level) = level.filter(|_| sentences.is_empty()) {
            sentences.push(format!(
                "{name} shows no structure: it stays at {}.",
                level.description
            ));
        }
        if let Some(noise) =
            Some(&self.model.likelihood).filter(|noise| noise.adds_scatter() && self.dof > 0.0)
        {
            let (least, most) =
                stats::min_max(&self.model.likelihood.variances(&self.data.thinned(200).x));
            let size = |variance: f64| height(&self.data, (variance * self.inflation()).sqrt());
            sentences.push(match noise.family.expects() {
                _ if noise.hard_limit().is_some() => {
                    format!(
                        "Readings lie within {} of the curve.",
                        height(&self.data, noise.value("limit"))
                    )
                }
                Some(Departure::ChangingScatter) => format!(
                    "Readings scatter about the curve by {} to {}, depending on the place.",
                    size(least),
                    size(most)
                ),
                Some(Departure::Outliers) => {
                    format!(
                        "Readings scatter about the curve by {}, with occasional outliers.",
                        size(most)
                    )
                }
                _ => format!("Readings scatter about the curve by {}.", size(most)),
            });
        }
        Ok(sentences)
    }

    /// For each input, how far the curve moves along it through typical rows, as shares that add up to 1.
    pub(crate) fn relevance(&self) -> Result<Vec<f64>> {
        let few = self.data.thinned(150);
        let (x, others) = (few.to_natural(&few.x), stats::shuffled(few.len(), 0));
        let curve = |points: &Points| -> Result<Vec<f64>> {
            Ok(self
                .predict_at(points, 0.5)?
                .iter()
                .map(|said| said.mean)
                .collect())
        };
        let unmoved = curve(&x)?;
        let effect = |j: usize| {
            let moved = curve(
                &x.map_with_location(|i, k, value| if k == j { x[(others[i], j)] } else { value }),
            )?;
            Ok(moved
                .iter()
                .zip(&unmoved)
                .map(|(a, b)| (a - b).powi(2))
                .sum())
        };
        let effects = (0..x.ncols()).map(effect).collect::<Result<Vec<f64>>>()?;
        Ok(effects
            .iter()
            .map(|effect| effect / effects.iter().sum::<f64>().max(f64::MIN_POSITIVE))
            .collect())
    }
}

fn height(data: &Data, value: f64) -> String {
    match &data.output.unit {
        _ if (data.output.transform == Transform::Log) => {
            format!("{} in its logarithm", rounded(value, 3))
        }
        Some(unit) => format!("{} {}", rounded(value, 3), printable(unit)),
        None => rounded(value, 3),
    }
}

/// Three digits with their zeros, so that "1.00 years" shows how close to a year it is.
fn time_span(count: f64, unit: &str) -> String {
    format!(
        "{count:.*} {unit}",
        (2.0 - count.log10().floor()).clamp(0.0, 2.0) as usize
    )
}

fn distance(data: &Data, input: usize, value: f64) -> String {
    let variable = &data.inputs[input];
    match &variable.unit {
        _ if variable.is_time() => time_span(in_time_unit(value).0, in_time_unit(value).2),
        _ if (variable.transform == Transform::Log) => format!(
            "a factor of {} in {}",
            rounded(value.exp(), 3),
            variable.name
        ),
        Some(unit) if data.inputs.len() == 1 => format!("{} {unit}", rounded(value, 3)),
        _ => match TIME_UNITS.iter().find(|unit| {
            unit.1.trim_end_matches('s') == variable.name.to_lowercase().trim_end_matches('s')
        }) {
            Some(unit) if value >= 0.1 => time_span(value, unit.1),
            _ => format!("{} in {}", rounded(value, 3), variable.name),
        },
    }
}

fn input_names(term: &Term, data: &Data) -> String {
    term.inputs
        .iter()
        .map(|&input| data.inputs[input].name.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}

/// A radial term's length; of several, the shortest beside its input's range.
fn reach(term: &Term, data: &Data) -> String {
    let relative = |k: usize| data.extents[term.inputs[k]].range() / term.each("length", k);
    let k = stats::argmax((0..term.inputs.len()).map(relative));
    distance(data, term.inputs[k], term.each("length", k))
}

fn has(term: &Term, wanted: fn(Role) -> bool) -> bool {
    term.params.iter().any(|param| wanted(param.role))
}

fn describe(kernel: &Kernel, data: &Data) -> String {
    let list = |parts: &[Kernel]| {
        parts
            .iter()
            .map(|part| describe(part, data))
            .collect::<Vec<_>>()
    };
    match kernel {
        Kernel::Term(term) => noun(term, data),
        Kernel::Sum(addends) => list(addends).join(" plus "),
        Kernel::Power(base, power) => format!("{}, to the power {power}", describe(base, data)),
        Kernel::Change(term, sides) => {
            let (input, sides) = (&data.inputs[term.inputs[0]], list(&sides[..]));
            let place = input.show(input.to_natural(term.value("at")));
            format!(
                "a change at {} = {place}, from {} to {}",
                input.name,
                sides[0],
                if sides[0] == sides[1] {
                    "another"
                } else {
                    &sides[1]
                }
            )
        }
        Kernel::Product(factors) => {
            // A cycle names the product if there is one, else a smooth term; the other factors qualify it.
            let rank = |factor: &Kernel| match factor {
                Kernel::Term(term) if has(term, |role| matches!(role, Role::Period)) => 3.0,
                Kernel::Term(term) if has(term, |role| matches!(role, Role::Length)) => 1.0,
                Kernel::Term(_) => 0.0,
                _ => 2.0,
            };
            let head = stats::argmax(factors.iter().map(rank));
            let mut clauses: Vec<String> = factors
                .iter()
                .enumerate()
                .filter(|(k, _)| *k != head)
                .map(|(_, factor)| clause(factor, data))
                .collect();
            clauses.dedup();
            format!(
                "{} {}",
                describe(&factors[head], data),
                clauses.join(" and ")
            )
        }
    }
}

fn noun(term: &Term, data: &Data) -> String {
    let over = if data.inputs.len() > 1 {
        format!(" in {}", input_names(term, data))
    } else {
        String::new()
    };
    match term.name() {
        "periodic" => format!(
            "a cycle of {}",
            distance(data, term.inputs[0], term.value("period"))
        ),
        "linear" | "dot" => format!("a straight-line trend{over}"),
        "const" => "a constant offset".into(),
        "poly" => format!("a polynomial of degree {}{over}", term.value("degree")),
        _ if has(term, |role| matches!(role, Role::Length)) => {
            let texture = term
                .family
                .signature
                .summary
                .split(',')
                .next()
                .unwrap_or_default();
            let slow = term.inputs.len() == 1
                && term.value("length") > 0.3 * data.extents[term.inputs[0]].range();
            let shape = if slow { "trend" } else { "variation" };
            format!(
                "a {texture} {shape}{over} that changes over {}",
                reach(term, data)
            )
        }
        _ => format!("{}{over}", term.family.signature.summary),
    }
}

fn clause(factor: &Kernel, data: &Data) -> String {
    match factor {
        Kernel::Term(term) if has(term, |role| matches!(role, Role::Length)) => {
            let slow = term
                .inputs
                .iter()
                .enumerate()
                .all(|(k, &j)| term.each("length", k) > 50.0 * data.extents[j].range());
            if slow {
                "whose shape hardly drifts".into()
            } else {
                format!("whose shape drifts over {}", reach(term, data))
            }
        }
        Kernel::Term(term) if term.name() == "linear" => {
            let (input, extent, origin) = (
                &data.inputs[term.inputs[0]],
                data.extents[term.inputs[0]],
                term.value("origin"),
            );
            match () {
                () if origin <= extent.min + 0.1 * extent.range() => {
                    format!("whose amplitude grows with {}", input.name)
                }
                () if origin >= extent.max - 0.1 * extent.range() => {
                    format!("whose amplitude shrinks with {}", input.name)
                }
                () => {
                    format!(
                        "whose amplitude grows away from {} = {}",
                        input.name,
                        input.show(input.to_natural(origin))
                    )
                }
            }
        }
        _ => format!("scaled by {}", describe(factor, data)),
    }
}
