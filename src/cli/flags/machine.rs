//! What the machine and the terminal offer.

use crate::cli::console::{note, with_progress};
use crate::error::{Error, Result};
use crate::numerics::fit::Fit;
use crate::output::check_not_printed_to;
use crate::plot::Glyphs;
use crate::text::byte_size;
use crate::{machine, parallel, study};
use bytesize::ByteSize;
use clap::Args;
use std::path::Path;

/// Lab machines are shared.
const MOST_THREADS_UNASKED: usize = 8;

#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineFlags {
    /// Threads to use [default: RAYON_NUM_THREADS, or else at most 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Refuse work that needs more, such as 500M or 8G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_memory: Option<u64>,
    /// The characters that plots are drawn with [default: by the locale]
    #[arg(long)]
    pub glyphs: Option<Glyphs>,
}

impl MachineFlags {
    pub fn start_threads(&self) {
        self.start_threads_beside(0);
    }

    /// Leaves room for `others`, which the caller will start.
    pub fn start_threads_beside(&self, others: usize) {
        if let Some(needed) = machine::address_space_lacking(1) {
            let needed = byte_size(needed as f64);
            let doubt = format!(
                "a fit may be cut off, as ulimit allows less than the {needed} that it reserves on this machine"
            );
            note("warning", &doubt);
        }
        let asked = self
            .threads
            .map(usize::from)
            .or_else(machine::threads_asked);
        let unasked = || machine::cores().min(MOST_THREADS_UNASKED);
        parallel::start_pool(asked.unwrap_or_else(unasked), others);
    }

    pub fn max_memory(&self) -> u64 {
        self.max_memory
            .unwrap_or_else(machine::default_memory_limit)
    }

    pub fn glyphs(&self) -> Glyphs {
        self.glyphs.unwrap_or_else(Glyphs::from_locale)
    }

    /// Opens a saved fit within the memory limit.
    pub fn open_fit(&self, path: &Path) -> Result<Fit> {
        Ok(self.open_saved(path)?.fit)
    }

    /// The same, with all else that the file holds.
    pub fn open_saved(&self, path: &Path) -> Result<study::Opened> {
        check_not_printed_to(path)?;
        with_progress(|control| study::open_fit(path, self.max_memory(), control))
    }
}

/// Units are powers of 1024 however they are spelt, as they are for `ulimit` and Slurm.
fn parse_size(text: &str) -> Result<u64> {
    let bare = text
        .trim()
        .trim_end_matches(['b', 'B'])
        .trim_end_matches(['i', 'I']);
    let bytes = match bare.trim().parse::<f64>() {
        Ok(bytes) => bytes as u64,
        Err(_) => format!("{bare}iB")
            .parse()
            .map_or(0, |ByteSize(bytes)| bytes),
    };
    if bytes == 0 {
        return Err(Error::usage("write a size such as 500M or 8G"));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_count_in_powers_of_1024() {
        for text in ["1.5M", "1.5 mb", "1536KiB", "1572864", "1572864B"] {
            assert_eq!(parse_size(text), Ok(1_572_864), "{text}");
        }
        for text in ["", "0", "-1G", "M", "lots", "nan", "1é"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
