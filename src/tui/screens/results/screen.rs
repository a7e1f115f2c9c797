//! The Results screen: its views, and what they share.

use super::backtest::{self, Backtests};
use super::cursor::{self, Cursor};
use super::derived::{self, DerivedValues};
use super::forecast::Forecasts;
use super::groups::{self, Groups};
use super::peaks::Peaks;
use super::questions::{self, Questions, Space};
use super::scene::{Scene, ScrollPanel};
use super::track_record;
use super::unknowns::ReadingUnknowns;
use super::view::{Entry, Frame, REPORT_WIDTH, View};
use super::views::VIEWS;
use crate::error::Warning;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::report::{FitReport, forecast};
use crate::study::TrackRecord;
use crate::text::counted;
use crate::tui::bindings::{Group, PAGES, key, pair};
use crate::tui::component::{Component, deliver};
use crate::tui::context::Context;
use crate::tui::effect::{self, Batched, Effect, Envelope, Response};
use crate::tui::list::cycled;
use crate::tui::navigation::{ScreenId, Sight};
use crate::tui::pictures::{fit_to_draw, say_held};
use crate::tui::screens::screen::Screen;
use crate::tui::tabs;
use crate::tui::widgets::{Reader, Scroll, Surface};
use crate::tui::wording::{in_keys, method_name, warning_text};
use ratatui::layout::Rect;
use ratatui::text::Line;

const MORE_TABS: [&str; 2] = ["‹", "›"];

pub struct ResultsScreen {
    /// One for each entry of the table.
    views: Vec<Box<dyn View>>,
    current: usize,
    questions: Questions,
    scroll: Scroll,
}

#[derive(Clone)]
pub enum Action {
    /// The view with this index in the table.
    Select(usize),
    Step(isize),
    ReadReport,
    /// From an answer, or else from any view but the first, or else from the screen.
    Back,
}

impl effect::Action for Action {}

impl ResultsScreen {
    pub fn new(context: &Context) -> Self {
        Self {
            views: VIEWS.iter().map(|entry| (entry.create)()).collect(),
            current: overview(context),
            scroll: Scroll::default(),
            questions: Questions::default(),
        }
    }

    /// Stays if the current view shows it, and otherwise goes to the first that does.
    pub fn show(&mut self, sight: Sight) {
        let shows = |entry: &Entry| entry.sights.contains(&sight);
        if !shows(&VIEWS[self.current]) {
            self.current = VIEWS.iter().position(shows).unwrap_or(0);
        }
    }

    pub fn deliver_to_parts(&mut self, envelope: &Envelope, context: &Context) -> Option<Response> {
        let mut views = self.views.iter_mut();
        deliver(
            &mut [
                &mut self.questions,
                &mut self.scroll,
                &mut Cursor,
                &mut Groups,
                &mut ReadingUnknowns,
                &mut Backtests,
                &mut Forecasts,
                &mut DerivedValues,
                &mut Peaks,
            ],
            envelope,
            context,
        )
        .or_else(|| views.find_map(|view| view.receive(envelope, context)))
    }

    /// The current view then shows nothing of the study's own fit.
    pub fn batch_in_sight<'a>(&self, context: &'a Context) -> Option<&'a Batched> {
        let mut sights = VIEWS[self.current].sights.iter();
        let shows_batch = sights.any(|sight| matches!(sight, Sight::Table | Sight::Fits));
        context.batch.as_deref().filter(|_| shows_batch)
    }

    pub fn warnings(&self, context: &Context) -> Vec<Warning> {
        let mut warnings = self.views[self.current].warnings(context);
        if let Some(record) = track_record::finished(context) {
            warnings.extend(record.warnings());
        }
        warnings
    }

    pub fn when_idle(&mut self, context: &Context) -> Effect {
        self.views[self.current].when_idle(context)
    }

    fn shows_answer(&self, context: &Context) -> bool {
        let fit = context
            .fits
            .shown()
            .filter(|_| VIEWS[self.current].sights.contains(&Sight::Answer));
        fit.is_some_and(|fit| self.questions.current(fit, context).is_some())
    }

    /// Those that fit, with the current one among them, and a sign at an end that has more.
    fn tabs(&self, context: &Context, surface: &Surface, width: usize) -> Line<'static> {
        let mut tabs = Line::default();
        let mut current = 0;
        for (index, entry) in VIEWS.iter().enumerate() {
            if index == self.current {
                current = tabs.spans.len();
            }
            if index == self.current || entry.applies(context) {
                tabs.push_span(surface.tab(entry.name, index == self.current));
            }
        }
        if tabs.width() <= width {
            return tabs;
        }
        let mut signs = ["", ""];
        while tabs.width() + MORE_TABS.len() > width && tabs.spans.len() > 1 {
            if current + 1 < tabs.spans.len() {
                tabs.spans.pop();
                signs[1] = MORE_TABS[1];
            } else {
                tabs.spans.remove(0);
                current -= 1;
                signs[0] = MORE_TABS[0];
            }
        }
        tabs.spans.insert(0, surface.faint(signs[0]));
        tabs.push_span(surface.faint(signs[1]));
        tabs
    }

    fn step(&mut self, step: isize, context: &Context) {
        for _ in VIEWS {
            self.current = cycled(self.current, step, VIEWS.len());
            if VIEWS[self.current].applies(context) {
                return;
            }
        }
    }
}

/// The index of the overview that comes last in the table, and so suits the data most particularly.
fn overview(context: &Context) -> usize {
    let is_overview =
        |entry: &Entry| entry.sights.contains(&Sight::Overview) && entry.applies(context);
    VIEWS.iter().rposition(is_overview).unwrap_or(0)
}

