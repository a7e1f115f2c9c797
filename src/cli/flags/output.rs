//! The form of a fit's report, and the files that go with it.

use super::figure::FigureFlags;
use crate::cli::console::warn;
use crate::command::in_flags;
use crate::error::{Error, Result};
use crate::numerics::fit::Fit;
use crate::output::{Inputs, Output, Rendered, Replaceable, check_folder, check_not_printed_to};
use crate::plot::{self, FigureOptions};
use crate::report::tabulation::to_csv;
use crate::report::{figure, saved_json};
use crate::study::explore::Strand;
use crate::study::{Label, Outcome, Study, Tabulation};
use crate::text::printable;
use clap::Args;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// In a path, this stands for the fit's name.
const PLACEHOLDER: &str = "{}";

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Print one line of JSON instead of the report
    #[arg(long)]
    pub json: bool,
    /// Save the fit, for predict, sample, ask and the TUI
    #[arg(long, value_name = "FIT")]
    save: Option<PathBuf>,
    /// Keep only the fitted rows and columns in the saved fit, and not the rest of the table
    #[arg(long, requires = "save")]
    rows_only: bool,
    /// Write the values and their intervals as CSV, with a row for each fit or group
    #[arg(long, value_name = "OUT.csv")]
    table: Option<PathBuf>,
    /// Draw the fit to an .svg or .png file; with no {} in its name, all the fits together
    #[arg(long, value_name = "OUT")]
    plot: Option<PathBuf>,
    /// Let --save or --table replace a file of another kind; an input or a read-only file is still kept
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    figure: FigureFlags,
}

/// A kind of file that a flag asks for.
struct Kind {
    path: fn(&OutputFlags) -> Option<&Path>,
    /// Without `--force`.
    replaces: Replaceable,
    check_name: fn(&Path) -> Result<()>,
    contents: fn(&Subject, &Path) -> Result<Rendered>,
    /// Of one file for all the fits of a call, if it can hold them.
    gathered: Option<Gather>,
}

/// What the files of one fit are made from.
struct Subject<'a> {
    label: &'a Label,
    fit: &'a Fit,
    figure: FigureOptions,
    /// The one whose table goes with the saved fit, if any does.
    study: Option<&'a Study>,
}

type Gather = fn(&[Outcome], &FigureOptions, &Path) -> Result<Rendered>;

static KINDS: [Kind; 3] = [
    Kind {
        path: |flags| flags.save.as_deref(),
        replaces: Replaceable::JSON,
        check_name: |_| Ok(()),
        contents: |it, _| {
            let source = it.study.and_then(|study| study.source_of(it.fit));
            Ok(saved_json(it.fit, &it.figure, source).into_bytes().into())
        },
        gathered: None,
    },
    Kind {
        path: |flags| flags.table.as_deref(),
        replaces: Replaceable::TABLE,
        check_name: |_| Ok(()),
        contents: |it, _| Ok(to_csv(&Tabulation::of_fit(it.label, it.fit), in_flags).into()),
        gathered: Some(|all, _, _| Ok(to_csv(&Tabulation::of_outcomes(all), in_flags).into())),
    },
    Kind {
        path: |flags| flags.plot.as_deref(),
        // Its name says that it is an image.
        replaces: Replaceable::ANYTHING,
        check_name: plot::check_image_name,
        contents: |it, path| plot::to_image(&figure::page(it.fit, &it.figure)?, path),
        gathered: Some(|all, options, path| {
            plot::to_image(
                &figure::page_of_all(&Strand::of_outcomes(all), options)?,
                path,
            )
        }),
    },
];

/// The files that one call reads, and those that it is to write.
pub struct CallFiles<'a> {
    flags: &'a OutputFlags,
    inputs: Inputs,
    reserved: HashSet<PathBuf>,
    /// Those that hold all the fits of a batch.
    gathering: Vec<(Gather, Output)>,
}

/// The files of one fit, which have passed their checks.
pub struct FitFiles<'a> {
    inputs: &'a Inputs,
    flags: &'a OutputFlags,
    outputs: Vec<(&'static Kind, Output)>,
}

