//! The command line: one file for each command.

mod ask;
mod bayes;
mod compare;
mod describe;
mod fit;
mod flags;
mod manual;
mod output;
mod predict;
mod sample;
mod search;

pub use output::complain;

use crate::error::{Error, Result};
use crate::plot::Glyphs;
use crate::study::Settings;
use clap::error::ContextKind;
use clap::{CommandFactory, Parser, Subcommand};
use flags::{DataFlags, ModelFlags, Shared};
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  krige data.csv                      explore a file; Enter three times shows a fit
  krige @co2                          a built-in example; plain `krige` lists them
  krige fit data.csv -m 'rbf + noise' --save fit.json
  krige predict fit.json --grid 0:10:101

Exit status: 0 done, 1 the data or the fit failed, 2 the call or the model text is wrong.";

/// Probabilistic regression in the terminal, with honest error bands
#[derive(Parser)]
#[command(name = "krige", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 110)]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
    /// A data file, a saved fit, - for standard input, or @NAME for a built-in example
    file: Option<String>,
    /// Keep reading a growing file or an open pipe, and update the fit
    #[arg(long, requires = "file")]
    follow: bool,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Subcommand)]
enum Command {
    Describe(describe::Describe),
    Fit(fit::FitCommand),
    Predict(predict::Predict),
    Sample(sample::Sample),
    Compare(compare::Compare),
    Search(search::Search),
    Ask(ask::Ask),
    Bayes(bayes::Bayes),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// A call with no command, which the TUI answers.
pub struct Interactive {
    pub settings: Settings,
    pub glyphs: Option<Glyphs>,
    pub follow: bool,
}

/// A misspelt command is read as a file, and so is one that follows a flag. The next word then makes no sense.
fn misplaced_command(error: &clap::Error) -> Option<Error> {
    let words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let whole = Call::command();
    let names = || whole.get_subcommands().map(|command| command.get_name());
    let first = words
        .first()
        .filter(|first| !names().any(|name| name == *first))?;
    let hint = match names().find(|name| words.iter().any(|word| word == name)) {
        Some(name) => format!("the command comes first: krige {name} …"),
        None if error.get(ContextKind::InvalidSubcommand).is_none() => return None,
        None => {
            match names().find(|name| strsim::damerau_levenshtein(name, first) <= 2 && !Path::new(first).exists()) {
                Some(name) => format!("there is no command '{first}'; did you mean {name}?"),
                None => {
                    "the TUI opens one file; `krige fit` takes several, and `krige --help` lists the commands".into()
                }
            }
        }
    };
    Some(Error::usage(hint))
}

/// Runs the command that the process was called with, or says what the TUI should open.
pub fn run() -> Result<Option<Interactive>> {
    let call = match Call::try_parse() {
        Ok(call) => call,
        Err(help) if !help.use_stderr() => return output::stream(|_| help.print()).map(|()| None),
        Err(error) => return Err(misplaced_command(&error).unwrap_or_else(|| error.exit())),
    };
    let Some(command) = call.command else {
        call.shared.start_threads();
        let settings = call.model.applied(
            call.data
                .settings(&call.file.unwrap_or_default(), &call.shared)?,
        )?;
        return Ok(Some(Interactive {
            settings,
            glyphs: call.shared.glyphs,
            follow: call.follow,
        }));
    };
    match command {
        Command::Describe(command) => command.run(),
        Command::Fit(command) => command.run(),
        Command::Predict(command) => command.run(),
        Command::Sample(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::Ask(command) => command.run(),
        Command::Bayes(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    }
    .map(|()| None)
}
