//! The roles that a person would choose, where the settings leave them open.

use super::builder::Study;
use super::roles::{ROW_NUMBER_CHOICE, Roles};
use super::settings::Settings;
use crate::error::{Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::data::ROW_NUMBER;
use crate::numerics::model::{Model, named_models, quote_name};
use crate::table::{Column, Given, Inputs, Suggestion, Table};
use crate::text::{Case, NameMatch, find_name, name_list};

const MOST_INPUTS_NAMED: usize = 4;
/// The name of a date that is put together from its parts.
const DATE: &str = "date";

/// A suggestion by the columns' names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggested {
    /// The column to add first, as `NAME = FORMULA`.
    computed: Option<String>,
    /// Empty for the row number.
    x: Vec<String>,
    pub y: String,
    pub yerr: Option<String>,
    pub group: Option<String>,
}

impl Suggested {
    pub(super) fn of(suggestion: &Suggestion, table: &Table) -> Self {
        let name = |index: usize| table.columns()[index].name().to_owned();
        let mut computed = None;
        let x = match &suggestion.x {
            Inputs::Columns(columns) => columns.iter().copied().map(name).collect(),
            Inputs::Date(parts) => {
                let date = unused_name(DATE, table);
                let parts: Vec<String> =
                    parts.iter().map(|&part| quote_name(&name(part))).collect();
                computed = Some(format!("{date} = date({})", parts.join(", ")));
                vec![date]
            }
        };
        Self {
            computed,
            x,
            y: name(suggestion.y),
            yerr: suggestion.yerr.map(name),
            group: suggestion.group.map(name),
        }
    }

    /// As a fit would name them.
    pub fn input_names(&self) -> Vec<&str> {
        if self.x.is_empty() {
            return vec![ROW_NUMBER];
        }
        self.x.iter().map(String::as_str).collect()
    }

    /// The settings that give these roles, as the user would type them. A name with a comma cannot be in a list.
    pub fn choices(&self) -> Vec<(Setting, String)> {
        let inputs = match &self.x[..] {
            [] => vec![ROW_NUMBER_CHOICE.into()],
            names if names.iter().any(|name| name.contains(',')) => names.to_vec(),
            names => vec![names.join(",")],
        };
        let mut choices =
            Vec::from_iter(self.computed.clone().map(|text| (Setting::Computed, text)));
        choices.extend(inputs.into_iter().map(|text| (Setting::Inputs, text)));
        choices.push((Setting::Output, self.y.clone()));
        choices.extend(self.yerr.clone().map(|name| (Setting::ErrorBars, name)));
        choices.extend(self.group.clone().map(|name| (Setting::Group, name)));
        choices
    }

    fn applied_to(self, mut settings: Settings) -> Settings {
        settings.computed.extend(self.computed);
        Settings {
            x: Some(self.x),
            y: Some(self.y),
            yerr: self.yerr,
            ..settings
        }
    }
}

impl Study {
    /// For the chosen rows, around the roles that are named. None if no column suits y.
    pub(crate) fn suggestion(&self) -> Result<Option<Suggestion>> {
        let given = Given {
            x: self.named_inputs()?,
            y: self.named_outputs(&[])?.first().copied(),
            yerr: self.named_column(self.settings.yerr.as_deref())?,
        };
        let suggestion = self.table.suggest(&self.chosen_rows()?, &given);
        let group = self.group_column();
        Ok(suggestion.map(|suggestion| Suggestion {
            group: group.or(suggestion.group),
            ..suggestion
        }))
    }

    /// With the suggested roles named in its settings, where they differ from the defaults and can be fitted.
    /// The group is taken in either case.
    pub(crate) fn with_suggested_roles(self) -> Self {
        let Some(suggestion) = self.wanted_suggestion() else {
            return self;
        };
        let suggested = Suggested::of(&suggestion, &self.table);
        let mut settings = self.settings.clone();
        if settings.group.is_none() {
            settings.group.clone_from(&suggested.group);
        }
        let grouped = Self::with(self.table.clone(), settings.clone());
        if !grouped
            .roles()
            .is_ok_and(|roles| agree(&suggestion, &roles))
        {
            settings = suggested.applied_to(settings);
        }
        let study = Self::computing(self.table.clone(), settings).ok();
        study.filter(Self::keeps_its_meaning).unwrap_or(self)
    }

    /// A formula's names and a what-if row's cells were written for the default inputs.
    fn keeps_its_meaning(&self) -> bool {
        let Ok(data) = self.data() else {
            return false;
        };
        let names_column = |model: &Model| {
            let mut params = model.mean.iter().flat_map(|mean| &mean.params);
            let columns = self.table.columns();
            params.any(|param| columns.iter().any(|column| column.name() == &*param.name))
        };
        let models = named_models(&self.settings.model, &data);
        self.settings.added.is_empty()
            && models.is_ok_and(|models| !models.iter().any(names_column))
    }

    /// Says so if a person would have chosen otherwise than the defaults did.
    pub(super) fn doubt_roles(&self, roles: &Roles) -> Option<Warning> {
        let suggestion = self
            .wanted_suggestion()
            .filter(|found| !agree(found, roles))?;
        let suggested = Suggested::of(&suggestion, &self.table);
        let names = roles
            .x
            .iter()
            .map(|&index| self.table.columns()[index].name());
        let inputs = match roles.x.len() {
            0 => "the row number".into(),
            _ => name_list(names, MOST_INPUTS_NAMED),
        };
        let y = self.column_name(roles.y);
        let message = Message::new(format!("by default '{y}' is fitted against {inputs}"))
            .when("for the likelier roles")
            .remedy(Remedy::SetAll(suggested.choices()));
        Some(Warning::new(WarningKind::ColumnsGuessed, message))
    }

    /// A built-in example needs none, nor does a call that names x and y, or several y.
    fn wanted_suggestion(&self) -> Option<Suggestion> {
        let settings = &self.settings;
        let has_several_y = self
            .named_outputs(&[])
            .is_ok_and(|outputs| outputs.len() > 1);
        let is_named = settings.x.is_some() && settings.y.is_some();
        if settings.example().is_some() || is_named || has_several_y {
            return None;
        }
        self.suggestion().ok()?
    }
}

fn unused_name(stem: &str, table: &Table) -> String {
    let names = || table.columns().iter().map(Column::name);
    let mut name = stem.to_owned();
    while find_name(&name, names(), Case::Insensitive) != NameMatch::Absent {
        name.push('_');
    }
    name
}

fn agree(suggestion: &Suggestion, roles: &Roles) -> bool {
    let Inputs::Columns(x) = &suggestion.x else {
        return false;
    };
    let same_inputs = x.len() == roles.x.len() && x.iter().all(|input| roles.x.contains(input));
    same_inputs && suggestion.y == roles.y && suggestion.yerr == roles.yerr
}
