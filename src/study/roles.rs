//! Which columns are the inputs, y, the error bars and the group.

use super::builder::Study;
use crate::numerics::model::is_of_single_trials;

use super::outputs::COLUMN_CATEGORY;
use super::settings::Settings;
use crate::error::Setting;
use crate::error::{Error, Message, Remedy, Result};
use crate::numerics::data::ROW_NUMBER;
use crate::numerics::data::{InputKind, Transform, Variable};
use crate::table::{Column, Kind};

/// How the row number is chosen as the input: the column before the first.
pub(super) const ROW_NUMBER_CHOICE: &str = "0";

/// The columns in use, as indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roles {
    /// Those that have distances. None means the row number.
    pub x: Vec<usize>,
    pub y: usize,
    /// The further columns that are y.
    pub more_y: Vec<usize>,
    pub yerr: Option<usize>,
    pub xerr: Option<usize>,
    /// The trials that the model names.
    pub trials: Option<usize>,
    pub group: Option<usize>,
    /// The inputs that hold text.
    pub text_x: Vec<usize>,
}

impl Roles {
    pub fn outputs(&self) -> Vec<usize> {
        [&[self.y], &self.more_y[..]].concat()
    }

    pub fn is_wide(&self) -> bool {
        !self.more_y.is_empty()
    }

    /// The group comes first.
    pub fn categories(&self) -> Vec<usize> {
        [self.group.as_slice(), &self.text_x].concat()
    }

    pub fn in_use(&self) -> Vec<usize> {
        [
            &self.x,
            &self.outputs(),
            self.yerr.as_slice(),
            self.xerr.as_slice(),
            self.trials.as_slice(),
            &self.categories(),
        ]
        .concat()
    }
}

impl Study {
    pub(crate) fn roles(&self) -> Result<Roles> {
        self.roles_without(&[])
    }

    /// `reserved` and computed columns are never chosen by default.
    pub(super) fn roles_without(&self, reserved: &[usize]) -> Result<Roles> {
        let x = self.named_inputs()?;
        let yerr = self.named_column(self.settings.yerr.as_deref())?;
        let xerr = self.named_column(self.settings.xerr.as_deref())?;
        let trials = self.named_column(self.settings.trials().as_deref())?;
        let group = self.named_group()?;
        let mut reserved = [
            reserved,
            yerr.as_slice(),
            xerr.as_slice(),
            trials.as_slice(),
            group.as_slice(),
        ]
        .concat();
        let outputs =
            self.named_outputs(&[&reserved, x.as_deref().unwrap_or_default()].concat())?;
        let more_y = outputs.get(1..).unwrap_or_default().to_vec();
        reserved.extend(self.table.computed_columns().chain(more_y.clone()));

        let y = outputs
            .first()
            .copied()
            .or_else(|| self.outcomes_for_the_model(&reserved));
        let (mut x, y) = (self.table).default_roles(x, y, &reserved)?;
        x.retain(|&input| Some(input) != trials);
        let has_inputs = !x.is_empty();
        x.retain(|&input| Some(input) != group);
        let is_text = |input: &mut usize| self.table.columns()[*input].kind() == Kind::Text;
        let text_x = x.extract_if(.., is_text).collect();
        let roles = Roles {
            x,
            y,
            more_y,
            yerr,
            xerr,
            trials,
            group,
            text_x,
        };
        if has_inputs && roles.x.is_empty() && !self.names_row_number() {
            return Err(self.only_categories(&roles));
        }
        self.check(&roles)?;
        Ok(roles)
    }

    /// The last column, if it has two words and the model is of single trials.
    fn outcomes_for_the_model(&self, reserved: &[usize]) -> Option<usize> {
        let columns = self.table.columns();
        let last = (0..columns.len()).rfind(|column| !reserved.contains(column))?;
        (is_of_single_trials(&self.settings.model) && columns[last].outcomes().is_some())
            .then_some(last)
    }

    /// Names every role in the settings, as the default of each depends on the others.
    pub(crate) fn name_roles(&self, settings: &mut Settings, roles: &Roles) {
        let inputs = roles.x.iter().chain(&roles.text_x);
        let mut names = Vec::from_iter(inputs.map(|&input| self.column_name(input)));
        if roles.x.is_empty() && !names.is_empty() {
            names.insert(0, ROW_NUMBER_CHOICE.into());
        }
        settings.x = Some(names);
        settings.y = Some(self.outputs_text(&roles.outputs()));
    }

    /// The column that puts the rows into groups, if the table has the one that is named.
    pub(crate) fn group_column(&self) -> Option<usize> {
        self.named_group().ok()?
    }

    /// Whether this name stands for the category of several y columns. A column of the table's own comes first.
    pub(crate) fn is_column_category(&self, name: &str) -> bool {
        let are_several = || {
            self.named_outputs(&[])
                .is_ok_and(|outputs| outputs.len() > 1)
        };
        name == COLUMN_CATEGORY && self.table.find(name).is_err() && are_several()
    }

    fn named_group(&self) -> Result<Option<usize>> {
        let name = self.settings.group.as_deref();
        self.named_column(name.filter(|name| !self.is_column_category(name)))
    }

