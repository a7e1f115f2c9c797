//! A function of the parameters, as the answer to a question.

use super::interval::End;
use super::whole::Fit;
use crate::error::Result;
use crate::numerics::predict::{Answer, Answers, check_level};

impl Fit {
    pub(crate) fn ask_value(&self, formula: &str, level: f64) -> Result<Answers> {
        check_level(level)?;
        let derivation = self.derive(formula, level)?;
        let mut answer = Answer::new("value", derivation.value);
        answer.sd = derivation.sd;
        answer.lower = derivation.interval.lower.value();
        answer.upper = derivation.interval.upper.value();
        answer.has_interval = !derivation.interval.has(End::Unknown);
        Ok(Answers::one(answer, derivation.warnings))
    }
}
