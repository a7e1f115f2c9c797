//! Format 2, which is the one that is written. It has every field of format 1, and adds `members`, `accepted`,
//! `intervals`, `observed`, `provenance`, `figure`, `source`, the `labels` of a category, and the `parts` of a warning.

use super::intervals::Intervals;
use super::matrix::{Columns, from_columns, to_columns, uneven_columns};
use super::observed::Observed;
use super::source::Source;
use super::tuning::{SavedWarning, Tuning};
use crate::error::{Error, Result, Warning};
use crate::numerics::data::{Data, InputKind, Observations, Provenance, Transform, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::inference::inferred::ready;
use crate::numerics::inference::rejection::Sample;
use crate::numerics::inference::{Inferred, Method, Options, WeightedModel, solver_named};
use crate::numerics::model::{Average, Model, Style};
use crate::plot::FigureOptions;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const NUMBER: u64 = 2;

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub format: u64,
    pub model_free: String,
    /// For people and scripts; never read back.
    #[serde(skip_deserializing)]
    pub report: serde_json::Value,
    pub method: String,
    pub solver: String,
    pub seed: u64,
    pub samples: usize,
    pub tuning: Tuning,
    pub warnings: Vec<SavedWarning>,
    pub inputs: Vec<Column>,
    pub output: Column,
    #[serde(default)]
    pub provenance: Arc<Provenance>,
    /// One list for each input. These three are logarithms where a column says so, but are before any `logs` of a model.
    pub x: Columns,
    pub y: Vec<f64>,
    pub yerr: Option<Vec<f64>>,
    #[serde(default, skip_serializing_if = "Observed::is_plain")]
    pub observed: Observed,
    /// What predictions average over. Empty if `model_free` alone predicts.
    pub members: Vec<Member>,
    /// The model was chosen by `auto`.
    #[serde(default)]
    pub automatic: bool,
    #[serde(default)]
    pub plug_in: bool,
    /// The text of an average of listed models, of which `model_free` is the most probable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub average: Option<String>,
    pub accepted: Option<Accepted>,
    pub intervals: Option<Intervals>,
    #[serde(default, skip_serializing_if = "FigureOptions::are_default")]
    pub figure: FigureOptions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

#[derive(Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub unit: Option<String>,
    pub time: bool,
    pub log: bool,
    /// For a category: what each of its values stands for.
    pub labels: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    weight: f64,
    /// With every value fixed, unless it is a listed model at its optimum.
    model: String,
}

/// The draws z that rejection sampling accepted. See [`Sample`].
#[derive(Serialize, Deserialize)]
pub struct Accepted {
    count: usize,
    mean: Vec<f64>,
    root: Columns,
    draws: Columns,
    prior_root: Option<Columns>,
}

/// All that it takes to build a fit again.
pub struct Ingredients {
    pub data: Arc<Data>,
    pub options: Options,
    pub inferred: Inferred,
    pub warnings: Vec<Warning>,
}

/// What to write for this fit, with its JSON `report`.
pub fn contents(
    fit: &Fit,
    figure: &FigureOptions,
    source: Option<Source>,
    report: serde_json::Value,
) -> impl Serialize {
    let data = fit.given_rows();
    let options = fit.options();
    let inferred = fit.inferred();
    Saved {
        format: NUMBER,
        model_free: fit.model_free(),
        report,
        method: options.method.name().into(),
        solver: options.solver.name.into(),
        seed: options.seed,
        samples: options.samples,
        tuning: Tuning::of(inferred),
        warnings: fit.warnings().iter().map(SavedWarning::of).collect(),
        inputs: data.inputs.iter().map(Column::of).collect(),
        output: Column::of(&data.output),
        provenance: data.provenance.clone(),
        x: to_columns(&data.x),
        y: data.y.clone(),
        yerr: data.error_bars(),
        observed: Observed::of(data),
        members: inferred.ensemble.iter().map(Member::of).collect(),
        automatic: inferred.is_automatic,
        plug_in: options.plug_in,
        average: fit.average_text(),
        accepted: inferred.sample.as_deref().map(Accepted::of),
        intervals: Some(Intervals::of(fit)),
        figure: figure.clone(),
        source,
    }
}

impl Saved {
    pub fn data(&self) -> Result<Data> {
        if self
            .x
            .iter()
            .chain(&self.yerr)
            .any(|column| column.len() != self.y.len())
        {
            return Err(uneven_columns());
        }
        let data = Data::new(
            self.inputs.iter().map(Column::variable).collect(),
            self.output.variable(),
            from_columns(&self.x)?,
            self.observed
                .restore(Observations::readings(self.y.clone(), self.yerr.clone()))?,
            self.row_names()?,
        )?;
        Ok(data.with_provenance(self.provenance.clone()))
    }

