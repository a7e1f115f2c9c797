//! Whether the fit that is shown is the fit of the document.
//!
//! | From | On | To |
//! |---|---|---|
//! | any | `invalidate`: the user changed something | `Due` |
//! | any | `restore`: the fit is known already | `Current` |
//! | any | `begin_search` | `Searching` |
//! | `Due` | `begin_fit` | `Fitting` |
//! | `Fitting` | `finish` | `Current`; `Due` if it was overtaken; `Failed` |
//! | `Fitting` | `overtake`: rows came, or a value moved on | `Fitting`, to be followed by another fit |
//! | `Current`, `Failed` | `overtake` | `Due` |
//! | `Fitting`, `Searching` | `interrupt`: other work takes the thread | `Due` |
//! | `Fitting` | `stop` | `Failed` |
//! | `Searching` | `stop` | `Due` |
//! | `Failed` | `retry` | `Due` |
//!
//! In every phase but `Current`, a fit that is shown is stale: it is drawn, but nothing is asked of it.

use crate::error::{Cause, Error, Result};
use crate::numerics::fit::{Backtest, Fit, Ranked};
use std::sync::Arc;

/// Why a fit is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Change,
    /// A change made in sight of a good fit, which is taken back if it cannot be fitted.
    Trial,
    /// The shown fit has the right model and options, so the next one may start from it.
    Overtaken,
}

#[derive(Clone, Debug)]
enum Phase {
    Due(Reason),
    Fitting {
        reason: Reason,
        is_overtaken: bool,
    },
    /// With the leaderboard so far, the best first.
    Searching(Vec<Ranked>),
    Current,
    Failed(Error),
}

/// What the end of a fit or a search leaves to do.
pub enum Sequel {
    Nothing,
    /// The fit is the document's, which may keep it.
    Keep(Arc<Fit>),
    /// The change on trial has to be undone, because of this error or else at the user's wish.
    TakeBack(Option<Error>),
    /// The search was stopped with these leaders, of which there is at least one.
    Adopt(Vec<Ranked>),
}

pub struct FitState {
    phase: Phase,
    shown: Option<Arc<Fit>>,
    /// Whether the shown fit only stands in for one that is on its way.
    is_rough: bool,
    /// Of the shown fit.
    backtest: Option<Arc<Backtest>>,
    revision: u64,
}

impl Default for FitState {
    fn default() -> Self {
        Self {
            phase: Phase::Due(Reason::Change),
            shown: None,
            is_rough: false,
            backtest: None,
            revision: 0,
        }
    }
}

impl FitState {
    /// The fit of the document as it is now.
    pub fn current(&self) -> Option<&Arc<Fit>> {
        match self.phase {
            Phase::Current => self.shown.as_ref(),
            _ => None,
        }
    }

    /// The latest fit, which is drawn even while a newer one is being made.
    pub fn shown(&self) -> Option<&Arc<Fit>> {
        self.shown.as_ref()
    }

    /// Whether the shown fit is a preview, whose figures are not those of the document's model or rows.
    pub fn is_rough(&self) -> bool {
        self.is_rough
    }

