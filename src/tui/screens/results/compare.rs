//! The Compare view: the ranking, error and evidence against degree, and the average over models.

use super::tried::{self, Entry};
use super::{View, enter};
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::model::{Model, READY_FORMULAS, Style, expand_ranges};
use crate::numerics::search::Ranked;
use crate::plot::{Axis, Figure, Ink, Mark, Scale, Shape};
use crate::report::percent;
use crate::text::{counted, rounded};
use crate::tui::app::App;
use crate::tui::entry;
use crate::tui::keys::{Binding, UP_DOWN, key, pair};
use crate::tui::screens::picture::{self, GRID, Lines};
use crate::tui::screens::{moved, ready};
use crate::tui::widgets::{Choice, Picker, Prompt, Surface, bar, fitted, scrolled};
use crate::{Error, Result};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;
use std::sync::Arc;

/// Less probable models are left out of the average.
const LEAST_PROBABILITY: f64 = 0.005;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Plot {
    /// The degrees if there are several, or else the current fit.
    #[default]
    Models,
    Average,
}

#[derive(Default)]
pub struct State {
    chosen: usize,
    plot: Plot,
}

pub const KEYS: &[Binding] = &[
    key("Enter", "use", "Go back to the highlighted model", adopt),
    pair(UP_DOWN, "", "Highlight a model", |app, step| {
        app.results_screen.compare.chosen =
            moved(app.results_screen.compare.chosen, step, ranking(app).len());
        Ok(())
    }),
    key(
        "+",
        "add models",
        "Compare more models: degrees, kernels, formulas",
        add_menu,
    ),
    key(
        "Space",
        "average",
        "Show the prediction averaged over models",
        |app| {
            let plot = &mut app.results_screen.compare.plot;
            *plot = if *plot == Plot::Models {
                Plot::Average
            } else {
                Plot::Models
            };
            Ok(())
        },
    ),
    key(
        "p",
        "prior",
        "Set the highlighted model's prior weight",
        set_prior,
    ),
];

fn ranking(app: &App) -> Vec<Entry> {
    app.results_screen
        .tried
        .ranking(app.study().settings.method)
}

fn chosen(app: &App) -> Result<Entry> {
    let ranking = ranking(app);
    let index = moved(app.results_screen.compare.chosen, 0, ranking.len());
    ranking
        .into_iter()
        .nth(index)
        .ok_or_else(|| Error::usage("no model has been fitted yet"))
}

fn adopt(app: &mut App) -> Result<()> {
    let Entry { ranked, method, .. } = chosen(app)?;
    let text = app.readable(&ranked.model_free);
    app.change(|settings| (settings.model, settings.method) = (text, method))?;
    enter(app, View::Fit);
    Ok(())
}

fn add_menu(app: &mut App) -> Result<()> {
    let set = |name: &str, detail: &str, texts: Vec<&str>| {
        let texts = Vec::from_iter(texts.into_iter().map(String::from));
        Choice::new(name, detail, move |app| tried::compare(app, texts.clone()))
    };
    let own = Choice::new("your own…", "any model text", |app| {
        let prompt = Prompt::new(
            "Compare with",
            "such as: poly(0..17); rbf + periodic",
            |app, text| {
                let (data, texts) = (
                    app.data()?,
                    Vec::from_iter(text.split(';').map(String::from)),
                );
                for text in texts
                    .iter()
                    .map(|text| expand_ranges(text))
                    .collect::<Result<Vec<_>>>()?
                    .concat()
                {
                    Model::parse(&text, &data)?;
                }
                tried::compare(app, texts)
            },
        );
        prompt.open(app)
    });
    let choices = [
        set("polynomials", "of degree 0 to 9", vec!["poly(0..9)"]),
        set(
            "kernels",
            "from very smooth to jagged, and periodic",
            vec!["rbf", "matern52", "matern32", "matern12", "periodic"],
        ),
        set(
            "formulas",
            "decay, peaks, logistic, power law and others",
            READY_FORMULAS.iter().map(|ready| ready.1).collect(),
        ),
        own,
    ];
    Picker::new("Add to the comparison", choices).open(app)
}

