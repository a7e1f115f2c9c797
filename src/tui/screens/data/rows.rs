//! Sorting, finding and leaving out rows.

use super::action::Action;
use super::cursor::{Cursor, Direction, Order};
use crate::error::{Cause, Error};
use crate::text::{counted, grouped};
use crate::tui::context::Context;
use crate::tui::effect::{Effect, Response};
use crate::tui::list::cycled;
use crate::tui::vocabulary;
use crate::tui::widgets::Prompt;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Up, then down, then as in the file.
pub fn sort(cursor: &mut Cursor, context: &Context) -> Effect {
    let column = cursor.column;
    let direction = match cursor.direction_of(column) {
        None => Direction::Up,
        Some(Direction::Up) => Direction::Down,
        Some(Direction::Down) => {
            cursor.sort(None, &context.document.selection().subset);
            return Effect::say("In the file's order");
        }
    };
    let table = context.table().clone();
    let revision = context.document.data_revision();
    Effect::run("Sorting", move |_| {
        let order = Order {
            column,
            direction,
            rows: table.sorted_rows(column, direction == Direction::Down),
        };
        Ok(Action::Sorted(Arc::new(order), revision).into())
    })
}

pub fn ask_row(context: &Context) -> Effect {
    let rows = context.table().rows();
    let span = format!("1 to {}", grouped(rows));
    let prompt = Prompt::new("Go to row", span.clone(), move |text| {
        match text.replace(',', "").parse::<usize>() {
            Ok(number) if (1..=rows).contains(&number) => Ok(Action::ShowRow(number - 1)),
            _ => Err(Error::usage(format!("give a number from {span}"))),
        }
    });
    prompt.into()
}

pub fn ask_text() -> Effect {
    let hint = "part of a cell, in any case; then n finds the next, and N the previous";
    Prompt::new("Find", hint, |text| Ok(Action::Find(text.into()))).into()
}

/// The first listed cell that holds `sought`, from the position `from` on, by steps that go round the ends.
pub fn find(sought: &str, from: usize, step: isize, cursor: &Cursor, context: &Context) -> Effect {
    let table = context.table().clone();
    let listing = cursor.listing.clone();
    let sought = sought.to_owned();
    Effect::run("Finding", move |_| {
        let count = listing.count();
        let row = |steps: isize| listing.row_at(cycled(from, steps * step, count));
        let rows = Vec::from_iter((0..count as isize).map(row));
        match table.find_cell(&sought, &rows) {
            Some((row, column)) => Ok(Action::ShowCell { row, column }.into()),
            None => Err(Error::new(
                Cause::NoResult,
                format!("no cell holds '{sought}'"),
            )),
        }
    })
}

pub fn ask_filter(context: &Context) -> Effect {
    let hint = "such as: temp > 20 and site == 'north'. Empty keeps every row";
    Prompt::new("Keep the rows where", hint, |text| {
        Ok(Action::Filter(text.into()))
    })
    .completing(vocabulary::of_table(context))
    .holding(context.settings().condition.clone().unwrap_or_default())
    .into()
}

pub fn filter(condition: String, context: &Context) -> Response {
    let mut study = context.document.study().clone();
    study.settings.condition = Some(condition).filter(|text| !text.is_empty());
    // The document checks an edit only against a fit, and a table of text has none.
    if study.settings.condition.is_some() && context.data().is_err() {
        study.some_chosen_rows()?;
    }
    Ok(Effect::Edit(Box::new(study.settings)))
}

/// Restores the rows if all are excluded, and otherwise excludes them.
pub fn toggle_excluded(rows: &[usize], context: &Context) -> Effect {
    let lines = lines_of(rows, context);
    if !lines.is_subset(&context.settings().excluded) {
        return exclude(rows, context);
    }
    context
        .edit(|settings| settings.excluded = &settings.excluded - &lines)
        .then_say(format!("Restored {}", counted(rows.len(), "row")))
}

pub fn exclude(rows: &[usize], context: &Context) -> Effect {
    let lines = lines_of(rows, context);
    let news = format!(
        "Excluded {}, on {} of the file; u undoes it",
        counted(rows.len(), "row"),
        naming(&lines)
    );
    context
        .edit(|settings| settings.excluded.extend(lines))
        .then_say(news)
}

pub fn restore_all(context: &Context) -> Effect {
    let count = context.settings().excluded.len();
    context
        .edit(|settings| settings.excluded.clear())
        .then_say(format!("Restored {}", counted(count, "row")))
}

fn lines_of(rows: &[usize], context: &Context) -> BTreeSet<usize> {
    let table = context.table();
    rows.iter().map(|row| table.line_of(*row)).collect()
}

fn naming(lines: &BTreeSet<usize>) -> String {
    const MOST_NAMED: usize = 5;
    match Vec::from_iter(lines.iter().map(usize::to_string)).as_slice() {
        [line] => format!("line {line}"),
        [first, .., last] if lines.len() > MOST_NAMED => {
            format!("lines between {first} and {last}")
        }
        few => format!("lines {}", few.join(", ")),
    }
}
