//! Least squares against the certified values of the Statistical Reference Datasets (<https://www.itl.nist.gov/div898/strd/>).
//!
//! The rows and the certified values are from the US National Institute of Standards and Technology, and as a work of
//! the US government are free of copyright. These are the small sets; `benches/nist.py` runs them all.

use crate::harness::{Folder, assert_close, each, fields, xy_table};
use serde_json::Value;

/// The relative error that leaves so many correct digits.
fn digits(count: i32) -> f64 {
    10_f64.powi(-count)
}

fn least_squares(table: &str, flags: &str) -> Value {
    let folder = Folder::new();
    folder.write("set.csv", table);
    folder.json(&format!("fit set.csv --method ls {flags}"))
}

fn pairs(x: &[f64], y: &[f64]) -> String {
    assert_eq!(x.len(), y.len());
    xy_table(x.iter().copied().zip(y.iter().copied()))
}

/// Longley (1967): six nearly collinear inputs.
#[test]
fn longley_has_twelve_digits() {
    let table = "\
y,x1,x2,x3,x4,x5,x6
60323,83.0,234289,2356,1590,107608,1947
61122,88.5,259426,2325,1456,108632,1948
60171,88.2,258054,3682,1616,109773,1949
61187,89.5,284599,3351,1650,110929,1950
63221,96.2,328975,2099,3099,112075,1951
63639,98.1,346999,1932,3594,113270,1952
64989,99.0,365385,1870,3547,115094,1953
63761,100.0,363112,3578,3350,116219,1954
66019,101.2,397469,2904,3048,117388,1955
67857,104.6,419180,2822,2857,118734,1956
68169,108.4,442769,2936,2798,120445,1957
66513,110.8,444546,4681,2637,121950,1958
68655,112.6,482704,3813,2552,123366,1959
69564,114.2,502601,3931,2514,125368,1960
69331,115.7,518173,4806,2572,127852,1961
70551,116.9,554894,4007,2827,130081,1962
";
    let values = [
        -3482258.63459582,
        15.0618722713733,
        -0.035819179292591,
        -2.02022980381683,
        -1.03322686717359,
        -0.0511041056535807,
        1829.15146461355,
    ];
    let sds = [
        890420.383607373,
        84.9149257747669,
        0.0334910077722432,
        0.488399681651699,
        0.214274163161675,
        0.22607320006937,
        455.478499142212,
    ];
    let fit = least_squares(table, "-x x1,x2,x3,x4,x5,x6 -y y -m 'poly(1)'");
    assert_close(&each(&fit["coefficients"], "value"), &values, digits(12));
    assert_close(&each(&fit["coefficients"], "sd"), &sds, digits(10));
    let statistics = fields(&fit, &["residual_sd", "r_squared"]);
    assert_close(
        &statistics,
        &[304.854073561965, 0.995479004577296],
        digits(12),
    );
}

/// Wampler (1970): quintics at x = 0, …, 20. Sets 3 to 5 add ever more of a pattern that is orthogonal to every quintic.
#[test]
fn wampler_has_nine_digits_and_seven_on_the_fifth_set() {
    const PATTERN: [i64; 21] = [
        759, -2048, 2048, -2048, 2523, -2048, 2048, -2048, 1838, -2048, 2048, -2048, 1838, -2048,
        2048, -2048, 2523, -2048, 2048, -2048, 759,
    ];
    let quintic = |x: i64| (0..6).map(|power| x.pow(power)).sum::<i64>();
    for (multiple, wanted) in [(0, 9), (1, 9), (100, 9), (10_000, 7)] {
        let row = |x: i64| {
            (
                x as f64,
                (quintic(x) + multiple * PATTERN[x as usize]) as f64,
            )
        };
        let fit = least_squares(&xy_table((0..21).map(row)), "-m 'poly(5)'");
        assert_close(
            &each(&fit["coefficients"], "value"),
            &[1.0; 6],
            digits(wanted),
        );
    }

    // The second set has the weights 10⁻ᵏ, and five decimals, which are exact.
    let scaled = |x: i64| {
        (0..6)
            .map(|power| x.pow(power) * 10_i64.pow(5 - power))
            .sum::<i64>()
    };
    let rows = (0..21).map(|x| (x as f64, scaled(x) as f64 / 1e5));
    let fit = least_squares(&xy_table(rows), "-m 'poly(5)'");
    let weights = [1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5];
    assert_close(&each(&fit["coefficients"], "value"), &weights, digits(12));
}

