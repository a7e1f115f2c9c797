//! The Difference view: one group's curve less another's, with its band.

use crate::error::Result;
use crate::numerics::data::Slice;
use crate::numerics::fit::Fit;
use crate::numerics::predict::{Answer, Contrast};
use crate::plot::{Axis, Figure, Ink, Shape};
use crate::report::{answers, percent};
use crate::study::explore::Contrasted;
use crate::tui::bindings::{Binding, key};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::pictures::{DRAW_GRID, notice, ready};
use crate::tui::screens::results::groups::labels;
use crate::tui::screens::results::panel;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::verdict;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::{Choice, Picker, Surface};
use ratatui::layout::Rect;

pub const ENTRY: Entry = Entry::of::<Difference>("Difference", Frame::Cursor)
    .offered_if(|context| labels(context).len() > 1)
    .for_fits(Fit::has_curves_of_groups);

#[derive(Default)]
struct Difference {
    /// The group that is subtracted.
    reference: usize,
}

#[derive(Clone)]
enum Action {
    AskReference,
    SetReference(usize),
}

impl effect::Action for Action {}

impl Component for Difference {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let Action::SetReference(group) = action else {
            let choice = |(group, label): (usize, &String)| {
                Choice::new(label, "", Action::SetReference(group))
            };
            let choices = labels(context).iter().enumerate().map(choice).collect();
            return Ok(Picker::new("The group to subtract", choices).into());
        };
        self.reference = group;
        Ok(Effect::Nothing)
    }
}

impl Difference {
    /// The chosen group, or else the first that is not the reference, less the reference.
    fn contrast(&self, scene: &Scene) -> Contrast {
        let category = scene.context.category().unwrap_or_default();
        let chosen = scene
            .viewport
            .group(category)
            .filter(|&it| it != self.reference);
        let group = chosen.unwrap_or(usize::from(self.reference == 0));
        Contrast {
            category,
            groups: [group, self.reference],
        }
    }
}

impl View for Difference {
    fn keys(&self) -> Vec<Binding> {
        vec![
            key(
                "Space",
                "Choose the group that is subtracted",
                Action::AskReference,
            )
            .hint("reference"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        if labels(scene.context).len() < 2 {
            return notice(
                surface,
                area,
                Ink::Data,
                "A difference needs two groups; g on the Data screen makes them.",
            );
        }
        let data = scene.fit.data();
        let contrast = self.contrast(scene);
        let level = scene.viewport.level;
        let slice = scene.viewport.line(data);
        let x = scene.viewport.x_axis(data);
        let xs = scene.viewport.grid(data, DRAW_GRID);
        let key = (contrast, slice.clone(), x.clone(), level);
        let latest = scene.compute("difference", &[&key], move |fit, _| {
            let contrasted = Contrasted::of(fit, contrast, &slice, &xs, level)?;
            Ok((figure(&contrasted, fit, x, level), contrasted))
        });
        let Some(found) = ready(surface, area, latest) else {
            return;
        };
        let (figure, contrasted) = &*found;
        let [plot, side] = panel::beside(surface, area);
        let mut figure = figure.clone();
        if scene.viewport.has_cursor() {
            figure.add(
                "",
                Ink::Accent,
                Shape::Upright(scene.viewport.position(data)),
            );
        }
        surface.figure(plot, &figure);

        surface.scrolled(side, scene.scroll, |surface, side| {
            surface.paragraph(side, Ink::Mean, &contrasted.name);
            let slice = scene.viewport.slice(data);
            let key = (contrast, slice.clone(), level);
            let at_cursor = move |fit: &Fit, _: &_| at_cursor(fit, contrast, &slice, level);
            if let Some(Ok(answer)) = scene.compute("difference at the cursor", &[&key], at_cursor)
            {
                draw_answer(&answer, scene, surface, side);
            }
            for answer in &contrasted.of_parameters {
                draw_answer(answer, scene, surface, side);
            }
            surface.blank_line(side);
            verdict::draw(scene, surface, side);
        });
    }
}

fn at_cursor(fit: &Fit, contrast: Contrast, slice: &Slice, level: f64) -> Result<Answer> {
    let x = slice.held[slice.along];
    let mut answer = fit
        .differences(contrast, slice, &[x], level)?
        .answers
        .remove(0);
    answer.name = format!("at {}", fit.data().inputs[slice.along].equals(x));
    Ok(answer)
}

fn draw_answer(answer: &Answer, scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    let parts = answers::parts(scene.fit, answer);
    surface.blank_line(area);
    surface.spread(area, surface.inked(Ink::Accent, &answer.name), parts.number);
    if let Some(interval) = parts.interval {
        let level = surface.faint(format!("  {}", percent(scene.viewport.level)));
        surface.spread(area, level, surface.faint(interval));
    }
}

fn figure(contrasted: &Contrasted, fit: &Fit, x: Axis, level: f64) -> Figure {
    let y = Axis::named(format!(
        "{}: {}",
        fit.data().output.label(),
        contrasted.name
    ));
    let mut figure = Figure::new(x, y);
    let Contrasted { xs, of_curves, .. } = contrasted;
    let ends = |it: &Answer| (it.lower.unwrap_or(f64::NAN), it.upper.unwrap_or(f64::NAN));
    let band = Shape::band(xs, of_curves.iter().map(ends));
    figure.add(
        format!("{} at each x", percent(level)),
        Ink::InnerBand,
        band,
    );
    figure.add("", Ink::Faint, Shape::Level(0.0));
    figure.add(
        "difference",
        Ink::Mean,
        Shape::line(xs, of_curves.iter().map(|it| it.value)),
    );
    figure.keep_in_sight([0.0]);
    figure
}
