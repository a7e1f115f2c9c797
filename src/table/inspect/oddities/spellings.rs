//! Labels that are probably one label, written in two ways.

use super::oddity::{Oddity, times_seen};
use crate::table::frame::Table;
use crate::table::inspect::name::words;
use crate::table::statistics::Level;
use crate::text::{counted, excerpt};
use std::collections::HashMap;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// A column with more labels than this, or with fewer rows for each, holds names or remarks and no categories.
const MOST_LABELS: usize = 2000;
const ROWS_PER_LABEL: usize = 2;
/// Among more labels than this, some differ by one letter by chance.
const MOST_LABELS_FOR_SLIPS: usize = 50;
/// In shorter labels a letter or its case carries meaning, as in `Aa` and `AA`.
const SHORTEST_WORD: usize = 4;
/// Longer cells are sentences, and comparing them letter by letter is slow.
const LONGEST_LABEL: usize = 60;
/// A slip is rarer than the label that was meant by this factor.
const RARITY: usize = 8;

struct Label<'a> {
    text: &'a str,
    folded: String,
    level: Level,
}

impl Label<'_> {
    fn is_rare_beside(&self, other: &Self) -> bool {
        self.level.count * RARITY <= other.level.count
    }
}

pub fn other_spellings(table: &Table, index: usize) -> Vec<Oddity> {
    let column = &table.columns[index];
    let Some(cells) = column.strings() else {
        return Vec::new();
    };
    let most = MOST_LABELS.min(table.rows() / ROWS_PER_LABEL);
    let levels = column
        .tally_up_to(0..table.rows(), most)
        .unwrap_or_default();
    let label = |level: Level| Label {
        text: cells.get(level.first_row),
        folded: folded(cells.get(level.first_row)),
        level,
    };
    let labels: Vec<Label> = levels.into_iter().map(label).collect();
    let mut commonest = HashMap::new();
    let mut found = Vec::new();
    for label in &labels {
        let usual: &Label = commonest.entry(&label.folded).or_insert(label);
        let is_word = label.folded.chars().count() >= SHORTEST_WORD;
        let meant = if usual.text != label.text && (is_word || label.is_rare_beside(usual)) {
            Some(usual)
        } else if labels.len() <= MOST_LABELS_FOR_SLIPS {
            labels.iter().find(|other| is_slip(label, other))
        } else {
            None
        };
        if let Some(meant) = meant {
            let message = format!(
                "{}{} may be {}, which is on {}",
                excerpt(label.text),
                times_seen(label.level.count),
                excerpt(meant.text),
                counted(meant.level.count, "row"),
            );
            found.push(Oddity::in_cell(index, label.level.first_row, message));
        }
    }
    found
}

/// Without case, accents, blanks, and marks that join or end words. Signs, and marks beside digits, have meaning.
fn folded(label: &str) -> String {
    let has_digits = label.contains(|c: char| c.is_ascii_digit());
    let inner = label.trim_matches('-');
    let has_sign = inner.len() < label.len();
    let is_idle = |c: char| match c {
        '.' | '_' | ' ' => !has_digits || c == ' ',
        '-' => !has_digits && !has_sign,
        _ => is_combining_mark(c),
    };
    let kept = label.nfd().filter(|&c| !is_idle(c));
    kept.flat_map(char::to_lowercase).collect()
}

/// One letter of a long word is lost, added, changed or swapped. `site A` and `site B` differ in a short word, and so do
/// `siteA` and `siteB`.
fn is_slip(label: &Label, meant: &Label) -> bool {
    let has_own_short_word = |a: &Label, b: &Label| {
        let theirs = words(b.text);
        let mut own = words(a.text)
            .into_iter()
            .filter(|word| !theirs.contains(word));
        own.any(|word| {
            word.chars().count() < SHORTEST_WORD || !word.chars().all(char::is_alphabetic)
        })
    };
    let letters = |label: &Label| label.folded.replace(|c: char| !c.is_alphabetic(), "");
    label.is_rare_beside(meant)
        && (SHORTEST_WORD + 1..=LONGEST_LABEL).contains(&meant.folded.len())
        && !has_own_short_word(label, meant)
        && !has_own_short_word(meant, label)
        && strsim::osa_distance(&letters(label), &letters(meant)) == 1
}
