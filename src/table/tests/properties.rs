use super::*;
use crate::table::notation::{Mark, number};
use crate::text::{exact, iso_time};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

const NAMES: [&str; 5] = ["time", "load", "Größe", "signal", "depth"];
const MOST_ROWS: usize = 30;
/// What means something to the reader.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\r", ",", ";", "\t", " ", "\"", "#", "%", "-", ".", ":", "1", "23", "2020", "e", "é",
    "−", "(", ")", "x", "NA", "Jan", "Total", "sep=", "\0", "T", "/", "1e308", " mm",
];
const OVERRIDES: &[(Setting, &str)] = &[
    (Setting::Header, "2"),
    (Setting::Header, "none"),
    (Setting::Units, "3"),
    (Setting::Units, "1"),
    (Setting::Skip, "2"),
    (Setting::Footer, "1"),
    (Setting::Comment, "1"),
    (Setting::Delimiter, "blanks"),
    (Setting::Block, "2"),
    (Setting::Transpose, "yes"),
];

/// A seeded run, so that a failure repeats.
fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn decimals() -> BoxedStrategy<String> {
    let written = |hundredths| exact(f64::from(hundredths) / 100.0);
    (-1_000_000..1_000_000).prop_map(written).boxed()
}

/// Cells of one kind, of which a tenth are missing, though never the first.
fn any_column() -> impl Strategy<Value = Vec<String>> {
    let counts = (0..900_u32).prop_map(|count| count.to_string());
    let times = (0..100_000).prop_map(|hours| iso_time(1e9 + 3600.0 * f64::from(hours)));
    let words = select(&["ok", "two words", "a,b", "p;q", "é"][..]).prop_map(String::from);
    let kinds = [decimals(), counts.boxed(), times.boxed(), words.boxed()];
    select(kinds.to_vec()).prop_flat_map(|cell| {
        let with_gaps = prop_oneof![9 => cell.clone(), 1 => Just(String::new())];
        (cell, vec(with_gaps, MOST_ROWS)).prop_map(|(first, rest)| [vec![first], rest].concat())
    })
}

prop_compose! {
    /// A header and its rows. One column is all numbers.
    fn any_table()(
        mut columns in vec(any_column(), 1..NAMES.len()),
        numbers in vec(decimals(), 1..MOST_ROWS),
        position: Index,
    ) -> Vec<Vec<String>> {
        let height = numbers.len();
        columns.insert(position.index(columns.len() + 1), numbers);
        let mut rows = vec![NAMES.map(String::from)[..columns.len()].to_vec()];
        for row in 0..height {
            rows.push(columns.iter().map(|column| column[row].clone()).collect());
        }
        rows
    }
}

#[derive(Clone, Debug)]
struct Style {
    delimiter: &'static str,
    decimal: &'static str,
    quotes_all: bool,
    line_end: &'static str,
    preamble: &'static str,
    footer: &'static str,
    encode: fn(&str) -> Vec<u8>,
}

const PREAMBLES: &[&str] = &[
    "",
    "Results\n\n",
    "# Run 7, bench 2\n",
    "Operator: Ann\nGain: 10\n",
];
const ENCODERS: &[fn(&str) -> Vec<u8>] = &[
    |text| text.into(),
    |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
    |text| {
        let marked = format!("\u{feff}{text}");
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
    },
];

prop_compose! {
    fn any_style()(
        delimiter in select(&[",", ", ", ";", "\t", "|", " ", "   "][..]),
        decimal in select(&[".", ","][..]),
        quotes_all in prop::bool::weighted(0.25),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        preamble in select(PREAMBLES),
        footer in select(&["", "\n\n", "\nFinished\n"][..]),
        encode in select(ENCODERS),
    ) -> Style {
        Style { delimiter, decimal, quotes_all, line_end, preamble, footer, encode }
    }
}

