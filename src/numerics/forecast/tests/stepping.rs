//! The x that a forecast goes on to.

use super::series;
use crate::numerics::data::{Data, InputKind};
use crate::numerics::forecast::{Horizon, Reach};
use crate::numerics::math::random::low_discrepancy;
use crate::text::{DAY, iso_time};
use jiff::{civil::DateTime, tz::TimeZone};
use std::sync::Arc;

fn time(text: &str) -> f64 {
    let civil: DateTime = text.parse().unwrap();
    TimeZone::UTC.to_timestamp(civil).unwrap().as_second() as f64
}

fn at_times(times: &[f64]) -> Arc<Data> {
    series(times, vec![0.0; times.len()], InputKind::Time)
}

fn dated(dates: &str) -> Arc<Data> {
    at_times(&Vec::from_iter(dates.split(' ').map(time)))
}

fn numbered(xs: &[f64]) -> Arc<Data> {
    series(xs, vec![0.0; xs.len()], InputKind::Real)
}

fn next(data: &Data, rows: f64) -> Vec<f64> {
    let horizon = Horizon::of(data, Reach::Rows(rows)).unwrap();
    horizon.positions(data)
}

#[test]
fn dates_go_on_by_the_calendar() {
    #[rustfmt::skip]
    let cases = [
        ("2019-09-01 2019-10-01 2019-10-01 2019-12-01 2020-01-01", "2020-02-01 2020-03-01", "monthly"),
        ("2019-07-01 2019-08-01 2019-09-01", "2019-10-01 2019-11-01", "monthly"),
        ("2019-11-15 2019-12-15 2020-01-15", "2020-02-15 2020-03-15", "monthly"),
        ("2019-11-30 2019-12-31 2020-01-31", "2020-02-29 2020-03-31", "monthly"),
        ("2019-11-30 2019-12-30 2020-01-30", "2020-02-29 2020-03-30", "monthly"),
        ("2019-11-16 2019-12-16T12:00 2020-01-16T12:00", "2020-02-15T12:00:00 2020-03-16T12:00:00", "monthly"),
        ("2020-01-31 2020-02-28 2020-03-31 2020-04-30 2020-05-29", "2020-06-30 2020-07-31", "monthly"),
        ("2019-03-31 2019-06-30 2019-09-30", "2019-12-31 2020-03-31", "quarterly"),
        ("2017-01-01 2018-01-01 2019-01-01", "2020-01-01 2021-01-01", "yearly"),
        ("1940-07-01 1950-07-01 1960-07-01", "1970-07-01 1980-07-01", "every 10 years"),
        ("2019-07-10 2019-08-09 2019-09-08", "2019-10-08 2019-11-07", "every 30d"),
        ("2020-02-05 2020-02-12 2020-02-26", "2020-03-04 2020-03-11", "weekly"),
        ("2020-02-22 2020-02-23 2020-02-27 2020-02-28", "2020-02-29 2020-03-01", "daily"),
        ("2020-02-20 2020-02-21 2020-02-24 2020-02-26 2020-02-27", "2020-02-28 2020-03-02", "daily on weekdays"),
        ("2020-02-26 2020-02-27 2020-02-28", "2020-02-29 2020-03-01", "daily"),
        ("2020-02-28T22:00 2020-02-28T23:00", "2020-02-29 2020-02-29T01:00:00", "hourly"),
    ];
    for (dates, wanted, name) in cases {
        let data = dated(dates);
        let horizon = Horizon::of(&data, Reach::Rows(2.0)).unwrap();
        let got = Vec::from_iter(horizon.positions(&data).into_iter().map(iso_time));
        assert_eq!(got.join(" "), wanted, "{dates}");
        assert_eq!(horizon.cadence.name(), name, "{dates}");
    }
}

#[test]
fn a_length_of_time_is_counted_in_the_datas_steps() {
    let monthly = dated("2019-12-31 2020-01-31 2020-02-29");
    let daily = dated("2019-12-29 2019-12-30 2019-12-31");
    let weekdays = dated("2020-02-20 2020-02-21 2020-02-24");
    let cases = [
        (&monthly, Reach::Months(24.0), 24, "2 years ahead, monthly"),
        (&monthly, Reach::Months(1.0), 1, "1 month ahead, monthly"),
        (&monthly, Reach::Share(2.0), 6, "6 months ahead, monthly"),
        (&daily, Reach::Months(12.0), 366, "1 year ahead, daily"),
        (
            &weekdays,
            Reach::Seconds(14.0 * DAY),
            10,
            "14 days ahead, daily on weekdays",
        ),
    ];
    for (data, reach, steps, description) in cases {
        let horizon = Horizon::of(data, reach).unwrap();
        assert_eq!(horizon.steps, steps, "{reach:?}");
        assert_eq!(horizon.description(), description);
    }
}

