//! A file's statistics, against pandas and against a plain sort.

use crate::harness::{Folder, Random, assert_close, fields, number, xy_table};

#[test]
fn describe_matches_pandas() {
    let income = &Folder::new().json("describe @engel")["columns"][0];
    assert_close(
        &fields(income, &["mean", "sd", "correlation"]),
        &[982.47304399, 519.2308786, 0.91124341814],
        1e-9,
    );
    let quartiles: Vec<f64> = income["quartiles"]
        .as_array()
        .unwrap()
        .iter()
        .map(number)
        .collect();
    assert_close(
        &quartiles,
        &[638.87578844, 883.98491676, 1163.9866721],
        1e-9,
    );
    assert_eq!(
        income["histogram"],
        serde_json::json!([105, 89, 22, 12, 5, 1, 0, 0, 0, 1])
    );
}

#[test]
fn quartiles_match_a_sort_with_ties_gaps_and_outliers() {
    let folder = Folder::new();
    let mut random = Random(3);
    for rows in [1, 2, 3, 4, 5, 6, 7, 500, 5001] {
        let wild = |row: usize, value: f64| if row == 5 { 1e12 } else { value };
        let mut values: Vec<f64> = (0..rows)
            .map(|row| wild(row + rows % 2 * 9, (30.0 * random.normal()).round()))
            .collect();
        folder.write(
            "values.csv",
            xy_table(values.iter().map(|&value| (1.0, value))) + "1,NA\n",
        );
        values.sort_by(f64::total_cmp);
        let at = |rank: f64| {
            let below = values[rank as usize];
            let above = values[rank.ceil() as usize];
            below + rank.fract() * (above - below)
        };
        let wanted = [0.25, 0.5, 0.75].map(|share| at(share * (rows - 1) as f64));
        assert_eq!(
            folder.json("describe values.csv")["columns"][1]["quartiles"],
            serde_json::json!(wanted)
        );
    }
}
