//! The Fits view: the curves of a batch, together or one at a time.

use crate::plot::{GROUP_MARKS, Ink};
use crate::report::groups::Drawing;
use crate::report::{FitReport, batch, figure};
use crate::study::Outcome;
use crate::study::explore::Strand;
use crate::tui::bindings::{Binding, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Batched, Effect, Response, refuse};
use crate::tui::list::cycled;
use crate::tui::navigation::Sight;
use crate::tui::pictures::{capacity, notice, ready};
use crate::tui::screens::results::group_plots::GroupPlots;
use crate::tui::screens::results::groups::BRACKETS;
use crate::tui::screens::results::panel;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, REPORT_WIDTH, View};
use crate::tui::widgets::{Reader, Surface};
use crate::tui::wording::in_keys;
use ratatui::layout::Rect;
use std::sync::Arc;

pub const ENTRY: Entry = Entry::of::<Fits>("Fits", Frame::None)
    .showing(&[Sight::Fits])
    .offered_if(|context| context.batch.is_some());

#[derive(Default)]
struct Fits {
    /// The index of the one that is shown alone.
    chosen: Option<usize>,
}

#[derive(Clone)]
pub enum Action {
    Step(isize),
    Choose(usize),
    ReadReport,
}

impl effect::Action for Action {}

impl Fits {
    fn outcome<'a>(&self, batch: &'a Batched) -> Option<&'a Outcome> {
        batch.outcomes.get(self.chosen?)
    }
}

impl Component for Fits {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let Some(batch) = &context.batch else {
            return refuse(NO_BATCH);
        };
        match action {
            Action::Step(step) => {
                let place = self.chosen.map_or(0, |index| index + 1);
                self.chosen = cycled(place, step, batch.outcomes.len() + 1).checked_sub(1);
            }
            Action::Choose(index) => self.chosen = Some(index),
            Action::ReadReport => {
                let Some(Outcome { label, result }) = self.outcome(batch) else {
                    return refuse("] chooses one of the fits");
                };
                let report = FitReport::of_tested(result.as_ref().map_err(Clone::clone)?, in_keys);
                let text = report.text(REPORT_WIDTH, context.theme.glyphs)?;
                return Ok(Reader::new(label.name(), text).into());
            }
        }
        Ok(Effect::Nothing)
    }
}

const NO_BATCH: &str =
    "there are no separate fits of the present study; B makes one for each group";

impl View for Fits {
    fn keys(&self) -> Vec<Binding> {
        vec![
            pair(
                BRACKETS,
                "Step through the fits, and back to all of them",
                Action::Step,
            )
            .hint("group"),
            key("Enter", "Read this fit's full report", Action::ReadReport).hint("report"),
        ]
    }

    fn draw(&self, _: &Scene, surface: &mut Surface, area: Rect) {
        notice(surface, area, Ink::Data, NO_BATCH);
    }

    fn draw_batch(
        &self,
        batch: &Arc<Batched>,
        context: &Context,
        surface: &mut Surface,
        area: Rect,
    ) -> bool {
        match (self.chosen, self.outcome(batch)) {
            (Some(index), Some(outcome)) => {
                let [plot, mut side] = panel::beside(surface, area);
                surface.paragraph(&mut side, Ink::Accent, outcome.label.name());
                let summary = batch::Summary::of(outcome, in_keys);
                surface.paragraph(&mut side, Ink::Data, &summary.findings.join("\n"));
                for fault in summary.faults {
                    surface.paragraph(&mut side, Ink::Alert, &format!("! {fault}"));
                }
                let key = (batch.ended, index);
                let batch = batch.clone();
                let latest = context.memo.get("one of the fits", &[&key], move |_| {
                    let Outcome { label, result } = &batch.outcomes[index];
                    let fit = &result.as_ref().map_err(Clone::clone)?.fit;
                    let residuals = figure::residual_panel(fit, fit.data().axis());
                    Ok([figure::overview(fit)?.titled(label.name()), residuals])
                });
                if let Some([curve, residuals]) = ready(surface, plot, latest).as_deref() {
                    surface.figure(plot, curve);
                    surface.residuals = Some(residuals.clone());
                }
            }
            _ => draw_all(batch, context, surface, area),
        }
        true
    }
}

fn draw_all(batch: &Arc<Batched>, context: &Context, surface: &mut Surface, area: Rect) {
    let level = context.viewport.level;
    let capacity = capacity(area);
    let key = (batch.ended, capacity, level);
    let are_few = batch.tabulation.rows.len() <= GROUP_MARKS;
    let batch = batch.clone();
    let latest = context.memo.get("all the fits", &[&key], move |_| {
        let strands = Strand::of_outcomes(&batch.outcomes);
        let plots = GroupPlots::of(&strands, &Drawing::of(&strands, level)?, capacity)?;
        Ok((plots, figure::residual_panel_of_all(&strands)))
    });
    if let Some((plots, residuals)) = ready(surface, area, latest).as_deref() {
        if are_few {
            surface.figure(area, &plots.together);
        } else {
            plots.draw(surface, area);
        }
        surface.residuals = Some(residuals.clone());
    }
}
