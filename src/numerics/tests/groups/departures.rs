//! A common curve, and each group's departure from it.

use super::point;
use crate::numerics::data::Slice;
use crate::numerics::math::random::normals;
use crate::numerics::predict::Contrast;
use crate::numerics::tests::Observations;
use crate::numerics::tests::observed;
use crate::numerics::tests::{assert_holds_95_percent, fit, grouped, simulated_sets};
use crate::parallel;

#[test]
fn the_bands_of_a_group_a_new_group_and_a_difference_hold() {
    let sets = simulated_sets(150);
    let groups = 10;
    let at = 6.3;
    let outcomes = parallel::map(sets, |set| {
        let weights = normals(groups + 1, 3, 7000 + set as u64);
        let truth = |group: usize, x: f64| {
            let shapes = [1.0, (0.4 * x).sin(), (0.4 * x).cos()];
            x.sin()
                + 0.3
                    * weights
                        .row(group)
                        .iter()
                        .zip(shapes)
                        .map(|(w, s)| w * s)
                        .sum::<f64>()
        };
        let data = grouped(groups, 9, 0.15, set as u64, truth);
        let fit = fit(&data, "rbf + group * rbf");
        let band_holds = |group: usize| {
            let band = fit.predictor().predict_at(&point(at, group), 0.95).unwrap()[0];
            (band.lower_f..band.upper_f).contains(&truth(group, at))
        };
        let contrast = Contrast {
            category: 1,
            groups: [1, 2],
        };
        let found = fit.differences(contrast, &Slice::central(&data, 0), &[at], 0.95);
        let difference = &found.unwrap().answers[0];
        let interval = difference.lower.unwrap()..difference.upper.unwrap();
        [
            band_holds(0),
            band_holds(groups),
            interval.contains(&(truth(1, at) - truth(2, at))),
        ]
    });
    for (kind, what) in ["a group", "a new group", "a difference"]
        .into_iter()
        .enumerate()
    {
        let held = outcomes.iter().filter(|outcome| outcome[kind]).count();
        assert_holds_95_percent(held, sets, what);
    }
}

#[test]
fn unequal_scatter_among_groups_is_a_fault_and_equal_scatter_seldom_is() {
    let is_flagged = |ratio: f64, seed: u64| {
        let equal = grouped(3, 40, 0.1, seed, |_, _| 0.0);
        let scale = |row: usize| if row % 3 == 1 { ratio } else { 1.0 };
        let y = (0..equal.len()).map(|row| equal.y[row] * scale(row));
        let data = observed(&equal, Observations::readings(y.collect(), None));
        let fit = fit(&data, "const + group");
        let mut warnings = fit.warnings().iter();
        warnings.any(|warning| {
            warning
                .message
                .contains("among the groups, which share one noise: at unit = g1")
        })
    };
    assert!((0..20).all(|seed| is_flagged(4.0, seed)));
    assert!((0..100).filter(|&seed| is_flagged(1.0, seed)).count() <= 2);
}
