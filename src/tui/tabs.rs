//! The keys that go among a screen's views.

use super::bindings::{Binding, TABS, key, pair};
use super::effect::Effect;
use super::widgets::{Choice, Picker};

/// `step` goes to a neighbour, and `views` are those on offer, each with the way to it.
pub fn keys<E: Into<Effect>>(step: fn(isize) -> E, views: Vec<(&str, Effect)>) -> [Binding; 2] {
    let choice = |(name, effect): (&str, Effect)| Choice::new(name, "", effect);
    let menu = Picker::new("View", views.into_iter().map(choice).collect()).numbered();
    [
        pair(TABS, "Go to the next view", step).hint_for("Tab v", "view"),
        key("v", "View: go straight to any of them", menu),
    ]
}
