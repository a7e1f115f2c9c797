//! The Model screen's state, keys and layout.

use super::edit::{self, Join};
use super::menu::{Entry, Offer, menu};
use super::preview::{self, View};
use crate::numerics::model::{
    AVERAGE, Model, Part, Style, Units, is_auto, is_average, named_models,
};
use crate::plot::Ink;
use crate::tui::bindings::{
    Group, LEFT_RIGHT, PAGES, PAN_KEYS, TABS, UP_DOWN, ZOOM_KEYS, key, pair,
};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::list::{clamped, cycled, moved, scrolled};
use crate::tui::navigation::ScreenId;
use crate::tui::pictures::{notice, show};
use crate::tui::screens::screen::Screen;
use crate::tui::viewport::{Viewport, ZOOM};
use crate::tui::vocabulary;
use crate::tui::widgets::{Choice, Picker, Prompt, Surface, fitted, wrapped};
use crate::tui::wording::error_text;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

const PAGE: isize = 10;
const WIDEST_MENU: u16 = 50;
const TERM_NAME_WIDTH: usize = 13;
const FORMULA_NAME_WIDTH: usize = 18;
/// A part whose text is longer is shown without its values.
const LONGEST_PART: usize = 36;
/// A part takes at most this many rows, so that the menu keeps some.
const MOST_PART_ROWS: usize = 6;
const PLUS: &str = " + ";

#[derive(Default)]
pub struct ModelScreen {
    /// The highlighted entry of the menu.
    entry: usize,
    /// The index of the part of the model that the menu acts on.
    underlined: usize,
    view: View,
    seed: u64,
    /// The last text that was a model, of those typed into the editor that is open.
    typed: Option<String>,
}

#[derive(Clone)]
pub enum Action {
    MoveEntry(isize),
    /// With the start of what is sought.
    Find(String),
    /// The entry with this index.
    Highlight(usize),
    Found(usize),
    MovePart(isize),
    SwitchView,
    Redraw,
    Zoom(isize),
    Pan(isize),
    ResetWindow,
    /// Uses the highlighted entry, and goes on.
    Accept,
    Join(Join),
    Delete,
    StepCount(isize),
    AskText,
    /// Checks and draws what is being typed. Empty text ends that.
    Preview(String),
    /// Makes this text the model.
    Set(String),
    /// Adds this formula to the model's.
    AddFormula(String),
    /// Follows a change of the model.
    Settle,
}

impl effect::Action for Action {}

impl Component for ModelScreen {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let parts = || edit::current(context).map_or(0, |model| model.parts().len());
        match action {
            Action::MoveEntry(step) => {
                self.entry = moved(self.entry, step, menu(context).len());
            }
            Action::Find(start) => return Ok(find(&start, context)),
            Action::Highlight(entry) => {
                self.entry = entry;
                if let Some(fault) = &context.formulas.fault {
                    return Err(fault.clone().into());
                }
            }
            Action::Found(entry) => {
                let highlight = Effect::from(Action::Highlight(entry));
                return Ok(highlight
                    .then_say("This is a preview. Enter uses it, and + adds it to the model"));
            }
            Action::MovePart(step) => self.underlined = cycled(self.underlined, step, parts()),
            Action::SwitchView if self.view == View::Draws => self.view = View::Covariance,
            Action::SwitchView => self.view = View::Draws,
            Action::Redraw => {
                self.seed += 1;
                self.view = View::Draws;
            }
            Action::Zoom(step) => {
                let data = context.data()?;
                return Ok(context.look(|viewport| viewport.zoom(data, ZOOM.powi(-step as i32))));
            }
            Action::Pan(step) => {
                let data = context.data()?;
                return Ok(context.look(|viewport| viewport.pan(data, step)));
            }
            Action::ResetWindow => return Ok(context.look(Viewport::reset)),
            Action::Accept => return self.accept(context),
            Action::Join(join) => return self.join(join, context),
            Action::Delete => return set(edit::without_part(self.underlined, context)?, context),
            Action::StepCount(step) => {
                return set(edit::with_count_stepped(step, context)?, context);
            }
            Action::AskText => return Ok(ask_text(context)),
            Action::Preview(text) if text.is_empty() => self.typed = None,
            Action::Preview(text) => {
                let text = context.formulas.spell_out(&text)?;
                named_models(&text, context.data()?)?;
                self.typed = Some(text);
            }
            Action::Set(text) => return set(context.formulas.spell_out(&text)?, context),
            Action::AddFormula(text) => {
                return self.joining(Offer::Term(&text), Join::Add, context);
            }
            Action::Settle => {
                self.entry = 0;
                self.underlined = clamped(self.underlined, parts());
            }
        }
        Ok(Effect::Nothing)
    }
}

