//! `krige bayes`

use crate::cli::action::Action;
use crate::cli::console::{print, print_json};
use crate::error::Result;
use crate::report::screening;
use crate::study::{parse_share, screening};
use clap::{Args, Command};

/// Bayes' rule for a positive test result, with the table of counts
#[derive(Args)]
#[command(
    after_help = "Examples:\n  krige bayes --prior 1% --hit-rate 80% --false-alarm 9.6%",
    allow_negative_numbers = true
)]
pub struct Bayes {
    /// The share who have the condition, such as 0.01 or 1%
    #[arg(long, value_name = "P", value_parser = parse_share)]
    prior: f64,
    /// The share of those who test positive
    #[arg(long, value_name = "P", value_parser = parse_share)]
    hit_rate: f64,
    /// The share of the others who test positive
    #[arg(long, value_name = "P", value_parser = parse_share)]
    false_alarm: f64,
    /// Print one line of JSON instead of the report
    #[arg(long)]
    json: bool,
}

impl Action for Bayes {
    fn run(self, _: &Command) -> Result<()> {
        let result = screening(self.prior, self.hit_rate, self.false_alarm)?;
        if self.json {
            print_json(&screening::json(&result))
        } else {
            print(&screening::text(&result))
        }
    }
}
