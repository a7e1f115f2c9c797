//! `krige ask`

use super::flags::Shared;
use super::output::{print, print_json, warn, with_progress};
use super::predict::lasting_doubts;
use crate::error::{Error, Result};
use crate::numerics::data::{Data, Slice};
use crate::numerics::fit::{Goal, Question};
use crate::report::answers;
use crate::saved;
use crate::study::{parse_share, parse_value};
use crate::text::printable;
use clap::{Args, ValueEnum};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  krige ask fit.json slope 25
  krige ask fit.json area 15 25
  krige ask fit.json invert 0.7
  krige ask fit.json peak --along temp --hold pressure=3
  krige ask fit.json next --goal max";

/// Ask a saved fit for a slope, an area, its peak, the x behind a reading, or where to measure next
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Ask {
    /// A fit that --save wrote
    fit: PathBuf,
    question: Kind,
    /// X for slope, FROM for area, Y for invert
    #[arg(allow_hyphen_values = true)]
    value: Option<String>,
    /// Where an area ends
    #[arg(allow_hyphen_values = true)]
    to: Option<String>,
    /// What the next measurement is for [default: explore]
    #[arg(long)]
    goal: Option<Aim>,
    /// With several inputs, the one that moves [default: the first]
    #[arg(long, value_name = "INPUT")]
    along: Option<String>,
    /// Where another input stays [default: at its mean]
    #[arg(long, value_name = "INPUT=VALUE")]
    hold: Vec<String>,
    /// The share that each interval holds
    #[arg(long, default_value = "0.95", value_parser = parse_share)]
    level: f64,
    /// Print one line of JSON instead of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The curve's slope at X
    Slope,
    /// The area under the curve between FROM and TO
    Area,
    /// Where the curve is highest
    Peak,
    /// Every x at which the curve is Y
    Invert,
    /// Where to measure next
    Next,
}

#[derive(Clone, Copy, ValueEnum)]
enum Aim {
    /// Learn most about the curve
    Explore,
    /// Find its maximum
    Max,
    /// Find its minimum
    Min,
}

impl Ask {
    pub fn run(self) -> Result<()> {
        self.shared.start_threads();
        let fit =
            with_progress(|control| saved::open(&self.fit, self.shared.max_memory(), control))?;
        let slice = self.slice(fit.data())?;
        let mut found = fit.ask(self.question(fit.data(), slice.along)?, &slice, self.level)?;
        found.warnings.extend(lasting_doubts(&fit));
        warn(&found.warnings);
        if self.json {
            return print_json(&json!(found));
        }
        let lines: String = found
            .answers
            .iter()
            .map(|answer| answers::line(&fit, answer, self.level) + "\n")
            .collect();
        print(if lines.is_empty() {
            "no answer\n"
        } else {
            &lines
        })
    }

    fn question(&self, data: &Data, along: usize) -> Result<Question> {
        let x = |text: &str| parse_value(text, &data.inputs[along]);
        match (self.question, self.goal) {
            (Kind::Next, _) if self.along.is_some() || !self.hold.is_empty() => {
                return Err(Error::usage(
                    "next moves every input, so it takes no --along or --hold",
                ));
            }
            (Kind::Next, _) | (_, None) => {}
            _ => return Err(Error::usage("--goal is only for next")),
        }
        let goal = self.goal.map_or(Goal::Explore, |aim| {
            [Goal::Explore, Goal::Max, Goal::Min][aim as usize]
        });
        Ok(match (self.question, &self.value, &self.to) {
            (Kind::Slope, Some(at), None) => Question::Slope(x(at)?),
            (Kind::Area, Some(from), Some(to)) => Question::Area(x(from)?, x(to)?),
            (Kind::Peak, None, _) => Question::Peak,
            (Kind::Invert, Some(reading), None) => {
                Question::Invert(parse_value(reading, &data.output)?)
            }
            (Kind::Next, None, _) => Question::Next(goal),
            _ => {
                return Err(Error::usage(
                    "ask one of: slope X, area FROM TO, peak, invert Y, next",
                ));
            }
        })
    }

    fn slice(&self, data: &Data) -> Result<Slice> {
        let names: Vec<&str> = data
            .inputs
            .iter()
            .map(|input| input.name.as_str())
            .collect();
        let find = |name: &str| {
            let found = names.iter().position(|known| *known == name).or(names
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name)));
            found.ok_or_else(|| {
                Error::usage(printable(&format!(
                    "the fit has no input '{name}'; its inputs are {}",
                    names.join(", ")
                )))
            })
        };
        let mut slice = Slice::central(data, self.along.as_deref().map_or(Ok(0), find)?);
        for held in &self.hold {
            let (name, value) = held
                .rsplit_once('=')
                .ok_or_else(|| Error::usage("--hold takes INPUT=VALUE"))?;
            let input = find(name.trim())?;
            if input == slice.along {
                let message = format!(
                    "'{}' is the input that moves; name another with --along",
                    names[input]
                );
                return Err(Error::usage(printable(&message)));
            }
            slice.held[input] = parse_value(value, &data.inputs[input])?;
        }
        Ok(slice)
    }
}
