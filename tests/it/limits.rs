//! The program under `ulimit`.

use crate::harness::Folder;

#[test]
fn an_endless_pipe_is_refused_at_the_limit() {
    for command in ["describe -", "fit - -m linear --follow"] {
        let line = format!("yes 1,2 | krige {command} --max-memory 100K");
        let outcome = Folder::new().shell(&line);
        assert!(
            outcome.status == Some(1) && outcome.err.contains("--max-memory"),
            "{}",
            outcome.err
        );
    }
}

#[cfg(target_os = "linux")]
mod threads {
    use crate::harness::Folder;
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    const FIT: &str = "fit @wave -m rbf --json --threads 8";
    /// Of no account, so that it runs no other process.
    const UNUSED_USER: u32 = 54_321;

    #[test]
    fn threads_are_given_up_to_fit_in_the_address_space() {
        let folder = Folder::new();
        let free = folder.run(FIT).done().out;
        for limit in ["-v 600000", "-d 600000", "-v 2000000"] {
            let outcome = folder.shell(&format!("ulimit {limit}; krige {FIT}"));
            // A machine with very large caches has no room even for one, and says so.
            if !outcome.err.contains("ulimit allows less") {
                assert_eq!(outcome.done().out, free, "{limit}");
            }
        }
    }

    #[test]
    fn a_fit_runs_on_the_threads_that_can_be_started() {
        let folder = Folder::new();
        let free = folder.run(FIT).done().out;
        // The limit does not bind root, so root takes a copy that anyone may run, and runs it as another user.
        folder.shell("cp \"$KRIGE\" krige").done();
        fs::set_permissions(folder.path(""), Permissions::from_mode(0o755)).unwrap();
        for processes in [1, 2, 4] {
            let mut shell = Command::new("bash");
            shell.args(["-c", &format!("ulimit -u {processes}; exec ./krige {FIT}")]);
            if rustix::process::geteuid().is_root() {
                shell.uid(UNUSED_USER).gid(UNUSED_USER);
            }
            let output = shell.current_dir(folder.path("")).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), free, "{output:?}");
        }
    }
}
