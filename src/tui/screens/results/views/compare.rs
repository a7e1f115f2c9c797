//! The Compare view: the ranking, error and evidence against degree, and the average over models.

use crate::error::{Result, Warning, WarningKind};
use crate::numerics::fit::{Ranked, Ranking};
use crate::numerics::inference::Method;
use crate::numerics::kernel::{POLYNOMIAL, Use, offers};
use crate::numerics::model::{Model, READY_FORMULAS, Style};
use crate::numerics::thresholds::MOST_SEARCH_ROWS;
use crate::plot::{Axis, Figure, Ink, Mark, Point, Scale, Shape};
use crate::report::ranking::test_text;
use crate::study::explore::{Degrees, readable};
use crate::study::{self, Comparison, check_models};
use crate::text::{counted, grouped, rounded};
use crate::tui::bindings::{Binding, UP_DOWN, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response, refuse};
use crate::tui::list::{clamped, moved, scrolled};
use crate::tui::navigation::Sight;
use crate::tui::pictures::Lines;
use crate::tui::screens::model::usual_kernel;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::{Choice, Picker, Prompt, Surface, bar, fitted};
use crate::tui::wording::warning_text;
use crate::tui::{typed, vocabulary};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;

pub const ENTRY: Entry = Entry::of::<Compare>("Compare", Frame::None).showing(&[Sight::Ranking]);

/// What a row of the table needs beside the model's name.
const WIDTH_BESIDE_NAME: usize = 58;

#[derive(Default)]
struct Compare {
    highlighted: usize,
    /// The revisions of the data, and the methods, for which an example's own comparison has been started.
    presets_run: Vec<(u64, Method)>,
}

#[derive(Clone)]
pub enum Action {
    /// An example's own comparison, unless it has been run on these rows.
    RunPreset,
    Highlight(isize),
    Adopt,
    AdoptAverage,
    OpenMenu,
    AddWaysToDiffer,
    Add(Vec<String>),
    /// With the revision of the data that was fitted.
    Ranked(Ranking, Method, u64),
    AskPrior,
    /// Of the model of this name.
    SetPrior(String, f64),
}

impl effect::Action for Action {}

/// The best first. While a search runs, its leaderboard.
fn ranking(context: &Context) -> Vec<study::Entry> {
    let method = context.settings().method;
    let even = |ranked: &Ranked| study::Entry::even(ranked.clone(), method);
    match context.fits.leaders() {
        [] => context.comparison.ranking(method),
        leaders => leaders.iter().map(even).collect(),
    }
}

impl Compare {
    fn highlighted_entry(&self, context: &Context) -> Response<study::Entry> {
        let mut ranking = ranking(context);
        if ranking.is_empty() {
            return refuse("no model has been fitted yet");
        }
        Ok(ranking.swap_remove(clamped(self.highlighted, ranking.len())))
    }
}

impl Component for Compare {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::Highlight(step) => {
                self.highlighted = moved(self.highlighted, step, ranking(context).len());
            }
            Action::Adopt => return adopt(&self.highlighted_entry(context)?, context),
            Action::AdoptAverage => return adopt_average(context),
            Action::RunPreset => {
                let texts = context.settings().example_comparison();
                let occasion = (context.document.data_revision(), context.settings().method);
                if !texts.is_empty() && !self.presets_run.contains(&occasion) {
                    self.presets_run.push(occasion);
                    return add(texts, context);
                }
            }
            Action::OpenMenu => return Ok(menu(context)),
            Action::AddWaysToDiffer => return add(ways_to_differ(context)?, context),
            Action::Add(texts) => return add(texts, context),
            Action::Ranked(ranking, method, revision) => {
                if revision == context.document.data_revision() {
                    let mut comparison = context.comparison.clone();
                    comparison.record_ranking(ranking, method);
                    return Ok(Effect::SetComparison(Box::new(comparison)));
                }
            }
            Action::AskPrior => return Ok(ask_prior(self.highlighted_entry(context)?)),
            Action::SetPrior(name, weight) => {
                let mut comparison = context.comparison.clone();
                comparison.set_prior(&name, context.settings().method, weight)?;
                return Ok(Effect::SetComparison(Box::new(comparison)));
            }
        }
        Ok(Effect::Nothing)
    }
}

