//! The memory that the members of an Excel archive take once they are unpacked and parsed.
//!
//! The archive states each member's size, and the `zip` crate unpacks no more than that.

use crate::error::Result;
use crate::table::storage::Budget;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use zip::ZipArchive;

pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Words in the names of the members that are kept whole, and the bytes that a tag of each may become.
const KEPT: [(&str, u64); 4] = [
    ("sharedstrings", 32),
    ("styles", 512),
    ("workbook", 128),
    ("_rels/.rels", 128),
];
/// A word in the names of those that are read a cell at a time.
const STREAMED: &str = "sheet";
/// The text between two tags is held in the parser's buffer, which grows by doubling, and in two copies.
const COPIES_OF_TEXT: u64 = 4;
/// In bytes: `<a/>`.
const SHORTEST_TAG: u64 = 4;
/// A member is measured, which unpacks it once more, only if at worst it takes more than one such part of the budget.
const PARTS_OF_BUDGET: u64 = 2;

/// What a member's memory depends on, beside its size.
#[derive(Default)]
struct Markup {
    tags: u64,
    longest_text: u64,
}

/// Takes what the kept members need, and checks that each of the others can be read beside them.
pub fn count_members(archive: &mut Archive, budget: &mut Budget) -> Result<()> {
    let mut most_in_passing = 0;
    for index in 0..archive.len() {
        // The reader reports a member that cannot be unpacked, if it needs it.
        let Ok(member) = archive.by_index(index) else {
            continue;
        };
        let name = String::from_utf8_lossy(member.name_raw()).to_lowercase();
        let size = member.size();
        let tag_bytes = KEPT.iter().find(|(word, _)| name.contains(word));
        if tag_bytes.is_none() && !name.contains(STREAMED) {
            continue;
        }
        let kept = |markup: &Markup| {
            tag_bytes.map_or(0, |(_, bytes)| {
                size.saturating_add(markup.tags.saturating_mul(*bytes))
            })
        };
        let in_passing = |markup: &Markup| markup.longest_text.saturating_mul(COPIES_OF_TEXT);

        budget.check(kept(&Markup::default()))?;
        let mut markup = Markup::worst(size);
        let worst = kept(&markup).saturating_add(in_passing(&markup));
        if worst > budget.left() / PARTS_OF_BUDGET && !name.ends_with(".bin") {
            markup = Markup::measured(member).unwrap_or(markup);
        }
        budget.take(kept(&markup))?;
        most_in_passing = most_in_passing.max(in_passing(&markup));
    }
    budget.check(most_in_passing)
}

impl Markup {
    fn worst(size: u64) -> Self {
        Self {
            tags: size / SHORTEST_TAG,
            longest_text: size,
        }
    }

    fn measured(member: impl Read) -> io::Result<Self> {
        let mut member = BufReader::new(member);
        let mut markup = Self::default();
        loop {
            let length = member.skip_until(b'<')? as u64;
            if length == 0 {
                return Ok(markup);
            }
            markup.tags += 1;
            markup.longest_text = markup.longest_text.max(length);
        }
    }
}
