//! Results: what did I learn, and can I trust it?

mod compare;
mod components;
mod fit;
mod inputs;
mod joint;
mod panel;
mod questions;
mod residuals;
mod tried;
mod weights;

pub use questions::ask;
pub use tried::{prepare, record, record_ranking};

use super::{Parts, Screen, curve, cycled, data, picture};
use crate::Result;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::report;
use crate::text::counted;
use crate::tui::advice::in_keys;
use crate::tui::app::App;
use crate::tui::keys::{DOWN_UP, Group, TABS, key, pair};
use crate::tui::options::method_name;
use crate::tui::widgets::{Reader, Surface};
use ratatui::layout::Rect;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Fit,
    Samples,
    Residuals,
    Components,
    Compare,
    Weights,
    Joint,
    Inputs,
    Map,
}

type Draw = fn(&App, &Arc<Fit>, &mut Surface, Rect);

const VIEWS: [(View, &str, Draw); 9] = [
    (View::Fit, "Fit", fit::draw),
    (View::Samples, "Samples", fit::draw_samples),
    (View::Residuals, "Residuals", residuals::draw),
    (View::Components, "Components", components::draw),
    (View::Compare, "Compare", compare::draw),
    (View::Weights, "Weights", weights::draw),
    (View::Joint, "Joint", joint::draw),
    (View::Inputs, "Inputs", inputs::draw),
    (View::Map, "Map", inputs::draw_map),
];

#[derive(Default)]
pub struct State {
    pub view: View,
    pub tried: tried::Tried,
    fit: fit::State,
    compare: compare::State,
    weights: weights::State,
    joint: joint::State,
    map: inputs::Quantity,
    component: usize,
    /// The highlighted place in the ranking of the inputs.
    input: usize,
    asked: Option<questions::Asked>,
}

impl State {
    pub fn clear_marks(&mut self) {
        (self.asked, self.fit.backtest) = (None, None);
    }
}

pub static PARTS: Parts = Parts {
    name: "Results",
    keys: KEYS,
    draw,
    status,
};

pub fn on(app: &App, view: View) -> bool {
    app.screen == Screen::Results && app.results_screen.view == view
}

/// One slice would say little about several inputs.
pub fn first_view(data: &Result<Arc<Data>>) -> View {
    if data.as_ref().is_ok_and(|data| data.inputs.len() > 1) {
        View::Inputs
    } else {
        View::Fit
    }
}

pub fn enter(app: &mut App, view: View) {
    (app.screen, app.results_screen.view) = (Screen::Results, view);
}

/// The bindings of one view.
macro_rules! view_keys {
    ($view:ident, $bindings:expr) => {
        Group {
            title: concat!("Results: ", stringify!($view)),
            works: |app| on(app, View::$view),
            enter: |app| enter(app, View::$view),
            bindings: $bindings,
        }
    };
}

static KEYS: &[Group] = &[
    Group {
        title: "Results",
        works: |app| app.screen == Screen::Results,
        enter: |app| app.screen = Screen::Results,
        bindings: &[
            pair(TABS, "view", "Go to the next view", next_view),
            key("i", "", "Read the full report", read_report),
            key(
                "t",
                "",
                "Back-test: hold out some rows and predict them",
                fit::backtest,
            ),
        ],
    },
    view_keys!(Fit, fit::KEYS),
    view_keys!(Samples, fit::SAMPLE_KEYS),
    view_keys!(Residuals, residuals::KEYS),
    view_keys!(Components, components::KEYS),
    view_keys!(Compare, compare::KEYS),
    view_keys!(Weights, weights::KEYS),
    view_keys!(Joint, joint::KEYS),
    view_keys!(Inputs, inputs::KEYS),
    view_keys!(
        Map,
        &[
            pair(
                DOWN_UP,
                "cursor",
                "Move the cursor up and down the map",
                curve::move_second
            ),
            key(
                "Space",
                "mean or sd",
                "Heat map of the mean, or of its uncertainty",
                inputs::switch_quantity
            ),
        ]
    ),
];

/// The last two are for several inputs.
fn views(app: &App) -> &'static [(View, &'static str, Draw)] {
    &VIEWS[..if app.data().is_ok_and(|data| data.inputs.len() > 1) {
        VIEWS.len()
    } else {
        View::Inputs as usize
    }]
}

fn next_view(app: &mut App, step: isize) -> Result<()> {
    let views = views(app);
    app.results_screen.view = views[cycled(
        (app.results_screen.view as usize).min(views.len()),
        step,
        views.len(),
    )]
    .0;
    Ok(())
}

/// Makers of the reports that `krige fit` prints, as text and as JSON.
pub fn reports(
    app: &App,
    fit: &Arc<Fit>,
) -> (
    impl Fn() -> Result<String> + use<>,
    impl Fn() -> serde_json::Value + use<>,
) {
    let (subject, glyphs) = (
        (fit.clone(), fit::current_backtest(app).cloned()),
        app.theme.glyphs,
    );
    let (fit, backtest) = subject.clone();
    (
        move || report::fit::text(&fit, backtest.as_deref(), 76, glyphs),
        move || report::fit::json(&subject.0, subject.1.as_deref()),
    )
}

fn read_report(app: &mut App) -> Result<()> {
    let (text, _) = reports(app, &app.fit()?);
    app.run_aside(
        "Writing the report",
        move |_| text(),
        |app, text| Reader::new("Report", in_keys(&text)).open(app),
    );
    Ok(())
}

fn status(app: &App) -> String {
    let Some(fit) = &app.shown else {
        return String::new();
    };
    if data::overlooked_errors(app).is_some() {
        return format!(
            "{} is taken as y; 1, then e on it, makes it the error bars",
            fit.data().output.name
        );
    }
    let added = fit
        .data()
        .rows
        .iter()
        .filter(|row| **row == Data::ADDED_ROW)
        .count();
    let what_if = if added > 0 {
        format!(" + {added} what-if")
    } else {
        String::new()
    };
    let exactness = if fit.summary().exact {
        "exact"
    } else {
        "approximate"
    };
    let integrated = if fit.tuning().chains.is_some() {
        ", integrated"
    } else {
        ""
    };
    let by_hand = if app.version.by_hand.is_some() {
        " · values set by hand"
    } else {
        ""
    };
    let following = if app.following.is_some() {
        " · following"
    } else {
        ""
    };
    let (rows, method) = (
        counted(fit.data().len() - added, "row"),
        method_name(fit.options().method),
    );
    format!(
        "{rows}{what_if} · {method}{integrated} · {exactness} ({}){by_hand}{following} · ± is 1 sd",
        fit.summary().solver
    )
}

fn draw(app: &App, surface: &mut Surface, mut area: Rect) {
    let view = app.results_screen.view;
    surface.line(
        &mut area,
        surface.tabs(
            views(app)
                .iter()
                .map(|(each, name, _)| (*name, *each == view)),
        ),
    );
    if [View::Fit, View::Samples, View::Components, View::Joint].contains(&view) {
        picture::say_held(app, surface, &mut area, 2);
    }
    if let Some(fit) = picture::shown(app, surface, area) {
        VIEWS[view as usize].2(app, &fit, surface, area);
    }
}

/// The plot's area, and the panel's to its right.
fn beside_panel(surface: &mut Surface, area: Rect) -> [Rect; 2] {
    surface.divide(
        area,
        area.width - (area.width / 2).min(20 + area.width / 8).min(46),
    )
}
