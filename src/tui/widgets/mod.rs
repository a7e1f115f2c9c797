//! Text on a buffer, and the overlays. They know nothing of what they show.

mod completion;
mod line;
mod reply;
mod scroll;
mod targets;
mod text;

mod surface;

mod picker;
mod prompt;
mod reader;

mod overlay;

pub use completion::Vocabulary;
pub use overlay::Overlay;
pub use picker::{Choice, Picker};
pub use prompt::Prompt;
pub use reader::{Reader, Section};
pub use reply::Reply;
pub use scroll::Scroll;
pub use surface::Surface;
pub use targets::{Target, Targets};
pub use text::{bar, fitted, right_aligned, wrapped};
