//! What a model expects before the data: curves drawn from its prior, or its covariance function.

use super::menu::usual_kernel;
use crate::error::Result;
use crate::numerics::auto::KINDS_OF_CURVE;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Slice};
use crate::numerics::inference::Options;
use crate::numerics::math::stats::{min_max, quantile};
use crate::numerics::model::{Average, Style, is_auto};
use crate::plot::{Axis, Figure, Ink, Range, Scale, Shape};
use crate::report::figure::overview;
use crate::report::rows::axis;
use crate::study::explore::Prior;
use crate::tui::context::Context;
use crate::tui::memo::Latest;
use crate::tui::pictures::{DRAW_GRID, add_draws, covariance_figure};
use std::sync::Arc;

const DRAWS: usize = 3;
/// Tukey's "far out": a value that lies this many interquartile ranges beyond a quartile.
const FAR_OUT: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Draws,
    Covariance,
}

/// An average is shown by its first model.
pub fn figure(text: String, view: View, seed: u64, context: &Context) -> Result<Latest<Figure>> {
    let data = context.data()?.clone();
    let text = match Average::parse(&text)? {
        Some(mut average) => average.members.swap_remove(0).text,
        None => text,
    };
    let preview = Preview {
        x: context.viewport.x_axis(&data),
        xs: context.viewport.grid(&data, DRAW_GRID),
        slice: context.viewport.line(&data),
        options: context.settings().options()?,
        data,
        seed,
    };
    let revision = context.document.data_revision();
    let method = preview.options.method;
    let key = (
        revision,
        text.clone(),
        view,
        seed,
        preview.slice.clone(),
        preview.x.clone(),
        method,
    );
    Ok(context.memo.get("prior", &[&key], move |control| {
        match (view, is_auto(&text)) {
            (View::Draws, false) => preview.draws(&text, control),
            (View::Draws, true) => preview.kinds_of_curve(),
            (View::Covariance, false) => preview.covariance(&text),
            (View::Covariance, true) => preview.covariance(usual_kernel()),
        }
    }))
}

struct Preview {
    data: Arc<Data>,
    x: Axis,
    xs: Vec<f64>,
    slice: Slice,
    options: Options,
    seed: u64,
}

impl Preview {
    fn covariance(&self, text: &str) -> Result<Figure> {
        let prior = Prior::of(text, &self.data)?;
        let mut figure = covariance_figure(&prior.model, &prior.data, &self.slice)?;
        figure.x.range = self.x.range;
        Ok(figure)
    }

    /// An empty figure, and the positions across it.
    fn frame(&self) -> (Figure, Vec<f64>) {
        (
            Figure::new(self.x.clone(), axis(&self.data.output)),
            self.xs.clone(),
        )
    }

    fn draws(&self, text: &str, control: &Control) -> Result<Figure> {
        let prior = Prior::of(text, &self.data)?;
        if let Some(fit) = prior.fitted_formula(&self.options, control)? {
            let mut figure = overview(&fit)?;
            let is_band = |ink| matches!(ink, Ink::InnerBand | Ink::OuterBand);
            figure.layers.retain(|layer| !is_band(layer.ink));
            if self.data.axis().is_some() {
                figure.x.range = self.x.range;
            }
            return Ok(figure.titled("the formula, fitted"));
        }
        let (mut figure, xs) = self.frame();
        let count = if prior.has_spread() { DRAWS } else { 1 };
        let draws = prior.draws(&self.slice, &xs, count, self.seed, self.options.max_memory)?;
        add_draws(&mut figure, &xs, &draws);
        let outline = prior.model.text(Style::Outline);
        figure.y.range = tame_range(draws.as_slice(), figure.y.scale);
        if figure.y.range.is_some() {
            figure.layers[0].label += ", cut off where wild";
        }
        Ok(figure.titled(format!("before the data: {outline}")))
    }

    /// One draw from each kernel that `auto` tries on any data, with the simplest drawn last and on top.
    fn kinds_of_curve(&self) -> Result<Figure> {
        let (mut figure, xs) = self.frame();
        for (index, (kind, text)) in KINDS_OF_CURVE.iter().rev().enumerate() {
            let seed = KINDS_OF_CURVE.len() as u64 * self.seed + index as u64;
            let prior = Prior::of(text, &self.data)?;
            let draw = prior.draws(&self.slice, &xs, 1, seed, self.options.max_memory)?;
            let line = Shape::line(&xs, draw.iter().copied());
            figure.add(*kind, Ink::Series(index), line);
        }
        Ok(figure.titled("kinds of curve that auto tries"))
    }
}

/// The range without the values that are far out, which would flatten all the rest. None if there are none.
fn tame_range(values: &[f64], scale: Scale) -> Option<Range> {
    let mut values = values.to_vec();
    let quartiles = (quantile(&mut values, 0.25), quantile(&mut values, 0.75));
    let (low, high) = scale.part(quartiles, -FAR_OUT, 1.0 + FAR_OUT);
    let (least, greatest) = min_max(&values);
    let tame = (low.max(least), high.min(greatest));
    (tame != (least, greatest) && scale.spans(tame)).then_some(tame)
}