    /// Stands for the shown fit in the memo's keys, and in results that come late.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn backtest(&self) -> Option<&Arc<Backtest>> {
        self.backtest.as_ref()
    }

    /// Why a fit should begin, if one should.
    pub fn due(&self) -> Option<Reason> {
        match self.phase {
            Phase::Due(reason) => Some(reason),
            _ => None,
        }
    }

    pub fn failure(&self) -> Option<&Error> {
        match &self.phase {
            Phase::Failed(error) => Some(error),
            _ => None,
        }
    }

    pub fn is_fitting(&self) -> bool {
        matches!(self.phase, Phase::Fitting { .. })
    }

    /// Whether the running job is a fit or a search.
    pub fn is_working(&self) -> bool {
        matches!(self.phase, Phase::Fitting { .. } | Phase::Searching(_))
    }

    /// Empty unless a search runs.
    pub fn leaders(&self) -> &[Ranked] {
        match &self.phase {
            Phase::Searching(leaders) => leaders,
            _ => &[],
        }
    }

    /// The user changed the document. It is a trial if they could see a current fit.
    pub fn invalidate(&mut self, is_in_sight: bool) {
        self.phase = match self.phase {
            Phase::Current if is_in_sight => Phase::Due(Reason::Trial),
            _ => Phase::Due(Reason::Change),
        };
    }

    /// The document moved on a little. Running work goes on, or a held key or fast rows would starve it.
    pub fn overtake(&mut self) {
        match &mut self.phase {
            Phase::Fitting { is_overtaken, .. } => *is_overtaken = true,
            Phase::Searching(_) | Phase::Due(Reason::Overtaken) => {}
            Phase::Current => self.phase = Phase::Due(Reason::Overtaken),
            Phase::Due(_) | Phase::Failed(_) => self.phase = Phase::Due(Reason::Change),
        }
    }

    /// The shown fit is of other variables, and would mislead.
    pub fn forget(&mut self) {
        self.show(None);
        self.invalidate(false);
    }

    pub fn restore(&mut self, fit: Arc<Fit>) {
        self.show(Some(fit));
        self.phase = Phase::Current;
    }

    pub fn retry(&mut self) {
        if let Phase::Failed(_) = self.phase {
            self.phase = Phase::Due(Reason::Change);
        }
    }

    pub fn begin_fit(&mut self) {
        self.phase = Phase::Fitting {
            reason: self.due().unwrap_or(Reason::Change),
            is_overtaken: false,
        };
    }

    pub fn begin_search(&mut self) {
        self.phase = Phase::Searching(Vec::new());
    }

    /// Shows a rough fit while the work goes on.
    pub fn preview(&mut self, fit: Arc<Fit>) {
        if self.is_working() {
            self.show(Some(fit));
            self.is_rough = true;
        }
    }

    pub fn set_leaders(&mut self, latest: Vec<Ranked>) {
        if let Phase::Searching(leaders) = &mut self.phase {
            *leaders = latest;
        }
    }

    /// It is dropped when another fit is shown.
    pub fn set_backtest(&mut self, backtest: Option<Arc<Backtest>>) {
        self.backtest = backtest;
    }

    pub fn finish(&mut self, outcome: Result<Arc<Fit>>) -> Sequel {
        let Phase::Fitting {
            reason,
            is_overtaken,
        } = self.phase
        else {
            return Sequel::Nothing;
        };
        match outcome {
            Ok(fit) if is_overtaken => {
                self.show(Some(fit));
                self.phase = Phase::Due(Reason::Overtaken);
            }
            Ok(fit) => {
                self.restore(fit.clone());
                return Sequel::Keep(fit);
            }
            Err(_) if is_overtaken => self.phase = Phase::Due(Reason::Change),
            Err(error) => {
                self.phase = Phase::Failed(error.clone());
                if reason == Reason::Trial {
                    return Sequel::TakeBack(Some(error));
                }
            }
        }
        Sequel::Nothing
    }

    /// The work was cancelled for the sake of other work, or the search came to nothing.
    pub fn interrupt(&mut self) {
        match self.phase {
            Phase::Fitting {
                reason,
                is_overtaken: false,
            } => self.phase = Phase::Due(reason),
            Phase::Fitting { .. } | Phase::Searching(_) => self.phase = Phase::Due(Reason::Change),
            Phase::Due(_) | Phase::Current | Phase::Failed(_) => {}
        }
    }

    /// The user cancelled the work. A fit does not begin again by itself.
    pub fn stop(&mut self) -> Sequel {
        match &mut self.phase {
            Phase::Fitting {
                reason,
                is_overtaken,
            } => {
                let is_trial = *reason == Reason::Trial && !*is_overtaken;
                self.phase = Phase::Failed(Error::new(Cause::Cancelled, "The fit was stopped."));
                if is_trial {
                    return Sequel::TakeBack(None);
                }
            }
            Phase::Searching(leaders) => {
                let leaders = std::mem::take(leaders);
                self.phase = Phase::Due(Reason::Change);
                if !leaders.is_empty() {
                    return Sequel::Adopt(leaders);
                }
            }
            Phase::Due(_) | Phase::Current | Phase::Failed(_) => {}
        }
        Sequel::Nothing
    }

    fn show(&mut self, fit: Option<Arc<Fit>>) {
        self.shown = fit;
        self.is_rough = false;
        self.backtest = None;
        self.revision += 1;
    }
}