pub fn adopt(entry: &study::Entry, context: &Context) -> Response {
    let text = readable(&entry.ranked.model_free, context.data()?);
    let edit = context.edit(|settings| {
        settings.model = text;
        settings.method = entry.method;
    });
    Ok(edit.then(Effect::Show(Sight::Curve)))
}

fn adopt_average(context: &Context) -> Response {
    if !context.fits.leaders().is_empty() {
        return refuse("the search ends with its own average; c stops it now");
    }
    let Some(average) = context.comparison.average(context.settings().method) else {
        return refuse("no model with a score has been fitted yet");
    };
    let text = readable(&average.text(), context.data()?);
    let edit = context.edit(|settings| {
        settings.model = text;
        settings.plug_in = false;
    });
    Ok(edit.then_say("The model is now this average; Enter takes one model alone"))
}

fn menu(context: &Context) -> Effect {
    let own = &context.formulas;
    let set = |texts: Vec<&str>| Action::Add(texts.into_iter().map(String::from).collect());
    let polynomials = format!("{}(0..9)", POLYNOMIAL.signature().names[0]);
    let kernels = offers(Use::Compare, true)
        .iter()
        .map(|offer| offer.text)
        .collect();
    let ready = READY_FORMULAS.iter().map(|(_, text)| *text);
    let formulas = ready
        .chain(own.named.iter().map(|(_, text)| &**text))
        .collect();
    let named = own.clone();
    let hint = "such as: poly(0..17); rbf + periodic";
    let own = Prompt::new("Compare with", hint, move |text| {
        let spelt = text.split(';').map(|text| named.spell_out(text));
        Ok(Action::Add(spelt.collect::<Result<_>>()?))
    })
    .completing(vocabulary::of_models(context));
    let choices = vec![
        Choice::new("polynomials", "of degree 0 to 9", set(vec![&polynomials])),
        Choice::new(
            "kernels",
            "from very smooth to jagged, and periodic",
            set(kernels),
        ),
        Choice::new(
            "formulas",
            "decay, peaks, logistic, power law and others",
            set(formulas),
        ),
        Choice::new(
            "groups",
            "do they differ, and in what?",
            Action::AddWaysToDiffer,
        ),
        Choice::new("your own…", "any model text", own),
    ];
    Picker::new("Add to the comparison", choices).into()
}

/// Of the model as it was written; under `auto`, of a smooth curve.
fn ways_to_differ(context: &Context) -> Result<Vec<String>> {
    let settings = context.settings();
    let text = if settings.leaves_a_choice() {
        usual_kernel()
    } else {
        &settings.model
    };
    let ways = Model::parse(text, context.data()?)?.ways_to_differ()?;
    Ok(ways
        .iter()
        .map(|model| model.text(Style::Written))
        .collect())
}

fn add(texts: Vec<String>, context: &Context) -> Response {
    check_models(&texts, context.data()?)?;
    let study = context.document.study().clone();
    let revision = context.document.data_revision();
    Ok(Effect::run("Comparing", move |control| {
        let ranking = study.compare(&texts, &[], control)?;
        Ok(Action::Ranked(ranking, study.settings.method, revision).into())
    }))
}

fn ask_prior(entry: study::Entry) -> Effect {
    let name = entry.ranked.name;
    let now = rounded(entry.prior, 3);
    let title = format!("Prior weight of {name}");
    let hint = format!("now {now}; only the ratios between models count");
    let read = move |text: &str| Ok(Action::SetPrior(name.clone(), typed::value(text)?));
    Prompt::new(title, hint, read).into()
}

