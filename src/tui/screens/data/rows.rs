//! Sorting, finding and leaving out rows.

use super::Focus;
use crate::text::{counted, grouped};
use crate::tui::app::App;
use crate::tui::widgets::Prompt;
use crate::{Error, Result};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

pub struct Order {
    pub column: usize,
    pub direction: Direction,
    pub rows: Vec<u32>,
}

pub fn sort(app: &mut App) -> Result<()> {
    let (column, table) = (app.data_screen.column, app.study().table.clone());
    let direction = match app
        .data_screen
        .order
        .take_if(|order| order.column == column)
        .map(|order| order.direction)
    {
        None => Direction::Up,
        Some(Direction::Up) => Direction::Down,
        Some(Direction::Down) => return app.say("In the file's order"),
    };
    let work = move |_: &_| {
        Ok((
            table.sorted_rows(column, direction == Direction::Down),
            table,
        ))
    };
    app.run_aside("Sorting", work, move |app, (rows, table)| {
        if Arc::ptr_eq(&table, &app.study().table) {
            let state = &mut app.data_screen;
            (state.order, state.place, state.anchor) = (
                Some(Order {
                    column,
                    direction,
                    rows,
                }),
                0,
                None,
            );
            state.focus = Focus::Rows;
        }
        Ok(())
    });
    Ok(())
}

fn show_row(app: &mut App, row: usize) {
    let state = &mut app.data_screen;
    let sorted = state
        .order
        .as_ref()
        .and_then(|order| order.rows.iter().position(|each| *each as usize == row));
    (state.place, state.focus) = (sorted.unwrap_or(row), Focus::Rows);
}

pub fn go_to(app: &mut App) -> Result<()> {
    let rows = app.study().table.rows();
    let prompt = Prompt::new(
        "Go to row",
        format!("1 to {}", grouped(rows)),
        move |app, text| {
            let row = text
                .replace(',', "")
                .parse()
                .ok()
                .filter(|row| (1..=rows).contains(row));
            let row: usize = row.ok_or_else(|| {
                Error::usage(format!("give a number from 1 to {}", grouped(rows)))
            })?;
            show_row(app, row.min(app.study().table.rows()) - 1);
            Ok(())
        },
    );
    prompt.open(app)
}

pub fn find(app: &mut App) -> Result<()> {
    let prompt = Prompt::new(
        "Find",
        "part of a cell, in any case; n then finds the next",
        |app, text| {
            app.data_screen.sought = text.to_owned();
            seek(app, 0)
        },
    );
    prompt.open(app)
}

pub fn find_next(app: &mut App) -> Result<()> {
    if app.data_screen.sought.is_empty() {
        find(app)
    } else {
        seek(app, 1)
    }
}

fn seek(app: &mut App, skip: usize) -> Result<()> {
    let (table, sought) = (app.study().table.clone(), app.data_screen.sought.clone());
    let from = app.data_screen.row_at(app.data_screen.place) + skip;
    let work = move |_: &_| {
        table
            .find_cell(&sought, from)
            .ok_or_else(|| Error::failed(format!("no cell holds '{sought}'")))
    };
    app.run_aside("Finding", work, |app, (row, column)| {
        let table = app.study().table.clone();
        if row < table.rows() && column < table.columns().len() {
            app.data_screen.column = column;
            show_row(app, row);
        }
        Ok(())
    });
    Ok(())
}

pub fn filter(app: &mut App) -> Result<()> {
    let hint = "such as: temp > 20 and site == 'north'. Empty keeps every row";
    let prompt = Prompt::new("Keep the rows where", hint, |app, text| {
        app.change(|settings| settings.condition = (!text.is_empty()).then(|| text.to_owned()))
    });
    prompt
        .holding(app.study().settings.condition.clone().unwrap_or_default())
        .open(app)
}

pub fn toggle_range(app: &mut App) -> Result<()> {
    let state = &mut app.data_screen;
    state.anchor = state.anchor.xor(Some(state.place));
    Ok(())
}

pub fn toggle_excluded(app: &mut App) -> Result<()> {
    let state = &app.data_screen;
    let rows: Vec<usize> = state.marked().map(|place| state.row_at(place)).collect();
    app.data_screen.anchor = None;
    if !rows.iter().all(|row| {
        app.study()
            .settings
            .excluded
            .contains(&app.study().table.line_of(*row))
    }) {
        return exclude(app, &rows);
    }
    let lines = lines_of(app, &rows);
    app.change(|settings| settings.excluded = &settings.excluded - &lines)?;
    app.say(format!("Restored {}", counted(rows.len(), "row")))
}

fn lines_of(app: &App, rows: &[usize]) -> BTreeSet<usize> {
    rows.iter()
        .map(|row| app.study().table.line_of(*row))
        .collect()
}

/// Leaves these rows of the table out of the fit.
pub fn exclude(app: &mut App, rows: &[usize]) -> Result<()> {
    let lines = lines_of(app, rows);
    let place = match Vec::from_iter(lines.iter().map(usize::to_string)).as_slice() {
        [line] => format!("line {line}"),
        [first, _, _, _, _, .., last] => format!("lines between {first} and {last}"),
        few => format!("lines {}", few.join(", ")),
    };
    app.change(|settings| settings.excluded.extend(lines))?;
    app.say(format!(
        "Excluded {}, on {place} of the file; u undoes it",
        counted(rows.len(), "row")
    ))
}

pub fn restore_all(app: &mut App) -> Result<()> {
    let count = app.study().settings.excluded.len();
    app.change(|settings| settings.excluded.clear())?;
    app.say(format!("Restored {}", counted(count, "row")))
}
