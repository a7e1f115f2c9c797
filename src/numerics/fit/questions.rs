//! Questions to a fit: about its curve, or about a function of its parameters.

use super::interval::End;
use super::whole::Fit;
use crate::error::{Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::data::Slice;
use crate::numerics::model::subscripted;
use crate::numerics::predict::{
    Answer, Answers, Asker, Contrast, Question, Unit, check_level, differences,
};

impl Fit {
    /// The slice holds the inputs that the question does not move.
    pub(crate) fn ask(&self, question: Question, slice: &Slice, level: f64) -> Result<Answers> {
        let mut answers = question.answer(&self.asker(slice, level))?;
        let mut kinds = answers.warnings.iter().map(Warning::kind);
        let is_beyond_rows = kinds.any(|kind| kind == WarningKind::Extrapolation);
        if is_beyond_rows && matches!(question, Question::Slope(_) | Question::Area(..)) {
            answers.warnings.extend(self.linearisation_warning(level));
        }
        Ok(answers)
    }

    /// One group's curve less another's, with an answer for each position along the slice.
    pub(crate) fn differences(
        &self,
        contrast: Contrast,
        slice: &Slice,
        positions: &[f64],
        level: f64,
    ) -> Result<Answers> {
        check_level(level)?;
        differences(&self.asker(slice, level), contrast, positions)
    }

    fn asker<'a>(&'a self, slice: &'a Slice, level: f64) -> Asker<'a> {
        Asker {
            predictor: self.predictor(),
            data: self.data(),
            residuals: &self.diagnostics().residuals,
            slice,
            level,
            seed: self.options().seed,
        }
    }

    /// The curve's errors take a formula as linear in its parameters. Among the rows it nearly is, since they pin it.
    fn linearisation_warning(&self, level: f64) -> Option<Warning> {
        if self.tuning().chains.is_some() || self.profiler(level).is_nearly_linear() {
            return None;
        }
        let statement = "this interval takes the formula as linear in its parameters, which beyond the rows it is not";
        let message = Message::new(statement)
            .advice("ask for the value of the answer's own formula")
            .remedy(Remedy::Enable(Setting::Integration));
        Some(Warning::new(WarningKind::RoughInterval, message))
    }

    pub(crate) fn ask_value(&self, formula: &str, level: f64) -> Result<Answers> {
        check_level(level)?;
        let mut answers = Answers::default();
        for (label, derivation) in self.derive(formula, level)? {
            let name = label.map_or("value".into(), |label| subscripted("value", label));
            let mut answer = Answer::new(&name, derivation.value, Unit::Unknown);
            answer.sd = derivation.sd;
            answer.lower = derivation.interval.lower.value();
            answer.upper = derivation.interval.upper.value();
            answer.has_interval = !derivation.interval.has(End::Unknown);
            answers.answers.push(answer);
            answers.warnings.extend(derivation.warnings);
        }
        answers.warnings.dedup();
        answers.warnings.extend(self.leader_only_warning());
        Ok(answers)
    }

    /// Listed models may use one name for different things, so their parameters are not averaged.
    fn leader_only_warning(&self) -> Option<Warning> {
        let structures = self.structures();
        if self.inferred().average.is_none() || structures.len() == 1 {
            return None;
        }
        let statement = format!(
            "this is the value in the leading model alone, which has {:.0}% of the average's weight",
            100.0 * structures[0].weight
        );
        Some(Warning::new(WarningKind::Approximate, statement))
    }
}
