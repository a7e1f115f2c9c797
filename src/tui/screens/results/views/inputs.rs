//! The Inputs view: what each of several inputs does, and which of them act together.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{Effects, Fit, Interaction};
use crate::numerics::math::stats::min_max;
use crate::plot::{Axis, Figure, Ink, Mark, Multiples, Shape};
use crate::report::figure::predicted_against_observed;
use crate::report::percent;
use crate::report::rows::axis;
use crate::study::explore::EffectCurve;
use crate::tui::bindings::{Binding, PAGES, UP_DOWN, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Refusal, Response};
use crate::tui::list::{clamped, moved, scrolled};
use crate::tui::memo::Latest;
use crate::tui::navigation::Sight;
use crate::tui::pictures::{columns_for, draw_multiples, ready, show, span_text};
use crate::tui::screens::results::scene::{Scene, ScrollPanel};
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::screens::results::{cursor, groups, questions, verdict};
use crate::tui::widgets::{Surface, bar, fitted};
use ratatui::layout::Rect;
use ratatui::text::Span;

/// One slice would say little about several inputs, so this is their overview.
pub const ENTRY: Entry = Entry::of::<Inputs>("Inputs", Frame::None)
    .showing(&[Sight::Overview])
    .for_several_inputs();

const WIDEST_LIST: u16 = 44;
const BAR_WIDTH: usize = 6;
/// The pointer, the bar and the percentage.
const WIDTH_BESIDE_NAME: usize = BAR_WIDTH + 8;
const MOST_INTERACTIONS: usize = 5;
/// In cells, for one input's curve.
const PLOT_WIDTH: u16 = 12;
const PLOT_HEIGHT: u16 = 5;
const MOST_PLOTS: usize = 24;

#[derive(Default)]
struct Inputs {
    /// Among the inputs and then the pairs, each by rank.
    highlighted: usize,
    shows_agreement: bool,
}

#[derive(Clone)]
enum Action {
    Highlight(isize),
    Open,
    SwitchPlot,
}

impl effect::Action for Action {}

/// A line of the list.
#[derive(Clone, Copy)]
enum Item {
    Input(usize),
    Pair(Interaction),
}

/// Of the fit that is shown. Asking keeps the work going.
pub fn effects(context: &Context) -> Latest<Effects> {
    let fit = context.fits.shown()?.clone();
    context
        .memo
        .get("effects", &[&context.fits.revision()], move |_| {
            fit.effects()
        })
}

fn items(effects: &Effects) -> Vec<Item> {
    let inputs = effects.ranked_inputs().into_iter().map(Item::Input);
    let pairs = effects
        .notable_interactions()
        .take(MOST_INTERACTIONS)
        .copied()
        .map(Item::Pair);
    inputs.chain(pairs).collect()
}

impl Component for Inputs {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let items = match effects(context) {
            Some(effects) => items(&*effects?),
            None => return Err(Refusal::NeedsFit),
        };
        match action {
            Action::Highlight(step) => {
                self.highlighted = moved(self.highlighted, step, items.len());
            }
            Action::Open => {
                return Ok(open(
                    items[clamped(self.highlighted, items.len())],
                    context.fit()?.data(),
                ));
            }
            Action::SwitchPlot => self.shows_agreement = !self.shows_agreement,
        }
        Ok(Effect::Nothing)
    }
}

/// A category has no axis, so its group is asked for.
fn open(item: Item, data: &Data) -> Effect {
    let curve = Effect::Show(Sight::Curve);
    let is_continuous = |input: usize| data.inputs[input].kind.is_continuous();
    match item {
        Item::Input(input) if is_continuous(input) => curve.then(cursor::Action::SetAlong(input)),
        Item::Pair(Interaction {
            inputs: [across, up],
            ..
        }) if is_continuous(up) => Effect::Show(Sight::Map)
            .then(cursor::Action::SetAlong(across))
            .then(cursor::Action::SetSecond(up)),
        Item::Pair(Interaction {
            inputs: [across, _],
            ..
        }) if is_continuous(across) => curve
            .then(cursor::Action::SetAlong(across))
            .then(groups::Action::Ask),
        Item::Input(_) | Item::Pair(_) => curve.then(groups::Action::Ask),
    }
}

