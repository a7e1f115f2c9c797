//! The TUI on a real pseudo-terminal: the main job, and each way out.

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use tempfile::tempdir;

const KRIGE: &str = env!("CARGO_BIN_EXE_krige");
/// Only a hang takes this long.
const FOREVER: Duration = Duration::from_secs(120);
const ENTER_ALTERNATE_SCREEN: &str = "\x1b[?1049h";
const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";

/// The user's end of the pseudo-terminal. Dropping it hangs up.
struct Line {
    master: Box<dyn MasterPty + Send>,
    reader: Box<dyn Read + Send>,
    writer: Box<dyn Write + Send>,
}

impl Line {
    fn local_modes(&self) -> u64 {
        self.master.get_termios().unwrap().local_flags.bits().into()
    }
}

struct Session {
    child: Box<dyn Child + Send + Sync>,
    line: Option<Line>,
    modes_at_start: u64,
    parser: vt100::Parser,
    received: Vec<u8>,
    _watchdog: Sender<()>,
}

fn pid_of(child: &dyn Child) -> Pid {
    Pid::from_raw(child.process_id().unwrap() as i32).unwrap()
}

/// Kills a process that hangs, which ends the read that waits for it. Dropping the sender calls that off.
fn watchdog(pid: Pid) -> Sender<()> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        if receiver.recv_timeout(FOREVER) == Err(RecvTimeoutError::Timeout) {
            kill_process(pid, Signal::KILL).ok();
        }
    });
    sender
}

/// A call in a bare environment, which keeps its state under `state`.
fn call(state: &Path, words: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(words[0]);
    command.args(&words[1..]);
    command.cwd(state);
    command.env_clear();
    command.env("TERM", "xterm-256color");
    command.env("XDG_STATE_HOME", state);
    command
}

fn status_after(signal: Signal) -> u32 {
    128 + signal.as_raw() as u32
}

impl Session {
    fn start(command: CommandBuilder) -> Self {
        let size = PtySize::default();
        let pty = native_pty_system().openpty(size).unwrap();
        let line = Line {
            reader: pty.master.try_clone_reader().unwrap(),
            writer: pty.master.take_writer().unwrap(),
            master: pty.master,
        };
        let modes_at_start = line.local_modes();
        let child = pty.slave.spawn_command(command).unwrap();
        Self {
            _watchdog: watchdog(pid_of(&*child)),
            child,
            line: Some(line),
            modes_at_start,
            parser: vt100::Parser::new(size.rows, size.cols, 0),
            received: Vec::new(),
        }
    }

    fn on_example(state: &Path) -> Self {
        let mut session = Self::start(call(state, &[KRIGE, "@wave", "-m", "rbf"]));
        session.shows("[1 Data]");
        session
    }

    fn line(&mut self) -> &mut Line {
        self.line.as_mut().expect("the line has been hung up")
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.line().writer.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn screen(&self) -> String {
        self.parser.screen().contents()
    }

    fn read_until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let mut bytes = [0; 4096];
        while !holds(self) {
            let count = self.line().reader.read(&mut bytes).unwrap();
            assert!(count > 0, "it got no further than\n{}", self.screen());
            self.parser.process(&bytes[..count]);
            self.received.extend(&bytes[..count]);
        }
        self
    }

    fn shows(&mut self, text: &str) -> &mut Self {
        self.read_until(|session| session.screen().contains(text))
    }

    fn times_sent(&self, text: &str) -> usize {
        String::from_utf8_lossy(&self.received)
            .matches(text)
            .count()
    }

    fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(pid_of(&*self.child), signal).unwrap();
        self
    }

    fn hang_up(&mut self) -> &mut Self {
        self.line = None;
        self
    }

    fn exit_status(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }

    fn ends_restored(&mut self, status: u32) -> &mut Self {
        self.read_until(|session| !session.parser.screen().alternate_screen());
        assert_eq!(self.exit_status(), status);
        assert_eq!(self.line().local_modes(), self.modes_at_start);
        assert!(!self.parser.screen().hide_cursor());
        self
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            kill_process(pid_of(&*self.child), Signal::KILL).ok();
            self.child.wait().ok();
        }
    }
}

