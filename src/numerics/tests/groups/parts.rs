//! Separate fits that start from the pooled one.

use crate::numerics::control::Control;
use crate::numerics::data::{Data, rows_by_group};
use crate::numerics::fit::Pooled;
use crate::numerics::math::random::normals;
use crate::numerics::model::Model;
use crate::numerics::tests::{assert_near, grouped};
use std::sync::Arc;

fn separate_values(text: &str, data: &Arc<Data>) -> Vec<Vec<f64>> {
    let control = &Control::default();
    let model = Model::parse(text, data).unwrap();
    let pooled = Pooled::of(&model, data, control).unwrap().unwrap();
    let of_part = |(_, rows): (usize, Vec<usize>)| {
        let part = Arc::new(data.subset(&rows).measured());
        let started = pooled.started(&model, &part, control).unwrap();
        started.mean.unwrap().param_values()
    };
    rows_by_group(&data.x, 1).into_iter().map(of_part).collect()
}

#[test]
fn two_rates_keep_their_roles() {
    let deviations = normals(10, 2, 5).map(|u| (0.3 * u).exp());
    let data = grouped(10, 15, 0.1, 1, |group, x| {
        let fast = 1.5 * deviations[(group, 0)];
        let slow = 0.2 * deviations[(group, 1)];
        8.0 * fast / (fast - slow) * ((-slow * x).exp() - (-fast * x).exp())
    });
    let values = separate_values("curve(A*ka/(ka - ke)*(exp(-ke*x) - exp(-ka*x)))", &data);
    let with_fast_absorption = values.iter().filter(|own| own[1] > own[2]).count();
    assert!([0, 10].contains(&with_fast_absorption), "{values:?}");
}

#[test]
fn a_part_that_is_unlike_the_rest_still_finds_its_own_fit() {
    let centre = |group: usize| if group == 3 { 8.5 } else { 2.0 };
    let data = grouped(4, 50, 0.02, 2, |group, x| {
        (-(x - centre(group)).powi(2) / 0.2).exp()
    });
    let values = separate_values("curve(a*exp(-(x - c)^2/(2*w^2)))", &data);
    let centres: Vec<f64> = values.iter().map(|own| own[1]).collect();
    assert_near(&centres, &[2.0, 2.0, 2.0, 8.5], 0.01, "centres");
}
