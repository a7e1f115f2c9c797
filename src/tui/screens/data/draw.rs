//! The columns, their statistics, the rows and the scatter plot.

use super::Focus;
use super::rows::Direction;
use crate::plot::{Figure, Ink, Mark, Point, Shape};
use crate::report::describe::histogram;
use crate::report::figure::{MOST_BARS, axis};
use crate::table::{Column, Kind, Table};
use crate::text::{counted, duration, grouped, iso_time, rounded};
use crate::tui::app::App;
use crate::tui::memo::Latest;
use crate::tui::screens::{notice, ready};
use crate::tui::widgets::{Surface, fitted, scrolled};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

const WIDEST_CELL: usize = 24;

pub fn status(app: &App) -> String {
    let (table, settings) = (&app.study().table, &app.study().settings);
    let data = match app.data() {
        Ok(data) => data,
        Err(error) => return error.to_string(),
    };
    if app.data_screen.anchor.is_some() {
        return format!(
            "{} marked: move to extend, d to exclude",
            counted(app.data_screen.marked().count(), "row")
        );
    }
    if let Some(column) = super::overlooked_errors(app) {
        let keys = if super::on(app, Focus::Columns) && app.data_screen.column == column {
            "e"
        } else {
            "e on its column"
        };
        return format!(
            "{} is taken as y; {keys} makes it the error bars",
            table.columns()[column].name()
        );
    }
    let used = data.len().saturating_sub(settings.added.len());
    let part = if used < table.rows() {
        format!("{} of ", grouped(used))
    } else {
        String::new()
    };
    let condition = settings
        .condition
        .as_ref()
        .map(|condition| format!(" where {condition}"))
        .unwrap_or_default();
    format!(
        "{part}{}{condition} · {}",
        counted(table.rows(), "row"),
        table.reading().summary()
    )
}

pub fn screen(app: &App, surface: &mut Surface, area: Rect) {
    let width = match app.data_screen.focus {
        Focus::Columns => {
            let names = app
                .study()
                .table
                .columns()
                .iter()
                .map(|column| column.name().width())
                .max()
                .unwrap_or(0);
            (names.clamp(8, WIDEST_CELL) as u16 + 30)
                .max(area.width / 3)
                .min(area.width * 11 / 20)
        }
        Focus::Rows => table_width(&app.study().table).clamp(area.width / 3, area.width * 2 / 3),
    };
    let [mut left, right] = surface.divide(area, width);
    if app.data_screen.focus == Focus::Columns {
        draw_columns(app, surface, &mut left);
        draw_statistics(app, surface, &mut left);
    }
    draw_rows(app, surface, left);
    draw_scatter(app, surface, right);
}

/// About what the rows need, judged by the first.
fn table_width(table: &Table) -> u16 {
    let widths = table
        .columns()
        .iter()
        .take(100)
        .map(|column| column_width(column, [0]) + 2);
    (widths.sum::<usize>() + table.rows().to_string().len() + 6) as u16
}

fn column_width(column: &Column, rows: impl IntoIterator<Item = usize>) -> usize {
    let cells = rows.into_iter().map(|row| column.cell(row).width());
    cells
        .fold(column.name().width() + 1, usize::max)
        .clamp(5, WIDEST_CELL)
}

fn role(app: &App, column: usize) -> &'static str {
    match app.roles() {
        Some(roles) if roles.y == column => "y",
        Some(roles) if roles.yerr == Some(column) => "e",
        Some(roles) if roles.x.contains(&column) => "x",
        _ => " ",
    }
}

fn kind(column: &Column) -> &'static str {
    match column.kind() {
        Kind::Number => "number",
        Kind::Datetime => "date",
        Kind::Text => "text",
        Kind::Empty => "empty",
    }
}

