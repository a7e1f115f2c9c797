//! Questions to the fit, and their answers on the plot.

use super::View;
use crate::Result;
use crate::numerics::data::Slice;
use crate::numerics::fit::{Answers, Fit, Goal, Question};
use crate::plot::{Figure, Ink, Mark, Scale, Shape};
use crate::report::answers;
use crate::study::parse_value;
use crate::tui::app::App;
use crate::tui::entry;
use crate::tui::screens::curve;
use crate::tui::widgets::{Choice, Picker, Prompt, Surface};
use ratatui::layout::Rect;

pub struct Asked {
    title: String,
    answers: Answers,
    marks: Vec<Shape>,
    /// It is shown while the fit and the cursor are still these.
    revision: u64,
    slice: Slice,
}

pub fn ask(app: &mut App) -> Result<()> {
    let data = app.fit()?.data().clone();
    let (x, input) = (app.curve.position(&data), curve::across(app)?);
    let plain = |name: &'static str, detail: &str, question| {
        Choice::new(name, detail, move |app| pose(app, name, question))
    };
    let choices = [
        plain(
            "slope",
            &format!("at the cursor, {} = {}", input.name, input.show(x)),
            Question::Slope(x),
        ),
        Choice::new("area", "under the curve, between two x", ask_area),
        plain("peak", "where the curve is highest", Question::Peak),
        Choice::new(
            "invert",
            "which x gives a reading: read a calibration backwards",
            ask_invert,
        ),
        plain(
            "next, to explore",
            "where to measure to learn most",
            Question::Next(Goal::Explore),
        ),
        plain(
            "next, for the maximum",
            "where to measure to find it",
            Question::Next(Goal::Max),
        ),
        plain(
            "next, for the minimum",
            "where to measure to find it",
            Question::Next(Goal::Min),
        ),
    ];
    Picker::new("Ask", choices).open(app)
}

fn ask_area(app: &mut App) -> Result<()> {
    let prompt = Prompt::new("Area between", "FROM..TO", |app, text| {
        let (from, to) = entry::span(text, &curve::across(app)?)?;
        pose(app, &format!("area over {text}"), Question::Area(from, to))
    });
    prompt.holding(curve::window_text(app)?).open(app)
}

fn ask_invert(app: &mut App) -> Result<()> {
    let output = app.data()?.output.clone();
    let prompt = Prompt::new(
        format!("Which x gives {}", output.label()),
        "a reading",
        move |app, text| {
            pose(
                app,
                &format!("where {} is {text}", output.name),
                Question::Invert(parse_value(text, &output)?),
            )
        },
    );
    prompt.open(app)
}

fn pose(app: &mut App, title: &str, question: Question) -> Result<()> {
    let (fit, revision, level, title) = (
        app.fit()?,
        app.revisions.fit,
        app.curve.level,
        title.to_owned(),
    );
    let (mut slice, window) = (app.curve.slice(fit.data()), app.curve.window(fit.data()).1);
    let work = move |_: &_| {
        let mut answers = fit.ask(question, &slice, level)?;
        answers.warnings.retain(|warning| warning.code != "slice");
        if matches!(question, Question::Next(_)) {
            answers.answers.iter().for_each(|answer| {
                answer
                    .input
                    .into_iter()
                    .for_each(|input| slice.held[input] = answer.value)
            });
        }
        let marks = marks(&fit, &slice, question, &answers, window.1 - window.0)?;
        Ok(Asked {
            title,
            answers,
            marks,
            revision,
            slice,
        })
    };
    app.run_aside("Answering", work, |app, asked| {
        if asked.revision == app.revisions.fit {
            app.curve.move_to(asked.slice.held.clone());
            app.results_screen.asked = Some(asked);
        }
        if ![View::Samples, View::Map].contains(&app.results_screen.view) {
            super::enter(app, View::Fit);
        }
        Ok(())
    });
    Ok(())
}

fn marks(
    fit: &Fit,
    slice: &Slice,
    question: Question,
    answers: &Answers,
    width: f64,
) -> Result<Vec<Shape>> {
    let means = |xs: &[f64]| {
        fit.predictor()
            .predict_at(&slice.points(xs), 0.5)
            .map(|at| Vec::from_iter(at.iter().map(|at| at.mean)))
    };
    let mut marks = Vec::new();
    match (question, answers.answers.first()) {
        (Question::Slope(x), Some(slope)) => {
            let (y, xs) = (
                means(&[x])?[0],
                Scale::Linear.steps((x - width / 8.0, x + width / 8.0), 20),
            );
            marks.push(Shape::line(
                &xs,
                xs.iter().map(|each| y + slope.value * (each - x)),
            ));
        }
        (Question::Area(from, to), _) => {
            let xs = Scale::Linear.steps((from, to), 25);
            marks.push(Shape::Bars(
                xs.iter()
                    .zip(means(&xs)?)
                    .map(|(x, y)| [*x, 0.0, y])
                    .collect(),
            ));
        }
        (Question::Invert(reading), _) => marks.push(Shape::Level(reading)),
        _ => {}
    }
    for answer in answers
        .answers
        .iter()
        .filter(|answer| answer.input == Some(slice.along))
    {
        let y = means(&[answer.value])?[0];
        marks.extend(
            answer
                .lower
                .zip(answer.upper)
                .map(|(lower, upper)| Shape::line(&[lower, upper], [y, y])),
        );
        marks.push(Shape::Marks(Mark::Diamond, vec![[answer.value, y]]));
    }
    Ok(marks)
}

fn current<'a>(app: &'a App, fit: &Fit) -> Option<&'a Asked> {
    let holds = |asked: &&Asked| {
        asked.revision == app.revisions.fit && asked.slice == app.curve.slice(fit.data())
    };
    app.results_screen.asked.as_ref().filter(holds)
}

pub fn mark(figure: &mut Figure, app: &App, fit: &Fit) {
    if let Some(asked) = current(app, fit) {
        figure
            .layers
            .retain(|layer| !matches!(layer.shape, Shape::Upright(_)));
        asked
            .marks
            .iter()
            .for_each(|mark| figure.add("", Ink::Accent, mark.clone()));
    }
}

/// Returns whether there were any.
pub fn draw_answers(app: &App, fit: &Fit, surface: &mut Surface, area: &mut Rect) -> bool {
    let Some(Asked { title, answers, .. }) = current(app, fit) else {
        return false;
    };
    surface.line(area, "");
    surface.paragraph(area, Ink::Accent, title);
    for answer in &answers.answers {
        surface.paragraph(
            area,
            Ink::Data,
            &answers::line(fit, answer, app.curve.level)
                .replace(", ", "\n")
                .replace("% from", "%:"),
        );
    }
    answers
        .warnings
        .iter()
        .for_each(|warning| surface.paragraph(area, Ink::Alert, &warning.message));
    true
}
