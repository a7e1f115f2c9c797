//! `krige fit`: one file, many files, the groups of a file, or a file that grows.

use super::flags::{DataFlags, ModelFlags, Shared};
use super::output::{Outputs, complain, print, print_json, report_width, warn, with_progress};
use crate::error::{Error, ErrorKind, Result};
use crate::numerics::fit::{Fit, VERDICT_CODES};
use crate::numerics::model::Style;
use crate::report::fit::{json, merge, text};
use crate::report::saved;
use crate::study::{Settings, Study, parse_share};
use crate::table::follow::Follower;
use crate::text::{counted, printable};
use clap::Args;
use serde_json::json;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  krige fit @co2 --holdout 20%
  krige fit data.csv -m 'poly(2)' --method ls --plot fit.svg
  krige fit decay.csv --yerr err -m 'mean(a*exp(-x/tau) + c)' --save fit.json
  krige fit runs/*.csv --json --save 'fits/{}.json'";

/// Fit a model, and report its figures, parameters and verdict
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct FitCommand {
    /// Data files, - for standard input, or @NAME for a built-in example; with several, {} in an output is the name
    #[arg(required = true)]
    files: Vec<String>,
    /// Fit each group of rows that share this column's value
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Also refit without this part of the rows, such as 20%, and score the predictions for it
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    holdout: Option<f64>,
    /// Keep reading a growing file or an open pipe, and report again as rows arrive
    #[arg(long, conflicts_with = "by")]
    follow: bool,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    shared: Shared,
}

/// Which of several fits this is.
struct Label<'a> {
    file: &'a str,
    group: Option<String>,
}

impl Label<'_> {
    fn text(&self) -> String {
        printable(&self.group.as_ref().map_or(self.file.into(), |group| format!("{} [{group}]", self.file))).into()
    }

    /// Safe as part of a file's name.
    fn stem(&self, with_file: bool) -> String {
        let file =
            Path::new(self.file).file_stem().filter(|_| with_file).map(|stem| stem.to_string_lossy().into_owned());
        let parts: Vec<String> = file.into_iter().chain(self.group.clone()).collect();
        parts.join("-").replace(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c), "_").replace("..", "__")
    }
}

impl FitCommand {
    pub fn run(self) -> Result<()> {
        self.shared.start_threads();
        self.outputs.check(&self.files)?;
        match &self.files[..] {
            [file] if self.follow => self.follow(self.settings(file)?),
            _ if self.follow => Err(Error::usage("--follow takes one file")),
            [file] if self.by.is_none() => self.report(&self.fit(&self.open(file)?)?, None),
            _ => self.run_many(),
        }
    }

    fn settings(&self, file: &str) -> Result<Settings> {
        self.model.applied(self.data.settings(file, &self.shared)?)
    }

    /// A saved fit gives its rows, and whatever the flags leave unsaid.
    fn open(&self, file: &str) -> Result<Study> {
        if !saved::is_saved_fit(Path::new(file)) {
            return Study::open(self.settings(file)?);
        }
        let study = Study::from_fit(
            &with_progress(|control| saved::open(Path::new(file), self.shared.max_memory(), control))?,
            file,
        )?;
        Ok(Study { settings: self.model.applied(self.data.applied(study.settings.clone(), &self.shared)?)?, ..study })
    }

    fn fit(&self, study: &Study) -> Result<Fit> {
        with_progress(|control| study.fit_with(control))
    }

    fn report(&self, fit: &Fit, label: Option<(&Label, &str)>) -> Result<()> {
        let backtest = self.holdout.map(|share| with_progress(|control| fit.backtest(share, control))).transpose()?;
        self.outputs.write(fit, label.map(|(_, stem)| stem))?;
        let prefix = label.map_or("warning".into(), |(label, _)| format!("warning: {}", label.text()));
        let unreported = fit
            .warnings()
            .iter()
            .filter(|warning| self.outputs.json || !VERDICT_CODES.contains(&warning.code.as_str()));
        let outcome = if self.outputs.json {
            let mut report = label.map_or(json!({}), |(label, _)| json!({ "file": label.file, "group": label.group }));
            merge(&mut report, json(fit, backtest.as_ref()));
            print_json(&report)
        } else {
            let title = label.map_or(String::new(), |(label, _)| format!("\n== {}\n", label.text()));
            print(&(title + &text(fit, backtest.as_ref(), report_width(), self.shared.glyphs())?))
        };
        unreported.for_each(|warning| complain(&prefix, &warning.message));
        outcome
    }

    /// A fit that fails is reported, and the rest go on.
    fn run_many(&self) -> Result<()> {
        if self.outputs.save.iter().chain(&self.outputs.plot).any(|path| !path.to_string_lossy().contains("{}")) {
            return Err(Error::usage("with several fits, --save and --plot need {} in the path, for each fit's name"));
        }
        let (mut stems, mut failures) = (Vec::<String>::new(), Vec::new());
        for file in &self.files {
            let studies = self.open(file).and_then(|study| self.groups(study));
            let jobs = studies.map_or_else(
                |error| vec![(None, Err(error))],
                |groups| groups.into_iter().map(|(group, study)| (group, Ok(study))).collect(),
            );
            for (group, study) in jobs {
                let label = Label { file, group };
                let mut stem = label.stem(self.files.len() > 1);
                while stems.contains(&stem) {
                    stem += "_";
                }
                stems.push(stem.clone());
                match study.and_then(|study| self.report(&self.fit(&study)?, Some((&label, &stem)))) {
                    Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                    Err(error) => {
                        complain(&format!("krige: {}", label.text()), &error.to_string());
                        if self.outputs.json {
                            print_json(
                                &json!({ "file": file, "group": label.group, "error": error.to_string(), "warnings": [] }),
                            )?;
                        }
                        failures.push(error.kind());
                    }
                    Ok(()) => {}
                }
            }
        }
        let summary = format!("{} of {} failed", failures.len(), counted(stems.len(), "fit"));
        match failures.len() {
            0 => Ok(()),
            count if count == stems.len() && failures.iter().all(|kind| *kind == ErrorKind::Usage) => {
                Err(Error::usage(summary))
            }
            _ => Err(Error::failed(summary)),
        }
    }

    fn groups(&self, study: Study) -> Result<Vec<(Option<String>, Study)>> {
        let Some(by) = &self.by else { return Ok(vec![(None, study)]) };
        Ok(study.groups(by)?.into_iter().map(|(name, group)| (Some(name), group)).collect())
    }

    /// Each fit starts from the last one's values. Too few rows so far is no failure while more may come.
    fn follow(&self, settings: Settings) -> Result<()> {
        let mut follower = Follower::new(Path::new(&settings.source), &settings.read)?;
        let (mut last, mut outcome) = (None::<Fit>, Err(Error::failed("the input ended before it held a table")));
        while !follower.ended() {
            let Some(followed) = follower.poll()? else {
                std::thread::sleep(Duration::from_millis(100));
                continue;
            };
            let mut study = Study::with(Arc::new(followed.table), settings.clone());
            let warm = last
                .take()
                .filter(|fit| !followed.restarted && fit.is_settled() && 2 * fit.data.len() > study.table.rows());
            study.settings.model = warm.as_ref().map_or(study.settings.model, |fit| fit.model.text(Style::Free));
            outcome = match self.fit(&study) {
                Err(error) if error.kind() == ErrorKind::Failed => {
                    complain("waiting", &error.to_string());
                    Err(error)
                }
                fit => {
                    let fit = fit?;
                    warn(&warm.and_then(|earlier| earlier.surprises(&fit.data)));
                    Ok(self.report(last.insert(fit), None)?)
                }
            };
        }
        outcome
    }
}
