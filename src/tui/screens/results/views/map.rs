//! The Map view: the fit over two inputs as a heat map, and its variogram.

use super::inputs::effects;
use crate::error::{Cause, Error, Result};
use crate::numerics::data::Data;
use crate::plot::{Axis, Cloud, Figure, Heat, Ink, Mark, Shape};
use crate::report::figure::held_note;
use crate::report::rows::{axis, point};
use crate::study::explore::{Plane, Quantity, Variogram, are_coordinates};
use crate::text::counted;
use crate::tui::bindings::{Binding, DOWN_UP, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::memo::Latest;
use crate::tui::navigation::Sight;
use crate::tui::pictures::{complain, ready, show};
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::screens::results::{cursor, panel};
use crate::tui::viewport::Viewport;
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

pub const ENTRY: Entry = Entry::of::<Map>("Map", Frame::Plane)
    .showing(&[Sight::Map, Sight::Answer])
    .for_several_inputs();

const GRID: usize = 44;
/// The variogram takes this share of the panel, if that leaves it so many rows.
const VARIOGRAM_SHARE: u16 = 2;
const LEAST_VARIOGRAM_HEIGHT: u16 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Picture {
    Heat(Quantity),
    Variogram,
}

struct Map {
    picture: Picture,
}

impl Default for Map {
    fn default() -> Self {
        Self {
            picture: Picture::Heat(Quantity::Mean),
        }
    }
}

#[derive(Clone)]
enum Action {
    NextPicture,
    ToggleScales,
}

impl effect::Action for Action {}

impl Component for Map {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        if let Action::ToggleScales = action {
            let are_equal = has_equal_scales(context.plotted_data()?, &context.viewport)?;
            let news = if are_equal {
                "The map fills its room"
            } else {
                "A unit is as long across as it is up"
            };
            return Ok(context
                .look(|viewport| viewport.has_equal_scales = Some(!are_equal))
                .then_say(news));
        }
        self.picture = match self.picture {
            Picture::Heat(Quantity::Mean) => Picture::Heat(Quantity::Sd),
            Picture::Heat(Quantity::Sd) => Picture::Variogram,
            Picture::Variogram => Picture::Heat(Quantity::Mean),
        };
        Ok(Effect::Nothing)
    }
}

/// Across the map, and up it.
fn plotted_inputs(data: &Data, viewport: &Viewport) -> Result<[usize; 2]> {
    Ok([viewport.along(data), viewport.second(data)?])
}

fn has_equal_scales(data: &Data, viewport: &Viewport) -> Result<bool> {
    let pair = plotted_inputs(data, viewport)?;
    Ok(viewport
        .has_equal_scales
        .unwrap_or(are_coordinates(data, pair)))
}

/// With only two there is nothing to choose.
fn awaits_inputs(context: &Context) -> bool {
    let has_more = context.data().is_ok_and(|data| data.continuous().len() > 2);
    has_more && !context.viewport.has_chosen_inputs()
}

