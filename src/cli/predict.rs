//! `krige predict`

use super::flags::{PointFlags, Shared};
use super::output::{complain, stream, warn, with_progress};
use crate::error::{Result, Warning};
use crate::numerics::fit::Fit;
use crate::report::csv::Sheet;
use crate::saved;
use crate::study::parse_share;
use clap::Args;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  krige predict fit.json --grid -1.5:2:100
  krige predict co2.json --grid 2002-01-01..2012-01-01..121 --components
  krige predict fit.json --at new.csv --level 0.68";

/// Write a saved fit's curve and both its bands as CSV
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Predict {
    /// A fit that --save wrote
    fit: PathBuf,
    /// Add the mean and sd of each additive component
    #[arg(long)]
    components: bool,
    /// The share that each band holds
    #[arg(long, default_value = "0.95", value_parser = parse_share)]
    level: f64,
    /// Print one line of JSON instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    shared: Shared,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        self.shared.start_threads();
        let fit =
            with_progress(|control| saved::open(&self.fit, self.shared.max_memory(), control))?;
        let (points, mut warnings) = self.points.points(
            self.points.table(&self.shared)?,
            &fit.data().inputs,
            &self.shared,
        )?;
        let sheet = Sheet::of_predictions(&fit, &points, self.level, self.components)?;
        warnings.extend(lasting_doubts(&fit).chain(fit.extrapolation(&points)));
        for (k, part) in if self.components {
            fit.components()?
        } else {
            Vec::new()
        }
        .iter()
        .enumerate()
        {
            complain(
                &format!("component_{k}"),
                &format!("{}: {}", part.name, part.description),
            );
        }
        write_sheet(&sheet, &warnings, self.json)
    }
}

/// The fit's warnings that bear on any answer drawn from it.
pub fn lasting_doubts(fit: &Fit) -> impl Iterator<Item = Warning> {
    const CODES: [&str; 8] = [
        "approximate",
        "not_converged",
        "rank_deficient",
        "no_residual",
        "few_accepted",
        "constant_y",
        "narrow_bands",
        "rows_added",
    ];
    fit.warnings()
        .iter()
        .filter(|warning| CODES.contains(&warning.code.as_str()))
        .cloned()
}

pub fn write_sheet(sheet: &Sheet, warnings: &[Warning], as_json: bool) -> Result<()> {
    warn(warnings);
    stream(|out| {
        if as_json {
            sheet.write_json(out, warnings)
        } else {
            sheet.write(out)
        }
    })
}
