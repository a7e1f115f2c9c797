//! From the process's arguments to the command that they name.

use super::action::parsed;
use super::commands::COMMANDS;
use super::console;
use super::flags::{DataFlags, MachineFlags, ModelFlags};
use crate::error::{Error, Message, Result};
use crate::machine;
use crate::plot::Glyphs;
use crate::study::Settings;
use clap::error::{ContextKind, ErrorKind};
use clap::{Command, CommandFactory, Parser};
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  krige data.csv                      explore a file; Enter three times shows a fit
  krige @co2                          a built-in example; plain `krige` lists them
  krige fit data.csv -m 'rbf + noise' --save fit.json
  krige predict fit.json --grid 0:10:101

Exit status: 0 done, 1 the data or the fit failed, 2 the call or the model text is wrong.";

/// A word within this many edits of a command's name is taken for a misspelling of it.
const MOST_TYPOS: usize = 2;
/// Three wait for keys and signals, two compute, two follow a pipe, and one writes a file.
const THREADS_OF_TUI: usize = 8;

/// Probabilistic regression in the terminal, with honest error bands
#[derive(Parser)]
#[command(name = "krige", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 110)]
struct Explore {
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
    machine: MachineFlags,
}

/// A call with no command, which the TUI answers.
pub struct Interactive {
    pub settings: Settings,
    pub glyphs: Option<Glyphs>,
    pub follow: bool,
}

/// Runs the command that the process was called with, or says what the TUI should open.
pub fn run() -> Result<Option<Interactive>> {
    let program = program();
    let matches = match program.clone().try_get_matches() {
        Ok(matches) => matches,
        Err(help) if !help.use_stderr() => {
            console::stream(|_| help.print())?;
            return Ok(None);
        }
        Err(error) => {
            let plainer = word_not_in_utf8(&error).or_else(|| misplaced_command(&error));
            return Err(plainer.unwrap_or_else(|| error.exit()));
        }
    };
    for command in COMMANDS {
        if let Some(matches) = matches.subcommand_matches(command.name) {
            (command.run)(matches, &program)?;
            return Ok(None);
        }
    }
    interactive(parsed(&matches)?).map(Some)
}

fn program() -> Command {
    let commands = COMMANDS
        .iter()
        .map(|command| (command.define)(Command::new(command.name)));
    Explore::command().subcommands(commands)
}

fn interactive(flags: Explore) -> Result<Interactive> {
    machine::restart_if_arenas_do_not_fit();
    flags.machine.start_threads_beside(THREADS_OF_TUI);
    let source = flags.file.unwrap_or_default();
    let settings = flags.data.settings(&source, &flags.machine)?;
    Ok(Interactive {
        settings: flags.model.applied(settings)?,
        glyphs: flags.machine.glyphs,
        follow: flags.follow,
    })
}

/// clap does not say which word it is.
fn word_not_in_utf8(error: &clap::Error) -> Option<Error> {
    let word = std::env::args_os().find(|word| word.to_str().is_none())?;
    let message = Message::new(format!("{word:?} is not in UTF-8"))
        .when("if it is a file")
        .advice("rename it")
        .advice("read it from standard input with -");
    (error.kind() == ErrorKind::InvalidUtf8).then(|| Error::usage(message))
}

/// A misspelt command is read as a file, and so is one that follows a flag. The next word then makes no sense.
fn misplaced_command(error: &clap::Error) -> Option<Error> {
    let arguments = std::env::args_os().skip(1);
    let words: Vec<String> = arguments
        .map(|word| word.to_string_lossy().into())
        .collect();
    let first = words.first()?;
    let names = || COMMANDS.iter().map(|command| command.name);
    if names().any(|name| name == first) {
        return None;
    }
    if let Some(name) = names().find(|name| words.iter().any(|word| word == name)) {
        return Some(Error::usage(format!(
            "the command comes first: krige {name} …"
        )));
    }
    error.get(ContextKind::InvalidSubcommand)?;
    let meant = names().find(|name| strsim::damerau_levenshtein(name, first) <= MOST_TYPOS);
    Some(match meant {
        Some(name) if !Path::new(first).exists() => Error::usage(format!(
            "there is no command '{first}'; did you mean {name}?"
        )),
        _ => Error::usage(
            "the TUI opens one file; `krige fit` takes several, and `krige --help` lists the commands",
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent_and_every_command_has_help_and_examples() {
        program().debug_assert();
        for command in program().get_subcommands() {
            assert!(command.get_about().is_some(), "{}", command.get_name());
            assert!(command.get_after_help().is_some(), "{}", command.get_name());
        }
    }
}
