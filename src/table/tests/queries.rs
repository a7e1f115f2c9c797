use super::*;

const LOG: &str = "id,date,site,T (°C),limit,serial\n\
    1,2020-01-01,a,10,15,7\n2,2020-02-01,B,20,15,7\n\
    3,2020-03-01,a,,15,7\n4,2020-04-01,c d,40,15,7\n";

#[test]
fn columns_are_found_by_name_or_number() {
    let table = read(LOG);
    assert_eq!(
        ["site", "SITE", "t", "2"].map(|name| table.find(name).unwrap()),
        [2, 2, 3, 1]
    );
    assert!(
        table
            .find("sight")
            .unwrap_err()
            .to_string()
            .contains("Its columns are 'id', 'date'")
    );
    assert!(
        table
            .find("limt")
            .unwrap_err()
            .to_string()
            .contains("Did you mean 'limit'?")
    );
    assert!(read("T (C),T (F)\n1,2\n").find("T").is_err());
}

#[test]
fn default_columns() {
    let roles =
        |file: &str, reserved: &[usize]| read(file).default_roles(None, None, reserved).unwrap();
    assert_eq!(roles(LOG, &[]), (vec![1], 3));
    assert_eq!(roles("a,b,c\n1,2,3\n", &[]), (vec![0, 1], 2));
    assert_eq!(roles("x,y,err\n1,2,3\n", &[2]), (vec![0], 1));
    assert_eq!(roles("y\n1\n", &[]), (vec![], 0));
    assert_eq!(roles(",x,y\n0,5,2\n1,3,3\n", &[]), (vec![1], 2));
    assert_eq!(
        roles("id,who,a,t,y\n1,p,5,0,2\n2,q,3,5,1\n", &[]),
        (vec![3], 4)
    );
    assert!(
        read("a,b\nfoo,bar\n")
            .default_roles(None, None, &[])
            .is_err()
    );
}

#[test]
fn conditions_choose_rows() {
    let table = read(LOG);
    for (condition, ids) in [
        ("T > 15", "24"),
        ("not T (°C) > 15", "1"),
        ("10 < T <= 20", "2"),
        ("T < limit or id = 3", "13"),
        ("site = a and (date >= 2020-02 || id == 4)", "3"),
        ("\"site\" != 'c d'", "123"),
        ("date < 2020-02-01 12:00", "12"),
    ] {
        let passes = table.matching(condition).unwrap();
        assert_eq!(
            "1234"
                .chars()
                .zip(passes)
                .filter(|row| row.1)
                .map(|row| row.0)
                .collect::<String>(),
            ids,
            "{condition}"
        );
    }
    for wrong in [
        "",
        "T",
        "T >",
        "T > warm",
        "(T > 1",
        "temp > 1",
        "1 < 2",
        "date > limit",
        "site = 'a",
        &"(".repeat(9999),
    ] {
        assert_eq!(
            table.matching(wrong).unwrap_err().kind(),
            crate::ErrorKind::Usage,
            "{wrong}"
        );
    }
}

#[test]
fn rows_are_grouped_sorted_and_searched() {
    let table = read(LOG);
    assert_eq!(
        table.groups(2),
        [
            ("a".into(), vec![0, 2]),
            ("B".into(), vec![1]),
            ("c d".into(), vec![3])
        ]
    );
    assert_eq!(table.sorted_rows(3, true), [3, 1, 0, 2]);
    assert_eq!(table.sorted_rows(2, false), [0, 2, 1, 3]);
    assert_eq!(
        [
            table.find_cell("b", &[2, 3, 0, 1]),
            table.find_cell("zz", &[0, 1, 2, 3])
        ],
        [Some((1, 2)), None]
    );
}

#[test]
fn statistics_hold_at_any_scale() {
    let table = read(
        "a,tiny,far,same\n1,4e-200,1700000001,0.1\n2,3e-200,1700000002,0.1\n\
         3,2e-200,1700000003,0.1\n4,1e-200,1700000004,0.1\n",
    );
    table.summarise_all();
    let [a, tiny, far, same] = table.columns() else {
        panic!()
    };
    assert_eq!(
        (a.summary().mean, a.summary().quartiles),
        (Some(2.5), Some([1.75, 2.5, 3.25]))
    );
    assert_eq!(a.summary().histogram, [1, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
    for (column, scale) in [(a, 1.0), (tiny, 1e-200), (far, 1.0)] {
        assert!((column.summary().sd.unwrap() / scale - (5.0f64 / 3.0).sqrt()).abs() < 1e-14);
    }
    assert_eq!(
        (same.summary().mean, same.summary().sd, a.correlation(same)),
        (Some(0.1), Some(0.0), None)
    );
    assert!((far.correlation(tiny).unwrap() + 1.0).abs() < 1e-14);
}

#[test]
fn an_accent_matches_however_it_is_encoded() {
    let table = read("re\u{301}gion,y\nSu\u{308}d,1\nSüd,2\n");
    assert_eq!(table.groups(0), [("Süd".into(), vec![0, 1])]);
    for condition in ["région = Süd", "re\u{301}gion = Su\u{308}d"] {
        assert_eq!(table.matching(condition).unwrap(), [true, true]);
    }
}

#[test]
fn cells_cannot_steer_the_terminal() {
    let table = read("x,\u{1b}[2Jn\n1,\u{1b}[31mred\n");
    assert_eq!(shown(&table), "x|?[2Jn / 1|?[31mred");
}

#[test]
fn correlation_leaves_out_incomplete_pairs() {
    let a = Column::numbers("a", [1.0, 2.0, 3.0, 90.0, f64::NAN]);
    let b = Column::numbers("b", [1.0, 3.0, 2.0, f64::NAN, -70.0]);
    assert_eq!(a.correlation(&b), Some(0.5));
}

#[test]
fn columns_are_taken_as_they_are_given() {
    let columns = [
        Column::times("when", [0.0, f64::NAN]),
        Column::numbers("T (K)", [-999.0, 2.0]),
        Column::text("label", ["1.10", "NA"]),
    ];
    let table = Table::from_columns("made", columns).unwrap();
    assert_eq!(
        shown(&table),
        "when|T (K)|label / 1970-01-01|-999|1.10 / |2|NA"
    );
    assert_eq!(table.columns()[1].unit(), Some("K"));
    assert_eq!(codes(&table), "");
}

#[test]
fn columns_that_make_no_table_are_refused() {
    let column = |name, values: &[f64]| Column::numbers(name, values.to_vec());
    for (columns, message) in [
        (vec![], "there are no columns"),
        (vec![column("x", &[])], "there are no rows"),
        (vec![column(" ", &[1.0])], "column 1 has no name"),
        (vec![column("x", &[1.0]); 2], "two columns are called 'x'"),
        (
            vec![column("x", &[f64::INFINITY])],
            "'x' is infinite in row 1",
        ),
        (
            vec![column("x", &[1.0]), column("y", &[1.0, 2.0])],
            "'y' has 2 rows, but 'x' has 1 row",
        ),
    ] {
        let error = Table::from_columns("made", columns).unwrap_err();
        assert_eq!(error.to_string(), format!("made: {message}"));
    }
}
