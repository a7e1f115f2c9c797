//! The Data screen, on a table with categories, gaps and a wild value.

use super::Session;
use super::screens::tour;
use crate::plot::{Figure, Shape, to_image};
use crate::study::Settings;
use crate::tui::launch::Launch;
use std::path::Path;

/// Within each kind the weight rises exactly with the length, but the longer kind is the lighter.
fn fish() -> String {
    let mut text = String::from("kind,length,depth,pond,weight\n");
    for row in 0..60 {
        let (kind, length, weight) = match row % 3 {
            0 => ("pike", 100 + row, 20 + row),
            _ => ("carp", 10 + row, 200 + row),
        };
        let depth = match row {
            41 => "5000".into(),
            _ if row % 10 == 4 => String::new(),
            _ => (f64::from(row * 7 % 23) * 0.1).to_string(),
        };
        let pond = ["east", "west"][row as usize % 2];
        text += &format!("{kind},{length},{depth},{pond},{weight}\n");
    }
    text
}

fn open(text: &str, x: &str, y: &str) -> Session {
    open_in(tempfile::tempdir().unwrap().path(), text, x, y)
}

fn open_in(folder: &Path, text: &str, x: &str, y: &str) -> Session {
    let path = folder.join("table.csv");
    std::fs::write(&path, text).unwrap();
    let settings = Settings {
        x: Some(vec![x.into()]),
        y: Some(y.into()),
        ..Settings::for_source(path.to_str().unwrap())
    };
    let mut session = Session::launch(Launch {
        settings,
        ..Launch::default()
    });
    session.settle();
    session
}

fn open_fish() -> Session {
    open(&fish(), "length", "weight")
}

fn figure(session: &Session) -> Figure {
    session.app.context().figure.clone().unwrap()
}

#[test]
fn every_view() {
    let steps = [
        ("data_boxes", "↑"),
        ("data_groups", "g ↓"),
        ("data_wide_rows", "Tab ↓"),
        ("data_histogram", "Tab"),
        ("data_counts", "↓ ↓"),
        ("data_pairs", "Tab ↑ ↑"),
        ("data_oddities", "Tab"),
    ];
    tour(&mut open_fish(), &steps);
}

#[test]
fn a_filter_filters_the_rows_the_figures_and_the_plots() {
    let mut session = open_fish();
    session.shows("min 11").shows("carp 67%").shows("-0.");
    session.press("f").enter("kind == pike");
    session.shows("min 100").shows("pike 100%").shows("+1.00");
    assert!(figure(&session).ranges()[0].0 > 90.0);
    assert!(!session.press("Tab").screen().contains("carp"));
    session
        .press("s s")
        .shows("20 of 60 rows")
        .shows("length is 157");
    session
        .press("J")
        .enter("2")
        .shows("the filter hides row 2");
    session.press("Esc i").shows("20 rows, 5 columns");
}

#[test]
fn a_filter_that_matches_nothing_says_what_there_is() {
    let mut session = open_fish();
    session.press("f").enter("kind == Pike");
    session.shows("'carp'").shows("'pike'");
    session.enter("length > 999").shows("157");
    assert_eq!(session.settings().condition, None);
}

#[test]
fn a_row_with_a_gap_is_not_called_dropped_until_there_is_a_fit() {
    let mut session = open(&fish(), "depth", "weight");
    let screen = session.shows("10%").screen();
    assert!(
        !screen.contains('×') && !screen.contains("warning"),
        "{screen}"
    );
    session.press("3 !").shows("6 rows left out");
}

#[test]
fn the_group_is_a_role_and_keeps_its_marks_under_a_filter() {
    let mut session = open_fish();
    session.press("g").shows("this column is x or y");
    session.press("↑ g ↓").shows("∘ carp  ▴ pike");
    assert_eq!(session.settings().group.as_deref(), Some("kind"));
    session.press("f").enter("kind == pike").shows("▴ pike");
    assert_eq!(session.press("u u").settings().group, None);
}

#[test]
fn a_file_opens_on_its_likely_group() {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    std::fs::write(&file, fish()).unwrap();
    let mut session = Session::open(file.path().to_str().unwrap());
    assert_eq!(
        session.shows("g kind").settings().group.as_deref(),
        Some("kind")
    );
}

