//! What every command is.

use crate::error::{Error, Result};
use clap::{ArgMatches, Args, Command};

/// A command's flags, which clap fills in, and what it does with them. Its doc comment is its help.
pub trait Action: Args {
    /// `program` describes every command, for those that document it.
    fn run(self, program: &Command) -> Result<()>;
}

/// A command, as the table of them holds it.
pub struct Entry {
    pub name: &'static str,
    pub define: fn(Command) -> Command,
    pub run: fn(&ArgMatches, &Command) -> Result<()>,
}

impl Entry {
    pub const fn new<A: Action>(name: &'static str) -> Self {
        Self {
            name,
            define: A::augment_args,
            run: |matches, program| parsed::<A>(matches)?.run(program),
        }
    }
}

pub fn parsed<A: Args>(matches: &ArgMatches) -> Result<A> {
    A::from_arg_matches(matches).map_err(|error| Error::usage(error.to_string()))
}
