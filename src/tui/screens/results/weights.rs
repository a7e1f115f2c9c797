//! The Weights view: prior × likelihood = posterior, over two weights with the others at their best.

use super::beside_panel;
use crate::numerics::fit::Fit;
use crate::numerics::kernel::{Basis, Feature, Shape as Form};
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::plot::{Axis, Figure, Heat, Ink, Mark, Range, Scale, Shape};
use crate::text::{rounded, with_error};
use crate::tui::app::App;
use crate::tui::keys::{Binding, DOWN_UP, LEFT_RIGHT, key, pair};
use crate::tui::screens::{cycled, ready};
use crate::tui::widgets::Surface;
use crate::{Error, Result};
use nalgebra::{Matrix2, Vector2};
use ratatui::layout::{Constraint, Layout, Rect};
use std::sync::Arc;

const HEAT_GRID: usize = 72;
const MOST_ENTRIES: usize = 20_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Reach {
    #[default]
    Posterior,
    Prior,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    across: usize,
    /// The weight up the plots, counted on from the one across.
    beyond: usize,
    reach: Reach,
}

pub const KEYS: &[Binding] = &[
    pair(
        LEFT_RIGHT,
        "weight",
        "Choose the weight across the plots",
        |app, step| {
            app.results_screen.weights.across =
                cycled(app.results_screen.weights.across, step, count(app)?);
            Ok(())
        },
    ),
    pair(
        DOWN_UP,
        "weight",
        "Choose the weight up the plots",
        |app, step| {
            app.results_screen.weights.beyond =
                cycled(app.results_screen.weights.beyond, step, count(app)? - 1);
            Ok(())
        },
    ),
    key(
        "Space",
        "zoom",
        "Show the whole prior, or the posterior up close",
        |app| {
            let reach = &mut app.results_screen.weights.reach;
            *reach = if *reach == Reach::Prior {
                Reach::Posterior
            } else {
                Reach::Prior
            };
            Ok(())
        },
    ),
];

fn basis(fit: &Fit) -> Result<Basis> {
    let basis = Basis::covers_all(&fit.leading_model().kernel)
        .then(|| Basis::of(&fit.leading_model().kernel));
    let none = "This view needs a model made of two or more weights. On the Model screen, choose poly or bumps.";
    basis
        .filter(|basis| basis.len() > 1)
        .ok_or_else(|| Error::usage(none))
}

fn count(app: &App) -> Result<usize> {
    basis(&*app.fit()?).map(|basis| basis.len())
}

/// A Gaussian density over the two ranges, with 1 at its top.
pub fn gaussian(centre: Vector2<f64>, precision: Matrix2<f64>, [across, up]: [Range; 2]) -> Shape {
    let (xs, ys) = (
        Scale::Linear.steps(across, HEAT_GRID),
        Scale::Linear.steps(up, HEAT_GRID),
    );
    let density = |offset: Vector2<f64>| (-0.5 * offset.dot(&(precision * offset))).exp();
    let values = ys.iter().flat_map(|y| {
        xs.iter()
            .map(move |x| density(Vector2::new(*x, *y) - centre))
    });
    Shape::Heat(Heat {
        columns: HEAT_GRID,
        values: values.collect(),
        range: (0.0, 1.0),
    })
}

fn name(index: usize, feature: &Feature) -> String {
    match &feature.shape {
        Form::Monomial(_) => format!("w{index}"),
        Form::Bump { centre, .. } => format!("w{index} at {}", rounded(*centre, 3)),
    }
}

