//! A fit split into its additive components, each put into words (after Lloyd et al. 2014).

use super::least_squares::r_squared;
use super::whole::Fit;
use crate::error::Result;
use crate::numerics::data::Transform;
use crate::numerics::data::{Data, Variable};
use crate::numerics::likelihood::Scatter;
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::math::stats::sd;
use crate::numerics::model::{Member, Style};
use crate::numerics::thresholds::{ROWS_FOR_SCATTER, ROWS_FOR_SHARES};
use crate::text::{counted, printable, rounded};
use serde::Serialize;

/// A variance that is inflated by less gives the same sd to three digits, or nearly.
const NOTICEABLE_INFLATION: f64 = 1.002;

/// Up to this distance in a logarithm, the percentages up and down are about the same.
const LARGEST_PERCENTAGE: f64 = 0.3;

/// The mean, or one addend of the kernel.
#[derive(Clone, Debug, Serialize)]
pub struct Component {
    /// Its terms, such as `rbf * periodic`.
    pub name: String,
    pub description: String,
    /// Its part in R², which the components divide in proportion to their variances over the rows.
    pub share: f64,
    /// It is the same at every point.
    #[serde(skip)]
    pub is_level: bool,
}

impl Fit {
    /// In the order of the predictor's component bands.
    pub(crate) fn components(&self) -> Result<Vec<Component>> {
        let model = self.leading_model();
        let shares = self.variance_shares()?;
        let mut components = vec![Component {
            name: "mean".into(),
            description: printable(&self.describe_mean()).into(),
            share: shares[0],
            is_level: !model.mean.as_ref().is_some_and(|mean| mean.uses_inputs()),
        }];
        for (addend, &share) in model.kernel.addends().iter().zip(&shares[1..]) {
            components.push(Component {
                name: model.kernel_text(addend, Style::Outline),
                description: printable(&addend.describe(self.data())).into(),
                share,
                is_level: addend.terms().iter().all(|term| term.family.is_constant()),
            });
        }
        Ok(components)
    }

    /// The gist, then one sentence for each component that varies, the largest first, and one for the noise.
    pub(crate) fn description(&self) -> Result<Vec<String>> {
        let name = printable(&self.data().output.name);
        let mut components = self.components()?;
        components.retain(|component| !component.is_level);
        components.sort_by(|a, b| b.share.total_cmp(&a.share));

        let sentence = |component: &Component| {
            if !self.data().has_plain_residuals() {
                return format!("{name} has {}.", component.description);
            }
            let share = percent(component.share);
            format!(
                "{name} has {} ({share}% of the variance).",
                component.description
            )
        };
        let mut sentences = Vec::new();
        if components.is_empty() {
            let first_row = self.data().natural_points(&[0]);
            let bands = self.predictor().component_bands(&first_row)?;
            let level = level(self.data(), bands.iter().map(|band| band.means[0]).sum());
            sentences.push(format!(
                "{name} shows no structure: it stays at a constant level of {level}."
            ));
        } else if let Some(gist) = self.gist()? {
            sentences.push(format!("{name} {gist}."));
        }
        sentences.extend(self.describe_logs());
        sentences.extend(components.iter().map(sentence));
        sentences.extend(self.describe_scatter());
        sentences.extend(self.describe_inflation());
        sentences.extend(self.describe_average());
        sentences.extend(self.describe_shares());
        Ok(sentences)
    }

    fn variance_shares(&self) -> Result<Vec<f64>> {
        let data = self.data();
        let points = data.natural_points(&evenly_spread(data.len()));
        let components = self.predictor().rough_components(&points)?;
        let variances: Vec<f64> = components.iter().map(|means| sd(means).powi(2)).collect();
        let explained = r_squared(&self.diagnostics().residuals, data).max(0.0);
        // A curve that is level but for rounding explains nothing, whatever R² says.
        let total = variances
            .iter()
            .sum::<f64>()
            .max(f64::EPSILON * data.y_sd.powi(2));
        let share = |variance: &f64| explained * variance / total.max(f64::MIN_POSITIVE);
        Ok(variances.iter().map(share).collect())
    }

    fn describe_mean(&self) -> String {
        let model = self.leading_model();
        match &model.mean {
            Some(mean) if mean.uses_inputs() => format!("the formula {}", mean.text),
            _ => {
                let height = model.mean_at(&self.data().x.rows(0, 1).into_owned())[0];
                format!("a constant level of {}", level(self.data(), height))
            }
        }
    }

