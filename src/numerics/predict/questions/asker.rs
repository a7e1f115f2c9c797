//! What every question starts from: the predictor, seen along one slice of the inputs.

use super::answer::{Answer, Unit};
use super::line::Line;
use crate::error::{Error, Message, Remedy, Setting};
use crate::error::{Result, Warning};
use crate::numerics::data::{Data, Slice, Variable};
use crate::numerics::marginal::{Marginals, Mixture};
use crate::numerics::math::column;
use crate::numerics::math::stats::sort;
use crate::numerics::model::Model;
use crate::numerics::predict::extrapolation::extrapolation;
use crate::numerics::predict::predictor::Predictor;
use crate::text::printable;

/// One member's distribution of an answer, as a batch of one.
type OfMember<'a> = dyn FnMut(&Line) -> Result<Box<dyn Marginals>> + 'a;

/// Positions are values of the slice's moving input, in its own units.
pub struct Asker<'a> {
    pub predictor: &'a Predictor,
    pub data: &'a Data,
    /// y less the fitted curve at each row.
    pub residuals: &'a [f64],
    pub slice: &'a Slice,
    /// The share of the probability that each interval holds.
    pub level: f64,
    pub seed: u64,
}

impl Asker<'_> {
    pub(super) fn input(&self) -> &Variable {
        &self.data.inputs[self.slice.along]
    }

    /// Refuses a slice through a new group, if each group has values of its own.
    pub(super) fn check_group(&self) -> Result<()> {
        let own = self
            .predictor
            .models()
            .find_map(Model::category_with_own_values);
        let Some(category) = own else {
            return Ok(());
        };
        let variable = &self.data.inputs[category];
        if variable.label_of(self.slice.held[category]).is_some() {
            return Ok(());
        }
        let name = printable(&variable.name);
        let message = Message::new(format!(
            "each '{name}' has a curve of its own, and none is named"
        ));
        Err(Error::usage(message.remedy(Remedy::Choose(Setting::Slice))))
    }

    pub(super) fn means(&self, positions: &[f64]) -> Result<Vec<f64>> {
        self.predictor.means_at(&self.slice.points(positions))
    }

    pub(super) fn extrapolation(&self, positions: &[f64]) -> Option<Warning> {
        extrapolation(self.data, &self.slice.points(positions))
    }

    /// The positions of the rows, rising.
    pub(super) fn distinct_rows(&self) -> Vec<f64> {
        let rows = column(&self.data.x, self.slice.along).iter();
        let mut rows: Vec<f64> = rows.map(|&x| self.input().to_natural(x)).collect();
        sort(&mut rows);
        rows.dedup();
        rows
    }

    /// One for each member, the leading one first.
    pub(super) fn lines(&self) -> Result<Vec<Line<'_>>> {
        let members = self.predictor.members.iter();
        let lines = members.map(|member| Line::new(member, self.data, self.slice));
        lines.collect()
    }

    /// The average over the members of a value that has y's unit, times the input's to `input_power`.
    pub(super) fn averaged(
        &self,
        name: &str,
        input_power: i32,
        of_member: &mut OfMember,
    ) -> Result<Answer> {
        let mut mixture = Mixture::default();
        for line in self.lines()? {
            let weight = line.member.weight;
            mixture.components.push((weight, of_member(&line)?));
        }
        let answer = Answer::new(name, mixture.mean(0), self.unit(input_power));
        if !self.predictor.has_curve_band() || !answer.value.is_finite() {
            return Ok(answer);
        }
        let interval = mixture.intervals(self.level);
        let answer = answer.with_sd(mixture.variance(0).sqrt());
        Ok(answer.with_interval(interval.lower[0], interval.upper[0]))
    }

    /// That of y, times that of the moving input to this power.
    pub(super) fn unit(&self, power: i32) -> Unit {
        let input = self.slice.along;
        Unit::Compound { input, power }
    }

    /// An answer that is a value of this input.
    pub(super) fn position_on(&self, input: usize, value: f64) -> Answer {
        let variable = &self.data.inputs[input];
        Answer {
            label: variable.label_of(value).map(String::from),
            ..Answer::new(&variable.name, value, Unit::Position(input))
        }
    }

    pub(super) fn position(&self, value: f64) -> Answer {
        self.position_on(self.slice.along, value)
    }
}