fn draw_columns(app: &App, surface: &mut Surface, area: &mut Rect) {
    let (table, chosen) = (app.study().table.clone(), app.data_screen.column);
    let shown = scrolled(
        chosen,
        table.columns().len(),
        (area.height / 2).max(area.height.saturating_sub(12)).max(1),
    );
    let y = app.roles().map(|roles| roles.y);
    let (source, indices) = (table.clone(), shown.clone());
    let correlations = app
        .memo
        .get("correlations", (app.revisions.data, &shown), move |_| {
            let with_y = |index: usize| {
                source.columns()[index].correlation(&source.columns()[y.filter(|y| *y != index)?])
            };
            Ok(indices
                .map(|index| (index, with_y(index)))
                .collect::<std::collections::HashMap<_, _>>())
        });
    let correlations = correlations.and_then(Result::ok).unwrap_or_default();

    let names = usize::from(area.width).saturating_sub(29).max(6);
    let heading = match table.columns().len() {
        all if all > shown.len() => format!("column {} of {all}", chosen + 1),
        _ => "column".into(),
    };
    surface.line(
        area,
        surface.faint(format!(
            "    {} kind   spread     r(y)",
            fitted(&heading, names)
        )),
    );
    for index in shown {
        let column = &table.columns()[index];
        let correlation = correlations
            .get(&index)
            .copied()
            .flatten()
            .map(|r| format!("{r:+.2}"))
            .unwrap_or_default();
        let spans = vec![
            surface.inked(Ink::Mean, role(app, index)).bold(),
            Span::raw(format!(" {} ", fitted(column.name(), names))),
            surface.faint(fitted(kind(column), 7)),
            surface.inked(
                Ink::Series(0),
                histogram(&column.summary().histogram, app.theme.glyphs).replace('█', "▇"),
            ),
            Span::raw(format!(" {correlation}")),
        ];
        surface.item(area, index == chosen, spans);
    }
}

fn draw_statistics(app: &App, surface: &mut Surface, area: &mut Rect) {
    let column = &app.study().table.columns()[app.data_screen.column];
    let (summary, dated) = (column.summary(), column.kind() == Kind::Datetime);
    let value = |value: f64| {
        if dated {
            iso_time(value.round())
        } else {
            rounded(value, 4)
        }
    };
    let spread = |sd: f64| {
        if dated {
            duration(sd, 3)
        } else {
            rounded(sd, 3)
        }
    };
    let facts = [
        ("unit", column.unit().map(str::to_owned)),
        ("min", summary.min.map(value)),
        ("max", summary.max.map(value)),
        ("missing", Some(grouped(summary.missing))),
        ("mean", summary.mean.filter(|_| !dated).map(value)),
        ("sd", summary.sd.map(spread)),
        (
            "quartiles",
            summary
                .quartiles
                .filter(|_| !dated)
                .map(|quartiles| quartiles.map(value).join(", ")),
        ),
    ];
    surface.line(area, "");
    let mut line = ratatui::text::Line::default();
    for (name, fact) in facts
        .into_iter()
        .filter_map(|(name, fact)| Some((name, fact?)))
    {
        if line.width() + name.len() + fact.width() + 3 > usize::from(area.width) {
            surface.line(area, std::mem::take(&mut line));
        }
        line.extend([surface.faint(format!("  {name} ")), Span::raw(fact)]);
    }
    surface.line(area, line);
    surface.line(area, "");
}

fn draw_rows(app: &App, surface: &mut Surface, mut area: Rect) {
    let (table, state) = (&app.study().table, &app.data_screen);
    let places = scrolled(state.place, table.rows(), area.height.saturating_sub(1));
    let digits = table.rows().to_string().len().max(3);
    let width = |index: usize| {
        column_width(
            &table.columns()[index],
            places.clone().map(|place| state.row_at(place)),
        )
    };
    let fitting = |indices: &mut dyn Iterator<Item = usize>| {
        let mut room = usize::from(area.width).saturating_sub(digits + 2);
        // Part of a number would read as another number, so a column is shown whole or not at all.
        let whole = |(_, width): &(usize, usize)| {
            room.checked_sub(width + 2)
                .map(|left| room = left)
                .is_some()
        };
        Vec::from_iter(indices.map(|index| (index, width(index))).take_while(whole))
    };
    let first = fitting(&mut (0..=state.column).rev())
        .last()
        .map_or(state.column, |column| column.0);
    let columns = fitting(&mut (first..table.columns().len()));
    let aligned = |text: &str, (index, width): (usize, usize)| match table.columns()[index].kind() {
        Kind::Text => fitted(text, width),
        _ => {
            " ".repeat(width.saturating_sub(text.width())) + &fitted(text, width.min(text.width()))
        }
    };

    let mut heading = vec![surface.faint(format!("  {:>digits$}", "row"))];
    for &(index, width) in &columns {
        let order = state.order.as_ref().filter(|order| order.column == index);
        let arrow = order.map_or("", |order| {
            if order.direction == Direction::Up {
                "↑"
            } else {
                "↓"
            }
        });
        let name = aligned(
            &format!("{arrow}{}", table.columns()[index].name()),
            (index, width),
        );
        let ink = if index == state.column {
            Ink::Accent
        } else {
            Ink::Faint
        };
        heading.push(surface.inked(ink, format!("  {name}")));
    }
    if first + columns.len() < table.columns().len() {
        heading.push(surface.faint(" ›"));
    }
    surface.line(&mut area, heading);
    for place in places.clone() {
        let (row, focused) = (state.row_at(place), state.focus == Focus::Rows);
        let ink = if app.used_rows()[row] {
            Ink::Data
        } else {
            Ink::Faint
        };
        let mut spans = vec![surface.faint(format!("{:>digits$}", row + 1))];
        for &(index, width) in &columns {
            let cell = surface.inked(
                ink,
                aligned(&table.columns()[index].cell(row), (index, width)),
            );
            let marked = focused && index == state.column && state.marked().contains(&place);
            let gap = if index == first && !app.used_rows()[row] {
                "× "
            } else {
                "  "
            };
            spans.extend([
                surface.inked(Ink::Alert, gap),
                if marked { cell.reversed() } else { cell },
            ]);
        }
        surface.item(&mut area, focused && place == state.place, spans);
    }
}