impl View for Compare {
    fn keys(&self) -> Vec<Binding> {
        vec![
            key("Enter", "Go back to the highlighted model", Action::Adopt).hint("use"),
            pair(UP_DOWN, "Highlight a model", Action::Highlight),
            key(
                "+",
                "Add models to compare: degrees, kernels, formulas",
                Action::OpenMenu,
            )
            .hint("add"),
            key(
                "Space",
                "Use the average of these models, weighed by their probabilities",
                Action::AdoptAverage,
            )
            .hint("average"),
            key(
                "=",
                "Type the highlighted model's prior weight",
                Action::AskPrior,
            )
            .hint("prior"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, mut area: Rect) {
        for warning in self.warnings(scene.context) {
            if warning.kind() == WarningKind::Overfit {
                surface.paragraph(
                    &mut area,
                    Ink::Alert,
                    &format!("! {}", warning_text(&warning)),
                );
            }
        }
        let ranking = ranking(scene.context);
        let rows = scene.context.data().map_or(0, |data| data.len());
        if !scene.context.fits.leaders().is_empty() && rows > MOST_SEARCH_ROWS {
            let note = format!(
                "Until the search ends, these are for {} of the {} rows.",
                grouped(MOST_SEARCH_ROWS),
                grouped(rows)
            );
            surface.paragraph(&mut area, Ink::Accent, &note);
        }
        let highlighted = clamped(self.highlighted, ranking.len());
        let rows = (ranking.len() as u16 + 2).min(area.height * 2 / 5).max(3);
        let [table, mut plots] =
            Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]).areas(area);
        draw_table(&ranking, highlighted, scene, surface, table);
        draw_tests(&ranking, highlighted, scene, surface, &mut plots);

        let is_average = scene.fit.structures().len() > 1 || scene.fit.average_text().is_some();
        let models = Vec::from_iter(ranking.iter().map(|entry| &entry.ranked));
        if !is_average
            && scene.context.fits.leaders().is_empty()
            && let Some(degrees) = Degrees::among(&models, scene.fit.data())
        {
            return draw_degrees(&degrees, highlighted, surface, plots);
        }
        if let Some(figure) = scene.figure(Lines::Mean, surface, plots) {
            let title = match scene.fit.structures().len() {
                count if is_average => format!("averaged over {}", counted(count, "model")),
                _ => format!("in use: {}", scene.fit.leading_model().text(Style::Outline)),
            };
            surface.figure(plots, &figure.titled(title));
        }
    }

    /// They are about the comparison, which a running search hides.
    fn warnings(&self, context: &Context) -> Vec<Warning> {
        match context.fits.leaders() {
            [] => context.comparison.warnings(context.settings().method),
            _ => Vec::new(),
        }
    }

    /// An example's own comparison is run when it is first looked for.
    fn when_idle(&mut self, _: &Context) -> Effect {
        Action::RunPreset.into()
    }
}

fn draw_table(
    ranking: &[study::Entry],
    highlighted: usize,
    scene: &Scene,
    surface: &mut Surface,
    mut area: Rect,
) {
    let names = usize::from(area.width)
        .saturating_sub(WIDTH_BESIDE_NAME)
        .clamp(10, 60);
    let has_prior = scene.fit.options().method.has_weight_prior();
    let measure = if has_prior { "evidence" } else { "likelihood" };
    let count = fitted(&counted(ranking.len(), "model"), names);
    let heading = format!("  {count} probability    {measure:>10}    score RMSE: fit  left out");
    surface.line(&mut area, surface.faint(heading));

    let in_use = Comparison::name_of(scene.fit);
    for index in scrolled(highlighted, ranking.len(), area.height) {
        let entry = &ranking[index];
        let mut spans = vec![name_cell(
            entry,
            telling_part(&entry.ranked.name, ranking, names),
            entry.ranked.name == in_use,
            names,
            surface,
        )];
        spans.extend(figure_cells(&entry.ranked, surface));
        surface.item(&mut area, index == highlighted, spans);
    }
    if ranking.len() == 1 {
        let note = "  Every model that you fit is listed here. + adds some, S searches.";
        surface.line(&mut area, surface.faint(note));
    }
}

/// The F tests of the highlighted model against those that are nested in it.
fn draw_tests(
    ranking: &[study::Entry],
    highlighted: usize,
    scene: &Scene,
    surface: &mut Surface,
    area: &mut Rect,
) {
    let name = ranking.get(highlighted).map(|entry| &entry.ranked.name);
    let is_least_squares = !scene.fit.options().method.has_weight_prior();
    let tests = scene
        .context
        .comparison
        .tests
        .iter()
        .filter(|_| is_least_squares);
    for test in tests.filter(|test| Some(&test.fuller) == name) {
        let text = format!("  {} against ", test_text(test));
        let room = usize::from(area.width).saturating_sub(text.len());
        surface.line(area, text + &telling_part(&test.simpler, ranking, room));
    }
}

