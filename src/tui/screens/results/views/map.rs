//! The Map view: the fit over two inputs, as a heat map.

use crate::numerics::data::Data;
use crate::plot::{Figure, Heat, Ink, Mark, Shape};
use crate::report::figure::held_note;
use crate::report::rows::{axis, point};
use crate::study::explore::{Plane, Quantity};
use crate::tui::bindings::{Binding, DOWN_UP, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::memo::Latest;
use crate::tui::navigation::Sight;
use crate::tui::pictures::{complain, ready};
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::screens::results::{cursor, panel};
use crate::tui::viewport::Window;
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

pub const ENTRY: Entry = Entry::of::<Map>("Map", Frame::Cursor)
    .showing(&[Sight::Answer])
    .for_several_inputs();

const GRID: usize = 36;
/// More rows than this would hide the map.
const MOST_SITES: usize = 150;

#[derive(Default)]
struct Map {
    quantity: Quantity,
}

#[derive(Clone)]
struct SwitchQuantity;

impl effect::Action for SwitchQuantity {}

impl Component for Map {
    type Action = SwitchQuantity;

    fn update(&mut self, _: SwitchQuantity, _: &Context) -> Response {
        self.quantity = match self.quantity {
            Quantity::Mean => Quantity::Sd,
            Quantity::Sd => Quantity::Mean,
        };
        Ok(Effect::Nothing)
    }
}

impl View for Map {
    fn keys(&self) -> Vec<Binding> {
        vec![
            pair(
                DOWN_UP,
                "Move the cursor up and down the map",
                cursor::Action::MoveSecond,
            )
            .hint("cursor"),
            key(
                "Space",
                "Heat map of the mean, or of its uncertainty",
                SwitchQuantity,
            )
            .hint("mean or sd"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let data = scene.fit.data();
        let second = match scene.viewport.second(data) {
            Ok(second) => second,
            Err(error) => return complain(surface, area, &error),
        };
        let [plot, mut side] = panel::beside(surface, area);
        panel::draw_at_cursor(scene, surface, &mut side);
        surface.blank_line(&mut side);
        let note = "x and y choose the two inputs. The others stay where the cursor left them.";
        surface.paragraph(&mut side, Ink::Faint, note);

        if let Some(map) = ready(surface, plot, self.figure(second, scene)) {
            let slice = scene.viewport.slice(data);
            let cursor = [slice.held[slice.along], slice.held[second]];
            let mut figure = Figure::clone(&map);
            figure.note = held_note(data, &slice, &[slice.along, second]);
            figure.add("", Ink::Accent, Shape::Marks(Mark::Cursor, vec![cursor]));
            surface.figure(plot, &figure);
        }
    }
}

impl Map {
    fn figure(&self, second: usize, scene: &Scene) -> Latest<Figure> {
        let data = scene.fit.data();
        let upright = Window::of_input(data, second);
        let x = scene.viewport.x_axis(data);
        let y = axis(&data.inputs[second]).over(upright.range);
        let mut slice = scene.viewport.line(data);
        // The map does not depend on where the cursor is on it.
        slice.held[second] = 0.0;
        let quantity = self.quantity;
        let key = (quantity, x.clone(), second, slice.clone());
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
            let heat = Heat::new(GRID, plane.values(fit, quantity)?);
            let mut figure = Figure::new(x, y);
            figure.add(label, Ink::Data, Shape::Heat(heat));
            figure.add(
                "",
                Ink::Data,
                sites(fit.data(), [plane.slice.along, second]),
            );
            Ok(figure)
        })
    }
}

fn sites(data: &Data, inputs: [usize; 2]) -> Shape {
    let rows = (0..data.len()).step_by(data.len().div_ceil(MOST_SITES));
    Shape::points(rows.map(|row| inputs.map(|input| point(data, input, row)[0])))
}
