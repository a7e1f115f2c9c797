//! A column as the outcomes of single trials.

use crate::table::column::{Column, Kind};

/// Of two outcomes, one of these is the success, in any case.
const SUCCESSES: [&str; 2] = ["yes", "true"];

/// Of two words, in upper, lower and mixed case.
const MOST_SPELLINGS: usize = 8;

impl Column {
    /// With no reading among them, limits are read as text.
    pub(crate) fn holds_limits_alone(&self) -> bool {
        let is_limit = |cell: &str| cell.is_empty() || cell.starts_with(['<', '≤', '>', '≥']);
        self.strings()
            .is_some_and(|cells| cells.iter().all(is_limit))
    }

    /// The words for 0 and for 1, if it is text that has just two, in any case. Unless one says so, the later in order is 1.
    pub(crate) fn outcomes(&self) -> Option<[String; 2]> {
        let levels = (self.kind() == Kind::Text).then(|| self.levels(MOST_SPELLINGS))??;
        let mut words = Vec::from_iter(levels.all().iter().map(|level| self.cell(level.first_row)));
        words.sort_by_key(|word| word.to_lowercase());
        words.dedup_by_key(|word| word.to_lowercase());
        let mut words: [String; 2] = words
            .try_into()
            .ok()
            .filter(|_| !self.holds_limits_alone())?;
        words.sort_by_key(|word| (is_success(word), word.to_lowercase()));
        Some(words)
    }

    /// Whether it holds only 0 and 1, or a word for success and one other.
    pub(crate) fn is_yes_or_no(&self) -> bool {
        match self.kind() {
            Kind::Number => self.present().all(|value| value == 0.0 || value == 1.0),
            _ => self
                .outcomes()
                .is_some_and(|[_, success]| is_success(&success)),
        }
    }
}

fn is_success(word: &str) -> bool {
    SUCCESSES
        .iter()
        .any(|success| success.eq_ignore_ascii_case(word))
}
