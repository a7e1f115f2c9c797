//! The settings of the last work on each file, kept in the user's state folder.

use super::document::Document;
use crate::numerics::model::is_auto;
use crate::output::{Inputs, Output, Replaceable};
use crate::study::{Settings, Study};
use crate::table::Table;
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// The settings name the user's files and columns.
const OWNER_ONLY: u32 = 0o700;
const MOST_RECENT: usize = 8;

/// What is kept of the work.
#[derive(Serialize, Deserialize)]
pub struct Work {
    #[serde(flatten)]
    pub settings: Settings,
    /// A hash of the rows on the excluded lines. Release 0.1 kept none.
    excluded_rows: Option<u64>,
}

impl Work {
    /// Whether the excluded lines now hold other rows than those that were excluded.
    pub fn has_stale_exclusions(&self, document: &Document) -> bool {
        let lines = &self.settings.excluded;
        let Some(then) = self.excluded_rows.filter(|_| !lines.is_empty()) else {
            return false;
        };
        if self.settings.read == document.settings().read {
            return hash_of_rows(document.table(), lines) != then;
        }
        let read_as_then = Study::open(self.settings.clone());
        read_as_then.is_ok_and(|study| hash_of_rows(&study.table, lines) != then)
    }
}

/// With no folder, nothing is kept.
#[derive(Default)]
pub struct Autosave {
    folder: Option<PathBuf>,
}

impl Autosave {
    /// In `$XDG_STATE_HOME/krige`, or else `~/.local/state/krige`.
    pub fn in_state_folder() -> Self {
        let state = Xdg::new().ok().and_then(|folders| folders.state_dir());
        Self {
            folder: state.map(|state| state.join("krige")),
        }
    }

    /// Silent on failure, since there is nobody left to tell.
    pub fn save(&self, document: &Document, inputs: &Inputs) -> Option<()> {
        // An untouched document never replaces one with work in it.
        let is_untouched = !document.is_edited() && is_auto(&document.settings().model);
        if is_untouched && self.saved(document).is_some() {
            return None;
        }
        let mut paths = self.paths(document).into_iter();
        let path = paths.next()?;
        let folder = path.parent()?;
        fs::create_dir_all(folder).ok()?;
        fs::set_permissions(folder, Permissions::from_mode(OWNER_ONLY)).ok()?;
        let mut settings = document.repeatable();
        if let Ok(file) = Path::new(&settings.source).canonicalize() {
            settings.source = file.to_string_lossy().into();
        }
        let work = Work {
            excluded_rows: Some(hash_of_rows(document.table(), &settings.excluded)),
            settings,
        };
        let json = serde_json::to_vec_pretty(&work).ok()?;
        let output = Output {
            path,
            replaces: Replaceable::ANYTHING,
        };
        output.write(&json, inputs).ok()?;
        for earlier in paths {
            fs::remove_file(earlier).ok();
        }
        Some(())
    }

    /// What was saved for the document's file.
    pub fn saved(&self, document: &Document) -> Option<Work> {
        let paths = self.paths(document);
        let json = paths.iter().find_map(|path| fs::read(path).ok())?;
        let mut work: Work = serde_json::from_slice(&json).ok()?;
        work.settings.source.clone_from(&document.settings().source);
        Some(work)
    }

    /// The latest work on sources that are still there, the newest first.
    pub fn recent(&self) -> Vec<Settings> {
        let entries = self
            .folder
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let dated = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())));
        let mut dated = Vec::from_iter(dated);
        dated.sort();
        let read =
            |(_, path): &(_, PathBuf)| serde_json::from_slice::<Work>(&fs::read(path).ok()?).ok();
        let is_there = |settings: &Settings| {
            let path = Path::new(&settings.source);
            settings.example().is_some() || (path.is_absolute() && path.is_file())
        };
        let newest_first = dated
            .iter()
            .rev()
            .filter_map(read)
            .map(|work| work.settings);
        newest_first.filter(is_there).take(MOST_RECENT).collect()
    }

    /// The path to write, and then the one that release 0.1 wrote. A pipe has none: it holds other data each time.
    fn paths(&self, document: &Document) -> Vec<PathBuf> {
        let source = Path::new(&document.settings().source);
        let is_pipe = document.version().piped.is_some() || source == Path::new("-");
        let Some(folder) = self.folder.as_ref().filter(|_| !is_pipe) else {
            return Vec::new();
        };
        let source = source.canonicalize().unwrap_or_else(|_| source.into());
        let hashes = [
            fnv1a(source.as_os_str().as_encoded_bytes()),
            standard_hash(&source),
        ];
        Vec::from(hashes.map(|hash| folder.join(format!("{hash:016x}.json"))))
    }
}

