//! Advice that names a flag, reworded to name the key that does the same.

/// A longer phrase stands before its beginning.
const KEYS: [(&str, &str); 20] = [
    ("--method bayes", "Bayes (key m)"),
    ("--method ls", "least squares (key m)"),
    ("--method", "method (key m)"),
    ("--log-y", "log y (keys 1 Y)"),
    ("--log-x", "log x (keys 1 X)"),
    ("--holdout", "a back-test (keys 4 t)"),
    ("--integrate", "integration (key I)"),
    ("--solver auto", "the auto solver (type :solver)"),
    ("--solver", "solver (type :solver)"),
    ("--samples", "the samples (type :samples)"),
    ("--budget", "the budget (type :budget)"),
    ("--seed", "seed (type :seed)"),
    ("--along and --hold", "the keys x, y and ↑↓"),
    ("--yerr", "error bars (keys 1 e)"),
    ("--where", "the filter (keys 1 f)"),
    ("--exclude", "exclusion (keys 1 Tab d)"),
    ("--max-memory", "--max-memory when starting krige"),
    ("add it to -x", "make it an input (keys 1 +)"),
    ("`krige describe`", "i on the Data screen"),
    ("varying noise", "varying noise (key 2)"),
];

/// These are all in one menu.
const READING: [&str; 9] = [
    "header",
    "footer",
    "delimiter",
    "decimal",
    "na",
    "comment",
    "encoding",
    "sheet",
    "date-order",
];

pub fn in_keys(message: &str) -> String {
    let text = KEYS.iter().fold(message.to_owned(), |text, (flag, key)| {
        text.replace(flag, key)
    });
    let plain = READING.iter().fold(text.clone(), |text, name| {
        text.replace(&format!(" --{name}"), &format!(" {name}"))
    });
    if plain == text {
        text
    } else {
        plain + " (keys 1 r)"
    }
}
