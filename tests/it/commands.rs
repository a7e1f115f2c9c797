//! How calls are read and refused, and what is said about anything guessed.

use crate::harness::{Folder, assert_close, csv_column, each, number, warns};

fn with_fits() -> Folder {
    let folder = Folder::new();
    folder.json("fit made.csv -x x -m 'poly(1)' --save line.json");
    folder.json("fit made.csv -x x,z -m 'poly(1)' --save plane.json");
    folder
}

#[test]
fn faults_name_their_cause_and_set_the_status() {
    let cases = [
        ("fti made.csv", 2, "did you mean fit?"),
        ("--threads 1 fit made.csv", 2, "the command comes first"),
        ("made.csv made.csv", 2, "opens one file"),
        ("fit mad.csv", 1, "Did you mean made.csv?"),
        ("fit @wav", 2, "Did you mean @wave?"),
        ("fit made.csv -x dya", 2, "no column 'dya'"),
        ("describe made.csv --yerr err", 2, "no column 'err'"),
        ("fit made.csv -y day", 1, "holds dates"),
        ("fit made.csv -x day --log-x", 2, "no logarithm"),
        (
            "fit made.csv -m 'rbf + mattern32'",
            2,
            "column 7: unknown term 'mattern32'; did you mean matern32?",
        ),
        ("fit made.csv -x x -m 'rbf(3d)'", 2, "takes a plain number"),
        ("fit made.csv -x x -m 'mean(a*t + b)'", 2, "names no input"),
        (
            "fit made.csv -m 'linear + uniform'",
            2,
            "needs a value; for a first try, fit",
        ),
        ("fit made.csv --where 'x > 99'", 1, "no usable rows"),
        ("fit made.csv --where 'x > 99' --by e", 1, "no usable rows"),
        (
            "fit made.csv --where 'x < 2' -m rbf",
            1,
            "only 1 usable row",
        ),
        ("fit made.csv --save made.csv", 2, "never written to"),
        (
            "fit made.csv --save '{}.csv' -m linear",
            2,
            "never written to",
        ),
        ("fit made.csv --save -", 2, "name a file"),
        ("fit made.csv --save .", 1, "it is a folder"),
        ("fit made.csv --plot fit.pdf", 2, ".svg or .png"),
        (
            "compare made.csv -m rbf -m linear --prior 1",
            2,
            "1 weight for 2 models",
        ),
        ("predict made.csv --grid 0:1:2", 1, "not a saved fit"),
        ("predict line.json --grid 1...5..3", 2, "FROM:TO:N"),
        (
            "predict line.json --grid 0:1:2 --level 95",
            2,
            "share from 0 to 1",
        ),
        (
            "predict plane.json --grid 0:1:2",
            2,
            "one --grid for each input",
        ),
        ("ask line.json area 1", 2, "area FROM TO"),
        ("ask line.json peak --goal min", 2, "only for next"),
        ("ask plane.json next --hold z=1", 2, "move every input"),
        (
            "ask plane.json slope 3 --hold x=1",
            2,
            "the input that moves",
        ),
    ];
    let folder = with_fits();
    for (call, status, reason) in cases {
        folder.run(call).refused(status, reason);
    }
}

#[test]
fn negative_numbers_are_values_in_any_spelling() {
    let folder = with_fits();
    assert_eq!(
        csv_column(
            &folder.run("predict line.json --grid -1.5:-.5:3").done().out,
            "x"
        ),
        [-1.5, -1.0, -0.5]
    );
    let area = each(
        &folder.json("ask line.json area -2.5e0 -.5 --level 0.5")["answers"],
        "value",
    );
    assert_close(
        &area,
        &[2.0 * folder.predict("line.json --grid -1.5:0:2")[0]],
        1e-9,
    );
}

