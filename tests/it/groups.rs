//! Several curves in one call: categories, wide files, tables, differences and unknowns.

use crate::harness::{
    Folder, Random, assert_close, assert_within, csv_column, each, number, warns,
};

/// Two exact lines with one intercept, and alternating errors of 0.1.
fn two_lines(labels: [&str; 2]) -> String {
    let mut text = String::from("x,kind,y\n");
    for (label, slope) in labels.into_iter().zip([2.0, 5.0]) {
        for x in 1..=6 {
            for error in [-0.1, 0.1] {
                text += &format!("{x},{label},{}\n", 1.0 + slope * f64::from(x) + error);
            }
        }
    }
    text
}

const SLOPES: &str = "-x x -y y --group kind -m 'curve(a + b*x, each=[b])'";

/// Twelve animals that grow to different sizes, or to the same one.
fn herd(spread: f64, seed: u64) -> String {
    let mut random = Random(seed);
    let mut text = String::from("day,animal,mass\n");
    for animal in 1..=12 {
        let size = 300.0 + spread * random.normal();
        for day in (0..=21).step_by(3) {
            let mass = size / (1.0 + (-(f64::from(day) - 10.0) / 3.0).exp());
            text += &format!("{day},{animal},{}\n", mass + 6.0 * random.normal());
        }
    }
    text
}

const GROWTH: &str = "-x day -y mass -m 'curve(K/(1 + exp(-(x - t0)/s)))'";

fn text_column(text: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|it| it == name)
        .unwrap();
    reader
        .records()
        .map(|record| record.unwrap()[index].to_owned())
        .collect()
}

#[test]
fn a_joint_fit_has_a_row_for_each_group_and_predicts_by_label() {
    let folder = Folder::new();
    folder.write("lines.csv", two_lines(["NA", "\"=b, c\""]));
    let outputs = "--derive 'twice = 2*b' --table t.csv --save fit.json --plot p.svg";
    folder
        .run(&format!("fit lines.csv {SLOPES} {outputs}"))
        .done();
    let table = folder.read("t.csv");
    assert_eq!(text_column(&table, "group"), ["NA", "'=b, c"]);
    for (name, wanted) in [
        ("n", [12.0; 2]),
        ("curve.a", [1.0; 2]),
        ("curve.b", [2.0, 5.0]),
        ("twice", [4.0, 10.0]),
    ] {
        let found = text_column(&table, name)
            .iter()
            .map(|it| it.parse().unwrap())
            .collect::<Vec<f64>>();
        assert_close(&found, &wanted, 1e-7);
    }
    assert!(folder.read("p.svg").contains(">=b, c<"));

    let predicted = folder
        .run("predict fit.json --grid 2:2:1 --grid '*'")
        .done()
        .out;
    assert_eq!(text_column(&predicted, "kind"), ["NA", "'=b, c"]);
    folder.write("again.csv", &predicted);
    assert_eq!(
        folder.run("predict fit.json --at again.csv").done().out,
        predicted
    );
    folder
        .run("predict fit.json --grid 2:2:1")
        .refused(2, "no curve for a new one");
    folder.run("ask fit.json slope 2").refused(2, "--hold");
    let slope = folder.json("ask fit.json slope 2 --hold kind=NA");
    assert_close(&each(&slope["answers"], "value"), &[2.0], 1e-7);

    let refit = folder.json("fit fit.json");
    assert_eq!(refit["x"], serde_json::json!(["x"]));
    assert_eq!(refit["group_column"], "kind");
}

#[test]
fn a_difference_has_the_error_of_the_slopes_and_none_of_the_shared_intercept() {
    let folder = Folder::new();
    folder.write("lines.csv", two_lines(["a", "b"]));
    folder
        .run(&format!(
            "fit lines.csv {SLOPES} --method ls --save fit.json"
        ))
        .done();
    let answer = &folder.json("ask fit.json difference b a --hold x=4")["answers"][0];
    // The slopes' difference has variance 2s²/Σx², with s² = 24 × 0.01/21.
    let sd = 4.0 * (2.0 * 0.24 / 21.0 / 182.0_f64).sqrt();
    assert_close(
        &[number(&answer["value"]), number(&answer["sd"])],
        &[12.0, sd],
        1e-6,
    );
    folder
        .run("ask fit.json difference b c")
        .refused(2, "its groups are");
}