/// The columns across and up: the highlighted one against y, or else y against its first input.
fn plotted(app: &App) -> Option<(Option<usize>, usize)> {
    let (roles, column) = (app.roles()?, app.data_screen.column);
    let has_values = matches!(
        app.study().table.columns()[column].kind(),
        Kind::Number | Kind::Datetime
    );
    let own = has_values && column != roles.y && Some(column) != roles.yerr;
    Some((
        if own {
            Some(column)
        } else {
            roles.x.first().copied()
        },
        roles.y,
    ))
}

/// With no column across, the row number.
fn point(table: &Table, (across, up): (Option<usize>, usize), row: usize) -> Point {
    let value = |column: usize| {
        table.columns()[column]
            .values()
            .get(row)
            .copied()
            .unwrap_or(f64::NAN)
    };
    [across.map_or(row as f64 + 1.0, value), value(up)]
}

fn scatter(app: &App, columns @ (across, up): (Option<usize>, usize)) -> Latest<Figure> {
    let (table, settings, used) = (
        app.study().table.clone(),
        &app.study().settings,
        app.used_rows().clone(),
    );
    let errors = app
        .roles()
        .and_then(|roles| roles.yerr)
        .filter(|_| table.rows() <= MOST_BARS);
    let log_x = settings.log_x && across.is_some_and(|across| role(app, across) == "x");
    let x = axis(&app.study().variable(across, log_x));
    let mut figure = Figure::new(x, axis(&app.study().variable(Some(up), settings.log_y)));
    app.memo
        .get("scatter", (app.revisions.data, columns), move |_| {
            let rows = |wanted: bool| {
                (0..table.rows())
                    .zip(used.iter())
                    .filter(move |row| *row.1 == wanted)
                    .map(|row| row.0)
            };
            if let Some(errors) = errors {
                let bar = |row| {
                    let ([x, y], [_, error]) = (
                        point(&table, columns, row),
                        point(&table, (None, errors), row),
                    );
                    [x, y - error, y + error]
                };
                figure.add("", Ink::Faint, Shape::Bars(rows(true).map(bar).collect()));
            }
            for (wanted, label, ink) in [(false, "left out", Ink::Alert), (true, "", Ink::Data)] {
                let points = || rows(wanted).map(|row| point(&table, columns, row));
                if points().any(|[x, y]| (x + y).is_finite()) {
                    figure.add(label, ink, Shape::points(points()));
                }
            }
            Ok(figure)
        })
}

fn draw_scatter(app: &App, surface: &mut Surface, area: Rect) {
    let Some(columns) = plotted(app) else {
        return notice(
            surface,
            area,
            Ink::Faint,
            "Nothing to plot yet: y chooses the output, and r reads the file otherwise.",
        );
    };
    let Some(figure) = ready(surface, area, scatter(app, columns)) else {
        return;
    };
    let (mut figure, state) = (Figure::clone(&figure), &app.data_screen);
    if state.focus == Focus::Rows {
        let marked = state
            .marked()
            .take(MOST_BARS)
            .map(|place| point(&app.study().table, columns, state.row_at(place)));
        figure.add(
            "",
            Ink::Accent,
            Shape::Marks(Mark::Diamond, marked.collect()),
        );
    }
    surface.figure(area, &figure);
}
