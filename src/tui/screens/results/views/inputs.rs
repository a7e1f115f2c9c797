//! The Inputs view: which of several inputs matter.

use crate::plot::Ink;
use crate::report::figure::predicted_against_observed;
use crate::study::explore::ranked_inputs;
use crate::tui::bindings::{Binding, UP_DOWN, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::list::{moved, scrolled};
use crate::tui::navigation::Sight;
use crate::tui::pictures::{ready, show};
use crate::tui::screens::results::groups;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::screens::results::{cursor, panel};
use crate::tui::widgets::{Surface, bar, fitted};
use ratatui::layout::Rect;
use ratatui::text::Span;

/// One slice would say little about several inputs, so this is their overview.
pub const ENTRY: Entry = Entry::of::<Inputs>("Inputs", Frame::None)
    .showing(&[Sight::Overview])
    .for_several_inputs();

const WIDEST_LIST: u16 = 48;
const BAR_WIDTH: usize = 12;
/// The pointer, the bar and the percentage.
const WIDTH_BESIDE_NAME: usize = BAR_WIDTH + 8;

#[derive(Default)]
struct Inputs {
    /// The rank of the highlighted input, from 0.
    highlighted: usize,
}

#[derive(Clone)]
enum Action {
    Highlight(isize),
    SliceAlong,
}

impl effect::Action for Action {}

impl Component for Inputs {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::Highlight(step) => {
                self.highlighted = moved(self.highlighted, step, context.data()?.inputs.len());
                Ok(Effect::Nothing)
            }
            Action::SliceAlong => {
                let fit = context.fit()?.clone();
                let rank = self.highlighted;
                Ok(Effect::run("Ranking the inputs", move |_| {
                    let input = ranked_inputs(&fit)?
                        .get(rank)
                        .map_or(0, |ranked| ranked.input);
                    let show = Effect::Show(Sight::Curve);
                    Ok(match fit.data().inputs[input].labels() {
                        Some(_) => show.then(groups::Action::Ask),
                        None => show.then(cursor::Action::SetAlong(input)),
                    })
                }))
            }
        }
    }
}

impl View for Inputs {
    fn keys(&self) -> Vec<Binding> {
        vec![
            key(
                "Enter",
                "Show the fit along the highlighted input",
                Action::SliceAlong,
            )
            .hint("slice"),
            pair(UP_DOWN, "Highlight an input", Action::Highlight).hint("input"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let [mut list, plot] = surface.divide(area, (area.width / 2).min(WIDEST_LIST));
        let figure = scene.compute("observed", &[], |fit, _| {
            Ok(predicted_against_observed(fit))
        });
        show(surface, plot, figure);
        let ranking = scene.compute("relevance", &[], |fit, _| ranked_inputs(fit));
        let Some(ranking) = ready(surface, list, ranking) else {
            return;
        };
        surface.line(
            &mut list,
            surface.faint("  Share of all the inputs' effect"),
        );
        let names = usize::from(list.width).saturating_sub(WIDTH_BESIDE_NAME);
        for rank in scrolled(self.highlighted, ranking.len(), list.height) {
            let relevance = ranking[rank];
            let name = &scene.fit.data().inputs[relevance.input].name;
            let spans = vec![
                Span::raw(fitted(name, names) + " "),
                surface.inked(Ink::Series(0), bar(relevance.share, BAR_WIDTH)),
                Span::raw(format!(" {:>3.0}%", 100.0 * relevance.share)),
            ];
            surface.item(&mut list, rank == self.highlighted, spans);
        }
        surface.blank_line(&mut list);
        panel::draw_verdict(scene, surface, &mut list);
    }
}