#[test]
fn a_histogram_counts_every_value_in_its_window() {
    let counted = |session: &Session| {
        let mut total = 0.0;
        for layer in figure(session).layers {
            if let Shape::Blocks(_, blocks) = layer.shape {
                total += blocks
                    .iter()
                    .map(|[low, high]| high[1] - low[1])
                    .sum::<f64>();
            }
        }
        total
    };
    let mut session = open_fish();
    assert_eq!(counted(session.press("↑ g ↓ Tab Tab")), 60.0);
    assert_eq!(
        counted(
            session
                .press(":")
                .enter("zoom typed range data")
                .enter("90..200")
        ),
        20.0
    );
    session.shows("40 not in sight");
}

#[test]
fn zooming_in_leads_away_from_a_wild_value() {
    let mut session = open_fish();
    let whole = figure(session.press("↓")).ranges()[0];
    let (from, to) = figure(session.press("z z z z z z")).ranges()[0];
    assert!(from < 0.0 && (2.2..500.0).contains(&to), "{from} to {to}");
    assert_eq!(figure(session.press("0")).ranges()[0], whole);
}

#[test]
fn a_pair_becomes_the_roles_and_an_oddity_leads_to_its_row() {
    let mut session = open_fish();
    session
        .press("Tab Tab Tab ← ← Enter")
        .shows("depth ~ length");
    session.press("#").shows("depth ~ row");
    session.press("Shift-Tab Enter d").shows("line 43");
    assert_eq!(session.settings().excluded, [43].into());
}

#[test]
fn finding_goes_both_ways_and_round_the_ends() {
    let mut session = open_fish();
    session.press("/").enter("pike").shows("line 2 ");
    session.press("n").shows("line 5 ");
    session.press("N N").shows("line 59 ");
}

#[test]
fn the_first_column_stays_and_cells_lose_their_binary_noise() {
    let names = String::from_iter((0..30).map(|column| format!(",c{column}")));
    let row = |name: &str, cell: &str| format!("{name}{}\n", format!(",{cell}").repeat(30));
    let rows = [
        row("first", "34.523399999999995"),
        row("second", "2459000.12345"),
    ];
    let mut session = open(&format!("name{names}\n{}", rows.concat()), "c0", "c29");
    session.press("Tab").press(&"→ ".repeat(30));
    session
        .shows("second")
        .shows("c29")
        .shows("34.5234 ")
        .shows("2459000.12345");
    session.terminal.backend_mut().resize(44, 24);
    session.press("i").shows("more →");
}

#[test]
fn a_crowd_is_shaded_by_its_density() {
    let row = |row: u32| format!("{},{}\n", (row % 211).pow(2), (row % 199).pow(2));
    let text = String::from_iter((0..20_000).map(row));
    open(&format!("a,b\n{text}"), "a", "b")
        .shows("█")
        .shows("▒")
        .shows("░");
}

#[test]
fn every_kind_of_plot_can_be_written_to_a_file() {
    let mut session = open_fish();
    for (keys, label) in [
        ("↑ g ↓", "pike"),
        ("↓ ↓", "east"),
        ("Tab Tab", "east (30)"),
        ("↓", "carp"),
    ] {
        let svg = to_image(&figure(session.press(keys)).into(), Path::new("plot.svg"))
            .unwrap()
            .bytes;
        assert!(String::from_utf8(svg).unwrap().contains(label), "{label}");
    }
}

#[test]
fn oddities_are_those_of_the_rows_that_are_left() {
    // 150 is usual for a carp, and wild for a pike.
    let row = |row: usize| match row {
        41 => "41,carp,9000\n".into(),
        60 => "60,pike,150\n".into(),
        _ if row.is_multiple_of(2) => format!("{row},pike,{}\n", 10.0 + 0.1 * row as f64),
        _ => format!("{row},carp,{}\n", 100 + row),
    };
    let rows = String::from_iter((0..100).map(row));
    let mut session = open(&format!("time,kind,mass\n{rows}"), "time", "mass");
    session.shows("Oddities 1").press("Shift-Tab Enter d");
    assert!(!session.screen().contains("Oddities"));
    session.press("f").enter("kind == pike").shows("Oddities 1");
    session.press("Tab Tab Tab Enter").shows("line 62, mass");
}