impl View for Inputs {
    fn keys(&self) -> Vec<Binding> {
        vec![
            key(
                "Enter",
                "Show the fit along the highlighted input, or over the pair",
                Action::Open,
            )
            .hint("open"),
            pair(
                UP_DOWN,
                "Highlight an input, or a pair that interacts",
                Action::Highlight,
            ),
            pair(PAGES, "Scroll the panel", ScrollPanel),
            questions::binding(questions::Space::Line),
            key(
                "Space",
                "Show the effects, or predicted against observed",
                Action::SwitchPlot,
            )
            .hint("agreement"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let Some(effects) = ready(surface, area, effects(scene.context)) else {
            return;
        };
        let [list, plots] = surface.divide(area, (area.width * 3 / 8).min(WIDEST_LIST));
        let items = items(&effects);
        let highlighted = clamped(self.highlighted, items.len());
        draw_list(&effects, &items, highlighted, scene, surface, list);
        if self.shows_agreement {
            let figure = scene.compute("observed", &[], |fit, _| {
                Ok(predicted_against_observed(fit))
            });
            return show(surface, plots, figure);
        }
        draw_curves(&effects.ranked_inputs(), highlighted, scene, surface, plots);
    }
}

fn draw_list(
    effects: &Effects,
    items: &[Item],
    highlighted: usize,
    scene: &Scene,
    surface: &mut Surface,
    mut area: Rect,
) {
    let data = scene.fit.data();
    let names = usize::from(area.width).saturating_sub(WIDTH_BESIDE_NAME);
    let inputs = effects.shares.len();
    let shown = scrolled(highlighted, items.len(), area.height.saturating_sub(3));
    surface.line(&mut area, surface.faint("Share of all the effects"));
    for index in shown.clone() {
        let (name, share) = match items[index] {
            Item::Input(input) => (data.inputs[input].name.clone(), effects.shares[input]),
            Item::Pair(pair) => (pair.name(data), pair.share),
        };
        if index == inputs {
            surface.line(&mut area, surface.faint("Of which, acting together"));
        }
        let spans = match items[index] {
            Item::Input(_) => vec![
                Span::raw(fitted(&name, names) + " "),
                surface.inked(Ink::Series(0), bar(share, BAR_WIDTH)),
            ],
            Item::Pair(_) => vec![Span::raw(fitted(&name, names + 1 + BAR_WIDTH))],
        };
        let share = Span::raw(format!(" {:>3.0}%", 100.0 * share));
        surface.item(
            &mut area,
            index == highlighted,
            [spans, vec![share]].concat(),
        );
    }
    match items.len() - shown.len() {
        0 if items.len() == inputs => surface.line(&mut area, surface.faint("No two act together")),
        0 => {}
        hidden => surface.line(&mut area, surface.faint(format!("↑↓ {hidden} more"))),
    }
    surface.blank_line(&mut area);
    surface.scrolled(area, scene.scroll, |surface, area| {
        verdict::draw(scene, surface, area);
    });
}

/// The page of them that has the highlighted input.
fn draw_curves(
    ranked: &[usize],
    highlighted: usize,
    scene: &Scene,
    surface: &mut Surface,
    mut area: Rect,
) {
    let room = usize::from(area.width / PLOT_WIDTH)
        * usize::from(area.height.saturating_sub(1) / PLOT_HEIGHT);
    let size = room.clamp(1, MOST_PLOTS);
    let first = clamped(highlighted, ranked.len()) / size * size;
    let page = ranked[first..ranked.len().min(first + size)].to_vec();
    let level = scene.viewport.level;
    let key = (page.clone(), level);
    let latest = scene.compute("effect curves", &[&key], move |fit, control| {
        figures(fit, &page, level, control)
    });
    let Some(figures) = ready(surface, area, latest) else {
        return;
    };
    let mut caption = span_text(&figures[0].y, figures[0].ranges()[1]);
    if figures.len() < ranked.len() {
        caption = format!("{} of {}; {caption}", figures.len(), ranked.len());
    }
    surface.paragraph(
        &mut area,
        Ink::Faint,
        &format!("{caption}; {} bands", percent(level)),
    );
    let multiples = Multiples {
        columns: columns_for(figures.len(), area),
        figures: figures.to_vec(),
    };
    draw_multiples(multiples, Some(highlighted - first), surface, area);
}

/// On one scale of y, so that their sizes can be compared.
fn figures(fit: &Fit, inputs: &[usize], level: f64, control: &Control) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for &input in inputs {
        control.check()?;
        figures.push(figure(
            &EffectCurve::of(fit, input, level)?,
            fit.data(),
            input,
        ));
    }
    let ends = Vec::from_iter(
        figures
            .iter()
            .flat_map(|figure| <[f64; 2]>::from(figure.ranges()[1])),
    );
    for figure in &mut figures {
        figure.y.range = Some(min_max(&ends));
    }
    Ok(figures)
}

fn figure(EffectCurve { xs, means, bounds }: &EffectCurve, data: &Data, input: usize) -> Figure {
    let variable = &data.inputs[input];
    let mut figure = Figure::new(
        axis(variable),
        Axis::named(format!("effect on {}", data.output.name)),
    );
    figure.add("", Ink::Faint, Shape::Level(0.0));
    if variable.kind.is_continuous() {
        figure.add("", Ink::InnerBand, Shape::band(xs, bounds.iter().copied()));
        figure.add("", Ink::Mean, Shape::line(xs, means.iter().copied()));
        let title = span_text(
            &Axis {
                label: variable.name.clone(),
                ..figure.x.clone()
            },
            data.span(input),
        );
        return figure.titled(title);
    }
    let bars = xs
        .iter()
        .zip(bounds)
        .map(|(&x, &(lower, upper))| [x, lower, upper]);
    figure.add("", Ink::Series(0), Shape::Bars(bars.collect()));
    figure.add(
        "",
        Ink::Mean,
        Shape::Marks(
            Mark::Dot,
            xs.iter().zip(means).map(|(&x, &y)| [x, y]).collect(),
        ),
    );
    figure.x.range = Some((-0.5, xs.len() as f64 - 0.5));
    let labels = Vec::from_iter(xs.iter().map(|&group| variable.show(group)));
    figure.titled(format!("{}: {}", variable.name, labels.join(", ")))
}
