//! `krige ask`

use crate::cli::action::Action;
use crate::cli::console::{print, print_json, warn};
use crate::cli::console::{stream, with_progress};
use crate::cli::flags::MachineFlags;
use crate::cli::flags::ReadFlags;
use crate::command::in_flags;
use crate::error::{Error, Result};
use crate::numerics::data::Slice;
use crate::numerics::data::Variable;
use crate::numerics::fit::Fit;
use crate::output::check_not_printed_to;
use crate::report::answers;
use crate::report::unknowns;
use crate::study::Extreme;
use crate::study::{self, Goal, Question, parse_end, parse_share, parse_value};
use crate::study::{Unknowns, open_unknowns};
use clap::{Args, Command, ValueEnum};
use std::path::Path;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  krige ask fit.json slope 25
  krige ask fit.json area 15 25
  krige ask fit.json area 0 inf
  krige ask fit.json steepest
  krige ask fit.json value 'ln(2)/k'
  krige ask fit.json invert 0.7
  krige ask fit.json invert --at unknowns.csv
  krige ask fit.json difference treated plain --hold conc=0.5
  krige ask fit.json peak --along temp --hold pressure=3
  krige ask fit.json best --goal min
  krige ask fit.json next --goal max --count 4";

/// Ask a saved fit for a slope, an area, its peak, the x behind a reading, a derived value, the best setting, or where to measure next
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Ask {
    /// A fit that --save wrote
    fit: PathBuf,
    question: Kind,
    /// X for slope, FROM for area, Y for invert, FORMULA for value, a group for difference
    #[arg(allow_hyphen_values = true)]
    value: Option<String>,
    /// Where an area ends, which may be inf; the other group of a difference
    #[arg(allow_hyphen_values = true)]
    to: Option<String>,
    /// For invert, a file of readings in a column named as y; the answer is CSV
    #[arg(long, value_name = "FILE", conflicts_with_all = ["value", "json"])]
    at: Option<PathBuf>,
    /// What the next measurement is for [default: explore], or which extreme is best [default: max]
    #[arg(long)]
    goal: Option<Aim>,
    /// For next, how many points to propose together [default: 1]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// With several inputs, the one that moves [default: the first]
    #[arg(long, value_name = "INPUT")]
    along: Option<String>,
    /// Where another input stays, or the group that is meant [default: at its mean; a new group]
    #[arg(long, value_name = "INPUT=VALUE")]
    hold: Vec<String>,
    /// The share that each interval holds
    #[arg(long, default_value = "0.95", value_parser = parse_share)]
    level: f64,
    /// Print one line of JSON instead of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The curve's slope at X
    Slope,
    /// The area under the curve between FROM and TO
    Area,
    /// Where the curve is highest
    Peak,
    /// Where the curve rises or falls fastest, and its slope there
    Steepest,
    /// Every x at which the curve is Y
    Invert,
    /// One group's curve less another's
    Difference,
    /// A function of the parameters
    Value,
    /// The setting of all the inputs at which the curve is highest, or lowest
    Best,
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

impl Action for Ask {
    fn run(self, _: &Command) -> Result<()> {
        self.machine.start_threads();
        let fit = self.machine.open_fit(&self.fit)?;
        let data = fit.data();
        let held = self.held()?;
        let slice = || study::slice_named(data, self.along.as_deref(), &held);
        self.check_flags()?;
        if let Some(file) = &self.at {
            return self.read_unknowns(&fit, file, &slice()?);
        }
        let answers = match (self.question, &self.value, &self.to) {
            (Kind::Value, Some(formula), None) => study::value(&fit, formula, self.level)?,
            (Kind::Difference, Some(first), Some(second)) => {
                study::difference(&fit, [first, second], &held, self.level)?
            }
            _ => {
                let slice = slice()?;
                let question = self.question(&data.inputs[slice.along], &data.output)?;
                study::answer(&fit, question, &slice, self.level)?
            }
        };
        warn(&answers.warnings);
        if self.json {
            print_json(&answers::json(&answers, in_flags))
        } else {
            print(&answers::text(&fit, &answers, self.level))
        }
    }
}

impl Ask {
    fn read_unknowns(&self, fit: &Fit, file: &Path, slice: &Slice) -> Result<()> {
        check_not_printed_to(file)?;
        let options = self.read.options(&self.machine)?;
        let table = open_unknowns(file, &options, &fit.given_rows().provenance)?;
        let found = with_progress(|control| Unknowns::of(fit, table, slice, self.level, control))?;
        warn(&found.warnings);
        stream(|out| out.write_all(&unknowns::to_csv(&found)))
    }

    /// Each held input's name and value.
    fn held(&self) -> Result<Vec<(&str, &str)>> {
        let pairs: Option<_> = self.hold.iter().map(|text| text.rsplit_once('=')).collect();
        pairs.ok_or_else(|| Error::usage("--hold takes INPUT=VALUE"))
    }

    fn check_flags(&self) -> Result<()> {
        let is_next = matches!(self.question, Kind::Next);
        let moves_all = is_next || matches!(self.question, Kind::Best);
        if moves_all && (self.along.is_some() || !self.hold.is_empty()) {
            return Err(Error::usage(
                "next and best move every input, so they take no --along or --hold",
            ));
        }
        if matches!(self.question, Kind::Value) && (self.along.is_some() || !self.hold.is_empty()) {
            return Err(Error::usage(
                "value reads no input, so it takes no --along or --hold",
            ));
        }
        if self.at.is_some() && !matches!(self.question, Kind::Invert) {
            return Err(Error::usage("--at is only for invert"));
        }
        if !is_next && self.count.is_some() {
            return Err(Error::usage("--count is only for next"));
        }
        if !moves_all && self.goal.is_some() {
            return Err(Error::usage("--goal is only for next and best"));
        }
        Ok(())
    }

    fn question(&self, input: &Variable, output: &Variable) -> Result<Question> {
        let x = |text: &str| parse_value(text, input);
        let end = |text: &str| parse_end(text, input);
        match (self.question, &self.value, &self.to) {
            (Kind::Slope, Some(at), None) => Ok(Question::Slope(x(at)?)),
            (Kind::Area, Some(from), Some(to)) => Ok(Question::Area(end(from)?, end(to)?)),
            (Kind::Peak, None, _) => Ok(Question::Peak),
            (Kind::Steepest, None, _) => Ok(Question::Steepest),
            (Kind::Invert, Some(y), None) => Ok(Question::Invert(parse_value(y, output)?)),
            (Kind::Best, None, _) => self.extreme().map(Question::Best),
            (Kind::Next, None, _) => Ok(Question::Next(self.goal(), self.count.unwrap_or(1))),
            _ => Err(Error::usage(
                "ask one of: slope X, area FROM TO, peak, steepest, invert Y, invert --at FILE, difference A B, value FORMULA, best, next",
            )),
        }
    }

    fn extreme(&self) -> Result<Extreme> {
        match self.goal {
            None | Some(Aim::Max) => Ok(Extreme::Highest),
            Some(Aim::Min) => Ok(Extreme::Lowest),
            Some(Aim::Explore) => Err(Error::usage("the goal of best is max or min")),
        }
    }

    fn goal(&self) -> Goal {
        match self.goal {
            None | Some(Aim::Explore) => Goal::Explore,
            Some(Aim::Max) => Goal::Max,
            Some(Aim::Min) => Goal::Min,
        }
    }
}
