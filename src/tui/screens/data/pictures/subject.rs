//! What a plot is to be of, and which kind of plot suits that.

use super::easel::{Easel, Picture};
use super::{boxes, counts, histogram, scatter};
use crate::error::{Error, Result};
use crate::study::Roles;
use crate::table::Kind;

/// Columns, by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Spread(usize),
    /// The column across, of which none is the row number, and the column up.
    Relation(Option<usize>, usize),
}

impl Subject {
    /// y against this column, or against its first input if this column is about y.
    pub fn with_y(column: usize, roles: Option<&Roles>) -> Self {
        match roles {
            None => Self::Spread(column),
            Some(roles)
                if column == roles.y || [roles.yerr, roles.xerr].contains(&Some(column)) =>
            {
                Self::Relation(roles.x.first().copied(), roles.y)
            }
            Some(roles) => Self::Relation(Some(column), roles.y),
        }
    }

    pub fn pair(across: usize, up: usize) -> Self {
        if across == up {
            Self::Spread(across)
        } else {
            Self::Relation(Some(across), up)
        }
    }

    pub fn picture(self, easel: &Easel) -> Result<Picture> {
        let subset = &easel.subset;
        let is_text = |column| subset.column(column).kind() == Kind::Text;
        let has_levels = |column| subset.levels(column).is_some();
        self.check_present(easel)?;
        Ok(match self {
            Self::Spread(column) if has_levels(column) => {
                counts::picture(column, easel.group, easel)
            }
            Self::Spread(column) => histogram::picture(column, easel),
            Self::Relation(Some(across), up) if is_text(up) && has_levels(across) => {
                counts::picture(across, Some(up), easel)
            }
            Self::Relation(None, up) if is_text(up) => return Self::Spread(up).picture(easel),
            Self::Relation(Some(across), up) if is_text(up) => boxes::picture(up, across, easel),
            Self::Relation(Some(across), up)
                if has_levels(across) && (is_text(across) || !easel.is_input(Some(across))) =>
            {
                boxes::picture(across, up, easel)
            }
            Self::Relation(across, up) => scatter::picture(across, up, easel),
        })
    }

    fn check_present(self, easel: &Easel) -> Result<()> {
        let columns = match self {
            Self::Spread(column) => [Some(column), None],
            Self::Relation(across, up) => [across, Some(up)],
        };
        for column in columns.into_iter().flatten() {
            if easel.subset.column(column).summary().missing == easel.subset.count() {
                let name = easel.name(column);
                return Err(Error::data(format!("{name} has no value in these rows")));
            }
        }
        Ok(())
    }
}
