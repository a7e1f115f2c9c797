//! The help, the palette of commands, and the list of warnings.

use crate::tui::bindings::{Binding, Group, Keymap};
use crate::tui::effect::Effect;
use crate::tui::mending::Advice;
use crate::tui::widgets::{Choice, Picker, Reader, Section, fitted};
use crate::tui::wording::warning_text;

const KEYS_WIDTH: usize = 20;
const BRIEF_KEYS_WIDTH: usize = 6;
const PLACE_WIDTH: usize = 10;

/// The keys that work now.
pub fn help(keymap: &Keymap) -> Effect {
    let sections = keymap.working_groups().map(section).collect();
    Reader::in_sections("Keys (Ctrl-C to quit)", sections).into()
}

fn section(group: &Group) -> Section {
    let mut text = String::new();
    for binding in &group.bindings {
        let keys = binding.names().join(" ");
        if !keys.is_empty() {
            text += &format!("{} {}\n", fitted(&keys, KEYS_WIDTH), binding.help);
        }
    }
    let heading = group.title();
    Section { heading, text }
}

/// Every command of every screen, with those that work now first. Choosing one goes to where it works.
pub fn palette(keymap: &Keymap) -> Effect {
    let elsewhere = keymap.0.iter().filter(|group| !group.works);
    let mut choices = Vec::new();
    for group in keymap.working_groups().chain(elsewhere) {
        let commands = group
            .bindings
            .iter()
            .filter(|binding| !binding.only_scrolls());
        choices.extend(commands.map(|binding| choice(binding, group)));
    }
    Picker::new("Commands", choices).into()
}

fn choice(binding: &Binding, group: &Group) -> Choice<Effect> {
    let keys = fitted(&binding.brief_names(), BRIEF_KEYS_WIDTH);
    let place = fitted(group.place, PLACE_WIDTH);
    let mut effect = binding.effect().clone();
    if !group.works {
        effect = group.enter.clone().then(effect);
    }
    Choice::new(binding.help, format!("{keys} {place}"), effect)
}

pub fn warnings(advice: &[Advice]) -> Effect {
    if advice.is_empty() {
        return Effect::say("There are no warnings");
    }
    let section = |Advice { warning, mend }: &Advice| {
        let mut text = warning_text(warning);
        if let Some((key, mend)) = mend {
            text += &format!("\n{}", mend.offer(key));
        }
        let heading = warning.code.replace('_', " ");
        Section { heading, text }
    };
    Reader::in_sections("Warnings", advice.iter().map(section).collect()).into()
}
