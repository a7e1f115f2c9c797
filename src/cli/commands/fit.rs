//! `krige fit`: one file, many files, the groups of a file, or a file that grows.

use crate::cli::action::Action;
use crate::cli::console::{complain, note, print, print_json, report_width, warn, with_progress};
use crate::cli::flags::CallFiles;
use crate::cli::flags::{DataFlags, FitFiles, MachineFlags, ModelFlags, OutputFlags, output_name};
use crate::command::in_flags;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::error::{Message, Remedy, Setting};
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::report::{FitReport, batch};
use crate::study::{
    Batch, Follow, Label, Settings, Study, Tested, Update, is_saved_fit, parse_share,
};
use crate::study::{COLUMN_CATEGORY, READINGS};
use crate::study::{Job, Opener, Outcome};
use crate::text::counted;
use clap::{Args, Command};
use std::collections::HashSet;

const EXAMPLES: &str = "\
Examples:
  krige fit @co2 --holdout 20%
  krige fit data.csv -m 'poly(2)' --method ls --plot fit.svg
  krige fit data.csv --plot fit.png --title 'Run 7' --size 85x60 --residuals
  krige fit decay.csv --yerr err -m 'mean(a*exp(-x/tau) + c)' --save fit.json
  krige fit @enzyme -m 'curve(vmax*x/(km + x), each=[vmax])' --table values.csv
  krige fit plate.csv -x hours -y A1..H12 -m 'curve(K/(1 + exp(-(x - t0)/s)))' --table wells.csv
  krige fit runs/*.csv --json --save 'fits/{}.json'";

/// Fit a model, and report its figures, parameters and verdict
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct FitCommand {
    /// Data files, - for standard input, or @NAME for a built-in example; with several, {} in an output is the name
    #[arg(required = true)]
    files: Vec<String>,
    /// Fit each group of rows that share this column's value by itself; --group makes one joint fit
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Also refit without this part of the rows, such as 20%, and score the predictions for it
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    holdout: Option<f64>,
    /// Keep reading a growing file or an open pipe, and report again as rows arrive
    #[arg(long, conflicts_with = "by")]
    follow: bool,
    /// Take a saved fit as the whole table that it came from, with none of its choices
    #[arg(long)]
    whole_table: bool,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Action for FitCommand {
    fn run(self, _: &Command) -> Result<()> {
        // A thread of its own reads a pipe that is followed.
        self.machine.start_threads_beside(self.follow.into());
        match &self.files[..] {
            [file] if self.follow => self.run_following(file),
            _ if self.follow => Err(Error::usage("--follow takes one file")),
            [file] if self.by.is_none() => self.run_one(file),
            _ => self.run_many(Box::new(|file: &str| self.open(file))),
        }
    }
}

impl FitCommand {
    fn run_one(&self, file: &str) -> Result<()> {
        let mut files = self.output.files(&self.files)?;
        let files = files.reserve(&output_name(Some(file), None))?;
        let study = self.open(file)?;
        if study.has_separate_outputs() {
            return self.run_many(Box::new(move |_| Ok(study.clone())));
        }
        let tested = with_progress(|control| study.fit_and_test(self.holdout, control))?;
        self.report(&tested, &Label::of_file(file), &files)
    }

    fn run_following(&self, file: &str) -> Result<()> {
        let mut files = self.output.files(&self.files)?;
        let files = files.reserve(&output_name(Some(file), None))?;
        let mut follow = Follow::open(self.applied(Settings::for_source(file))?)?;
        let label = Label::of_file(file);
        while let Some(refit) = follow.next_refit(&Control::default())? {
            match with_progress(|control| follow.run(refit, self.holdout, control))? {
                Update::Waiting(error) => note("waiting", &error.worded(in_flags)),
                Update::Fitted { tested, .. } if pools_columns(&tested.fit) => {
                    let message =
                        Message::new("--follow makes one fit, and there are several y columns");
                    let joint = Remedy::set(Setting::Group, COLUMN_CATEGORY);
                    return Err(Error::usage(message.remedy(joint)));
                }
                Update::Fitted { tested, surprise } => {
                    warn(surprise.as_slice());
                    self.report(&tested, &label, &files)?;
                }
            }
        }
        Ok(())
    }

    fn run_many(&self, open: Opener) -> Result<()> {
        let mut files = self.output.files(&self.files)?;
        files.gather()?;
        let mut batch = Batch::of_files(self.files.clone(), self.by.clone(), open);
        let mut used = HashSet::new();
        let mut gathered = Vec::new();
        let mut failures = Vec::new();
        while let Some(jobs) = batch.next_file() {
            let names = self.unused_names(jobs.iter().map(|job| &job.label), &mut used);
            for (job, name) in jobs.into_iter().zip(names) {
                let outcome = self.run_job(job, &name, &mut files)?;
                failures.extend(outcome.result.as_ref().err().map(Error::kind));
                gathered.extend(files.is_gathering().then_some(outcome));
            }
        }
        if failures.len() < used.len() {
            files.write_gathered(&gathered)?;
        }
        outcome_of_many(&failures, used.len())
    }

    /// It fails only if the whole call must end.
    fn run_job(&self, job: Job, name: &str, files: &mut CallFiles) -> Result<Outcome> {
        let label = job.label.clone();
        let was_read = job.was_read;
        let result = files.reserve(name).and_then(|files| {
            let tested = with_progress(|control| job.run(self.holdout, control)).result?;
            self.report(&tested, &label, &files)?;
            Ok(tested)
        });
        match &result {
            Err(error) if error.is_cancelled() => return Err(error.clone()),
            Err(error) => self.report_failure(error, &label, was_read)?,
            Ok(_) => {}
        }
        Ok(Outcome { label, result })
    }

    fn applied(&self, settings: Settings) -> Result<Settings> {
        self.model
            .applied(self.data.applied(settings, &self.machine)?)
    }

    /// A saved fit gives its rows, and whatever the flags leave unsaid.
    fn open(&self, file: &str) -> Result<Study> {
        if !is_saved_fit(file) {
            return Study::open(self.applied(Settings::for_source(file))?);
        }
        let opened = self.machine.open_saved(file.as_ref())?;
        if self.whole_table {
            let table = Study::on_whole_table(&opened, file)?.table;
            return Study::computing(table, self.applied(Settings::for_source(file))?);
        }
        let study = Study::on_own_rows(&opened, file)?;
        Study::computing(study.table, self.applied(study.settings)?)
    }

    /// What `{}` stands for in each fit of one file. Names that differ only in case are one file on some systems.
    /// Of labels that come to one name, that which needed no change keeps it, whatever the order of the rows.
    fn unused_names<'a>(
        &self,
        labels: impl Iterator<Item = &'a Label>,
        used: &mut HashSet<String>,
    ) -> Vec<String> {
        let groups_and_names = labels.map(|label| {
            let file = (self.files.len() > 1).then_some(label.file.as_str());
            (label.name(), output_name(file, label.group.as_deref()))
        });
        let (groups, mut names): (Vec<&str>, Vec<String>) = groups_and_names.unzip();
        let mut order = Vec::from_iter(0..names.len());
        order.sort_by_key(|&index| (!names[index].ends_with(groups[index]), groups[index]));
        for index in order {
            while !used.insert(names[index].to_lowercase()) {
                names[index].push('_');
            }
        }
        names
    }

    /// Writes the files, then the report, then the warnings that the report does not show.
    fn report(&self, tested: &Tested, label: &Label, files: &FitFiles) -> Result<()> {
        files.write(label, &tested.fit, &tested.figure, tested.study.as_ref())?;
        let report = FitReport::of_tested(tested, in_flags);
        let is_one_of_many = self.files.len() > 1 || label.group.is_some();
        let title = is_one_of_many.then(|| label.title());
        let printed = if self.output.json {
            print_json(&batch::fit_json(label, report))
        } else {
            let heading = title.as_ref().map(|title| format!("\n== {title}\n"));
            let text = report.text(report_width(), self.machine.glyphs())?;
            print(&(heading.unwrap_or_default() + &text))
        };
        let mut warnings = tested.fit.warnings().to_vec();
        warnings.retain(|warning| self.output.json || !warning.kind().is_verdict());
        if let Some(title) = title {
            warnings = warnings
                .iter()
                .map(|warning| warning.within(&title))
                .collect();
        }
        warn(&warnings);
        printed
    }

    fn report_failure(&self, error: &Error, label: &Label, was_read: bool) -> Result<()> {
        if was_read {
            complain(&error.clone().within(label.title()));
        } else {
            complain(error);
        }
        if self.output.json {
            print_json(&batch::failure_json(label, error, in_flags))?;
        }
        Ok(())
    }
}

/// Whether it is of several y columns that nobody asked to have fitted together.
fn pools_columns(fit: &Fit) -> bool {
    let data = fit.data();
    let columns = data
        .inputs
        .iter()
        .position(|input| input.name == COLUMN_CATEGORY);
    data.output.name == READINGS && columns.is_some() && columns != data.named_group()
}

/// If every fit failed through the call, the call is wrong.
fn outcome_of_many(failures: &[ErrorKind], total: usize) -> Result<()> {
    if failures.is_empty() {
        return Ok(());
    }
    let wrong_calls = failures
        .iter()
        .filter(|kind| **kind == ErrorKind::Usage)
        .count();
    let cause = if wrong_calls == total {
        Cause::Usage
    } else {
        Cause::NoResult
    };
    let summary = format!("{} of {} failed", failures.len(), counted(total, "fit"));
    Err(Error::new(cause, summary))
}
