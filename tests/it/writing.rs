//! No output destroys a file.

use crate::harness::Folder;
use std::collections::BTreeMap;
use std::fs;

/// With `a.csv`, `b.csv`, the saved fit `fit.json`, and the shell function `fit`.
struct Desk(Folder);

impl Desk {
    fn new() -> Self {
        let desk = Self(Folder::new());
        desk.done("cp made.csv a.csv; mv made.csv b.csv; fit a.csv --save fit.json");
        desk
    }

    fn line(line: &str) -> String {
        format!("fit() {{ krige fit -x x -m linear --json \"$@\"; }}\n{line}")
    }

    #[track_caller]
    fn done(&self, line: &str) -> String {
        self.0.shell(&Self::line(line)).done().out
    }

    /// It changes no file, and leaves no new one.
    #[track_caller]
    fn refuses(&self, line: &str, status: i32, reason: &str) {
        let before = self.contents();
        self.0.shell(&Self::line(line)).refused(status, reason);
        assert!(self.contents() == before, "{line}");
    }

    fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.0.path("")).unwrap().flatten();
        let named = entries.map(|entry| {
            let name = entry.file_name().into_string().unwrap();
            (name, fs::read(entry.path()).unwrap_or_default())
        });
        named.collect()
    }
}

#[test]
fn an_input_is_kept_however_it_arrived() {
    let desk = Desk::new();
    desk.done("ln a.csv hard.json; ln -s a.csv soft.svg; ln -s . here");
    for line in [
        "fit a.csv --force --save here/a.csv",
        "fit a.csv --force --save hard.json",
        "fit a.csv --plot soft.svg",
        "fit - --force --save a.csv < a.csv",
        "fit /dev/stdin --force --save a.csv < a.csv",
        "fit a.csv --follow --force --save a.csv",
        "fit a.csv --save /dev/fd/3 3>> a.csv",
        "fit fit.json --save fit.json",
        "krige search a.csv --force --save a.csv",
        "fit b.csv a.csv >> a.csv",
        "krige describe - < a.csv >> a.csv",
        "krige predict fit.json --at a.csv >> a.csv",
        "krige ask fit.json slope 1 >> fit.json",
    ] {
        desk.refuses(line, 2, "never written to");
    }
}

#[test]
fn a_save_replaces_only_json_or_an_empty_file_unless_forced() {
    let desk = Desk::new();
    desk.refuses("fit --save *.csv", 2, "a.csv holds something other");
    desk.refuses("cat a.csv | fit - --save a.csv", 2, "--force");
    for text in ["5\n", "[V],[A]\n1,2\n", "{}\n{}\n", "{\"cut\": "] {
        desk.0.write("other", text);
        desk.refuses("fit a.csv --save other", 2, "other than JSON");
    }
    for (text, flag) in [("", ""), ("\u{feff} [1]\n", ""), ("notes", "--force")] {
        desk.0.write("other", text);
        desk.done(&format!("fit a.csv --save other {flag}"));
        assert_eq!(desk.0.read("other"), desk.0.read("fit.json"));
    }
}

#[test]
fn what_cannot_be_written_is_found_before_the_data_are_read() {
    let desk = Desk::new();
    desk.done("chmod 444 fit.json; ln -s round round; ln -s absent/fit lost");
    for (outputs, reason) in [
        ("--force --save fit.json", "fit.json: it is read-only"),
        ("--save /dev/stdin < b.csv", "it is read-only"),
        ("--save /dev/fd/99", "it is not open"),
        ("--save round", "in a circle"),
        ("--save new/", "it is a folder"),
        ("--save lost", "its folder does not exist"),
        ("b.csv --save 'absent/{}'", "its folder does not exist"),
        ("--save new --plot a.csv/o.svg", "not a directory"),
    ] {
        desk.refuses(&format!("fit missing.csv {outputs}"), 1, reason);
    }
}

#[test]
fn two_outputs_never_share_a_file() {
    let desk = Desk::new();
    desk.done("ln -s o.svg link; : > log");
    for outputs in ["./o.svg --plot o.svg", "link --plot o.svg"] {
        desk.refuses(&format!("fit a.csv --save {outputs}"), 2, "two outputs");
    }
    desk.refuses("fit a.csv --save log >> log", 2, "printing to");

    desk.done("cp b.csv xa.csv");
    let line = Desk::line("fit a.csv xa.csv --save 'x{}.svg' --plot '{}.svg'");
    assert!(desk.0.shell(&line).err.contains("written to xa.svg"));
    assert_eq!(desk.0.read("xa.svg"), desk.0.read("fit.json"));
}

#[test]
fn a_descriptor_is_added_to() {
    let desk = Desk::new();
    let saved = desk.0.read("fit.json");
    let report = desk.done("fit a.csv");
    for (outputs, wanted) in [
        ("/dev/stdout >> log", format!("old\n{saved}{report}")),
        ("/dev/stdout > log", format!("{saved}{report}")),
        ("/dev/fd/3 > log 3>&1", format!("{saved}{report}")),
        ("/dev/stdout | cat > log", format!("{saved}{report}")),
        ("/dev/fd/3 3>> log", format!("old\n{saved}")),
        ("/dev/null > log", report.clone()),
    ] {
        desk.done(&format!("echo old > log; fit a.csv --save {outputs}"));
        assert!(desk.0.read("log") == wanted, "{outputs}");
    }
}

#[test]
fn a_link_is_written_through_even_if_it_dangles() {
    let desk = Desk::new();
    desk.done("mkdir fits; ln -s ../new.json fits/link");
    for _ in ["dangling", "whole"] {
        desk.done("fit a.csv --save fits/link");
        assert!(desk.0.path("fits/link").is_symlink());
        assert_eq!(desk.0.read("new.json"), desk.0.read("fit.json"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_during_a_save_leaves_the_old_fit_and_no_draft() {
    let desk = Desk::new();
    let before = desk.contents();
    // Passing the limit on a file's size raises SIGXFSZ.
    let line = Desk::line("ulimit -c 0; ulimit -f 1; fit b.csv -y z --save fit.json");
    assert!(desk.0.shell(&line).status.is_none_or(|status| status > 128));
    assert!(desk.contents() == before);
}
