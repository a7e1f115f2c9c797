//! How far a forecast goes: as the user says it, and as a number of the data's own steps.

use super::cadence::Cadence;
use super::months::{MONTHS_IN_YEAR, is_in_calendar, months_after};
use crate::error::{Error, Message, Remedy, Result, Setting};
use crate::numerics::data::{Data, Variable};
use crate::numerics::kernel::calendar::Unit;
use crate::numerics::math::column;
use crate::text::{counted, grouped, printable};

/// As many rows as a spreadsheet holds. A forecast of more is a slip of the keys.
const MOST_STEPS: usize = 1_000_000;
/// Unless the user says, a forecast goes about this share of the data's length: the part that is usually held out to
/// test one.
const USUAL_SHARE: f64 = 0.2;

/// How far ahead. Every amount is positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Rows(f64),
    /// Of the data's length.
    Share(f64),
    /// In the units of an x that is plain numbers.
    Span(f64),
    Seconds(f64),
    /// By the calendar.
    Months(f64),
}

/// So many steps after the last row, wherever that is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Horizon {
    pub cadence: Cadence,
    /// At least one.
    pub steps: usize,
}

impl Horizon {
    /// To the step that is nearest to `reach`.
    pub fn of(data: &Data, reach: Reach) -> Result<Self> {
        let cadence = cadence_of(data)?;
        let steps = steps_to(reach, &cadence, data)?.round();
        if steps < 1.0 {
            return Err(Error::usage(format!(
                "that is less than one step ahead, as the rows go {}",
                cadence.name()
            )));
        }
        if steps > MOST_STEPS as f64 {
            let most = grouped(MOST_STEPS);
            return Err(Error::usage(format!(
                "a forecast has at most {most} rows, and these go {}",
                cadence.name()
            )));
        }
        let horizon = Self {
            cadence,
            steps: steps as usize,
        };
        let end = horizon.end(data);
        if !end.is_finite() || (data.inputs[0].is_time() && !is_in_calendar(end)) {
            return Err(too_far(data));
        }
        Ok(horizon)
    }

    /// A round distance that the data can speak for: whole cycles of the calendar, or else rows to one digit.
    pub fn usual(data: &Data) -> Result<Self> {
        let cadence = cadence_of(data)?;
        let most = steps_to(Reach::Share(USUAL_SHARE), &cadence, data)?.min(MOST_STEPS as f64);
        let cycles = cadence.cycles();
        let steps = match cycles.iter().rfind(|cycle| cycle.steps <= most) {
            Some(cycle) => cycle.steps * (most / cycle.steps).floor(),
            None => to_one_digit(most),
        };
        Ok(Self {
            cadence,
            steps: steps.round() as usize,
        })
    }

    /// The x of each row of the forecast, in the column's own units.
    pub fn positions(&self, data: &Data) -> Vec<f64> {
        let (_, last) = data.span(0);
        let position = |step: usize| self.cadence.after(last, step as f64);
        (1..=self.steps).map(position).collect()
    }

    /// The last of them.
    pub fn end(&self, data: &Data) -> f64 {
        self.cadence.after(data.span(0).1, self.steps as f64)
    }

    /// Such as `2 years ahead`.
    pub fn distance(&self) -> String {
        format!("{} ahead", self.cadence.distance(self.steps))
    }

    /// Such as `2 years ahead, monthly`.
    pub fn description(&self) -> String {
        format!("{}, {}", self.distance(), self.cadence.name())
    }
}

fn to_one_digit(count: f64) -> f64 {
    let unit = 10f64.powf(count.log10().floor());
    unit * (count / unit).round()
}

fn cadence_of(data: &Data) -> Result<Cadence> {
    let [input] = &data.inputs[data.continuous()] else {
        let inputs = counted(data.continuous().len(), "input");
        let statement = format!("a forecast goes on along one input, and this fit has {inputs}");
        let message = Message::new(statement).remedy(Remedy::Choose(Setting::Points));
        return Err(Error::usage(message));
    };
    let xs = column(&data.x, 0).iter().map(|&x| input.to_natural(x));
    let mut xs: Vec<f64> = xs.collect();
    xs.dedup();
    if xs.len() < 2 {
        return Err(Error::data(format!(
            "'{}' is the same in every row, so it has no step to go on at",
            printable(&input.name)
        )));
    }
    let cadence = Cadence::of(&xs, input.is_time());
    Ok(if is_years(input) {
        cadence.of_years()
    } else {
        cadence
    })
}

/// Whether its name or its unit says that its plain numbers are years.
fn is_years(input: &Variable) -> bool {
    Unit::naming(input).is_some_and(Unit::is_year)
}

fn steps_to(reach: Reach, cadence: &Cadence, data: &Data) -> Result<f64> {
    let input = &data.inputs[0];
    let name = printable(&input.name);
    let (first, last) = data.span(0);
    if let (Reach::Months(months), Some(step), false) = (reach, cadence.months(), input.is_time()) {
        return Ok(months / step);
    }
    let end = match (reach, input.is_time()) {
        (Reach::Rows(rows), _) => return Ok(rows),
        (Reach::Share(share), _) => {
            let length = cadence.steps_between(first, last) + 1.0;
            return Ok((share * length).max(1.0));
        }
        (Reach::Span(span), false) | (Reach::Seconds(span), true) => Some(last + span),
        (Reach::Months(months), true) => months_after(last, months),
        (Reach::Months(months), false) if is_years(input) => Some(last + months / MONTHS_IN_YEAR),
        (Reach::Span(_), true) => {
            let message = Message::new(format!("'{name}' holds dates, so a span needs a unit"));
            return Err(Error::usage(message.advice("write one such as 30d or 2y")));
        }
        (Reach::Seconds(_) | Reach::Months(_), false) => {
            let statement =
                format!("'{name}' holds plain numbers, and a length of time needs dates");
            let message = Message::new(statement)
                .advice("give a number of rows")
                .advice("write +2 to go 2 further in its own units");
            return Err(Error::usage(message));
        }
    };
    let steps = end.map(|end| cadence.steps_between(last, end));
    steps
        .filter(|steps| !steps.is_nan())
        .ok_or_else(|| too_far(data))
}

fn too_far(data: &Data) -> Error {
    Error::usage(if data.inputs[0].is_time() {
        "the forecast would pass the year 9999, where dates end"
    } else {
        "the forecast would pass the largest number"
    })
}
