//! Which rows and columns are fitted.

use super::machine::MachineFlags;
use super::reading::ReadFlags;
use crate::error::Result;
use crate::output::check_not_printed_to;
use crate::study::{Settings, parse_lines, parse_row};
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct DataFlags {
    /// The inputs, by name or number from 1; 0 is the row number, and a column of text is a category [default: chosen from the file]
    #[arg(short, value_name = "A,B")]
    x: Vec<String>,
    /// The column to predict, or several as A,B or A1..H12 or 'A*', each of which is a group [default: the last one]
    #[arg(short, value_name = "COLUMN")]
    y: Option<String>,
    /// The column of each row's standard deviation
    #[arg(long, value_name = "COLUMN")]
    yerr: Option<String>,
    /// The column of each row's standard deviation in x
    #[arg(long, value_name = "COLUMN")]
    xerr: Option<String>,
    /// The column whose labels put the rows into groups, for one joint fit; with several y, `column`
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Add a column that is computed from the others, such as 'inv_T = 1/T' or 'when = date(year, month)'
    #[arg(long = "let", value_name = "NAME = FORMULA")]
    computed: Vec<String>,
    /// Keep only the rows that meet a condition, such as 'temp > 20'
    #[arg(long = "where", value_name = "CONDITION")]
    condition: Option<String>,
    /// Leave out these lines of the file, such as 3,7-9
    #[arg(long, value_name = "LINES")]
    exclude: Vec<String>,
    /// Add a what-if row: the inputs, then y
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    add: Vec<String>,
    /// Let the model see the logarithm of x
    #[arg(long)]
    log_x: bool,
    /// Let the model see the logarithm of y; results stay in y's units
    #[arg(long)]
    log_y: bool,
    #[command(flatten)]
    read: ReadFlags,
}

impl DataFlags {
    /// The source's defaults, with these flags applied.
    pub fn settings(&self, source: &str, machine: &MachineFlags) -> Result<Settings> {
        check_not_printed_to(source.as_ref())?;
        self.applied(Settings::for_source(source), machine)
    }

    pub fn applied(&self, mut settings: Settings, machine: &MachineFlags) -> Result<Settings> {
        settings.read = self.read.options(machine)?;
        settings.computed.clone_from(&self.computed);
        settings.log_x |= self.log_x;
        settings.log_y |= self.log_y;
        if !self.x.is_empty() {
            settings.x = Some(self.x.clone());
        }
        if self.y.is_some() {
            settings.y = self.y.clone();
        }
        if self.yerr.is_some() {
            // An empty name drops the error bars that an example or a saved fit has.
            settings.yerr = self.yerr.clone().filter(|name| !name.is_empty());
        }
        if self.xerr.is_some() {
            settings.xerr = self.xerr.clone().filter(|name| !name.is_empty());
        }
        if self.group.is_some() {
            settings.group = self.group.clone().filter(|name| !name.is_empty());
        }
        settings.condition = self.condition.clone();
        for lines in &self.exclude {
            settings.excluded.append(&mut parse_lines(lines)?);
        }
        for row in &self.add {
            let values = parse_row(row).map_err(|error| error.within("--add"))?;
            settings.added.push(values);
        }
        Ok(settings)
    }
}