#[test]
fn an_unseen_label_is_a_new_group_with_a_wider_band() {
    let folder = Folder::new();
    folder.write("herd.csv", herd(40.0, 1));
    folder
        .run("fit herd.csv -x day -y mass --group animal -m 'rbf + group * rbf' --save fit.json")
        .done();
    folder.write("at.csv", "day,animal\n21,3\n21,13\n21,14\n");
    let predicted = folder.json("predict fit.json --at at.csv");
    let sds: Vec<f64> = serde_json::from_value(predicted["columns"]["sd_f"].clone()).unwrap();
    assert!(sds[1] > 3.0 * sds[0] && sds[1] == sds[2], "{sds:?}");
    assert_eq!(
        predicted["columns"]["animal"],
        serde_json::json!(["3", "13", "14"])
    );
    assert!(warns(&predicted, "new_group"));

    let ahead = folder.json("predict fit.json --ahead 2");
    assert_eq!(ahead["columns"]["mean"].as_array().unwrap().len(), 2 * 12);
}

#[test]
fn repeated_measures_are_found_out_and_the_advice_mends_them() {
    let folder = Folder::new();
    folder.write("herd.csv", herd(40.0, 2));
    let pooled = folder.json(&format!("fit herd.csv {GROWTH} --save fit.json"));
    assert!(warns(&pooled, "clustered"));
    assert!(warns(
        &folder.json("predict fit.json --grid 1:2:2"),
        "clustered"
    ));
    let verdict = pooled["verdict"][0].as_str().unwrap();
    let (_, advice) = verdict.split_once("; use ").unwrap();
    assert!(
        advice.contains("--group animal") && advice.contains("vary=[K]"),
        "{advice}"
    );
    assert!(!warns(
        &folder.json(&format!("fit herd.csv -x day -y mass {advice}")),
        "clustered"
    ));
}

#[test]
fn groups_that_do_not_differ_are_seldom_said_to() {
    let folder = Folder::new();
    let alarms = (0..40).filter(|&seed| {
        folder.write("herd.csv", herd(0.0, seed));
        warns(&folder.json(&format!("fit herd.csv {GROWTH}")), "clustered")
    });
    assert!(alarms.count() <= 1);
}

#[test]
fn a_bad_cell_costs_its_reading_and_a_bad_column_its_well() {
    let folder = Folder::new();
    let row = |t: i32| {
        let second = if t == 3 {
            "OVRFLW".into()
        } else {
            (3 * t).to_string()
        };
        format!("{t},{},{second},empty,{}\n", 2 * t + t % 2, -t)
    };
    folder.write(
        "plate.csv",
        format!("t,A1,A2,A3,B1\n{}", String::from_iter((0..12).map(row))),
    );
    let outcome = folder.run("fit plate.csv -x t -y 'A*' -m 'poly(1)' --method ls --table t.csv");
    assert!(outcome.status == Some(1) && outcome.err.contains("1 of 3 fits failed"));
    let table = folder.read("t.csv");
    assert_eq!(text_column(&table, "n"), ["12", "11", ""]);
    let warnings = text_column(&table, "warnings");
    assert!(!warnings[0].contains("stray_text") && warnings[1].contains("stray_text"));
    assert!(text_column(&table, "error")[2].contains("holds text"));

    for (y, rows) in [("A1..B1", 35), ("B1,A1", 24)] {
        let joint = folder.json(&format!(
            "fit plate.csv -x t -y {y} --group column -m 'curve(b*x, each=[b])'"
        ));
        assert_eq!(joint["n"], rows);
    }
    folder
        .run("fit plate.csv -x t -y 'C*'")
        .refused(2, "names no column");
}

#[test]
fn a_table_replaces_only_a_table() {
    let folder = Folder::new();
    let call = "fit @enzyme --table t.csv";
    folder.run(call).done();
    folder.run(call).done();
    folder.write("t.csv", "conc,rate\n1,2\n");
    folder.run(call).refused(2, "other than a table of fits");
    assert_eq!(folder.read("t.csv"), "conc,rate\n1,2\n");
}