/// A name, less the words at its start that would leave it looking like another's in this width.
fn telling_part(name: &str, ranking: &[study::Entry], width: usize) -> String {
    let shared = |other: &study::Entry| {
        let mut pairs = name.char_indices().zip(other.ranked.name.chars());
        pairs
            .find(|((_, own), other)| own != other)
            .map(|((at, _), _)| at)
    };
    let hidden = ranking
        .iter()
        .filter_map(shared)
        .filter(|&at| 2 * at >= width)
        .min();
    match hidden.filter(|_| name.len() > width) {
        Some(at) => format!(
            "…{}",
            &name[name[..at].rfind(' ').map_or(at, |space| space + 1)..]
        ),
        None => name.into(),
    }
}

fn name_cell(
    entry: &study::Entry,
    mut name: String,
    is_in_use: bool,
    width: usize,
    surface: &Surface,
) -> Span<'static> {
    if entry.prior != 1.0 {
        name += &format!(" (prior {})", rounded(entry.prior, 2));
    }
    if !is_in_use {
        return surface.inked(Ink::Data, fitted(&name, width));
    }
    surface.inked(Ink::Mean, fitted(&(name + " (in use)"), width))
}

fn figure_cells(ranked: &Ranked, surface: &Surface) -> [Span<'static>; 3] {
    let log = |value: Option<f64>| value.map_or("none".into(), |value| format!("{value:.1}"));
    let error = |value: Option<f64>| value.map(|value| rounded(value, 3)).unwrap_or_default();
    let mut evidence = log(ranked.log_evidence);
    if ranked.exact == Some(false) {
        evidence.insert(0, '~');
    }
    let percentage = 100.0 * ranked.probability;
    let score = log(ranked.score);
    let training = error(ranked.train_rmse);
    let left_out = error(ranked.loo_rmse);
    [
        surface.inked(Ink::Series(0), format!(" {}", bar(ranked.probability, 9))),
        Span::raw(format!(" {percentage:>3.0}% {evidence:>10} {score:>8}")),
        surface.faint(format!(" {training:>9} {left_out:>9}")),
    ]
}

fn draw_degrees(degrees: &Degrees, highlighted: usize, surface: &mut Surface, area: Rect) {
    let series = |value: fn(&Ranked) -> Option<f64>| -> Vec<Point> {
        let models = degrees.models.iter();
        models
            .filter_map(|model| Some([model.value, value(model.ranked)?]))
            .collect()
    };
    let x = Axis::named(&degrees.name);
    let training = series(|model| model.train_rmse);
    let mut errors = Figure::new(x.clone(), error_axis(&training));
    errors.add("training", Ink::Series(0), Shape::Line(training));
    errors.add(
        "left out",
        Ink::Mean,
        Shape::Line(series(|model| model.loo_rmse)),
    );

    let points = series(|model| model.score);
    let mut scores = Figure::new(x, Axis::named("score"));
    scores.add("", Ink::Series(2), Shape::Line(points.clone()));
    scores.add("", Ink::Series(2), Shape::Marks(Mark::Dot, points));

    let marked = degrees
        .models
        .iter()
        .find(|model| model.rank == highlighted);
    let halves = Layout::horizontal([Constraint::Fill(1); 2]).spacing(2);
    for (mut figure, area) in [errors, scores].into_iter().zip(halves.areas::<2>(area)) {
        if let Some(model) = marked {
            figure.add("", Ink::Faint, Shape::Upright(model.value));
        }
        surface.figure(area, &figure);
    }
}

/// Its range follows the simplest model's error: a curve through every point has a training error of rounding
/// alone, and its left-out error has no bound.
fn error_axis(training: &[Point]) -> Axis {
    let simplest = training.first().map_or(1.0, |[_, error]| *error);
    let lowest = training
        .iter()
        .map(|[_, error]| *error)
        .fold(simplest, f64::min);
    let range = (lowest.max(simplest / 100.0) / 1.5, simplest * 4.0);
    let mut axis = Axis::named("RMS error").over(range);
    axis.scale = Scale::Log;
    axis
}
