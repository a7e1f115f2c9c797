//! Writing files: the plot, predictions, draws, reports and the saved fit.

use super::{destination, figure};
use crate::command::in_flags;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::fit::{Backtest, Fit};
use crate::plot::Scale;
use crate::report::{FitReport, csv, json_line, saved_json};
use crate::report::{batch, tabulation::to_csv};
use crate::study::Outcome;
use crate::study::{
    Asked, LOG_GRID, Label, PointSource, Sheet, Tabulation, open_points, parse_reach,
};
use crate::table::ReadOptions;
use crate::text::printable;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Batched, Effect, Response};
use crate::tui::navigation::Sight;
use crate::tui::screens::results::REPORT_WIDTH;
use crate::tui::typed;
use crate::tui::widgets::Vocabulary;
use crate::tui::widgets::{Choice, Picker, Prompt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const DRAWS: usize = 10;
const GRID_POINTS: usize = 200;
const MAP_SIDE_POINTS: usize = 50;

pub struct Writing;

/// A kind of CSV file, with a row for each point.
#[derive(Clone, Copy)]
pub enum SheetKind {
    Predictions,
    Components,
    Draws,
    PriorDraws,
}

#[derive(Clone)]
pub enum Action {
    OpenMenu,
    /// Of the study's own fit, while there is a batch too.
    OpenFitMenu,
    AskPoints(SheetKind),
    /// A grid, how far ahead, or the name of a file of points.
    UsePoints(SheetKind, String),
}

impl effect::Action for Action {}

impl Component for Writing {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::OpenMenu => menu(context),
            Action::OpenFitMenu => {
                Ok(Picker::new("Write the one fit to all the rows", of_own_fit(context)?).into())
            }
            Action::AskPoints(kind) => ask_points(kind, context),
            Action::UsePoints(kind, text) => use_points(kind, &text, context),
        }
    }
}

fn file(
    suffix: &'static str,
    contents: impl Fn(&Path) -> Result<Vec<u8>> + Send + Sync + 'static,
) -> destination::Action {
    destination::Action::AskPath(suffix, Arc::new(move |path| Ok(contents(path)?.into())))
}

fn menu(context: &Context) -> Response {
    let mut choices = Vec::new();
    if let Some(batch) = &context.batch {
        choices.extend(of_batch(batch));
    }
    if context.figure.is_some() || context.multiples.is_some() {
        choices.extend(figure::formats());
    }
    choices.push(Choice::new(
        "figure…",
        "the fit's, with a title, labels, a size and residuals",
        figure::Action::Open,
    ));
    if context.batch.is_some() {
        let detail = "not the separate fits: its predictions, draws, report or saved fit";
        choices.push(Choice::new(
            "the one fit to all the rows…",
            detail,
            Action::OpenFitMenu,
        ));
    } else if context.screen.shows_fit() {
        choices.extend(of_own_fit(context)?);
    } else {
        let detail = "predictions, draws, the report or the saved fit";
        let elsewhere = Effect::Show(Sight::Curve).then(Action::OpenMenu);
        choices.push(Choice::new("the fit…", detail, elsewhere));
    }
    Ok(Picker::new("Write", choices).into())
}

fn of_own_fit(context: &Context) -> Response<Vec<Choice<Effect>>> {
    let fit = context.fit()?;
    let mut choices = Vec::from(of_sheets());
    choices.extend(of_fit(fit, context));
    choices.push(table_of(fit, context));
    Ok(choices)
}

/// A file outlives the screens, so its advice names flags and not keys.
fn of_batch(batch: &Arc<Batched>) -> [Choice<Effect>; 3] {
    let of_each = |suffix, text: fn(&Outcome) -> String| {
        let batch = batch.clone();
        file(suffix, move |_| {
            Ok(String::from_iter(batch.outcomes.iter().map(text)).into())
        })
    };
    let text = of_each("fits.txt", |outcome| {
        let heading = printable(outcome.label.name());
        format!("{heading}\n{}\n\n", batch::summary(outcome, in_flags))
    });
    let json = of_each("fits.jsonl", |outcome| {
        json_line(&batch::json(outcome, in_flags))
    });
    let batch = batch.clone();
    let table = file("table.csv", move |_| {
        Ok(to_csv(&batch.tabulation, in_flags))
    });
    [
        Choice::new("table", "CSV of the values, with a row for each fit", table),
        Choice::new("all the fits", "of each group or file, as text", text),
        Choice::new("all the fits as JSON", "one line each", json),
    ]
}

fn table_of(fit: &Arc<Fit>, context: &Context) -> Choice<Effect> {
    let fit = fit.clone();
    let label = Label::of_file(&context.settings().source);
    let table = file("table.csv", move |_| {
        Ok(to_csv(&Tabulation::of_fit(&label, &fit), in_flags))
    });
    Choice::new(
        "table",
        "CSV of the values, with a row for each group",
        table,
    )
}

fn of_sheets() -> [Choice<Effect>; 4] {
    let choice = |name, detail, kind| Choice::new(name, detail, Action::AskPoints(kind));
    [
        choice(
            "predictions",
            "CSV of the mean and bands",
            SheetKind::Predictions,
        ),
        choice(
            "components",
            "CSV of predictions with each component",
            SheetKind::Components,
        ),
        choice(
            "draws",
            "CSV of sample curves from the posterior",
            SheetKind::Draws,
        ),
        choice(
            "prior draws",
            "CSV of sample curves before the data",
            SheetKind::PriorDraws,
        ),
    ]
}

