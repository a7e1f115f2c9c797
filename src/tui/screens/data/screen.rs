//! The Data screen's state, its answer to each action, and its layout.

use super::action::Action;
use super::cursor::Cursor;
use super::outputs;
use super::plots::Plots;
use super::roles::{self, Assignment};
use super::view::{Scene, View};
use super::views::{Rows, VIEWS};
use super::{computed, keys, oddities, pairs, reading, rows, statistics};
use crate::text::grouped;
use crate::tui::batches;
use crate::tui::bindings::Group;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::document::Change;
use crate::tui::effect::{Effect, Response, refuse};
use crate::tui::list::{clamped, cycled, moved};
use crate::tui::navigation::ScreenId;
use crate::tui::screens::screen::Screen;
use crate::tui::tabs;
use crate::tui::widgets::Surface;
use crate::tui::wording::error_text;
use ratatui::layout::Rect;
use ratatui::text::Line;

#[derive(Default)]
pub struct DataScreen {
    /// An index into the table of views.
    view: usize,
    cursor: Cursor,
    plots: Plots,
    /// Whether the plot has the whole width.
    is_plot_wide: bool,
    /// The text that was last looked for.
    sought: String,
}

impl DataScreen {
    /// Starts on x, so that the first picture is of y against x.
    pub fn new(context: &Context) -> Self {
        let roles = context.document.roles();
        let plotted = roles.map(|roles| roles.x.first().copied().unwrap_or(roles.y));
        let mut screen = Self::default();
        screen.cursor.column = plotted.unwrap_or(0);
        screen.cursor.partner = roles.map_or(0, |roles| roles.y);
        screen.cursor.relist(&context.document.selection().subset);
        screen
    }

    /// Keeps what still applies when the rows are others.
    pub fn adapt(&mut self, change: Change, context: &Context) {
        let subset = &context.document.selection().subset;
        if change.table {
            self.cursor.adapt(subset);
        }
        self.cursor.relist(subset);
    }

    fn scene<'a>(&'a self, context: &'a Context) -> Scene<'a> {
        Scene {
            context,
            cursor: &self.cursor,
            plots: &self.plots,
            oddities: oddities::found(context),
        }
    }

    fn select(&mut self, index: usize) {
        self.view = index;
        self.is_plot_wide = false;
    }

    fn show(&mut self, view: &dyn View) {
        let index = VIEWS.iter().position(|each| each.name() == view.name());
        self.select(index.unwrap_or(0));
    }

    /// To the next view that is offered.
    fn step(&mut self, step: isize, context: &Context) {
        let scene = self.scene(context);
        let onwards = (1..).map(|steps| cycled(self.view, steps * step, VIEWS.len()));
        let next = onwards
            .take(VIEWS.len())
            .find(|index| VIEWS[*index].tab(&scene).is_some());
        self.select(next.unwrap_or(0));
    }

    fn show_cell(&mut self, row: usize, column: usize, context: &Context) -> Response {
        if !self.cursor.go_to(row) {
            return refuse(format!(
                "the filter hides row {}; f changes it",
                grouped(row + 1)
            ));
        }
        self.cursor.column = clamped(column, context.table().columns().len());
        self.show(&Rows);
        Ok(Effect::Nothing)
    }

    fn show_oddity(&mut self, context: &Context) -> Response {
        let all = oddities::found(context).unwrap_or_default();
        let Some(oddity) = all.get(clamped(self.cursor.oddity, all.len())) else {
            return refuse("there is no oddity to jump to");
        };
        let column = oddity.column.unwrap_or(self.cursor.column);
        let shown = self.show_cell(oddity.row, column, context)?;
        let place = oddities::place(oddity, context.table());
        Ok(shown.then_say(format!("{place}: {}", oddity.message)))
    }

    /// From `skip` steps after the highlighted row.
    fn find(&self, skip: isize, step: isize, context: &Context) -> Effect {
        let from = cycled(
            self.cursor.position,
            skip * step,
            self.cursor.listing.count(),
        );
        rows::find(&self.sought, from, step, &self.cursor, context)
    }

    fn tabs(&self, scene: &Scene, surface: &Surface) -> Line<'static> {
        let mut tabs = Line::default();
        for (index, view) in VIEWS.iter().enumerate() {
            let is_current = index == self.view;
            let name = view
                .tab(scene)
                .or_else(|| is_current.then(|| view.name().into()));
            tabs.extend(name.map(|name| surface.tab(&name, is_current)));
        }
        tabs
    }
}

