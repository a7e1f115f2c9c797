//! Opening any source: a table, a pipe, or a saved fit, which becomes a study of the table that it kept.

use super::builder::Study;
use super::settings::Settings;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::saved::{self, Opened};
use crate::table::{Table, read_source};
use std::path::Path;
use std::sync::Arc;

const STANDARD_INPUT: &str = "-";

/// What a source turned out to hold.
pub struct Loaded {
    pub study: Study,
    /// The fit, if the source is a saved one.
    pub saved: Option<Fit>,
    /// The bytes of a pipe, which cannot be read from it twice.
    pub piped: Option<Arc<Vec<u8>>>,
}

/// Whether a source is meant as a saved fit rather than a table.
pub fn is_saved_fit(source: &str) -> bool {
    saved::is_saved_fit(Path::new(source))
}

/// A saved fit, ready for questions. Nothing is optimised.
pub fn open_fit(path: &Path, max_memory: u64, control: &Control) -> Result<Opened> {
    saved::open(path, max_memory, control)
}

impl Study {
    /// A saved fit brings its own columns, model and options; of `settings` it takes only the memory limit
    /// and any further computed columns.
    pub(crate) fn load(settings: Settings, control: &Control) -> Result<Loaded> {
        let path = Path::new(&settings.source);
        let mut saved = None;
        let mut piped = None;
        let study = if is_saved_fit(&settings.source) {
            let opened = open_fit(path, settings.max_memory(), control)?;
            let mut study = Self::on_whole_table(&opened, &settings.source)?;
            saved = Some(opened.fit);
            study.settings.read.max_memory = settings.read.max_memory;
            for definition in settings.computed {
                if !study.settings.computed.contains(&definition) {
                    study.settings.computed.push(definition);
                }
            }
            Self::computing(study.table, study.settings)?
        } else if settings.source == STANDARD_INPUT || (path.exists() && !path.is_file()) {
            let bytes = piped.insert(Arc::new(read_source(path, &settings.read)?));
            Self::from_piped(settings, bytes)?
        } else {
            Self::open(settings)?
        };
        Ok(Loaded {
            study,
            saved,
            piped,
        })
    }

    /// Reads what a pipe gave, with these settings.
    pub(crate) fn from_piped(settings: Settings, bytes: &[u8]) -> Result<Self> {
        let name = match settings.source.as_str() {
            STANDARD_INPUT => "standard input",
            path => path,
        };
        let table = Table::from_bytes(name, bytes, &settings.read)?;
        Self::computing(Arc::new(table), settings)
    }
}
