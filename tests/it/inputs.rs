//! Several inputs: their effects, the best setting and where to measure next; and made-up data.

use crate::harness::{Folder, assert_within, csv_column, each, number, warns};

/// y = 3a − 4(b − 0.3)² + 2(c − ½)(d − ½), with e idle. Its terms have the variances 3/4, 0.302 and 1/36.
fn process() -> Folder {
    let folder = Folder::new();
    let row = |index: u32| {
        let [a, b, c, d, e] =
            [2.0, 3.0, 5.0, 7.0, 11.0].map(|prime: f64| (prime.sqrt() * f64::from(index)).fract());
        let y = 3.0 * a - 4.0 * (b - 0.3).powi(2) + 2.0 * (c - 0.5) * (d - 0.5);
        format!(
            "{a},{b},{c},{d},{e},{}\n",
            y + 0.02 * f64::from(index * index).sin()
        )
    };
    folder.write(
        "process.csv",
        String::from("a,b,c,d,e,y\n") + &String::from_iter((1..=300).map(row)),
    );
    folder
        .run("fit process.csv -x a,b,c,d,e -y y -m poly(2) --method ls --save fit.json")
        .done();
    folder
}

#[test]
fn effects_and_interactions_are_sobols() {
    let report = process().json("fit fit.json");
    let totals = [0.75, 0.302, 1.0 / 36.0, 1.0 / 36.0, 0.0];
    let sum: f64 = totals.iter().sum();
    for (found, total) in each(&report["effects"], "share").into_iter().zip(totals) {
        assert_within(found, total / sum, 0.15 * total / sum + 0.002, "a share");
    }
    assert_eq!(
        report["interactions"][0]["inputs"],
        serde_json::json!(["c", "d"])
    );
    let shares = each(&report["interactions"], "share");
    assert_within(shares[0], totals[2] / sum, 0.007, "the interaction");
    assert!(shares[1] < 1e-3);
}

#[test]
fn the_best_setting_is_found_over_all_inputs() {
    let folder = process();
    let best = folder.json("ask fit.json best");
    let values = each(&best["answers"], "value");
    assert!(values[0] > 0.99 && (values[2] - 0.5) * (values[3] - 0.5) > 0.24);
    assert_within(values[1], 0.3, 0.01, "b");
    assert_within(values[5], 3.5, 0.05, "y");
    assert!(warns(&best, "extrapolation"));
    let lowest = each(
        &folder.json("ask fit.json best --goal min")["answers"],
        "value",
    );
    assert_within(lowest[5], -2.46, 0.07, "the lowest y");
    folder
        .run("ask fit.json best --goal explore")
        .refused(2, "max or min");
}

#[test]
fn a_batch_fills_one_gap_after_another() {
    let folder = Folder::new();
    folder.write("gaps.csv", "x,y\n0,0\n10,1\n16,0\n20,1\n");
    folder.run("fit gaps.csv -x x -y y -m 'mean(0) + matern32(length=3, sd=1) + noise(0.1)' --save fit.json").done();
    let found = folder.json("ask fit.json next --count 4");
    assert_eq!(
        found["answers"],
        folder.json("ask fit.json next")["answers"]
    );
    let batch = found["batch"].as_array().unwrap();
    let places = Vec::from_iter(batch.iter().map(|it| number(&it["answers"][0]["value"])));
    assert_within(places[0], 5.0, 0.05, "the widest gap");
    assert_within(places[1], 13.0, 0.2, "the next gap");
    // One reading with noise σ takes an sd of s to s σ / √(s² + σ²).
    let sd = number(&batch[0]["sd_f"]);
    assert_within(
        number(&found["expected_gain"]),
        sd - sd * 0.1 / sd.hypot(0.1),
        1e-6,
        "the gain",
    );
    folder
        .run("ask fit.json next --count 0")
        .refused(2, "from 1 to");
}

#[test]
fn simulated_readings_scatter_about_the_truth_as_the_model_says() {
    let call = "simulate -m 'curve(sin(x)) + noise(0.2)' --grid 0:9:2000";
    let made = Folder::new().run(call).done().out;
    let [x, truth, y] = ["x", "truth", "y"].map(|name| csv_column(&made, name));
    assert!(
        x.iter()
            .zip(&truth)
            .all(|(x, truth)| (x.sin() - truth).abs() < 1e-9)
    );
    let squares: f64 = y
        .iter()
        .zip(&truth)
        .map(|(y, truth)| (y - truth).powi(2))
        .sum();
    assert_within((squares / 2000.0).sqrt(), 0.2, 0.01, "the noise");
    assert_eq!(Folder::new().run(call).done().out, made);
}
