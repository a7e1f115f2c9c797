//! Counts, successes, limits and errors in x, from files as people write them.

use crate::harness::{Folder, assert_close, each, number, warns};

fn with_rows(header: &str, cell: impl Fn(usize) -> String) -> Folder {
    let folder = Folder::new();
    let rows: String = (1..=24).map(|x| format!("{x},{}\n", cell(x))).collect();
    folder.write("rows.csv", format!("{header}\n{rows}"));
    folder
}

fn successes(x: usize) -> usize {
    (x * 7 / 8 + x * x % 5).saturating_sub(4).min(20)
}

/// The saved fit predicts as the fresh one does, and is fitted again to the same evidence from its rows or its table.
fn assert_survives_saving(folder: &Folder, flags: &str) {
    let evidence =
        number(&folder.json(&format!("fit rows.csv {flags} --save fit.json"))["log_evidence"]);
    let saved = krige::Fit::from_json(&folder.read("fit.json")).unwrap();
    assert_close(&[saved.log_evidence()], &[evidence], 1e-6);
    for again in [
        "fit fit.json".into(),
        format!("fit fit.json --whole-table {flags}"),
    ] {
        assert_close(
            &[number(&folder.json(&again)["log_evidence"])],
            &[evidence],
            1e-3,
        );
    }
}

#[test]
fn an_impossible_count_is_named_by_its_line() {
    for (cell, model, reason) in [
        (
            "10,-1",
            "poisson",
            "'k' is -1 on line 8: a count cannot be negative",
        ),
        (
            "10,2.5",
            "rbf + negbin",
            "'k' is 2.5 on line 8: a count is a whole number",
        ),
        (
            "10,11",
            "linear + binomial(of=n)",
            "'k' is 11 on line 8: that is more than its 10 trials",
        ),
        ("9.5,1", "linear + binomial(of=n)", "'n' is 9.5 on line 8"),
        ("10,2", "linear + binomial", "use binomial(of=n)"),
    ] {
        let folder = with_rows("x,n,k", |x| {
            if x == 7 {
                cell.into()
            } else {
                format!("10,{}", x % 2)
            }
        });
        folder
            .run(&format!("fit rows.csv -x x -y k -m '{model}'"))
            .refused(1, reason);
    }
}

#[test]
fn what_counts_cannot_take_is_refused() {
    let folder = with_rows("x,n,k,j", |x| {
        format!("10,{},{}", if x == 7 { "<5" } else { "3" }, x % 4)
    });
    for (call, reason) in [
        ("fit rows.csv -x x -y k -m poisson", "cannot take limits"),
        (
            "fit rows.csv -x x -y k -m 'linear + binomial(of=n)'",
            "cannot take limits",
        ),
        (
            "fit rows.csv -x x -y j -m poisson --log-y",
            "a logarithm of y",
        ),
        (
            "compare rows.csv -x x -y j -m 'linear + binomial(of=n)' -m 'linear + poisson'",
            "shares of trials",
        ),
    ] {
        folder.run(call).refused(2, reason);
    }
}

#[test]
fn a_curve_that_runs_up_to_certainty_stays_there_and_says_so() {
    let folder = with_rows("x,n,k", |x| {
        format!("20,{}", (x + x % 3).saturating_sub(4).min(20))
    });
    let report = folder.json("fit rows.csv -y k -m 'curve(a + b*x, a~0.1, b~0.03) + binomial(of=n)' --where 'x > 4' --save fit.json");
    assert!(warns(&report, "at_bound"), "{}", report["warnings"]);
    assert!(folder.predict("fit.json --grid 24:24:1")[0] > 0.95);
    folder.json(
        "fit rows.csv -y k -m 'curve(1/(1 + exp(-(x - m)/s))) + binomial(of=n)' --save far.json",
    );
    assert!(folder.predict("far.json --grid 500:500:1")[0] > 0.999);
}