/// In the basis, each weight's prior is a standard normal; the plots are in the weights' own units.
fn figures(fit: &Fit, state: State) -> Result<[Figure; 3]> {
    let (basis, data, p) = basis(fit).map(|basis| (basis.clone(), fit.data(), basis.len()))?;
    if p * data.len().max(p) > MOST_ENTRIES {
        return Err(Error::failed(
            "There are too many rows and weights to draw here.",
        ));
    }
    let own = |row: usize| data.kinds[row].known_variance();
    let sds = Vec::from_iter(
        fit.leading_model()
            .likelihood
            .variances(&data.x)
            .iter()
            .enumerate()
            .map(|(row, noise)| (noise + own(row)).sqrt().max(1e-6 * data.y_sd)),
    );
    let design = basis
        .design(&data.x, None)
        .map_with_location(|row, _, value| value / sds[row]);
    let target = Vector::from_iterator(
        data.len(),
        fit.leading_model()
            .mean_at(&data.x)
            .iter()
            .zip(&data.y)
            .zip(&sds)
            .map(|((mean, y), sd)| (y - mean) / sd),
    );
    let (information, pull) = (linalg::gram(&design), design.tr_mul(&target));
    let strength = if fit.options().is_least_squares() {
        0.0
    } else {
        1.0
    };
    let best =
        linalg::partial_inverse(&(&information + Matrix::identity(p, p) * strength))?.0 * &pull;

    let pair = [
        state.across % p,
        (state.across + 1 + state.beyond % (p - 1)) % p,
    ];
    let scales = Vector2::from(pair.map(|index| basis.features[index].scale));
    let in_units =
        |precision: Matrix2<f64>| precision.component_div(&(scales * scales.transpose()));
    let (prior, likelihood) = (
        in_units(Matrix2::identity() * strength),
        in_units(Matrix2::from_fn(|a, b| information[(pair[a], pair[b])])),
    );
    let posterior = prior + likelihood;
    let flat = || Error::failed("The data cannot tell these two weights apart.");
    let most_probable = Vector2::from(pair.map(|index| best[index])).component_mul(&scales);
    let most_likely = likelihood.try_inverse().ok_or_else(flat)? * posterior * most_probable;
    let spread = posterior
        .try_inverse()
        .ok_or_else(flat)?
        .diagonal()
        .map(f64::sqrt);
    let ranges = [0, 1].map(|side| {
        let (a, b) = (most_probable[side], most_likely[side]);
        let (low, high) = (a.min(b) - 4.0 * spread[side], a.max(b) + 4.0 * spread[side]);
        let wide = (2.5 * strength * scales[side])
            .max(low.abs())
            .max(high.abs());
        if state.reach == Reach::Prior {
            (-wide, wide)
        } else {
            (low, high)
        }
    });
    let [x, y] = [0, 1]
        .map(|side| Axis::named(name(pair[side], &basis.features[pair[side]])).over(ranges[side]));
    let prior_title = if strength == 0.0 { "no prior" } else { "prior" };
    let panels = [
        (prior_title, Vector2::zeros(), prior),
        ("× likelihood", most_likely, likelihood),
        ("= posterior", most_probable, posterior),
    ];
    Ok(panels.map(|(title, centre, precision)| {
        let mut figure = Figure::new(x.clone(), y.clone()).titled(title);
        figure.add("", Ink::Data, gaussian(centre, precision, ranges));
        figure.add(
            "ML",
            Ink::Data,
            Shape::Marks(Mark::Cross, vec![most_likely.into()]),
        );
        figure.add(
            "MAP",
            Ink::Data,
            Shape::Marks(Mark::Ring, vec![most_probable.into()]),
        );
        figure
    }))
}

pub fn draw(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let (source, state) = (fit.clone(), app.results_screen.weights);
    let figures = app
        .memo
        .get("weights", (app.revisions.fit, state), move |_| {
            figures(&source, state)
        });
    let Some(figures) = ready(surface, area, figures) else {
        return;
    };
    let [plots, mut side] = beside_panel(surface, area);
    let [top, bottom] = Layout::vertical([Constraint::Fill(1); 2]).areas(plots);
    let halves = |area| {
        Layout::horizontal([Constraint::Fill(1); 2])
            .spacing(1)
            .areas::<2>(area)
    };
    let ([first, second], [third, mut note]) = (halves(top), halves(bottom));
    figures
        .iter()
        .zip([first, second, third])
        .rev()
        .for_each(|(figure, area)| surface.figure(area, figure));
    let text = "\nTwo weights of the model's own basis, with the others held at their best. Brighter is more probable.";
    let roughly = fit.leading_model().likelihood.conditioning() != Conditioning::Conjugate;
    surface.paragraph(
        &mut note,
        Ink::Faint,
        &format!(
            "{text}{}",
            if roughly {
                " The noise is drawn as if Gaussian."
            } else {
                ""
            }
        ),
    );
    surface.line(&mut side, "Coefficients");
    for term in fit
        .summary()
        .coefficients
        .iter()
        .flat_map(|coefficients| &coefficients.plain)
    {
        let value = term
            .sd
            .map_or_else(|| rounded(term.value, 4), |sd| with_error(term.value, sd));
        surface.spread(&mut side, surface.faint(&term.name), value);
    }
}
