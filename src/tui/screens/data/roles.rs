//! Which columns are x, y and the error bars.

use crate::study::Roles;
use crate::table::Kind;
use crate::tui::app::App;
use crate::{Error, Result};

const ERROR_WORDS: [&str; 15] = [
    "err",
    "error",
    "errors",
    "yerr",
    "dy",
    "sd",
    "std",
    "stdev",
    "stddev",
    "se",
    "sem",
    "sigma",
    "stderr",
    "unc",
    "uncertainty",
];

/// The column that was only guessed to be y, if its name says that it holds error bars.
pub fn overlooked_errors(app: &App) -> Option<usize> {
    let roles = app
        .roles()
        .filter(|roles| roles.yerr.is_none() && app.study().settings.y.is_none())?;
    let name = app.study().table.columns()[roles.y].name().to_lowercase();
    let named = name
        .split(|symbol: char| !symbol.is_alphabetic())
        .any(|word| ERROR_WORDS.contains(&word));
    (named && measured_before(app, roles.y).is_some()).then_some(roles.y)
}

/// The nearest column of numbers before `column`, unless that is the only input.
fn measured_before(app: &App, column: usize) -> Option<usize> {
    let before = app.study().table.columns()[..column]
        .iter()
        .rposition(|column| column.kind() == Kind::Number);
    before.filter(|before| app.roles().is_some_and(|roles| roles.x != [*before]))
}

/// Applies `change` to the roles, given the highlighted column, and names them all in the settings.
fn assign(app: &mut App, change: impl FnOnce(&mut Roles, usize)) -> Result<()> {
    let (column, table) = (app.data_screen.column, app.study().table.clone());
    let mut roles = app.roles().cloned().unwrap_or(Roles {
        x: Vec::new(),
        y: column,
        yerr: None,
    });
    change(&mut roles, column);
    if roles.x.contains(&roles.y) || roles.yerr.is_some_and(|yerr| yerr == roles.y) {
        return Err(Error::usage(
            "this column is y; press y on another column first",
        ));
    }
    let name = |index: usize| table.columns()[index].name().to_owned();
    let inputs_change = app.roles().is_none_or(|before| before.x != roles.x);
    app.change(|settings| {
        settings.x = Some(roles.x.iter().copied().map(name).collect());
        (settings.y, settings.yerr) = (Some(name(roles.y)), roles.yerr.map(name));
        if inputs_change {
            settings.added.clear();
        }
    })?;
    app.say(format!("Now {}", app.roles_in_brief()))
}

pub fn set_input(app: &mut App) -> Result<()> {
    assign(app, |roles, column| {
        if roles.y == column {
            roles.y = roles.x.last().copied().unwrap_or(column);
        }
        roles.yerr.take_if(|yerr| *yerr == column);
        roles.x = vec![column];
    })
}

pub fn set_output(app: &mut App) -> Result<()> {
    assign(app, |roles, column| {
        if roles.x == [column] {
            roles.x = vec![roles.y];
        }
        roles.x.retain(|input| *input != column);
        roles.yerr.take_if(|yerr| *yerr == column);
        roles.y = column;
    })
}

pub fn toggle_input(app: &mut App) -> Result<()> {
    if app
        .roles()
        .is_some_and(|roles| roles.x == [app.data_screen.column])
    {
        return Err(Error::usage(
            "this is the only input; press x on another column to replace it",
        ));
    }
    assign(app, |roles, column| {
        roles.yerr.take_if(|yerr| *yerr == column);
        match roles.x.iter().position(|input| *input == column) {
            Some(place) => drop(roles.x.remove(place)),
            None => roles.x.push(column),
        }
    })
}

pub fn toggle_errors(app: &mut App) -> Result<()> {
    let measured = measured_before(app, app.data_screen.column);
    assign(app, |roles, column| {
        // With the columns x, y, error, the last one was only guessed to be y.
        if roles.y == column {
            roles.y = measured.unwrap_or(column);
        }
        roles.x.retain(|input| ![column, roles.y].contains(input));
        roles.yerr = (roles.yerr != Some(column)).then_some(column);
    })
}

pub fn toggle_log_x(app: &mut App) -> Result<()> {
    app.change(|settings| settings.log_x ^= true)?;
    app.say(format!("Now {}", app.roles_in_brief()))
}

pub fn toggle_log_y(app: &mut App) -> Result<()> {
    app.change(|settings| settings.log_y ^= true)?;
    app.say(format!("Now {}", app.roles_in_brief()))
}
