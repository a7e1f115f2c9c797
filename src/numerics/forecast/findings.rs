//! A back-test's verdict, in words: did the band hold, and was the naive forecast beaten?

use super::evidence::{band_fails, naive_wins};
use super::rolling::RollingTest;
use crate::error::{Message, Remedy, Warning, WarningKind};
use crate::numerics::thresholds::LEAST_COVERAGE;
use crate::numerics::thresholds::MOST_ROWS_AT_ORIGIN;
use crate::text::{grouped, rounded};

/// Errors within this share of each other are called about the same.
const ALIKE: f64 = 0.1;
/// From this ratio on, an error is given as a multiple and not in percent.
const MULTIPLE: f64 = 2.0;
/// A greater ratio than this is not spelled out.
const VAST: f64 = 100.0;

#[derive(Clone, Debug)]
pub enum Finding {
    Good(String),
    /// Not good, but not clearly bad.
    Open(String),
    Fault(WarningKind, String),
}

impl Finding {
    /// Without any advice.
    pub fn statement(&self) -> &str {
        match self {
            Self::Good(statement) | Self::Open(statement) | Self::Fault(_, statement) => statement,
        }
    }
}

impl RollingTest {
    /// What was tested, such as `2 years ahead from 8 origins`.
    pub fn scope(&self) -> String {
        let only = if self.is_shortened { "only " } else { "" };
        let distance = self.horizon.distance();
        let mut scope = format!("{only}{distance} from {} origins", self.trials.len());
        if self.is_thinned {
            scope += &format!(", on samples of {} rows", grouped(MOST_ROWS_AT_ORIGIN));
        }
        scope
    }

    /// Of the band, and of the error.
    pub fn findings(&self) -> [Finding; 2] {
        [self.of_band(), self.of_error()]
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for finding in self.findings() {
            if let Finding::Fault(kind, statement) = finding {
                let message = Message::new(statement).within("in the forecast's back-test");
                warnings.push(Warning::new(kind, message.remedy(Remedy::Search)));
            }
        }
        if self.is_shortened {
            let distance = self.horizon.distance();
            let statement = format!("the data are too short to back-test more than {distance}");
            warnings.push(Warning::new(WarningKind::ForecastUntested, statement));
        }
        warnings
    }

    fn of_band(&self) -> Finding {
        let held = format!("{:.0}%", 100.0 * self.scores.coverage);
        if band_fails(&self.scores, self.stretches) {
            let statement = format!("the 95% band held only {held}");
            Finding::Fault(WarningKind::ForecastBand, statement)
        } else if self.scores.coverage < LEAST_COVERAGE {
            Finding::Open(format!("the 95% band held {held}, which may be chance"))
        } else {
            Finding::Good(format!("the 95% band held {held}"))
        }
    }

    fn of_error(&self) -> Finding {
        let ratio = self.error_ratio;
        let comparison = format!("{} \"{}\"", compared(ratio), self.naive.name);
        if naive_wins(&self.trials, ratio, self.stretches) {
            Finding::Fault(WarningKind::ForecastError, comparison)
        } else if ratio > 1.0 + ALIKE {
            Finding::Open(format!("{comparison}, which may be chance"))
        } else if ratio < 1.0 - ALIKE {
            Finding::Good(comparison)
        } else {
            Finding::Open(comparison)
        }
    }
}

/// The words before the naive forecast's name.
fn compared(ratio: f64) -> String {
    let percent = 100.0 * (ratio - 1.0).abs();
    match ratio {
        _ if ratio < VAST.recip() => "over 99% less error than".into(),
        _ if ratio < 1.0 - ALIKE => format!("{percent:.0}% less error than"),
        _ if ratio <= 1.0 + ALIKE => "about the same error as".into(),
        _ if ratio < MULTIPLE => format!("{percent:.0}% more error than"),
        _ if ratio <= VAST => format!("{} times the error of", rounded(ratio, 2)),
        _ => format!("over {VAST} times the error of"),
    }
}