impl Style {
    fn write(&self, rows: &[Vec<String>]) -> Vec<u8> {
        let mut file = self.preamble.to_owned();
        for row in rows {
            let cells: Vec<String> = row.iter().map(|cell| self.cell(cell)).collect();
            file += &cells.join(self.delimiter);
            file.push('\n');
        }
        file += self.footer;
        (self.encode)(&file.replace('\n', self.line_end))
    }

    fn cell(&self, cell: &str) -> String {
        let cell = cell.replace('.', self.decimal);
        if self.quotes_all || cell.contains(&self.delimiter[..1]) {
            format!("\"{cell}\"")
        } else if cell.is_empty() && self.delimiter.starts_with(' ') {
            "NA".into()
        } else {
            cell
        }
    }
}

prop_compose! {
    /// A good file or an empty one, with pieces put in and written over it.
    fn any_damaged_file()(
        good in prop::option::of((any_style(), any_table())),
        edits in vec((any::<Index>(), 0..2_usize, select(PIECES)), 0..40),
    ) -> Vec<u8> {
        let mut file = good.map_or(Vec::new(), |(style, rows)| style.write(&rows));
        for (position, length, piece) in edits {
            let start = position.index(file.len() + 1);
            file.splice(start..file.len().min(start + length), piece.bytes());
        }
        file
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_table_in_any_style_reads_back_the_same(rows in any_table(), style in any_style()) {
        let lines: Vec<String> = rows.iter().map(|row| row.join("|")).collect();
        prop_assert_eq!(shown(&read(style.write(&rows))), lines.join(" / "));
    }

    #[test]
    fn no_bytes_cause_a_panic(
        file in any_damaged_file(),
        overrides in subsequence(OVERRIDES, 0..3),
        condition in "(load|<|=|\\(|\\)|é| or |not |'|1){0,6}",
    ) {
        if let Ok(table) = Table::from_bytes("test", &file, &options(&overrides)) {
            table.summarise_all();
            shown(&table);
            table.default_roles(None, None, &[]).ok();
            table.matching(&condition).ok();
        }
    }

    #[test]
    fn numbers_round_as_the_standard_library_rounds_them(
        cells in vec("[-+]?[0-9]{0,10}\\.?[0-9]{0,10}(|e-7|e)", 20),
    ) {
        for cell in cells {
            let value = number::plain(&cell, Mark::Point);
            prop_assert_eq!(value.map(f64::to_bits), cell.parse().ok().map(f64::to_bits));
        }
    }

    #[test]
    fn quartiles_are_those_of_the_sorted_values(
        mut values in vec(prop_oneof![-1e6..1e6, 0.0..1e-3, Just(5.0)], 1..60),
    ) {
        let quartiles = Column::numbers("x", values.clone()).summary().quartiles.unwrap();
        values.sort_by(f64::total_cmp);
        for (quartile, share) in quartiles.into_iter().zip([0.25, 0.5, 0.75]) {
            let rank = (values.len() - 1) as f64 * share;
            let below = values[rank.floor() as usize];
            let above = values[rank.ceil() as usize];
            prop_assert!((quartile - below - rank.fract() * (above - below)).abs() < 1e-9);
        }
    }
}

#[test]
fn chunks_join_up_around_flaws_and_quoted_lines() {
    for note in ["7", "\"a\n\nb\""] {
        let line = |row| {
            if row % 9000 == 8999 {
                format!("\n# aside\n{row},NA,{note}\n")
            } else {
                format!("{row},0.5,{note}\n")
            }
        };
        let file = format!("x,y,note\n{}", (0..60_000).map(line).collect::<String>());
        let table = read(&file);
        assert!(
            table.columns()[0]
                .values()
                .iter()
                .copied()
                .eq((0..60_000).map(f64::from))
        );
        assert_eq!(table.columns()[1].summary().missing, 6);
        assert_eq!(
            table.line_of(59_999) + note.lines().count() - 1,
            file.lines().count()
        );
    }
}
