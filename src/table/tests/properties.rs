use super::*;
use crate::table::number::{self, Mark};
use crate::text;

/// A seeded generator (SplitMix64), so that a failure repeats.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

fn random_table(dice: &mut Dice) -> Vec<Vec<String>> {
    let mut kinds: Vec<_> = (0..2 + dice.below(4)).map(|_| dice.below(4)).collect();
    let numeric = dice.below(kinds.len());
    kinds[numeric] = 0;
    let mut rows = vec![
        ["time", "load", "Größe", "signal", "depth"][..kinds.len()]
            .iter()
            .map(|name| name.to_string())
            .collect(),
    ];
    for row in 0..1 + dice.below(30) {
        let cell = |(column, kind): (usize, &usize)| match kind {
            _ if row > 0 && column != numeric && dice.below(10) == 0 => String::new(),
            0 => text::exact((dice.below(2_000_000) as f64 - 1e6) / 100.0),
            1 => dice.below(900).to_string(),
            2 => text::iso_time(1e9 + 3600.0 * dice.below(100_000) as f64),
            _ => dice.pick(&["ok", "two words", "a,b", "p;q", "é"]).into(),
        };
        rows.push(kinds.iter().enumerate().map(cell).collect());
    }
    rows
}

fn in_random_dialect(rows: &[Vec<String>], dice: &mut Dice) -> Vec<u8> {
    let delimiter = dice.pick(&[",", ", ", ";", "\t", "|", " ", "   "]);
    let (line_end, mark, quotes_all) = (
        dice.pick(&["\n", "\r\n", "\r"]),
        dice.pick(&[".", ","]),
        dice.below(4) == 0,
    );
    let written = |cell: &String| match cell.replace('.', mark) {
        cell if quotes_all || cell.contains(&delimiter[..1]) => format!("\"{cell}\""),
        cell if cell.is_empty() && delimiter.starts_with(' ') => "NA".into(),
        cell => cell,
    };
    let lines = rows
        .iter()
        .map(|row| row.iter().map(written).collect::<Vec<_>>().join(delimiter) + "\n");
    let preamble = dice.pick(&[
        "",
        "",
        "Results\n\n",
        "# Run 7, bench 2\n",
        "Operator: Ann\nGain: 10\n",
    ]);
    let footer = dice.pick(&["", "", "\n\n", "\nFinished\n"]);
    let file = format!("{preamble}{}{footer}", lines.collect::<String>()).replace('\n', line_end);
    match dice.below(4) {
        0 => format!("\u{feff}{file}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        1 => encoding_rs::WINDOWS_1252.encode(&file).0.into(),
        _ => file.into(),
    }
}

#[test]
fn any_table_in_any_dialect_reads_back_the_same() {
    for seed in 0..1500 {
        let dice = &mut Dice(seed);
        let rows = random_table(dice);
        let file = in_random_dialect(&rows, dice);
        let expected = rows
            .iter()
            .map(|row| row.join("|"))
            .collect::<Vec<_>>()
            .join(" / ");
        assert_eq!(
            shown(&read(&file)),
            expected,
            "seed {seed}: {:?}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn numbers_round_as_the_standard_library_rounds_them() {
    let dice = &mut Dice(0);
    for _ in 0..20_000 {
        let mut cell: String = (0..1 + dice.below(20))
            .map(|_| dice.below(10).to_string())
            .collect();
        cell.insert_str(dice.below(cell.len() + 1), dice.pick(&[".", ".", ""]));
        let cell = format!(
            "{}{cell}{}",
            dice.pick(&["", "-", "+"]),
            dice.pick(&["", "", "e-7", "e"])
        );
        assert_eq!(
            number::plain(&cell, Mark::Point).map(f64::to_bits),
            cell.parse().ok().map(f64::to_bits),
            "{cell}"
        );
    }
}

#[test]
fn no_bytes_cause_a_panic() {
    let pieces: Vec<_> =
        "\n~\n~\r~,~;~\t~ ~\"~#~%~-~.~:~1~23~2020~e~é~−~(~)~x~NA~Jan~Total~sep=~\0~T~/~1e308~ mm"
            .split('~')
            .collect();
    let flags = [
        ("header", "2"),
        ("header", "none"),
        ("units", "3"),
        ("units", "1"),
        ("skip", "2"),
        ("footer", "1"),
        ("comment", "1"),
    ];
    for seed in 0..3000 {
        let dice = &mut Dice(seed);
        let mut file = if seed % 2 == 0 {
            in_random_dialect(&random_table(dice), dice)
        } else {
            Vec::new()
        };
        for _ in 0..dice.below(40) {
            let at = dice.below(file.len() + 1);
            file.splice(
                at..file.len().min(at + dice.below(2)),
                dice.pick(&pieces).bytes(),
            );
        }
        let flags: Vec<_> = flags.into_iter().filter(|_| dice.below(12) == 0).collect();
        if let Ok(table) = Table::from_bytes("test", &file, &options(&flags)) {
            table.summarise_all();
            shown(&table);
            table.default_roles(None, None, &[]).ok();
            table
                .matching(
                    &(0..6)
                        .map(|_| dice.pick(&["load", "<", "=", "(", "é", " or ", "'", "1"]))
                        .collect::<String>(),
                )
                .ok();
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