impl View for Map {
    fn keys(&self) -> Vec<Binding> {
        vec![
            pair(
                DOWN_UP,
                "Move the cursor up and down the map",
                cursor::Action::MoveSecond,
            ),
            key(
                "Space",
                "Show the mean, its uncertainty, or the variogram",
                Action::NextPicture,
            )
            .hint("mean, sd"),
            key(
                "P",
                "Plot the map with equal scales, or over all its room",
                Action::ToggleScales,
            ),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        if awaits_inputs(scene.context) && ready(surface, area, effects(scene.context)).is_none() {
            return;
        }
        let pair = match plotted_inputs(scene.fit.data(), scene.viewport) {
            Ok(pair) => pair,
            Err(error) => return complain(surface, area, &error),
        };
        let [plot, mut side] = panel::beside(surface, area);
        match self.picture {
            Picture::Variogram => show(surface, plot, variogram(pair, scene)),
            Picture::Heat(quantity) => {
                draw_map(quantity, pair, scene, surface, plot);
                let height = side.height / VARIOGRAM_SHARE;
                if scene.asked.is_none() && height >= LEAST_VARIOGRAM_HEIGHT {
                    side.height -= height;
                    show(
                        surface,
                        Rect {
                            y: side.bottom(),
                            height,
                            ..side
                        },
                        variogram(pair, scene),
                    );
                }
            }
        }
        surface.scrolled(side, scene.scroll, |surface, area| {
            panel::draw_at_cursor(scene, surface, area);
            let held = held_note(
                scene.fit.data(),
                &scene.viewport.slice(scene.fit.data()),
                &pair,
            );
            surface.paragraph(area, Ink::Faint, &held);
        });
    }

    /// It opens on the two inputs that matter most.
    fn when_idle(&mut self, context: &Context) -> Effect {
        let (true, Ok(data)) = (awaits_inputs(context), context.data()) else {
            return Effect::Nothing;
        };
        let Some(Ok(effects)) = effects(context) else {
            return Effect::Nothing;
        };
        let mut leaders = effects.ranked_inputs();
        leaders.retain(|input| data.continuous().contains(input));
        let across = cursor::Action::SetAlong(leaders[0].min(leaders[1]));
        Effect::from(across).then(cursor::Action::SetSecond(leaders[0].max(leaders[1])))
    }
}

fn draw_map(
    quantity: Quantity,
    pair: [usize; 2],
    scene: &Scene,
    surface: &mut Surface,
    area: Rect,
) {
    let Some(map) = ready(surface, area, heat_map(quantity, pair[1], scene)) else {
        return;
    };
    let data = scene.fit.data();
    let slice = scene.viewport.slice(data);
    let mut figure = Figure::clone(&map);
    figure.note = held_note(data, &slice, &pair);
    figure.has_equal_scales = has_equal_scales(data, scene.viewport).unwrap_or_default();
    let sites = scene.compute("sites", &[&pair], move |fit, _| {
        let site = |row| pair.map(|input| point(fit.data(), input, row)[0]);
        Ok(Cloud::new((0..fit.data().len()).map(site)))
    });
    if let Some(Ok(sites)) = sites {
        figure.add(
            counted(sites.count_within(figure.ranges()), "site"),
            Ink::Data,
            Shape::Points(sites),
        );
    }
    let proposed = scene.asked.iter().flat_map(|asked| &asked.batch);
    let proposed = proposed.map(|proposal| pair.map(|input| proposal.answers[input].value));
    figure.add(
        "",
        Ink::Accent,
        Shape::Marks(Mark::Diamond, proposed.collect()),
    );
    figure.add(
        "",
        Ink::Accent,
        Shape::Marks(Mark::Cursor, vec![pair.map(|input| slice.held[input])]),
    );
    surface.figure(area, &figure);
    surface.set_main_figure(&figure);
}

fn heat_map(quantity: Quantity, second: usize, scene: &Scene) -> Latest<Figure> {
    let data = scene.fit.data();
    let upright = scene.viewport.second_window(data, second);
    let x = scene.viewport.x_axis(data);
    let y = axis(&data.inputs[second]).over(upright.range);
    let mut slice = scene.viewport.line(data);
    // The map does not depend on where the cursor is on it.
    slice.held[second] = 0.0;
    let key = (quantity, x.clone(), y.clone(), slice.clone());
    let plane = Plane {
        slice,
        second,
        xs: scene.viewport.window(data).steps(GRID),
        ys: upright.steps(GRID),
    };
    let label = match quantity {
        Quantity::Mean => format!("mean of {}", data.output.name),
        Quantity::Sd => format!("sd of {}", data.output.name),
    };
    scene.compute("map", &[&key], move |fit, _| {
        let mut figure = Figure::new(x, y);
        figure.add(
            label,
            Ink::Data,
            Shape::Heat(Heat::new(GRID, plane.values(fit, quantity)?)),
        );
        Ok(figure)
    })
}

fn variogram(pair: [usize; 2], scene: &Scene) -> Latest<Figure> {
    scene.compute("variogram", &[&pair], move |fit, _| {
        let Variogram {
            bins,
            rows,
            is_in_units,
        } = Variogram::of(fit, pair);
        if bins.is_empty() {
            return Err(Error::new(
                Cause::NoResult,
                "Too few sites are near each other for a variogram.",
            ));
        }
        let x = Axis::named(if is_in_units {
            "distance"
        } else {
            "distance, in ranges"
        });
        let output = &fit.data().output;
        let subject = match fit.diagnostics().quantile_residuals {
            Some(_) => "residuals".into(),
            None => output.transform.applied_to(&output.label()),
        };
        let mut figure = Figure::new(x, Axis::named(format!("semivariance of {subject}")));
        if rows < fit.data().len() {
            figure.title = format!("of {}", counted(rows, "row"));
        }
        figure.add(
            "fitted",
            Ink::Mean,
            Shape::Line(bins.iter().map(|bin| [bin.distance, bin.fitted]).collect()),
        );
        figure.add(
            "data",
            Ink::Series(0),
            Shape::points(bins.iter().map(|bin| [bin.distance, bin.empirical])),
        );
        figure.keep_in_sight(bins.iter().map(|bin| bin.fitted).chain([0.0]));
        Ok(figure)
    })
}
