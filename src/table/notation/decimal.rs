//! What a set of cells says about their decimal mark.

use super::number::{self, Mark};

#[derive(Default)]
pub struct MarkEvidence<'a> {
    /// Cells that are numbers only with a decimal point.
    points: usize,
    /// Cells that are numbers only with a decimal comma.
    commas: usize,
    /// The first cell such as `1,234`, which is a different number under each mark.
    pub ambiguous: Option<&'a str>,
}

impl<'a> MarkEvidence<'a> {
    pub fn add(&mut self, cell: &'a str) {
        if !cell.contains(['.', ',']) {
            return;
        }
        let with_point = number::parse(cell, Mark::Point);
        let with_comma = number::parse(cell, Mark::Comma);
        match (with_point, with_comma) {
            (Some(_), None) => self.points += 1,
            (None, Some(_)) => self.commas += 1,
            (Some(_), Some(_)) => self.ambiguous = self.ambiguous.or(Some(cell)),
            (None, None) => {}
        }
    }

    /// The mark that most cells need, if any needs one.
    pub fn mark(&self) -> Option<Mark> {
        if self.commas > self.points {
            Some(Mark::Comma)
        } else if self.points > 0 {
            Some(Mark::Point)
        } else {
            None
        }
    }
}
