//! The Table view: a row for each group of the fit, or for each fit of a batch.

use super::fits;
use crate::numerics::fit::GroupValue;
use crate::plot::Ink;
use crate::report::{shown_group_interval, shown_group_value};
use crate::study::{Label, Tabulated, Tabulation};
use crate::text::rounded;
use crate::tui::bindings::{Binding, LEFT_RIGHT, PAGES, UP_DOWN, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Batched, Effect, Response};
use crate::tui::list::{clamped, moved, scrolled};
use crate::tui::navigation::Sight;
use crate::tui::pictures::ready;
use crate::tui::screens::results::groups::{self, has_groups};
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::{Surface, fitted};
use crate::tui::wording::{error_text, warning_text};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use std::cmp::Ordering;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

pub const ENTRY: Entry = Entry::of::<TableView>("Table", Frame::None)
    .showing(&[Sight::Table])
    .offered_if(|context| context.batch.is_some() || has_groups(context));

const PAGE: isize = 12;
const WIDEST_COLUMN: usize = 24;
/// Below the table, for the highlighted cell's interval and the row's warnings.
const NOTE_ROWS: u16 = 3;

#[derive(Default)]
struct TableView {
    /// The highlighted place in the order that is shown.
    place: usize,
    column: usize,
    /// The column, and whether it falls.
    sorted_by: Option<(usize, bool)>,
}

#[derive(Clone)]
enum Action {
    MoveRow(isize),
    MoveColumn(isize),
    Sort,
    Open,
}

impl effect::Action for Action {}

/// What a column of the table shows.
enum Column<'a> {
    Label,
    Value(&'a str),
    Rows,
    ResidualSd,
}

impl Column<'_> {
    /// What differs from row to row comes first. Values that were given are left out.
    fn all(tabulation: &Tabulation) -> Vec<Column<'_>> {
        let values =
            |name: &str| Vec::from_iter(tabulation.rows.iter().filter_map(|row| row.value(name)));
        let mut names = tabulation.names();
        names.retain(|name| !values(name).iter().all(|value| value.is_fixed));
        names.sort_by_key(|name| values(name).iter().all(|value| value.is_shared));
        let values = names.into_iter().map(Column::Value);
        [Column::Label]
            .into_iter()
            .chain(values)
            .chain([Column::Rows, Column::ResidualSd])
            .collect()
    }

    /// A formula's parameter goes by the name that the formula gives it.
    fn heading(&self) -> &str {
        match self {
            Self::Label => "group",
            Self::Value(name) => name
                .trim_start_matches("curve.")
                .trim_start_matches("mean."),
            Self::Rows => "rows",
            Self::ResidualSd => "residual sd",
        }
    }

    fn value<'a>(&self, row: &'a Tabulated) -> Option<&'a GroupValue> {
        match self {
            Self::Value(name) => row.value(name),
            Self::Label | Self::Rows | Self::ResidualSd => None,
        }
    }

    fn number(&self, row: &Tabulated) -> Option<f64> {
        let summary = row.summary.as_ref().ok()?;
        match self {
            Self::Label => None,
            Self::Value(_) => self.value(row)?.value,
            Self::Rows => Some(summary.rows as f64),
            Self::ResidualSd => Some(summary.residual_sd).filter(|sd| !sd.is_nan()),
        }
    }

    fn cell(&self, row: &Tabulated) -> String {
        match (self, self.number(row)) {
            (Self::Label, _) => row.label.name().into(),
            (Self::Value(_), _) => self.value(row).map(shown_group_value).unwrap_or_default(),
            (Self::Rows, Some(count)) => count.to_string(),
            (_, number) => number.map(|it| rounded(it, 3)).unwrap_or_default(),
        }
    }

    /// Rows with no value come last, either way.
    fn compare(&self, rows: [&Tabulated; 2], falls: bool) -> Ordering {
        let directed = |order: Ordering| if falls { order.reverse() } else { order };
        match (self, rows.map(|row| self.number(row))) {
            (Self::Label, _) => directed(rows[0].label.name().cmp(rows[1].label.name())),
            (_, [Some(a), Some(b)]) => directed(a.total_cmp(&b)),
            (_, [a, b]) => b.is_some().cmp(&a.is_some()),
        }
    }
}

impl TableView {
    /// The indices of the rows.
    fn order(&self, tabulation: &Tabulation) -> Vec<usize> {
        let rows = &tabulation.rows;
        let mut order = Vec::from_iter(0..rows.len());
        if let Some((column, falls)) = self.sorted_by
            && let Some(column) = Column::all(tabulation).get(column)
        {
            order.sort_by(|&a, &b| column.compare([&rows[a], &rows[b]], falls));
        }
        order
    }

    fn act(&mut self, action: Action, tabulation: &Tabulation) -> Option<usize> {
        match action {
            Action::MoveRow(step) => self.place = moved(self.place, step, tabulation.rows.len()),
            Action::MoveColumn(step) => {
                self.column = moved(self.column, step, Column::all(tabulation).len());
            }
            Action::Sort => {
                self.place = 0;
                self.sorted_by = match self.sorted_by {
                    Some((column, false)) if column == self.column => Some((column, true)),
                    Some((column, true)) if column == self.column => None,
                    _ => Some((self.column, false)),
                };
            }
            Action::Open => {
                let order = self.order(tabulation);
                return order.get(clamped(self.place, order.len())).copied();
            }
        }
        None
    }

