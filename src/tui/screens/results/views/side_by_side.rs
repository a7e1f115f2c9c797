//! The Gallery view: the models that were compared, as small multiples.

use super::compare;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::math::stats::min_max;
use crate::numerics::predict::prior_draws;
use crate::plot::{Figure, Ink, Layer, Multiples, Shape};
use crate::report::rows::point;
use crate::study;
use crate::study::explore::{at_its_values, prior_band};
use crate::text::{grouped, shortened};
use crate::tui::bindings::{Binding, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response, refuse};
use crate::tui::list::{clamped, moved};
use crate::tui::pictures::{
    Lines, Request, add_draws, capacity, columns_for, draw_multiples, notice, ready, some_rows,
    span_text,
};
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::viewport::Bands;
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;
use std::sync::Arc;

pub const ENTRY: Entry = Entry::of::<SideBySide>("Gallery", Frame::None);

/// In cells, for a column of one model's stages.
const COLUMN_WIDTH: u16 = 15;
const MOST_FITS: usize = 24;
const CURVE_POINTS: usize = 240;
const DRAW_POINTS: usize = 100;
/// Of a process, and of a model whose posterior is the draws that were accepted.
const FEW_DRAWS: usize = 3;
const MANY_DRAWS: usize = 8;
/// A plot after the data reaches this share of the rows' range above and below them.
const HEADROOM: f64 = 0.4;

#[derive(Default)]
struct SideBySide {
    highlighted: usize,
    /// Whether the user has asked for the other layout than the one that suits the models.
    is_switched: bool,
    redraws: u64,
}

#[derive(Clone)]
enum Action {
    Highlight(isize),
    Adopt,
    SwitchLayout,
    Redraw,
}

impl effect::Action for Action {}

/// What one plot shows of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Prior,
    Posterior,
    Prediction,
}

fn entries(context: &Context) -> Vec<study::Entry> {
    context.comparison.listed(context.settings().method)
}

impl Component for SideBySide {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let entries = entries(context);
        match action {
            Action::Highlight(step) => {
                self.highlighted = moved(self.highlighted, step, entries.len())
            }
            Action::Adopt => match entries.get(clamped(self.highlighted, entries.len())) {
                Some(entry) => return compare::adopt(entry, context),
                None => return refuse("no model has been fitted yet"),
            },
            Action::SwitchLayout if !context.settings().method.has_weight_prior() => {
                return refuse("least squares has no prior to show; M changes the method");
            }
            Action::SwitchLayout => self.is_switched = !self.is_switched,
            Action::Redraw => self.redraws += 1,
        }
        Ok(Effect::Nothing)
    }
}

impl SideBySide {
    /// The rows of plots. Models that fit in one row are shown before the data and after, and more only after.
    fn stages(
        &self,
        entries: &[study::Entry],
        columns: usize,
        context: &Context,
    ) -> &'static [Stage] {
        let wants_prior = (entries.len() <= columns) != self.is_switched;
        if !wants_prior || !context.settings().method.has_weight_prior() {
            &[Stage::Prediction]
        } else if entries
            .iter()
            .any(|entry| entry.ranked.log_evidence_se.is_some())
        {
            &[Stage::Prior, Stage::Posterior, Stage::Prediction]
        } else {
            &[Stage::Prior, Stage::Posterior]
        }
    }
}

