//! The Data screen's state, its answer to each action, and its layout.

use super::action::Action;
use super::cursor::{Cursor, Focus};
use super::roles::{self, overlooked_errors};
use super::{columns, computed, grid, keys, reading, rows, scatter};
use crate::numerics::data::Data;
use crate::table::Table;
use crate::text::{counted, grouped};
use crate::tui::batches;
use crate::tui::bindings::Group;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{Effect, Response};
use crate::tui::list::clamped;
use crate::tui::screens::screen::Screen;
use crate::tui::widgets::Surface;
use crate::tui::wording::error_text;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

const LEAST_NAME_WIDTH: usize = 8;

#[derive(Default)]
pub struct DataScreen {
    cursor: Cursor,
    /// The text that was last looked for.
    sought: String,
}

impl DataScreen {
    /// Starts on a column that needs a role, or else on x, so that the first picture is of y against x.
    pub fn new(context: &Context) -> Self {
        let first_input = || context.document.roles()?.x.first().copied();
        let mut screen = Self::default();
        screen.cursor.column = overlooked_errors(context).or_else(first_input).unwrap_or(0);
        screen
    }

    /// Keeps what still applies when the table is another.
    pub fn adapt(&mut self, table: &Table) {
        self.cursor.adapt(table);
    }

    /// From `skip` rows after the highlighted one.
    fn find(&self, skip: usize, context: &Context) -> Effect {
        let from = self.cursor.row_at(self.cursor.position) + skip;
        rows::find(&self.sought, from, context)
    }

    fn left_width(&self, table: &Table, width: u16) -> u16 {
        if self.cursor.focus == Focus::Rows {
            return grid::wanted_width(table).clamp(width / 3, width * 2 / 3);
        }
        let names = table.columns().iter().map(|column| column.name().width());
        let names = names
            .fold(LEAST_NAME_WIDTH, usize::max)
            .min(grid::WIDEST_CELL);
        let wanted = names as u16 + columns::WIDTH_BESIDE_NAME + 1;
        wanted.max(width / 3).min(width * 11 / 20)
    }

    fn hint_at_errors(&self, column: usize, table: &Table) -> String {
        let is_on_it = self.cursor.focus == Focus::Columns && self.cursor.column == column;
        let keys = if is_on_it { "e" } else { "e on its column" };
        let name = table.columns()[column].name();
        format!("{name} is taken as y; {keys} makes it the error bars")
    }
}

impl Component for DataScreen {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let table = context.table();
        let cursor = &mut self.cursor;
        let announcing = |effect: Effect| Ok(effect.then(Action::AnnounceRoles));
        match action {
            Action::Focus(focus) => cursor.focus = focus,
            Action::MoveColumn(step) => cursor.move_column(step, table),
            Action::MoveRow(step) => cursor.move_row(step, table),
            Action::ToggleRange => cursor.toggle_range(),

            Action::Assign(role) => {
                return announcing(roles::assign(role, cursor.column, context)?);
            }
            Action::ToggleLogX => return announcing(context.edit(|now| now.log_x = !now.log_x)),
            Action::ToggleLogY => return announcing(context.edit(|now| now.log_y = !now.log_y)),
            Action::AnnounceRoles => {
                let brief = &context.document.selection().brief;
                return Ok(Effect::say(format!("Now {brief}")));
            }

            Action::Sort => return Ok(rows::sort(cursor, context)),
            Action::Sorted(order, revision) => {
                if revision == context.document.data_revision() {
                    cursor.show_sorted(order);
                }
            }
            Action::AskRow => return Ok(rows::ask_row(context)),
            Action::ShowRow(row) => cursor.show_row(row, table),
            Action::AskText => return Ok(rows::ask_text()),
            Action::Find(text) => {
                self.sought = text;
                return Ok(self.find(0, context));
            }
            Action::FindNext if self.sought.is_empty() => return Ok(rows::ask_text()),
            Action::FindNext => return Ok(self.find(1, context)),
            Action::ShowCell { row, column } => {
                cursor.column = clamped(column, table.columns().len());
                cursor.show_row(row, table);
            }

            Action::AskFilter => return Ok(rows::ask_filter(context)),
            Action::Filter(condition) => return Ok(rows::filter(condition, context)),
            Action::ToggleExcluded => {
                let marked = Vec::from_iter(cursor.marked_rows());
                cursor.anchor = None;
                return Ok(rows::toggle_excluded(&marked, context));
            }
            Action::Exclude(excluded) => return Ok(rows::exclude(&excluded, context)),
            Action::RestoreAll => return Ok(rows::restore_all(context)),

            Action::AskComputed => return Ok(computed::ask(cursor.column, context)),
            Action::Describe => return Ok(reading::describe(context)),
            Action::OpenReading => return Ok(reading::menu(context)),
            Action::AskReading(option) => return Ok(reading::ask(option, context)),
            Action::SetReading(option, value) => return reading::set(option, &value, context),
            Action::FitGroups => return Ok(batches::of_groups(cursor.column, context)),
        }
        Ok(Effect::Nothing)
    }
}

impl Screen for DataScreen {
    fn keys(&self, _: &Context) -> Vec<Group> {
        keys::groups(self.cursor.focus)
    }

    fn draw(&self, context: &Context, surface: &mut Surface, area: Rect) {
        let table = context.table();
        let cursor = &self.cursor;
        let [mut left, right] = surface.divide(area, self.left_width(table, area.width));
        if cursor.focus == Focus::Columns {
            columns::draw_list(cursor.column, context, surface, &mut left);
            columns::draw_statistics(&table.columns()[cursor.column], surface, &mut left);
        }
        grid::draw(cursor, context, surface, left);
        scatter::draw(cursor, context, surface, right);
    }

    fn status(&self, context: &Context) -> String {
        let data = match context.data() {
            Ok(data) => data,
            Err(error) => return error_text(&error),
        };
        if self.cursor.anchor.is_some() {
            let marked = counted(self.cursor.marked().count(), "row");
            return format!("{marked} marked: move to extend, d to exclude");
        }
        match overlooked_errors(context) {
            Some(column) => self.hint_at_errors(column, context.table()),
            None => rows_in_brief(data, context),
        }
    }
}

/// Such as `18 of 21 rows where x > 1 · comma, UTF-8`.
fn rows_in_brief(data: &Data, context: &Context) -> String {
    let table = context.table();
    let settings = context.settings();
    let mut text = counted(table.rows(), "row");
    let used = data.len().saturating_sub(settings.added.len());
    if used < table.rows() {
        text = format!("{} of {text}", grouped(used));
    }
    if let Some(condition) = &settings.condition {
        text += &format!(" where {condition}");
    }
    format!("{text} · {}", table.origin().summary())
}
