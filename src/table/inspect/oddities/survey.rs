//! Running every detector, and keeping the list short.

use super::oddity::Oddity;
use super::tail::Tail;
use super::{markers, repeats, spellings, time, values};
use crate::parallel;
use crate::table::frame::Table;
use crate::text::grouped;
use std::collections::HashSet;

/// The most that one detector lists for one column, or for whole rows.
const MOST_OF_A_KIND: usize = 5;
const MOST_IN_ALL: usize = 100;

/// What a detector looks at. Each takes time in proportion to the cells.
#[derive(Clone, Copy)]
enum Detector {
    Rows(fn(&Table) -> Vec<Oddity>),
    Column(fn(&Table, usize) -> Vec<Oddity>),
    /// The two tails of every column, which are found once.
    Tails(fn(&Table, &[Vec<Tail>]) -> Vec<Oddity>),
}

/// Where two speak of the same cell or row, the earlier is heard.
const DETECTORS: [Detector; 8] = [
    Detector::Tails(markers::marker_rows),
    Detector::Rows(repeats::repeated_rows),
    Detector::Column(values::missing_value_codes),
    Detector::Tails(time::breaks_in_time),
    Detector::Tails(values::wild_values),
    Detector::Tails(values::lone_zeros),
    Detector::Column(values::stray_words),
    Detector::Column(spellings::other_spellings),
];

impl Table {
    /// In order of row. Where some are left out, the last one listed says how many.
    pub(crate) fn oddities(&self) -> Vec<Oddity> {
        let columns = self.columns.len();
        let tails = parallel::map(columns, |column| Tail::both_of(&self.columns[column]));
        let findings = parallel::map_items(DETECTORS, |detector| match detector {
            Detector::Rows(detect) => detect(self),
            Detector::Column(detect) => parallel::map(columns, |at| detect(self, at)).concat(),
            Detector::Tails(detect) => detect(self, &tails),
        });
        let mut places = HashSet::new();
        let mut listed = Vec::new();
        for mut found in findings {
            found.retain(|oddity| {
                !places.contains(&(oddity.row, None)) && places.insert((oddity.row, oddity.column))
            });
            for kind in found.chunk_by(|a, b| a.column == b.column) {
                listed.extend(first_few(kind));
            }
        }
        let unlisted = listed.split_off(listed.len().min(MOST_IN_ALL));
        listed.sort_by_key(|(oddity, _)| (oddity.row, oddity.column));
        let mut oddities: Vec<Oddity> = listed.into_iter().map(|(oddity, _)| oddity).collect();
        if let Some(row) = unlisted.iter().map(|(oddity, _)| oddity.row).min() {
            let count = grouped(unlisted.iter().map(|(_, count)| count).sum());
            let message = format!("{count} more are not listed, from here on");
            oddities.push(Oddity::in_row(row, message));
        }
        oddities
    }
}

/// Each with the number of oddities that it stands for.
fn first_few(kind: &[Oddity]) -> Vec<(Oddity, usize)> {
    let (first, rest) = kind.split_at(kind.len().min(MOST_OF_A_KIND));
    let mut few: Vec<(Oddity, usize)> = first.iter().map(|oddity| (oddity.clone(), 1)).collect();
    if let Some((last, count)) = few.iter_mut().max_by_key(|(oddity, _)| oddity.row)
        && !rest.is_empty()
    {
        last.message += &format!("; {} more like it", grouped(rest.len()));
        *count += rest.len();
    }
    few
}
