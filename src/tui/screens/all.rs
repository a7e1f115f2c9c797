//! The screens together: which one is asked, and what each forgets when the document changes.

use super::data::DataScreen;
use super::hyperparameters::HyperparameterScreen;
use super::model::ModelScreen;
use super::results::ResultsScreen;
use super::screen::Screen;
use crate::error::{Warning, WarningKind};
use crate::tui::bindings::Group;
use crate::tui::component::deliver;
use crate::tui::context::Context;
use crate::tui::document::Change;
use crate::tui::effect::{Effect, Envelope, Response};
use crate::tui::navigation::{ScreenId, Sight};
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

pub struct Screens {
    data: DataScreen,
    model: ModelScreen,
    hyperparameters: HyperparameterScreen,
    results: ResultsScreen,
}

impl Screens {
    pub fn new(context: &Context) -> Self {
        Self {
            data: DataScreen::new(context),
            model: ModelScreen::default(),
            hyperparameters: HyperparameterScreen::default(),
            results: ResultsScreen::new(context),
        }
    }

    fn get(&self, id: ScreenId) -> &dyn Screen {
        match id {
            ScreenId::Data => &self.data,
            ScreenId::Model => &self.model,
            ScreenId::Hyperparameters => &self.hyperparameters,
            ScreenId::Results => &self.results,
        }
    }

    /// Every screen's bindings. Only those of the screen in sight work.
    pub fn keys(&self, context: &Context) -> Vec<Group> {
        let mut groups = Vec::new();
        for &id in ScreenId::ALL {
            for mut group in self.get(id).keys(context) {
                // A part of a screen that was left open stays as it is.
                let enter = if group.works {
                    Effect::Nothing
                } else {
                    group.enter
                };
                group.enter = Effect::Go(id).then(enter);
                group.works &= id == context.screen;
                groups.push(group);
            }
        }
        groups
    }

    pub fn receive(&mut self, envelope: &Envelope, context: &Context) -> Option<Response> {
        let Self {
            data,
            model,
            hyperparameters,
            results,
        } = self;
        deliver(
            &mut [data, model, hyperparameters, results],
            envelope,
            context,
        )
        .or_else(|| results.deliver_to_parts(envelope, context))
    }

    /// What the screen in sight makes of a key that has no binding.
    pub fn typed(&self, name: &str, context: &Context) -> Option<Effect> {
        self.get(context.screen).typed(name)
    }

    pub fn draw(&self, context: &Context, surface: &mut Surface, area: Rect) {
        self.get(context.screen).draw(context, surface, area);
    }

    pub fn status(&self, context: &Context) -> String {
        self.get(context.screen).status(context)
    }

    /// The file's, and the ranking's and the fit's where those are shown.
    pub fn warnings(&self, context: &Context) -> Vec<Warning> {
        let mut of_screen = Vec::new();
        if context.screen == ScreenId::Results {
            of_screen.extend(self.results.warnings(context));
        }
        let hides_fit =
            context.screen == ScreenId::Results && self.results.batch_in_sight(context).is_some();
        if context.screen.shows_fit()
            && !hides_fit
            && let Some(fit) = context.fits.shown()
        {
            of_screen.extend_from_slice(fit.warnings());
        }
        let mut of_data = context.document.selection().warnings.clone();
        if context.screen == ScreenId::Data {
            // That a fit would leave out rows is news only once there is to be one.
            let of_reading = context.table().warnings();
            of_data.retain(|warning| {
                warning.kind() != WarningKind::RowsDropped || of_reading.contains(warning)
            });
        }
        of_screen.retain(|warning| !of_data.contains(warning));
        [of_data, of_screen].concat()
    }

    pub fn show(&mut self, sight: Sight) {
        self.results.show(sight);
    }

    /// What the screen in sight wants done, now that the fit is current and nothing is running.
    pub fn when_idle(&mut self, context: &Context) -> Effect {
        match context.screen {
            ScreenId::Results => self.results.when_idle(context),
            _ => Effect::Nothing,
        }
    }

    /// Forgets what no longer applies. `context` has the change made.
    pub fn adapt(&mut self, change: Change, context: &Context) {
        if change.source {
            self.data = DataScreen::new(context);
        } else if change.data {
            self.data.adapt(change, context);
        }
        if change.variables {
            self.model = ModelScreen::default();
            self.hyperparameters = HyperparameterScreen::default();
            self.results = ResultsScreen::new(context);
        }
    }
}