#[test]
fn three_keys_give_a_fit_and_quitting_prints_its_command() {
    let state = tempdir().unwrap();
    let mut session = Session::on_example(state.path());
    session.press("\r\r\r").shows("[4 Results]");
    session.shows("log evidence").shows("95% new reading");
    let is_braille = |symbol| ('\u{2801}'..='\u{28ff}').contains(&symbol);
    assert!(session.screen().contains(is_braille));
    session.press("q").ends_restored(0);
    session.shows("krige fit @wave -m rbf");
}

#[test]
fn data_may_come_from_a_pipe() {
    let state = tempdir().unwrap();
    let pipeline = r#"printf 'dose,effect\n1,2\n2,3.9\n3,6.1\n4,8\n' | "$0" -"#;
    let mut session = Session::start(call(state.path(), &["/bin/sh", "-c", pipeline, KRIGE]));
    session.shows("effect").press("4").shows("log evidence");
    session.press("q").ends_restored(0);
}

#[test]
fn ctrl_c_and_sigterm_restore_the_terminal() {
    let state = tempdir().unwrap();
    Session::on_example(state.path())
        .press(":\x03")
        .ends_restored(0);
    Session::on_example(state.path())
        .signal(Signal::TERM)
        .ends_restored(status_after(Signal::TERM));
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_process_goes_on() {
    let state = tempdir().unwrap();
    let mut session = Session::on_example(state.path());
    session.press("\x1a");
    session.read_until(|session| session.times_sent(LEAVE_ALTERNATE_SCREEN) == 1);
    session.signal(Signal::CONT);
    session.read_until(|session| session.times_sent(ENTER_ALTERNATE_SCREEN) == 2);
    session.press("2").shows("[2 Model]");
    session.press("q").ends_restored(0);
}

#[test]
fn a_hang_up_ends_it_and_the_study_is_offered_next_time() {
    let state = tempdir().unwrap();
    let mut first = Session::on_example(state.path());
    first.press("2e\x15matern12 + linear\r4");
    first.shows("[4 Results]").hang_up();
    assert_eq!(first.exit_status(), status_after(Signal::HUP));

    let folder = state.path().join("krige").metadata().unwrap();
    assert_eq!(folder.permissions().mode() & 0o777, 0o700);

    let mut second = Session::on_example(state.path());
    second.shows("R restores it");
    second.press("R2").shows("matern12 + linear");
}

#[test]
fn a_light_background_gets_light_bands() {
    let state = tempdir().unwrap();
    Session::on_example(state.path())
        .press("\x1b]11;rgb:ffff/ffff/ffff\x074")
        .read_until(|session| session.times_sent("48;5;254") > 0);
}

#[test]
fn no_color_and_the_c_locale_get_plain_ascii() {
    let state = tempdir().unwrap();
    let mut command = call(state.path(), &[KRIGE, "@wave"]);
    command.env("NO_COLOR", "1");
    command.env("LC_ALL", "C");
    let mut session = Session::start(command);
    session.shows("[1 Data]");
    session.press("4").shows("95% new reading");
    assert!(session.received.is_ascii());
    assert_eq!(session.times_sent("8;5;"), 0);
}

#[test]
fn without_a_terminal_it_points_to_the_command_line() {
    let output = Command::new(KRIGE).arg("@wave").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("krige fit"));
}

#[test]
fn work_is_kept_on_quitting_and_listed_as_recent() {
    let state = tempdir().unwrap();
    let mut first = Session::on_example(state.path());
    first
        .press("2e\x15matern12 + linear\r4")
        .shows("[4 Results]");
    first.press("q").ends_restored(0);

    let mut second = Session::on_example(state.path());
    second.press("O").shows("recent: matern12 + linear");
}
