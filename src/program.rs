//! The whole program: the command line, and the TUI when no command is named.

use crate::error::{ErrorKind, Result};
use crate::study::OwnFormulas;
use crate::{cli, tui};
use std::process::ExitCode;

const FAILED: u8 = 1;
const WRONG_CALL: u8 = 2;

/// Runs `krige` with the arguments of this process, and gives its exit status.
pub fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    let status = match error.kind() {
        ErrorKind::Cancelled => return ExitCode::SUCCESS,
        ErrorKind::Failed => FAILED,
        ErrorKind::Usage => WRONG_CALL,
    };
    cli::complain(&error);
    ExitCode::from(status)
}

fn run() -> Result<()> {
    let Some(cli::Interactive {
        settings,
        glyphs,
        follow,
    }) = cli::run()?
    else {
        return Ok(());
    };
    tui::run(tui::Launch {
        settings,
        glyphs,
        follow,
        formulas: OwnFormulas::in_config_folder(),
    })
}
