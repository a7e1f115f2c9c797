//! The commands in the documentation run. Each page gets one folder, so a later command may use an earlier one's file.

use crate::harness::{Folder, repository};
use std::fs;

const COMMANDS: &str = "describe fit predict sample simulate compare search ask bayes completions man help --help --version";

/// The lines of the `sh` blocks that start with `krige`, joined where they end in a backslash.
fn calls(page: &str) -> Vec<String> {
    let blocks = page
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().replace("\\\n", " "));
    let lines = blocks.flat_map(|block| {
        block
            .lines()
            .map(|line| line.trim().trim_start_matches("$ ").to_owned())
            .collect::<Vec<_>>()
    });
    lines.filter(|line| line.starts_with("krige ")).collect()
}

/// Not the TUI, nothing that waits for more rows, and nothing that needs the reader's own files, programs or variables.
fn can_run(call: &str) -> bool {
    let code = call.split(" #").next().unwrap();
    let names_command = COMMANDS
        .split(' ')
        .any(|name| code.split_whitespace().nth(1) == Some(name));
    names_command
        && !["--follow", " | ", "$", " ~/", "/*"]
            .iter()
            .any(|feature| code.contains(feature))
}

#[test]
fn documented_commands_succeed() {
    let pages = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages.chain([repository().join("README.md")]);
    let mut ran = 0;
    for page in
        pages.filter(|page| page.is_file() && page.extension().is_some_and(|kind| kind == "md"))
    {
        let folder = Folder::new();
        for call in calls(&fs::read_to_string(&page).unwrap())
            .iter()
            .filter(|call| can_run(call))
        {
            let outcome = folder.shell(call);
            assert_eq!(
                outcome.status,
                Some(0),
                "{}: {call}\n{}",
                page.display(),
                outcome.err
            );
            ran += 1;
        }
    }
    assert!(ran >= 20, "only {ran} commands were found");
}
