//! The whole program: the command line, and the TUI when no command is named.

use crate::cli::{self, Interactive};
use crate::error::{ErrorKind, Result};
use crate::tui;
use std::process::ExitCode;

/// Runs `krige` with the arguments of this process, and gives its exit status.
pub fn main() -> ExitCode {
    match cli::run().and_then(|call| call.map_or(Ok(()), explore)) {
        Err(error) if error.kind() != ErrorKind::Cancelled => {
            cli::complain("krige", &error.to_string());
            ExitCode::from(if error.kind() == ErrorKind::Usage {
                2
            } else {
                1
            })
        }
        _ => ExitCode::SUCCESS,
    }
}

fn explore(
    Interactive {
        settings,
        glyphs,
        follow,
    }: Interactive,
) -> Result<()> {
    tui::run(tui::Launch {
        settings,
        glyphs,
        follow,
    })
}
