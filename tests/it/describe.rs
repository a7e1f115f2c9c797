//! A file's statistics, against pandas and against a plain sort.

use crate::harness::{Folder, Random, assert_close, fields, number, warns, xy_table};
use serde_json::json;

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
        json!([105, 89, 22, 12, 5, 1, 0, 0, 0, 1])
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
            json!(wanted)
        );
    }
}

/// Two ponds, with one wild depth on line 9, and the year last.
fn ponds() -> Folder {
    let mut random = Random(5);
    let mut text = String::from("pond,depth,length,mass,year\n");
    for row in 0..60 {
        let pond = if row % 3 == 0 { "north" } else { "south" };
        let depth = if row == 7 {
            900.0
        } else {
            2.0 + random.uniform()
        };
        let length = 30.0 + 5.0 * random.normal();
        let mass = 10.0 * length + 9.0 * random.normal();
        text += &format!("{pond},{depth},{length},{mass},{}\n", 2011 + row % 2);
    }
    let folder = Folder::new();
    folder.write("ponds.csv", text);
    folder
}

#[test]
fn categories_oddities_and_roles_are_of_the_chosen_rows() {
    let folder = ponds();
    let all = folder.json("describe ponds.csv");
    assert_eq!(all["columns"][0]["distinct"], 2);
    assert_eq!(
        all["columns"][0]["top"][0],
        json!({"value": "south", "count": 40})
    );
    assert_eq!(all["oddities"][0]["column"], "depth");
    assert_eq!(all["oddities"][0]["line"], 9);
    assert_eq!(all["y"], "year");
    let flags = ["-x", "length", "-y", "mass", "--group", "pond"];
    assert_eq!(
        all["suggested"],
        json!({"x": ["length"], "y": "mass", "yerr": null, "group": "pond", "flags": flags})
    );

    let north = folder.json("describe ponds.csv --where pond=north");
    assert_eq!(north["columns"][0]["distinct"], 1);
    assert_eq!(north["oddities"], json!([]));
    assert!(north["suggested"]["group"].is_null());
}

#[test]
fn the_page_fits_80_columns() {
    let folder = ponds();
    let page = folder.run("describe ponds.csv").done().out;
    for part in [
        "south 67%, north 33%",
        "length and mass",
        "line 9, depth: 900",
        "-x length -y mass",
    ] {
        assert!(page.contains(part), "{part} is not in\n{page}");
    }
    let long = "a long name that goes on and on ".repeat(2);
    let row = |i| format!("2021-03-0{i}T10:00:0{i},-{i}.2345678e-12,{long}{}\n", i % 3);
    folder.write(
        "wide.csv",
        format!(
            "when,{long}1,{long}2\n{}",
            String::from_iter((1..9).map(row))
        ),
    );
    for call in ["describe ponds.csv", "describe wide.csv", "describe @co2"] {
        let page = folder.run(call).done().out;
        let mut lines = page.lines().filter(|line| !line.contains("-y "));
        assert!(lines.all(|line| line.chars().count() <= 80), "{page}");
    }
}

#[test]
fn a_files_blocks_are_listed() {
    let folder = Folder::new();
    let block = |number: usize| format!("t,u{number}\n0,1\n1,2\n\n");
    folder.write("runs.csv", String::from_iter((1..=10).map(block)));
    let page = folder.run("describe runs.csv --block 2").done().out;
    for part in ["block 2 of 10", "  8: lines 29–31, 't,u8'\n  and 2 more"] {
        assert!(page.contains(part), "{part} is not in\n{page}");
    }
    assert_eq!(
        folder.json("describe runs.csv")["reading"]["blocks"][9],
        json!({"first_line": 37, "last_line": 39, "begins": "'t,u10'"})
    );
    assert!(!folder.run("describe @engel").done().out.contains("Blocks"));
}

#[test]
fn a_command_keeps_its_default_columns_and_names_the_better_ones() {
    let folder = ponds();
    assert_eq!(folder.json("fit ponds.csv -m linear")["y"], "year");
    let said = folder.run("fit ponds.csv -m linear").done().err;
    assert!(said.contains("use -x length -y mass"), "{said}");
    let named = folder.json("fit ponds.csv -m linear -x depth -y year");
    assert!(!warns(&named, "columns_guessed"));
}

#[test]
fn the_suggested_flags_are_those_that_fit_takes() {
    let folder = Folder::new();
    let row = |i: usize| {
        format!(
            "{},{},{},0.{}\n",
            1999 + i / 12,
            1 + i % 12,
            i * i % 17,
            1 + i % 9
        )
    };
    folder.write(
        "flow.csv",
        format!(
            "Year (UTC),Month,flow,flow_sd\n{}",
            String::from_iter((0..30).map(row))
        ),
    );
    let described = folder.json("describe flow.csv");
    let flags = described["suggested"]["flags"].as_array().unwrap().iter();
    let mut call = folder.command("fit flow.csv -m linear --json");
    let output = call.args(flags.map(|flag| flag.as_str().unwrap())).output();
    let fit: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert_eq!(fit["x"], json!(["date"]));
    assert_eq!(fit["y"], "flow");
    assert!(fit["chi2"].is_number());
}

#[test]
fn labels_are_associated_with_numbers_and_with_labels() {
    let folder = Folder::new();
    let row = |i: usize| {
        let [soil, crop] = [["clay", "rye"], ["sand", "oat"]][i % 2];
        format!("{soil},{crop},{}\n", 10 * (i % 2) + i % 3)
    };
    let rows = String::from_iter((0..30).map(row));
    folder.write("fields.csv", format!("soil,crop,yield\n{rows}"));
    let page = folder.run("describe fields.csv").done().out;
    // SS within is 20 on 28 degrees of freedom, and SS total is 770 on 29.
    for part in [
        "0.99\n",
        "0.99 soil and yield (correlation ratio)",
        "V1.00 soil and crop",
    ] {
        assert!(page.contains(part), "{part} is not in\n{page}");
    }
}

#[test]
fn a_doubtful_choice_of_rows_is_warned_of() {
    let folder = ponds();
    let none = folder.json("describe ponds.csv --where pond=east");
    assert_eq!(none["rows"], 0);
    let said = none["warnings"][0]["message"].as_str().unwrap();
    assert!(said.contains("'pond' holds 'south'"), "{said}");
    let idle = folder.json("describe ponds.csv --exclude 900");
    assert!(warns(&idle, "nothing_excluded"));
}
