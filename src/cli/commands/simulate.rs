//! `krige simulate`

use crate::cli::action::Action;
use crate::cli::console::print_sheet;
use crate::cli::flags::{MachineFlags, PointFlags};
use crate::error::Result;
use crate::numerics::data::Provenance;
use crate::study::{OwnFormulas, Simulation};
use clap::{Args, Command};

const EXAMPLES: &str = "\
Examples:
  krige simulate -m 'curve(sin(x)) + noise(0.2)' --grid 0:10:30
  krige simulate -m 'rbf(length=1, sd=2) + student(sd=0.1, dof=3)' --grid 0:10:80 --seed 4";

/// Write made-up data as CSV: a formula or a draw from a model's prior, and noisy readings of it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Simulate {
    /// The curve and its noise, with their values
    #[arg(short, long)]
    model: String,
    /// The name of the first input [default: x, or as in the file of points]
    #[arg(short, value_name = "NAME")]
    x: Option<String>,
    /// The name of the readings
    #[arg(short, value_name = "NAME", default_value = "y")]
    y: String,
    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print one line of JSON instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Action for Simulate {
    fn run(self, _: &Command) -> Result<()> {
        self.machine.start_threads();
        let max_memory = self.machine.max_memory();
        let source = self.points.source(&Provenance::default(), &self.machine)?;
        let mut asked = source.own_points(max_memory)?;
        if let (Some(name), Some(input)) = (self.x, asked.inputs.first_mut()) {
            input.name = name;
        }
        let model = OwnFormulas::in_config_folder().spell_out(&self.model)?;
        let simulation = Simulation::of(&model, asked, &self.y, self.seed, max_memory)?;
        print_sheet(&simulation.sheet, self.json)
    }
}