fn set_prior(app: &mut App) -> Result<()> {
    let Entry {
        ranked,
        method,
        prior,
    } = chosen(app)?;
    let hint = format!(
        "now {}; only the ratios between models count",
        rounded(prior, 3)
    );
    let prompt = Prompt::new(
        format!("Prior weight of {}", ranked.name),
        hint,
        move |app, text| {
            let weight = Some(entry::value(text)?)
                .filter(|weight| *weight >= 0.0)
                .ok_or_else(|| Error::usage("give 0 or more"))?;
            app.results_screen
                .tried
                .find(&ranked.name, method)
                .into_iter()
                .for_each(|entry| entry.prior = weight);
            Ok(())
        },
    );
    prompt.open(app)
}

pub fn draw(app: &App, fit: &Arc<Fit>, surface: &mut Surface, mut area: Rect) {
    let (ranking, state) = (ranking(app), &app.results_screen.compare);
    let about_top = |message: &str| {
        ranking
            .first()
            .is_some_and(|top| message.starts_with(&top.ranked.name))
    };
    for warning in app
        .results_screen
        .tried
        .warnings
        .iter()
        .filter(|warning| warning.code == "overfit")
    {
        if about_top(&warning.message) {
            surface.paragraph(&mut area, Ink::Alert, &format!("! {}", warning.message));
        }
    }
    let rows = (ranking.len() as u16 + 2).min(area.height * 2 / 5).max(3);
    let [table, plots] =
        Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]).areas(area);
    draw_table(app, fit, &ranking, surface, table);
    let mut degrees = Vec::from_iter(
        ranking
            .iter()
            .filter_map(|entry| Some((degree(&entry.ranked)?, &entry.ranked))),
    );
    degrees.sort_by(|a, b| a.0.total_cmp(&b.0));
    if state.plot == Plot::Average {
        draw_average(app, fit, ranking, surface, plots);
    } else if degrees.len() > 2 && app.results_screen.tried.leaders.is_empty() {
        draw_degrees(
            &degrees,
            chosen(app).ok().and_then(|entry| degree(&entry.ranked)),
            surface,
            plots,
        );
    } else if let Some(figure) = picture::figure(app, fit, Lines::Mean, surface, plots) {
        surface.figure(
            plots,
            &figure.titled(fit.leading_model().text(Style::Outline)),
        );
    }
}

fn draw_table(app: &App, fit: &Fit, ranking: &[Entry], surface: &mut Surface, mut area: Rect) {
    let (names, current) = (
        usize::from(area.width).saturating_sub(58).clamp(10, 60),
        fit.leading_model().text(Style::Outline),
    );
    let measure = if fit.options().is_least_squares() {
        "likelihood"
    } else {
        "evidence"
    };
    let heading = fitted(&counted(ranking.len(), "model"), names);
    surface.line(
        &mut area,
        surface.faint(format!(
            "  {heading} probability    {measure:>10}    score RMSE: fit  left out"
        )),
    );
    let chosen = moved(app.results_screen.compare.chosen, 0, ranking.len());
    for index in scrolled(chosen, ranking.len(), area.height) {
        let Entry { ranked, prior, .. } = &ranking[index];
        let log = |value: Option<f64>| value.map_or("none".into(), |value| format!("{value:.1}"));
        let error = |value: Option<f64>| value.map(|value| rounded(value, 3)).unwrap_or_default();
        let weight = if *prior == 1.0 {
            String::new()
        } else {
            format!(" (prior {})", rounded(*prior, 2))
        };
        let weight = if ranked.name == current {
            weight + " (in use)"
        } else {
            weight
        };
        let (evidence, score, rough) = (
            log(ranked.log_evidence),
            log(ranked.score),
            if ranked.exact == Some(false) { "~" } else { "" },
        );
        let spans = vec![
            surface.inked(
                if ranked.name == current {
                    Ink::Mean
                } else {
                    Ink::Data
                },
                fitted(&(ranked.name.clone() + &weight), names),
            ),
            surface.inked(Ink::Series(0), format!(" {}", bar(ranked.probability, 9))),
            Span::raw(format!(
                " {:>3.0}% {:>10} {score:>8}",
                100.0 * ranked.probability,
                rough.to_owned() + &evidence
            )),
            surface.faint(format!(
                " {:>9} {:>9}",
                error(ranked.train_rmse),
                error(ranked.loo_rmse)
            )),
        ];
        surface.item(&mut area, index == chosen, spans);
    }
    if ranking.len() == 1 {
        surface.line(
            &mut area,
            surface.faint("  Every model that you fit is listed here. + adds some, S searches."),
        );
    }
}

fn degree(model: &Ranked) -> Option<f64> {
    model
        .name
        .split_once("poly(")?
        .1
        .split([')', ','])
        .next()?
        .parse()
        .ok()
}

