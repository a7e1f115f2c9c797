//! Several files, the groups of one file, and a pipe that keeps delivering.

use crate::harness::{Folder, Outcome, Random, assert_close, each, xy_table};
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const LINE: &str = "-m 'poly(1)' --method ls --json";

fn slope(fit: &Value) -> f64 {
    each(&fit["coefficients"], "value")[1]
}

#[test]
fn a_bad_file_is_reported_and_the_rest_go_on() {
    let folder = Folder::new();
    folder.write("a.csv", "x,y\n1,2\n2,5\n3,6\n");
    folder.write("b.csv", "");
    folder.write("c.csv", "x,y\n1,3\n2,7\n3,9\n");
    let outcome = folder.run(&format!("fit a.csv b.csv c.csv {LINE} --save '{{}}.json'"));
    let lines = outcome.json_lines();
    assert_eq!(
        lines
            .iter()
            .map(|line| line["file"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["a.csv", "b.csv", "c.csv"]
    );
    assert_close(&[slope(&lines[0]), slope(&lines[2])], &[2.0, 3.0], 1e-12);
    assert_eq!(lines[1]["error"], "b.csv is empty");
    assert_eq!(lines[1]["name"], "b.csv");
    assert!(outcome.status == Some(1) && outcome.err.contains("1 of 3 fits failed"));
    assert_eq!(
        ["a.json", "b.json", "c.json"].map(|name| folder.path(name).exists()),
        [true, false, true]
    );

    // A pattern that matches one file must behave as one that matches many.
    assert_eq!(
        folder
            .run(&format!("fit a.csv {LINE} --save 'one-{{}}.json'"))
            .done()
            .json_lines()[0],
        lines[0]
    );
    assert!(folder.path("one-a.json").exists());
    folder
        .run("fit a.csv c.csv --save one.json")
        .refused(2, "need {} in the path");
}

#[test]
fn each_group_gets_a_fit_and_a_safe_file_name() {
    let folder = Folder::new();
    folder.write(
        "runs.csv",
        "site,x,y\n../a,1,2\nb,1,3\n../a,2,5\nb,2,7\n../a,3,6\nb,3,9\n",
    );
    let lines = folder
        .run(&format!("fit runs.csv --by site {LINE} --save '{{}}.json'"))
        .done()
        .json_lines();
    assert_eq!([&lines[0]["group"], &lines[1]["group"]], ["../a", "b"]);
    assert_eq!([&lines[1]["file"], &lines[1]["name"]], ["runs.csv", "b"]);
    assert_close(
        &lines.iter().map(slope).collect::<Vec<_>>(),
        &[2.0, 3.0],
        1e-12,
    );
    assert!(folder.path("___a.json").exists() && folder.path("b.json").exists());
}

#[test]
fn following_a_pipe_reports_whole_lines_and_ends_on_the_plain_fit() {
    let folder = Folder::new();
    let mut random = Random(4);
    let table = xy_table(
        (0..44)
            .map(f64::from)
            .map(|x| (x, (x / 5.0).sin() + 0.1 * random.normal())),
    );
    let table = table + "44,9\n";
    let call = "fit - --follow -m rbf --json";
    let mut command = folder.command(call);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut reports = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let (early, late) = table.split_at(table.len() - 3);
    for (piece, rows) in [(early, 44), (late, 45)] {
        pipe.write_all(piece.as_bytes()).unwrap();
        assert_eq!(reports.next().unwrap()["n"], rows);
    }
    drop(pipe);
    folder.write("whole.csv", table);
    assert_eq!(
        reports.last().unwrap()["model"],
        folder.json("fit whole.csv -m rbf")["model"]
    );
    let said = Outcome::of(call, child.wait_with_output().unwrap())
        .done()
        .err;
    assert!(
        said.contains("1 new reading outside the 95% band, the latest at x = 44"),
        "{said}"
    );
}
