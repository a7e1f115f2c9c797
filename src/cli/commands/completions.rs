//! `krige completions`

use crate::cli::action::Action;
use crate::cli::console::stream;
use crate::error::Result;
use clap::{Args, Command};

/// Print completions for a shell
#[derive(Args)]
#[command(
    after_help = "Examples:\n  krige completions bash > ~/.local/share/bash-completion/completions/krige"
)]
pub struct Completions {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Action for Completions {
    fn run(self, program: &Command) -> Result<()> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut program.clone(),
            program.get_name(),
            &mut script,
        );
        stream(|out| out.write_all(&script))
    }
}
