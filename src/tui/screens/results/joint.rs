//! The Joint view: the curve's values at two x as one Gaussian, and what knowing one says of the other.

use super::weights::gaussian;
use crate::numerics::data::Slice;
use crate::numerics::fit::Fit;
use crate::plot::{Axis, Figure, Ink, Mark, Range, Scale, Shape};
use crate::text::{rounded, with_error};
use crate::tui::app::App;
use crate::tui::keys::{Binding, DOWN_UP, key, pair};
use crate::tui::screens::picture::{self, Lines};
use crate::tui::screens::{curve, ready};
use crate::tui::widgets::Surface;
use crate::{Error, Result};
use nalgebra::{Matrix2, Vector2};
use ratatui::layout::{Constraint, Layout, Rect};
use std::sync::Arc;

/// The plots reach this many sds either way.
const REACH: f64 = 3.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Posterior,
    Prior,
}

#[derive(Clone, Copy, Debug)]
pub struct State {
    /// From the cursor, A, to the second place, B, in steps of the cursor.
    gap: isize,
    /// The value supposed at A, in sds from its mean.
    supposed: f64,
    stage: Stage,
}

impl Default for State {
    fn default() -> Self {
        Self {
            gap: 2,
            supposed: 1.0,
            stage: Stage::Posterior,
        }
    }
}

pub const KEYS: &[Binding] = &[
    pair(
        DOWN_UP,
        "value at A",
        "Move the value supposed at the cursor, A",
        |app, step| {
            let supposed = &mut app.results_screen.joint.supposed;
            *supposed = (*supposed + 0.25 * step as f64).clamp(-3.0, 3.0);
            Ok(())
        },
    ),
    pair([",", "."], "B", "Move the second place, B", |app, step| {
        app.results_screen.joint.gap += step;
        Ok(())
    }),
    key(
        "Space",
        "prior",
        "Show the pair before or after the data",
        |app| {
            let stage = &mut app.results_screen.joint.stage;
            *stage = if *stage == Stage::Prior {
                Stage::Posterior
            } else {
                Stage::Prior
            };
            Ok(())
        },
    ),
];

fn moments(
    fit: &Fit,
    slice: &Slice,
    places: [f64; 2],
    stage: Stage,
) -> Result<(Vector2<f64>, Matrix2<f64>)> {
    let points = slice.points(&places);
    let (means, covariance) = match stage {
        Stage::Posterior => fit.predictor().joint(&points)?,
        Stage::Prior => fit.data().to_model(&points).map(|at| {
            (
                fit.leading_model().mean_at(&at),
                fit.leading_model().kernel.cross(&at, &at),
            )
        })?,
    };
    if !covariance
        .diagonal()
        .iter()
        .all(|variance| variance.is_finite() && *variance > 0.0)
    {
        return Err(Error::failed(
            "The curve has no spread to show here. This view needs a kernel, or the method Bayes.",
        ));
    }
    Ok((
        Vector2::from_vec(means),
        Matrix2::from_iterator(covariance.iter().copied()),
    ))
}

/// Scaled to a top of 1, so that a narrow one can share a plot with a wide one.
fn density(range: Range, mean: f64, sd: f64) -> Shape {
    let values = Scale::Linear.steps(range, 200);
    Shape::line(
        &values,
        values
            .iter()
            .map(|value| (-0.5 * ((value - mean) / sd).powi(2)).exp()),
    )
}

pub fn draw(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let (source, state, slice) = (
        fit.clone(),
        app.results_screen.joint,
        app.curve.slice(fit.data()),
    );
    let first = slice.held[slice.along];
    let places = [
        first,
        curve::stepped(app.curve.window(fit.data()), first, state.gap).0,
    ];
    let key = (app.revisions.fit, slice.clone(), places, state.stage);
    let latest = app.memo.get("joint", key, move |_| {
        moments(&source, &slice, places, state.stage)
    });
    let Some((mean, covariance)) = ready(surface, area, latest).as_deref().copied() else {
        return;
    };

    let sds = covariance.diagonal().map(f64::sqrt);
    // Kept off 1, so that the ridge of two places that move as one can still be seen.
    let correlation: f64 = (covariance[(0, 1)] / sds.product()).clamp(-0.999, 0.999);
    let supposed = mean[0] + state.supposed * sds[0];
    let given = (
        mean[1] + correlation * state.supposed * sds[1],
        sds[1] * (1.0 - correlation.powi(2)).sqrt(),
    );
    let ranges = [0, 1].map(|side| {
        (
            mean[side] - REACH * sds[side],
            mean[side] + REACH * sds[side],
        )
    });
    let [at_a, at_b] = [0, 1].map(|side| Axis::named(["f(A)", "f(B)"][side]).over(ranges[side]));

    let [left, right] = Layout::horizontal([Constraint::Fill(1); 2])
        .spacing(2)
        .areas(area);
    let rows = |area| Layout::vertical([Constraint::Fill(3), Constraint::Fill(2)]).areas::<2>(area);
    let ([heat_area, first_area], [curve_area, second_area]) = (rows(left), rows(right));

    let when = if state.stage == Stage::Prior {
        "prior"
    } else {
        "posterior"
    };
    let mut joint = Figure::new(at_a.clone(), at_b.clone())
        .titled(format!("{when}, correlation {correlation:.2}"));
    let precision =
        Matrix2::new(1.0, -correlation, -correlation, 1.0).component_div(&(sds * sds.transpose()));
    joint.add(
        "",
        Ink::Data,
        gaussian(mean, precision / (1.0 - correlation.powi(2)), ranges),
    );
    joint.add("", Ink::Data, Shape::Upright(supposed));
    surface.figure(heat_area, &joint);

    let height = Axis::default().over((0.0, 1.05));
    let mut marginal = Figure::new(at_a, height.clone())
        .titled(format!("suppose f(A) = {}", rounded(supposed, 3)));
    marginal.add(
        "marginal",
        Ink::Series(0),
        density(ranges[0], mean[0], sds[0]),
    );
    marginal.add("", Ink::Mean, Shape::Upright(supposed));
    surface.figure(first_area, &marginal);

    let mut conditional =
        Figure::new(at_b, height).titled(format!("then f(B) = {}", with_error(given.0, given.1)));
    conditional.add(
        "marginal",
        Ink::Series(0),
        density(ranges[1], mean[1], sds[1]),
    );
    conditional.add(
        "given f(A)",
        Ink::Mean,
        density(ranges[1], given.0, given.1),
    );
    surface.figure(second_area, &conditional);

    if let Some(mut figure) = picture::figure(app, fit, Lines::Mean, surface, curve_area) {
        figure
            .layers
            .iter_mut()
            .for_each(|layer| layer.label.clear());
        figure.add("B", Ink::Series(1), Shape::Upright(places[1]));
        figure.add("A", Ink::Accent, Shape::Upright(places[0]));
        figure.add(
            "",
            Ink::Accent,
            Shape::Marks(Mark::Diamond, vec![[places[0], supposed]]),
        );
        surface.figure(curve_area, &figure);
    }
}
