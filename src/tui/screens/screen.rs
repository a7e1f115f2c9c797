//! The contract of a screen.

use crate::tui::bindings::Group;
use crate::tui::context::Context;
use crate::tui::effect::Effect;
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

/// A screen is also a [`Component`](crate::tui::component::Component), whose actions its keys send.
pub trait Screen {
    /// Its bindings, and which of them work while it is in sight.
    fn keys(&self, context: &Context) -> Vec<Group>;

    /// What it makes of a key of this name that has no binding.
    fn typed(&self, _: &str) -> Option<Effect> {
        None
    }

    fn draw(&self, context: &Context, surface: &mut Surface, area: Rect);

    /// One line, for when nothing has just happened.
    fn status(&self, context: &Context) -> String;
}
