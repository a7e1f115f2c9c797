//! One named, typed column.

use super::notation::unit;
use super::statistics::{self, Summary};
use super::storage::Censored;
use super::storage::{Buffer, Strays, Strings};
use crate::error::Warning;
use crate::text::{exact, iso_time, printable};
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, sync::OnceLock};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Number,
    Datetime,
    Text,
    /// Numbers or times, every one of which is missing.
    Empty,
}

#[derive(Clone, Debug)]
enum Content {
    /// NaN where missing.
    Values(Kind, Buffer<f64>),
    /// Empty where missing.
    Text(Strings),
}

/// How a column was computed from the others.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// `NAME = FORMULA`
    pub definition: String,
    /// The indices of the columns that it reads.
    pub reads: Vec<usize>,
}

/// A named column of numbers, times or text, for
/// [`Table::from_columns`](crate::Table::from_columns).
#[derive(Clone, Debug)]
pub struct Column {
    name: String,
    unit: Option<String>,
    content: Content,
    /// The cells as written, if they tell more labels apart than the content does: `1.1` and `1.10`, or `NA` and a gap.
    spellings: Option<Strings>,
    recipe: Option<Recipe>,
    summary: OnceLock<Summary>,
    strays: Strays,
    censored: Censored,
    /// Those of the table's warnings that are about its cells alone.
    warnings: Vec<Warning>,
}

impl Column {
    /// A column of numbers. NaN marks a missing one.
    pub fn numbers(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self::from_values(name, Kind::Number, Vec::from_iter(values).into())
    }

    /// A column of instants, as seconds since 1970 in UTC. NaN marks a missing one.
    pub fn times(name: &str, seconds: impl IntoIterator<Item = f64>) -> Self {
        Self::from_values(name, Kind::Datetime, Vec::from_iter(seconds).into())
    }

    /// A column of text, to filter or group rows by. An empty cell is a missing one.
    pub fn text(name: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::from_strings(name, cells.into_iter().collect())
    }

    /// Sets the unit. Without this, it is whatever stands in brackets at the end of the name.
    #[must_use]
    pub fn with_unit(mut self, unit: &str) -> Self {
        self.unit = (!unit.is_empty()).then(|| printable(unit).into());
        self
    }

    pub(super) fn from_values(name: &str, kind: Kind, values: Buffer<f64>) -> Self {
        let is_empty = values.iter().all(|value| value.is_nan());
        let kind = if is_empty { Kind::Empty } else { kind };
        Self::new(name, Content::Values(kind, values))
    }

    pub(super) fn from_strings(name: &str, cells: Strings) -> Self {
        Self::new(name, Content::Text(cells.into_composed()))
    }

