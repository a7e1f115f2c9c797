//! The filter and the smoother for a wide state. The rows are taken a chunk at a time: within a chunk the work is the
//! dense solver's, and between chunks it is the Kalman filter's. So what grows as the square of the state's size is
//! done in products of matrices.

mod backward;
mod derivatives;
mod evidence;
mod forward;
mod generators;
mod gradient;
mod posterior;
mod record;
mod transition;
mod within;

pub use evidence::evidence;
pub use gradient::gradient;
pub use posterior::posterior;
pub use record::numbers_held;
