//! A fit against the rows that arrive after it.

use super::whole::Fit;
use crate::error::{Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::diagnose::held_out;
use crate::numerics::thresholds::FEWEST_ROWS_TO_SETTLE;
use crate::text::counted;

impl Fit {
    /// The rows of `grown` that came after this fit's, and lie outside its 95% band.
    pub(crate) fn surprising_rows(&self, grown: &Data) -> Vec<usize> {
        let names = self.data().rows.iter().copied();
        let last_seen = names.filter(|&name| name != Data::ADDED_ROW).max();
        let is_new =
            |&row: &usize| grown.rows[row] != Data::ADDED_ROW && Some(grown.rows[row]) > last_seen;
        let new_rows: Vec<usize> = (0..grown.len()).filter(is_new).collect();
        // Where the curve has no value it has no band either, and the next fit reports that.
        let outcomes = held_out(self.predictor(), grown, &new_rows).unwrap_or_default();
        let judged = new_rows.into_iter().zip(outcomes);
        judged
            .filter(|(_, outcome)| !outcome.is_in_band)
            .map(|(row, _)| row)
            .collect()
    }

    pub(crate) fn surprises(&self, grown: &Data) -> Option<Warning> {
        let rows = self.surprising_rows(grown);
        let latest = grown.locate(*rows.last()?);
        let readings = counted(rows.len(), "new reading");
        let message = format!("{readings} outside the 95% band, the latest at {latest}");
        Some(Warning::new(WarningKind::Surprise, message))
    }

    /// Whether its values are a sound start for a fit to more rows.
    pub(crate) fn is_settled(&self) -> bool {
        self.data().len() >= FEWEST_ROWS_TO_SETTLE
            && self.tuning().warnings.is_empty()
            && self.diagnostics().verdict.faults().is_empty()
    }
}