    fn new(name: &str, content: Content) -> Self {
        let name = printable(name).trim().to_owned();
        Self {
            unit: unit::in_name(&name).map(String::from),
            name,
            content,
            spellings: None,
            recipe: None,
            summary: OnceLock::new(),
            strays: Strays::default(),
            censored: Censored::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn with_strays(self, strays: Strays) -> Self {
        Self { strays, ..self }
    }

    pub(crate) fn with_censored(self, censored: Censored) -> Self {
        Self { censored, ..self }
    }

    pub(crate) fn censored(&self) -> &Censored {
        &self.censored
    }

    pub(super) fn with_warnings(self, warnings: Vec<Warning>) -> Self {
        Self { warnings, ..self }
    }

    pub(crate) fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn strays(&self) -> &Strays {
        &self.strays
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    pub(crate) fn spelt(mut self, spellings: Option<Strings>) -> Self {
        self.spellings = spellings.map(Strings::into_composed);
        self
    }

    /// The cells as written, if they tell more labels apart than its values or its text do.
    pub(crate) fn spellings(&self) -> Option<&Strings> {
        self.spellings.as_ref()
    }

    /// A cell as the name of a group, safe to print. One that is missing keeps any word that stood for it.
    pub(crate) fn group_name(&self, row: usize) -> String {
        match &self.spellings {
            Some(cells) => printable(cells.get(row)).into(),
            None => self.cell(row),
        }
    }

    pub(super) fn computed_by(mut self, recipe: Recipe) -> Self {
        self.recipe = Some(recipe);
        self
    }

    /// None unless it is a computed column.
    pub(crate) fn recipe(&self) -> Option<&Recipe> {
        self.recipe.as_ref()
    }

    pub(crate) fn kind(&self) -> Kind {
        match self.content {
            Content::Values(kind, _) => kind,
            Content::Text(_) => Kind::Text,
        }
    }

    pub(super) fn len(&self) -> usize {
        match &self.content {
            Content::Values(_, values) => values.len(),
            Content::Text(cells) => cells.len(),
        }
    }

    /// NaN where missing; seconds since 1970 UTC for dates; none for text.
    pub(crate) fn values(&self) -> &[f64] {
        match &self.content {
            Content::Values(_, values) => values,
            Content::Text(_) => &[],
        }
    }

    /// The values that are not missing.
    pub(super) fn present(&self) -> impl Iterator<Item = f64> {
        self.values()
            .iter()
            .copied()
            .filter(|value| !value.is_nan())
    }

    /// The cells of a column of text.
    pub(super) fn strings(&self) -> Option<&Strings> {
        match &self.content {
            Content::Values(..) => None,
            Content::Text(cells) => Some(cells),
        }
    }

    pub(super) fn is_missing(&self, row: usize) -> bool {
        match &self.content {
            Content::Values(_, values) => values[row].is_nan(),
            Content::Text(cells) => cells.get(row).is_empty(),
        }
    }

    /// A cell that is safe to print; empty where missing.
    pub(crate) fn cell(&self, row: usize) -> String {
        if let Some(limit) = self.censored.get(&row) {
            return format!("{}{}", limit.sign(), exact(limit.value()));
        }
        match (&self.content, &self.spellings) {
            _ if self.is_missing(row) => String::new(),
            (Content::Text(cells), _) | (_, Some(cells)) => printable(cells.get(row)).into(),
            (Content::Values(Kind::Datetime, seconds), None) => iso_time(seconds[row]),
            (Content::Values(_, values), None) => exact(values[row]),
        }
    }

    pub(crate) fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| match &self.content {
            Content::Values(_, values) => Summary::of(values),
            Content::Text(cells) => Summary {
                missing: cells.iter().filter(|cell| cell.is_empty()).count(),
                ..Summary::default()
            },
        })
    }

    /// Pearson's correlation over the rows that have both values.
    pub(crate) fn correlation(&self, other: &Self) -> Option<f64> {
        statistics::correlation(
            self.values(),
            other.values(),
            [self.summary(), other.summary()],
        )
    }

    /// Orders two rows by their cells. Text is ordered without regard to case.
    pub(super) fn compare_rows(&self, a: usize, b: usize) -> Ordering {
        match &self.content {
            Content::Values(_, values) => values[a].total_cmp(&values[b]),
            Content::Text(cells) => {
                let folded = |row| cells.get(row).chars().flat_map(char::to_lowercase);
                folded(a).cmp(folded(b))
            }
        }
    }

    /// The same column with only these rows. Its kind stays, even if they are all missing.
    pub(crate) fn with_rows(&self, rows: &[usize]) -> Self {
        let content = match &self.content {
            Content::Values(kind, values) => {
                let kept: Vec<f64> = rows.iter().map(|&row| values[row]).collect();
                Content::Values(*kind, kept.into())
            }
            Content::Text(cells) => Content::Text(cells.among(rows)),
        };
        Self {
            name: self.name.clone(),
            unit: self.unit.clone(),
            content,
            spellings: self.spellings.as_ref().map(|cells| cells.among(rows)),
            recipe: self.recipe.clone(),
            summary: OnceLock::new(),
            strays: self.strays.among(rows),
            censored: (rows.iter().enumerate())
                .filter_map(|(new, old)| Some((new, *self.censored.get(old)?)))
                .collect(),
            warnings: self.warnings.clone(),
        }
    }
}
