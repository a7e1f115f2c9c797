//! Fits of format 1, frozen with what they predicted. Never regenerate them: every later release must open these.

use crate::harness::{Folder, assert_close, csv_column, number, repository};
use krige::Fit;

#[test]
fn frozen_fits_open_and_predict_what_they_did() {
    let folder = Folder::new();
    for name in ["dates", "formula", "uniform", "integrated"] {
        let read = |kind: &str| {
            std::fs::read_to_string(repository().join(format!("tests/saved/{name}.{kind}")))
                .unwrap()
        };
        let (saved, frozen) = (read("json"), read("csv"));
        folder.write("fit.json", &saved);
        folder.write("frozen.csv", &frozen);
        let predicted = folder.run("predict fit.json --at frozen.csv").done().out;
        for column in frozen.lines().next().unwrap().split(',').skip(1) {
            assert_close(
                &csv_column(&predicted, column),
                &csv_column(&frozen, column),
                1e-7,
            );
        }
        let report = &serde_json::from_str::<serde_json::Value>(&saved).unwrap()["report"];
        assert_close(
            &[Fit::from_json(&saved).unwrap().log_evidence()],
            &[number(&report["log_evidence"])],
            1e-7,
        );
    }
}
