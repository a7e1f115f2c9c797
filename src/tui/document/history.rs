//! The current version, and those that undo and redo bring back.

use super::selection::Selection;
use super::version::Version;
use crate::error::{Error, Result};
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::model::{Style, is_average, leaves_a_choice};
use crate::plot::FigureOptions;
use crate::study::explore::readable;
use crate::study::{Roles, Settings, Study};
use crate::table::Table;
use std::sync::Arc;

const MOST_UNDONE: usize = 300;
/// A fit to more rows is too large to keep for undo, and is made again.
const MOST_ROWS_REMEMBERED: usize = 500;

/// How a new version differs from the one before, so that the rest of the program can drop what no longer applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// Another file, with nothing in common.
    pub source: bool,
    /// Other inputs or another output, so that no plot still applies.
    pub variables: bool,
    /// The table was read again, or has grown.
    pub table: bool,
    /// Other rows or columns to fit, so that no score still applies.
    pub data: bool,
    /// From one set of values by hand to the next, on the same data.
    pub is_step_by_hand: bool,
    /// What changed, for people.
    pub subject: &'static str,
}

pub struct Document {
    current: Version,
    past: Vec<Version>,
    future: Vec<Version>,
    /// Of the current version.
    selection: Selection,
    data_revision: u64,
}

impl Document {
    pub fn new(version: Version) -> Self {
        Self {
            selection: Selection::of(&version.study),
            current: version,
            past: Vec::new(),
            future: Vec::new(),
            data_revision: 0,
        }
    }

    pub fn version(&self) -> &Version {
        &self.current
    }

    pub fn study(&self) -> &Study {
        &self.current.study
    }

    pub fn settings(&self) -> &Settings {
        &self.current.study.settings
    }

