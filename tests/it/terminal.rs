//! The TUI on a real pseudo-terminal: the main job, and each way out.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::ptr::null_mut;

const KRIGE: &str = env!("CARGO_BIN_EXE_krige");
/// In milliseconds; only a hang takes this long.
const FOREVER: i32 = 60_000;

struct Session {
    child: Child,
    /// None after a hang-up.
    master: Option<File>,
    slave: File,
    parser: vt100::Parser,
    received: Vec<u8>,
}

fn open_pty() -> [File; 2] {
    let (mut master, mut slave) = (0, 0);
    let mut size = libc::winsize {
        ws_row: 24,
        ws_col: 80,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    // SAFETY: the pointers are to live values, and each new descriptor gets one owner.
    unsafe {
        assert_eq!(
            libc::openpty(
                &raw mut master,
                &raw mut slave,
                null_mut(),
                null_mut(),
                &raw mut size
            ),
            0
        );
        [master, slave].map(|end| {
            libc::fcntl(end, libc::F_SETFD, libc::FD_CLOEXEC);
            File::from_raw_fd(end)
        })
    }
}

impl Session {
    fn start(state: &Path, arguments: &[&str], prepare: impl FnOnce(&mut Command)) -> Self {
        let [master, slave] = open_pty();
        let end = || slave.try_clone().unwrap();
        let mut command = Command::new(KRIGE);
        command
            .args(arguments)
            .env_clear()
            .env("TERM", "xterm-256color")
            .env("XDG_STATE_HOME", state);
        prepare(command.stdin(end()).stdout(end()).stderr(end()));
        // SAFETY: only calls that are safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(1, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
        }
        let (child, parser) = (command.spawn().unwrap(), vt100::Parser::new(24, 80, 0));
        Self {
            child,
            master: Some(master),
            slave,
            parser,
            received: Vec::new(),
        }
    }

    fn on_example(state: &Path) -> Self {
        let mut session = Self::start(state, &["@wave", "-m", "rbf"], |_| ());
        session.shows("[1 Data]");
        session
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.master
            .as_ref()
            .unwrap()
            .write_all(keys.as_bytes())
            .unwrap();
        self
    }

    fn read_until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        while !holds(self) {
            let (mut master, mut bytes) = (self.master.as_ref().unwrap(), [0; 4096]);
            let mut readable = libc::pollfd {
                fd: master.as_raw_fd(),
                events: libc::POLLIN,
                revents: 0,
            };
            // SAFETY: the pointer is to one live `pollfd`.
            let ready = unsafe { libc::poll(&raw mut readable, 1, FOREVER) };
            assert_eq!(
                ready,
                1,
                "it got no further than\n{}",
                self.parser.screen().contents()
            );
            let count = master.read(&mut bytes).unwrap();
            self.parser.process(&bytes[..count]);
            self.received.extend(&bytes[..count]);
        }
        self
    }

    fn shows(&mut self, text: &str) -> &mut Self {
        self.read_until(|session| session.parser.screen().contents().contains(text))
    }

    fn times_sent(&self, text: &str) -> usize {
        String::from_utf8_lossy(&self.received)
            .matches(text)
            .count()
    }

    fn signal(&mut self, signal: i32) -> &mut Self {
        // SAFETY: `kill` touches no memory.
        unsafe { libc::kill(self.child.id() as i32, signal) };
        self
    }

    fn is_raw(&self) -> bool {
        // SAFETY: zeros are a valid `termios`, and the pointer is to it.
        unsafe {
            let mut modes: libc::termios = std::mem::zeroed();
            libc::tcgetattr(self.slave.as_raw_fd(), &raw mut modes);
            modes.c_lflag & libc::ICANON == 0
        }
    }

    fn ends_restored(&mut self, status: i32) -> &mut Self {
        self.read_until(|session| !session.parser.screen().alternate_screen());
        assert_eq!(self.child.wait().unwrap().code(), Some(status));
        assert!(!self.is_raw() && !self.parser.screen().hide_cursor());
        self
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn state() -> tempfile::TempDir {
    tempfile::tempdir().unwrap()
}

#[test]
fn three_keys_give_a_fit_and_quitting_prints_its_command() {
    let state = state();
    let mut session = Session::on_example(state.path());
    session
        .press("\r\r\r")
        .shows("[4 Results]")
        .shows("log evidence")
        .shows("95% new reading");
    assert!(
        session
            .parser
            .screen()
            .contents()
            .chars()
            .any(|symbol| ('\u{2801}'..='\u{28ff}').contains(&symbol))
    );
    session
        .press("q")
        .ends_restored(0)
        .shows("krige fit @wave -m rbf");
}

#[test]
fn data_may_come_from_a_pipe() {
    let state = state();
    let mut session = Session::start(state.path(), &["-"], |command| {
        _ = command.stdin(Stdio::piped())
    });
    session
        .child
        .stdin
        .take()
        .unwrap()
        .write_all(b"dose,effect\n1,2\n2,3.9\n3,6.1\n4,8\n")
        .unwrap();
    session.shows("effect").press("4").shows("log evidence");
}

#[test]
fn ctrl_c_and_sigterm_restore_the_terminal() {
    let state = state();
    Session::on_example(state.path())
        .press(":\x03")
        .ends_restored(0);
    Session::on_example(state.path())
        .signal(libc::SIGTERM)
        .ends_restored(128 + libc::SIGTERM);
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_process_goes_on() {
    let state = state();
    let mut session = Session::on_example(state.path());
    session
        .press("\x1a")
        .read_until(|session| session.times_sent("\x1b[?1049l") == 1)
        .signal(libc::SIGCONT);
    session
        .read_until(|session| session.times_sent("\x1b[?1049h") == 2)
        .press("2")
        .shows("[2 Model]");
    session.press("q").ends_restored(0);
}

#[test]
fn a_hang_up_ends_it_and_the_study_is_offered_next_time() {
    let state = state();
    let mut session = Session::on_example(state.path());
    session
        .press("2e\x15matern12 + linear\r4")
        .shows("[4 Results]")
        .master = None;
    assert_eq!(
        session.child.wait().unwrap().code(),
        Some(128 + libc::SIGHUP)
    );
    Session::on_example(state.path())
        .shows("R restores it")
        .press("R2")
        .shows("matern12 + linear");
}

#[test]
fn the_colours_follow_the_terminal() {
    let state = state();
    let mut light = Session::on_example(state.path());
    light
        .press("\x1b]11;rgb:ffff/ffff/ffff\x074")
        .read_until(|session| session.times_sent("48;5;254") > 0);
    let mut plain = Session::start(state.path(), &["@wave"], |command| {
        _ = command.env("NO_COLOR", "1").env("LC_ALL", "C")
    });
    plain.shows("[1 Data]").press("4").shows("95% new reading");
    assert!(plain.received.is_ascii() && plain.times_sent("8;5;") == 0);
}

#[test]
fn without_a_terminal_it_points_to_the_command_line() {
    let output = Command::new(KRIGE).arg("@wave").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("krige fit"));
}
