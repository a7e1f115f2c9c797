//! What the start of a word or a path could go on to.

use crate::tui::typed;

/// A folder's entries beyond this many are not looked at.
const MOST_ENTRIES: usize = 5000;

/// What a prompt's line is made of.
#[derive(Clone, Default)]
pub enum Vocabulary {
    #[default]
    None,
    Words(Vec<String>),
    /// The whole line is one path.
    Paths,
}

#[derive(Debug, Default, PartialEq)]
pub struct Completions {
    /// How many characters before the cursor each would replace.
    pub typed: usize,
    pub candidates: Vec<String>,
}

impl Vocabulary {
    pub fn complete(&self, before_cursor: &str) -> Completions {
        match self {
            Self::None => Completions::default(),
            Self::Words(words) => of_words(words, before_cursor),
            Self::Paths => of_path(before_cursor),
        }
    }
}

impl Completions {
    /// All that they have in common.
    pub fn stem(&self) -> &str {
        let first = self.candidates.first().map_or("", String::as_str);
        let is_shared = |&end: &usize| {
            self.candidates
                .iter()
                .all(|it| it.starts_with(&first[..end]))
        };
        let ends = first
            .char_indices()
            .map(|(at, symbol)| at + symbol.len_utf8());
        &first[..ends.take_while(is_shared).last().unwrap_or(0)]
    }
}

/// A name may hold spaces and signs, so the longest end of the line that begins one is taken. Case does not matter,
/// and neither does an opening quote.
fn of_words(words: &[String], line: &str) -> Completions {
    let is_in_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
    let mut starts = line.char_indices().map(|(at, _)| at);
    let found = starts.find_map(|at| {
        let typed = line[at..].to_lowercase();
        let begins = |word: &&String| {
            let word = word.to_lowercase();
            word.starts_with(&typed) || word.trim_start_matches('"').starts_with(&typed)
        };
        let mut candidates = Vec::from_iter(words.iter().filter(begins).cloned());
        candidates.sort();
        candidates.dedup();
        let typed = line[at..].chars().count();
        let is_whole = !line[..at].ends_with(is_in_word);
        (is_whole && !candidates.is_empty()).then_some(Completions { typed, candidates })
    });
    found.unwrap_or_default()
}

/// A folder ends in a slash. Hidden entries are offered once their dot is typed.
fn of_path(line: &str) -> Completions {
    let (folder, start) = line.split_at(line.rfind('/').map_or(0, |slash| slash + 1));
    let entries = std::fs::read_dir(typed::path(if folder.is_empty() { "." } else { folder }));
    let mut candidates = Vec::new();
    for entry in entries.into_iter().flatten().flatten().take(MOST_ENTRIES) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(start) && name.starts_with('.') == start.starts_with('.') {
            candidates.push(name + if entry.path().is_dir() { "/" } else { "" });
        }
    }
    candidates.sort();
    Completions {
        typed: start.chars().count(),
        candidates,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_completed_as_far_as_it_is_certain() {
        let words = ["matern32", "matern52", "rbf", "\"time (s)\""].map(String::from);
        let complete = |line| Vocabulary::Words(words.to_vec()).complete(line);
        assert_eq!(complete("rbf + Ma").stem(), "matern");
        assert_eq!(complete("rbf(on=time (").stem(), "\"time (s)\"");
        assert_eq!(complete("rbf(on=time (").typed, 6);
        assert_eq!(complete("gamma"), Completions::default());
    }

    #[test]
    fn a_path_is_completed_within_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("runs")).unwrap();
        std::fs::write(folder.path().join(".rc"), "").unwrap();
        let found = Vocabulary::Paths.complete(&format!("{}/", folder.path().display()));
        assert_eq!(found.candidates, ["runs/"]);
    }
}
