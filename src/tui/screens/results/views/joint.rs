//! The Joint view: the curve's values at two x as one Gaussian, and what knowing one says of the other.

use crate::plot::{Axis, Figure, Ink, Mark, Range, Scale, Shape};
use crate::study::explore::{Normal, Pair, Stage};
use crate::text::{rounded, with_error};
use crate::tui::bindings::{Binding, DOWN_UP, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::pictures::{Lines, density_map, ready};
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::Surface;
use ratatui::layout::{Constraint, Layout, Rect};

pub const ENTRY: Entry =
    Entry::of::<Joint>("Joint", Frame::Slice).for_fits(|fit| fit.predictor().can_draw());

// All in sds.
const PLOT_REACH: f64 = 3.5;
const FURTHEST_SUPPOSED: f64 = 3.0;
const SUPPOSED_STEP: f64 = 0.25;

const DENSITY_POINTS: usize = 200;
/// A density's top is 1.
const DENSITY_RANGE: Range = (0.0, 1.05);

struct Joint {
    /// From the cursor, A, to the second position, B, in steps of the cursor.
    gap: isize,
    /// The value supposed at A, in sds from its mean.
    supposed: f64,
    stage: Stage,
}

impl Default for Joint {
    fn default() -> Self {
        Self {
            gap: 2,
            supposed: 1.0,
            stage: Stage::Posterior,
        }
    }
}

#[derive(Clone)]
enum Action {
    Suppose(isize),
    MoveSecond(isize),
    SwitchStage,
}

impl effect::Action for Action {}

impl Component for Joint {
    type Action = Action;

    fn update(&mut self, action: Action, _: &Context) -> Response {
        match action {
            Action::Suppose(step) => {
                let supposed = self.supposed + SUPPOSED_STEP * step as f64;
                self.supposed = supposed.clamp(-FURTHEST_SUPPOSED, FURTHEST_SUPPOSED);
            }
            Action::MoveSecond(step) => self.gap += step,
            Action::SwitchStage if self.stage == Stage::Prior => self.stage = Stage::Posterior,
            Action::SwitchStage => self.stage = Stage::Prior,
        }
        Ok(Effect::Nothing)
    }
}

impl View for Joint {
    fn keys(&self) -> Vec<Binding> {
        vec![
            pair(
                DOWN_UP,
                "Move the value supposed at the cursor, A",
                Action::Suppose,
            )
            .hint("value at A"),
            pair([",", "."], "Nudge the second place, B", Action::MoveSecond).hint("B"),
            key(
                "Space",
                "Show the pair before or after the data",
                Action::SwitchStage,
            )
            .hint("prior"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let data = scene.fit.data();
        let slice = scene.viewport.slice(data);
        let a = scene.viewport.position(data);
        let b = scene.viewport.window(data).stepped(a, self.gap);
        let stage = self.stage;
        let key = (slice.clone(), b, stage);
        let latest = scene.compute("joint", &[&key], move |fit, _| {
            Pair::of(fit, &slice, [a, b], stage)
        });
        let Some(pair) = ready(surface, area, latest) else {
            return;
        };

        let halves = Layout::horizontal([Constraint::Fill(1); 2]).spacing(2);
        let rows = Layout::vertical([Constraint::Fill(3), Constraint::Fill(2)]);
        let [left, right] = halves.areas(area);
        let [joint_area, first_area] = rows.areas(left);
        let [curve_area, second_area] = rows.areas(right);
        surface.figure(joint_area, &self.joint(&pair));
        surface.figure(first_area, &self.marginal(&pair));
        surface.figure(second_area, &self.conditional(&pair));

        if let Some(mut figure) = scene.figure(Lines::Mean, surface, curve_area) {
            for layer in &mut figure.layers {
                layer.label.clear();
            }
            figure.add("B", Ink::Series(1), Shape::Upright(b));
            figure.add("A", Ink::Accent, Shape::Upright(a));
            let supposed = [a, pair.first.at(self.supposed)];
            figure.add("", Ink::Accent, Shape::Marks(Mark::Diamond, vec![supposed]));
            surface.figure(curve_area, &figure);
        }
    }
}

impl Joint {
    fn joint(&self, pair: &Pair) -> Figure {
        let stage = match self.stage {
            Stage::Prior => "prior",
            Stage::Posterior => "posterior",
        };
        let title = format!("{stage}, correlation {:.2}", pair.correlation);
        let ranges = [reach(pair.first), reach(pair.second)];
        let mut figure = Figure::new(first_axis(pair), second_axis(pair)).titled(title);
        figure.add("", Ink::Data, density_map(&pair.joint(), ranges));
        figure.add("", Ink::Data, Shape::Upright(pair.first.at(self.supposed)));
        figure
    }

    fn marginal(&self, pair: &Pair) -> Figure {
        let supposed = pair.first.at(self.supposed);
        let title = format!("suppose f(A) = {}", rounded(supposed, 3));
        let mut figure = Figure::new(first_axis(pair), Axis::default().over(DENSITY_RANGE));
        figure.add(
            "marginal",
            Ink::Series(0),
            density(pair.first, reach(pair.first)),
        );
        figure.add("", Ink::Mean, Shape::Upright(supposed));
        figure.titled(title)
    }

    fn conditional(&self, pair: &Pair) -> Figure {
        let given = pair.second_given(self.supposed);
        let range = reach(pair.second);
        let title = format!("then f(B) = {}", with_error(given.mean, given.sd));
        let mut figure = Figure::new(second_axis(pair), Axis::default().over(DENSITY_RANGE));
        figure.add("marginal", Ink::Series(0), density(pair.second, range));
        figure.add("given f(A)", Ink::Mean, density(given, range));
        figure.titled(title)
    }
}

fn reach(normal: Normal) -> Range {
    (normal.at(-PLOT_REACH), normal.at(PLOT_REACH))
}

fn first_axis(pair: &Pair) -> Axis {
    Axis::named("f(A)").over(reach(pair.first))
}

fn second_axis(pair: &Pair) -> Axis {
    Axis::named("f(B)").over(reach(pair.second))
}

fn density(normal: Normal, range: Range) -> Shape {
    let values = Scale::Linear.steps(range, DENSITY_POINTS);
    let heights = values.iter().map(|value| normal.relative_density(*value));
    Shape::line(&values, heights)
}
