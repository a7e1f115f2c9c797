//! The help, the palette of commands, and the list of warnings.

use crate::error::Warning;
use crate::tui::bindings::{Binding, Group, Keymap};
use crate::tui::effect::Effect;
use crate::tui::mending::Mend;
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

/// `mend` is what the key for advice would do, with the index of the warning that it answers.
pub fn warnings(warnings: &[Warning], mend: Option<(usize, Mend)>) -> Effect {
    if warnings.is_empty() {
        return Effect::say("There are no warnings");
    }
    let section = |warning: &Warning| Section {
        heading: warning.code.replace('_', " "),
        text: warning_text(warning),
    };
    let mut sections = Vec::from_iter(warnings.iter().map(section));
    if let Some((index, mend)) = mend {
        sections[index].text += &format!("\n{}", mend.offer());
    }
    Reader::in_sections("Warnings", sections).into()
}