#[test]
fn numbers_that_are_named_as_years_have_the_calendars_words() {
    let xs = Vec::from_iter((0..30).map(|month| 1949.0 + f64::from(month) / 12.0));
    let mut data = Data::clone(&numbered(&xs));
    assert!(Horizon::of(&data, Reach::Months(24.0)).is_err());
    data.inputs[0].name = "Year".into();
    let horizon = Horizon::of(&data, Reach::Months(24.0)).unwrap();
    assert_eq!(horizon.steps, 24);
    assert_eq!(horizon.description(), "2 years ahead, monthly");
}

#[test]
fn a_dilution_series_goes_on_in_its_ratio_despite_a_blank() {
    let doses = numbered(&[0.0, 1.0, 10.0, 100.0, 1000.0]);
    assert_eq!(next(&doses, 1.0), [10_000.0]);
    assert_eq!(Horizon::of(&doses, Reach::Share(1.0)).unwrap().steps, 5);
}

#[test]
fn numbers_go_on_at_their_step_or_their_ratio() {
    assert_eq!(
        next(&numbered(&[-0.5, -0.4, -0.2, -0.1]), 4.0),
        [0.0, 0.1, 0.2, 0.3]
    );
    assert_eq!(
        next(&numbered(&[1.0, 2.0, 4.0, 8.0, 16.0]), 2.0),
        [32.0, 64.0]
    );
    assert_eq!(next(&numbered(&[1998.0, 1999.0, 2000.0]), 1.0), [2001.0]);

    let uneven = numbered(&[0.0, 0.3, 1.3, 2.8, 3.4, 6.0]);
    let horizon = Horizon::of(&uneven, Reach::Span(3.0)).unwrap();
    assert_eq!(horizon.description(), "3 rows ahead, in steps of about 1");
}

#[test]
fn rounding_and_jitter_do_not_drift() {
    let months = (0..120).filter(|month| !(40..70).contains(month));
    let year = |month: i32| (100.0 * (1990.0 + f64::from(month) / 12.0)).round() / 100.0;
    let years = numbered(&Vec::from_iter(months.map(year)));
    assert_eq!(next(&years, 120.0)[119], 2009.92);

    let logged = |row: usize| 60.0 * row as f64 + (4.0 * low_discrepancy(row, 0)).floor();
    let times = Vec::from_iter((0..200).map(logged));
    assert_eq!(next(&at_times(&times), 1000.0)[999], times[199] + 60_000.0);
}

#[test]
fn a_reach_that_makes_no_sense_is_refused() {
    let monthly = dated("2019-12-01 2020-01-01 2020-02-01");
    let plain = numbered(&[1.0, 2.0, 3.0]);
    let doubling = numbered(&[1.0, 2.0, 4.0, 8.0]);
    let constant = numbered(&[1.0, 1.0]);
    let cases = [
        (&monthly, Reach::Seconds(DAY), "less than one step"),
        (&monthly, Reach::Span(2.0), "needs a unit"),
        (&monthly, Reach::Rows(200_000.0), "9999"),
        (&monthly, Reach::Months(1e30), "9999"),
        (&monthly, Reach::Seconds(1e300), "9999"),
        (&plain, Reach::Months(24.0), "plain numbers"),
        (&plain, Reach::Rows(1e12), "at most 1,000,000"),
        (&doubling, Reach::Rows(2000.0), "largest number"),
        (&constant, Reach::Rows(1.0), "no step"),
    ];
    for (data, reach, words) in cases {
        let error = Horizon::of(data, reach).unwrap_err().to_string();
        assert!(error.contains(words), "{reach:?}: {error}");
    }
}

#[test]
fn the_usual_distance_is_round_and_a_small_part_of_the_data() {
    let every = |step: f64, rows: u32| Vec::from_iter((0..rows).map(|row| step * f64::from(row)));
    let cases = [
        (at_times(&every(DAY, 1000)), "196 days ahead"),
        (at_times(&every(DAY, 2000)), "1 year ahead"),
        (at_times(&every(3600.0, 300)), "2 days ahead"),
        (numbered(&every(1.0 / 12.0, 144)), "24 rows ahead"),
        (numbered(&every(1.0, 309)), "60 rows ahead"),
        (numbered(&every(1.0, 2)), "1 row ahead"),
    ];
    for (data, distance) in cases {
        assert_eq!(Horizon::usual(&data).unwrap().distance(), distance);
    }
}
