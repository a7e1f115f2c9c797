//! The Residuals view: what the model has missed.

use super::{beside_panel, panel};
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::math::distribution::normal_quantile;
use crate::numerics::math::stats::{autocorrelation, order};
use crate::plot::{Axis, Figure, Ink, Mark, Shape};
use crate::report::figure::point;
use crate::text::counted;
use crate::tui::app::App;
use crate::tui::keys::{Binding, key};
use crate::tui::screens::picture::some_places;
use crate::tui::screens::{data, ready};
use crate::tui::widgets::Surface;
use crate::{Error, Result};
use ratatui::layout::{Constraint, Layout, Rect};
use std::sync::Arc;

const MOST_LAGS: usize = 20;
const MOST_LISTED: usize = 4;

pub const KEYS: &[Binding] = &[key(
    "d Delete",
    "exclude outliers",
    "Exclude the rows that look like outliers",
    exclude,
)];

fn exclude(app: &mut App) -> Result<()> {
    let fit = app.fit()?;
    let rows = fit
        .diagnostics()
        .outliers()
        .into_iter()
        .map(|place| fit.data().rows[place])
        .filter(|row| *row != Data::ADDED_ROW);
    let rows = Vec::from_iter(rows.map(|row| row as usize));
    if rows.is_empty() {
        app.say("No row looks like an outlier")
    } else {
        data::exclude(app, &rows)
    }
}

struct Diagnosis {
    figures: [Figure; 3],
    /// Each outlier's row and size.
    outliers: Vec<(u32, f64)>,
}

fn diagnose(fit: &Fit, x: Axis, along: usize) -> Result<Diagnosis> {
    let none = || {
        Error::failed(
            "No row of this fit can be predicted from the others, so there are no residuals to test. On the Fit view, e shows the plain errors.",
        )
    };
    let (z, data, outliers) = (
        fit.diagnostics()
            .standardised_residuals()
            .ok_or_else(none)?,
        fit.data(),
        fit.diagnostics().outliers(),
    );
    let placed = |place: usize| [point(data, along, place)[0], z[place]];

    let mut against_x = Figure::new(x, Axis::named("residual")).titled("each row left out, in sds");
    against_x.add(
        "",
        Ink::OuterBand,
        Shape::band(&<[f64; 2]>::from(against_x.ranges()[0]), [(-1.96, 1.96); 2]),
    );
    against_x.add("", Ink::Faint, Shape::Level(0.0));
    against_x.add("", Ink::Data, Shape::points(some_places(data).map(placed)));
    if !outliers.is_empty() {
        against_x.add(
            "outliers",
            Ink::Alert,
            Shape::Marks(Mark::Cross, outliers.iter().copied().map(placed).collect()),
        );
    }

    let mut sorted = Vec::from_iter(some_places(data).map(|place| z[place]));
    sorted.sort_by(f64::total_cmp);
    let expected = |rank: usize| normal_quantile((rank as f64 + 0.5) / sorted.len() as f64);
    let mut quantiles = Figure::new(Axis::named("normal quantile"), Axis::named("Q-Q"));
    let ends = [expected(0), -expected(0)];
    quantiles.add("", Ink::Faint, Shape::line(&ends, ends));
    quantiles.add(
        "",
        Ink::Series(0),
        Shape::points(
            sorted
                .iter()
                .enumerate()
                .map(|(rank, z)| [expected(rank), *z]),
        ),
    );

    let series = Vec::from_iter(
        order(data.x.column(along).as_slice())
            .into_iter()
            .map(|place| z[place]),
    );
    let (lags, chance) = (
        MOST_LAGS.min(z.len() / 3).max(1),
        1.96 / (z.len() as f64).sqrt(),
    );
    let mut correlations = Figure::new(Axis::named("lag"), Axis::named("autocorrelation"));
    correlations.add(
        "",
        Ink::OuterBand,
        Shape::band(&[0.0, lags as f64 + 1.0], [(-chance, chance); 2]),
    );
    let bars =
        (1..=lags.min(z.len() - 1)).map(|lag| [lag as f64, 0.0, autocorrelation(&series, lag)]);
    correlations.add("", Ink::Series(0), Shape::Bars(bars.collect()));

    let outliers = outliers
        .into_iter()
        .map(|place| (data.rows[place], z[place]))
        .collect();
    Ok(Diagnosis {
        figures: [against_x, quantiles, correlations],
        outliers,
    })
}

pub fn draw(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let (source, [x, _], along) = (
        fit.clone(),
        app.curve.axes(fit.data()),
        app.curve.slice(fit.data()).along,
    );
    let diagnosis = app
        .memo
        .get("residuals", (app.revisions.fit, x.clone()), move |_| {
            diagnose(&source, x, along)
        });
    let Some(diagnosis) = ready(surface, area, diagnosis) else {
        return;
    };
    let [plots, mut side] = beside_panel(surface, area);
    let [top, bottom] = Layout::vertical([Constraint::Fill(5), Constraint::Fill(4)]).areas(plots);
    let [left, right] = Layout::horizontal([Constraint::Fill(1); 2])
        .spacing(1)
        .areas(bottom);
    diagnosis
        .figures
        .iter()
        .zip([top, left, right])
        .for_each(|(figure, area)| surface.figure(area, figure));
    if !diagnosis.outliers.is_empty() {
        surface.line(
            &mut side,
            format!(
                "{}; d excludes",
                counted(diagnosis.outliers.len(), "outlier")
            ),
        );
        for (row, z) in diagnosis.outliers.iter().take(MOST_LISTED) {
            let name = if *row == Data::ADDED_ROW {
                "what if".into()
            } else {
                format!(
                    "row {} (line {})",
                    row + 1,
                    app.study().table.line_of(*row as usize)
                )
            };
            surface.spread(&mut side, surface.faint(name), format!("{z:+.1} sd"));
        }
        surface.line(&mut side, "");
    }
    panel::draw_verdict(app, fit, surface, &mut side);
}
