//! `krige sample`

use super::flags::{PointFlags, Shared};
use super::output::with_progress;
use super::predict::{lasting_doubts, write_sheet};
use crate::error::WarningKind;
use crate::error::{Result, Warning};
use crate::numerics::data::InputKind;
use crate::numerics::data::{Data, Variable};
use crate::numerics::fit::prior_draws;
use crate::numerics::inference::prepared;
use crate::numerics::inference::starts::is_open;
use crate::numerics::model::{Model, Style};
use crate::numerics::param::Role;
use crate::report::csv::Sheet;
use crate::saved;
use crate::table::{Kind, Table};
use clap::Args;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  krige sample fit.json --grid 0:10:200 -n 5
  krige sample -m 'matern32(length=1, sd=2)' --grid -5:5:200";

/// Write draws of the curve as CSV: from a saved fit's posterior, or from a model's prior
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Sample {
    /// A fit that --save wrote
    #[arg(required_unless_present = "model", conflicts_with = "model")]
    fit: Option<PathBuf>,
    /// Draw from this model's prior instead
    #[arg(short, long)]
    model: Option<String>,
    /// How many curves to draw
    #[arg(short = 'n', long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print one line of JSON instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    shared: Shared,
}

impl Sample {
    pub fn run(self) -> Result<()> {
        self.shared.start_threads();
        let table = self.points.table(&self.shared)?;
        let Some(path) = &self.fit else {
            return self.of_prior(self.model.as_deref().unwrap_or_default(), table);
        };
        let fit = with_progress(|control| saved::open(path, self.shared.max_memory(), control))?;
        let (points, mut warnings) = self
            .points
            .points(table, &fit.data().inputs, &self.shared)?;
        let draws = fit
            .predictor()
            .draws_at(&points, self.count as usize, self.seed)?;
        warnings.extend(lasting_doubts(&fit).chain(fit.extrapolation(&points)));
        write_sheet(
            &Sheet::of_draws(&fit.data().inputs, &points, draws),
            &warnings,
            self.json,
        )
    }

    fn of_prior(&self, text: &str, table: Option<Table>) -> Result<()> {
        let inputs = table
            .as_ref()
            .map_or_else(|| self.grid_inputs(), file_inputs);
        let (points, mut warnings) = self.points.points(table, &inputs, &self.shared)?;
        let data = Data::placeholder(inputs, points.clone())?;
        let model = prepared(&Model::parse(text, &data)?, &data);
        if model
            .params()
            .any(|param| is_open(param) && !matches!(param.role, Role::Noise | Role::Dof))
        {
            let mut pieces = model.pieces(Style::Fixed);
            pieces.pop();
            let used = pieces.join(" + ");
            warnings.push(Warning::new(
                WarningKind::AssumedValues,
                format!("there is no data to learn the omitted values from, so this is {used}"),
            ));
        }
        let draws = prior_draws(
            &model,
            &data,
            &points,
            self.count as usize,
            self.seed,
            self.shared.max_memory(),
        )?;
        write_sheet(
            &Sheet::of_draws(&data.inputs, &points, draws),
            &warnings,
            self.json,
        )
    }

    /// `x`, or `x1`, `x2`, …; a grid that starts with something other than a number is one of dates.
    fn grid_inputs(&self) -> Vec<Variable> {
        let grids: Vec<&str> = self
            .points
            .grid
            .iter()
            .flat_map(|text| text.split(','))
            .collect();
        let input = |(k, grid): (usize, &&str)| {
            let start = grid
                .split("..")
                .next()
                .and_then(|start| start.split(':').next())
                .unwrap_or_default();
            let name = if grids.len() == 1 {
                "x".into()
            } else {
                format!("x{}", k + 1)
            };
            Variable {
                kind: InputKind::time_if(start.trim().parse::<f64>().is_err()),
                ..Variable::named(&name)
            }
        };
        grids.iter().enumerate().map(input).collect()
    }
}

fn file_inputs(table: &Table) -> Vec<Variable> {
    let usable = table
        .columns()
        .iter()
        .filter(|column| matches!(column.kind(), Kind::Number | Kind::Datetime));
    usable
        .map(|column| Variable {
            kind: InputKind::time_if(column.kind() == Kind::Datetime),
            ..Variable::named(column.name())
        })
        .collect()
}
