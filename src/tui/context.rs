//! All that a screen may know beyond its own state. The app owns it, and lends it read-only.

use super::document::Document;
use super::effect::{Batched, Effect, Refusal, Response};
use super::fit_state::FitState;
use super::following::Following;
use super::memo::Memo;
use super::mending::Advice;
use super::navigation::ScreenId;
use super::references::{References, Simulated};
use super::viewport::Viewport;
use crate::command::{shell_command, typed_flags};
use crate::error::{Result, Setting};
use crate::numerics::data::{Data, categories};
use crate::numerics::fit::Fit;
use crate::output::Inputs;
use crate::plot::{Figure, Multiples, Theme};
use crate::study::{Comparison, OwnFormulas, Settings};
use crate::table::Table;
use std::sync::Arc;

pub struct Context {
    pub screen: ScreenId,
    pub document: Document,
    pub fits: FitState,
    pub viewport: Viewport,
    pub references: References,
    /// The warnings that bear on the screen in sight, the verdict's first.
    pub advice: Vec<Advice>,
    /// Every model that was tried on the current data.
    pub comparison: Comparison,
    /// The fits to each group or file, until the document changes.
    pub batch: Option<Arc<Batched>>,
    pub following: Option<Following>,
    /// Every file that has been read since the start.
    pub inputs: Inputs,
    pub theme: Theme,
    pub uses_mouse: bool,
    /// The latest work on other files, the newest first.
    pub recent: Vec<Settings>,
    pub formulas: OwnFormulas,
    /// The main figure of the last frame.
    pub figure: Option<Figure>,
    /// Or its figures, if they were side by side.
    pub multiples: Option<Multiples>,
    /// Its residuals, if it is of a batch and not of the study's own fit.
    pub residuals: Option<Figure>,
    /// The last answer to a question, as text, until the document changes.
    pub answer: Option<String>,
    pub memo: Memo,
}

impl Context {
    pub fn new(document: Document, theme: Theme, formulas: OwnFormulas, memo: Memo) -> Self {
        Self {
            screen: ScreenId::Data,
            inputs: Inputs::new([&document.settings().source]),
            document,
            fits: FitState::default(),
            viewport: Viewport::default(),
            comparison: Comparison::default(),
            batch: None,
            following: None,
            theme,
            uses_mouse: false,
            recent: Vec::new(),
            formulas,
            references: References::default(),
            advice: Vec::new(),
            figure: None,
            multiples: None,
            answer: None,
            residuals: None,
            memo,
        }
    }

    pub fn settings(&self) -> &Settings {
        self.document.settings()
    }

    pub fn table(&self) -> &Arc<Table> {
        self.document.table()
    }

    pub fn data(&self) -> Result<&Arc<Data>> {
        self.document.data()
    }

    /// The same rows under the logarithms of the fit that is shown, which decide the axes of its plots.
    pub fn plotted_data(&self) -> Result<&Arc<Data>> {
        let data = self.data()?;
        let of_all_rows = (self.fits.shown()).filter(|fit| Arc::ptr_eq(fit.given_rows(), data));
        Ok(of_all_rows.map_or(data, |fit| fit.data()))
    }

    /// The category by which plots are drawn, and through which keys step.
    pub fn category(&self) -> Option<usize> {
        let data = self.data().ok()?;
        let fit = self
            .fits
            .shown()
            .filter(|fit| fit.given_rows().inputs == data.inputs);
        fit.map_or(categories(&data.inputs).next(), |fit| fit.main_category())
    }

    /// The fit of the document as it is now. An action that passes on the refusal is sent again once there is one.
    pub fn fit(&self) -> Response<&Arc<Fit>> {
        if let Some(error) = self.fits.failure() {
            return Err(error.clone().into());
        }
        self.fits.current().ok_or(Refusal::NeedsFit)
    }

    /// The call that repeats the fit, or the fits to each group.
    pub fn command(&self) -> String {
        let mut command = shell_command(&self.document.repeatable());
        if let Some(by) = self.batch.as_ref().and_then(|batch| batch.by.clone()) {
            command += &format!(" {}", typed_flags(&[(Setting::Split, by)]).concat());
        }
        match self.simulated() {
            Some(simulated) => format!("{} | {command}", simulated.recipe.command()),
            None => command,
        }
    }

    /// None unless the data were made up here.
    pub fn simulated(&self) -> Option<&Arc<Simulated>> {
        let piped = self.document.version().piped.as_ref()?;
        let mut simulations = self.references.simulations.iter();
        simulations.find(|simulated| Arc::ptr_eq(&simulated.csv, piped))
    }

    /// The effect of changing the references.
    pub fn refer(&self, change: impl FnOnce(&mut References)) -> Effect {
        let mut references = self.references.clone();
        change(&mut references);
        Effect::SetReferences(references)
    }

    /// The effect of changing the settings.
    pub fn edit(&self, change: impl FnOnce(&mut Settings)) -> Effect {
        let mut settings = self.settings().clone();
        change(&mut settings);
        Effect::Edit(Box::new(settings))
    }

    /// The effect of changing the viewport.
    pub fn look(&self, change: impl FnOnce(&mut Viewport)) -> Effect {
        let mut viewport = self.viewport.clone();
        change(&mut viewport);
        Effect::SetViewport(viewport)
    }
}
