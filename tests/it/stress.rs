//! Large inputs, the stated limits, and a machine that does not cooperate.

use crate::harness::{Folder, Outcome, Random, assert_close, each, xy_table};
use std::io::Read;
use std::process::Stdio;

#[test]
fn many_rows_fit_under_a_memory_cap_or_are_refused_before_they_start() {
    let folder = Folder::new();
    let mut random = Random(5);
    let rows = (0..20_000)
        .map(|i| f64::from(i) / 1000.0)
        .map(|x| (x, x.sin() + 0.1 * random.normal()));
    folder.write("long.csv", xy_table(rows));
    for model in ["matern32", "rbf"] {
        let fit = folder.json(&format!(
            "fit long.csv -m {model} --max-memory 100M --save fit.json"
        ));
        assert_close(&each(&fit["parameters"], "value")[2..], &[0.1], 0.02);
        assert_close(
            &folder.predict("fit.json --grid 8:8:1")[..1],
            &[8_f64.sin()],
            0.03,
        );
    }
    folder
        .run("fit long.csv -m rbf --solver dense --max-memory 100M")
        .refused(1, "over the limit of 100 MiB");
    folder
        .run("describe long.csv --max-memory 100K")
        .refused(1, "over the limit of 100 KiB");
    folder
        .run("predict fit.json --grid 0:1:1e9 --max-memory 1G")
        .refused(1, "over the limit of 1 GiB");
    folder
        .run("sample fit.json --grid 0:1:1e5 -n 10000 --max-memory 1G")
        .refused(1, "over the limit of 1 GiB");
    if cfg!(target_os = "linux") {
        let capped =
            folder.shell("ulimit -v 1048576; krige fit long.csv -m rbf --solver dense --threads 1");
        capped.refused(1, "over the limit of 512 MiB");
    }
}

#[test]
fn many_columns_are_read_up_to_the_limit() {
    let folder = Folder::new();
    let table = |columns: usize| {
        let line = |cell: &dyn Fn(usize) -> String| {
            (0..columns).map(cell).collect::<Vec<_>>().join(",") + "\n"
        };
        line(&|j| format!("c{j}")) + &line(&|j| j.to_string()) + &line(&|j| (j + 2).to_string())
    };
    folder.write("wide.csv", table(2000));
    let means = each(
        &folder.json("describe wide.csv --max-memory 50M")["columns"],
        "mean",
    );
    assert_eq!(means, (1..=2000).map(f64::from).collect::<Vec<_>>());
    folder.write("wide.csv", table(20_001));
    folder.run("describe wide.csv").refused(1, "20,000");
}

#[test]
fn the_other_limits_are_named() {
    let folder = Folder::new();
    folder.write("line.csv", "1".repeat((16 << 20) + 1));
    folder.run("describe line.csv").refused(1, "16 MiB");
    let models = [
        (
            format!("{}rbf{}", "(".repeat(65), ")".repeat(65)),
            "64 brackets",
        ),
        (
            format!("mean({}x{})", "(".repeat(9000), ")".repeat(9000)),
            "64 brackets",
        ),
        (["rbf"; 257].join("+"), "256 terms"),
        ("poly(5000)".into(), "5,000 weights"),
    ];
    for (model, limit) in models {
        folder
            .run(&format!("fit @wave -m '{model}'"))
            .refused(2, limit);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new();
    folder.json("fit @calibration --save fit.json");
    let mut command = folder.command("predict fit.json --grid 0:80:20000");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    assert_eq!(
        Outcome::of("predict", child.wait_with_output().unwrap())
            .done()
            .err,
        ""
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let folder = Folder::new();
    for call in [
        "fit @decay",
        "describe @wave --json",
        "sample -m rbf --grid 0:1:3",
        "--help",
    ] {
        folder
            .shell(&format!("krige {call} > /dev/full"))
            .refused(1, "cannot write the output");
    }
}

#[test]
#[cfg(unix)]
fn a_failed_save_leaves_the_old_fit_and_no_litter() {
    let folder = Folder::new();
    folder.write("fit.json", "{}");
    folder
        .shell("trap '' XFSZ; ulimit -f 1; krige fit @wave -m rbf --save fit.json")
        .refused(1, "cannot write fit.json");
    assert_eq!(folder.read("fit.json"), "{}");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
#[cfg(unix)]
fn a_folder_that_cannot_be_written_is_an_error() {
    let folder = Folder::new();
    folder
        .run("fit @decay --save absent/fit.json")
        .refused(1, "its folder does not exist");
    folder.shell("mkdir -m 555 locked").done();
    // Permissions do not stop root.
    if std::fs::write(folder.path("locked/probe"), "").is_err() {
        folder
            .run("fit @decay --save locked/fit.json")
            .refused(1, "cannot write locked/fit.json");
    }
}

#[test]
fn damaged_and_newer_fits_say_so() {
    let folder = Folder::new();
    folder.json("fit @wave -m rbf --save fit.json");
    let whole = folder.read("fit.json");
    let cases = [
        (whole[..whole.len() / 2].to_owned(), "damaged"),
        (whole.replace("\"y\":[", "\"y\":[1,"), "differ in length"),
        (
            whole.replace("rbf(length~", "rbf(length="),
            "does not match its model",
        ),
        (
            whole.replace("\"format\":", "\"format\":99"),
            "needs a newer krige",
        ),
        (String::new(), "not a saved fit"),
    ];
    for (text, reason) in cases {
        folder.write("bad.json", text);
        folder
            .run("predict bad.json --grid 0:1:2")
            .refused(1, reason);
    }
}
