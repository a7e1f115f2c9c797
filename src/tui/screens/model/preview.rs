//! What a model expects before the data: curves drawn from its prior, or its covariance function.

use super::menu::usual_kernel;
use crate::error::Result;
use crate::numerics::auto::KINDS_OF_CURVE;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Slice};
use crate::numerics::inference::Options;
use crate::numerics::model::{Average, Style, is_auto};
use crate::plot::{Figure, Ink, Shape};
use crate::report::figure::overview;
use crate::report::rows::axis;
use crate::study::explore::Prior;
use crate::tui::context::Context;
use crate::tui::memo::Latest;
use crate::tui::pictures::{DRAW_GRID, add_draws, covariance_figure};
use std::sync::Arc;

const DRAWS: usize = 3;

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
    slice: Slice,
    options: Options,
    seed: u64,
}

impl Preview {
    fn covariance(&self, text: &str) -> Result<Figure> {
        let prior = Prior::of(text, &self.data)?;
        covariance_figure(&prior.model, &prior.data, &self.slice)
    }

    /// An empty figure, and the positions across it.
    fn frame(&self) -> (Figure, Vec<f64>) {
        let x = axis(&self.data.inputs[self.slice.along]);
        let span = x.scale.drawable(self.data.span(self.slice.along));
        let xs = x.scale.steps(span, DRAW_GRID);
        (Figure::new(x, axis(&self.data.output)), xs)
    }

    fn draws(&self, text: &str, control: &Control) -> Result<Figure> {
        let prior = Prior::of(text, &self.data)?;
        if let Some(fit) = prior.fitted_formula(&self.options, control)? {
            let mut figure = overview(&fit)?;
            let is_band = |ink| matches!(ink, Ink::InnerBand | Ink::OuterBand);
            figure.layers.retain(|layer| !is_band(layer.ink));
            return Ok(figure.titled("the formula, fitted"));
        }
        let (mut figure, xs) = self.frame();
        let count = if prior.has_spread() { DRAWS } else { 1 };
        let draws = prior.draws(&self.slice, &xs, count, self.seed, self.options.max_memory)?;
        add_draws(&mut figure, &xs, &draws);
        let outline = prior.model.text(Style::Outline);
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
