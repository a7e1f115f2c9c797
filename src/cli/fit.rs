//! `krige fit`: one file, many files, the groups of a file, or a file that grows.

use super::flags::{DataFlags, ModelFlags, Shared};
use super::output::{
    Outputs, complain, is_pattern, output_name, print, print_json, report_width, warn,
    with_progress,
};
use crate::error::{Error, ErrorKind, Result};
use crate::numerics::fit::{Backtest, Fit, VERDICT_CODES};
use crate::numerics::param::Role;
use crate::report::fit::{json, merge, text};
use crate::saved;
use crate::study::{Settings, Study, parse_share};
use crate::table::follow::Follower;
use crate::text::{counted, printable};
use clap::Args;
use serde_json::json;
use std::collections::HashSet;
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

/// A fit, with its back-test if one was asked for.
struct Tested {
    fit: Fit,
    backtest: Option<Backtest>,
}

/// Which fit this is.
struct Label<'a> {
    file: &'a str,
    group: Option<String>,
    /// What `{}` stands for in an output's path.
    name: String,
    /// None when it is the only one.
    title: Option<String>,
}

impl<'a> Label<'a> {
    fn alone(file: &'a str) -> Self {
        Self {
            file,
            group: None,
            name: output_name(Some(file), None),
            title: None,
        }
    }
}

impl FitCommand {
    pub fn run(self) -> Result<()> {
        self.shared.start_threads();
        self.outputs.check(&self.files)?;
        match &self.files[..] {
            [file] if self.follow => self.follow(self.settings(file)?),
            _ if self.follow => Err(Error::usage("--follow takes one file")),
            [file] if self.by.is_none() => {
                self.report(&self.fit(&self.open(file)?)?, &Label::alone(file))
            }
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
            &with_progress(|control| {
                saved::open(Path::new(file), self.shared.max_memory(), control)
            })?,
            file,
        )?;
        Ok(Study {
            settings: self
                .model
                .applied(self.data.applied(study.settings.clone(), &self.shared)?)?,
            ..study
        })
    }

    fn fit(&self, study: &Study) -> Result<Tested> {
        with_progress(|control| {
            let fit = study.fit_with(control)?;
            Ok(Tested {
                backtest: self
                    .holdout
                    .map(|share| fit.backtest(share, control))
                    .transpose()?,
                fit,
            })
        })
    }

    fn report(&self, Tested { fit, backtest }: &Tested, label: &Label) -> Result<()> {
        self.outputs.write(fit, &label.name, &self.files)?;
        let prefix = label
            .title
            .as_ref()
            .map_or("warning".into(), |title| format!("warning: {title}"));
        let unreported = fit
            .warnings()
            .iter()
            .filter(|warning| self.outputs.json || !VERDICT_CODES.contains(&warning.code.as_str()));
        let outcome = if self.outputs.json {
            let mut report = json!({ "file": label.file, "group": label.group });
            merge(&mut report, json(fit, backtest.as_ref()));
            print_json(&report)
        } else {
            let title = label
                .title
                .as_ref()
                .map_or(String::new(), |title| format!("\n== {title}\n"));
            print(&(title + &text(fit, backtest.as_ref(), report_width(), self.shared.glyphs())?))
        };
        unreported.for_each(|warning| complain(&prefix, &warning.message));
        outcome
    }

    /// A fit that fails is reported, and the rest go on.
    fn run_many(&self) -> Result<()> {
        if !self.outputs.paths().all(|path| is_pattern(path)) {
            return Err(Error::usage(
                "with several fits, --save and --plot need {} in the path, for each fit's name",
            ));
        }
        let (mut names, mut failures) = (HashSet::new(), Vec::new());
        for file in &self.files {
            let studies = self.open(file).and_then(|study| self.groups(study));
            let jobs = studies.map_or_else(
                |error| vec![(None, Err(error))],
                |groups| {
                    groups
                        .into_iter()
                        .map(|(group, study)| (group, Ok(study)))
                        .collect()
                },
            );
            for (group, study) in jobs {
                let named = Some(file.as_str()).filter(|_| self.files.len() > 1);
                let mut name = output_name(named, group.as_deref());
                while !names.insert(name.to_lowercase()) {
                    name += "_";
                }
                let title = printable(
                    &group
                        .as_ref()
                        .map_or(file.clone(), |group| format!("{file} [{group}]")),
                )
                .into_owned();
                let label = Label {
                    file,
                    group,
                    name,
                    title: Some(title.clone()),
                };
                match study.and_then(|study| self.report(&self.fit(&study)?, &label)) {
                    Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                    Err(error) => {
                        let is_named = error.to_string().starts_with(&format!("{title}: "));
                        complain(
                            "krige",
                            &if is_named {
                                error.clone()
                            } else {
                                error.clone().within(title)
                            }
                            .to_string(),
                        );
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
        let summary = format!(
            "{} of {} failed",
            failures.len(),
            counted(names.len(), "fit")
        );
        match failures.len() {
            0 => Ok(()),
            count
                if count == names.len()
                    && failures.iter().all(|kind| *kind == ErrorKind::Usage) =>
            {
                Err(Error::usage(summary))
            }
            _ => Err(Error::failed(summary)),
        }
    }

    fn groups(&self, study: Study) -> Result<Vec<(Option<String>, Study)>> {
        let Some(by) = &self.by else {
            return Ok(vec![(None, study)]);
        };
        Ok(study
            .groups(by)?
            .into_iter()
            .map(|(name, group)| (Some(name), group))
            .collect())
    }

    /// Too few rows so far is no failure while more may come.
    fn follow(&self, settings: Settings) -> Result<()> {
        let mut follower = Follower::new(Path::new(&settings.source), &settings.read)?;
        let label = Label::alone(&settings.source);
        let mut outcome = Err(Error::failed("the input ended before it held a table"));
        let (mut last, mut rows_when_cold, mut unfinished) = (None::<Fit>, 0, None);
        while !follower.ended() {
            let Some(followed) = follower.poll()? else {
                std::thread::sleep(Duration::from_millis(100));
                continue;
            };
            let study = Study::with(Arc::new(followed.table), settings.clone());
            let earlier = last
                .take()
                .filter(|fit| !followed.restarted && fit.is_settled());
            let is_near = !follower.ended() && 4 * study.table.rows() < 5 * rows_when_cold;
            let start = earlier.as_ref().filter(|_| is_near).and_then(warm_start);
            unfinished = start.is_some().then(|| study.clone());
            if start.is_none() {
                rows_when_cold = study.table.rows();
            }
            outcome = match self.fit(&study.model(start.unwrap_or_else(|| settings.model.clone())))
            {
                Err(error) if error.kind() == ErrorKind::Failed => {
                    if !follower.ended() {
                        complain("waiting", &error.to_string());
                    }
                    Err(error)
                }
                tested => {
                    let tested = tested?;
                    warn(&earlier.and_then(|earlier| earlier.surprises(&tested.fit.data())));
                    self.report(&tested, &label)?;
                    last = Some(tested.fit);
                    Ok(())
                }
            };
        }
        // The last report must not depend on how the rows happened to arrive.
        unfinished.map_or(outcome, |study| self.report(&self.fit(&study)?, &label))
    }
}

/// The model at its last values, unless that would also pin it to the range of the earlier rows.
fn warm_start(fit: &Fit) -> Option<String> {
    let is_pinned = fit
        .leading_model()
        .params()
        .any(|param| matches!(param.role, Role::GivenPlace(_)));
    (!is_pinned).then(|| fit.model_free())
}