impl ModelScreen {
    fn offer<'a>(&self, context: &'a Context) -> Offer<'a> {
        menu(context)[self.entry].offer
    }

    fn accept(&self, context: &Context) -> Response {
        let go_on = Effect::Go(ScreenId::Hyperparameters);
        match self.offer(context) {
            Offer::Keep => Ok(go_on),
            _ => Ok(self.join(Join::Replace, context)?.then(go_on)),
        }
    }

    fn join(&self, join: Join, context: &Context) -> Response {
        match self.offer(context) {
            Offer::OwnFormula => ask_formula(join, context),
            offer => self.joining(offer, join, context),
        }
    }

    fn joining(&self, offer: Offer, join: Join, context: &Context) -> Response {
        set(
            edit::completed(offer, join, self.underlined, context)?,
            context,
        )
    }

    fn draw_parts(&self, context: &Context, surface: &mut Surface, area: &mut Rect) {
        let text = context.settings().model.as_str();
        let mut line = Line::from(" ");
        let Some(model) = edit::current(context) else {
            line.push_span(text.bold());
            return surface.line(area, line);
        };
        if is_auto(text) {
            line.extend([text.bold(), surface.faint(" chose ")]);
        } else if is_average(text) {
            line.extend([AVERAGE.bold(), surface.faint(" led by ")]);
        }
        for (index, part) in model.parts().into_iter().enumerate() {
            let text = part_in_brief(&model, part);
            if index > 0 {
                if line.width() + PLUS.len() + text.width() > usize::from(area.width) {
                    surface.line(area, std::mem::take(&mut line));
                }
                line.push_span(PLUS);
            }
            let room = area.width.saturating_sub(line.width() as u16);
            for (row, text) in rows_of_part(&text, room).into_iter().enumerate() {
                if row > 0 {
                    surface.line(area, std::mem::replace(&mut line, Line::from(" ")));
                }
                let mut span = surface.inked(Ink::Mean, text).bold();
                if index == self.underlined {
                    span = span.underlined();
                }
                line.push_span(span);
            }
        }
        surface.line(area, line);
    }

    fn draw_menu(&self, context: &Context, surface: &mut Surface, area: &mut Rect) {
        let menu = menu(context);
        let shown = scrolled(self.entry, menu.len(), area.height.saturating_sub(1));
        for index in shown.clone() {
            let entry = &menu[index];
            let names = if entry.is_formula() {
                FORMULA_NAME_WIDTH
            } else {
                TERM_NAME_WIDTH
            };
            let room = usize::from(area.width).saturating_sub(names + 2);
            let spans = vec![
                Span::raw(fitted(entry.name, names)),
                surface.faint(fitted(entry.summary, room)),
            ];
            surface.item(area, index == self.entry, spans);
        }
        if shown.end < menu.len() {
            surface.line(area, surface.faint("  ↓ more; / finds a term or formula"));
        }
    }

    fn draw_preview(&self, context: &Context, surface: &mut Surface, area: Rect) {
        let proposal =
            || edit::proposal(self.offer(context), Join::Replace, self.underlined, context);
        let figure = (self.typed.clone().map_or_else(proposal, Ok))
            .and_then(|text| preview::figure(text, self.view, self.seed, context));
        match figure {
            Ok(figure) => show(surface, area, figure),
            Err(error) => notice(surface, area, Ink::Alert, &error_text(&error)),
        }
    }
}

