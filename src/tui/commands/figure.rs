//! Writing the plot that is in sight, and the form for the figure of the fit.

use super::destination;
use crate::error::Result;
use crate::numerics::data::{Data, Variable};
use crate::plot::{Figure, FigureOptions, Ink, Page, Shape, Size, multiples_to_image, to_image};
use crate::report::figure::residual_panel;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response, refuse};
use crate::tui::navigation::Sight;
use crate::tui::widgets::{Choice, Picker, Prompt};
use std::sync::Arc;

pub struct Figures;

#[derive(Clone)]
pub enum Action {
    /// Goes to the fit, unless it is in sight, and opens the form.
    Open,
    /// Opens the form on the row with this index.
    Fill(usize),
    /// Of the plot that is in sight, with the end of the name to suggest.
    AskPath(&'static str),
}

impl effect::Action for Action {}

impl Component for Figures {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::Open if context.screen.shows_fit() && shows_curve(context) => form(0, context),
            Action::Open if context.batch.is_some() => {
                Ok(Effect::Show(Sight::Fits).then(Action::Fill(0)))
            }
            Action::Open => Ok(Effect::Show(Sight::Curve).then(Action::Fill(0))),
            Action::Fill(row) => form(row, context),
            Action::AskPath(suffix) => {
                if let Some(multiples) = context.multiples.clone() {
                    let size = context.settings().figure.size;
                    let image =
                        Arc::new(move |path: &_| multiples_to_image(&multiples, size, path));
                    return Ok(destination::Action::AskPath(suffix, image).into());
                }
                let Some(page) = page(context) else {
                    return refuse("there is no plot in sight to write");
                };
                let image = Arc::new(move |path: &_| to_image(&page, path));
                Ok(destination::Action::AskPath(suffix, image).into())
            }
        }
    }
}

/// Those in which the plot that is in sight can be written.
pub fn formats() -> [Choice<Effect>; 2] {
    let detail = "this screen's plot, fit for a paper";
    [
        Choice::new("plot as SVG", detail, Action::AskPath("plot.svg")),
        Choice::new("plot as PNG", detail, Action::AskPath("plot.png")),
    ]
}

/// A row of the form that is typed.
struct Field<'a> {
    name: &'static str,
    hint: &'static str,
    text: String,
    /// What stands in for no text.
    default: &'a str,
    set: fn(&mut FigureOptions, &str, Option<String>) -> Result<()>,
}

fn form(row: usize, context: &Context) -> Response {
    let data = context.data()?;
    let options = &context.settings().figure;
    let input = sliced_input(data, context);
    let columns = [across(data, context), &data.output].map(Variable::label);
    let fields = [
        Field {
            name: "title",
            hint: "empty for none",
            text: options.title.clone(),
            default: "none",
            set: |options, text, _| {
                options.title = text.into();
                Ok(())
            },
        },
        Field {
            name: "x label",
            hint: "empty for the column's name",
            text: options.x_label_for(input).into(),
            default: &columns[0],
            set: |options, text, input| {
                options.x_label = text.into();
                options.x_input = input;
                Ok(())
            },
        },
        Field {
            name: "y label",
            hint: "empty for the column's name",
            text: options.y_label.clone(),
            default: &columns[1],
            set: |options, text, _| {
                options.y_label = text.into();
                Ok(())
            },
        },
        Field {
            name: "size in mm",
            hint: "WIDTHxHEIGHT, such as 85x60 for one column; empty for the width of a page",
            text: options.size.map(String::from).unwrap_or_default(),
            default: "the width of a page",
            set: |options, text, _| {
                options.size = Size::parse_optional(text)?;
                Ok(())
            },
        },
    ];
    let mut choices = Vec::new();
    for (row, field) in fields.into_iter().enumerate() {
        choices.push(field.choice(row, options.clone(), input.map(String::from)));
    }
    let toggled = FigureOptions {
        residuals: !options.residuals,
        ..options.clone()
    };
    let state = if options.residuals {
        "in a panel beneath"
    } else {
        "none"
    };
    let toggle = Effect::SetFigure(Box::new(toggled)).then(Action::Fill(choices.len()));
    choices.push(Choice::new("residuals", state, toggle));
    choices.extend(formats());
    let picker = Picker::new("Figure", choices).starting_at(Some(row));
    Ok(picker
        .noting("Enter changes a row. A saved fit keeps these.")
        .into())
}

impl Field<'_> {
    /// It asks for the text, and comes back to the form on the next row.
    fn choice(self, row: usize, options: FigureOptions, input: Option<String>) -> Choice<Effect> {
        let set = self.set;
        let read = move |text: &str| {
            let mut options = options.clone();
            set(&mut options, text, input.clone())?;
            Ok(Effect::SetFigure(Box::new(options)).then(Action::Fill(row + 1)))
        };
        let shown = if self.text.is_empty() {
            self.default
        } else {
            &self.text
        };
        let prompt: Prompt<Effect> = Prompt::new(self.name, self.hint, read);
        Choice::new(self.name, shown, prompt.holding(&self.text))
    }
}

fn across<'a>(data: &'a Data, context: &Context) -> &'a Variable {
    &data.inputs[context.viewport.along(data)]
}

/// The name of the input across the plot, if there are several that could be.
fn sliced_input<'a>(data: &'a Data, context: &Context) -> Option<&'a str> {
    (data.axis().is_none()).then(|| &*across(data, context).name)
}

/// Whether the plot in sight is of y against the fit's input, and so the one that the form describes.
fn shows_curve(context: &Context) -> bool {
    let (Some(figure), Ok(data)) = (&context.figure, context.data()) else {
        return false;
    };
    if context.multiples.is_some() {
        return false;
    }
    let is_of_batch = context.residuals.is_some();
    is_of_batch
        || (figure.x.label == across(data, context).label()
            && figure.y.label == data.output.label())
}

/// The plot in sight. Any but the fit's takes only the size from the form.
fn page(context: &Context) -> Option<Page> {
    let figure = for_paper(context.figure.as_ref()?);
    let options = &context.settings().figure;
    if !shows_curve(context) {
        return Some(Page {
            size: options.size,
            ..figure.into()
        });
    }
    let data = context.data().ok()?;
    let fit = context.fits.shown().filter(|_| context.screen.shows_fit());
    let of_fit = || Some(residual_panel(fit?, Some(context.viewport.along(data))));
    let residuals = || context.residuals.clone().or_else(of_fit);
    Some(options.page(figure, sliced_input(data, context), residuals))
}

/// Without the cursor, and with a name for the points, which the screen has no room for.
fn for_paper(figure: &Figure) -> Figure {
    let mut figure = figure.clone();
    let layers = &mut figure.layers;
    layers.retain(|layer| !matches!((layer.ink, &layer.shape), (Ink::Accent, Shape::Upright(_))));
    let mut layers = layers.iter_mut();
    let rows =
        layers.find(|layer| matches!((layer.ink, &layer.shape), (Ink::Data, Shape::Points(_))));
    if let Some(rows) = rows
        && rows.label.is_empty()
    {
        rows.label = "data".into();
    }
    figure
}