    pub fn table(&self) -> &Arc<Table> {
        &self.current.study.table
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn roles(&self) -> Option<&Roles> {
        self.selection.roles.as_ref()
    }

    pub fn data(&self) -> Result<&Arc<Data>> {
        self.selection.data.as_ref().map_err(Error::clone)
    }

    /// Stands for the selection in the memo's keys, and in results that come late.
    pub fn data_revision(&self) -> u64 {
        self.data_revision
    }

    pub fn is_edited(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn file_name(&self) -> &str {
        self.table().name().rsplit('/').next().unwrap_or_default()
    }

    /// The model's text, or the leader of `auto` or of another average. None while that is not known.
    pub fn explicit_model(&self) -> Option<String> {
        let text = &self.settings().model;
        if !leaves_a_choice(text) {
            return Some(text.clone());
        }
        let chosen = self.current.optimum.as_ref()?.leading_model();
        if is_average(text) {
            return Some(readable(&chosen.text(Style::Written), self.data().ok()?));
        }
        Some(chosen.text(Style::Outline))
    }

    /// The settings that repeat the fit: any values set by hand are written into the model.
    pub fn repeatable(&self) -> Settings {
        let mut settings = self.settings().clone();
        if let Some(model) = &self.current.by_hand {
            settings.model = model.text(Style::Fixed);
            settings.integrate = false;
        }
        // The command would refuse one that names a parameter of an earlier model.
        if let Some(fit) = &self.current.optimum {
            settings.derived = fit.requests();
        }
        settings
    }

    /// Takes other settings, in a step that can be undone. It refuses to lose the last usable rows.
    pub fn edit(&mut self, settings: Settings) -> Result<Change> {
        let study = Study::computing(self.table().clone(), settings)?;
        let version = Version::new(study, self.current.piped.clone());
        let selection = self.selection_for(&version);
        if self.selection.data.is_ok()
            && let Some(Selection {
                data: Err(error), ..
            }) = selection
        {
            return Err(error);
        }
        Ok(self.advance(version, selection))
    }

    /// Makes `version` the current one, in a step that can be undone.
    pub fn commit(&mut self, version: Version) -> Change {
        let selection = self.selection_for(&version);
        self.advance(version, selection)
    }

    /// Outside the history, since nothing that is computed depends on it.
    pub fn set_figure(&mut self, options: FigureOptions) {
        self.current.study.settings.figure = options;
    }

    /// Keeps a fit of the current version, if it is the optimiser's.
    pub fn keep(&mut self, fit: Arc<Fit>) {
        if self.current.by_hand.is_none() {
            self.current.optimum = Some(fit);
        }
    }

    /// Takes in a followed table, outside the history. Lines of a file that was replaced are no longer excluded.
    pub fn grow(&mut self, table: Arc<Table>, is_replaced: bool) -> Change {
        let mut version = self.current.clone();
        version.study.table = table;
        version.optimum = None;
        if is_replaced {
            version.study.settings.excluded.clear();
        }
        let selection = self.selection_for(&version);
        self.replace(version, selection).1
    }

    /// While `is_following`, undo takes back the user's changes and not the rows that have arrived since.
    pub fn undo(&mut self, is_following: bool) -> Result<Change> {
        let Some(version) = self.past.pop() else {
            return Err(Error::usage("there is nothing to undo"));
        };
        let (undone, change) = self.revisit(version, is_following);
        self.future.push(undone);
        Ok(change)
    }

    pub fn redo(&mut self, is_following: bool) -> Result<Change> {
        let Some(version) = self.future.pop() else {
            return Err(Error::usage("there is nothing to redo"));
        };
        let (before, change) = self.revisit(version, is_following);
        self.past.push(before);
        Ok(change)
    }

    fn revisit(&mut self, mut version: Version, is_following: bool) -> (Version, Change) {
        version.take_figure_of(&self.current);
        let is_behind =
            version.has_source_of(&self.current) && !version.has_table_of(&self.current);
        if is_following
            && is_behind
            && let Ok(study) =
                Study::computing(self.table().clone(), version.study.settings.clone())
        {
            version.study = study;
            version.optimum = None;
        }
        let selection = self.selection_for(&version);
        self.replace(version, selection)
    }

    fn advance(&mut self, mut version: Version, selection: Option<Selection>) -> Change {
        version.drop_labels_of(&self.current);
        let (before, change) = self.replace(version, selection);
        if self.past.len() >= MOST_UNDONE {
            self.past.remove(0);
        }
        self.past.push(before);
        self.future.clear();
        change
    }

    /// None if the current selection serves.
    fn selection_for(&self, version: &Version) -> Option<Selection> {
        if version.has_data_of(&self.current) {
            return None;
        }
        Some(Selection::of(&version.study))
    }

    /// Returns the version before, light enough to keep.
    fn replace(&mut self, version: Version, selection: Option<Selection>) -> (Version, Change) {
        let mut before = std::mem::replace(&mut self.current, version);
        before
            .optimum
            .take_if(|fit| fit.data().len() > MOST_ROWS_REMEMBERED);
        let mut change = Change {
            source: !before.has_source_of(&self.current),
            table: !before.has_table_of(&self.current),
            subject: before.difference(&self.current),
            ..Change::default()
        };
        match selection {
            Some(selection) => {
                change.data = true;
                change.variables = change.source || !selection.has_variables_of(&self.selection);
                self.selection = selection;
                self.data_revision += 1;
            }
            None => {
                change.is_step_by_hand = before.by_hand.is_some() && self.current.by_hand.is_some();
            }
        }
        (before, change)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::ReadOptions;

    fn table(rows: usize) -> Arc<Table> {
        let rows = String::from_iter((1..=rows).map(|x| format!("{x},{}\n", x * x)));
        let text = format!("x,y\n{rows}");
        Arc::new(Table::from_bytes("squares", text.as_bytes(), &ReadOptions::default()).unwrap())
    }

    fn document() -> Document {
        let study = Study::with(table(5), Settings::default());
        Document::new(Version::new(study, None))
    }

    fn edit(document: &mut Document, change: fn(&mut Settings)) -> Result<Change> {
        let mut settings = document.settings().clone();
        change(&mut settings);
        document.edit(settings)
    }

    #[test]
    fn a_change_says_how_far_it_reaches() {
        let document = &mut document();
        let reach = |change: Change| (change.subject, change.data, change.variables);
        let model = edit(document, |settings| settings.model = "rbf".into());
        assert_eq!(reach(model.unwrap()), ("model", false, false));
        let rows = edit(document, |settings| settings.excluded = [2].into());
        assert_eq!(reach(rows.unwrap()), ("rows", true, false));
        assert_eq!(document.selection().subset.excluded(), [0]);
        let columns = edit(document, |settings| settings.log_y = true);
        assert_eq!(reach(columns.unwrap()), ("columns", true, true));
        assert_eq!(document.selection().brief, "log y ~ x");
    }

    #[test]
    fn an_edit_that_leaves_no_rows_is_refused_and_leaves_no_trace() {
        let document = &mut document();
        let refused = edit(document, |settings| {
            settings.condition = Some("x > 9".into());
        });
        assert!(refused.is_err());
        assert!(!document.is_edited());
        assert_eq!(document.data().unwrap().len(), 5);
    }

    #[test]
    fn a_new_edit_ends_redo_and_the_history_is_bounded() {
        let document = &mut document();
        for _ in 0..MOST_UNDONE + 7 {
            edit(document, |settings| settings.seed += 1).unwrap();
        }
        while document.undo(false).is_ok() {}
        assert_eq!(document.settings().seed, 7);
        document.redo(false).unwrap();
        assert_eq!(document.settings().seed, 8);
        edit(document, |settings| settings.integrate = true).unwrap();
        assert!(document.redo(false).is_err());
    }

    #[test]
    fn undo_keeps_the_rows_that_arrived_while_following() {
        let document = &mut document();
        edit(document, |settings| settings.excluded = [2].into()).unwrap();
        document.grow(table(8), false);
        assert_eq!(document.data().unwrap().len(), 7);
        document.undo(true).unwrap();
        assert_eq!(document.data().unwrap().len(), 8);
    }
}