#[test]
fn guesses_are_warnings() {
    let folder = with_fits();
    folder.write("bare.csv", "3,1.5\n4,1.2\n5,1.1\n");
    folder.write("other.csv", "y\n3\n4\n");
    folder.write("blank.csv", "a,b,c\n1,2,\n2,3,\n3,5,\n4,4,\n");
    let cases = [
        ("predict plane.json --at bare.csv", "columns_guessed"),
        ("predict line.json --at other.csv", "columns_guessed"),
        ("fit blank.csv -m linear", "columns_guessed"),
        ("fit made.csv -m linear --exclude 99", "nothing_excluded"),
        ("predict line.json --grid 0:50:3", "extrapolation"),
        ("sample -m rbf --grid 0:1:3", "assumed_values"),
        (
            "fit made.csv -x x -m 'mean(a*x + z)'",
            "parameter_named_as_column",
        ),
    ];
    for (call, code) in cases {
        assert!(warns(&folder.json(call), code), "{call}");
        assert!(
            folder.run(call).done().err.starts_with("warning: "),
            "{call}"
        );
    }
    assert_eq!(
        folder.predict("plane.json --at bare.csv"),
        folder.predict("plane.json --grid 3:3:1,1.5:1.5:1")
    );
    assert_eq!(folder.run("predict line.json --at made.csv").done().err, "");
}

#[test]
fn a_slope_along_dates_is_per_day_for_people_and_per_second_for_programs() {
    let folder = Folder::new();
    folder.write(
        "days.csv",
        "day,y\n2020-01-01,0\n2020-01-11,20\n2020-01-21,40\n",
    );
    folder.json("fit days.csv -m 'poly(1) + noise(0.01)' --method ls --save fit.json");
    let said = folder.run("ask fit.json slope 2020-01-05").done().out;
    assert!(
        said.starts_with("slope = 2.000000,") && said.contains("counts in days"),
        "{said}"
    );
    assert!(
        folder
            .run("ask fit.json area 2020-01-01 2020-01-11")
            .done()
            .out
            .starts_with("area = 100.0")
    );
    assert_close(
        &each(
            &folder.json("ask fit.json slope 2020-01-05")["answers"],
            "value",
        ),
        &[2.0 / 86_400.0],
        1e-6,
    );
}

#[test]
fn hostile_names_steer_nothing_and_predictions_read_back() {
    let folder = Folder::new();
    let rows: String = (0..12)
        .map(|i| format!("{i},{},{}\n", i * i % 5, i + i % 3))
        .collect();
    folder.write(
        "odd.csv",
        format!("=cmd|\u{1b}[31m<a>&,mean,\u{202e}]]>y\u{9b}\n{rows}"),
    );
    for call in [
        "describe odd.csv",
        "fit odd.csv -m linear --save fit.json --plot fit.svg",
        "ask fit.json next",
    ] {
        for outcome in
            [folder.run(call), folder.run(&format!("{call} --json"))].map(|outcome| outcome.done())
        {
            assert!(
                !(outcome.out + &outcome.err).contains(['\u{1b}', '\u{202e}', '\u{9b}']),
                "{call}"
            );
        }
    }
    let picture = folder.read("fit.svg");
    assert!(picture.contains("]]&gt;y") && !picture.contains("<a>") && !picture.contains('\u{1b}'));
    let written = folder.run("predict fit.json --grid 0:9:3,1:2:2").done().out;
    assert!(
        written.starts_with("'=cmd|?[31m<a>&,mean_x,mean,"),
        "{written}"
    );
    folder.write("again.csv", &written);
    assert_eq!(
        folder.run("predict fit.json --at again.csv").done().out,
        written
    );
}

#[test]
fn csv_and_json_hold_the_same_rows_in_order() {
    let folder = with_fits();
    folder.write(
        "marked.json",
        format!("\u{feff}{}", folder.read("line.json")),
    );
    let call = "predict marked.json --grid 0:19999:20000";
    let text = folder.run(call).done().out;
    let object = folder.json(call);
    assert_eq!(
        csv_column(&text, "x"),
        (0..20_000).map(f64::from).collect::<Vec<_>>()
    );
    for name in ["x", "mean", "upper_y"] {
        assert_eq!(
            object["columns"][name],
            serde_json::json!(csv_column(&text, name))
        );
    }
}

#[test]
fn a_search_ranks_best_first_and_saves_the_best() {
    let folder = Folder::new();
    let found = folder.json("search made.csv -x x --save best.json");
    assert!(each(&found["models"], "score").is_sorted_by(|a, b| a >= b));
    assert!(
        number(&found["models"][0]["score"])
            >= number(&folder.json("fit made.csv -x x -m rbf")["score"]) - 0.01
    );
    assert!(found["description"][0].is_string());
    assert_close(
        &folder.predict("best.json --grid 20:20:1")[..1],
        &[5.0],
        0.02,
    );
}