#[test]
fn a_line_through_the_origin_has_twelve_digits() {
    let no_int1 = xy_table((60..=70).map(f64::from).map(|x| (x, x + 70.0)));
    let fit = least_squares(&no_int1, "-m 'mean(0) + linear(origin=0)'");
    let slope = fields(&fit["coefficients"][0], &["value", "sd"]);
    assert_close(&slope, &[2.07438016528926, 0.0165289256198347], digits(12));
}

/// A nonlinear set, whose parameters are b1, b2, ….
struct Nonlinear {
    formula: &'static str,
    x: &'static [f64],
    y: &'static [f64],
    /// The far one, then the near one.
    starts: [&'static str; 2],
    certified: &'static [f64],
}

impl Nonlinear {
    fn has_six_digits_from_both_starts(&self) {
        for start in self.starts {
            let flags = format!("-m 'mean({}, {start})'", self.formula);
            let fit = least_squares(&pairs(self.x, self.y), &flags);
            let values = each(&fit["parameters"], "value");
            assert_close(&values[..self.certified.len()], self.certified, digits(6));
        }
    }
}

#[test]
fn misra1a() {
    let set = Nonlinear {
        formula: "b1*(1 - exp(-b2*x))",
        x: &[
            77.6, 114.9, 141.1, 190.8, 239.9, 289.0, 332.8, 378.4, 434.8, 477.3, 536.8, 593.1,
            689.1, 760.0,
        ],
        y: &[
            10.07, 14.73, 17.94, 23.93, 29.61, 35.18, 40.02, 44.82, 50.76, 55.05, 61.01, 66.4,
            75.47, 81.78,
        ],
        starts: ["b1~500, b2~0.0001", "b1~250, b2~0.0005"],
        certified: &[238.94212918, 5.5015643181e-4],
    };
    set.has_six_digits_from_both_starts();
}

#[test]
fn box_bod() {
    let set = Nonlinear {
        formula: "b1*(1 - exp(-b2*x))",
        x: &[1.0, 2.0, 3.0, 5.0, 7.0, 10.0],
        y: &[109.0, 149.0, 149.0, 191.0, 213.0, 224.0],
        starts: ["b1~1, b2~1", "b1~100, b2~0.75"],
        certified: &[213.80940889, 0.54723748542],
    };
    set.has_six_digits_from_both_starts();
}

#[test]
fn rat42() {
    let set = Nonlinear {
        formula: "b1/(1 + exp(b2 - b3*x))",
        x: &[9.0, 14.0, 21.0, 28.0, 42.0, 57.0, 63.0, 70.0, 79.0],
        y: &[8.93, 10.8, 18.59, 22.33, 39.35, 56.11, 61.73, 64.62, 67.08],
        starts: ["b1~100, b2~1, b3~0.1", "b1~75, b2~2.5, b3~0.07"],
        certified: &[72.462237576, 2.6180768402, 0.067359200066],
    };
    set.has_six_digits_from_both_starts();
}

#[test]
fn mgh09() {
    let set = Nonlinear {
        formula: "b1*(x^2 + x*b2)/(x^2 + x*b3 + b4)",
        x: &[
            4.0, 2.0, 1.0, 0.5, 0.25, 0.167, 0.125, 0.1, 0.0833, 0.0714, 0.0625,
        ],
        y: &[
            0.1957, 0.1947, 0.1735, 0.16, 0.0844, 0.0627, 0.0456, 0.0342, 0.0323, 0.0235, 0.0246,
        ],
        starts: [
            "b1~25, b2~39, b3~41.5, b4~39",
            "b1~0.25, b2~0.39, b3~0.415, b4~0.39",
        ],
        certified: &[0.19280693458, 0.19128232873, 0.12305650693, 0.13606233068],
    };
    set.has_six_digits_from_both_starts();
}

#[test]
fn mgh10() {
    let set = Nonlinear {
        formula: "b1*exp(b2/(x + b3))",
        x: &[
            50.0, 55.0, 60.0, 65.0, 70.0, 75.0, 80.0, 85.0, 90.0, 95.0, 100.0, 105.0, 110.0, 115.0,
            120.0, 125.0,
        ],
        y: &[
            34780.0, 28610.0, 23650.0, 19630.0, 16370.0, 13720.0, 11540.0, 9744.0, 8261.0, 7030.0,
            6005.0, 5147.0, 4427.0, 3820.0, 3307.0, 2872.0,
        ],
        starts: ["b1~2, b2~400000, b3~25000", "b1~0.02, b2~4000, b3~250"],
        certified: &[5.609636471e-3, 6181.3463463, 345.22363462],
    };
    set.has_six_digits_from_both_starts();
}
