//! Each family's values, words and offers, against ones written out by hand.

use super::samples::{is_near, parsed};
use crate::numerics::data::Points;
use crate::numerics::kernel::{Basis, Use, offers, roughest_with_slope};
use crate::numerics::tests::wave;
use std::f64::consts::PI;

#[test]
fn covariances_follow_their_formulas() {
    let ends = Points::from_row_slice(2, 2, &[1.0, 2.0, 4.0, 3.0]);
    let r = (9.0f64 / 4.0 + 1.0 / 25.0).sqrt();
    let s3 = 3f64.sqrt() * r;
    let s5 = 5f64.sqrt() * r;
    let gate = |x: f64| 1.0 / (1.0 + (-(x - 2.0) / 0.5).exp());
    let sine = |turns: f64| (PI * turns).sin().powi(2);
    let fade = |distance: f64| (-distance.abs() / 2.0).exp();
    let trend = |s: f64, t: f64| 4.0 * (s.min(t) + fade(s) + fade(t) - fade(s - t) - 1.0);
    let cases = [
        ("const(3)", 9.0),
        ("rbf([2, 5], sd=3)", 9.0 * (-r * r / 2.0).exp()),
        ("rbf(2, sd=3, on=b)", 9.0 * (-0.125f64).exp()),
        ("matern12([2, 5], sd=3)", 9.0 * (-r).exp()),
        ("matern32([2, 5], sd=3)", 9.0 * (1.0 + s3) * (-s3).exp()),
        (
            "matern52([2, 5], sd=3)",
            9.0 * (1.0 + s5 + s5 * s5 / 3.0) * (-s5).exp(),
        ),
        (
            "rq([2, 5], alpha=0.7, sd=3)",
            9.0 * (1.0 + r * r / 1.4).powf(-0.7),
        ),
        (
            "periodic([7, 3], length=0.8, sd=3)",
            9.0 * (-2.0 * (sine(3.0 / 7.0) + sine(1.0 / 3.0)) / 0.64).exp(),
        ),
        ("linear([2, 3], origin=[0, 1])", 4.0 * 4.0 + 9.0 * 2.0),
        ("brownian(3, origin=-1)", 9.0 * 2.0),
        ("brownian(3, origin=6)", 9.0 * 2.0),
        ("brownian(3, origin=2)", 0.0),
        ("trend(2, sd=3, origin=-1)", 9.0 * trend(2.0, 5.0)),
        ("trend(2, sd=3, origin=4.5)", 9.0 * trend(3.5, 0.5)),
        (
            "trend(2, sd=3, origin=2)",
            -36.0 * (1.0 - (-0.5f64).exp()) * (1.0 - (-1f64).exp()),
        ),
        // A slope that never fades is a line, and one that fades at once is a random walk.
        ("trend(1e18, sd=3, origin=-1)", 9.0 * 2.0 * 5.0),
        ("trend(1e-18, sd=3, origin=-1)", 9.0 * 2e-18 * 2.0),
        ("cosine(7, sd=3)", 9.0 * (2.0 * PI * 3.0 / 7.0).cos()),
        ("dot(2, sd=3)^2", (9.0f64 * 14.0).powi(2)),
        (
            "poly(2, sd=2, origin=0, unit=1)",
            4.0 * (1.0 + 4.0 + 6.0 + 16.0 + 24.0 + 36.0),
        ),
        (
            "bumps(2, width=1, sd=1, from=1, to=4, on=x)",
            2.0 * (-4.5f64).exp(),
        ),
        (
            "changepoint(const(2), const(3), at=2, width=0.5)",
            4.0 * (1.0 - gate(1.0)) * (1.0 - gate(4.0)) + 9.0 * gate(1.0) * gate(4.0),
        ),
    ];
    for (text, want) in cases {
        let got = parsed(text, 2).cross(&ends, &ends)[(0, 1)];
        assert!(
            is_near(&[got], &[want], 1e-14),
            "{text}: got {got}, want {want}"
        );
    }
}

#[test]
fn kernels_are_put_into_words() {
    let data = wave(50, 1);
    let cases = [
        (
            "matern12(0.5)",
            "a jagged variation that changes over 0.5 in x",
        ),
        ("rq(8)", "a smooth trend that changes over 8 in x"),
        (
            "poly(2) + const",
            "a polynomial of degree 2 plus a constant offset",
        ),
        (
            "brownian + trend(3)",
            "a random walk plus a trend whose slope persists for 3 in x",
        ),
        (
            "matern12(9) * cosine(2)",
            "a sine wave of period 2 in x whose shape drifts over 9 in x",
        ),
        ("dot^2", "a straight-line trend, to the power 2"),
        (
            "rbf(9) * periodic(2)",
            "a cycle of 2 in x whose shape drifts over 9 in x",
        ),
        (
            "periodic(2) * rbf(900)",
            "a cycle of 2 in x whose shape hardly drifts",
        ),
        (
            "linear(origin=20) * periodic(2)",
            "a cycle of 2 in x whose amplitude shrinks with x",
        ),
        (
            "periodic(2) * const",
            "a cycle of 2 in x scaled by a constant offset",
        ),
        (
            "changepoint(const, const, at=4)",
            "a change at x = 4, from a constant offset to another",
        ),
    ];
    for (text, want) in cases {
        assert_eq!(parsed(text, 1).describe(&data), want);
    }
}

#[test]
fn offers_come_in_the_order_of_their_ranks() {
    let texts = |usage, has_axis| {
        let offers = offers(usage, has_axis).into_iter();
        offers.map(|offer| offer.text).collect::<Vec<_>>()
    };
    assert!(texts(Use::Compare, false).starts_with(&["rbf", "matern52", "matern32"]));
    assert!(texts(Use::Factor, true).starts_with(&["linear", "periodic", "rbf"]));
    assert!(!texts(Use::Factor, false).contains(&"periodic"));
}

#[test]
fn a_tree_answers_for_its_terms() {
    let kernel = parsed("rbf([2, 5], on=[x, b]) + matern12(3, on=b) + const", 3);
    assert_eq!(kernel.inputs(), [0, 1]);
    let lengths = [0, 1, 2].map(|input| kernel.shortest_length(input));
    assert_eq!(lengths, [Some(2.0), Some(3.0), None]);
    let rough = [0, 1].map(|input| kernel.term_without_slope(input).map(|term| term.name()));
    assert_eq!(rough, [None, Some("matern12")]);
    assert_eq!(roughest_with_slope().signature().names, ["matern32"]);
}

#[test]
fn a_basis_knows_whether_it_holds_an_intercept() {
    for (text, want) in [("linear + bumps", false), ("dot", true), ("poly(0)", true)] {
        assert_eq!(Basis::of(&parsed(text, 2)).has_intercept(), want, "{text}");
    }
}
