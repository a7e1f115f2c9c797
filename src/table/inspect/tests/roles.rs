use super::{counting, cycling, normal, table};
use crate::table::{Column, Given, Inputs, Table};

const ROWS: usize = 60;

/// As `y ± error ~ x + x | group`.
fn suggested_with(table: &Table, given: &Given) -> String {
    let rows: Vec<usize> = (0..table.rows()).collect();
    let Some(suggestion) = table.suggest(&rows, given) else {
        return "none".into();
    };
    let name = |&index: &usize| table.columns()[index].name();
    let names = |columns: &[usize]| Vec::from_iter(columns.iter().map(name));
    let x = match &suggestion.x {
        Inputs::Columns(columns) if columns.is_empty() => "row".into(),
        Inputs::Columns(columns) => names(columns).join(" + "),
        Inputs::Date(parts) => format!("date({})", names(parts).join(", ")),
    };
    let optional = |mark, index: Option<usize>| {
        index.map_or(String::new(), |index| format!(" {mark} {}", name(&index)))
    };
    let yerr = optional('±', suggestion.yerr);
    let group = optional('|', suggestion.group);
    format!("{}{yerr} ~ {x}{group}", name(&suggestion.y))
}

fn suggested(columns: impl IntoIterator<Item = Column>) -> String {
    suggested_with(&table(columns), &Given::default())
}

/// Positive, and unrelated to any column of another name.
fn noise(name: &str) -> Column {
    let seed = name
        .bytes()
        .fold(0_u64, |seed, byte| seed.rotate_left(7) ^ u64::from(byte));
    Column::numbers(name, normal(ROWS, seed).iter().map(|z| 10.0 + z))
}

fn by_row(name: &str, value: impl Fn(f64) -> f64) -> Column {
    Column::numbers(name, counting(ROWS).into_iter().map(value))
}

fn following(name: &str, leader: &Column) -> Column {
    let own = noise(name);
    let pairs = leader.values().iter().zip(own.values());
    Column::numbers(name, pairs.map(|(leader, own)| 3.0 * leader + own))
}

#[test]
fn what_is_no_measurement_is_never_y() {
    let lasts = [
        by_row("sample_id", |row| (row * 37.0) % 61.0),
        by_row("Year", |row| 2001.0 + (row * 7.0) % 3.0),
        by_row("ok", |row| f64::from(row % 7.0 < 3.0)),
        by_row("qc_flag", |row| (row * 5.0) % 4.0),
        by_row("gain", |_| 2.5),
        noise("BattV_Min"),
        noise("level_sd"),
        by_row("note", |row| if row < 5.0 { row * row } else { f64::NAN }),
    ];
    for last in lasts {
        let name = last.name().to_owned();
        let found = suggested([by_row("t", |row| row / 2.0), noise("level"), last]);
        assert!(
            found.starts_with("level ") && found.contains("~ t"),
            "{name}: {found}"
        );
    }
}

#[test]
fn an_error_column_gives_error_bars_to_its_own_value() {
    for name in [
        "flux_err",
        "fluxerr",
        "e_flux",
        "sdFlux",
        "Std. Error",
        "sigma (Jy)",
    ] {
        let columns = [noise("phase"), noise("flux"), noise(name), noise("airmass")];
        assert!(
            suggested(columns).starts_with(&format!("flux ± {name} ~")),
            "{name}"
        );
    }
    assert_eq!(suggested(["x", "dx", "y", "dy"].map(noise)), "y ± dy ~ x");
    assert_eq!(
        suggested(["dose", "mean", "sd", "se"].map(noise)),
        "mean ± se ~ dose"
    );
    assert_eq!(suggested(["x", "x_err", "y"].map(noise)), "y ~ x");
    assert_eq!(suggested(["step", "error"].map(noise)), "error ~ step");
}

#[test]
fn a_log_has_one_time_axis() {
    let seconds = counting(ROWS).into_iter().map(|row| 1.6e9 + 60.0 * row);
    let mut columns = vec![by_row("RECORD", |row| row), Column::times("stamp", seconds)];
    columns.extend(["air", "soil", "wind", "rain", "battery"].map(noise));
    assert_eq!(suggested(columns), "air ~ stamp");
    let swept = [by_row("nm", |row| 400.0 + row), noise("a"), noise("b")];
    assert_eq!(suggested(swept), "b ~ nm");
    let traces = ["CH1", "CH2"].map(|name| by_row(name, |row| (row / 5.0).sin()));
    assert_eq!(suggested(traces), "CH2 ~ row");
}

#[test]
fn a_date_in_parts_is_one_input() {
    let year = |name| by_row(name, |row| 1990.0 + (row / 12.0).floor());
    let month = |name| by_row(name, |row| 1.0 + row % 12.0);
    let named = [
        month("Month"),
        by_row("Day", |_| 15.0),
        year("Year"),
        noise("flow"),
    ];
    assert_eq!(suggested(named), "flow ~ date(Year, Month, Day)");
    let bare = [year("column_1"), month("column_2"), noise("column_3")];
    assert_eq!(suggested(bare), "column_3 ~ date(column_1, column_2)");
    let decimal = by_row("column_3", |row| 1990.04 + row / 12.0);
    let both = [
        year("column_1"),
        month("column_2"),
        decimal,
        noise("column_4"),
    ];
    assert_eq!(suggested(both), "column_4 ~ column_3");
}

