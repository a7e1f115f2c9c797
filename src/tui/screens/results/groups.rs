//! The keys that choose a group, which several views share.

use crate::numerics::data::{Data, categories};
use crate::numerics::model::needs_groups;
use crate::tui::batches;
use crate::tui::bindings::{Binding, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::list::cycled;
use crate::tui::widgets::{Choice, Picker};

pub const BRACKETS: [&str; 2] = ["[", "]"];

pub struct Groups;

#[derive(Clone)]
pub enum Action {
    Step(isize),
    Ask,
    /// A category, and its group; none for all of them.
    Choose(usize, Option<usize>),
    FitEach,
    /// By the column of this name.
    FitBy(String),
}

impl effect::Action for Action {}

pub fn has_groups(context: &Context) -> bool {
    context.category().is_some()
}

/// Those of the category by which plots are drawn.
pub fn labels(context: &Context) -> &[String] {
    let of_category = || Some(&**context.data().ok()?.inputs[context.category()?].labels()?);
    of_category().unwrap_or_default()
}

pub fn keys(context: &Context) -> Vec<Binding> {
    vec![
        pair(
            BRACKETS,
            "Step through the groups, and back to all of them",
            Action::Step,
        )
        .hint_if(has_groups(context), "group"),
        key("g", "Groups: choose one by its name", Action::Ask),
    ]
}

impl Component for Groups {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let data = context.plotted_data()?;
        let main = || context.category().ok_or_else(|| needs_groups("this key"));
        Ok(match action {
            Action::Step(step) => {
                let main = main()?;
                let stops = stops(data, main, context);
                let here = stops
                    .iter()
                    .position(|stop| *stop == context.viewport.group(main));
                Action::Choose(main, stops[cycled(here.unwrap_or(0), step, stops.len())]).into()
            }
            Action::Ask => main().map(|_| ask(data, context))?,
            Action::Choose(category, group) => context.look(|it| it.set_group(category, group)),
            Action::FitBy(name) => batches::by(name, context),
            Action::FitEach => batches::of_groups(None, context)?,
        })
    }
}

/// All the groups at once if they can be drawn so, then each, and then a new one if the model has a curve for that.
fn stops(data: &Data, category: usize, context: &Context) -> Vec<Option<usize>> {
    let mut count = data.inputs[category]
        .labels()
        .map_or(0, |labels| labels.len());
    if let Some(fit) = context.fits.shown() {
        let has_own_values = fit.leading_model().category_with_own_values() == Some(category);
        count += usize::from(fit.predictor().tells_apart(category) && !has_own_values);
    }
    let can_show_all = data.axis().is_some() && Some(category) == context.category();
    can_show_all
        .then_some(None)
        .into_iter()
        .chain((0..count).map(Some))
        .collect()
}

fn ask(data: &Data, context: &Context) -> Effect {
    let mut choices = Vec::new();
    for category in categories(&data.inputs) {
        let variable = &data.inputs[category];
        choices.extend(stops(data, category, context).into_iter().map(|group| {
            let name = group.map_or("all".into(), |group| variable.show(group as f64));
            Choice::new(name, &variable.name, Action::Choose(category, group))
        }));
    }
    Picker::new("Group", choices).into()
}
