//! Imports run one way. The order is that of the groups of `mod` lines in `lib.rs` and `numerics/mod.rs`.

use crate::harness::repository;
use std::fs;
use std::path::{Path, PathBuf};

/// Each file under `src` as its module path, with its code less comments.
fn sources() -> Vec<(Vec<String>, String)> {
    fn files(path: PathBuf) -> Vec<PathBuf> {
        match fs::read_dir(&path) {
            Ok(entries) => entries
                .flat_map(|entry| files(entry.unwrap().path()))
                .collect(),
            Err(_) => path
                .extension()
                .is_some_and(|kind| kind == "rs")
                .then_some(path)
                .into_iter()
                .collect(),
        }
    }
    let root = repository().join("src");
    let source = |file: PathBuf| {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let module = relative
            .iter()
            .map(|part| part.to_string_lossy().into_owned())
            .filter(|part| part != "mod");
        let text = fs::read_to_string(&file).unwrap();
        // Inline tests come last, and their `super` is the file itself.
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines();
        (
            module.collect(),
            code.filter(|line| !line.trim_start().starts_with("//"))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    };
    files(root.clone()).into_iter().map(source).collect()
}

/// Each declared module, with the number of its group.
fn groups(file: &Path) -> Vec<(String, usize)> {
    let text = fs::read_to_string(repository().join(file)).unwrap();
    let declared = |line: &str| {
        Some(
            line.trim_start_matches("pub ")
                .strip_prefix("mod ")?
                .strip_suffix(';')?
                .to_owned(),
        )
    };
    let paragraphs = text.split("\n\n").enumerate();
    paragraphs
        .flat_map(|(group, lines)| {
            lines
                .lines()
                .filter_map(declared)
                .map(move |name| (name, group))
        })
        .collect()
}

/// The paths that the start of `code` spells, with braces multiplied out, and the rest of the code.
fn expand<'a>(code: &'a str, mut path: Vec<&'a str>, found: &mut Vec<Vec<&'a str>>) -> &'a str {
    let code = code.trim_start();
    if let Some(mut rest) = code.strip_prefix('{') {
        loop {
            rest = expand(rest, path.clone(), found);
            let end = rest.find([',', '}']).unwrap();
            if rest[end..].starts_with('}') {
                return &rest[end + 1..];
            }
            rest = &rest[end + 1..];
        }
    }
    let (name, rest) = code.split_at(
        code.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(code.len()),
    );
    match name {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        _ => path.push(name),
    }
    if let Some(rest) = rest.strip_prefix("::") {
        return expand(rest, path, found);
    }
    found.push(path);
    rest
}

/// Every path in `code` that starts at `crate` or `super`, from the crate's root.
fn paths<'a>(module: &'a [String], mut code: &'a str) -> Vec<Vec<&'a str>> {
    let mut found = Vec::new();
    while let Some(start) = ["crate::", "super::"]
        .iter()
        .filter_map(|root| code.find(root))
        .min()
    {
        code = expand(
            &code[start..],
            module.iter().map(String::as_str).collect(),
            &mut found,
        );
    }
    found
}

#[test]
fn paths_are_followed_through_braces_and_super() {
    let module = ["numerics".to_owned(), "data".into()];
    let found = paths(
        &module,
        "use crate::{cli, plot::{a as b, c}}; super::super::tui::run()",
    );
    assert_eq!(
        found,
        [
            vec!["cli"],
            vec!["plot", "a"],
            vec!["plot", "c"],
            vec!["tui", "run"]
        ]
    );
}

#[test]
fn modules_import_only_from_earlier_groups() {
    let (mut faults, mut checked) = (Vec::new(), 0);
    for (depth, file) in ["src/lib.rs", "src/numerics/mod.rs"]
        .into_iter()
        .enumerate()
    {
        let groups = groups(Path::new(file));
        let group = |path: &[&str]| {
            let is_inside = depth == 0 || path.first() == Some(&"numerics");
            groups
                .iter()
                .find(|(name, _)| is_inside && path.get(depth) == Some(&name.as_str()))
                .cloned()
        };
        for (module, code) in sources() {
            let Some(own) = group(&module.iter().map(String::as_str).collect::<Vec<_>>()) else {
                continue;
            };
            for used in paths(&module, &code)
                .iter()
                .filter_map(|path| group(path))
                .filter(|used| *used != own)
            {
                checked += 1;
                if used.1 >= own.1 {
                    faults.push(format!("{} imports {}", module.join("::"), used.0));
                }
            }
        }
    }
    assert!(
        faults.is_empty() && checked > 200,
        "{faults:#?} among {checked}"
    );
}

#[test]
fn one_file_names_faer() {
    let users: Vec<_> = sources()
        .into_iter()
        .filter(|(_, code)| code.contains("faer::"))
        .map(|source| source.0)
        .collect();
    assert_eq!(users, [["numerics", "math", "linalg"]]);
}
