//! The form of a fit's report, and the files that go with it.

use super::figure::FigureFlags;
use crate::cli::console::warn;
use crate::error::{Error, Result};
use crate::numerics::fit::Fit;
use crate::output::{Inputs, Output, Rendered, Replaceable, check_folder, check_not_printed_to};
use crate::plot::{self, FigureOptions};
use crate::report::{figure, saved_json};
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
    /// Draw the fit to an .svg or .png file
    #[arg(long, value_name = "OUT")]
    plot: Option<PathBuf>,
    /// Let --save replace a file that is not JSON; an input or a read-only file is still kept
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
    contents: fn(&Fit, &FigureOptions, &Path) -> Result<Rendered>,
}

static KINDS: [Kind; 2] = [
    Kind {
        path: |flags| flags.save.as_deref(),
        replaces: Replaceable::JSON,
        check_name: |_| Ok(()),
        contents: |fit, options, _| Ok(saved_json(fit, options).into_bytes().into()),
    },
    Kind {
        path: |flags| flags.plot.as_deref(),
        // Its name says that it is an image.
        replaces: Replaceable::ANYTHING,
        check_name: plot::check_image_name,
        contents: |fit, options, path| plot::to_image(&figure::page(fit, options)?, path),
    },
];

/// The files that one call reads, and those that it is to write.
pub struct CallFiles<'a> {
    flags: &'a OutputFlags,
    inputs: Inputs,
    reserved: HashSet<PathBuf>,
}

/// The files of one fit, which have passed their checks.
pub struct FitFiles<'a> {
    inputs: &'a Inputs,
    figure: &'a FigureFlags,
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
        })
    }

    /// Refuses a path to which one fit after another would be written.
    pub fn check_for_many(&self) -> Result<()> {
        match self.asked().find(|(_, path)| !is_pattern(path)) {
            Some((_, path)) => Err(Error::usage(format!(
                "several fits would be written to {}; they need {PLACEHOLDER} in the path, for each one's name",
                shown(path)
            ))),
            None => Ok(()),
        }
    }

    fn asked(&self) -> impl Iterator<Item = (&'static Kind, &Path)> {
        KINDS
            .iter()
            .filter_map(|kind| Some((kind, (kind.path)(self)?)))
    }
}

impl CallFiles<'_> {
    /// Checks a fit's files before it is made, and keeps other outputs from them. `name` stands in for `{}`.
    pub fn reserve(&mut self, name: &str) -> Result<FitFiles<'_>> {
        let mut outputs = Vec::new();
        for (kind, path) in self.flags.asked() {
            let output = Output {
                path: with_name(path, name),
                replaces: if self.flags.force {
                    Replaceable::ANYTHING
                } else {
                    kind.replaces
                },
            };
            if let Some(file) = output.check(&self.inputs)?
                && !self.reserved.insert(file)
            {
                let name = shown(&output.path);
                return Err(Error::usage(format!(
                    "two outputs would be written to {name}; give each its own file"
                )));
            }
            outputs.push((kind, output));
        }
        Ok(FitFiles {
            inputs: &self.inputs,
            figure: &self.flags.figure,
            outputs,
        })
    }
}

impl FitFiles<'_> {
    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }

    /// `kept` is what the fit's study holds for its figure, which the flags overrule.
    pub fn write(&self, fit: &Fit, kept: &FigureOptions) -> Result<()> {
        let options = self.figure.applied(kept);
        for (kind, output) in &self.outputs {
            let rendered = (kind.contents)(fit, &options, &output.path)?;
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