#[test]
fn every_command_has_examples_a_manual_page_and_completions() {
    let folder = Folder::new();
    let completions = folder.run("completions bash").done().out;
    for name in [
        "describe", "fit", "predict", "sample", "compare", "search", "ask", "bayes",
    ] {
        assert!(
            folder
                .run(&format!("{name} --help"))
                .done()
                .out
                .contains(&format!("Examples:\n  krige {name}"))
        );
        assert!(
            folder
                .run(&format!("man {name}"))
                .done()
                .out
                .contains(".SH OPTIONS")
        );
        assert!(completions.contains(&format!("krige,{name})")));
    }
}

#[test]
fn a_plot_can_be_a_png() {
    let folder = Folder::new();
    folder.json("fit @decay --plot fit.png");
    assert!(
        std::fs::read(folder.path("fit.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
}

#[test]
fn an_input_is_found_without_its_unit_by_every_flag() {
    let folder = Folder::new();
    let rows = "0,1,2\n1,3,9\n2,0,2\n3,2,9\n4,5,21\n5,1,7\n";
    folder.write("units.csv", format!("time (s),load [kg],y\n{rows}"));
    let fit = folder.json("fit units.csv -x load,time -m linear --method ls --save fit.json");
    let weights = each(&fit["coefficients"], "value");
    let asked = folder.json("ask fit.json slope 2 --along time --hold LOAD=1");
    assert_close(&each(&asked["answers"], "value"), &weights[2..], 1e-6);
    folder
        .run("ask fit.json peak --along tim")
        .refused(2, "its inputs are load [kg], time (s)");
}

#[test]
fn advice_names_flags_on_standard_error_and_in_json() {
    let folder = with_fits();
    folder.write(
        "coded.csv",
        "x,y\n1,2\n2,-999\n3,4\n4,5\n5,7\n6,7\n7,9\n8,9\n",
    );
    folder.write("blank.csv", "a,b,c\n1,2,\n2,3,\n3,5,\n4,4,\n");
    let cases = [
        ("describe coded.csv", "--na -999"),
        ("fit coded.csv -m linear", "--na -999"),
        ("compare coded.csv -m linear", "--na -999"),
        ("fit blank.csv -m linear", "choose with -y"),
        ("fit made.csv -m linear --exclude 99", "--exclude"),
        ("fit made.csv -x x -m 'mean(a*x + z)'", "add z to -x"),
        (
            "compare made.csv -x x -m linear --method ls",
            "--method bayes",
        ),
        ("predict line.json --grid 0:50:3", "--holdout"),
        ("sample line.json --grid 0:50:3", "--holdout"),
        ("ask plane.json slope 3", "--along and --hold"),
    ];
    for (call, advice) in cases {
        let outcome = folder.run(&format!("{call} --json")).done();
        assert!(outcome.err.contains(advice), "{call}: {}", outcome.err);
        assert!(outcome.out.contains(advice), "{call}: {}", outcome.out);
    }
    let refusals = [
        ("fit made.csv -x day --log-x", 2, "drop --log-x"),
        ("fit made.csv --where 'x > 99'", 1, "drop --where"),
        ("fit made.csv -y day", 1, "`krige describe`"),
        ("fit made.csv --decimal dash", 2, "--decimal: expected"),
        ("fit made.csv -m rbf --method ls", 2, "--method bayes"),
        ("fit @wave -m rbf --solver state-space", 2, "--solver auto"),
        (
            "predict line.json --grid 0:1:1e9 --max-memory 1G",
            1,
            "raise --max-memory",
        ),
    ];
    for (call, status, advice) in refusals {
        folder.run(call).refused(status, advice);
    }
}

#[test]
fn components_are_columns_with_a_legend() {
    let folder = Folder::new();
    folder.json("fit @wave -m 'linear + rbf' --save fit.json");
    let outcome = folder
        .run("predict fit.json --grid 1:9:5 --components")
        .done();
    let header = outcome.out.lines().next().unwrap();
    assert!(header.ends_with("component_1_sd,component_2,component_2_sd"));
    assert!(
        outcome.err.contains("component_1: linear"),
        "{}",
        outcome.err
    );
    let line = csv_column(&outcome.out, "component_1");
    assert_close(&[line[4] - line[2]], &[line[2] - line[0]], 1e-6);
}
