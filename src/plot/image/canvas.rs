//! Pixels, and anti-aliased paths painted on them.

use super::colour::Colour;
use zeno::{Bounds, Command, Mask, Point, Scratch, Style, Transform};

const CHANNELS: usize = 3;

/// Where paths land on a canvas.
#[derive(Clone, Copy)]
pub struct View {
    /// From a path's coordinates to pixels.
    transform: Transform,
    /// Nothing is painted outside these whole pixels.
    clip: Bounds,
}

impl View {
    /// The view in which `transform` is applied first.
    pub fn within(self, transform: Transform) -> Self {
        let transform = transform.then(&self.transform);
        Self { transform, ..self }
    }

    /// The view cut to the box from its origin to `corner`.
    pub fn clipped(self, corner: Point) -> Self {
        let corners = [Point::ZERO, corner].map(|point| self.transform.transform_point(point));
        let clip = self.visible(Bounds::from_points(corners));
        Self { clip, ..self }
    }

    /// The whole pixels that `bounds` touches within the clip.
    fn visible(&self, bounds: Bounds) -> Bounds {
        let Bounds { min, max } = self.clip;
        let inside =
            |point: Point| Point::new(point.x.max(min.x).min(max.x), point.y.max(min.y).min(max.y));
        Bounds::new(inside(bounds.min.floor()), inside(bounds.max.ceil()))
    }
}

/// An opaque image.
pub struct Canvas {
    pub width: usize,
    pub height: usize,
    /// Row by row, from the top.
    pixels: Vec<[u8; CHANNELS]>,
    scratch: Scratch,
}

impl Canvas {
    pub fn new(width: usize, height: usize, background: Colour) -> Self {
        Self {
            width,
            height,
            pixels: vec![background.0; width * height],
            scratch: Scratch::new(),
        }
    }

    /// The whole canvas, with `scale` pixels to a unit.
    pub fn view(&self, scale: f32) -> View {
        View {
            transform: Transform::scale(scale, scale),
            clip: Bounds::new(
                Point::ZERO,
                Point::new(self.width as f32, self.height as f32),
            ),
        }
    }

    /// The bytes of each row.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.pixels.chunks(self.width).map(<[_]>::as_flattened)
    }

    /// Fills or strokes `path`.
    pub fn paint(
        &mut self,
        path: &[Command],
        style: Style,
        view: View,
        colour: Colour,
        opacity: f32,
    ) {
        let transform = Some(view.transform);
        let area = view.visible(self.scratch.bounds(path, style, transform));
        if area.is_empty() {
            return;
        }
        let width = area.width() as usize;
        let (coverage, _) = Mask::with_scratch(path, &mut self.scratch)
            .style(style)
            .transform(Some(
                view.transform.then_translate(-area.min.x, -area.min.y),
            ))
            .size(area.width() as u32, area.height() as u32)
            .render();
        for (row, coverage) in coverage.chunks(width).enumerate() {
            let start = (area.min.y as usize + row) * self.width + area.min.x as usize;
            for (pixel, &covered) in self.pixels[start..start + width].iter_mut().zip(coverage) {
                if covered > 0 {
                    blend(
                        pixel,
                        colour,
                        opacity * f32::from(covered) / f32::from(u8::MAX),
                    );
                }
            }
        }
    }
}

/// pixel ← pixel + α (colour − pixel)
fn blend(pixel: &mut [u8; CHANNELS], colour: Colour, alpha: f32) {
    for (channel, target) in pixel.iter_mut().zip(colour.0) {
        let old = f32::from(*channel);
        *channel = (old + alpha * (f32::from(target) - old) + 0.5) as u8;
    }
}