#[test]
fn a_survey_gets_its_best_predictor_and_the_group_that_matters() {
    let wing = noise("wing");
    let lift = following("lift", &wing);
    let kind = |value: &f64| if *value > 10.0 { "large" } else { "small" };
    let build = Column::text("build", wing.values().iter().map(kind));
    let observer = cycling("observer", &["a", "b", "c"], ROWS);
    let survey = table([observer, build, noise("beak"), wing, noise("tail"), lift]);
    assert_eq!(
        suggested_with(&survey, &Given::default()),
        "lift ~ wing | build"
    );
    let given = Given {
        y: Some(3),
        ..Given::default()
    };
    assert_eq!(suggested_with(&survey, &given), "wing ~ lift | build");
}

#[test]
fn several_series_share_their_time() {
    let columns = [
        noise("height"),
        by_row("week", |row| row % 10.0),
        by_row("subject", |row| (row / 10.0).floor()),
        Column::text("diet", [["a"; 30], ["b"; 30]].concat()),
    ];
    assert_eq!(suggested(columns), "height ~ week | diet");
}

#[test]
fn a_table_made_for_regression_keeps_every_input() {
    assert_eq!(suggested(["a", "b", "c", "d"].map(noise)), "d ~ a + b + c");
    assert_eq!(suggested(["y", "x1", "x2"].map(noise)), "y ~ x1 + x2");
    assert_eq!(suggested(["x", "y", "z"].map(noise)), "z ~ x + y");
    assert_eq!(
        suggested(["zinc", "lat", "lon"].map(noise)),
        "zinc ~ lon + lat"
    );
}

#[test]
fn nothing_is_suggested_where_nothing_was_measured() {
    assert_eq!(suggested([cycling("a", &["p", "q"], ROWS)]), "none");
    assert_eq!(
        suggested([noise("dose"), by_row("lane", |row| 1.0 + row % 2.0)]),
        "none"
    );
    assert_eq!(suggested([noise("level")]), "level ~ row");
}

#[test]
fn a_yes_or_no_beside_one_measurement_is_its_outcome() {
    assert_eq!(
        suggested([noise("dose"), by_row("died", |row| row % 2.0)]),
        "died ~ dose"
    );
}

#[test]
fn what_was_made_from_y_is_neither_its_input_nor_its_group() {
    let wage = |row: f64| (row * 7.0) % 11.0 / 4.0;
    let columns = [
        noise("tenure"),
        Column::numbers("wage", counting(ROWS).into_iter().map(wage)),
        Column::numbers(
            "lwage",
            counting(ROWS)
                .into_iter()
                .map(wage)
                .map(|wage| if wage > 0.0 { wage.ln() } else { 0.0 }),
        ),
        Column::text(
            "wage_band",
            counting(ROWS)
                .into_iter()
                .map(|row| if wage(row) > 1.0 { "high" } else { "low" }),
        ),
    ];
    assert_eq!(suggested(columns), "wage ~ tenure");
}

#[test]
fn the_ends_of_an_interval_are_no_result() {
    let columns = ["sprouted", "start", "end"].map(noise);
    assert!(suggested(columns).starts_with("sprouted ~"));
}

#[test]
fn a_word_for_what_was_counted_does_not_make_an_identifier() {
    for name in [
        "yield_per_plot",
        "eggs by tree",
        "price_index",
        "valid_votes",
    ] {
        let counts = by_row(name, |row| (row * 37.0) % 61.0);
        assert_eq!(suggested([noise("rain"), counts]), format!("{name} ~ rain"));
    }
}

#[test]
fn a_sigma_that_dwarfs_its_neighbour_is_a_measurement() {
    let stress = by_row("sigma", |row| 200.0 + (row * 37.0) % 61.0);
    let columns = [by_row("time", |row| 10.0 * row), noise("strain"), stress];
    assert_eq!(suggested(columns), "sigma ~ time");
}

#[test]
fn the_mean_of_a_row_is_its_result() {
    let parts = ["spring", "summer", "autumn", "winter"].map(noise);
    let sum = |row: f64| {
        parts
            .iter()
            .map(|part| part.values()[row as usize])
            .sum::<f64>()
    };
    let mut columns = vec![by_row("year", |row| 1950.0 + row)];
    columns.extend(parts.clone());
    columns.push(by_row("annual", |row| sum(row) / 4.0));
    assert_eq!(suggested(columns), "annual ~ year");
}

#[test]
fn a_log_by_dates_by_days_or_along_x_leads_with_its_main_channel() {
    let stamps = Column::times("at", counting(ROWS).into_iter().map(|row| 60.0 * row));
    assert_eq!(
        suggested([stamps, noise("flow"), noise("stage")]),
        "flow ~ at"
    );
    let channels = ["smog", "sun", "wind", "heat"].map(noise);
    let month = by_row("month", |row| 5.0 + (row / 12.0).floor());
    let days = [month, by_row("day", |row| 1.0 + row % 12.0)];
    assert!(suggested([&channels[..], &days].concat()).starts_with("smog ~"));
    let axis = [by_row("X value", |row| row * row)];
    assert_eq!(suggested([&axis[..], &channels].concat()), "smog ~ X value");
}

#[test]
fn neither_a_wave_of_a_survey_nor_an_echo_of_y_is_its_input() {
    let area = noise("area");
    let price = following("price", &area);
    let change = Column::numbers("change", price.values().iter().map(|price| 99.0 - price));
    let street = cycling("street", &["a", "b"], ROWS);
    let wave = table([street, noise("yard"), change, area, price]);
    let rows = Vec::from_iter((0..4 * ROWS).map(|row| row % ROWS));
    let mut columns = wave.with_rows(&rows).columns().to_vec();
    let years = (0..rows.len()).map(|row| (2001 + row / ROWS) as f64);
    columns.push(Column::numbers("year", years));
    assert!(suggested(columns).starts_with("price ~ area"));
}