impl Component for DataScreen {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let columns = context.table().columns().len();
        let cursor = &mut self.cursor;
        let announcing = |effect: Effect| Ok(effect.then(Action::AnnounceRoles));
        match action {
            Action::Select(index) => self.select(index),
            Action::Step(step) => self.step(step, context),

            Action::MoveColumn(step) => cursor.column = moved(cursor.column, step, columns),
            Action::MovePair(step) => {
                cursor.column = pairs::moved(cursor.column, step, cursor, context);
            }
            Action::MovePartner(step) => {
                cursor.partner = pairs::moved(cursor.partner, step, cursor, context);
            }
            Action::MoveClosest(step) => pairs::move_along_closest(step, cursor, context),
            Action::MoveRow(step) => cursor.move_row(step),
            Action::MoveOddity(step) => {
                let count = oddities::found(context).map_or(0, |all| all.len());
                cursor.oddity = moved(clamped(cursor.oddity, count), step, count);
            }
            Action::ToggleRange => cursor.toggle_range(),
            Action::ShowOddity => return self.show_oddity(context),

            Action::Zoom(step) => return self.plots.zoom(step),
            Action::Pan(step) => return self.plots.pan(step),
            Action::AskRange => return self.plots.ask_range(),
            Action::SetRange(range) => return self.plots.show(range),
            Action::ResetWindow => self.plots.reset(),
            Action::ToggleWidePlot => self.is_plot_wide = !self.is_plot_wide,

            Action::Assign(role) => {
                return announcing(roles::assign(role, cursor.column, context)?);
            }
            Action::TakePair => {
                let assign = Action::Assign(Assignment::InputOf(cursor.partner));
                return Ok(Effect::from(assign).then(Action::Select(0)));
            }
            Action::ToggleGroup => return roles::toggle_group(cursor.column, context),
            Action::ToggleLogX => return announcing(context.edit(|now| now.log_x = !now.log_x)),
            Action::ToggleLogY => return announcing(context.edit(|now| now.log_y = !now.log_y)),
            Action::AnnounceRoles => {
                let brief = &context.document.selection().brief;
                return Ok(Effect::say(format!("Now {brief}")));
            }

            Action::Sort => return Ok(rows::sort(cursor, context)),
            Action::Sorted(order, revision) => {
                if revision == context.document.data_revision() {
                    cursor.sort(Some(order), &context.document.selection().subset);
                    self.show(&Rows);
                }
            }
            Action::AskRow => return Ok(rows::ask_row(context)),
            Action::ShowRow(row) => return self.show_cell(row, self.cursor.column, context),
            Action::AskText => return Ok(rows::ask_text()),
            Action::Find(text) => {
                self.sought = text;
                return Ok(self.find(0, 1, context));
            }
            Action::FindAgain(_) if self.sought.is_empty() => return Ok(rows::ask_text()),
            Action::FindAgain(step) => return Ok(self.find(1, step, context)),
            Action::ShowCell { row, column } => return self.show_cell(row, column, context),

            Action::AskFilter => return Ok(rows::ask_filter(context)),
            Action::Filter(condition) => return rows::filter(condition, context),
            Action::ToggleExcluded => {
                let marked = Vec::from_iter(cursor.marked_rows());
                cursor.anchor = None;
                return Ok(rows::toggle_excluded(&marked, context));
            }
            Action::Exclude(excluded) => return Ok(rows::exclude(&excluded, context)),
            Action::RestoreAll => return Ok(rows::restore_all(context)),

            Action::AskComputed => return Ok(computed::ask(cursor.column, context)),
            Action::Describe => return Ok(statistics::describe(context)),
            Action::ChangeReading(setting) => return reading::shortcut(setting, context),
            Action::OpenReading => return Ok(reading::menu(context)),
            Action::AskReading(option) => return Ok(reading::ask(option, context)),
            Action::SetReading(option, value) => return reading::set(option, &value, context),
            Action::FitGroups => return Ok(batches::of_groups(Some(cursor.column), context)?),
            Action::AskOutputs => return Ok(outputs::ask_outputs(context)),
            Action::SetOutputs(text) => return announcing(outputs::set_outputs(text, context)),
        }
        Ok(Effect::Nothing)
    }
}

impl Screen for DataScreen {
    fn keys(&self, context: &Context) -> Vec<Group> {
        let group = |bindings| Group::new(ScreenId::Data.name(), bindings);
        let mut groups = Vec::new();
        for (index, view) in VIEWS.iter().enumerate() {
            let is_current = index == self.view;
            groups.push(group(view.keys()).within(view.name(), is_current, Action::Select(index)));
        }
        let scene = self.scene(context);
        let offered = VIEWS
            .iter()
            .enumerate()
            .filter(|(_, view)| view.tab(&scene).is_some());
        let views = offered.map(|(index, view)| (view.name(), Action::Select(index).into()));
        let among_views = tabs::keys(Action::Step, views.collect());
        groups.push(group(
            among_views.into_iter().chain(keys::everywhere()).collect(),
        ));
        groups.push(group(keys::of_the_plot()).within("the plot", true, Effect::Nothing));
        groups
    }

    fn draw(&self, context: &Context, surface: &mut Surface, mut area: Rect) {
        let scene = self.scene(context);
        let view = VIEWS[self.view];
        let tabs = self.tabs(&scene, surface);
        self.plots.begin_frame();
        if self.is_plot_wide {
            surface.views(&mut area, tabs);
            return view.draw_plot(&scene, surface, area);
        }
        let width = view
            .panel_width(&scene, area.width)
            .max(tabs.width() as u16 + 1);
        if width < area.width {
            let [panel, plot] = surface.divide(area, width);
            view.draw_plot(&scene, surface, plot);
            area = panel;
        }
        surface.views(&mut area, tabs);
        view.draw_panel(&scene, surface, area);
    }

    fn status(&self, context: &Context) -> String {
        let scene = self.scene(context);
        if let Some(status) = VIEWS[self.view].status(&scene) {
            return status;
        }
        if let Err(error) = context.data() {
            return error_text(&error);
        }
        account(&scene)
    }
}

/// Such as `18 of 21 rows where x > 1 · comma, UTF-8`, and then the first oddity.
fn account(scene: &Scene) -> String {
    let table = scene.context.table();
    let mut text = format!("{} · {}", scene.rows_in_brief(), table.origin().summary());
    if let Some(oddity) = scene.oddities.iter().flatten().next() {
        text += &format!(
            " · ! {}: {}",
            oddities::place(oddity, table),
            oddity.message
        );
    }
    text
}
