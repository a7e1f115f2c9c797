//! One hard fit: a model, its rows, and the best value known.

use crate::numerics::control::Control;
use crate::numerics::data::{Data, Observations, Points, Variable};
use crate::numerics::inference::Options;
use crate::numerics::inference::optimise::{Effort, Optimum, learn};
use crate::numerics::math::random::{normal, random};
use crate::numerics::math::spaced;
use crate::numerics::model::Model;
use rand::RngExt;

/// A fit this close to the best value, in nats, has reached it.
pub const TOLERANCE: f64 = 0.1;
/// A value within this share of its true one is the one meant.
const IDENTIFIED: f64 = 0.25;

pub struct Case {
    pub name: &'static str,
    pub model: &'static str,
    pub rows: Rows,
    /// The values that generated the rows, where blind starts could not be expected to find them.
    /// Only the reference search starts from them.
    pub truth: &'static [(&'static str, f64)],
    /// A parameter that must come out near its true value, where other values fit equally well.
    pub identifies: Option<&'static str>,
    /// The highest log evidence, plus log prior, that the reference search has found on draw 0.
    pub best: f64,
    /// How far below it the optimiser is known to stop. It is 0 for all but the cases that it fails.
    pub shortfall: f64,
}

/// Fills the fields that most cases leave empty.
pub const CASE: Case = Case {
    name: "",
    model: "",
    rows: Rows::Example("", 0),
    truth: &[],
    identifies: None,
    best: f64::NAN,
    shortfall: 0.0,
};

/// y, given a point and a standard normal number.
type Response = fn(&[f64], f64) -> f64;

pub enum Rows {
    /// The first so many rows of a built-in example, whose last column is y.
    Example(&'static str, usize),
    Drawn(Design, Response),
}

/// Where the rows lie. Each input runs from 0 to 10, unless it says otherwise.
#[derive(Clone, Copy)]
pub enum Design {
    Even(usize),
    Random(usize),
    /// Evenly between two values.
    Between(usize, f64, f64),
    /// This many values, with this many rows at each.
    Replicated(usize, usize),
    /// This many rows on this many inputs.
    Cube(usize, usize),
}

impl Design {
    fn points(self, mut uniform: impl FnMut() -> f64) -> Points {
        let even = |rows, from, to| Points::from_vec(rows, 1, spaced(from, to, rows));
        match self {
            Self::Even(rows) => even(rows, 0.0, 10.0),
            Self::Between(rows, from, to) => even(rows, from, to),
            Self::Random(rows) => Points::from_fn(rows, 1, |_, _| 10.0 * uniform()),
            Self::Cube(rows, inputs) => Points::from_fn(rows, inputs, |_, _| 10.0 * uniform()),
            Self::Replicated(levels, repeats) => {
                let levels = spaced(0.0, 10.0, levels);
                Points::from_fn(levels.len() * repeats, 1, |row, _| levels[row / repeats])
            }
        }
    }
}

impl Case {
    /// How many different draws of the rows there are, up to `wanted`.
    pub fn draws(&self, wanted: u64) -> u64 {
        match self.rows {
            Rows::Example(..) => 1,
            Rows::Drawn(..) => wanted,
        }
    }

    pub fn data(&self, draw: u64) -> Data {
        match self.rows {
            Rows::Example(csv, rows) => example(csv, rows),
            Rows::Drawn(design, response) => {
                let random = &mut random(draw, 0);
                let x = design.points(|| random.random());
                let mut y = Vec::new();
                for point in x.row_iter() {
                    y.push(response(point.transpose().as_slice(), normal(random)));
                }
                data_of(x, y)
            }
        }
    }

    pub fn parsed(&self, data: &Data) -> Model {
        Model::parse(self.model, data).unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    /// The value that the optimiser reaches: −∞ if it fails, or gives other values than those meant.
    pub fn reached(&self, data: &Data, effort: Effort) -> f64 {
        let model = self.parsed(data);
        match learn(
            &model,
            data,
            &Options::default(),
            &Control::default(),
            effort,
        ) {
            Ok(optima) if self.is_identified(&optima[0]) => optima[0].value(),
            _ => f64::NEG_INFINITY,
        }
    }

    pub fn is_identified(&self, Optimum { model, .. }: &Optimum) -> bool {
        let mut required = self.truth.iter().filter(|it| Some(it.0) == self.identifies);
        required.all(|(name, truth)| {
            let found = model.param(model.find_param(name).unwrap()).unwrap();
            (found.value / truth - 1.0).abs() < IDENTIFIED
        })
    }
}

fn example(csv: &str, rows: usize) -> Data {
    let parse = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    let table: Vec<Vec<f64>> = csv.lines().skip(1).take(rows).map(parse).collect();
    let inputs = table[0].len() - 1;
    let x = Points::from_fn(table.len(), inputs, |row, input| table[row][input]);
    data_of(x, table.iter().map(|row| row[inputs]).collect())
}

/// The inputs are called `x`, `x2`, `x3` and so on.
fn data_of(x: Points, y: Vec<f64>) -> Data {
    let mut inputs = vec![Variable::named("x")];
    inputs.extend((2..=x.ncols()).map(|number| Variable::named(&format!("x{number}"))));
    let names = (0..y.len() as u32).collect();
    let readings = Observations::readings(y, None);
    Data::new(inputs, Variable::named("y"), x, readings, names).unwrap()
}
