//! The rows and columns that the settings choose from the table.

use crate::error::{Result, Warning};
use crate::numerics::data::{Data, Transform, Variable};
use crate::study::{Roles, Study};
use std::sync::Arc;

pub struct Selection {
    pub roles: Option<Roles>,
    pub data: Result<Arc<Data>>,
    /// From reading the file and choosing the rows.
    pub warnings: Vec<Warning>,
    /// For each row of the table, whether it is fitted. All are, while nothing can be.
    pub is_used: Arc<[bool]>,
    /// Such as `log counts ± err ~ time`.
    pub brief: String,
}

impl Selection {
    pub fn of(study: &Study) -> Self {
        let roles = study.roles().ok();
        let data = study.data();
        let rows = study.table.rows();
        match &data {
            Ok(chosen) => Self {
                warnings: chosen.warnings.clone(),
                is_used: used_rows(chosen, rows),
                brief: brief(study, roles.as_ref(), chosen),
                roles,
                data,
            },
            Err(_) => Self {
                warnings: study.table.warnings().to_vec(),
                is_used: vec![true; rows].into(),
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

fn used_rows(data: &Data, table_rows: usize) -> Arc<[bool]> {
    let mut is_used = vec![false; table_rows];
    for row in &data.rows {
        // A what-if point is no row of the table.
        if let Some(is_used) = is_used.get_mut(*row as usize) {
            *is_used = true;
        }
    }
    is_used.into()
}

fn brief(study: &Study, roles: Option<&Roles>, data: &Data) -> String {
    let mut text = as_fitted(&data.output);
    if let Some(errors) = roles.and_then(|roles| roles.yerr) {
        text += " ± ";
        text += study.table.columns()[errors].name();
    }
    let inputs = Vec::from_iter(data.inputs.iter().map(as_fitted));
    format!("{text} ~ {}", inputs.join(", "))
}

fn as_fitted(variable: &Variable) -> String {
    if variable.transform == Transform::Log {
        format!("log {}", variable.name)
    } else {
        variable.name.clone()
    }
}
