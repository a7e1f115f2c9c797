//! Choosing the column to colour by.

use super::nature::{Columns, Nature};
use super::profile::Profile;
use super::words;

/// More groups than this cannot be told apart in a plot, and more than `EASY` only if there is no other choice.
const MOST_GROUPS: usize = 20;
const EASY: usize = 8;
const FEWEST_ROWS_PER_GROUP: usize = 3;
/// A group that holds more than this share of the rows leaves nothing to compare.
const LOPSIDED: f64 = 0.95;
/// What a group needs: to be text, or to be named as one, or to explain this share of y.
const ENOUGH: f64 = 0.1;

type Evidence = fn(&Profile, &Profile) -> f64;

/// Each weight, and how far its evidence holds, given y.
const EVIDENCE: [(f64, Evidence); 3] = [
    (1.0, |group, y| group.explained_share(y)),
    (0.2, |group, _| group.name.has(words::GROUP).into()),
    (ENOUGH, |group, _| (!group.is_number()).into()),
];

pub fn choose(columns: &Columns, y: &Profile) -> Option<usize> {
    let mut candidates = columns.of(&[Nature::Label, Nature::Flag, Nature::Identifier]);
    let mut numbered = columns.of(&[Nature::Measurement]);
    numbered.retain(|column| column.is_whole() && column.name.has(words::GROUP));
    candidates.append(&mut numbered);
    candidates.retain(|group| could_group(group, y));
    let score = |group: &Profile| -> f64 {
        let terms = EVIDENCE.iter();
        terms.map(|(weight, holds)| weight * holds(group, y)).sum()
    };
    let scored = candidates
        .into_iter()
        .rev()
        .map(|group| (score(group), group));
    let (_, best) = scored
        .filter(|(score, _)| *score >= ENOUGH)
        .max_by(|a, b| {
            let is_easy = |group: &Profile| group.distinct <= EASY;
            is_easy(a.1).cmp(&is_easy(b.1)).then(a.0.total_cmp(&b.0))
        })?;
    Some(best.index)
}

fn could_group(group: &Profile, y: &Profile) -> bool {
    !group.name.has(words::REMARK)
        && !is_cut_from(group, y)
        && group.distinct <= MOST_GROUPS
        && group.distinct * FEWEST_ROWS_PER_GROUP <= group.present
        && 2 * group.present > y.present
        && group.commonest as f64 <= LOPSIDED * group.present as f64
}

/// `low_weight` beside `weight` explains it well, and says nothing new.
fn is_cut_from(group: &Profile, y: &Profile) -> bool {
    let stem = y.name.joined_without("");
    stem.len() > 2 && group.name.joined_without("").contains(&stem)
}
