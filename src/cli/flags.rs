//! The flags that several commands share.

use crate::error::{Error, Result, Warning};
use crate::numerics::data::InputKind;
use crate::numerics::data::{Points, Variable};
use crate::numerics::inference::{Method, solver_named};
use crate::numerics::solver::{AUTO, SOLVERS};
use crate::plot::Glyphs;
use crate::study::{Settings, grid_points, parse_count, parse_lines, parse_value, points_from};
use crate::table::{OVERRIDES, ReadOptions, Table, default_memory_limit};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

/// Lab machines are shared.
const MOST_THREADS_UNASKED: usize = 8;

#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct Shared {
    /// Threads to use [default: RAYON_NUM_THREADS, or else at most 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Refuse work that needs more, such as 500M or 8G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    /// The characters that plots are drawn with [default: by the locale]
    #[arg(long)]
    pub glyphs: Option<Glyphs>,
}

impl Shared {
    pub fn start_threads(&self) {
        let from_environment = std::env::var("RAYON_NUM_THREADS")
            .ok()
            .and_then(|count| count.parse().ok())
            .filter(|count| *count > 0);
        let cores = || {
            std::thread::available_parallelism()
                .map_or(1, usize::from)
                .min(MOST_THREADS_UNASKED)
        };
        let count = self
            .threads
            .map(usize::from)
            .or(from_environment)
            .unwrap_or_else(cores);
        // This fails only if the pool is already running, and then that pool serves.
        rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .build_global()
            .ok();
    }

    pub fn max_memory(&self) -> u64 {
        self.max_memory.unwrap_or_else(default_memory_limit)
    }

    pub fn glyphs(&self) -> Glyphs {
        self.glyphs.unwrap_or_else(Glyphs::from_locale)
    }
}

fn parse_size(text: &str) -> Result<u64> {
    let upper = text.trim().to_uppercase();
    let digits = upper.trim_end_matches('B').trim_end_matches('I');
    let power = digits
        .chars()
        .last()
        .and_then(|unit| "KMGT".find(unit))
        .map_or(0, |place| place + 1);
    let number = digits[..digits.len() - power.min(1)]
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| *number > 0.0);
    number
        .map(|number| (number * 1024f64.powi(power as i32)) as u64)
        .ok_or_else(|| Error::usage("write a size such as 500M or 8G"))
}