impl Screen for ModelScreen {
    fn keys(&self, _: &Context) -> Vec<Group> {
        let join = |keys, help, join| key(keys, help, Action::Join(join));
        let bindings = vec![
            key(
                "Enter",
                "Use the highlighted term, and go on to tune",
                Action::Accept,
            )
            .hint("use"),
            pair(
                UP_DOWN,
                "Highlight a term and preview it",
                Action::MoveEntry,
            ),
            pair(PAGES, "Move by a page", |step| {
                Action::MoveEntry(step * PAGE)
            }),
            key(
                "/",
                "Find a term or a formula by its name",
                Action::Find(String::new()),
            )
            .hint("find"),
            join(
                "+",
                "Add the highlighted term or formula to the model",
                Join::Add,
            )
            .hint("add"),
            join(
                "*",
                "Multiply the underlined part by the term",
                Join::Multiply,
            )
            .hint("times"),
            key(
                "e",
                "Edit the model as text: formulas, bounds, priors",
                Action::AskText,
            )
            .hint("edit"),
            key("d Delete", "Drop the underlined part", Action::Delete).spare_hint("drop"),
            join(
                "Space",
                "Put the term in place of the underlined part",
                Join::Replace,
            )
            .spare_hint("swap"),
            pair(
                LEFT_RIGHT,
                "Underline another part of the model",
                Action::MovePart,
            )
            .spare_hint("part"),
            pair(TABS, "Show prior draws, or the covariance function", |_| {
                Action::SwitchView
            })
            .spare_hint("view"),
            key("r", "Redraw: other curves from the prior", Action::Redraw).spare_hint("redraw"),
            pair(ZOOM_KEYS, "Zoom out or in", Action::Zoom).hint("zoom"),
            pair(PAN_KEYS, "Pan", Action::Pan),
            key("0", "Reset the window", Action::ResetWindow),
        ];
        vec![Group::new(ScreenId::Model.name(), bindings)]
    }

    /// A letter begins a search of the menu.
    fn typed(&self, name: &str) -> Option<Effect> {
        let is_letter = name.len() == 1 && name.chars().all(|it| it.is_ascii_lowercase());
        is_letter.then(|| Action::Find(name.into()).into())
    }

    fn draw(&self, context: &Context, surface: &mut Surface, area: Rect) {
        let [mut left, right] = surface.divide(area, (area.width / 2).min(WIDEST_MENU));
        self.draw_parts(context, surface, &mut left);
        surface.blank_line(&mut left);
        self.draw_menu(context, surface, &mut left);
        self.draw_preview(context, surface, right);
    }

    fn status(&self, context: &Context) -> String {
        menu(context)[self.entry].about.into()
    }
}

fn find(start: &str, context: &Context) -> Effect {
    let choice = |(index, entry): (usize, &Entry)| {
        let kind = if entry.is_formula() {
            "formula"
        } else {
            "term"
        };
        Choice::new(
            entry.name,
            format!("{kind}: {}", entry.summary),
            Action::Found(index),
        )
    };
    let choices = menu(context).iter().enumerate().map(choice).collect();
    Picker::new("Find", choices).holding(start).into()
}

fn part_in_brief(model: &Model, part: Part) -> String {
    let written = model.part_text(part, Style::Written);
    written
        .filter(|text| text.len() <= LONGEST_PART)
        .or_else(|| model.part_text(part, Style::Outline))
        .unwrap_or_default()
}

fn rows_of_part(text: &str, width: u16) -> Vec<String> {
    let mut rows = wrapped(text, width);
    if rows.len() > MOST_PART_ROWS {
        rows.truncate(MOST_PART_ROWS - 1);
        rows.push("… e shows all of it".into());
    }
    rows
}

fn set(text: String, context: &Context) -> Response {
    Ok(edit::adopt(text, context)?.then(Action::Settle))
}

fn ask_text(context: &Context) -> Effect {
    let hint = "such as: rbf + periodic(period=1y) * rbf.  length=2 fixes, length~2 starts, \
                length~1..5 bounds, length~lognormal(2, 0.5) is a prior, on=NAME picks an input";
    let written = &context.settings().model;
    let text = match edit::current(context) {
        Some(chosen) if is_auto(written) => chosen.text(Style::Written),
        _ => written.clone(),
    };
    Prompt::new("Model", hint, |text| Ok(Action::Set(text.into())))
        .completing(vocabulary::of_models(context))
        .previewing(|text| Action::Preview(text.into()))
        .holding(text)
        .into()
}

fn ask_formula(join: Join, context: &Context) -> Response {
    let name = &context.data()?.inputs[0].name;
    let hint = format!(
        "such as a*exp(-x/tau) + c, where x or {name} is the input; \
         after a comma, starts such as tau~400"
    );
    let (title, action): (_, fn(String) -> Action) = match join {
        Join::Add => ("Formula to add", Action::AddFormula),
        Join::Replace | Join::Multiply => ("Formula", Action::Set),
    };
    Ok(
        Prompt::new(title, hint, move |formula| Ok(action(as_curve(formula))))
            .completing(vocabulary::of_models(context))
            .into(),
    )
}

/// A formula that was typed with its keyword keeps it.
fn as_curve(formula: &str) -> String {
    match formula.split_once('(') {
        Some((word, _)) if Units::of_keyword(word.trim()).is_some() => formula.into(),
        _ => format!("{}({formula})", Units::Columns.keyword()),
    }
}
