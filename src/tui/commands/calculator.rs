//! The calculator for Bayes' rule.

use crate::report::{percent, screening};
use crate::study::{parse_share, screening};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::widgets::{Choice, Picker, Prompt};

/// The name of each rate, and what it means.
const RATES: [(&str, &str); 3] = [
    ("prior", "how many have the condition"),
    ("hit rate", "how many of those test positive"),
    ("false alarms", "how many of the others test positive"),
];

/// It opens on a test whose positives are mostly false.
pub const SCREENING_TEST: Show = Show {
    rates: [0.01, 0.8, 0.096],
    highlighted: 0,
};

pub struct Calculator;

#[derive(Clone, Copy)]
pub struct Show {
    rates: [f64; 3],
    highlighted: usize,
}

impl effect::Action for Show {}

impl Component for Calculator {
    type Action = Show;

    fn update(&mut self, Show { rates, highlighted }: Show, _: &Context) -> Response {
        let [prior, hit_rate, false_alarms] = rates;
        let counts = screening::text(&screening(prior, hit_rate, false_alarms)?);
        let choices = (0..RATES.len()).map(|index| choice(rates, index)).collect();
        let picker = Picker::new("Bayes' rule: Enter changes a rate", choices);
        Ok(picker.starting_at(Some(highlighted)).noting(&counts).into())
    }
}

fn choice(rates: [f64; 3], index: usize) -> Choice<Effect> {
    let (name, about) = RATES[index];
    let prompt = Prompt::new(name, format!("{about}, such as 5%"), move |text| {
        let mut rates = rates;
        rates[index] = parse_share(text)?;
        Ok(Show {
            rates,
            highlighted: index,
        })
    });
    Choice::new(
        name,
        format!("{:>6}  {about}", percent(rates[index])),
        prompt,
    )
}
