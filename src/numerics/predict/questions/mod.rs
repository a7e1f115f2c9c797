//! Questions about the fitted curve, each answered with an interval. One file for each.

mod answer;

mod asker;

mod area;
mod invert;
mod next;
mod peak;
mod slope;

mod question;

pub use answer::{Answer, Answers};
pub use asker::Asker;
pub use next::Goal;
pub use question::Question;
