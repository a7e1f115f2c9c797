//! The table of keys: free of clashes, and the source of docs/keys.md.

use super::{Session, key_named};
use crate::tui::bindings::{Binding, Group};
use std::collections::{HashMap, HashSet};

#[test]
fn every_group_can_be_entered_and_no_two_commands_share_a_key_there() {
    let mut session = Session::open("@stackloss");
    for index in 0..session.app.keymap().0.len() {
        let enter = session.app.keymap().0[index].enter.clone();
        session.app.attempt(enter);
        let keymap = session.app.keymap();
        let title = keymap.0[index].title();
        assert!(keymap.0[index].works, "{title} cannot be entered");
        let mut taken = HashSet::new();
        for name in keymap.working().flat_map(Binding::names) {
            key_named(name);
            assert!(taken.insert(name), "{name} does two things in {title}");
        }
    }
}

/// These go wherever the view leads.
const MOVING_KEYS: &str = "h j k l";

#[test]
fn a_symbol_means_one_thing_on_every_screen() {
    let keymap = Session::open("@wave").app.keymap();
    let mut verbs = HashMap::new();
    for binding in keymap.0.iter().flat_map(|group| &group.bindings) {
        let verb = binding.help.split([' ', ':', ',']).next().unwrap();
        for name in binding.names() {
            if name.len() == 1 && !MOVING_KEYS.contains(name) {
                assert_eq!(*verbs.entry(name).or_insert(verb), verb, "{name}");
            }
        }
    }
}

fn section(group: &Group) -> String {
    let mut text = format!(
        "\n## {}\n\n| Keys | What they do |\n|---|---|\n",
        group.title()
    );
    for binding in &group.bindings {
        let keys = match binding.names().join("` `") {
            keys if keys.is_empty() => "through `:`".into(),
            keys => format!("`{keys}`"),
        };
        text += &format!("| {keys} | {} |\n", binding.help);
    }
    text
}

#[test]
fn the_page_of_keys_is_the_table() {
    const MARK: &str = "<!-- Below, the bindings. To refresh: INSTA_UPDATE=always cargo test the_page_of_keys -->\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
    let page = std::fs::read_to_string(path).unwrap();
    let (introduction, _) = page.split_once(MARK).unwrap();
    let keymap = Session::open("@wave").app.keymap();
    let sections = String::from_iter(keymap.0.iter().map(section));
    let wanted = format!("{introduction}{MARK}{sections}");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(path, wanted).unwrap();
    } else {
        assert_eq!(page, wanted);
    }
}