#[test]
fn exclusions_last_only_while_the_table_is_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let text = "a,b,c,d\np,1,2,4\nq,2,5,3\nr,3,7,9\ns,4,8,1\n";
    let mut session = open_in(folder.path(), text, "b", "c");
    session.press("=").enter("half = b/2").press("Tab ↓ d");
    session.press("T").enter("encoding").enter("windows-1252");
    assert!(session.settings().read.encoding.is_some());
    assert_eq!(session.settings().excluded, [3].into());
    session
        .press(":")
        .enter("transpose")
        .shows("1 computed column and the exclusion of 1 row");
    assert!(session.settings().excluded.is_empty());
    assert_eq!(session.press("u").settings().excluded, [3].into());
    session
        .press(":")
        .enter("another block")
        .shows("only one table");

    let blocks = "a,b\n1,2\n2,5\n3,4\n4,9\n5,8\n6,7\n7,9\n\nu,v,w\n1,2,3\n4,5,7\n7,9,9\n";
    let mut session = open_in(folder.path(), blocks, "a", "b");
    session
        .press("Tab d :")
        .enter("another block")
        .press("↓ Enter")
        .shows("the exclusion of 1 row");
    assert_eq!(session.settings().read.block, Some(2));
}

#[test]
fn a_window_says_how_many_points_it_hides() {
    let mut session = open_fish();
    session
        .press(":")
        .enter("zoom typed range data")
        .enter("90..200")
        .shows("40 of 60 not in sight");
    assert_eq!(
        figure(
            session
                .press("↑ :")
                .enter("zoom typed range data")
                .enter("0..100")
        )
        .title,
        "40 of 60 not in sight"
    );
    assert_eq!(figure(session.press("0")).title, "");
}

#[test]
fn an_outlier_is_a_speck_beyond_the_whisker() {
    let row = |row: usize| {
        format!(
            "{},{}\n",
            ["a", "b"][row % 2],
            if row == 0 { 60 } else { row % 23 }
        )
    };
    let rows = String::from_iter((0..60).map(row));
    let screen = open(&format!("k,y\n{rows}"), "0", "y")
        .press("↑ ↑")
        .screen();
    let line = screen.lines().find(|line| line.contains("a┤")).unwrap();
    assert!(
        line.contains("■┃■") && line.trim_end_matches(['"', ' ']).ends_with("  ·"),
        "{line}"
    );
}

#[test]
fn times_are_binned_by_the_calendar_and_a_flat_spread_gives_way_to_that_of_y() {
    let first = jiff::civil::date(2021, 1, 1);
    let days = first.series(jiff::Span::new().days(1)).take(730);
    let rows = String::from_iter(days.map(|day| format!("{day},{}\n", day.day())));
    let mut session = open(&format!("when,level\n{rows}"), "when", "level");
    session.terminal.backend_mut().resize(200, 55);
    session
        .shows("bins of 1 ")
        .press("Tab Tab")
        .shows("bins of 1 month");
    let Shape::Blocks(_, blocks) = &figure(&session).layers[0].shape else {
        panic!("there are no bars");
    };
    let heights = Vec::from_iter(blocks.iter().map(|[_, top]| top[1]));
    assert_eq!(heights[..4], [31.0, 28.0, 31.0, 30.0]);
}

#[test]
fn a_wide_table_lists_its_closest_pairs_without_its_row_names() {
    let names = String::from_iter(('a'..='z').map(|letter| format!(",{letter}{letter}")));
    let row = |row: i64| {
        let cell = |column: i64| (row * row * (column + 3) + row.pow(3) * column * column) % 101;
        let cells = String::from_iter((1..25).map(|column| format!(",{}", cell(column))));
        format!("{row},{}{cells},{}\n", 3 * row + row % 2, -cell(24))
    };
    let rows = String::from_iter((1..60).map(row));
    let mut session = open(&format!("rownames{names}\n{rows}"), "aa", "bb");
    let screen = session
        .press("Tab Tab Tab ↑")
        .shows("-1.00 yy, zz")
        .screen();
    assert!(!screen.contains("rownames"), "{screen}");
    session
        .press("}")
        .shows("yy and zz: correlation -1.00")
        .shows(" -1  ·");
}

#[test]
fn the_measures_of_labels_are_named() {
    let mut session = open_fish();
    session
        .press("↑")
        .shows("ε0.98")
        .shows("adjusted correlation ratio ε 0.98");
    session
        .press("Tab Tab Tab ←")
        .shows("adjusted Cramér's V 0.00");
}
