//! The Weights view: prior × likelihood = posterior, over two weights with the others at their best.

use crate::plot::{Axis, Figure, Ink, Mark, Range, Shape};
use crate::study::explore::{Gaussian2, WeightPair, weight_count};
use crate::text::rounded;
use crate::tui::bindings::{Binding, DOWN_UP, LEFT_RIGHT, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::list::{cycled, scrolled};
use crate::tui::pictures::{density_map, ready};
use crate::tui::screens::results::panel;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::Surface;
use ratatui::layout::{Constraint, Layout, Rect};

pub const ENTRY: Entry =
    Entry::of::<Weights>("Weights", Frame::None).for_fits(|fit| weight_count(fit).is_ok());

/// The plots reach this many of the posterior's sds past both modes, or else this many of the prior's.
const POSTERIOR_REACH: f64 = 4.0;
const PRIOR_REACH: f64 = 2.5;

#[derive(Clone, Copy, Debug, Default)]
struct Weights {
    across: usize,
    /// The weight up the plots, counted on from the one after `across`.
    up_offset: usize,
    shows_whole_prior: bool,
}

#[derive(Clone)]
enum Action {
    StepAcross(isize),
    StepUp(isize),
    ToggleZoom,
}

impl effect::Action for Action {}

impl Component for Weights {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::StepAcross(step) => {
                self.across = cycled(self.across, step, weight_count(context.fit()?)?);
            }
            Action::StepUp(step) => {
                self.up_offset = cycled(self.up_offset, step, weight_count(context.fit()?)? - 1);
            }
            Action::ToggleZoom => self.shows_whole_prior = !self.shows_whole_prior,
        }
        Ok(Effect::Nothing)
    }
}

impl View for Weights {
    fn keys(&self) -> Vec<Binding> {
        vec![
            pair(
                LEFT_RIGHT,
                "Choose the weight across the plots",
                Action::StepAcross,
            )
            .hint("weight"),
            pair(DOWN_UP, "Choose the weight up the plots", Action::StepUp).hint("other"),
            key(
                "Space",
                "Show the whole prior, or the posterior up close",
                Action::ToggleZoom,
            )
            .hint("zoom"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let state = *self;
        let latest = scene.compute("weights", &[self], move |fit, _| {
            let pair = WeightPair::of(fit, state.across, state.up_offset)?;
            Ok(state.plots(&pair))
        });
        let Some(plots) = ready(surface, area, latest) else {
            return;
        };
        let [figures, side] = panel::beside(surface, area);
        let [top, bottom] = Layout::vertical([Constraint::Fill(1); 2]).areas(figures);
        let halves = Layout::horizontal([Constraint::Fill(1); 2]).spacing(1);
        let [first, second] = halves.areas(top);
        let [third, mut note] = halves.areas(bottom);
        // Of figures of one size, the first drawn is the one that is written to a file.
        surface.figure(third, &plots.posterior);
        surface.figure(second, &plots.likelihood);
        surface.figure(first, &plots.prior);
        surface.blank_line(&mut note);
        surface.paragraph(&mut note, Ink::Faint, &plots.note);
        draw_weights(&plots, surface, side);
    }
}

struct Plots {
    prior: Figure,
    likelihood: Figure,
    posterior: Figure,
    note: String,
    /// Each with whether it is on an axis.
    weights: Vec<(String, f64, bool)>,
}

impl Weights {
    fn range(self, pair: &WeightPair, side: usize) -> Range {
        let most_probable = pair.posterior.mode[side];
        let most_likely = pair.likelihood.mode[side];
        let margin = POSTERIOR_REACH * pair.posterior_sds[side];
        let low = most_probable.min(most_likely) - margin;
        let high = most_probable.max(most_likely) + margin;
        if !self.shows_whole_prior {
            return (low, high);
        }
        let of_prior = pair.prior_sds.map_or(0.0, |sds| PRIOR_REACH * sds[side]);
        let reach = of_prior.max(low.abs()).max(high.abs());
        (-reach, reach)
    }

    fn plots(self, pair: &WeightPair) -> Plots {
        let ranges = [0, 1].map(|side| self.range(pair, side));
        let [x, y] = [0, 1].map(|side| Axis::named(&pair.names[side]).over(ranges[side]));
        let plot = |title: &str, gaussian: &Gaussian2| {
            let mut figure = Figure::new(x.clone(), y.clone()).titled(title);
            figure.add("", Ink::Data, density_map(gaussian, ranges));
            figure.add(
                "ML",
                Ink::Data,
                Shape::Marks(Mark::Cross, vec![pair.likelihood.mode]),
            );
            if pair.prior_sds.is_some() {
                figure.add(
                    "MAP",
                    Ink::Data,
                    Shape::Marks(Mark::Ring, vec![pair.posterior.mode]),
                );
            }
            figure
        };
        let mut note = String::from(
            "Two weights of the model's own basis, with the others held at their best. \
             Brighter is more probable.",
        );
        if !pair.is_exact {
            note += " The noise is drawn as if Gaussian.";
        }
        let prior_title = if pair.prior_sds.is_some() {
            "prior"
        } else {
            "no prior"
        };
        Plots {
            prior: plot(prior_title, &pair.prior),
            likelihood: plot("× likelihood", &pair.likelihood),
            posterior: plot("= posterior", &pair.posterior),
            note,
            weights: (pair.all.iter())
                .map(|(name, value)| (name.clone(), *value, pair.names.contains(name)))
                .collect(),
        }
    }
}

fn draw_weights(plots: &Plots, surface: &mut Surface, mut area: Rect) {
    let weights = &plots.weights;
    let across = weights.iter().position(|(_, _, is_plotted)| *is_plotted);
    let shown = scrolled(
        across.unwrap_or(0),
        weights.len(),
        area.height.saturating_sub(1),
    );
    let heading = match shown.len() < weights.len() {
        true => format!("{} of {} best weights", shown.len(), weights.len()),
        false => "The best weights".into(),
    };
    surface.line(&mut area, heading);
    for (name, value, is_plotted) in &weights[shown] {
        let ink = if *is_plotted { Ink::Accent } else { Ink::Faint };
        surface.spread(&mut area, surface.inked(ink, name), rounded(*value, 4));
    }
}
