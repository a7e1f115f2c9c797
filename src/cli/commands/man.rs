//! `krige man`

use crate::cli::action::Action;
use crate::cli::console::stream;
use crate::error::{Error, Result};
use clap::{Args, Command};

/// Print the manual page
#[derive(Args)]
#[command(
    after_help = "Examples:\n  krige man | man -l -\n  krige man fit > ~/.local/share/man/man1/krige-fit.1"
)]
pub struct Man {
    /// A command, for its own page
    command: Option<String>,
}

impl Action for Man {
    fn run(self, program: &Command) -> Result<()> {
        let mut program = program.clone();
        program.build();
        let page = match &self.command {
            Some(name) => program.find_subcommand(name),
            None => Some(&program),
        };
        let page = page
            .ok_or_else(|| Error::usage("there is no such command; `krige --help` lists them"))?;
        stream(|out| clap_mangen::Man::new(page.clone()).render(out))
    }
}