    fn describe_scatter(&self) -> Option<String> {
        let likelihood = &self.leading_model().likelihood;
        let noise = self.summary().noise;
        if !likelihood.adds_scatter() || !noise.exists() {
            return None;
        }
        let variances = likelihood.variances(&self.data().thinned(ROWS_FOR_SCATTER).x);
        let sds: Vec<f64> = variances
            .iter()
            .map(|&variance| noise.inflate(variance).sqrt())
            .collect();
        let scatter = Scatter {
            sds: &sds,
            distance: &|sd| distance(self.data(), sd),
        };
        let sentence = likelihood.family.describe(likelihood, &scatter);
        let more = self.describe_trials().filter(|_| likelihood.has_trials());
        Some(more.map_or(sentence.clone(), |more| format!("{sentence} {more}")))
    }

    fn describe_trials(&self) -> Option<String> {
        let provenance = &self.data().provenance;
        if let Some([_, success]) = &provenance.outcomes {
            return Some(format!("A success is '{}'.", printable(success)));
        }
        let trials = provenance.trials.as_ref()?;
        Some(format!(
            "The band for a new reading is for {} trials.",
            trials.usual
        ))
    }

    /// The logarithms that the model took for itself.
    fn describe_logs(&self) -> Option<String> {
        let model = self.leading_model();
        let seen = |variable: &Variable| variable.transform.applied_to(&printable(&variable.name));
        let inputs: Vec<String> = model.inputs.iter().map(seen).collect();
        let output = seen(&self.data().output);
        let sentence = format!("The model is of {output} against {}.", inputs.join(", "));
        (!model.logs.is_empty()).then_some(sentence)
    }

    fn describe_average(&self) -> Option<String> {
        let structures = self.structures();
        let sentence = format!(
            "Predictions average over {}, of which this one has {:.0}% of the weight.",
            counted(structures.len(), "model"),
            100.0 * structures[0].weight
        );
        (structures.len() > 1).then_some(sentence)
    }

    /// Why a weight is not the model's probability.
    fn describe_shares(&self) -> Vec<String> {
        let average = self.inferred().average.iter();
        let members = average.flat_map(|average| &average.members);
        let sentence = |member: &Member| {
            format!(
                "Whatever the scores, {}% of the weight goes to {}.",
                percent(member.share),
                printable(&member.text)
            )
        };
        let has_share = |member: &&Member| member.share > 0.0 && !self.options().plug_in;
        members.filter(has_share).map(sentence).collect()
    }

    /// How that scatter differs from the parameter.
    fn describe_inflation(&self) -> Option<String> {
        let likelihood = &self.leading_model().likelihood;
        let noise = self.summary().noise;
        if !noise.exists() || noise.inflation < NOTICEABLE_INFLATION {
            return None;
        }
        let values = counted(self.summary().fitted_values, "fitted value");
        Some(format!(
            "That is {}.sd, corrected for {values}.",
            likelihood.name()
        ))
    }
}

/// Rows that stand for all, at a spacing that no period keeps step with.
fn evenly_spread(rows: usize) -> Vec<usize> {
    if rows <= ROWS_FOR_SHARES {
        return (0..rows).collect();
    }
    let row = |index: usize| (low_discrepancy(index, 0) * rows as f64) as usize;
    (0..ROWS_FOR_SHARES).map(row).collect()
}

fn percent(share: f64) -> String {
    if share < 0.001 {
        "under 0.1".into()
    } else {
        rounded(100.0 * share, 3)
    }
}

/// A height on the model's scale, in y's own units.
fn level(data: &Data, height: f64) -> String {
    with_unit(data, data.output.to_natural(height))
}

/// A distance in y on the model's scale. In a logarithm it is a ratio.
fn distance(data: &Data, value: f64) -> String {
    if data.output.transform.is_linear() {
        with_unit(data, value)
    } else if data.output.transform == Transform::Logit {
        format!("a factor of {} in the odds", rounded(value.exp(), 3))
    } else if value <= LARGEST_PERCENTAGE {
        format!("{}%", rounded(100.0 * value, 2))
    } else {
        format!("a factor of {}", rounded(value.exp(), 3))
    }
}

fn with_unit(data: &Data, value: f64) -> String {
    let number = rounded(value, 3);
    match &data.output.unit {
        Some(unit) => format!("{number} {}", printable(unit)),
        None => number,
    }
}
