//! Which columns are x, y and the error bars.

use crate::study::Roles;
use crate::table::{Kind, Levels};
use crate::text::counted;
use crate::tui::batches::MOST_GROUPS;
use crate::tui::context::Context;
use crate::tui::effect::{Response, refuse};

#[derive(Clone, Copy)]
pub enum Assignment {
    /// The only input.
    Input,
    Output,
    /// The row number is the only input, whichever column is highlighted.
    RowNumber,
    /// The only input, with this other column as the output.
    InputOf(usize),
    /// One more input, or one fewer.
    ToggleInput,
    ToggleErrors,
}

/// The letter beside a column, when `group` is the column of the groups.
pub fn role_letter(context: &Context, column: usize, group: Option<usize>) -> &'static str {
    match context.document.roles() {
        Some(roles) if roles.y == column => "y",
        Some(roles) if roles.yerr == Some(column) => "e",
        Some(roles) if roles.x.contains(&column) => "x",
        _ if group == Some(column) => "g",
        _ => " ",
    }
}

/// The nearest column of numbers before `column`, unless that is the only input.
fn measured_before(context: &Context, column: usize) -> Option<usize> {
    let earlier = &context.table().columns()[..column];
    let nearest = earlier
        .iter()
        .rposition(|each| each.kind() == Kind::Number)?;
    (context.document.roles()?.x != [nearest]).then_some(nearest)
}

/// Gives `column` a role, and names all the roles in the settings.
pub fn assign(assignment: Assignment, column: usize, context: &Context) -> Response {
    let before = context.document.roles();
    let mut roles = before.cloned().unwrap_or(Roles {
        x: Vec::new(),
        y: column,
        yerr: None,
    });
    match assignment {
        Assignment::Input => make_input(&mut roles, column),
        Assignment::Output => make_output(&mut roles, column),
        Assignment::RowNumber => roles.x.clear(),
        Assignment::InputOf(output) if output == column => {
            return refuse("x and y need different columns; the arrows choose a pair");
        }
        Assignment::InputOf(output) => {
            make_output(&mut roles, output);
            make_input(&mut roles, column);
        }
        Assignment::ToggleInput if roles.x == [column] => {
            return refuse("this is the only input; press x on another column to replace it");
        }
        Assignment::ToggleInput => toggle_input(&mut roles, column),
        Assignment::ToggleErrors => {
            toggle_errors(&mut roles, column, measured_before(context, column));
        }
    }
    if roles.x.contains(&roles.y) || roles.yerr == Some(roles.y) {
        return refuse("this column is y; press y on another column first");
    }
    let name = |index: usize| context.table().columns()[index].name().to_owned();
    Ok(context.edit(|settings| {
        settings.x = Some(roles.x.iter().copied().map(name).collect());
        settings.y = Some(name(roles.y));
        settings.yerr = roles.yerr.map(name);
        if before.is_none_or(|before| before.x != roles.x) {
            settings.added.clear();
        }
    }))
}

/// Sets the rows apart by the labels of `column`, or ends that.
pub fn toggle_group(column: usize, context: &Context) -> Response {
    if context.document.study().group_column() == Some(column) {
        return Ok(context
            .edit(|settings| settings.group = None)
            .then_say("No groups"));
    }
    let column = &context.table().columns()[column];
    let name = column.name();
    let Some(levels) = column.levels(MOST_GROUPS).filter(Levels::are_groups) else {
        return refuse(format!(
            "{name} has too many different values to make groups; press g on a column of labels"
        ));
    };
    let groups = counted(levels.all().len(), "group");
    let edit = context.edit(|settings| settings.group = Some(name.into()));
    Ok(edit.then_say(format!("{groups} by {name}; g again ends them")))
}

/// On y, it swaps the two.
fn make_input(roles: &mut Roles, column: usize) {
    if roles.y == column {
        roles.y = roles.x.last().copied().unwrap_or(column);
    }
    roles.yerr.take_if(|yerr| *yerr == column);
    roles.x = vec![column];
}

/// On the only input, it swaps the two.
fn make_output(roles: &mut Roles, column: usize) {
    if roles.x == [column] {
        roles.x = vec![roles.y];
    }
    roles.x.retain(|input| *input != column);
    roles.yerr.take_if(|yerr| *yerr == column);
    roles.y = column;
}

fn toggle_input(roles: &mut Roles, column: usize) {
    roles.yerr.take_if(|yerr| *yerr == column);
    if roles.x.contains(&column) {
        roles.x.retain(|input| *input != column);
    } else {
        roles.x.push(column);
    }
}

/// With the columns x, y, error, the last was only guessed to be y, which becomes `measured`.
fn toggle_errors(roles: &mut Roles, column: usize, measured: Option<usize>) {
    if roles.y == column {
        roles.y = measured.unwrap_or(column);
    }
    roles.x.retain(|input| ![column, roles.y].contains(input));
    roles.yerr = (roles.yerr != Some(column)).then_some(column);
}
