//! Which columns are x, y, the error bars and the group.

use crate::study::Roles;
use crate::study::{COLUMN_CATEGORY, Settings};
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
    ToggleXErrors,
}

/// The letter beside a column, when `group` is the column of the groups.
pub fn role_letter(context: &Context, column: usize, group: Option<usize>) -> &'static str {
    match context.document.roles() {
        Some(roles) if roles.outputs().contains(&column) => "y",
        Some(roles) if roles.yerr == Some(column) => "e",
        Some(roles) if roles.xerr == Some(column) => "h",
        Some(roles) if roles.trials == Some(column) => "n",
        Some(roles) if roles.x.contains(&column) || roles.text_x.contains(&column) => "x",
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
        y: column,
        ..Roles::default()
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
        Assignment::ToggleInput if context.table().columns()[column].kind() == Kind::Text => {
            toggle_category(&mut roles, column);
        }
        Assignment::ToggleInput if roles.x == [column] => {
            return refuse("this is the only input; press x on another column to replace it");
        }
        Assignment::ToggleInput => toggle_input(&mut roles, column),
        Assignment::ToggleXErrors if roles.x == [column] => {
            return refuse("this column is x; press Ctrl-E on the column of its errors");
        }
        Assignment::ToggleXErrors => {
            toggle_x_errors(&mut roles, column, measured_before(context, column));
        }
        Assignment::ToggleErrors => {
            toggle_errors(&mut roles, column, measured_before(context, column));
        }
    }
    if !matches!(assignment, Assignment::ToggleXErrors) {
        roles
            .xerr
            .take_if(|xerr| *xerr == column || roles.x.len() != 1);
    }
    if roles.x.contains(&roles.y) || [roles.yerr, roles.xerr].contains(&Some(roles.y)) {
        return refuse("this column is y; press y on another column first");
    }
    let name = |index: usize| context.table().columns()[index].name().to_owned();
    Ok(context.edit(|settings| {
        let study = context.document.study();
        study.name_roles(settings, &roles);
        let is_spent = |group: &mut String| match study.group_column() {
            Some(group) => {
                roles.group != Some(group) || roles.x.contains(&group) || roles.y == group
            }
            None => group == COLUMN_CATEGORY && !roles.is_wide(),
        };
        settings.group.take_if(is_spent);
        settings.yerr = roles.yerr.map(name);
        settings.xerr = roles.xerr.map(name);
        if before.is_none_or(|before| before.x != roles.x || before.text_x != roles.text_x) {
            settings.added.clear();
        }
    }))
}

/// Sets the rows apart by the labels of `column`, or ends that.
pub fn toggle_group(column: usize, context: &Context) -> Response {
    if context.document.study().group_column() == Some(column) {
        return Ok(context
            .edit(|settings| regroup(settings, None, context))
            .then_say("No groups"));
    }
    if let Some(roles) = context.document.roles()
        && (roles.x == [column] || roles.outputs().contains(&column))
    {
        return refuse("this column is x or y; give that role to another column first");
    }
    let column = &context.table().columns()[column];
    let name = column.name();
    let Some(levels) = column.levels(MOST_GROUPS).filter(Levels::are_groups) else {
        return refuse(format!(
            "{name} has too many different values to make groups; press g on a column of labels"
        ));
    };
    let groups = counted(levels.all().len(), "group");
    let edit = context.edit(|settings| regroup(settings, Some(name), context));
    Ok(edit.then_say(format!("{groups} by {name}; g again ends them")))
}

/// The other roles stay as they are. A what-if row has no label for the new groups.
fn regroup(settings: &mut Settings, group: Option<&str>, context: &Context) {
    if let Some(roles) = context.document.roles() {
        context.document.study().name_roles(settings, roles);
    }
    settings.group = group.map(String::from);
    settings.added.clear();
}

fn toggle_category(roles: &mut Roles, column: usize) {
    let was_input = roles.categories().contains(&column);
    roles.group.take_if(|group| *group == column);
    roles.text_x.retain(|input| *input != column);
    roles.text_x.extend((!was_input).then_some(column));
}

/// On y, it swaps the two.
fn make_input(roles: &mut Roles, column: usize) {
    if roles.y == column {
        roles.y = roles.x.last().copied().unwrap_or(column);
    }
    roles.yerr.take_if(|yerr| *yerr == column);
    roles.more_y.retain(|output| *output != column);
    roles.text_x.clear();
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
    roles.more_y.clear();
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

fn toggle_x_errors(roles: &mut Roles, column: usize, measured: Option<usize>) {
    if roles.y == column {
        roles.y = measured.unwrap_or(column);
    }
    roles.x.retain(|input| ![column, roles.y].contains(input));
    roles.yerr.take_if(|yerr| [column, roles.y].contains(yerr));
    roles.xerr = (roles.xerr != Some(column)).then_some(column);
}
