//! The saved fit: versioned JSON that holds the rows, the model at its optimum and what the optimiser found.
//!
//! Opening one conditions the model again, which is exact and optimises nothing.

use crate::error::{Error, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Transform;
use crate::numerics::data::{Data, Points, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::inference::{Method, Options, Tuning, solver_named};
use crate::numerics::math::column;
use crate::numerics::model::Model;
use crate::text::printable;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

const FORMAT: u64 = 1;

/// Format 1. A change to these fields, or to the types in them, needs a new format and a migration.
#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    format: u64,
    model_free: String,
    /// For people and scripts; never read back.
    #[serde(skip_deserializing)]
    report: serde_json::Value,
    method: Method,
    solver: String,
    seed: u64,
    samples: usize,
    tuning: Cow<'a, Tuning>,
    warnings: Cow<'a, [Warning]>,
    inputs: Vec<Column>,
    output: Column,
    /// One list for each input. These three are as the model sees them: logs, where a variable says so.
    x: Vec<Cow<'a, [f64]>>,
    y: Cow<'a, [f64]>,
    yerr: Option<Cow<'a, [f64]>>,
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

pub fn to_json(fit: &Fit) -> String {
    let (data, options) = (&*fit.data(), fit.options());
    let saved = Saved {
        format: FORMAT,
        model_free: fit.model_free(),
        report: crate::report::fit::json(fit, None),
        method: options.method,
        solver: options.solver.name.into(),
        seed: options.seed,
        samples: options.samples,
        tuning: Cow::Borrowed(fit.tuning()),
        warnings: fit.warnings().into(),
        inputs: data.inputs.iter().map(Column::of).collect(),
        output: Column::of(&data.output),
        x: (0..data.inputs.len())
            .map(|j| column(&data.x, j).into())
            .collect(),
        y: data.y[..].into(),
        yerr: data.error_bars().map(Cow::from),
    };
    crate::report::fit::json_line(&saved)
}

/// Some editors add a byte order mark.
fn content(bytes: &[u8]) -> &[u8] {
    bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(bytes)
        .trim_ascii_start()
}

/// Whether a file is meant as a saved fit rather than a table.
pub fn is_saved_fit(path: &Path) -> bool {
    let mut start = [0; 64];
    let length = path
        .is_file()
        .then(|| std::io::Read::read(&mut std::fs::File::open(path).ok()?, &mut start).ok())
        .flatten();
    content(&start[..length.unwrap_or(0)])
        .strip_prefix(b"{")
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

/// `-` is standard input.
pub fn open(path: &Path, max_memory: u64, control: &Control) -> Result<Fit> {
    let read = crate::table::ReadOptions {
        max_memory: Some(max_memory),
        ..Default::default()
    };
    from_json(
        &crate::table::read_source(path, &read)?,
        max_memory,
        control,
    )
    .map_err(|error| error.within(printable(&path.to_string_lossy())))
}

pub fn from_json(bytes: &[u8], max_memory: u64, control: &Control) -> Result<Fit> {
    let damaged = |why: &dyn std::fmt::Display| {
        Error::failed(format!(
            "this saved fit is damaged: {}",
            printable(&why.to_string())
        ))
    };
    let bytes = content(bytes);
    if !bytes.starts_with(b"{") {
        return Err(Error::failed(
            "this is not a saved fit; make one with `krige fit FILE --save FIT`",
        ));
    }
    let Version { format } = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    if format != FORMAT {
        return Err(Error::failed(format!(
            "this fit has format {format}, and this krige reads format {FORMAT}; it needs a newer krige"
        )));
    }
    let saved: Saved = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    let n = saved.y.len();
    if saved.x.iter().any(|values| values.len() != n) {
        return Err(damaged(&"its columns differ in length"));
    }
    let (x, errors) = (
        Points::from_vec(n, saved.x.len(), saved.x.concat()),
        saved.yerr.map(Cow::into_owned),
    );
    let data = Data::new(
        saved.inputs.into_iter().map(Column::variable).collect(),
        saved.output.variable(),
        x,
        crate::numerics::data::Observations::readings(saved.y.into_owned(), errors),
        (0..n as u32).collect(),
    );
    let data = Arc::new(data.map_err(|error| damaged(&error))?);
    let model = Model::parse(&saved.model_free, &data).map_err(|error| damaged(&error))?;
    if !saved.tuning.suits(&model) || saved.samples == 0 {
        return Err(damaged(&"its optimiser's record does not match its model"));
    }
    let (solver, integrate) = (
        solver_named(&saved.solver).map_err(|error| damaged(&error))?,
        saved.tuning.chains.is_some(),
    );
    let options = Options {
        method: saved.method,
        solver,
        seed: saved.seed,
        samples: saved.samples,
        integrate,
        max_memory,
    };
    let mut fit = Fit::restore(&data, &model, &options, saved.tuning.into_owned(), control)?;
    fit.warnings = saved
        .warnings
        .iter()
        .map(|warning| {
            Warning::with_code(
                &printable(&warning.code),
                printable(&warning.message).into(),
            )
        })
        .collect();
    Ok(fit)
}

#[derive(Serialize, Deserialize)]
struct Column {
    name: String,
    unit: Option<String>,
    time: bool,
    log: bool,
}
impl Column {
    fn of(variable: &Variable) -> Self {
        Self {
            name: variable.name.clone(),
            unit: variable.unit.clone(),
            time: variable.is_time(),
            log: (variable.transform == Transform::Log),
        }
    }
    fn variable(self) -> Variable {
        let Self {
            name,
            unit,
            time,
            log,
        } = self;
        Variable {
            name,
            unit,
            kind: crate::numerics::data::InputKind::time_if(time),
            transform: Transform::log_if(log),
        }
    }
}