#[test]
fn the_names_of_outputs_do_not_depend_on_the_order_of_the_rows() {
    for labels in [["a/b", "a_b"], ["a_b", "a/b"]] {
        let folder = Folder::new();
        folder.write("lines.csv", two_lines(labels));
        folder
            .run("fit lines.csv -x x -y y --by kind -m 'poly(1)' --table '{}.csv'")
            .done();
        assert_eq!(text_column(&folder.read("a_b.csv"), "group"), ["a_b"]);
    }
}

#[test]
fn unknowns_keep_their_columns_and_say_why_they_have_no_value() {
    let folder = Folder::new();
    folder.write("lines.csv", two_lines(["a", "b"]));
    folder
        .run(&format!("fit lines.csv {SLOPES} --save fit.json"))
        .done();
    folder.write(
        "u.csv",
        "id,kind,y\n007,a,9\n=1+1,b,11\ns3,a,40\ns4,b,-9\ns5,a,\ns6,c,9\n",
    );
    let found = folder.run("ask fit.json invert --at u.csv").done().out;
    assert_eq!(text_column(&found, "id")[..2], ["007", "'=1+1"]);
    let values = text_column(&found, "x");
    assert_within(values[0].parse().unwrap(), 4.0, 1e-6, "in a");
    assert_within(values[1].parse().unwrap(), 2.0, 1e-6, "in b");
    assert!(values[2..].iter().all(String::is_empty));
    let notes = text_column(&found, "note");
    for (note, word) in notes[2..].iter().zip(["above", "below", "missing", "kind"]) {
        assert!(note.contains(word), "{note}");
    }
}

#[test]
fn labels_alone_are_no_input() {
    let folder = Folder::new();
    folder.write("lines.csv", two_lines(["a", "b"]));
    folder
        .run("fit lines.csv -x kind -y y")
        .refused(1, "-x 0 --group kind");
    folder
        .run("fit lines.csv -x x -y y -m group")
        .refused(2, "--group");
    folder
        .run("fit lines.csv -x x,kind -y y -m 'rbf(on=kind)'")
        .refused(2, "group * rbf");
}

#[test]
fn each_group_has_the_measures_of_its_own_peak() {
    let folder = Folder::new();
    let mut text = String::from("x,kind,y\n");
    for (kind, height) in [("low", 1.0), ("high", 3.0)] {
        for step in 0..41 {
            let x = f64::from(step) / 4.0;
            let y = height * (-0.5 * (x - 5.0).powi(2)).exp() + 1e-6 * f64::from(step % 3 - 1);
            text += &format!("{x},{kind},{y}\n");
        }
    }
    folder.write("peaks.csv", text);
    let model = "curve(h*exp(-0.5*((x - c)/w)^2), each=[h])";
    folder
        .run(&format!(
            "fit peaks.csv -x x -y y --group kind -m '{model}' --table t.csv"
        ))
        .done();
    let areas = text_column(&folder.read("t.csv"), "peak1_area");
    let areas = Vec::from_iter(areas.iter().map(|area| area.parse::<f64>().unwrap()));
    assert_close(
        &areas,
        &[1.0, 3.0].map(|height| height * std::f64::consts::TAU.sqrt()),
        1e-4,
    );
}

#[test]
fn labels_that_are_numbers_keep_their_spellings_in_a_file_of_points() {
    let folder = Folder::new();
    folder.write("lines.csv", two_lines(["1.1", "1.10"]));
    folder
        .run(&format!("fit lines.csv {SLOPES} --save fit.json"))
        .done();
    folder.write(
        "u.csv",
        "id,kind,x,y\n1E3,1.10,2,11\n12345678901234567890,1.10,2,OVER\n7,1.10,2,16\n",
    );
    let predicted = folder.run("predict fit.json --at u.csv").done().out;
    assert_within(
        text_column(&predicted, "mean")[0].parse().unwrap(),
        11.0,
        1e-6,
        "the steeper",
    );
    let found = folder.run("ask fit.json invert --at u.csv").done().out;
    assert_eq!(
        text_column(&found, "id"),
        ["1E3", "12345678901234567890", "7"]
    );
    assert_eq!(text_column(&found, "y"), ["11", "OVER", "16"]);
}

