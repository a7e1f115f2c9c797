//! `krige completions` and `krige man`

use super::Call;
use super::output::stream;
use crate::error::Result;
use clap::{Args, CommandFactory};

/// Print completions for a shell
#[derive(Args)]
#[command(
    after_help = "Examples:\n  krige completions bash > ~/.local/share/bash-completion/completions/krige"
)]
pub struct Completions {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Call::command(), "krige", &mut script);
        stream(|out| out.write_all(&script))
    }
}

/// Print the manual page
#[derive(Args)]
#[command(
    after_help = "Examples:\n  krige man | man -l -\n  krige man fit > ~/.local/share/man/man1/krige-fit.1"
)]
pub struct Man {
    /// A command, for its own page
    command: Option<String>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let mut whole = Call::command();
        whole.build();
        let unknown =
            || crate::error::Error::usage("there is no such command; `krige --help` lists them");
        let page = self
            .command
            .as_ref()
            .map_or(Some(&whole), |name| whole.find_subcommand(name))
            .ok_or_else(unknown)?;
        stream(|out| clap_mangen::Man::new(page.clone()).render(out))
    }
}
