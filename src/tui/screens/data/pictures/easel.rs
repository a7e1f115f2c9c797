//! All that a picture is made from, and what comes of it.

use crate::numerics::data::Variable;
use crate::plot::{Axis, Cloud, Figure, GROUP_MARKS, Ink, Mark, Point, Range, Scale};
use crate::report::rows::axis;
use crate::study::explore::{Category, Grouping, Subset};
use crate::study::{Roles, Study};
use crate::text::{grouped, shortened};
use ratatui::layout::Size;
use std::sync::Arc;

/// The rows that a figure's captions, axis and legend take, at most.
const FRAME_ROWS: u16 = 6;
/// A label takes at most one part in this many of a figure's width.
const WIDTHS_PER_LABEL: u16 = 3;
/// In a narrower figure, counts beside the labels would squeeze the layers.
const LEAST_WIDE: u16 = 50;

/// The range to which the user has zoomed. It holds for every plot that has this axis across it.
#[derive(Clone, Debug)]
pub struct Window {
    label: String,
    scale: Scale,
    range: Range,
}

impl Window {
    pub fn new(axis: &Axis, range: Range) -> Self {
        Self {
            label: axis.label.clone(),
            scale: axis.scale,
            range,
        }
    }

    pub fn range_on(&self, axis: &Axis) -> Option<Range> {
        (self.label == axis.label && self.scale == axis.scale).then_some(self.range)
    }
}

pub struct Picture {
    pub figure: Figure,
    /// What runs across it, unless that is a count.
    pub across: Option<Variable>,
    /// Of what runs across it.
    pub median: Option<f64>,
    /// Of a scatter plot: the column across, of which none is the row number, and the column up.
    pub columns: Option<(Option<usize>, usize)>,
    /// A point for each row of a scatter or a box plot, to count those that a window hides.
    pub clouds: Vec<Arc<Cloud>>,
}

/// Those of some rows that are in one group, and how that group is drawn.
pub struct Series {
    /// Empty if there are no groups.
    pub label: String,
    pub ink: Ink,
    pub mark: Mark,
    pub positions: Vec<usize>,
}

pub struct Easel {
    pub study: Study,
    pub subset: Arc<Subset>,
    pub roles: Option<Roles>,
    /// The column of the groups.
    pub group: Option<usize>,
    pub size: Size,
    pub window: Option<Window>,
}

impl Easel {
    /// None is the row number.
    pub fn is_input(&self, column: Option<usize>) -> bool {
        self.roles.as_ref().is_some_and(|roles| match column {
            Some(column) => roles.x.contains(&column),
            None => roles.x.is_empty(),
        })
    }

    /// On the scale on which it would be fitted.
    fn variable(&self, column: Option<usize>) -> Variable {
        let settings = &self.study.settings;
        let is_output = self
            .roles
            .as_ref()
            .is_some_and(|roles| Some(roles.y) == column);
        let log = (settings.log_x && self.is_input(column)) || (settings.log_y && is_output);
        self.study.variable(column, log)
    }

    pub fn axis(&self, column: Option<usize>) -> Axis {
        axis(&self.variable(column))
    }

    pub fn name(&self, column: usize) -> &str {
        self.subset.whole().columns()[column].name()
    }

    /// Of a figure that has this column across it.
    pub fn picture(&self, figure: Figure, across: Option<usize>) -> Picture {
        Picture {
            figure,
            across: Some(self.variable(across)),
            median: self.subset.median(across),
            columns: None,
            clouds: Vec::new(),
        }
    }

    /// The rows of cells that are sure to be left for the layers.
    pub fn rows(&self) -> usize {
        self.size.height.saturating_sub(FRAME_ROWS).max(1).into()
    }

    /// Whether there is room for more than the main thing.
    pub fn is_wide(&self) -> bool {
        self.size.width >= LEAST_WIDE
    }

    /// A category's name on an axis, such as `alder`, or `alder (70)` where there is room.
    pub fn tick(&self, label: &str, count: usize) -> String {
        let label = shortened(label, (self.size.width / WIDTHS_PER_LABEL).into());
        if self.is_wide() {
            format!("{label} ({})", grouped(count))
        } else {
            label
        }
    }

    /// A column's commonest categories, a row of cells for each, and a title that says if there are more.
    pub fn categories(&self, column: usize) -> (Vec<Category>, String) {
        let all = self
            .subset
            .levels(column)
            .map_or(0, |levels| levels.all().len());
        let has_missing = self.subset.column(column).summary().missing > 0;
        let most = self.rows() - usize::from(has_missing);
        let title = if all > most {
            format!("top {most} of {}", grouped(all))
        } else {
            String::new()
        };
        (self.subset.categories(column, most), title)
    }

    pub fn grouping(&self, column: Option<usize>) -> Option<Grouping> {
        Grouping::of(&self.subset, column?, GROUP_MARKS)
    }

    /// One for each group, whether or not it has any of these positions.
    pub fn series(
        &self,
        grouping: Option<&Grouping>,
        positions: impl Iterator<Item = usize>,
    ) -> Vec<Series> {
        let Some(grouping) = grouping else {
            return vec![Series {
                label: String::new(),
                ink: Ink::Series(0),
                mark: Mark::Solid,
                positions: positions.collect(),
            }];
        };
        let groups = grouping.split(positions);
        let rest = groups.len() - 1;
        let room = usize::from(self.size.width / WIDTHS_PER_LABEL);
        let series = |(index, group): (usize, Category)| Series {
            label: shortened(&group.label, room),
            ink: if index == rest {
                Ink::Faint
            } else {
                Ink::Series(index)
            },
            mark: Mark::Group(if index == rest { GROUP_MARKS } else { index }),
            positions: group.positions,
        };
        groups.into_iter().enumerate().map(series).collect()
    }
}

impl Picture {
    /// Such as `12 of 60 not in sight`, if these ranges leave any rows out.
    pub fn unseen(&self, ranges: [Range; 2]) -> Option<String> {
        let clouds = self.clouds.iter();
        let all: usize = clouds.clone().map(|cloud| cloud.len()).sum();
        let seen: usize = clouds.map(|cloud| cloud.count_within(ranges)).sum();
        (seen < all).then(|| format!("{} of {} not in sight", grouped(all - seen), grouped(all)))
    }

    /// Where rows of the whole table stand, if this is a scatter plot.
    pub fn points(&self, subset: &Subset, rows: impl Iterator<Item = usize>) -> Vec<Point> {
        let Some((across, up)) = self.columns else {
            return Vec::new();
        };
        // A picture may outlive its table by a frame.
        let value = |column: usize, row: usize| {
            subset
                .whole()
                .columns()
                .get(column)?
                .values()
                .get(row)
                .copied()
        };
        let point = |row: usize| {
            let x = across.map_or(Some(row as f64 + 1.0), |across| value(across, row))?;
            Some([x, value(up, row)?])
        };
        rows.filter_map(point).collect()
    }
}
