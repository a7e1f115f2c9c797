//! What one column of a subset holds, and how closely two go together.

use super::subset::Subset;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::table::{Kind, Summary, correlation_ratio, cramers_v};
use std::collections::BTreeMap;
use std::ops::Range;

/// More labels than this fill any line.
const MOST_LABELS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Association {
    /// Pearson's r, of two columns of numbers.
    Correlation(f64),
    /// The correlation ratio, of categories and numbers.
    Ratio(f64),
    /// Cramér's V, of two columns of categories.
    Contingency(f64),
}

impl Association {
    pub fn value(self) -> f64 {
        let (Self::Correlation(value) | Self::Ratio(value) | Self::Contingency(value)) = self;
        value
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Correlation(_) => "correlation",
            Self::Ratio(_) => "correlation ratio",
            Self::Contingency(_) => "Cramér's V",
        }
    }

    /// Only a correlation has a sign.
    pub fn text(self) -> String {
        match self {
            Self::Correlation(r) => format!("{r:+.2}"),
            _ => format!("{:.2}", self.value()),
        }
    }

    /// Its sign and one digit: the nearest tenth, with 9 for all from there to 1.
    pub fn tenths(self) -> String {
        let digit = ((10.0 * self.value().abs()).round() as usize).min(9);
        match self {
            Self::Correlation(r) if digit > 0 => {
                format!("{}{digit}", if r < 0.0 { '-' } else { '+' })
            }
            _ => digit.to_string(),
        }
    }
}

pub struct Profile {
    pub rows: usize,
    pub summary: Summary,
    /// The number of its categories, if it has any.
    pub categories: Option<usize>,
    /// The labels of the commonest, with their counts.
    pub commonest: Vec<(String, usize)>,
    pub with_y: Option<Association>,
}

impl Profile {
    pub fn share(&self, count: usize) -> f64 {
        count as f64 / self.rows.max(1) as f64
    }
}

impl Subset {
    pub fn profile(&self, index: usize, y: Option<usize>) -> Profile {
        let column = self.column(index);
        let levels = self.levels(index);
        let mut commonest = Vec::new();
        if let Some(levels) = levels {
            for code in levels.commonest(MOST_LABELS) {
                let level = levels.all()[code];
                commonest.push((column.label(level.first_row), level.count));
            }
        }
        Profile {
            rows: self.count(),
            summary: column.summary().clone(),
            categories: levels.map(|levels| levels.all().len()),
            commonest,
            with_y: y.and_then(|y| self.association(index, y)),
        }
    }

    /// Of each of some columns with each of some others, by their indices with the lower first.
    pub fn associations(
        &self,
        some: Range<usize>,
        others: Range<usize>,
        control: &Control,
    ) -> Result<BTreeMap<[usize; 2], Association>> {
        let mut found = BTreeMap::new();
        for a in some {
            for b in others.clone() {
                control.check()?;
                let pair = [a.min(b), a.max(b)];
                if !found.contains_key(&pair) {
                    found.extend(
                        self.association(a, b)
                            .map(|association| (pair, association)),
                    );
                }
            }
        }
        Ok(found)
    }

    /// Over the rows that have both. Nothing for a column with itself, a constant, or text that names the rows.
    pub fn association(&self, a: usize, b: usize) -> Option<Association> {
        if a == b {
            return None;
        }
        let is_text = |index| self.column(index).kind() == Kind::Text;
        let groups = |index| self.levels(index).filter(|levels| levels.are_groups());
        let ratio = |text, numbers| correlation_ratio(groups(text)?, self.column(numbers).values());
        match (is_text(a), is_text(b)) {
            (false, false) => {
                (self.column(a).correlation(self.column(b))).map(Association::Correlation)
            }
            (true, false) => ratio(a, b).map(Association::Ratio),
            (false, true) => ratio(b, a).map(Association::Ratio),
            (true, true) => cramers_v(groups(a)?, groups(b)?).map(Association::Contingency),
        }
    }
}