/// One flag for each of the reader's guesses, made from its table.
#[derive(Default)]
pub struct ReadFlags(Vec<(&'static str, String)>);

impl Args for ReadFlags {
    fn augment_args(command: Command) -> Command {
        command.args(OVERRIDES.iter().map(|known| {
            let flag = Arg::new(known.flag)
                .long(known.flag)
                .value_name(known.value_name)
                .help(known.help);
            flag.action(ArgAction::Append)
                .allow_hyphen_values(true)
                .help_heading("Reading the file")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ReadFlags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let given = |flag: &'static str| {
            matches
                .get_many::<String>(flag)
                .into_iter()
                .flatten()
                .map(move |value| (flag, value.clone()))
        };
        Ok(Self(
            OVERRIDES
                .iter()
                .flat_map(|known| given(known.flag))
                .collect(),
        ))
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl ReadFlags {
    pub fn options(&self, shared: &Shared) -> Result<ReadOptions> {
        let mut options = ReadOptions {
            max_memory: shared.max_memory,
            ..ReadOptions::default()
        };
        self.0
            .iter()
            .try_for_each(|(flag, value)| options.set(flag, value))
            .map(|()| options)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct DataFlags {
    /// The inputs, by name or number from 1; 0 is the row number [default: chosen from the file]
    #[arg(short, value_name = "A,B")]
    x: Vec<String>,
    /// The column to predict [default: the last one]
    #[arg(short, value_name = "COLUMN")]
    y: Option<String>,
    /// The column of each row's standard deviation
    #[arg(long, value_name = "COLUMN")]
    yerr: Option<String>,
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
    pub fn settings(&self, source: &str, shared: &Shared) -> Result<Settings> {
        self.applied(Settings::for_source(source), shared)
    }

    pub fn applied(&self, mut settings: Settings, shared: &Shared) -> Result<Settings> {
        settings.read = self.read.options(shared)?;
        settings.log_x |= self.log_x;
        settings.log_y |= self.log_y;
        settings.x = (!self.x.is_empty()).then(|| self.x.clone()).or(settings.x);
        settings.y = self.y.clone().or(settings.y);
        settings.yerr = self
            .yerr
            .clone()
            .or(settings.yerr)
            .filter(|name| !name.is_empty());
        settings.condition = self.condition.clone();
        for lines in &self.exclude {
            settings.excluded.append(&mut parse_lines(lines)?);
        }
        let cell = |text: &str| {
            parse_value(
                text,
                &Variable {
                    kind: InputKind::time_if(text.trim().parse::<f64>().is_err()),
                    ..Variable::named("--add")
                },
            )
        };
        settings.added = self
            .add
            .iter()
            .map(|row| row.split(',').map(cell).collect())
            .collect::<Result<_>>()?;
        Ok(settings)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelFlags {
    /// The model, such as 'rbf + periodic(period=1y)' [default: auto]
    #[arg(short, long)]
    model: Option<String>,
    #[command(flatten)]
    inference: InferenceFlags,
}

impl ModelFlags {
    /// Naming a model sets aside the method and the solver that an example or a saved fit had for its own.
    pub fn applied(&self, mut settings: Settings) -> Result<Settings> {
        if let Some(model) = &self.model {
            settings = Settings {
                model: model.clone(),
                method: Method::Bayes,
                solver: AUTO.name.into(),
                integrate: false,
                ..settings
            };
        }
        self.inference.applied(settings)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct InferenceFlags {
    /// bayes integrates the weights out, map plugs in their mode, ls (or ml) is least squares [default: bayes]
    #[arg(long, value_parser = Method::from_name)]
    method: Option<Method>,
    /// How the linear algebra is done [default: auto]
    #[arg(long, ignore_case = true, value_parser = solver_names())]
    solver: Option<String>,
    /// Average predictions over the posterior of the hyperparameters
    #[arg(long)]
    integrate: bool,
    /// Draws from the prior, under uniform noise [default: 1000000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    samples: Option<usize>,
    /// The seed of all random numbers [default: 0]
    #[arg(long)]
    seed: Option<u64>,
}

fn solver_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        SOLVERS
            .iter()
            .map(|solver| PossibleValue::new(solver.name).help(solver.about)),
    )
}

impl InferenceFlags {
    pub fn applied(&self, settings: Settings) -> Result<Settings> {
        Ok(Settings {
            method: self.method.unwrap_or(settings.method),
            solver: solver_named(self.solver.as_ref().unwrap_or(&settings.solver))?
                .name
                .into(),
            integrate: self.integrate || settings.integrate,
            samples: self.samples.unwrap_or(settings.samples),
            seed: self.seed.unwrap_or(settings.seed),
            ..settings
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Points")]
pub struct PointFlags {
    /// A file whose columns have the inputs' names
    #[arg(
        long,
        value_name = "FILE",
        required_unless_present = "grid",
        conflicts_with = "grid"
    )]
    pub at: Option<String>,
    /// Evenly spaced points, once for each input; write FROM..TO..N for times
    #[arg(long, value_name = "FROM:TO:N", allow_hyphen_values = true)]
    pub grid: Vec<String>,
    #[command(flatten)]
    read: ReadFlags,
}

impl PointFlags {
    pub fn table(&self, shared: &Shared) -> Result<Option<Table>> {
        self.at
            .as_ref()
            .map(|file| Table::open(file, &self.read.options(shared)?))
            .transpose()
    }

    /// `table` is what [`Self::table`] gave.
    pub fn points(
        &self,
        table: Option<Table>,
        inputs: &[Variable],
        shared: &Shared,
    ) -> Result<(Points, Vec<Warning>)> {
        match table {
            Some(table) => points_from(&table, inputs),
            None => Ok((
                grid_points(&self.grid, inputs, shared.max_memory())?,
                Vec::new(),
            )),
        }
    }
}
