//! From the remedies of an error or a warning to an effect that carries one out.

use super::document::Document;
use super::effect::Effect;
use super::wording::step_of;
use crate::error::{Message, Remedy, Warning};
use crate::study::{Settings, Study};
use std::time::Duration;

/// How long a search may take, unless the user says.
pub const SEARCH_BUDGET: Duration = Duration::from_secs(60);

/// A remedy that needs nothing from the user.
#[derive(Clone)]
pub struct Mend {
    /// In words, such as "use log y".
    pub step: String,
    pub effect: Effect,
}

impl Mend {
    /// The first remedy of `message` that would change the document.
    ///
    /// `subject` is what the message is about: the document's own study, or a change to it that was refused.
    pub fn first(message: &Message, subject: &Study, document: &Document) -> Option<Self> {
        let mut remedies = message.remedies.iter();
        remedies.find_map(|remedy| Self::of(remedy, subject, document))
    }

    fn of(remedy: &Remedy, subject: &Study, document: &Document) -> Option<Self> {
        let step = step_of(remedy);
        if *remedy == Remedy::Search {
            let effect = Effect::Search(SEARCH_BUDGET);
            return subject
                .suits_search()
                .ok()?
                .then_some(Self { step, effect });
        }
        let settings = applied(remedy, subject, document)?;
        if settings == subject.settings || settings == *document.settings() {
            return None;
        }
        let news = format!("Applied: {step}; u undoes it");
        let effect = Effect::Edit(Box::new(settings)).then_say(news);
        Some(Self { step, effect })
    }

    /// For the end of a message.
    pub fn offer(&self, key: &str) -> String {
        format!("Press {key} to {}", self.step)
    }
}

/// The keys of the first few remedies that are on offer together.
pub const ADVICE_KEYS: [&str; 6] = ["A", "5", "6", "7", "8", "9"];

/// A warning, and what mends it.
pub struct Advice {
    pub warning: Warning,
    /// With its key.
    pub mend: Option<(&'static str, Mend)>,
}

impl Advice {
    pub fn on(warnings: Vec<Warning>, document: &Document) -> Vec<Self> {
        let mut keys = ADVICE_KEYS.into_iter();
        let advice = |warning: Warning| {
            let mend = Mend::first(warning.parts(), document.study(), document);
            let mend = mend.and_then(|mend| Some((keys.next()?, mend)));
            Self { warning, mend }
        };
        warnings.into_iter().map(advice).collect()
    }
}

/// Without the remedies that would only take back a refused change, as that has been done.
pub fn still_open(message: &Message, subject: &Study, document: &Document) -> Message {
    let leads_back = |remedy: &Remedy| {
        subject.settings != *document.settings()
            && applied(remedy, subject, document).as_ref() == Some(document.settings())
    };
    let mut message = message.clone();
    message.remedies.retain(|remedy| !leads_back(remedy));
    message
}

/// A remedy that edits the model needs one: under `auto`, that which was chosen.
fn applied(remedy: &Remedy, subject: &Study, document: &Document) -> Option<Settings> {
    if let Some(settings) = subject.apply(remedy).ok()? {
        return Some(settings);
    }
    let explicit = subject.clone().model(document.explicit_model()?);
    explicit.apply(remedy).ok()?
}