impl View for SideBySide {
    fn keys(&self) -> Vec<Binding> {
        vec![
            key("Enter", "Go to the highlighted model", Action::Adopt).hint("use"),
            pair(
                ["← h ↑ k", "→ l ↓ j"],
                "Highlight a model",
                Action::Highlight,
            ),
            key(
                "+",
                "Add models to compare: degrees, kernels, formulas",
                compare::Action::OpenMenu,
            )
            .hint("add"),
            key(
                "Space",
                "Show each model's prior beside its posterior, or its fit alone",
                Action::SwitchLayout,
            )
            .hint("priors"),
            key("r", "Redraw: other curves from each", Action::Redraw).spare_hint("redraw"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, mut area: Rect) {
        let context = scene.context;
        let entries = entries(context);
        let (Ok(given), Ok(plotted), false) =
            (context.data(), context.plotted_data(), entries.is_empty())
        else {
            return notice(
                surface,
                area,
                Ink::Data,
                "Every model that you fit is shown here. + adds some.",
            );
        };
        let columns = usize::from(area.width / COLUMN_WIDTH).max(1);
        let stages = self.stages(&entries, columns, context);
        let size = if stages.len() > 1 {
            columns
        } else {
            capacity(area).clamp(1, MOST_FITS)
        };
        let highlighted = clamped(self.highlighted, entries.len());
        let page = highlighted / size * size..entries.len().min((highlighted / size + 1) * size);
        let sheet = Sheet {
            names: telling_names(&entries)[page.clone()].to_vec(),
            entries: entries[page.clone()].to_vec(),
            stages,
            request: Request::of(scene.viewport, plotted, Lines::Mean),
            xs: scene.viewport.grid(plotted, CURVE_POINTS),
            draw_xs: scene.viewport.grid(plotted, DRAW_POINTS),
            seed: context.settings().seed.wrapping_add(self.redraws),
        };
        let models = Vec::from_iter(
            sheet
                .entries
                .iter()
                .map(|it| (&it.ranked.model, it.ranked.probability, it.method)),
        );
        let key = format!(
            "{:?}",
            (
                context.document.data_revision(),
                models,
                stages,
                &sheet.request,
                sheet.seed
            )
        );
        let given = given.clone();
        let options = *scene.fit.options();
        let latest = context.memo.get("side by side", &[&key], move |control| {
            sheet.figures(&given, &options, control)
        });
        let Some(Plots { figures, models }) = ready(surface, area, latest).as_deref().cloned()
        else {
            return;
        };
        let caption = caption(&figures, &page, entries.len(), figures.len() > models);
        let caption = shortened(&caption, usize::from(area.width));
        surface.line(&mut area, surface.faint(caption));
        let columns = if figures.len() > models {
            models
        } else {
            columns_for(models, area)
        };
        draw_multiples(
            Multiples { figures, columns },
            Some(highlighted - page.start),
            surface,
            area,
        );
    }

    fn when_idle(&mut self, _: &Context) -> Effect {
        compare::Action::RunPreset.into()
    }
}

/// Which models these are, if not all, and what the plots' axes would say.
fn caption(
    figures: &[Figure],
    page: &std::ops::Range<usize>,
    count: usize,
    has_prior: bool,
) -> String {
    let mut parts = Vec::new();
    if page.len() < count {
        parts.push(format!("{} to {} of {count}", page.start + 1, page.end));
    }
    if let (Some(first), Some(last)) = (figures.first(), figures.last()) {
        parts.push(span_text(&last.x, last.ranges()[0]));
        if has_prior {
            parts.push(span_text(&first.y, first.ranges()[1]) + " before the data");
        }
        parts.push(span_text(&last.y, last.ranges()[1]) + if has_prior { " after" } else { "" });
    }
    parts.join(", ")
}

/// Each model's name, less the terms that all of them have.
fn telling_names(entries: &[study::Entry]) -> Vec<String> {
    let terms = Vec::from_iter(
        entries
            .iter()
            .map(|entry| Vec::from_iter(entry.ranked.name.split(" + "))),
    );
    let name = |own: &Vec<&str>| {
        let mut telling = own.clone();
        telling.retain(|term| !terms.iter().all(|others| others.contains(term)));
        if telling.is_empty() {
            own.join(" + ")
        } else {
            telling.join(" + ")
        }
    };
    terms.iter().map(name).collect()
}

/// A row of figures for each stage, and in it one for each model.
#[derive(Clone)]
struct Plots {
    figures: Vec<Figure>,
    models: usize,
}

/// All that one page of plots is made from.
struct Sheet {
    entries: Vec<study::Entry>,
    names: Vec<String>,
    stages: &'static [Stage],
    request: Request,
    xs: Vec<f64>,
    draw_xs: Vec<f64>,
    seed: u64,
}

impl Sheet {
    fn figures(&self, data: &Arc<Data>, options: &Options, control: &Control) -> Result<Plots> {
        let mut rows = vec![Vec::new(); self.stages.len()];
        for (entry, name) in self.entries.iter().zip(&self.names) {
            let options = Options {
                method: entry.method,
                ..*options
            };
            let fit = at_its_values(data, &entry.ranked, &options, control);
            control.check()?;
            for (row, &stage) in rows.iter_mut().zip(self.stages) {
                let drawn = fit.as_ref().ok().and_then(|fit| {
                    Some(
                        self.figure(fit, stage)
                            .ok()?
                            .titled(self.title(stage, name, entry, fit)),
                    )
                });
                let empty = Figure::new(self.request.x.clone(), self.request.y.clone());
                row.push(drawn.unwrap_or(empty.titled(format!("{name}: none"))));
            }
        }
        let (least, greatest) = min_max(&data.y);
        let of_rows = (
            data.output.to_natural(least),
            data.output.to_natural(greatest),
        );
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
                request.bands = Bands::Neither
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
