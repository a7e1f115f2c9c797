//! The contract of a view of the results.

use super::scene::Scene;
use crate::error::Warning;
use crate::numerics::fit::Fit;
use crate::tui::bindings::Binding;
use crate::tui::component::Recipient;
use crate::tui::context::Context;
use crate::tui::effect::{Batched, Effect};
use crate::tui::navigation::Sight;
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;
use std::sync::Arc;

/// A report fits inside a reader on 80 columns.
pub const REPORT_WIDTH: u16 = 76;

/// A view is also a [`Component`](crate::tui::component::Component), whose actions its keys send.
pub trait View: Recipient {
    fn keys(&self) -> Vec<Binding>;

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect);

    /// For a view of a batch, which does not wait for the study's own fit. It says whether it drew.
    fn draw_batch(&self, _: &Arc<Batched>, _: &Context, _: &mut Surface, _: Rect) -> bool {
        false
    }

    /// About what it shows, beyond the fit.
    fn warnings(&self, _: &Context) -> Vec<Warning> {
        Vec::new()
    }

    /// What it wants done when it is in sight, the fit is current and nothing is running.
    fn when_idle(&mut self, _: &Context) -> Effect {
        Effect::Nothing
    }
}

/// How much of the viewport a view shows, and so which of the shared keys work in it. Each includes those before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frame {
    None,
    Window,
    Cursor,
    /// Its cursor and its window have two inputs.
    Plane,
    /// It says where the other inputs are held.
    Slice,
}

/// A view's line in the table of views.
pub struct Entry {
    pub name: &'static str,
    pub frame: Frame,
    /// What other keys may come to it for.
    pub sights: &'static [Sight],
    is_offered: fn(&Context) -> bool,
    suits: Option<fn(&Fit) -> bool>,
    pub create: fn() -> Box<dyn View>,
}

impl Entry {
    /// Of a view that is always offered, and that only `Tab` leads to.
    pub const fn of<V: View + Default + 'static>(name: &'static str, frame: Frame) -> Self {
        Self {
            name,
            frame,
            sights: &[],
            is_offered: |_| true,
            suits: None,
            create: || Box::new(V::default()),
        }
    }

    pub const fn showing(mut self, sights: &'static [Sight]) -> Self {
        self.sights = sights;
        self
    }

    pub const fn for_several_inputs(mut self) -> Self {
        self.is_offered = |context| context.data().is_ok_and(|data| data.axis().is_none());
        self
    }

    pub const fn offered_if(mut self, is_offered: fn(&Context) -> bool) -> Self {
        self.is_offered = is_offered;
        self
    }

    /// Once there is a fit that it has something to show of.
    pub const fn for_fits(mut self, suits: fn(&Fit) -> bool) -> Self {
        self.suits = Some(suits);
        self
    }

    pub const fn for_a_forecast(mut self) -> Self {
        self.is_offered = |context| context.viewport.horizon().is_some();
        self
    }

    pub fn applies(&self, context: &Context) -> bool {
        let fit = context.fits.shown();
        (self.is_offered)(context)
            && self
                .suits
                .is_none_or(|suits| fit.is_some_and(|fit| suits(fit)))
    }
}
