//! The rows and columns that the settings choose from the table.

use crate::error::{Result, Warning};
use crate::numerics::data::{Data, Transform, Variable};
use crate::study::explore::Subset;
use crate::study::{Roles, Study};
use std::sync::Arc;

pub struct Selection {
    pub roles: Option<Roles>,
    pub data: Result<Arc<Data>>,
    /// From reading the file and choosing the rows.
    pub warnings: Vec<Warning>,
    /// What the filter and the exclusions leave, whether or not it can be fitted.
    pub subset: Arc<Subset>,
    /// Such as `log counts ± err ~ time | site`.
    pub brief: String,
}

impl Selection {
    pub fn of(study: &Study) -> Self {
        let roles = study.roles().ok();
        let data = study.data();
        let subset = Arc::new(Subset::of(study));
        match &data {
            Ok(chosen) => Self {
                warnings: chosen.warnings.clone(),
                subset,
                brief: brief(study, roles.as_ref(), chosen),
                roles,
                data,
            },
            Err(_) => Self {
                warnings: study.table.warnings().to_vec(),
                subset,
                brief: "no columns chosen".into(),
                roles,
                data,
            },
        }
    }

    pub fn has_variables_of(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Ok(own), Ok(others)) => own.inputs == others.inputs && own.output == others.output,
            (Err(_), Err(_)) => true,
            _ => false,
        }
    }
}

fn brief(study: &Study, roles: Option<&Roles>, data: &Data) -> String {
    let mut text = as_fitted(&data.output);
    if let Some(errors) = roles.and_then(|roles| roles.yerr) {
        text += " ± ";
        text += study.table.columns()[errors].name();
    }
    let (inputs, categories) = data.inputs.split_at(data.continuous().len());
    let list = |variables: &[Variable]| Vec::from_iter(variables.iter().map(as_fitted)).join(", ");
    let x_errors = data
        .provenance
        .xerr
        .as_ref()
        .map_or(String::new(), |name| format!(" ± {name}"));
    match categories {
        [] => format!("{text} ~ {}{x_errors}", list(inputs)),
        _ => format!("{text} ~ {} | {}", list(inputs), list(categories)),
    }
}

fn as_fitted(variable: &Variable) -> String {
    if variable.transform == Transform::Log {
        format!("log {}", variable.name)
    } else {
        variable.name.clone()
    }
}
