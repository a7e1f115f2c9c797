//! The table of keys: free of clashes, and the source of docs/keys.md.

use super::{Session, key_named};
use crate::tui::keys::{active, groups};
use std::collections::HashSet;

#[test]
fn no_two_commands_share_a_key_where_both_work() {
    let mut session = Session::open("@stackloss");
    for group in groups() {
        (group.enter)(&mut session.app);
        assert!(
            (group.works)(&session.app),
            "{} cannot be entered",
            group.title
        );
        let mut taken = HashSet::new();
        for (name, _) in active(&session.app).flat_map(|binding| binding.names()) {
            key_named(name);
            assert!(
                taken.insert(name),
                "{name} does two things in {}",
                group.title
            );
        }
    }
}

#[test]
fn the_page_of_keys_is_the_table() {
    const MARK: &str = "<!-- Below, the bindings. To refresh: INSTA_UPDATE=always cargo test the_page_of_keys -->\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
    let page = std::fs::read_to_string(path).unwrap();
    let mut wanted = format!("{}{MARK}", page.split(MARK).next().unwrap());
    for group in groups() {
        wanted += &format!(
            "\n## {}\n\n| Keys | What they do |\n|---|---|\n",
            group.title
        );
        for binding in group.bindings {
            let keys =
                Vec::from_iter(binding.shown().iter().map(|key| format!("`{key}`"))).join(" ");
            wanted += &format!(
                "| {} | {} |\n",
                if keys.is_empty() {
                    "through `:`"
                } else {
                    &keys
                },
                binding.help
            );
        }
    }
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(path, wanted).unwrap();
    } else {
        assert_eq!(page, wanted);
    }
}
