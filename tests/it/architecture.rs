//! The rules of docs/architecture.md that can be read off the source.

use crate::harness::repository;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// One file under `src` that is not a test.
struct Source {
    module: Vec<String>,
    /// Without comments, and without the tests at its end.
    code: String,
}

impl Source {
    fn name(&self) -> String {
        self.module.join("::")
    }

    fn is_within(&self, modules: &[&str]) -> bool {
        let name = self.name() + "::";
        (modules.iter()).any(|module| name.starts_with(&format!("{module}::")))
    }

    /// Every path that starts at `crate` or `super`, from the crate's root.
    fn paths(&self) -> Vec<Vec<&str>> {
        let mut found = Vec::new();
        let mut code = &self.code[..];
        let next = |code: &str| {
            ["crate::", "super::"]
                .iter()
                .filter_map(|root| code.find(root))
                .min()
        };
        while let Some(start) = next(code) {
            let here = self.module.iter().map(String::as_str).collect();
            code = expand(&code[start..], here, &mut found);
        }
        found
    }
}

fn sources() -> Vec<Source> {
    let mut found = Vec::new();
    collect(&repository().join("src"), &[], &mut found);
    assert!(found.len() > 100);
    found
}

fn collect(folder: &Path, parent: &[String], found: &mut Vec<Source>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_string_lossy();
        let mut module = parent.to_vec();
        match &*stem {
            "tests" => continue,
            "mod" | "lib" => {}
            name => module.push(name.into()),
        }
        if path.is_dir() {
            collect(&path, &module, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let is_code = |line: &&str| !line.trim_start().starts_with("//");
            let lines: Vec<&str> = before_tests.lines().filter(is_code).collect();
            let code = lines.join("\n");
            found.push(Source { module, code });
        }
    }
}

/// Finds the paths that the start of `code` spells, with braces multiplied out, and gives the rest of the code.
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
    let length = code.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '*');
    let (name, rest) = code.split_at(length.unwrap_or(code.len()));
    match name {
        "" => return rest,
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        _ => path.push(name),
    }
    if let Some(rest) = rest.strip_prefix("::") {
        return expand(rest, path, found);
    }
    found.push(path);
    rest
}

/// For each module, the siblings that it or its children import. A module's use of its own parent's items counts as
/// an import of itself, since the parent re-exports it.
fn sibling_imports(sources: &[Source]) -> BTreeMap<String, BTreeSet<String>> {
    let modules: BTreeSet<String> = sources.iter().map(Source::name).collect();
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for source in sources {
        for path in source.paths() {
            let shared = source
                .module
                .iter()
                .zip(&path)
                .take_while(|(own, used)| own == used);
            let depth = shared.count();
            if depth >= source.module.len() || depth >= path.len() {
                continue;
            }
            let user = source.module[..=depth].join("::");
            let used = path[..=depth].join("::");
            let used = if modules.contains(&used) {
                used
            } else {
                user.clone()
            };
            imports.entry(user).or_default().insert(used);
        }
    }
    imports
}

/// What is left after taking away, again and again, the modules that import none of the rest or that none imports.
fn cycles(mut imports: BTreeMap<String, BTreeSet<String>>) -> BTreeMap<String, BTreeSet<String>> {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.retain(|used| before.contains_key(used));
            !used.is_empty() && before.values().any(|used| used.contains(module))
        });
        if imports == before {
            return imports;
        }
    }
}

fn source(module: &str, code: &str) -> Source {
    Source {
        module: module.split("::").map(Into::into).collect(),
        code: code.into(),
    }
}

#[track_caller]
fn assert_none(sources: impl Iterator<Item = Source>) {
    let names: Vec<String> = sources.map(|source| source.name()).collect();
    assert!(names.is_empty(), "{names:#?}");
}

#[test]
fn paths_are_followed_through_braces_and_super() {
    let code = "use crate::{cli, plot::{a as b, c}}; super::super::tui::run()";
    let source = source("numerics::data", code);
    let found: Vec<String> = source.paths().iter().map(|path| path.join("::")).collect();
    assert_eq!(found, ["cli", "plot::a", "plot::c", "tui::run"]);
}

#[test]
fn a_cycle_is_found_at_any_depth() {
    let found = cycles(sibling_imports(&[
        source("a::b", "use super::c::C;"),
        source("a::c", ""),
        source("a::c::d", "use crate::a::b::B;"),
        source("a::e", "use super::b::B;"),
        source("a::f", "use super::ReExported;"),
    ]));
    assert!(found.keys().eq(["a::b", "a::c", "a::f"]), "{found:?}");
}

#[test]
fn imports_run_one_way_in_every_folder() {
    let found = cycles(sibling_imports(&sources()));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_core_imports_no_front_end_and_the_numerics_read_no_file() {
    let forbidden: [(&[&str], &[&str]); 3] = [
        (
            &["numerics", "table", "saved", "study"],
            &["cli", "tui", "command", "report"],
        ),
        (&["numerics"], &["table", "plot", "saved", "study"]),
        (&["cli", "tui"], &["cli", "tui"]),
    ];
    assert_none(sources().into_iter().filter(|source| {
        let mut rules = forbidden
            .iter()
            .filter(|(users, _)| source.is_within(users));
        rules.any(|(_, used)| {
            let is_forbidden =
                |path: &Vec<&str>| path[0] != source.module[0] && used.contains(&path[0]);
            source.paths().iter().any(is_forbidden)
        })
    }));
}

#[test]
fn the_core_names_no_flag() {
    let names_flag = |code: &str| {
        let after_dashes = code.split("--").skip(1);
        after_dashes
            .into_iter()
            .any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()))
    };
    let core = ["error", "numerics", "table", "saved", "study"];
    assert_none(
        (sources().into_iter())
            .filter(|source| source.is_within(&core) && names_flag(&source.code)),
    );
}

#[test]
fn only_a_family_knows_its_name() {
    let homes = ["numerics::kernel", "numerics::likelihood"];
    let (inside, outside): (Vec<_>, Vec<_>) = sources()
        .into_iter()
        .partition(|source| source.is_within(&homes));
    let declarations = inside
        .iter()
        .flat_map(|source| source.code.split("names: &[").skip(1));
    let names: Vec<&str> = declarations
        .filter_map(|rest| rest.split([',', ']']).next())
        .collect();
    assert!(names.contains(&"\"rbf\"") && names.contains(&"\"student\""));
    let is_tested = |code: &str, name: &str| {
        let tests = [
            format!("== {name}"),
            format!("!= {name}"),
            format!("{name} =>"),
            format!("contains({name})"),
        ];
        tests.iter().any(|test| code.contains(test))
    };
    assert_none(
        (outside.into_iter())
            .filter(|source| names.iter().any(|name| is_tested(&source.code, name))),
    );
}

#[test]
fn faer_and_rayon_each_have_one_home() {
    for (library, home) in [("faer::", "numerics::math"), ("rayon::", "parallel")] {
        let strays = |source: &Source| source.code.contains(library) && !source.is_within(&[home]);
        assert_none(sources().into_iter().filter(strays));
    }
}
