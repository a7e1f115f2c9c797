//! What one column of a subset holds, and how closely two go together.

use super::subset::Subset;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::table::{Kind, Summary, correlation_ratio, cramers_v};
use std::collections::BTreeMap;

/// More labels than this fill any line.
const MOST_LABELS: usize = 12;
/// The closest pairs are sought on this many rows, and then measured on all.
const SCREENED_ROWS: usize = 5000;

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

    pub fn has_sign(self) -> bool {
        matches!(self, Self::Correlation(_))
    }

    /// Its sign, or else the symbol of its measure.
    fn prefix(self) -> char {
        match self {
            Self::Correlation(r) if r < 0.0 => '-',
            Self::Correlation(_) => '+',
            Self::Ratio(_) => 'ε',
            Self::Contingency(_) => 'V',
        }
    }

    /// Such as `-0.83` or `ε0.98`.
    pub fn text(self) -> String {
        format!("{}{:.2}", self.prefix(), self.value().abs())
    }

    /// Without the zeros at its ends, such as `-.8` or `-1`.
    pub fn brief(self, decimals: usize) -> String {
        let size = format!("{:.decimals$}", self.value().abs());
        match size.strip_prefix('0') {
            _ if size.trim_matches(['0', '.']).is_empty() => "0".into(),
            Some(fraction) => format!("{}{fraction}", self.prefix()),
            None => format!("{}1", self.prefix()),
        }
    }

    /// With the name of its measure.
    pub fn in_full(self) -> String {
        match self {
            Self::Correlation(_) => format!("correlation {}", self.text()),
            Self::Ratio(ratio) => format!("adjusted correlation ratio ε {ratio:.2}"),
            Self::Contingency(v) => format!("adjusted Cramér's V {v:.2}"),
        }
    }
}

/// By the indices of the two columns, the lower first.
pub type Associations = BTreeMap<[usize; 2], Association>;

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

    /// At most this many pairs of these columns, the closest first.
    pub fn closest_pairs(
        &self,
        columns: &[usize],
        most: usize,
        control: &Control,
    ) -> Result<Vec<([usize; 2], Association)>> {
        let screened = self
            .sample(SCREENED_ROWS)
            .associations(columns, columns, control)?;
        let mut measured = Associations::new();
        for ([a, b], _) in ranked(screened).into_iter().take(most) {
            measured.append(&mut self.associations(&[a], &[b], control)?);
        }
        Ok(ranked(measured))
    }

    /// Of each of some columns with each of some others.
    pub fn associations(
        &self,
        some: &[usize],
        others: &[usize],
        control: &Control,
    ) -> Result<Associations> {
        let mut found = BTreeMap::new();
        for &a in some {
            for &b in others {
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

fn ranked(associations: Associations) -> Vec<([usize; 2], Association)> {
    let mut ranked = Vec::from_iter(associations);
    ranked.sort_by(|(_, a), (_, b)| b.value().abs().total_cmp(&a.value().abs()));
    ranked
}
