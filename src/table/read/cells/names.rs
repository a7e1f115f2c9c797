//! A different name for every column.

use crate::error::{Warning, WarningKind};
use crate::text::name_list;
use std::collections::{HashMap, HashSet};

const MOST_NAMES_LISTED: usize = 8;

/// A second `v` becomes `v_2`, and a third column with no name `column_3`, unless those are taken.
pub fn distinct_names(written: &[String], warnings: &mut Vec<Warning>) -> Vec<String> {
    let mut taken: HashSet<String> = written.iter().cloned().collect();
    let mut uses = HashMap::new();
    let mut renamed = Vec::new();
    let mut names = Vec::new();
    for (index, name) in written.iter().enumerate() {
        let count = uses.entry(name).or_insert(0);
        *count += 1;
        if name.is_empty() {
            names.push(take_numbered("column", index + 1, &mut taken));
        } else if *count == 1 {
            names.push(name.clone());
        } else {
            names.push(take_numbered(name, *count, &mut taken));
            renamed.push(index);
        }
    }
    if !renamed.is_empty() {
        let renamed = renamed.iter().map(|&index| names[index].as_str());
        let list = name_list(renamed, MOST_NAMES_LISTED);
        let message = format!("some names are repeated; the later columns are called {list}");
        warnings.push(Warning::new(WarningKind::Header, message));
    }
    names
}

/// The first free name from `stem_number` on.
fn take_numbered(stem: &str, mut number: usize, taken: &mut HashSet<String>) -> String {
    loop {
        let name = format!("{stem}_{number}");
        if taken.insert(name.clone()) {
            return name;
        }
        number += 1;
    }
}
