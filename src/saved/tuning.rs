//! The optimiser's record, as formats 1 and 2 hold it. Lists of values are those of the learned parameters, in order.

use super::matrix::{Columns, from_columns, to_columns};
use crate::error::{Message, Remedy, Result, Warning};
use crate::numerics::inference::{self, Inferred, integrate};
use crate::text::printable;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tuning {
    covariance: Columns,
    optima: Vec<Optimum>,
    path: Vec<Vec<f64>>,
    pub chains: Option<Chains>,
    warnings: Vec<SavedWarning>,
}

#[derive(Serialize, Deserialize)]
struct Optimum {
    values: Vec<f64>,
    log_evidence: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Chains {
    /// The values of each member. Only format 1 is opened from these.
    pub draws: Vec<Vec<f64>>,
    marginals: Vec<Marginal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    covariance: Columns,
}

#[derive(Serialize, Deserialize)]
struct Marginal {
    sd: f64,
    lower: f64,
    upper: f64,
    r_hat: f64,
    effective_draws: f64,
}

#[derive(Serialize, Deserialize)]
pub struct SavedWarning {
    code: String,
    message: String,
    /// From format 2, for a warning with remedies: its parts, so that each front end can word them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parts: Option<Parts>,
}

#[derive(Serialize, Deserialize)]
struct Parts {
    statement: String,
    condition: Option<String>,
    /// Left as JSON until they are used, so that one which this release does not know costs only itself.
    remedies: Value,
}

impl Tuning {
    pub fn of(inferred: &Inferred) -> Self {
        let tuning = &inferred.tuning;
        let optimum = |optimum: &inference::tuning::OptimumValues| Optimum {
            values: optimum.values.clone(),
            log_evidence: optimum.log_evidence,
        };
        Self {
            covariance: to_columns(&tuning.covariance),
            optima: tuning.optima.iter().map(optimum).collect(),
            path: tuning.path.clone(),
            chains: (tuning.chains.as_ref()).map(|chains| Chains::of(chains, inferred)),
            warnings: tuning.warnings.iter().map(SavedWarning::of).collect(),
        }
    }

    pub fn restore(self) -> Result<inference::Tuning> {
        let optimum = |optimum: Optimum| inference::tuning::OptimumValues {
            values: optimum.values,
            log_evidence: optimum.log_evidence,
        };
        Ok(inference::Tuning {
            covariance: from_columns(&self.covariance)?,
            optima: self.optima.into_iter().map(optimum).collect(),
            path: self.path,
            chains: self.chains.map(Chains::restore).transpose()?,
            warnings: self
                .warnings
                .into_iter()
                .map(SavedWarning::restore)
                .collect(),
        })
    }
}

impl Chains {
    fn of(chains: &integrate::Chains, inferred: &Inferred) -> Self {
        let learned = inferred.model.learned_ids();
        let values = |member: &inference::WeightedModel| {
            let params = learned.iter().filter_map(|&id| member.model.param(id));
            params.map(|param| param.value).collect()
        };
        let marginal = |marginal: &integrate::Marginal| Marginal {
            sd: marginal.sd,
            lower: marginal.lower,
            upper: marginal.upper,
            r_hat: marginal.r_hat,
            effective_draws: marginal.effective_draws,
        };
        Self {
            draws: inferred.ensemble.iter().map(values).collect(),
            marginals: chains.marginals.iter().map(marginal).collect(),
            covariance: to_columns(&chains.covariance),
        }
    }

    fn restore(self) -> Result<integrate::Chains> {
        let marginal = |marginal: Marginal| integrate::Marginal {
            sd: marginal.sd,
            lower: marginal.lower,
            upper: marginal.upper,
            r_hat: marginal.r_hat,
            effective_draws: marginal.effective_draws,
        };
        Ok(integrate::Chains {
            marginals: self.marginals.into_iter().map(marginal).collect(),
            covariance: from_columns(&self.covariance)?,
        })
    }
}

impl SavedWarning {
    pub fn of(warning: &Warning) -> Self {
        let message = warning.parts();
        let parts = Parts {
            statement: message.statement.clone(),
            condition: message.condition.clone(),
            remedies: json!(message.remedies),
        };
        Self {
            code: warning.code.clone(),
            message: warning.message.clone(),
            parts: (!message.remedies.is_empty()).then_some(parts),
        }
    }

    /// The file may have been edited, so its text is made safe to print.
    pub fn restore(self) -> Warning {
        let whole = || Message::new(printable(&self.message));
        let message = self.parts.and_then(Parts::restore).unwrap_or_else(whole);
        Warning::with_code(&printable(&self.code), message)
    }
}

impl Parts {
    fn restore(self) -> Option<Message> {
        Some(Message {
            statement: printable(&self.statement).into(),
            condition: self.condition,
            remedies: serde_json::from_value::<Vec<Remedy>>(self.remedies).ok()?,
        })
    }
}
