use super::*;
use crate::table::Kind;
use crate::table::notation::{Mark, number, parse_time};
use crate::text::iso_time;

#[test]
fn numbers_are_read_whole_or_not_at_all() {
    let point = |cell| number::parse(cell, Mark::Point);
    let spellings = [
        ("-.125d+01", -1.25),
        ("0.4-101", 0.4e-101),
        ("−2", -2.0),
        ("1,234.5", 1234.5),
        ("1'234", 1234.0),
    ];
    for (cell, value) in
        spellings
            .into_iter()
            .chain([("(3)", -3.0), ("１２", 12.0), ("2×10^3", 2000.0)])
    {
        assert_eq!(point(cell), Some(value), "{cell}");
    }
    for cell in [
        "12abc", "1.2.3", "1,23", "10-20", "3D2", "1e", "inf", "1e999", "0x10", "--1", "1 2", "-",
        "0,123",
    ] {
        assert_eq!(point(cell), None, "{cell}");
    }
    assert_eq!(number::parse("1\u{a0}234,5", Mark::Comma), Some(1234.5));
}

#[test]
fn the_decimal_mark_is_settled_by_evidence_or_reported() {
    check(&[
        ("x;y\n0,5;1.002,5\n1;998\n", "x|y / 0.5|1002.5 / 1|998", ""),
        ("x;y\n0,5;1,234\n", "x|y / 0.5|1.234", ""),
        ("x;y\n0,5;1.234\n", "x|y / 0.5|1234", "decimal_mark"),
        ("x;y\n1;1.234\n", "x|y / 1|1.234", "decimal_mark"),
        ("x,y\n1,\"1,234\"\n", "x|y / 1|1234", "decimal_mark"),
        (
            "x;y\n1;1.5\n2;2,5\n3;3.5\n",
            "x|y / 1|1.5 / 2|2.5 / 3|3.5",
            "decimal_mark",
        ),
    ]);
}

#[test]
fn missing_values_and_strays() {
    check(&[
        (
            "x,y\n1,NA\n2,***\n3,#N/A\n4,5\n",
            "x|y / 1| / 2| / 3| / 4|5",
            "",
        ),
        (
            "x,y\n1,2\n2,#DIV/0!\n3,inf\n",
            "x|y / 1|2 / 2| / 3|",
            "stray_text",
        ),
        (
            "x,y\n1,2\n2,3\n3,4 kg\n",
            "x|y / 1|2 / 2|3 / 3|",
            "stray_text",
        ),
        ("x,y\n1,5%\n2,7.5%\n", "x|y / 1|5 / 2|7.5", ""),
        (
            "x,y\n1,12\n2,-999\n3,11\n",
            "x|y / 1|12 / 2|-999 / 3|11",
            "sentinel",
        ),
        (
            "x,y\n1,990\n2,999\n3,995\n",
            "x|y / 1|990 / 2|999 / 3|995",
            "",
        ),
    ]);
    let table = read_with(
        "x,y\n1,-999.0\n2,-9.99e2\n3,off\n4,7\n",
        &[(Setting::Missing, "-999"), (Setting::Missing, "off")],
    );
    assert_eq!(
        (shown(&table), codes(&table)),
        ("x|y / 1| / 2| / 3| / 4|7".into(), String::new())
    );
}

#[test]
fn kinds_come_from_all_rows() {
    let rows = (0..2000).map(|row| {
        if row < 400 {
            format!("{row},007,-\n")
        } else {
            format!("{row},n{row},0.5\n")
        }
    });
    let table = read(format!("i,label,late,\n{}", rows.collect::<String>()));
    let kinds: Vec<_> = table.columns().iter().map(Column::kind).collect();
    assert_eq!(kinds, [Kind::Number, Kind::Text, Kind::Number]);
    assert_eq!(
        (
            table.columns()[1].cell(0),
            table.columns()[2].summary().missing
        ),
        ("007".into(), 400)
    );
}

#[test]
fn dates_in_their_usual_spellings() {
    let day = [
        "2020-01-31",
        "2020/1/31",
        "31.01.2020",
        "1/31/2020",
        "31-Jan-20",
        "January 31st, 2020",
        "31. Januar 2020",
    ];
    let noon = [
        "2020-01-31T12:00Z",
        "2020-01-31 17:30:00+05:30",
        "1/31/2020 12:00:00 PM",
        "20200131T120000",
    ];
    let worded = [
        "Fri, 31 Jan 2020 07:00:00 EST",
        "Fri Jan 31 12:00:00 2020",
        "2020-01-31T07:00:00.000-0500",
    ];
    let month = ["2020-04", "Apr 2020", "04/2020", "2020-Q2"];
    let at_noon = "2020-01-31T12:00:00";
    for (spellings, iso) in [
        (&day[..], "2020-01-31"),
        (&noon, at_noon),
        (&worded, at_noon),
        (&month, "2020-04-01"),
    ] {
        for text in spellings {
            assert_eq!(
                parse_time(text).map(iso_time).as_deref(),
                Some(iso),
                "{text}"
            );
        }
    }
    for text in [
        "01/02/2020",
        "2020-02-30",
        "2020",
        "2020.04",
        "2020-01-31 25:00",
        "2020-01-31x",
        "1.2.3",
        "May",
    ] {
        assert_eq!(parse_time(text), None, "{text}");
    }
}

#[test]
fn day_and_month_are_settled_over_the_column() {
    check(&[
        (
            "d\n01/02/2020\n13/02/2020\n",
            "d / 2020-02-01 / 2020-02-13",
            "",
        ),
        (
            "d\n01/02/2020\n01/13/2020\n",
            "d / 2020-01-02 / 2020-01-13",
            "",
        ),
        (
            "d\n01/02/2020\n01/03/2020\n",
            "d / 2020-01-02 / 2020-01-03",
            "date_order",
        ),
        (
            "d\n01.02.2020\n01.03.2020\n",
            "d / 2020-02-01 / 2020-03-01",
            "",
        ),
        ("date\n20200131\n", "date / 2020-01-31", "date_order"),
        ("when\n45422.5\n", "when / 45422.5", "date_order"),
        ("time\n45422\n", "time / 45422", ""),
        ("date\n45422\n", "date / 45422", "date_order"),
        ("t\n23:59:59\n00:00:01\n", "t / 86399 / 86401", "clock_time"),
    ]);
}

#[test]
fn a_fraction_after_a_dates_minutes_is_of_a_minute() {
    check(&[(
        "t,y\n2020-01-31T14:30.5,1\n2020-01-31T14:31.25,2\n",
        "t|y / 2020-01-31T14:30:30|1 / 2020-01-31T14:31:15|2",
        "clock_time",
    )]);
}
