//! Formulas that the menus offer.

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
];