#[test]
fn an_unknown_with_an_unseen_label_says_that_it_is_for_a_new_group() {
    let folder = Folder::new();
    folder.write("lines.csv", two_lines(["a", "b"]));
    folder
        .run("fit lines.csv -x x,kind -y y -m 'linear + group * linear' --save fit.json")
        .done();
    folder.write("u.csv", "kind,y\na,9\nA,9\n");
    let outcome = folder.run("ask fit.json invert --at u.csv").done();
    let notes = text_column(&outcome.out, "note");
    assert!(
        !notes[0].contains("new group") && notes[1].contains("no kind 'A'"),
        "{notes:?}"
    );
    assert!(outcome.err.contains("for a new group"));
}

#[test]
fn a_what_if_row_goes_to_its_own_group_of_a_batch() {
    let folder = Folder::new();
    folder.write("lines.csv", two_lines(["\"a, b\"", "c"]));
    let call = "fit lines.csv -x x -y y -m linear --group kind --by kind --add '3,\"a, b\",7' --table t.csv";
    folder.run(call).done();
    assert_eq!(text_column(&folder.read("t.csv"), "n"), ["13", "12"]);
}

#[test]
fn the_table_goes_by_the_category_that_the_model_tells_apart() {
    let folder = Folder::new();
    let lines = two_lines(["a", "b"]);
    let with_side = |(index, line): (usize, &str)| {
        format!("{},{line}\n", ["side", "l", "r"][index.min(1 + index % 2)])
    };
    folder.write(
        "lines.csv",
        String::from_iter(lines.lines().enumerate().map(with_side)),
    );
    folder
        .run("fit lines.csv -x x,side,kind -y y -m 'group(on=kind) * poly(1)' --table t.csv")
        .done();
    let table = folder.read("t.csv");
    assert_eq!(text_column(&table, "group"), ["a", "b"]);
    let levels = text_column(&table, "curve_at_mean_x");
    assert_close(
        &Vec::from_iter(levels.iter().map(|it| it.parse().unwrap())),
        &[8.0, 18.5],
        1e-3,
    );
}

#[test]
fn a_group_needs_as_many_points_as_it_has_values_of_its_own() {
    let folder = Folder::new();
    folder.write(
        "lines.csv",
        two_lines(["a", "b"]) + "3,solo,4\n3,solo,4.1\n",
    );
    folder.run(&format!("fit lines.csv {SLOPES}")).done();
    let both = "fit lines.csv -x x -y y --group kind -m 'curve(a + b*x, each=[a, b])'";
    folder
        .run(both)
        .refused(1, "kind = solo has 1 point, too few for 2 values");
}

#[test]
fn a_population_has_one_likelihood_and_warns_of_a_far_origin() {
    let folder = Folder::new();
    folder.write("herd.csv", herd(40.0, 3));
    let fit = |x: &str| {
        let model = format!("curve(a + b*({x}), vary=[a, b])");
        folder.json(&format!(
            "fit herd.csv -x day -y mass --group animal -m '{model}' --method ls"
        ))
    };
    let near = fit("x");
    assert_eq!(near["log_likelihood"], near["log_evidence"]);
    assert!(!warns(&near, "ill_conditioned") && warns(&fit("x + 2000"), "ill_conditioned"));
}

#[test]
fn treatments_that_follow_one_another_in_a_file_are_not_taken_for_a_trend_in_the_row_number() {
    let folder = Folder::new();
    let mut text = String::from("arm,gain\n");
    for (arm, level) in [("a", 0.0), ("b", 3.0)] {
        // Each arm is sorted too, which makes the whole look like one rising line.
        for rank in 0..15 {
            text += &format!("{arm},{}\n", level + 0.2 * f64::from(rank));
        }
    }
    folder.write("arms.csv", text);
    folder
        .run("fit arms.csv -x 0 -y gain --group arm --table table.csv")
        .done();
    let table = folder.read("table.csv");
    assert!(
        table.starts_with("file,group,n,curve_at_mean_x,"),
        "{table}"
    );
    let levels = csv_column(&table, "curve_at_mean_x");
    assert_within(levels[1] - levels[0], 3.0, 0.3, "the difference");
}
