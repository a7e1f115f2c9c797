//! One flag for each of the reader's guesses, made from its table.

use super::machine::MachineFlags;
use crate::command::{flag, long_name};
use crate::error::{Result, Setting};
use crate::table::{OVERRIDES, Override, ReadOptions};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

pub struct ReadFlags(Vec<(Setting, String)>);

impl ReadFlags {
    pub fn options(&self, machine: &MachineFlags) -> Result<ReadOptions> {
        let mut options = ReadOptions {
            max_memory: machine.max_memory,
            ..ReadOptions::default()
        };
        for (setting, value) in &self.0 {
            let applied = options.apply(*setting, value);
            applied.map_err(|error| error.within(flag(*setting)))?;
        }
        Ok(options)
    }
}

fn argument(entry: &Override) -> Arg {
    let name = long_name(entry.setting);
    let argument = Arg::new(name)
        .long(name)
        .help(entry.help)
        .help_heading("Reading the file");
    if entry.is_switch() {
        return argument
            .action(ArgAction::Append)
            .num_args(0)
            .default_missing_value(Override::ON);
    }
    argument
        .value_name(entry.value_name)
        .action(ArgAction::Append)
        .allow_hyphen_values(true)
}

impl Args for ReadFlags {
    fn augment_args(command: Command) -> Command {
        command.args(OVERRIDES.iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ReadFlags {
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        let mut given = Vec::new();
        for entry in OVERRIDES {
            let values = matches.get_many::<String>(long_name(entry.setting));
            for value in values.unwrap_or_default() {
                given.push((entry.setting, value.clone()));
            }
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
