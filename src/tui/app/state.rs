//! All that the app holds.

use super::notice::Notice;
use crate::plot::Theme;
use crate::study::{OwnFormulas, Settings};
use crate::tui::autosave::Autosave;
use crate::tui::bindings::Keymap;
use crate::tui::commands;
use crate::tui::context::Context;
use crate::tui::document::{Document, Version};
use crate::tui::effect::{Effect, Envelope, Request};
use crate::tui::event::Post;
use crate::tui::jobs::Jobs;
use crate::tui::memo::Memo;
use crate::tui::mending::Mend;
use crate::tui::screens::Screens;
use crate::tui::widgets::{Overlay, Targets};
use std::collections::HashMap;
use std::thread::JoinHandle;

pub struct App {
    pub(super) context: Context,
    pub(super) screens: Screens,
    pub(super) overlay: Option<Overlay<Effect>>,
    /// The answers to each prompt by its title, the oldest first.
    pub(super) histories: HashMap<String, Vec<String>>,
    /// Of the last frame.
    pub(super) targets: Targets,
    pub(super) notice: Option<Notice>,
    /// The remedy of the error that the key now being handled has cleared away.
    pub(super) offered: Option<Mend>,
    /// The settings, and the revision of the fit, for which the context's advice was found.
    pub(super) advised: (Settings, u64),
    /// An action that waits for the fit.
    pub(super) deferred: Option<Envelope>,
    pub(super) request: Option<Request>,

    pub(super) post: Post,
    pub(super) jobs: Jobs,
    /// The threads that are writing files.
    pub(super) writers: Vec<JoinHandle<()>>,
    pub(super) autosave: Autosave,
}

impl App {
    pub fn new(
        version: Version,
        theme: Theme,
        formulas: OwnFormulas,
        autosave: Autosave,
        post: Post,
    ) -> Self {
        let mut context = Context::new(
            Document::new(version),
            theme,
            formulas,
            Memo::new(post.clone()),
        );
        context.recent = autosave.recent();
        Self {
            screens: Screens::new(&context),
            context,
            overlay: None,
            histories: HashMap::new(),
            targets: Targets::default(),
            notice: None,
            offered: None,
            advised: Default::default(),
            deferred: None,
            request: None,
            jobs: Jobs::new(post.clone()),
            post,
            writers: Vec::new(),
            autosave,
        }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    #[cfg(test)]
    pub fn overlay(&self) -> Option<&Overlay<Effect>> {
        self.overlay.as_ref()
    }

    /// Every binding, and which of them work now.
    pub fn keymap(&self) -> Keymap {
        let mut groups = self.screens.keys(&self.context);
        groups.extend(commands::keys(&self.context));
        Keymap(groups)
    }

    /// What the last event asks of the event loop.
    pub fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }

    pub(super) fn say(&mut self, news: impl Into<String>) {
        self.notice = Some(Notice::News(news.into()));
    }

    /// For an end that the user did not ask for.
    pub fn cut_off(&mut self) {
        self.jobs.end();
        self.autosave
            .save(&self.context.document, &self.context.inputs);
    }

    /// For an end that the user asked for. Returns whether they did any work.
    pub fn close(&mut self) -> bool {
        self.jobs.end();
        self.finish_writing();
        self.keep_work()
    }

    /// Before the document is left. Returns whether there was any.
    pub(super) fn keep_work(&mut self) -> bool {
        let has_work = self.context.fits.shown().is_some() || self.context.document.is_edited();
        if has_work {
            self.autosave
                .save(&self.context.document, &self.context.inputs);
        }
        has_work
    }

    pub fn finish_writing(&mut self) {
        for writer in self.writers.drain(..) {
            writer.join().ok();
        }
    }
}