/// Of the cells that were read from these lines.
fn hash_of_rows(table: &Table, lines: &BTreeSet<usize>) -> u64 {
    let columns = &table.columns()[..table.computed_columns().start];
    let mut cells = String::new();
    for row in (0..table.rows()).filter(|&row| lines.contains(&table.line_of(row))) {
        cells.extend(columns.iter().map(|column| column.cell(row) + "\t"));
    }
    fnv1a(cells.as_bytes())
}

/// The 64-bit FNV-1a hash of Fowler, Noll and Vo: h ← (h xor byte) × prime.
fn fnv1a(bytes: &[u8]) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    let mut hash = OFFSET_BASIS;
    for byte in bytes {
        hash = (hash ^ u64::from(*byte)).wrapping_mul(PRIME);
    }
    hash
}

/// It may change with Rust's release, so nothing is written under it.
fn standard_hash(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    path.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::document::Version;

    #[test]
    fn the_hash_gives_its_published_values() {
        assert_eq!(fnv1a(b"a"), 0xaf63_dc4c_8601_ec8c);
        assert_eq!(fnv1a(b"foobar"), 0x8594_4171_f739_67e8);
    }

    #[test]
    fn work_under_the_earlier_name_is_found_and_not_replaced_by_none() {
        let folder = tempfile::tempdir().unwrap();
        let autosave = Autosave {
            folder: Some(folder.path().into()),
        };
        let study = Study::open(Settings::for_source("@wave")).unwrap();
        let document = Document::new(Version::new(study, None));
        let name = format!("{:016x}.json", standard_hash(Path::new("@wave")));
        fs::write(folder.path().join(name), r#"{"model": "rq"}"#).unwrap();

        autosave.save(&document, &Inputs::default());
        assert_eq!(autosave.saved(&document).unwrap().settings.model, "rq");
    }

    #[test]
    fn recent_work_is_listed_once_for_each_file_that_is_still_there() {
        let folder = tempfile::tempdir().unwrap();
        let autosave = Autosave {
            folder: Some(folder.path().join("state")),
        };
        for (name, model) in [("a.csv", "rbf"), ("b.csv", "rbf"), ("a.csv", "rq")] {
            let path = folder.path().join(name);
            fs::write(&path, "x,y\n1,2\n2,3\n3,5\n").unwrap();
            let study = Study::open(Settings::for_source(path.to_str().unwrap())).unwrap();
            let document = Document::new(Version::new(study.model(model), None));
            autosave.save(&document, &Inputs::default()).unwrap();
        }
        fs::remove_file(folder.path().join("b.csv")).unwrap();
        let models = Vec::from_iter(autosave.recent().into_iter().map(|work| work.model));
        assert_eq!(models, ["rq"]);
    }

    #[test]
    fn exclusions_go_stale_when_their_lines_change_and_not_when_the_file_grows() {
        let folder = tempfile::tempdir().unwrap();
        let autosave = Autosave {
            folder: Some(folder.path().join("state")),
        };
        let path = folder.path().join("log.csv");
        let holding = |rows: &str| {
            fs::write(&path, format!("x,y\n{rows}")).unwrap();
            let study = Study::open(Settings::for_source(path.to_str().unwrap())).unwrap();
            Document::new(Version::new(study, None))
        };
        let mut document = holding("1,1\n2,90\n3,3\n");
        let mut settings = document.settings().clone();
        settings.excluded.insert(3);
        document.edit(settings).unwrap();
        autosave.save(&document, &Inputs::default()).unwrap();

        let work = autosave.saved(&document).unwrap();
        assert_eq!(work.settings, *document.settings());
        assert!(!work.has_stale_exclusions(&holding("1,1\n2,90\n3,3\n4,4\n")));
        assert!(work.has_stale_exclusions(&holding("0,0\n1,1\n2,90\n3,3\n")));
    }
}