#[test]
fn successes_and_their_printed_shares_give_one_fit() {
    let folder = with_rows("x,total,k,share", |x| {
        format!("21,{},{:.2}", successes(x), successes(x) as f64 / 21.0)
    });
    let fit = |y: &str| {
        folder.json(&format!(
            "fit rows.csv -x x -y {y} -m 'mean(a + b*x) + binomial(of=total)'"
        ))
    };
    assert_eq!(fit("k")["parameters"], fit("share")["parameters"]);
    assert_survives_saving(&folder, "-x x -y k -m 'binomial(of=total)'");
    // Only shares of 0 are left, and one of 1 that is no single success.
    let ends = with_rows("x,total,y", |x| format!("20,{}", [0.0, 1.0, 0.35][x % 3]));
    let level =
        ends.json("fit rows.csv -y y --where 'y != 0.35' -m 'mean(a) + binomial(of=total)'");
    assert!(each(&level["parameters"], "value")[0].abs() < 1e-3);
    let offered = folder.json("fit rows.csv -x x -y share -m linear")["warnings"].to_string();
    assert!(offered.contains("use binomial(of=total)"), "{offered}");
}

#[test]
fn two_words_are_outcomes() {
    let slope = |[low, high]: [&str; 2]| {
        let folder = with_rows("x,y", |x| {
            if x + x % 3 * 4 > 16 { high } else { low }.into()
        });
        assert_survives_saving(&folder, "-x x -y y -m 'mean(a + b*x)'");
        each(
            &folder.json("fit rows.csv -x x -y y -m 'mean(a + b*x) + binomial'")["parameters"],
            "value",
        )[1]
    };
    let rising = slope(["0", "1"]);
    assert!(rising > 0.1);
    for words in [
        ["no", "Yes"],
        ["FALSE", "TRUE"],
        ["alive", "dead"],
        ["zilch", "yes"],
    ] {
        assert_close(&[slope(words)], &[rising], 1e-6);
    }
}

#[test]
fn limits_count_as_rows_however_they_are_written() {
    let evidence = |limit: &str| {
        let reading = |x: usize| x as f64 / 4.0 + (x * x % 7) as f64 / 5.0;
        let folder = with_rows("x,y", |x| {
            if reading(x) < 2.5 {
                limit.into()
            } else {
                reading(x).to_string()
            }
        });
        let report = folder.json("fit rows.csv -m 'mean(a + b*x)'");
        assert!(report["n"] == 24 && warns(&report, "limits") && !warns(&report, "rows_dropped"));
        assert_survives_saving(&folder, "-m rbf --log-y");
        folder
            .run("fit rows.csv -m 'linear + student'")
            .refused(2, "cannot take limits");
        number(&report["log_evidence"])
    };
    assert_close(
        &["< 2.5", "≤2.5", "<=2.50"].map(evidence),
        &[evidence("<2.5"); 3],
        1e-12,
    );
}

#[test]
fn errors_in_x_are_saved_with_the_fit() {
    let folder = with_rows("x,sx,y", |x| {
        format!(
            "0.{},{}",
            x % 4 + 2,
            (x as f64 / 3.0).sin() + (x * x % 7) as f64 / 20.0
        )
    });
    assert_survives_saving(&folder, "--xerr sx -m rbf");
    assert_survives_saving(&folder, "--xerr sx -m 'curve(a*sin(x/b) + c)'");
    folder
        .run("search rows.csv --xerr sx")
        .refused(2, "errors in x");
}

#[test]
fn a_comparison_of_counts_with_densities_says_so() {
    let folder = Folder::new();
    let mixed = |other: &str| {
        warns(
            &folder.json(&format!(
                "compare @photons -m 'linear + poisson' -m '{other}'"
            )),
            "mixed_likelihoods",
        )
    };
    assert!(mixed("linear"));
    assert!(!mixed("linear + negbin"));
}

#[test]
fn the_dose_that_kills_half_is_asked_of_the_chance() {
    let folder = Folder::new();
    let report = folder.json("fit @larvae --save fit.json");
    let ld50 = report["parameters"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "mean.ld50")
        .unwrap();
    let answer = &folder.json("ask fit.json invert 0.5")["answers"][0];
    for field in ["value", "lower", "upper"] {
        assert_close(&[number(&answer[field])], &[number(&ld50[field])], 0.01);
    }
}
