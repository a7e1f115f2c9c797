//! One state of the user's work.

use crate::numerics::fit::Fit;
use crate::numerics::model::Model;
use crate::numerics::model::is_of_single_trials;
use crate::study::{Loaded, Settings, Study};
use std::sync::Arc;

/// All that undo brings back.
#[derive(Clone)]
pub struct Version {
    pub study: Study,
    /// The bytes of a pipe, which cannot be read twice.
    pub piped: Option<Arc<Vec<u8>>>,
    /// The model at values that the user chose; none if they are the optimiser's.
    pub by_hand: Option<Model>,
    /// The optimiser's fit, which values by hand started from.
    pub optimum: Option<Arc<Fit>>,
}

impl Version {
    pub fn new(study: Study, piped: Option<Arc<Vec<u8>>>) -> Self {
        Self {
            study,
            piped,
            by_hand: None,
            optimum: None,
        }
    }

    /// It summarises the columns, so that the first frame does not have to.
    pub fn of_loaded(loaded: Loaded) -> Self {
        loaded.study.table.summarise_all();
        Self {
            optimum: loaded.saved.map(Arc::new),
            ..Self::new(loaded.study, loaded.piped)
        }
    }

    /// A source as it is first shown: on the roles that a person would choose.
    pub fn of_opened(loaded: Loaded) -> Self {
        let study = loaded.study.with_suggested_roles();
        Self::of_loaded(Loaded { study, ..loaded })
    }

    /// The same table under other settings, to be fitted afresh.
    pub fn with_settings(&self, settings: Settings) -> Self {
        let mut study = self.study.clone();
        study.settings = settings;
        Self::new(study, self.piped.clone())
    }

    /// Its fit, if no work is needed to have it.
    pub fn known_fit(&self) -> Option<&Arc<Fit>> {
        match self.by_hand {
            None => self.optimum.as_ref(),
            Some(_) => None,
        }
    }

    /// Takes what was chosen for the other's figure, if that is of the same columns.
    pub(super) fn take_figure_of(&mut self, other: &Self) {
        let own = &mut self.study.settings;
        let others = &other.study.settings;
        if own.source == others.source && own.x == others.x && own.y == others.y {
            own.figure = others.figure.clone();
        }
    }

    /// Drops each label of an axis that was written for a column which the `earlier` version had there, and this has not.
    pub(super) fn drop_labels_of(&mut self, earlier: &Self) {
        let own = &mut self.study.settings;
        let earlier = &earlier.study.settings;
        if own.x != earlier.x && own.figure.x_label == earlier.figure.x_label {
            own.figure.x_label.clear();
        }
        if own.y != earlier.y && own.figure.y_label == earlier.figure.y_label {
            own.figure.y_label.clear();
        }
    }

    pub(super) fn has_table_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.study.table, &other.study.table)
    }

    pub(super) fn has_source_of(&self, other: &Self) -> bool {
        self.study.settings.source == other.study.settings.source
    }

    /// Whether both give the same rows and columns to fit.
    pub(super) fn has_data_of(&self, other: &Self) -> bool {
        let own = &self.study.settings;
        let others = &other.study.settings;
        self.has_table_of(other)
            && same_columns(own, others)
            && same_rows(own, others)
            && own.added == others.added
    }

    /// The largest thing in which the two differ, for people.
    pub(super) fn difference(&self, other: &Self) -> &'static str {
        let own = &self.study.settings;
        let others = &other.study.settings;
        if own.source != others.source {
            "file"
        } else if own.read.max_memory != others.read.max_memory {
            "the memory limit"
        } else if own.read != others.read {
            "how the file is read"
        } else if own.computed != others.computed {
            "computed columns"
        } else if own.group != others.group {
            "groups"
        } else if own.trials() != others.trials() {
            "model"
        } else if !same_columns(own, others) {
            "columns"
        } else if !same_rows(own, others) {
            "rows"
        } else if own.added != others.added {
            "the what-if point"
        } else if own.model != others.model {
            "model"
        } else if own.method != others.method {
            "method"
        } else if own.derived != others.derived {
            "derived values"
        } else if self.by_hand.is_some() || other.by_hand.is_some() {
            "values"
        } else {
            "options"
        }
    }
}

fn same_columns(a: &Settings, b: &Settings) -> bool {
    a.group == b.group
        && a.x == b.x
        && a.y == b.y
        && a.yerr == b.yerr
        && a.xerr == b.xerr
        && a.trials() == b.trials()
        && (a.y.is_some() || is_of_single_trials(&a.model) == is_of_single_trials(&b.model))
        && a.log_x == b.log_x
        && a.log_y == b.log_y
}

fn same_rows(a: &Settings, b: &Settings) -> bool {
    a.condition == b.condition && a.excluded == b.excluded
}
