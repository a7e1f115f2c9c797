//! The Gallery view: the models that were compared, as small multiples.

use super::compare;
use super::stages::{Plots, Stage, Stages};
use crate::numerics::model::telling_names;
use crate::plot::{Figure, Ink, Multiples};
use crate::study;
use crate::text::shortened;
use crate::tui::bindings::{Binding, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response, refuse};
use crate::tui::list::{clamped, moved};
use crate::tui::pictures::{
    Lines, Request, capacity, columns_for, draw_multiples, notice, ready, span_text,
};
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

pub const ENTRY: Entry = Entry::of::<Gallery>("Gallery", Frame::None);

/// In cells, for a column of one model's stages.
const COLUMN_WIDTH: u16 = 15;
const MOST_FITS: usize = 24;
const CURVE_POINTS: usize = 240;
const DRAW_POINTS: usize = 100;

#[derive(Default)]
struct Gallery {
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

fn entries(context: &Context) -> Vec<study::Entry> {
    context.comparison.listed(context.settings().method)
}

impl Component for Gallery {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let entries = entries(context);
        match action {
            Action::Highlight(step) => {
                self.highlighted = moved(self.highlighted, step, entries.len());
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

impl Gallery {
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

impl View for Gallery {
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
        let plots = Stages {
            names: telling_names(&Vec::from_iter(
                entries.iter().map(|entry| &*entry.ranked.name),
            ))[page.clone()]
            .to_vec(),
            entries: entries[page.clone()].to_vec(),
            stages,
            request: Request::of(scene.viewport, plotted, Lines::Mean),
            xs: scene.viewport.grid(plotted, CURVE_POINTS),
            draw_xs: scene.viewport.grid(plotted, DRAW_POINTS),
            seed: context.settings().seed.wrapping_add(self.redraws),
        };
        let models = Vec::from_iter(
            plots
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
                &plots.request,
                plots.seed
            )
        );
        let given = given.clone();
        let options = *scene.fit.options();
        let latest = context.memo.get("side by side", &[&key], move |control| {
            plots.figures(&given, &options, control)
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
