//! The filter of a wide state, wherever the rows end among its chunks.

use super::agreement::{answers, assert_agree};
use super::fixture::{Fixture, Noise, assert_close, named};
use crate::numerics::solver::Want;

const SEASONAL: &str =
    "const + linear(origin=0) + trend(origin=0) + periodic(period~3) * matern12(length~9)";

#[test]
fn any_number_of_rows_gives_the_dense_answers() {
    for rows in [6, 31, 32, 33, 64, 65, 97] {
        let fixture = Fixture::new(SEASONAL, rows, 1).learning(Noise::Shaped);
        let [got, want] = ["state-space", "dense"].map(|name| answers(&fixture, named(name)));
        assert_agree(&got, &want, 1e-8, &format!("{rows} rows"));
    }
}

/// A state of 96 numbers has three chunks from one checkpoint to the next.
#[test]
fn checkpoints_may_lie_several_chunks_apart() {
    let kernel = format!("{SEASONAL} + periodic(period~1.3) * matern52(length~4)");
    for rows in [96, 97, 250] {
        let fixture = Fixture::new(&kernel, rows, 1);
        assert_eq!(fixture.kernel.state_size(), Some(96));
        let [got, want] = ["state-space", "dense"].map(|name| answers(&fixture, named(name)));
        assert_agree(&got, &want, 1e-8, &format!("{rows} rows"));
    }
}

#[test]
fn the_information_is_the_dense_one() {
    for rows in [1, 2, 33, 400] {
        let fixture = Fixture::new(SEASONAL, rows, 1).learning(Noise::Shaped);
        let [got, want] = ["state-space", "dense"].map(|name| {
            let solution = fixture.solve(named(name), Want::Gradient).unwrap();
            solution.derivatives.unwrap().information
        });
        assert_close(got.as_slice(), want.as_slice(), 1e-9, "information");
    }
}

/// The small state takes a row at a time. A cycle of no size changes nothing, but that the state is wide.
#[test]
fn rounding_does_not_build_up_over_many_chunks() {
    let small = "const(sd=30) + trend(origin=0) + brownian(origin=0) + matern32";
    let wide = format!("{small} + periodic(period=3, length=30, sd=1e-12)");
    let [got, want] = [&wide, small].map(|kernel| {
        let fixture = Fixture::new(kernel, 20_000, 1);
        fixture.solve(named("state-space"), Want::Gradient).unwrap()
    });
    assert!((got.log_evidence(20_000) - want.log_evidence(20_000)).abs() < 1e-5);
    let [got, want] = [got, want].map(|solution| solution.derivatives.unwrap().gradient);
    assert_close(got.as_slice(), want.as_slice(), 1e-7, "gradient");
}