    /// Rows are named after those of the table that came with them, if one did.
    fn row_names(&self) -> Result<Vec<u32>> {
        let Some(source) = &self.source else {
            return Ok((0..self.y.len() as u32).collect());
        };
        source.check(self.y.len())?;
        let names = source.fitted.iter();
        Ok(names.map(|row| row.unwrap_or(Data::ADDED_ROW)).collect())
    }

    pub fn options(&self, max_memory: u64) -> Result<Options> {
        if self.samples == 0 {
            return Err(Error::data("its number of samples is 0"));
        }
        Ok(Options {
            method: Method::from_name(&self.method)?,
            solver: solver_named(&self.solver)?,
            seed: self.seed,
            samples: self.samples,
            integrate: self.tuning.chains.is_some(),
            plug_in: self.plug_in,
            max_memory,
        })
    }

    pub fn ingredients(self, max_memory: u64) -> Result<Ingredients> {
        let data = Arc::new(self.data()?);
        let options = self.options(max_memory)?;
        let model = read_model(&self.model_free, &data, &options)?;
        let tuning = self.tuning.restore()?;
        if !tuning.suits(&model) {
            return Err(Error::data(
                "its optimiser's record does not match its model",
            ));
        }
        if tuning.chains.is_some() && self.members.is_empty() {
            return Err(Error::data("it was integrated, but has no members"));
        }
        let average = self.average.as_deref().map(read_average).transpose()?;
        let members = self.members.iter();
        let ensemble = members.map(|member| member.restore(&data, &options, average.is_some()));
        let sample = match (model.likelihood.hard_limit(), self.accepted) {
            (None, None) => None,
            (Some(limit), Some(accepted)) => {
                Some(accepted.restore(limit, &model, &data, &options)?)
            }
            _ => return Err(mismatched_draws()),
        };
        Ok(Ingredients {
            inferred: Inferred {
                model,
                tuning,
                ensemble: ensemble.collect::<Result<_>>()?,
                sample: sample.map(Arc::new),
                is_automatic: self.automatic,
                average,
                tangents: self.observed.tangents,
            },
            data,
            options,
            warnings: self
                .warnings
                .into_iter()
                .map(SavedWarning::restore)
                .collect(),
        })
    }
}

pub fn read_model(text: &str, data: &Arc<Data>, options: &Options) -> Result<Model> {
    let model = Model::parse(text, data)?;
    ready(&model, &*model.rows(data)?, options)
}

fn read_average(text: &str) -> Result<Average> {
    Average::parse(text)?.ok_or_else(|| Error::data("its average lists no models"))
}

fn mismatched_draws() -> Error {
    Error::data("its accepted draws do not match its model")
}

impl Column {
    fn of(variable: &Variable) -> Self {
        let labels = match &variable.kind {
            InputKind::Category(labels) => Some(labels.to_vec()),
            InputKind::Real | InputKind::Time => None,
        };
        Self {
            name: variable.name.clone(),
            unit: variable.unit.clone(),
            time: variable.is_time(),
            log: variable.transform == Transform::Log,
            labels,
        }
    }

    fn variable(&self) -> Variable {
        let kind = match &self.labels {
            Some(labels) => InputKind::Category(labels[..].into()),
            None => InputKind::time_if(self.time),
        };
        Variable {
            name: self.name.clone(),
            unit: self.unit.clone(),
            kind,
            transform: Transform::log_if(self.log),
            ..Variable::default()
        }
    }
}

impl Member {
    pub fn of(member: &WeightedModel) -> Self {
        let style = match member.model.learned().next() {
            Some(_) => Style::Free,
            None => Style::Fixed,
        };
        Self {
            weight: member.weight,
            model: member.model.text(style),
        }
    }

    fn restore(
        &self,
        data: &Arc<Data>,
        options: &Options,
        may_learn: bool,
    ) -> Result<WeightedModel> {
        let model = read_model(&self.model, data, options)?;
        if self.weight <= 0.0 || (model.learned().next().is_some() && !may_learn) {
            return Err(Error::data(
                "each of its members needs a weight, and every value fixed",
            ));
        }
        let weight = self.weight;
        Ok(WeightedModel { weight, model })
    }
}

impl Accepted {
    pub fn of(sample: &Sample) -> Self {
        Self {
            count: sample.accepted,
            mean: sample.mean.as_slice().to_vec(),
            root: to_columns(&sample.root),
            draws: to_columns(&sample.kept),
            prior_root: sample.prior_root.as_ref().map(to_columns),
        }
    }

    fn restore(self, limit: f64, model: &Model, data: &Data, options: &Options) -> Result<Sample> {
        let sample = Sample {
            limit,
            proposed: options.samples,
            accepted: self.count,
            mean: from_columns(&vec![self.mean])?,
            root: from_columns(&self.root)?,
            kept: from_columns(&self.draws)?,
            prior_root: self.prior_root.as_ref().map(from_columns).transpose()?,
        };
        if !sample.suits(&model.kernel, data.len()) {
            return Err(mismatched_draws());
        }
        Ok(sample)
    }
}
