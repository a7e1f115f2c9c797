//! Opening any source: a table, a pipe, or a saved fit, which becomes a study of the rows that it holds.

use super::builder::Study;
use super::settings::Settings;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, InputKind, Transform, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::math::column;
use crate::saved::{self, Opened};
use crate::table::{Column, ReadOptions, Table, read_source};
use crate::text::printable;
use std::path::Path;
use std::sync::Arc;

const STANDARD_INPUT: &str = "-";

/// What a source turned out to hold.
pub struct Loaded {
    pub study: Study,
    /// The fit, if the source is a saved one.
    pub saved: Option<Fit>,
    /// The bytes of a pipe, which cannot be read from it twice.
    pub piped: Option<Arc<Vec<u8>>>,
}

/// Whether a source is meant as a saved fit rather than a table.
pub fn is_saved_fit(source: &str) -> bool {
    saved::is_saved_fit(Path::new(source))
}

/// A saved fit, ready for questions. Nothing is optimised.
pub fn open_fit(path: &Path, max_memory: u64, control: &Control) -> Result<Opened> {
    saved::open(path, max_memory, control)
}

impl Study {
    /// A saved fit brings its own columns, model and options; of `settings` it takes only the memory limit
    /// and the computed columns.
    pub(crate) fn load(settings: Settings, control: &Control) -> Result<Loaded> {
        let path = Path::new(&settings.source);
        let mut saved = None;
        let mut piped = None;
        let study = if is_saved_fit(&settings.source) {
            let opened = open_fit(path, settings.max_memory(), control)?;
            let mut study = Self::from_saved(&opened, &settings.source)?;
            saved = Some(opened.fit);
            study.settings.read.max_memory = settings.read.max_memory;
            study.settings.computed = settings.computed;
            Self::computing(study.table, study.settings)?
        } else if settings.source == STANDARD_INPUT || (path.exists() && !path.is_file()) {
            let bytes = piped.insert(Arc::new(read_source(path, &settings.read)?));
            Self::from_piped(settings, bytes)?
        } else {
            Self::open(settings)?
        };
        Ok(Loaded {
            study,
            saved,
            piped,
        })
    }

    /// Reads what a pipe gave, with these settings.
    pub(crate) fn from_piped(settings: Settings, bytes: &[u8]) -> Result<Self> {
        let name = match settings.source.as_str() {
            STANDARD_INPUT => "standard input",
            path => path,
        };
        let table = Table::from_bytes(name, bytes, &settings.read)?;
        Self::computing(Arc::new(table), settings)
    }

    /// As [`Self::from_fit`], with what was chosen for its figure.
    pub(crate) fn from_saved(opened: &Opened, source: &str) -> Result<Self> {
        let mut study = Self::from_fit(&opened.fit, source)?;
        study.settings.figure = opened.figure.clone();
        Ok(study)
    }

    /// A study of the rows that a fit holds, with its model and options.
    pub(crate) fn from_fit(fit: &Fit, source: &str) -> Result<Self> {
        let data = fit.given_rows();
        let options = fit.options();
        let table = Table::from_columns(source, columns_of(data))?;
        let table = table.of_saved_fit(data.provenance.clone());
        let mut names = table
            .columns()
            .iter()
            .map(|column| column.name().to_owned());
        let mut x: Vec<String> = names.by_ref().take(data.inputs.len()).collect();
        let group = data.named_group().map(|category| x.remove(category));
        let settings = Settings {
            source: source.into(),
            read: ReadOptions::default(),
            x: Some(x),
            group,
            y: names.next(),
            yerr: names.next(),
            log_x: data.inputs[0].transform == Transform::Log,
            log_y: data.output.transform == Transform::Log,
            model: fit.repeating_text(),
            method: options.method,
            solver: options.solver.name.into(),
            seed: options.seed,
            samples: options.samples,
            integrate: options.integrate,
            plug_in: options.plug_in,
            derived: fit.requests(),
            ..Settings::default()
        };
        Ok(Self::with(Arc::new(table), settings))
    }
}

/// The inputs, y, and the error bars if there are any, in their own units.
fn columns_of(data: &Data) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, input) in data.inputs.iter().enumerate() {
        let values = natural(input, column(&data.x, index));
        push_column(&mut columns, input, values);
    }
    let output = &data.output;
    push_column(&mut columns, output, natural(output, &data.y));
    if let Some(mut sds) = data.error_bars() {
        for (sd, z) in sds.iter_mut().zip(&data.y) {
            *sd *= output.transform.inverse_derivative(*z);
        }
        let error_bars = Variable {
            name: format!("{} error", output.name),
            ..output.clone()
        };
        push_column(&mut columns, &error_bars, sds);
    }
    columns
}

fn natural(variable: &Variable, values: &[f64]) -> Vec<f64> {
    values
        .iter()
        .map(|&value| variable.to_natural(value))
        .collect()
}

/// A table's names are distinct, and a fit's need not be: y may be called `row`, as the row number is.
fn push_column(columns: &mut Vec<Column>, variable: &Variable, values: Vec<f64>) {
    let mut name = printable(&variable.name).trim().to_owned();
    while name.is_empty() || columns.iter().any(|column| column.name() == name) {
        name.push('_');
    }
    let column = match variable.kind {
        InputKind::Real => Column::numbers(&name, values),
        InputKind::Time => Column::times(&name, values),
        InputKind::Category(_) => {
            Column::text(&name, values.iter().map(|&index| variable.show(index)))
        }
    };
    columns.push(match &variable.unit {
        Some(unit) => column.with_unit(unit),
        None => column,
    });
}
