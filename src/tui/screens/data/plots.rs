//! Drawing the pictures, and the window through which they are seen.

use super::action::Action;
use super::pictures::{Easel, Picture, Subject, Window};
use crate::plot::{Figure, Ink, Mark, Range, Shape};
use crate::report::rows::MOST_BARS;
use crate::tui::context::Context;
use crate::tui::effect::{Effect, Response, refuse};
use crate::tui::memo::Latest;
use crate::tui::pictures::ready;
use crate::tui::typed;
use crate::tui::viewport::{PAN, ZOOM};
use crate::tui::widgets::{Prompt, Surface};
use ratatui::layout::Rect;
use std::cell::RefCell;
use std::sync::Arc;

#[derive(Default)]
pub struct Plots {
    window: Option<Window>,
    /// The main picture of the last frame, which is the one that the keys zoom.
    drawn: RefCell<Option<Arc<Picture>>>,
}

impl Plots {
    pub fn begin_frame(&self) {
        self.drawn.take();
    }

    /// Draws the main picture, with these rows of the table marked.
    pub fn draw(
        &self,
        subject: Subject,
        marked: &[usize],
        context: &Context,
        surface: &mut Surface,
        area: Rect,
    ) {
        let latest = self.latest("picture", subject, context, area);
        let Some(picture) = ready(surface, area, latest) else {
            return;
        };
        let mut figure = self.framed(&picture);
        let subset = &context.document.selection().subset;
        let excluded = picture.points(subset, subset.excluded().iter().copied().take(MOST_BARS));
        if !excluded.is_empty() {
            figure.add("excluded", Ink::Alert, Shape::Marks(Mark::Cross, excluded));
        }
        let marked = picture.points(subset, marked.iter().copied());
        figure.add("", Ink::Accent, Shape::Marks(Mark::Diamond, marked));
        surface.figure(area, &figure);
        self.drawn.replace(Some(picture));
    }

    /// Draws a lesser picture beside the main one.
    pub fn draw_second(
        &self,
        subject: Subject,
        context: &Context,
        surface: &mut Surface,
        area: Rect,
    ) {
        let latest = self.latest("second picture", subject, context, area);
        if let Some(picture) = ready(surface, area, latest) {
            surface.figure(area, &self.framed(&picture));
        }
    }

    fn latest(
        &self,
        name: &'static str,
        subject: Subject,
        context: &Context,
        area: Rect,
    ) -> Latest<Picture> {
        let document = &context.document;
        let easel = Easel {
            study: document.study().clone(),
            subset: document.selection().subset.clone(),
            roles: document.roles().cloned(),
            group: document.study().group_column(),
            size: area.as_size(),
            // Only a histogram is made anew for each window.
            window: (self.window.clone()).filter(|_| matches!(subject, Subject::Spread(_))),
        };
        let key = (subject, easel.group, easel.size, easel.window.clone());
        let revision = document.data_revision();
        context
            .memo
            .get(name, &[&revision, &key], move |_| subject.picture(&easel))
    }

    /// With its ranges fixed, so that what is added does not move them.
    fn framed(&self, picture: &Picture) -> Figure {
        let mut figure = picture.figure.clone();
        let zoomed = self
            .window
            .as_ref()
            .and_then(|window| window.range_on(&figure.x));
        figure.x.range = zoomed.or(figure.x.range);
        let [x, y] = figure.ranges();
        figure.x.range = Some(x);
        figure.y.range = Some(y);
        if let Some(unseen) = picture.unseen([x, y]) {
            let joint = if figure.title.is_empty() { "" } else { ", " };
            figure.title = format!("{unseen}{joint}{}", figure.title);
        }
        figure
    }

    /// The main picture, and the range across it.
    fn in_sight(&self) -> Response<(Arc<Picture>, Range)> {
        let Some(picture) = self.drawn.borrow().clone() else {
            return refuse("no plot is in sight; | shows it");
        };
        let [range, _] = self.framed(&picture).ranges();
        Ok((picture, range))
    }

    /// The median stays in its place, if it is in sight, so that zooming in leads to the bulk of the rows.
    pub fn zoom(&mut self, step: isize) -> Response {
        let (picture, range) = self.in_sight()?;
        let scale = picture.figure.x.scale;
        let fixed = picture
            .median
            .map_or(0.0, |median| scale.fraction(range, median));
        let fixed = if (0.0..=1.0).contains(&fixed) {
            fixed
        } else {
            0.5
        };
        let factor = ZOOM.powi(-step as i32);
        self.show(scale.part(
            range,
            fixed * (1.0 - factor),
            fixed + (1.0 - fixed) * factor,
        ))
    }

    pub fn pan(&mut self, step: isize) -> Response {
        let (picture, range) = self.in_sight()?;
        let shift = PAN * step as f64;
        self.show(picture.figure.x.scale.part(range, shift, 1.0 + shift))
    }

    pub fn ask_range(&self) -> Response {
        let (picture, _) = self.in_sight()?;
        let Some(variable) = picture.across.clone() else {
            return refuse("this plot has no column across it; z and Z zoom");
        };
        let title = format!("Show the range of {}", variable.name);
        let read = move |text: &str| typed::span(text, &variable).map(Action::SetRange);
        Ok(Prompt::new(title, "FROM..TO", read).into())
    }

    pub fn show(&mut self, range: Range) -> Response {
        let (picture, _) = self.in_sight()?;
        if !picture.figure.x.scale.spans(range) {
            return refuse("that range cannot be drawn; 0 resets the window");
        }
        self.window = Some(Window::new(&picture.figure.x, range));
        // A narrow plot may have no room for its title.
        let unseen = picture.unseen(self.framed(&picture).ranges());
        Ok(unseen.map_or(Effect::Nothing, |unseen| {
            Effect::say(format!("{unseen}; 0 shows them"))
        }))
    }

    pub fn reset(&mut self) {
        self.window = None;
    }
}
