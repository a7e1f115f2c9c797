//! The answer to a question: its words, and its marks on the plot.

use crate::error::{Result, Warning, WarningKind};
use crate::numerics::data::Slice;
use crate::numerics::fit::Fit;
use crate::numerics::predict::Proposal;
use crate::numerics::predict::{Answer, Question};
use crate::plot::{Figure, Ink, Mark, Scale, Shape};
use crate::report::{answers, percent};
use crate::study::explore::means_along;
use crate::tui::context::Context;
use crate::tui::viewport::Viewport;
use crate::tui::widgets::Surface;
use crate::tui::wording::warning_text;
use ratatui::layout::Rect;

/// A tangent reaches this share of the window either way.
const TANGENT_REACH: f64 = 1.0 / 8.0;
/// It is straight in the columns' units, and so bent on a log axis.
const TANGENT_POINTS: usize = 20;
/// An area is hatched with this many bars.
const AREA_BARS: usize = 25;

pub struct Asked {
    title: String,
    answers: Vec<Answer>,
    /// Where to measure, if that was asked.
    pub batch: Vec<Proposal>,
    warnings: Vec<Warning>,
    marks: Vec<Shape>,
    level: f64,
    /// Of the fit that was asked.
    pub revision: u64,
    /// Through the cursor, which a search over several inputs has moved to its answer.
    pub slice: Slice,
}

impl Asked {
    pub fn new(
        title: String,
        question: Question,
        fit: &Fit,
        revision: u64,
        viewport: &Viewport,
    ) -> Result<Self> {
        let mut slice = viewport.slice(fit.data());
        let mut found = fit.ask(question, &slice, viewport.level)?;
        // The screen says where the other inputs are held.
        found
            .warnings
            .retain(|warning| warning.kind() != WarningKind::Slice);
        if let Question::Best(_) | Question::PeakOfPlane(_) | Question::Next(..) = question {
            for answer in &found.answers {
                if let Some(input) = answer.input() {
                    slice.held[input] = answer.value;
                }
            }
        }
        let window = viewport.window(fit.data()).range;
        let mut marks = Vec::from_iter(question_mark(
            question,
            &found.answers,
            fit,
            &slice,
            window,
        )?);
        marks.extend(answer_marks(&found.answers, fit, &slice, window)?);
        if fit.data().axis().is_some() {
            let sites = found
                .batch
                .iter()
                .map(|proposal| [proposal.answers[0].value, proposal.mean]);
            marks.push(Shape::Marks(Mark::Diamond, sites.collect()));
        }
        let mut answers = Vec::from_iter(found.shown().cloned());
        if let Question::Best(_) = question {
            // The y that a setting gives comes before its many inputs.
            answers.sort_by_key(|answer| answer.input().is_some());
        }
        Ok(Self {
            title,
            answers,
            batch: found.batch,
            warnings: found.warnings,
            marks,
            level: viewport.level,
            revision,
            slice,
        })
    }

    /// A function of the parameters, which has nothing to mark.
    pub fn value(formula: &str, fit: &Fit, revision: u64, viewport: &Viewport) -> Result<Self> {
        let found = fit.ask_value(formula, viewport.level)?;
        Ok(Self {
            title: formula.into(),
            answers: found.answers,
            batch: Vec::new(),
            warnings: found.warnings,
            marks: Vec::new(),
            level: viewport.level,
            revision,
            slice: viewport.slice(fit.data()),
        })
    }

    /// Whether the fit and the cursor are still its own.
    pub fn holds(&self, fit: &Fit, context: &Context) -> bool {
        self.revision == context.fits.revision() && self.slice == context.viewport.slice(fit.data())
    }

    /// Its marks take the place of any upright lines but the faint one where the data end.
    pub fn mark(&self, figure: &mut Figure) {
        figure
            .layers
            .retain(|layer| layer.ink == Ink::Faint || !matches!(layer.shape, Shape::Upright(_)));
        for mark in &self.marks {
            figure.add("", Ink::Accent, mark.clone());
        }
    }

