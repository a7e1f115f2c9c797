//! The rows of a subset, set apart by the labels of a column.

use super::subset::Subset;
use crate::table::MISSING_LABEL;
use crate::table::{Column, Levels};
use crate::text::grouped;

/// The rows with one label.
pub struct Category {
    pub label: String,
    pub positions: Vec<usize>,
}

impl Subset {
    /// A column's `most` commonest categories, and then its missing cells if it has any.
    pub fn categories(&self, column: usize, most: usize) -> Vec<Category> {
        let Some(levels) = self.levels(column) else {
            return Vec::new();
        };
        let ranking = Ranking::of(self.column(column), levels, most);
        let named = ranking.labels.len();
        let labels = ranking.labels.into_iter().chain([MISSING_LABEL.into()]);
        let mut categories = Vec::from_iter(labels.map(|label| Category {
            label,
            positions: Vec::new(),
        }));
        for (position, code) in levels.codes().enumerate() {
            if let Some(rank) = code.map_or(Some(named), |code| ranking.ranks[code]) {
                categories[rank].positions.push(position);
            }
        }
        categories.retain(|category| !category.positions.is_empty());
        categories
    }
}

/// The commonest levels of a column, with numbers and dates in their own order.
struct Ranking {
    labels: Vec<String>,
    /// For each level, its index among the labels.
    ranks: Vec<Option<usize>>,
}

impl Ranking {
    fn of(column: &Column, levels: &Levels, most: usize) -> Self {
        let first_row = |level: usize| levels.all()[level].first_row;
        let mut ranks = vec![None; levels.all().len()];
        let mut labels = Vec::new();
        for level in column.ranked_levels(levels, most) {
            ranks[level] = Some(labels.len());
            labels.push(column.label(first_row(level)));
        }
        Self { labels, ranks }
    }
}

/// The group of each row. Groups are ranked in the whole table, so that a filter changes no group's colour.
pub struct Grouping {
    /// The last is that of the rest: the rare groups, and the rows that have none.
    labels: Vec<String>,
    /// For each position, an index into `labels`.
    groups: Vec<usize>,
}

impl Grouping {
    /// With at most `most` groups beside the rest.
    pub fn of(subset: &Subset, column: usize, most: usize) -> Option<Self> {
        let column = &subset.whole().columns()[column];
        let levels = column.levels(usize::MAX)?;
        let Ranking { mut labels, ranks } = Ranking::of(column, &levels, most);
        let rest = labels.len();
        labels.push(match levels.all().len() - rest {
            0 => MISSING_LABEL.into(),
            others => format!("{} more", grouped(others)),
        });
        let group = |code: Option<usize>| code.and_then(|code| ranks[code]).unwrap_or(rest);
        let of_rows = Vec::from_iter(levels.codes().map(group));
        let groups = (0..subset.count()).map(|position| of_rows[subset.row_at(position)]);
        Some(Self {
            labels,
            groups: groups.collect(),
        })
    }

    /// These positions, as a category for each group and a last one for the rest. Any may be empty.
    pub fn split(&self, positions: impl Iterator<Item = usize>) -> Vec<Category> {
        let mut categories = Vec::from_iter(self.labels.iter().map(|label| Category {
            label: label.clone(),
            positions: Vec::new(),
        }));
        for position in positions {
            categories[self.groups[position]].positions.push(position);
        }
        categories
    }
}
