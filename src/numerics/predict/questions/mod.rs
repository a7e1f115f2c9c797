//! Questions about the fitted curve, each answered with an interval. One file for each.

mod answer;
mod heights;
mod line;

mod asker;
mod panels;

mod grid;
mod tail;

mod drawn_maxima;

mod maximum;

mod region;

mod area;
mod best;
mod difference;
mod invert;
mod next;
mod peak;
mod slope;

mod steepest;

mod question;

pub use answer::{Answer, Answers, OutOfRange, Proposal, Unit};
pub use asker::Asker;
pub use best::Extreme;
pub use difference::{Contrast, differences};
pub use next::Goal;
pub use question::Question;
