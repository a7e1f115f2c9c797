//! The words of an error or a warning: what happened, and then what to do.

use super::remedy::{Remedy, Wording};
use crate::text::printable;
use std::fmt::Display;

/// Reads as "STATEMENT; CONDITION, REMEDY, or REMEDY".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// What happened, and where.
    pub statement: String,
    /// When the remedies apply, such as "if it is no header".
    pub condition: Option<String>,
    /// Alternatives, the likeliest first.
    pub remedies: Vec<Remedy>,
}

impl Message {
    pub fn new(statement: impl Into<String>) -> Self {
        Self {
            statement: statement.into(),
            condition: None,
            remedies: Vec::new(),
        }
    }

    /// Says when the remedies apply.
    pub fn when(mut self, condition: impl Into<String>) -> Self {
        self.condition = Some(condition.into());
        self
    }

    /// Offers one more way out.
    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// Offers a way out that no setting gives.
    pub fn advice(self, words: impl Into<String>) -> Self {
        self.remedy(Remedy::advice(words))
    }

    /// Puts `place: ` before the statement.
    pub fn within(mut self, place: impl Display) -> Self {
        self.statement = format!("{place}: {}", self.statement);
        self
    }

    pub fn worded(&self, wording: Wording) -> String {
        if self.remedies.is_empty() {
            return self.statement.clone();
        }
        let steps: Vec<String> = self.remedies.iter().map(wording).collect();
        let mut advice = steps.join(", or ");
        if let Some(condition) = &self.condition {
            advice = format!("{condition}, {advice}");
        }
        format!("{}; {}", self.statement, printable(&advice))
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(statement: T) -> Self {
        Self::new(statement)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Setting;

    #[test]
    fn remedies_follow_the_statement_in_the_front_ends_words() {
        let message = Message::new("too big")
            .when("if it is meant")
            .remedy(Remedy::Raise(Setting::MemoryLimit))
            .advice("ask for\x1b less")
            .within("a.csv");
        let plain = message.worded(Remedy::in_plain_words);
        assert!(
            plain.starts_with("a.csv: too big; if it is meant, raise the memory limit, or ask")
        );
        assert!(!plain.contains('\x1b'));
        assert_eq!(
            message.worded(|_| "x".into()),
            "a.csv: too big; if it is meant, x, or x"
        );
    }
}
