//! Choosing the header: the fullest row of names among the lines of words next to the data.

use super::profile::Profile;
use super::shape::{could_be_header, is_units};
use crate::table::notation::Class;
use crate::table::options::ReadOptions;
use crate::table::read::records::{Dialect, Row};
use std::collections::HashSet;

/// The header is among this many plain lines above the data.
const PLAIN_DEPTH: usize = 5;
/// Or among this many comments: it, and its units.
const COMMENT_DEPTH: usize = 2;
/// Names such as `T` and `V` look like units, so such a row keeps some of its merit.
const UNITS_TRUST: f64 = 0.3;
/// Of two such rows, the upper is the header. This is divided by the line's number.
const UPPER_ROW_BONUS: f64 = 0.01;
/// Words between blanks that do not match the columns are more likely a sentence.
const MISFIT_TRUST: f64 = 0.4;

pub struct Judge<'a> {
    pub profile: &'a Profile,
    pub dialect: &'a Dialect,
    pub options: &'a ReadOptions,
}

impl Judge<'_> {
    /// `near` runs upwards from the data.
    pub fn header<'a, 'b>(&self, near: &'b [Row<'a>]) -> Option<&'b Row<'a>> {
        let (comments, plain): (Vec<&Row>, Vec<&Row>) = near
            .iter()
            .filter(|row| row.filled() > 0)
            .partition(|row| row.is_comment());
        let plain = self.best(&plain, PLAIN_DEPTH);
        let comment = self.best(&comments, COMMENT_DEPTH);
        let comment = comment.filter(|row| !self.profile.has_values(row));
        if let (Some(plain), Some(comment)) = (plain, comment)
            && comment.line_number() > plain.line_number()
            && self.merit(comment) > self.merit(plain)
        {
            return Some(comment);
        }
        plain.or(comment)
    }

    /// The first row of units below the header.
    pub fn units<'a, 'b>(&self, near: &'b [Row<'a>], header: &Row) -> Option<&'b Row<'a>> {
        near.iter().rfind(|row| {
            // Too few units between blanks could belong to any of the columns.
            let is_placed = !self.dialect.is_by_blanks() || row.width() >= header.width();
            let fits = row.width() == self.profile.width() || !row.is_comment() && is_placed;
            row.line_number() > header.line_number() && fits && self.may_be_units(row)
        })
    }

    /// Of equals, the one nearest the data.
    fn best<'a, 'b>(&self, rows: &[&'b Row<'a>], depth: usize) -> Option<&'b Row<'a>> {
        let rows = &rows[..depth.min(rows.len())];
        let reach = (0..rows.len()).find(|&index| self.ends_search(rows[index], &rows[..index]));
        let candidates = rows[..reach.unwrap_or(rows.len())].iter().copied();
        candidates
            .rev()
            .filter(|row| self.fits(row))
            .max_by(|a, b| self.merit(a).total_cmp(&self.merit(b)))
    }

    /// Once there are names `below`, a blank line or a setting with a value ends the search.
    fn ends_search(&self, row: &Row, below: &[&Row]) -> bool {
        let has_names = below
            .iter()
            .any(|row| self.fits(row) && !self.may_be_units(row));
        let is_apart = below
            .last()
            .is_some_and(|next| next.line_number() > row.line_number() + 1);
        let has_values = self.profile.has_values(row);
        let is_setting = has_values && self.profile.width() == 2 && row.line_number() > 1;
        is_setting || has_names && (is_apart || has_values)
    }

    /// A sentence splits into any number of words, so it must match the columns.
    fn fits(&self, row: &Row) -> bool {
        let misfit = row.filled().abs_diff(self.profile.width());
        let is_prose = row.is_comment() && misfit > 0 || self.dialect.is_by_blanks() && misfit > 1;
        !is_prose && could_be_header(row, self.profile)
    }

    /// A point for each name, another if it is no value, and another if it is not a repeat.
    fn merit(&self, row: &Row) -> f64 {
        let mut points = 0;
        let mut seen = HashSet::new();
        for column in 0..self.profile.width() {
            let class = row.class(column);
            if class != Class::Blank {
                let is_new = seen.insert(row.cell(column));
                points += 1 + usize::from(!class.is_data()) + usize::from(is_new);
            }
        }
        let trust = if self.may_be_units(row) {
            UNITS_TRUST + UPPER_ROW_BONUS / row.line_number() as f64
        } else if self.dialect.is_by_blanks() && row.filled() != self.profile.width() {
            MISFIT_TRUST
        } else {
            1.0
        };
        points as f64 * trust
    }

    fn may_be_units(&self, row: &Row) -> bool {
        self.options.units.is_guess() && is_units(row, self.profile)
    }
}