fn draw_degrees(models: &[(f64, &Ranked)], chosen: Option<f64>, surface: &mut Surface, area: Rect) {
    let series = |value: fn(&Ranked) -> Option<f64>| {
        Vec::from_iter(
            models
                .iter()
                .filter_map(|(degree, model)| Some([*degree, value(model)?])),
        )
    };
    let (training, left_out, scores) = (
        series(|model| model.train_rmse),
        series(|model| model.loo_rmse),
        series(|model| model.score),
    );
    let mut errors = Figure::new(
        Axis::named("degree"),
        Axis {
            scale: Scale::Log,
            ..Axis::named("RMS error")
        },
    );
    // A curve through every point has an error of rounding alone, and its left-out error has no bound.
    let simplest = training.first().map_or(1.0, |first| first[1]);
    let lowest = training
        .iter()
        .map(|point| point[1])
        .fold(simplest, f64::min)
        .max(simplest / 100.0);
    errors.y.range = Some((lowest / 1.5, simplest * 4.0));
    errors.add("training", Ink::Series(0), Shape::Line(training));
    errors.add("left out", Ink::Mean, Shape::Line(left_out));
    let mut evidence = Figure::new(Axis::named("degree"), Axis::named("score"));
    evidence.add("", Ink::Series(2), Shape::Line(scores.clone()));
    evidence.add("", Ink::Series(2), Shape::Marks(Mark::Dot, scores));
    let areas: [Rect; 2] = Layout::horizontal([Constraint::Fill(1); 2])
        .spacing(2)
        .areas(area);
    for (mut figure, area) in [errors, evidence].into_iter().zip(areas) {
        chosen
            .into_iter()
            .for_each(|degree| figure.add("", Ink::Faint, Shape::Upright(degree)));
        surface.figure(area, &figure);
    }
}

fn draw_average(
    app: &App,
    fit: &Arc<Fit>,
    mut ranking: Vec<Entry>,
    surface: &mut Surface,
    area: Rect,
) {
    ranking.retain(|entry| entry.ranked.probability >= LEAST_PROBABILITY);
    let (data, options, level) = (
        fit.data().clone(),
        Options {
            integrate: false,
            ..*fit.options()
        },
        app.curve.level,
    );
    let ([x, y], slice, xs) = (
        app.curve.axes(&data),
        app.curve.line(&data),
        app.curve.grid(&data, GRID),
    );
    let weights = Vec::from_iter(
        ranking
            .iter()
            .map(|entry| (&entry.ranked.model, entry.ranked.probability)),
    );
    let key = format!("{:?}", (app.revisions.fit, weights, &x, &y, &slice, level));
    let average = app.memo.get("average", key, move |control| {
        let total: f64 = ranking.iter().map(|entry| entry.ranked.probability).sum();
        let mut members = Vec::new();
        for Entry { ranked, .. } in &ranking {
            let fit = Fit::hold(
                &data,
                &Model::parse(&ranked.model_free, &data)?,
                &options,
                control,
            )?;
            members.push((
                ranked.probability / total,
                fit.predictor().predict_at(&slice.points(&xs), level)?,
            ));
        }
        let means = Vec::from_iter((0..xs.len()).map(|i| {
            members
                .iter()
                .map(|(share, at)| share * at[i].mean)
                .sum::<f64>()
        }));
        let mut figure =
            Figure::new(x, y).titled(format!("averaged over {}", counted(members.len(), "model")));
        for (name, ink) in [("new reading", Ink::OuterBand), ("curve", Ink::InnerBand)] {
            // The normal with the mixture's variance, which includes the models' disagreement.
            let bounds = means.iter().enumerate().map(|(i, mean)| {
                let variance = members.iter().map(|(share, at)| {
                    share
                        * ((if ink == Ink::OuterBand {
                            at[i].sd_y
                        } else {
                            at[i].sd_f
                        })
                        .powi(2)
                            + (at[i].mean - mean).powi(2))
                });
                let reach = critical_value(level, f64::INFINITY) * variance.sum::<f64>().sqrt();
                (mean - reach, mean + reach)
            });
            figure.add(
                format!("about {} {name}", percent(level)),
                ink,
                Shape::band(&xs, bounds),
            );
        }
        figure.add("mean", Ink::Mean, Shape::line(&xs, means));
        Ok(figure)
    });
    if let Some(figure) = ready(surface, area, average) {
        surface.figure(area, &picture::with_rows(&figure, app));
    }
}
