//! The plots of the Gallery: each model before the data and after.

use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::math::stats::min_max;
use crate::numerics::predict::prior_draws;
use crate::plot::{Figure, Ink, Layer, Shape};
use crate::report::figure::overview;
use crate::report::rows::point;
use crate::study;
use crate::study::explore::{at_its_values, prior_band};
use crate::text::grouped;
use crate::tui::pictures::{Lines, Request, add_draws, some_rows};
use crate::tui::viewport::Bands;
use std::sync::Arc;

/// Of a process, and of a model whose posterior is the draws that were accepted.
const FEW_DRAWS: usize = 3;
const MANY_DRAWS: usize = 8;
/// A plot after the data reaches this share of the rows' range above and below them.
const HEADROOM: f64 = 0.4;

/// What one plot shows of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Prior,
    Posterior,
    Prediction,
}

/// A row of figures for each stage, and in it one for each model.
#[derive(Clone)]
pub struct Plots {
    pub figures: Vec<Figure>,
    pub models: usize,
}

/// All that one page of plots is made from.
pub struct Stages {
    pub entries: Vec<study::Entry>,
    pub names: Vec<String>,
    pub stages: &'static [Stage],
    pub request: Request,
    pub xs: Vec<f64>,
    pub draw_xs: Vec<f64>,
    pub seed: u64,
}

impl Stages {
    pub fn figures(&self, data: &Arc<Data>, options: &Options, control: &Control) -> Result<Plots> {
        let mut rows = vec![Vec::new(); self.stages.len()];
        for (entry, name) in self.entries.iter().zip(&self.names) {
            let options = Options {
                method: entry.method,
                ..*options
            };
            let fit = at_its_values(data, &entry.ranked, &options, control);
            control.check()?;
            for (row, &stage) in rows.iter_mut().zip(self.stages) {
                let titled = |fit: &Fit| {
                    Ok(self
                        .figure(fit, stage)?
                        .titled(self.title(stage, name, entry, fit)))
                };
                let empty = Figure::new(self.request.x.clone(), self.request.y.clone());
                let drawn = fit.as_ref().map_err(Error::clone).and_then(titled);
                row.push(drawn.unwrap_or_else(|error| empty.titled(format!("{name}: {error}"))));
            }
        }
        let of_rows = data.reading_range();
        let scale = self.request.y.scale;
        for (row, &stage) in rows.iter_mut().zip(self.stages) {
            let mut ends = Vec::from_iter(<[f64; 2]>::from(scale.part(
                scale.drawable(of_rows),
                -HEADROOM,
                1.0 + HEADROOM,
            )));
            for figure in row.iter() {
                ends.extend(reach(figure, stage));
            }
            for figure in row {
                figure.y.range = Some(min_max(&ends));
                for layer in &mut figure.layers {
                    layer.label.clear();
                }
            }
        }
        Ok(Plots {
            figures: rows.concat(),
            models: self.entries.len(),
        })
    }

    fn title(&self, stage: Stage, name: &str, entry: &study::Entry, fit: &Fit) -> String {
        let probability = format!("{:.0}%", 100.0 * entry.ranked.probability);
        match (stage, fit.summary().sampling) {
            (Stage::Prior, Some(counts)) => format!("{name}: {} drawn", grouped(counts.samples)),
            (Stage::Prior, None) => format!("{name}: prior"),
            (Stage::Posterior, Some(counts)) => format!("{} accepted", grouped(counts.accepted)),
            (Stage::Posterior, None) => format!("posterior, {probability}"),
            (Stage::Prediction, _) if self.stages.len() > 1 => format!("prediction, {probability}"),
            (Stage::Prediction, _) if entry.method.has_weight_prior() => {
                format!("{name} {probability}")
            }
            (Stage::Prediction, _) => name.into(),
        }
    }

    fn figure(&self, fit: &Fit, stage: Stage) -> Result<Figure> {
        let is_sampled = fit.summary().sampling.is_some();
        let count = if is_sampled { MANY_DRAWS } else { FEW_DRAWS };
        let mut request = self.request.clone();
        match stage {
            Stage::Prior => return self.prior(fit, count),
            _ if fit.has_curves_of_groups() && fit.data().axis().is_some() => return overview(fit),
            Stage::Posterior if fit.predictor().can_draw() => {
                request.lines = Lines::Draws {
                    count,
                    seed: self.seed,
                };
                request.bands = if is_sampled {
                    Bands::Neither
                } else {
                    Bands::Curve
                };
            }
            // The bands of least squares would hide what its curve does.
            Stage::Prediction if !fit.options().method.has_weight_prior() => {
                request.bands = Bands::Neither;
            }
            Stage::Posterior | Stage::Prediction => {}
        }
        let mut figure = request.figure(fit, &self.xs, &self.draw_xs)?;
        let data = fit.data();
        if data.axis().is_some() {
            figure.add(
                "",
                Ink::Data,
                Shape::points(some_rows(data).into_iter().map(|row| point(data, 0, row))),
            );
        }
        Ok(figure)
    }

    fn prior(&self, fit: &Fit, count: usize) -> Result<Figure> {
        let Request {
            x, y, slice, level, ..
        } = &self.request;
        let mut figure = Figure::new(x.clone(), y.clone());
        figure.add(
            "",
            Ink::InnerBand,
            Shape::band(&self.xs, prior_band(fit, slice, &self.xs, *level)?),
        );
        let points = slice.points(&self.draw_xs);
        let draws = prior_draws(
            fit.leading_model(),
            fit.data(),
            &points,
            count,
            self.seed,
            fit.options().max_memory,
        )?;
        add_draws(&mut figure, &self.draw_xs, &draws);
        Ok(figure)
    }
}

/// The heights that must be in sight beside the rows: all of a prior, and after the data the ends of any bars.
fn reach(figure: &Figure, stage: Stage) -> Vec<f64> {
    if stage == Stage::Prior && !figure.layers.is_empty() {
        return <[f64; 2]>::from(figure.ranges()[1]).into();
    }
    let ends = |layer: &Layer| match &layer.shape {
        Shape::Bars(bars) => bars
            .iter()
            .flat_map(|&[_, lower, upper]| [lower, upper])
            .collect(),
        _ => Vec::new(),
    };
    figure.layers.iter().flat_map(ends).collect()
}
