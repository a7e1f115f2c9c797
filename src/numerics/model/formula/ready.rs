//! Formulas that have names, in the menus and in model text.

/// The name of each, and its model text.
pub const READY_FORMULAS: &[(&str, &str)] = &[
    ("exponential decay", "curve(a*exp(-x/tau) + c)"),
    (
        "Gaussian peak",
        "curve(a*exp(-(x - centre)^2/(2*width^2)) + c)",
    ),
    (
        "Lorentzian peak",
        "curve(a/(1 + ((x - centre)/width)^2) + c)",
    ),
    ("logistic", "curve(a/(1 + exp(-(x - centre)/width)) + c)"),
    ("power law", "curve(a*x^b)"),
    ("Michaelis-Menten", "curve(vmax*x/(km + x))"),
    (
        "damped sine",
        "curve(a*exp(-x/tau)*sin(2*pi*x/period + phase) + c)",
    ),
    (
        "Hill",
        "curve(y0 + (yinf - y0)/(1 + (ec50/x)^hill), hill~0..inf)",
    ),
    ("bi-exponential", "curve(a1*exp(-x/tau1) + a2*exp(-x/tau2))"),
    (
        "one-compartment",
        "curve(a*(exp(-ke*x) - exp(-ka*x)), a~0..inf)",
    ),
    ("Gompertz", "curve(a*exp(-exp(-k*(x - centre))))"),
    (
        "Voigt peak",
        "curve(area*voigt((x - centre)/sigma, gamma/sigma)/sigma + c, gamma~0..inf)",
    ),
    (BASELINE, "curve(slope*x + c)"),
];

/// The name of the line that peaks stand on.
pub const BASELINE: &str = "baseline";

/// What else people call some of them.
const SYNONYMS: &[(&str, &str)] = &[
    ("decay", "exponential decay"),
    ("Lorentzian", "Lorentzian peak"),
    ("Voigt", "Voigt peak"),
    ("4PL", "Hill"),
    ("four-parameter logistic", "Hill"),
    ("Bateman", "one-compartment"),
];

/// Whether two names differ only in case, blanks, hyphens and underscores.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    plain(a) == plain(b)
}

/// The model text of the formula with this name or synonym.
pub fn ready_formula(name: &str) -> Option<&'static str> {
    let synonym = SYNONYMS
        .iter()
        .find(|(synonym, _)| is_same_name(synonym, name));
    let name = synonym.map_or(name, |(_, usual)| usual);
    let (_, text) = READY_FORMULAS
        .iter()
        .find(|(known, _)| is_same_name(known, name))?;
    Some(text)
}
