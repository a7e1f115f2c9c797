//! The Back-test view: forecasts from the past, over what then happened.

use crate::numerics::forecast::{Outcome, RollingTest, Scores, Trial};
use crate::plot::{Figure, Ink, Mark, Shape};
use crate::study::TrackRecord;
use crate::text::rounded;
use crate::tui::bindings::{Binding, UP_DOWN, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::list::{clamped, moved, scrolled};
use crate::tui::pictures::{notice, ready, with_rows};
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::screens::results::{forecast, forecast_panel, panel, track_record};
use crate::tui::widgets::{Surface, fitted, right_aligned};
use crate::tui::window::Window;
use crate::tui::wording::warning_text;
use ratatui::layout::Rect;
use ratatui::text::Span;

pub const ENTRY: Entry = Entry::of::<PastForecasts>("Back-test", Frame::None).for_a_forecast();

/// The plot shows this many times a forecast's length before its origin,
const HISTORY: usize = 2;
/// and at least this many steps.
const LEAST_HISTORY: usize = 20;
/// The columns that the list's pointer takes.
const POINTER_WIDTH: usize = 2;
/// The list's heading and its last line.
const ROWS_AROUND_LIST: u16 = 2;

#[derive(Default)]
struct PastForecasts {
    /// Counted from the latest origin.
    highlighted: usize,
}

#[derive(Clone)]
struct Highlight(isize);

impl effect::Action for Highlight {}

impl Component for PastForecasts {
    type Action = Highlight;

    fn update(&mut self, Highlight(step): Highlight, context: &Context) -> Response {
        let record = track_record::finished(context);
        if let Some(TrackRecord::Tested(test)) = record.as_deref() {
            let count = test.trials.len();
            self.highlighted = moved(clamped(self.highlighted, count), step, count);
        }
        Ok(Effect::Nothing)
    }
}

impl View for PastForecasts {
    fn keys(&self) -> Vec<Binding> {
        vec![
            pair(UP_DOWN, "Show the forecast from another origin", Highlight).hint("origin"),
            key(
                "F",
                "Forecast and test another distance",
                forecast::Action::Ask,
            )
            .hint("how far"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        if scene.viewport.horizon().is_none() {
            return notice(surface, area, Ink::Data, "f starts a forecast to test");
        }
        if track_record::is_awaited(scene.context) {
            let progress = track_record::progress(scene.context);
            return notice(surface, area, Ink::Accent, &progress);
        }
        let Some(record) = ready(surface, area, track_record::latest(scene.context)) else {
            return;
        };
        let test = match &*record {
            TrackRecord::Tested(test) => test,
            TrackRecord::Untested(reason) => {
                return notice(surface, area, Ink::Data, &warning_text(reason));
            }
        };
        let trials = Vec::from_iter(test.trials.iter().rev());
        let highlighted = clamped(self.highlighted, trials.len());
        let [plot, mut side] = panel::beside(surface, area);
        surface.figure(plot, &figure(trials[highlighted], test, scene));
        forecast_panel::draw_track_record(scene.context, surface, &mut side);
        surface.blank_line(&mut side);
        draw_list(test, highlighted, surface, side);
    }
}

/// Each origin from the latest, with the mean absolute errors of its two forecasts.
fn draw_list(test: &RollingTest, highlighted: usize, surface: &mut Surface, mut area: Rect) {
    let cells = |name: String, scores: Scores| {
        [
            name,
            rounded(scores.error, 3),
            rounded(scores.naive_error, 3),
        ]
    };
    let of_trial = |trial: &Trial| cells(test.horizon.cadence.show(trial.origin), trial.scores());
    let rows = Vec::from_iter(test.trials.iter().rev().map(of_trial));
    let heading = ["from", "error", "naive"].map(String::from);
    let total = cells(format!("mean of {}", rows.len()), test.scores);

    let errors = rows
        .iter()
        .chain([&heading, &total])
        .flat_map(|row| &row[1..]);
    let error_width = 1 + errors.map(String::len).max().unwrap_or(0);
    let name_width = usize::from(area.width).saturating_sub(POINTER_WIDTH + 2 * error_width);
    let line = |[name, error, naive]: &[String; 3]| {
        let errors = [error, naive].map(|cell| right_aligned(cell, error_width));
        fitted(name, name_width) + &errors.concat()
    };
    let room = area.height.saturating_sub(ROWS_AROUND_LIST);
    surface.item(&mut area, false, vec![surface.faint(line(&heading))]);
    for index in scrolled(highlighted, rows.len(), room) {
        let row = Span::raw(line(&rows[index]));
        surface.item(&mut area, index == highlighted, vec![row]);
    }
    surface.item(&mut area, false, vec![surface.faint(line(&total))]);
}

fn figure(trial: &Trial, test: &RollingTest, scene: &Scene) -> Figure {
    let data = scene.fit.data();
    let mut x = scene.viewport.x_axis(data);
    let cadence = test.horizon.cadence;
    let history = (HISTORY * test.horizon.steps).max(LEAST_HISTORY);
    let start = data
        .span(0)
        .0
        .max(cadence.after(trial.origin, -(history as f64)));
    let end = cadence.after(trial.origin, test.horizon.steps as f64 + 1.0);
    x.range = Some(Window::around((start, end), x.scale).range);
    let title = format!("from {}", cadence.show(trial.origin));
    let mut figure = Figure::new(x, scene.viewport.y_axis(data)).titled(title);
    let outcomes = &trial.outcomes;
    add_forecasts(&mut figure, outcomes);

    let mut figure = with_rows(&figure, scene.context);
    let missed = outcomes.iter().filter(|at| !at.is_in_band());
    let missed = Vec::from_iter(missed.map(|at| [at.x, at.y]));
    if !missed.is_empty() {
        figure.add("outside", Ink::Alert, Shape::Marks(Mark::Cross, missed));
    }
    figure.add("", Ink::Faint, Shape::Upright(trial.origin));
    figure.keep_in_sight(outcomes.iter().map(|at| at.median));
    figure
}

fn add_forecasts(figure: &mut Figure, outcomes: &[Outcome]) {
    let along = |y: fn(&Outcome) -> f64| Vec::from_iter(outcomes.iter().map(|at| [at.x, y(at)]));
    let band = Vec::from_iter(outcomes.iter().map(|at| [at.x, at.lower, at.upper]));
    let naive = along(|at| at.naive);
    let median = along(|at| at.median);
    // One step ahead is a single x, which no line or band could show.
    if outcomes.iter().all(|at| at.x == outcomes[0].x) {
        figure.add("95% new reading", Ink::Accent, Shape::Bars(band));
        figure.add("naive", Ink::Series(1), Shape::Marks(Mark::Ring, naive));
        figure.add("median", Ink::Mean, Shape::Marks(Mark::Diamond, median));
    } else {
        figure.add("95% new reading", Ink::OuterBand, Shape::Band(band));
        figure.add("naive", Ink::Series(1), Shape::Line(naive));
        figure.add("median", Ink::Mean, Shape::Line(median));
    }
}
