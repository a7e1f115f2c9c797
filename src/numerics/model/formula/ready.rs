//! Formulas that the menus offer.

/// The name of each, and its model text.
pub const READY_FORMULAS: &[(&str, &str)] = &[
    ("exponential decay", "mean(a*exp(-x/tau) + c)"),
    (
        "Gaussian peak",
        "mean(a*exp(-(x - centre)^2/(2*width^2)) + c)",
    ),
    (
        "Lorentzian peak",
        "mean(a/(1 + ((x - centre)/width)^2) + c)",
    ),
    ("logistic", "mean(a/(1 + exp(-(x - centre)/width)) + c)"),
    ("power law", "mean(a*x^b)"),
    ("Michaelis-Menten", "mean(vmax*x/(km + x))"),
    (
        "damped sine",
        "mean(a*exp(-x/tau)*sin(2*pi*x/period + phase) + c)",
    ),
];