/// The files are those that `krige fit` writes, so their advice names flags.
fn of_fit(fit: &Arc<Fit>, context: &Context) -> [Choice<Effect>; 4] {
    let glyphs = context.theme.glyphs;
    let of_report = |suffix, text: Box<dyn Fn(FitReport) -> Result<String> + Send + Sync>| {
        let fit = fit.clone();
        let backtest: Option<Arc<Backtest>> = context.fits.backtest().cloned();
        file(suffix, move |_| {
            let report = FitReport {
                backtest: backtest.as_deref(),
                ..FitReport::of(&fit, in_flags)
            };
            text(report).map(String::into_bytes)
        })
    };
    let saved = |keeps_table: bool| {
        let study = context.document.study().clone();
        let text = move |report: FitReport| {
            let source = keeps_table.then(|| study.source_of(report.fit)).flatten();
            Ok(saved_json(report.fit, &study.settings.figure, source))
        };
        of_report("fit.json", Box::new(text))
    };
    let text = of_report(
        "report.txt",
        Box::new(move |report| report.text(REPORT_WIDTH, glyphs)),
    );
    let json = of_report(
        "report.json",
        Box::new(|report| Ok(json_line(&report.json()))),
    );
    [
        Choice::new(
            "saved fit",
            "to reopen, or for krige predict and ask",
            saved(true),
        ),
        Choice::new(
            "saved fit, rows only",
            "without the table's other columns and rows",
            saved(false),
        ),
        Choice::new("report", "as text", text),
        Choice::new("report as JSON", "for programs", json),
    ]
}

fn ask_points(kind: SheetKind, context: &Context) -> Response {
    let grid = "FROM..TO..COUNT, or the name of a file that holds the inputs";
    let (hint, answer) = match context.viewport.horizon() {
        Some(horizon) => (
            format!("these rows go {}; or {grid}", horizon.description()),
            horizon.steps.to_string(),
        ),
        None => (grid.into(), grid_across_window(context)?),
    };
    let prompt = Prompt::new("At which x", hint, move |text| {
        Ok(Action::UsePoints(kind, text.into()))
    })
    .completing(Vocabulary::Paths);
    Ok(prompt.holding(answer).into())
}

/// Evenly spaced on the screen: over both inputs of a map, if that is in sight.
fn grid_across_window(context: &Context) -> Response<String> {
    let data = context.fit()?.data();
    let viewport = &context.viewport;
    let grid = |ends: String, scale: Scale, count: usize| match scale {
        Scale::Linear | Scale::Time => format!("{ends}..{count}"),
        Scale::Log | Scale::ShiftedLog(_) => format!("{ends}..{count}..{LOG_GRID}"),
    };
    let across = |count| {
        grid(
            viewport.window_text(data),
            viewport.window(data).scale,
            count,
        )
    };
    let is_up_the_plot = |second: &usize| {
        let label = data.inputs[*second].label();
        context
            .figure
            .as_ref()
            .is_some_and(|figure| figure.y.label == label)
    };
    let Some(second) = viewport.second(data).ok().filter(is_up_the_plot) else {
        return Ok(across(GRID_POINTS));
    };
    let scale = viewport.second_window(data, second).scale;
    let up = grid(
        viewport.second_window_text(data, second),
        scale,
        MAP_SIDE_POINTS,
    );
    Ok(format!("{}, {up}", across(MAP_SIDE_POINTS)))
}

fn use_points(kind: SheetKind, text: &str, context: &Context) -> Response {
    let fit = context.fit()?.clone();
    let asked = points(text, &fit, context)?;
    let level = context.viewport.level;
    let contents = move |_: &Path| {
        let sheet = kind.sheet(&fit, &asked.points, level)?;
        Ok(csv::to_bytes(&sheet.answering(asked.clone())))
    };
    let ask_path = file(kind.suffix(), contents);
    Ok(match file_of_points(text) {
        Some(path) => Effect::Protect(path).then(ask_path),
        None => ask_path.into(),
    })
}

fn file_of_points(text: &str) -> Option<PathBuf> {
    Some(typed::path(text)).filter(|path| path.is_file())
}

/// The rows of a file, the steps after the last row, or a grid along the current slice; for every group,
/// unless one is chosen.
fn points(text: &str, fit: &Fit, context: &Context) -> Result<Asked> {
    let data = fit.given_rows();
    let max_memory = fit.options().max_memory;
    if let Some(path) = file_of_points(text) {
        let options = ReadOptions {
            max_memory: Some(max_memory),
            ..ReadOptions::default()
        };
        let table = open_points(path.as_ref(), &options, &fit.given_rows().provenance)?;
        return PointSource::Table(Box::new(table)).points(data, max_memory);
    }
    if let Ok(reach) = parse_reach(text) {
        return PointSource::Ahead(reach).points(data, max_memory);
    }
    let slice = context.viewport.slice(fit.data());
    let is_open = |category: usize| context.viewport.group(category).is_none();
    let every = context.category().filter(|&it| is_open(it));
    let second = context.viewport.second(fit.data()).ok();
    let moving = Vec::from_iter([slice.along].into_iter().chain(second));
    Asked::along(text, &moving, &slice, every, fit.data(), max_memory)
}

impl SheetKind {
    fn suffix(self) -> &'static str {
        match self {
            Self::Predictions => "predictions.csv",
            Self::Components => "components.csv",
            Self::Draws => "draws.csv",
            Self::PriorDraws => "prior.csv",
        }
    }

    fn sheet(self, fit: &Fit, points: &Points, level: f64) -> Result<Sheet> {
        let seed = fit.options().seed;
        match self {
            Self::Predictions => Sheet::of_predictions(fit, points, level, false),
            Self::Components => Sheet::of_predictions(fit, points, level, true),
            Self::Draws => Sheet::of_draws(fit, points, DRAWS, seed),
            Self::PriorDraws => Sheet::of_prior_draws(fit, points, DRAWS, seed),
        }
    }
}
