//! The calculator for Bayes' rule.

use super::app::App;
use super::widgets::{Choice, Picker, Prompt};
use crate::Result;
use crate::numerics::bayes_rule::screening;
use crate::report::{answers, percent};
use crate::study::parse_share;

const RATES: [(&str, &str); 3] = [
    ("prior", "how many have the condition"),
    ("hit rate", "how many of those test positive"),
    ("false alarms", "how many of the others test positive"),
];

/// Opens with a screening test whose positives are mostly false.
pub fn open(app: &mut App) -> Result<()> {
    show(app, [0.01, 0.8, 0.096], 0)
}

fn show(app: &mut App, rates: [f64; 3], chosen: usize) -> Result<()> {
    let counts = answers::screening(&screening(rates[0], rates[1], rates[2])?);
    let choices = RATES.into_iter().enumerate().map(|(index, (name, about))| {
        Choice::new(
            name,
            format!("{:>6}  {about}", percent(rates[index])),
            move |app| {
                let prompt = Prompt::new(name, format!("{about}, such as 5%"), move |app, text| {
                    let mut rates = rates;
                    rates[index] = parse_share(text)?;
                    show(app, rates, index)
                });
                prompt.open(app)
            },
        )
    });
    Picker::new("Bayes' rule: Enter changes a rate", choices)
        .at(RATES[chosen].0)
        .above(counts)
        .open(app)
}
