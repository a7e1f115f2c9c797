//! A running experiment: rows arrive, and the fit keeps up with them.

use super::builder::Study;
use super::fitting::Tested;
use super::settings::Settings;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::param::Role;
use crate::table::Table;
use crate::table::follow::Follower;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// More rows can show another optimum, so a fit starts afresh once they have grown by this factor.
const GROWTH_BETWEEN_COLD_STARTS: f64 = 1.25;

/// Every row so far.
pub struct Arrival {
    pub table: Arc<Table>,
    /// The rows do not continue the last table: the file was truncated or replaced.
    pub restarted: bool,
}

/// A growing file or an open pipe.
pub struct Feed(Follower);

impl Feed {
    pub fn open(settings: &Settings) -> Result<Self> {
        Follower::new(Path::new(&settings.source), &settings.read).map(Self)
    }

    /// The table, if whole lines have arrived since the last call. Never waits.
    fn poll(&mut self) -> Result<Option<Arrival>> {
        Ok(self.0.poll()?.map(|followed| Arrival {
            table: Arc::new(followed.table),
            restarted: followed.restarted,
        }))
    }

    /// Waits for more rows. None once a pipe has closed; a file never ends.
    pub fn wait(&mut self, control: &Control) -> Result<Option<Arrival>> {
        while !self.has_ended() {
            control.check()?;
            if let Some(arrival) = self.poll()? {
                return Ok(Some(arrival));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(None)
    }

    /// Waits for the first table.
    pub fn first_rows(&mut self, control: &Control) -> Result<Arrival> {
        self.wait(control)?.ok_or_else(no_table)
    }

    fn has_ended(&self) -> bool {
        self.0.ended()
    }
}

fn no_table() -> Error {
    Error::data("the input ended before it held a table")
}

/// Decides, for each refit to a growing table, whether it may start from the last fit's values.
#[derive(Clone, Copy, Debug, Default)]
pub struct WarmStarts {
    rows_at_cold_start: usize,
}

impl WarmStarts {
    /// The model to fit to a table that now has `rows`, or None to start from the model as it was written.
    /// `earlier` is the last fit, if nothing but the rows has changed since.
    pub fn next(&mut self, earlier: Option<&Fit>, rows: usize) -> Option<String> {
        let is_near = (rows as f64) < GROWTH_BETWEEN_COLD_STARTS * self.rows_at_cold_start as f64;
        match earlier {
            Some(fit)
                if is_near
                    && fit.average_text().is_none()
                    && fit.is_settled()
                    && !depends_on_range(fit) =>
            {
                Some(fit.repeating_text())
            }
            _ => {
                self.rows_at_cold_start = rows;
                None
            }
        }
    }
}

/// Whether the model took a location from its rows. Its text would pin a refit to their range.
fn depends_on_range(fit: &Fit) -> bool {
    let mut params = fit.leading_model().params();
    params.any(|param| matches!(param.role, Role::GivenPlace(_)))
}

/// The table's rows that are new in `grown`, and lie outside the fit's 95% band for a reading.
pub fn surprising_rows(fit: &Fit, grown: &Data) -> Vec<u32> {
    let indices = fit.surprising_rows(grown);
    indices.iter().map(|&index| grown.rows[index]).collect()
}

/// A feed with a fit for each arrival, for a caller that can wait.
pub struct Follow {
    feed: Feed,
    settings: Settings,
    warm_starts: WarmStarts,
    last_fit: Option<Fit>,
    /// What is left to do if no more rows come.
    ending: Ending,
}

enum Ending {
    Done,
    /// The last fit started warm. The final one must not depend on how the rows happened to arrive.
    ColdRefit(Arc<Table>),
    Failed(Error),
}

/// A fit that is due.
pub struct Refit {
    study: Study,
    /// The fit whose band the new rows are checked against.
    earlier: Option<Fit>,
}

/// What came of a refit.
pub enum Update {
    Fitted {
        tested: Box<Tested>,
        surprise: Option<Warning>,
    },
    /// The rows so far cannot be fitted, which is no failure while more may come.
    Waiting(Error),
}

impl Follow {
    pub fn open(settings: Settings) -> Result<Self> {
        Ok(Self {
            feed: Feed::open(&settings)?,
            settings,
            warm_starts: WarmStarts::default(),
            last_fit: None,
            ending: Ending::Failed(no_table()),
        })
    }

    /// Waits until a fit is due. None once the input has ended and all of its rows are fitted.
    pub fn next_refit(&mut self, control: &Control) -> Result<Option<Refit>> {
        let Some(Arrival { table, restarted }) = self.feed.wait(control)? else {
            return self.final_refit();
        };
        let last_fit = self.last_fit.take();
        let earlier = last_fit.filter(|fit| !restarted && fit.is_settled());
        let start = earlier.as_ref().filter(|_| !self.feed.has_ended());
        let mut study = Study::computing(table, self.settings.clone())?;
        let table = study.table.clone();
        self.ending = Ending::Done;
        if let Some(model) = self.warm_starts.next(start, table.rows()) {
            study.settings.model = model;
            self.ending = Ending::ColdRefit(table);
        }
        Ok(Some(Refit { study, earlier }))
    }

    fn final_refit(&mut self) -> Result<Option<Refit>> {
        match std::mem::replace(&mut self.ending, Ending::Done) {
            Ending::Done => Ok(None),
            Ending::ColdRefit(table) => Ok(Some(Refit {
                study: Study::with(table, self.settings.clone()),
                earlier: None,
            })),
            Ending::Failed(error) => Err(error),
        }
    }

    /// `holdout` is the share of the rows that a back-test leaves out.
    pub fn run(&mut self, refit: Refit, holdout: Option<f64>, control: &Control) -> Result<Update> {
        match refit.study.fit_and_test(holdout, control) {
            Ok(tested) => {
                let surprise = refit
                    .earlier
                    .and_then(|fit| fit.surprises(tested.fit.given_rows()));
                self.last_fit = Some(tested.fit.clone());
                let tested = Box::new(tested);
                Ok(Update::Fitted { tested, surprise })
            }
            Err(error) if error.kind() == ErrorKind::Failed && !self.feed.has_ended() => {
                if let Ending::Done = self.ending {
                    self.ending = Ending::Failed(error.clone());
                }
                Ok(Update::Waiting(error))
            }
            Err(error) => Err(error),
        }
    }
}