    fn names_row_number(&self) -> bool {
        let texts = self.settings.x.iter().flatten();
        texts
            .flat_map(|text| text.split(','))
            .any(|name| name == ROW_NUMBER_CHOICE)
    }

    fn only_categories(&self, roles: &Roles) -> Error {
        let name = self.column_name(roles.categories()[0]);
        let statement =
            format!("column '{name}' holds labels, and a curve needs an input of numbers or dates");
        let choices = vec![
            (Setting::Inputs, ROW_NUMBER_CHOICE.into()),
            (Setting::Group, name),
        ];
        let message = Message::new(statement)
            .when("to compare its groups along the row number")
            .remedy(Remedy::SetAll(choices))
            .remedy(Remedy::Inspect);
        Error::data(message)
    }

    pub(super) fn named_column(&self, name: Option<&str>) -> Result<Option<usize>> {
        name.map(|name| self.table.find(name)).transpose()
    }

    /// Each text is one name, which may itself hold commas, or else a list of names.
    pub(super) fn named_inputs(&self) -> Result<Option<Vec<usize>>> {
        let Some(texts) = &self.settings.x else {
            return Ok(None);
        };
        let mut columns = Vec::new();
        for text in texts {
            match self.table.find(text) {
                Err(_) if text == ROW_NUMBER_CHOICE => {}
                Err(_) if text.contains(',') => {
                    for name in text.split(',') {
                        match self.table.find(name) {
                            Err(_) if name == ROW_NUMBER_CHOICE => {}
                            found => columns.push(found?),
                        }
                    }
                }
                found => columns.push(found?),
            }
        }
        Ok(Some(columns))
    }

    fn check(&self, roles: &Roles) -> Result<()> {
        if roles.yerr.is_some() && roles.is_wide() {
            let message = Message::new("one column of error bars cannot serve several y columns");
            return Err(Error::usage(
                message.remedy(Remedy::Disable(Setting::ErrorBars)),
            ));
        }
        if let Some(statement) = roles.xerr.and(self.objection_to_x_errors(roles)) {
            let message = Message::new(statement).remedy(Remedy::Disable(Setting::XErrorBars));
            return Err(Error::usage(message));
        }
        if roles.yerr.is_some() && roles.trials.is_some() {
            let message = Message::new(
                "successes among trials set their own scatter, and take no error bars",
            );
            return Err(Error::usage(
                message.remedy(Remedy::Disable(Setting::ErrorBars)),
            ));
        }
        let used = roles.in_use();
        for (position, &index) in used.iter().enumerate() {
            let column = &self.table.columns()[index];
            let name = column.name();
            if used[..position].contains(&index) {
                return Err(Error::usage(format!(
                    "'{name}' is chosen twice; x, y, the error bars and the group need different columns"
                )));
            }
            let is_input = position < roles.x.len();
            let fault = match (input_kind(column), column.kind()) {
                (Some(InputKind::Real), _) => continue,
                (Some(_), _) if is_input => continue,
                (_, kind) if kind != Kind::Empty && roles.categories().contains(&index) => continue,
                _ if roles.outputs() == [index] && column.outcomes().is_some() => continue,
                // One of several y columns that holds no readings costs only its own group.
                (None, _) if roles.is_wide() && roles.outputs().contains(&index) => continue,
                (_, Kind::Datetime) => "holds dates, which can only be an input",
                (_, Kind::Empty) => "is empty",
                _ if column.holds_limits_alone() => "holds limits alone, and no reading",
                _ => "holds text, not numbers",
            };
            let message = Message::new(format!("column '{name}' {fault}"));
            return Err(Error::data(message.remedy(Remedy::Inspect)));
        }
        Ok(())
    }

    fn objection_to_x_errors(&self, roles: &Roles) -> Option<&'static str> {
        match roles.x[..] {
            [input] if self.table.columns()[input].kind() == Kind::Datetime => Some(
                "errors in x need an input of numbers, whose unit they share, and not of dates",
            ),
            [_] => None,
            _ => Some("one column of errors in x serves exactly one input column"),
        }
    }

    /// A column as a model's variable; None is the row number.
    pub(crate) fn variable(&self, column: Option<usize>, log: bool) -> Variable {
        let plain = match column {
            Some(index) => variable_of(&self.table.columns()[index]),
            None => Variable::named(ROW_NUMBER),
        };
        Variable {
            transform: Transform::log_if(log),
            ..plain
        }
    }

    pub(super) fn column_name(&self, index: usize) -> String {
        self.table.columns()[index].name().to_owned()
    }
}

/// What a column's values would be to a model, if it can use them.
pub(super) fn input_kind(column: &Column) -> Option<InputKind> {
    match column.kind() {
        Kind::Number => Some(InputKind::Real),
        Kind::Datetime => Some(InputKind::Time),
        Kind::Text | Kind::Empty => None,
    }
}

fn variable_of(column: &Column) -> Variable {
    let kind = input_kind(column).unwrap_or_default();
    let unit = column.unit().filter(|_| kind == InputKind::Real);
    Variable {
        unit: unit.map(String::from),
        kind,
        ..Variable::named(column.name())
    }
}