impl Component for ResultsScreen {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::Select(index) => self.current = index,
            Action::Step(step) => self.step(step, context),
            Action::ReadReport => return read_report(context),
            Action::Back if self.shows_answer(context) => {
                return Ok(questions::Action::Forget.into());
            }
            Action::Back if self.current != overview(context) => self.current = overview(context),
            Action::Back => return Ok(Effect::Go(ScreenId::Results.previous())),
        }
        Ok(Effect::Nothing)
    }
}

fn read_report(context: &Context) -> Response {
    let fit = context.fit()?.clone();
    let backtest = context.fits.backtest().cloned();
    let glyphs = context.theme.glyphs;
    let of_forecast = match track_record::finished(context).as_deref() {
        Some(TrackRecord::Tested(test)) => format!("Back-test, {}.\n\n", forecast::verdict(test)),
        Some(TrackRecord::Untested(reason)) => warning_text(reason) + "\n\n",
        None if track_record::is_awaited(context) => "The back-test is still running.\n\n".into(),
        None => String::new(),
    };
    Ok(Effect::run("Writing the report", move |_| {
        let report = FitReport {
            backtest: backtest.as_deref(),
            ..FitReport::of(&fit, in_keys)
        };
        let text = of_forecast.clone() + &report.text(REPORT_WIDTH, glyphs)?;
        Ok(Reader::new("Report", text).into())
    }))
}

impl Screen for ResultsScreen {
    fn keys(&self, context: &Context) -> Vec<Group> {
        let group = |bindings| Group::new(ScreenId::Results.name(), bindings);
        let offered = VIEWS
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.applies(context));
        let views = offered.map(|(index, entry)| (entry.name, Action::Select(index).into()));
        let [step, choose] = tabs::keys(Action::Step, views.collect());
        let mut groups = vec![group(vec![
            step,
            choose,
            key("i", "Inspect: read the full report", Action::ReadReport).spare_hint("report"),
            key(
                "t",
                "Back-test: hold out some rows and predict them",
                backtest::Action::Ask,
            ),
            key(
                "D",
                "Derive a value from the parameters, or remove one",
                derived::Action::Open,
            ),
            key("B", "Fit each group by itself", groups::Action::FitEach),
        ])];
        for (index, view) in self.views.iter().enumerate() {
            let is_current = index == self.current;
            groups.push(group(view.keys()).within(
                VIEWS[index].name,
                is_current,
                Action::Select(index),
            ));
        }
        let frame = VIEWS[self.current].frame;
        let space = if frame == Frame::Plane {
            Space::Plane
        } else {
            Space::Line
        };
        let scroll = vec![pair(PAGES, "Scroll the panel", ScrollPanel)];
        let to_curve = || Effect::Show(Sight::Curve);
        groups.extend([
            group(groups::keys(context)).within("the groups", frame >= Frame::Cursor, to_curve()),
            group(cursor::cursor_keys(space)).within(
                "the cursor",
                frame >= Frame::Cursor,
                to_curve(),
            ),
            group(cursor::window_keys(space)).within(
                "the window",
                frame >= Frame::Window,
                to_curve(),
            ),
            group(scroll).within("the panel", frame >= Frame::Window, to_curve()),
        ]);
        groups
    }

    fn draw(&self, context: &Context, surface: &mut Surface, mut area: Rect) {
        let tabs = self.tabs(context, surface, usize::from(area.width));
        surface.views(&mut area, tabs);
        if let Some(batch) = &context.batch
            && self.views[self.current].draw_batch(batch, context, surface, area)
        {
            return;
        }
        if VIEWS[self.current].frame == Frame::Slice {
            say_held(context, surface, &mut area);
        }
        if let Some(fit) = fit_to_draw(context, surface, area) {
            let scene = Scene {
                context,
                viewport: &context.viewport,
                fit,
                asked: self.questions.current(fit, context),
                scroll: &self.scroll,
            };
            self.views[self.current].draw(&scene, surface, area);
        }
    }

    fn status(&self, context: &Context) -> String {
        if let Some(batch) = self.batch_in_sight(context) {
            let fits = counted(batch.outcomes.len(), "separate fit");
            return format!("{fits} · ± is 1 sd · w writes them");
        }
        let Some(fit) = context.fits.shown() else {
            return String::new();
        };
        let mut facts = vec![
            rows_in_brief(fit.data()),
            method_in_brief(fit),
            solver_in_brief(fit),
        ];
        if let labels @ [_, ..] = groups::labels(context) {
            facts.insert(1, counted(labels.len(), "group"));
        }
        if let Some(horizon) = context.viewport.horizon() {
            facts.insert(1, horizon.description());
        }
        if track_record::is_awaited(context) {
            facts.insert(2, "back-testing…".into());
        }
        if context.document.version().by_hand.is_some() {
            facts.push("values set by hand".into());
        }
        if context.following.is_some() {
            facts.push("following".into());
        }
        facts.push("± is 1 sd".into());
        facts.join(" · ")
    }
}

fn rows_in_brief(data: &Data) -> String {
    let added = data
        .rows
        .iter()
        .filter(|row| **row == Data::ADDED_ROW)
        .count();
    let measured = counted(data.len() - added, "row");
    match added {
        0 => measured,
        _ => format!("{measured} + {added} what-if"),
    }
}

fn method_in_brief(fit: &Fit) -> String {
    let name = method_name(fit.options().method);
    let structures = fit.structures().len();
    if structures > 1 {
        format!("averaged over {structures} models")
    } else if fit.inferred().ensemble.len() > 1 {
        format!("{name}, integrated")
    } else {
        name.into()
    }
}

fn solver_in_brief(fit: &Fit) -> String {
    let summary = fit.summary();
    let exactness = if summary.exact {
        "exact"
    } else {
        "approximate"
    };
    format!("{exactness} ({})", summary.solver)
}
