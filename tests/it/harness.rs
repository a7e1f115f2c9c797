//! Runs the built program in a folder of its own, and reads what it writes.

use serde_json::Value;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_krige");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Holds `made.csv`, from [`made_table`].
pub struct Folder(tempfile::TempDir);

pub struct Outcome {
    pub call: String,
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("made.csv", made_table(|x| x, |y| y));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(arguments, self.command(arguments).output().unwrap())
    }

    /// Runs a line of `sh`, in which `krige` is the built program.
    pub fn shell(&self, line: &str) -> Outcome {
        let mut shell = Command::new("sh");
        shell
            .arg("-c")
            .arg(format!("krige() {{ \"$KRIGE\" \"$@\"; }}\n{line}"))
            .env("KRIGE", PROGRAM);
        Outcome::of(
            line,
            shell
                .current_dir(self.0.path())
                .stdin(Stdio::null())
                .output()
                .unwrap(),
        )
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).done().out).unwrap()
    }

    /// The mean, both sds and both bands at the first point.
    #[track_caller]
    pub fn predict(&self, arguments: &str) -> [f64; 7] {
        let out = self.run(&format!("predict {arguments}")).done().out;
        [
            "mean", "sd_f", "sd_y", "lower_f", "upper_f", "lower_y", "upper_y",
        ]
        .map(|name| csv_column(&out, name)[0])
    }
}

impl Outcome {
    pub fn of(call: &str, output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self {
            call: call.into(),
            status: output.status.code(),
            out,
            err,
        }
    }

    #[track_caller]
    pub fn done(self) -> Self {
        assert_eq!(self.status, Some(0), "{}\n{}", self.call, self.err);
        self
    }

    /// It printed no result, and gave `reason`.
    #[track_caller]
    pub fn refused(self, status: i32, reason: &str) {
        let is_plain =
            self.out.is_empty() && self.err.contains(reason) && !self.err.contains("panicked");
        let Self { call, err, .. } = &self;
        assert!(
            self.status == Some(status) && is_plain,
            "{call}: wanted {status}, '{reason}'; got {:?}, {err}",
            self.status
        );
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

pub fn csv_column(text: &str, name: &str) -> Vec<f64> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|head| head == name)
        .unwrap();
    reader
        .records()
        .map(|row| row.unwrap()[index].parse().unwrap())
        .collect()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is not a number"))
}

/// These fields of one object.
#[track_caller]
pub fn fields(object: &Value, names: &[&str]) -> Vec<f64> {
    names.iter().map(|name| number(&object[name])).collect()
}

/// One field of each object in a list.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Vec<f64> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| number(&item[field]))
        .collect()
}

pub fn warns(report: &Value, code: &str) -> bool {
    report["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .any(|warning| warning["code"] == code)
}

/// `tolerance` is relative, however small the values are. So a wanted zero must be met exactly.
#[track_caller]
pub fn assert_close(found: &[f64], wanted: &[f64], tolerance: f64) {
    let is_close =
        |(found, wanted): (&f64, &f64)| (found - wanted).abs() <= tolerance * wanted.abs();
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(is_close),
        "found {found:?}, wanted {wanted:?} within {tolerance:e}"
    );
}

/// `margin` is absolute: for a value whose zero is arbitrary, such as a date, or is the right answer.
#[track_caller]
pub fn assert_within(found: f64, wanted: f64, margin: f64, what: &str) {
    assert!(
        (found - wanted).abs() <= margin,
        "{what}: found {found}, wanted {wanted} ± {margin}"
    );
}

/// SplitMix64, so that made data never changes.
pub struct Random(pub u64);

impl Random {
    pub fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.uniform()).ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }
}

/// The curve behind [`made_table`]. Its peak is at 20.
pub fn truth(x: f64) -> f64 {
    5.0 - 0.004 * (x - 20.0).powi(2)
}

/// x from 1 to 30, the same as a day of January 2020, an idle input z, and y with noise of the sd in `e`.
pub fn made_table(x_units: impl Fn(f64) -> f64, y_units: impl Fn(f64) -> f64) -> String {
    let mut text = String::from("x,day,z,e,y\n");
    let mut random = Random(1);
    for day in 1..=30 {
        let x = f64::from(day);
        let z = 1.0 + random.uniform();
        let y = y_units(truth(x) + 0.05 * random.normal());
        writeln!(text, "{:e},2020-01-{day:02},{z:.3},0.05,{y:e}", x_units(x)).unwrap();
    }
    text
}

/// A file of `x,y` rows.
pub fn xy_table(rows: impl IntoIterator<Item = (f64, f64)>) -> String {
    rows.into_iter().fold("x,y\n".into(), |text, (x, y)| {
        text + &format!("{x:e},{y:e}\n")
    })
}