impl OutputFlags {
    /// Refuses what is wrong whatever the fits are named.
    pub fn files(&self, sources: &[String]) -> Result<CallFiles<'_>> {
        for source in sources {
            check_not_printed_to(source.as_ref())?;
        }
        for (kind, path) in self.asked() {
            if path == Path::new("-") {
                return Err(Error::usage(
                    "standard output is for the report; name a file to write",
                ));
            }
            (kind.check_name)(path)?;
            if is_pattern(path) && !path.parent().is_some_and(is_pattern) {
                check_folder(path)?;
            }
        }
        Ok(CallFiles {
            flags: self,
            inputs: Inputs::new(sources),
            reserved: HashSet::new(),
            gathering: Vec::new(),
        })
    }

    fn asked(&self) -> impl Iterator<Item = (&'static Kind, &Path)> {
        KINDS
            .iter()
            .filter_map(|kind| Some((kind, (kind.path)(self)?)))
    }
}

impl CallFiles<'_> {
    /// Before a batch: a path with no `{}` is for all its fits, and is refused if it can hold only one.
    pub fn gather(&mut self) -> Result<()> {
        for (kind, path) in self.flags.asked().filter(|(_, path)| !is_pattern(path)) {
            let gather = kind.gathered.ok_or_else(|| {
                Error::usage(format!(
                    "several fits would be written to {}; they need {PLACEHOLDER} in the path, for each one's name",
                    shown(path)
                ))
            })?;
            let output = self.checked(kind, path.into())?;
            self.gathering.push((gather, output));
        }
        Ok(())
    }

    pub fn is_gathering(&self) -> bool {
        !self.gathering.is_empty()
    }

    pub fn write_gathered(&self, outcomes: &[Outcome]) -> Result<()> {
        let mut fitted = outcomes
            .iter()
            .filter_map(|outcome| outcome.result.as_ref().ok());
        let kept = fitted.next().map(|tested| tested.figure.clone());
        let options = self.flags.figure.applied(&kept.unwrap_or_default());
        for (gather, output) in &self.gathering {
            let rendered = gather(outcomes, &options, &output.path)?;
            output.write(&rendered.bytes, &self.inputs)?;
            warn(rendered.warning.as_slice());
        }
        Ok(())
    }

    /// Checks a fit's files before it is made, and keeps other outputs from them. `name` stands in for `{}`.
    pub fn reserve(&mut self, name: &str) -> Result<FitFiles<'_>> {
        let mut outputs = Vec::new();
        for (kind, path) in self.flags.asked() {
            if is_pattern(path) || !self.is_gathering() {
                outputs.push((kind, self.checked(kind, with_name(path, name))?));
            }
        }
        Ok(FitFiles {
            inputs: &self.inputs,
            flags: self.flags,
            outputs,
        })
    }

    fn checked(&mut self, kind: &Kind, path: PathBuf) -> Result<Output> {
        let replaces = if self.flags.force {
            Replaceable::ANYTHING
        } else {
            kind.replaces
        };
        let output = Output { path, replaces };
        if let Some(file) = output.check(&self.inputs)?
            && !self.reserved.insert(file)
        {
            let name = shown(&output.path);
            return Err(Error::usage(format!(
                "two outputs would be written to {name}; give each its own file"
            )));
        }
        Ok(output)
    }
}

impl FitFiles<'_> {
    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }

    /// `kept` is what the fit's study holds for its figure, which the flags overrule.
    pub fn write(
        &self,
        label: &Label,
        fit: &Fit,
        kept: &FigureOptions,
        study: Option<&Study>,
    ) -> Result<()> {
        let subject = Subject {
            label,
            fit,
            figure: self.flags.figure.applied(kept),
            study: study.filter(|_| !self.flags.rows_only),
        };
        for (kind, output) in &self.outputs {
            let rendered = (kind.contents)(&subject, &output.path)?;
            output.write(&rendered.bytes, self.inputs)?;
            warn(rendered.warning.as_slice());
        }
        Ok(())
    }
}

/// What `{}` stands for: the file's name and the group's, safe as part of a path.
pub fn output_name(file: Option<&str>, group: Option<&str>) -> String {
    let stem = file.and_then(|file| {
        Path::new(file.trim_start_matches('@'))
            .file_stem()?
            .to_str()
    });
    let parts: Vec<&str> = stem.into_iter().chain(group).collect();
    let is_unsafe = |character: char| !character.is_alphanumeric() && !"-_.+".contains(character);
    parts.join("-").replace(is_unsafe, "_").replace("..", "__")
}

fn is_pattern(path: &Path) -> bool {
    path.to_string_lossy().contains(PLACEHOLDER)
}

fn with_name(path: &Path, name: &str) -> PathBuf {
    if is_pattern(path) {
        path.to_string_lossy().replace(PLACEHOLDER, name).into()
    } else {
        path.to_owned()
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}