    fn draw_table(&self, tabulation: &Tabulation, surface: &mut Surface, area: Rect) {
        let columns = Column::all(tabulation);
        let order = self.order(tabulation);
        let place = clamped(self.place, order.len());
        let highlighted = clamped(self.column, columns.len());
        let mut table = Rect {
            height: area.height.saturating_sub(NOTE_ROWS),
            ..area
        };
        let in_sight = scrolled(place, order.len(), table.height.saturating_sub(1));
        let rows = Vec::from_iter(
            order[in_sight.clone()]
                .iter()
                .map(|&index| &tabulation.rows[index]),
        );

        let width = |column: &Column| {
            let cells = rows.iter().map(|row| column.cell(row).width());
            cells
                .fold(column.heading().width() + 1, usize::max)
                .min(WIDEST_COLUMN)
                + 2
        };
        let widths = Vec::from_iter(columns.iter().map(width));
        let shown = columns_in_sight(
            &widths,
            highlighted,
            usize::from(area.width).saturating_sub(4),
        );
        let heading = |&index: &usize| {
            let arrow = match self.sorted_by {
                Some((column, falls)) if column == index => {
                    if falls {
                        "↓"
                    } else {
                        "↑"
                    }
                }
                _ => "",
            };
            let text = fitted(
                &format!("{}{arrow}", columns[index].heading()),
                widths[index],
            );
            if index == highlighted {
                surface.inked(Ink::Accent, text).bold()
            } else {
                surface.faint(text)
            }
        };
        let mut headings = vec![Span::raw("  ")];
        headings.extend(shown.iter().map(heading));
        headings.extend((shown.last() != Some(&(columns.len() - 1))).then(|| surface.faint("→")));
        surface.item(&mut table, false, headings);
        for (row, index) in rows.iter().zip(in_sight) {
            let has_own_warnings = !row.warnings.is_empty() && !tabulation.is_of_one_fit();
            let is_troubled = row.summary.is_err() || has_own_warnings;
            let mut spans = vec![surface.inked(Ink::Alert, if is_troubled { "! " } else { "  " })];
            spans.extend(
                shown
                    .iter()
                    .map(|&it| Span::raw(fitted(&columns[it].cell(row), widths[it]))),
            );
            spans.extend(
                row.summary
                    .is_err()
                    .then(|| surface.inked(Ink::Alert, "failed")),
            );
            surface.item(&mut table, index == place, spans);
        }

        let notes = Rect {
            y: table.y,
            height: area.bottom() - table.y,
            ..area
        };
        if let Some(&index) = order.get(place) {
            draw_notes(
                &tabulation.rows[index],
                &columns[highlighted],
                surface,
                notes,
            );
        }
    }
}

/// The first, and as many about the highlighted one as fit.
fn columns_in_sight(widths: &[usize], highlighted: usize, room: usize) -> Vec<usize> {
    let fits =
        |first: usize, last: usize| widths[0] + widths[first..=last].iter().sum::<usize>() <= room;
    let highlighted = highlighted.max(1);
    let first = (1..highlighted)
        .find(|&first| fits(first, highlighted))
        .unwrap_or(highlighted);
    let last = (highlighted..widths.len())
        .take_while(|&last| fits(first, last))
        .last();
    [0].into_iter()
        .chain(first..=last.unwrap_or(highlighted))
        .collect()
}

fn draw_notes(row: &Tabulated, column: &Column, surface: &mut Surface, mut area: Rect) {
    let interval = column.value(row).and_then(shown_group_interval);
    let interval = interval.map(|it| {
        format!(
            "{} of {}: 95% interval {it}",
            column.heading(),
            row.label.name()
        )
    });
    surface.line(&mut area, surface.faint(interval.unwrap_or_default()));
    let failure = row.summary.as_ref().err().map(error_text);
    for text in failure
        .into_iter()
        .chain(row.warnings.iter().map(warning_text))
    {
        surface.paragraph(&mut area, Ink::Alert, &format!("! {text}"));
    }
}

impl Component for TableView {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        if let Some(batch) = &context.batch {
            let opened = self.act(action, &batch.tabulation);
            return Ok(opened.map_or(Effect::Nothing, |row| {
                Effect::Show(Sight::Fits).then(fits::Action::Choose(batch.tabulation.rows[row].fit))
            }));
        }
        let fit = context.fit()?;
        let tabulation = Tabulation::of_fit(&Label::of_file(""), fit);
        let opened = self
            .act(action, &tabulation)
            .map(|row| &tabulation.rows[row].summary);
        Ok(match (opened, fit.main_category()) {
            (Some(Ok(summary)), Some(category)) => Effect::Show(Sight::Curve)
                .then(groups::Action::Choose(category, Some(summary.group))),
            _ => Effect::Nothing,
        })
    }
}

impl View for TableView {
    fn keys(&self) -> Vec<Binding> {
        vec![
            key("Enter", "Show the highlighted group's fit", Action::Open).hint("open"),
            pair(UP_DOWN, "Highlight a group", Action::MoveRow),
            pair(PAGES, "Move by a page", |step| Action::MoveRow(step * PAGE)),
            pair(
                LEFT_RIGHT,
                "Highlight a value, and read its interval",
                Action::MoveColumn,
            )
            .hint("value"),
            key(
                "s",
                "Sort by this value: up, down, as in the file",
                Action::Sort,
            )
            .hint("sort"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let latest = scene.compute("table", &[], |fit, _| {
            Ok(Tabulation::of_fit(&Label::of_file(""), fit))
        });
        if let Some(tabulation) = ready(surface, area, latest) {
            self.draw_table(&tabulation, surface, area);
        }
    }

    fn draw_batch(
        &self,
        batch: &Arc<Batched>,
        _: &Context,
        surface: &mut Surface,
        area: Rect,
    ) -> bool {
        self.draw_table(&batch.tabulation, surface, area);
        true
    }
}