    /// A line for the question, and one for each answer.
    pub fn text(&self, fit: &Fit) -> String {
        let lines = self
            .answers
            .iter()
            .map(|answer| answers::line(fit, answer, self.level));
        Vec::from_iter(
            [self.title.clone()]
                .into_iter()
                .chain(lines)
                .chain(answers::batch_lines(fit, &self.batch)),
        )
        .join("\n")
    }

    pub fn draw(&self, fit: &Fit, surface: &mut Surface, area: &mut Rect) {
        surface.blank_line(area);
        surface.paragraph(area, Ink::Accent, &self.title);
        for answer in &self.answers {
            surface.paragraph(area, Ink::Data, &self.in_rows(answer, fit));
        }
        for line in answers::batch_lines(fit, &self.batch) {
            surface.paragraph(area, Ink::Data, &line);
        }
        for warning in &self.warnings {
            surface.paragraph(area, Ink::Alert, &warning_text(warning));
        }
    }

    fn in_rows(&self, answer: &Answer, fit: &Fit) -> String {
        let parts = answers::parts(fit, answer);
        let mut rows = vec![parts.value];
        rows.extend(parts.sd);
        if let Some(interval) = parts.interval {
            rows.push(format!("{} {interval}", percent(self.level)));
        }
        let mut text = rows.join("\n");
        if !parts.note.is_empty() {
            text += &format!(" ({})", parts.note);
        }
        text
    }
}

/// What was asked, where that can be drawn.
fn question_mark(
    question: Question,
    answers: &[Answer],
    fit: &Fit,
    slice: &Slice,
    (left, right): (f64, f64),
) -> Result<Option<Shape>> {
    let tangent = |x: f64, slope: f64| -> Result<Shape> {
        let y = means_along(fit, slice, &[x])?[0];
        let reach = TANGENT_REACH * (right - left);
        let xs = Scale::Linear.steps((x - reach, x + reach), TANGENT_POINTS);
        let ys = xs.iter().map(|each| y + slope * (each - x));
        Ok(Shape::line(&xs, ys))
    };
    Ok(match (question, answers) {
        (Question::Slope(x), [slope]) => Some(tangent(x, slope.value)?),
        (Question::Steepest, [place, slope]) => Some(tangent(place.value, slope.value)?),
        (Question::Area(from, to), _) if from < right && left < to => {
            let xs = Scale::Linear.steps((from.max(left), to.min(right)), AREA_BARS);
            let tops = xs
                .iter()
                .zip(means_along(fit, slice, &xs).unwrap_or_default());
            Some(Shape::Bars(tops.map(|(x, y)| [*x, 0.0, y]).collect()))
        }
        (Question::Invert(reading), _) => Some(Shape::Level(reading)),
        _ => None,
    })
}

/// Each answer that is a position along the slice, with its interval. An open end runs to the window's edge.
fn answer_marks(
    answers: &[Answer],
    fit: &Fit,
    slice: &Slice,
    (left, right): (f64, f64),
) -> Result<Vec<Shape>> {
    let positions = answers.iter();
    let positions: Vec<&Answer> = positions
        .filter(|answer| answer.input() == Some(slice.along))
        .collect();
    let xs: Vec<f64> = positions.iter().map(|answer| answer.value).collect();
    let mut marks = Vec::new();
    for (answer, y) in positions.into_iter().zip(means_along(fit, slice, &xs)?) {
        if answer.has_interval {
            let lower = answer.lower.unwrap_or(left.min(answer.value));
            let upper = answer.upper.unwrap_or(right.max(answer.value));
            marks.push(Shape::line(&[lower, upper], [y, y]));
        }
        marks.push(Shape::Marks(Mark::Diamond, vec![[answer.value, y]]));
    }
    Ok(marks)
}
