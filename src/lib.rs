//! Probabilistic regression with honest error bands: Gaussian processes, polynomials and your own formulas.
//!
//! Read a [`Table`], describe a [`Study`] of it, and ask the [`Fit`]:
//!
//! ```
//! use krige::{Fit, ReadOptions, Study, Table};
//!
//! let csv = "dose,response\n0,0.1\n1,0.9\n2,2.1\n3,2.9\n4,4.1\n5,4.9\n";
//! let table = Table::from_bytes("doses", csv.as_bytes(), &ReadOptions::default())?;
//! let fit = Study::new(table).x(["dose"]).y("response").model("linear + noise").fit()?;
//!
//! let prediction = fit.predict(&[[2.5]], 0.95)?[0];
//! assert!((prediction.mean - 2.5).abs() < 0.01 && prediction.sd_f < prediction.sd_y);
//! assert_eq!(fit.sample(&[[0.0], [5.0]], 3, 0)?.len(), 3);
//! assert_eq!(Fit::from_json(&fit.to_json())?.log_evidence(), fit.log_evidence());
//! # Ok::<(), krige::Error>(())
//! ```
//!
//! Values that are already in memory need no file: make each a [`Column`].
//!
//! ```
//! use krige::{Column, Method, Study, Table};
//!
//! let time = Column::numbers("time", [0.0, 1.0, 2.0, 3.0]).with_unit("s");
//! let distance = Column::numbers("distance", [1.0, 3.1, 4.9, 7.0]).with_unit("m");
//! let table = Table::from_columns("trolley", [time, distance])?;
//! let fit = Study::new(table).model("poly(1)").method(Method::LeastSquares).fit()?;
//!
//! assert!((fit.predict(&[[1.5]], 0.95)?[0].mean - 4.0).abs() < 1e-9);
//! # Ok::<(), krige::Error>(())
//! ```

#![warn(missing_docs)]

// Each module imports only from those in earlier groups.
mod error;
mod machine;
mod signals;
mod text;

mod parallel;

mod numerics;
mod output;
mod plot;
mod table;

mod saved;

mod study;

mod command;

mod report;

mod api;
mod cli;
mod tui;

mod program;

pub use error::{Error, ErrorKind, Result, Warning};
pub use numerics::fit::{Estimate, Fit};
pub use numerics::inference::Method;
pub use numerics::predict::Prediction;
pub use program::main;
pub use study::Study;
pub use table::{Column, ReadOptions, Table};
