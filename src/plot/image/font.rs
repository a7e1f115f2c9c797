//! Text as outlines, in a font that the program carries so that every machine draws the same picture.
//!
//! The font is DejaVu Sans: see LICENSE-DEJAVU.

use super::drawing::{Anchor, FONT_SIZE, Text};
use std::collections::BTreeSet;
use ttf_parser::{Face, GlyphId, OutlineBuilder};
use unicode_bidi::{Level, ParagraphBidiInfo};
use zeno::{Command, PathBuilder, Transform};

/// The box that stands for a character that the font lacks.
const MISSING_GLYPH: GlyphId = GlyphId(0);

pub struct Font(Face<'static>);

impl Font {
    pub fn embedded() -> Option<Self> {
        Face::parse(dejavu::sans::regular(), 0).ok().map(Self)
    }

    /// The characters of `text` that it draws as boxes, each once.
    pub fn lacking(&self, text: &str) -> String {
        let is_lacking = |character: &char| self.0.glyph_index(*character).is_none();
        let lacking: BTreeSet<char> = visual_order(text).chars().filter(is_lacking).collect();
        lacking.into_iter().collect()
    }

    /// The path to fill for `text`.
    pub fn outline(&self, text: &Text) -> Vec<Command> {
        let (outline, width) = self.typeset(&text.content);
        let start = match text.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => -width / 2.0,
            Anchor::End => -width,
        };
        let scale = FONT_SIZE as f32 / f32::from(self.0.units_per_em());
        let [x, y] = text.position;
        // A font's y runs up.
        let transform = Transform::translation(start, 0.0)
            .then_scale(scale, -scale)
            .then_translate(x as f32, y as f32);
        outline
            .iter()
            .map(|command| command.transform(&transform))
            .collect()
    }

    /// The outline of a line that starts at the origin, and its width, in the font's units.
    fn typeset(&self, content: &str) -> (Vec<Command>, f32) {
        let mut pen = Pen::default();
        let mut previous = None;
        for character in visual_order(content).chars() {
            let glyph = self.0.glyph_index(character).unwrap_or(MISSING_GLYPH);
            if let Some(previous) = previous {
                pen.x += f32::from(self.kerning(previous, glyph).unwrap_or(0));
            }
            self.0.outline_glyph(glyph, &mut pen);
            pen.x += f32::from(self.0.glyph_hor_advance(glyph).unwrap_or(0));
            previous = Some(glyph);
        }
        (pen.path, pen.x)
    }

    fn kerning(&self, left: GlyphId, right: GlyphId) -> Option<i16> {
        let mut tables = self.0.tables().kern?.subtables.into_iter();
        tables.find_map(|table| table.glyphs_kerning(left, right))
    }
}

/// The characters from left to right, with Arabic letters in their joined forms (Unicode's annex 9).
fn visual_order(content: &str) -> String {
    let joined = ar_reshaper::reshape_line(content);
    let paragraph = ParagraphBidiInfo::new(&joined, Some(Level::ltr()));
    if !paragraph.has_rtl() {
        return joined;
    }
    let (levels, runs) = paragraph.visual_runs(0..joined.len());
    let mut ordered = String::new();
    for run in runs {
        if levels[run.start].is_rtl() {
            ordered.extend(joined[run].chars().rev().map(mirrored));
        } else {
            ordered += &joined[run];
        }
    }
    ordered
}

/// Brackets face the other way in text that runs from right to left.
fn mirrored(character: char) -> char {
    for [open, close] in [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>']] {
        if character == open {
            return close;
        }
        if character == close {
            return open;
        }
    }
    character
}

/// Collects the outlines of glyphs, each moved right by `x`.
#[derive(Default)]
struct Pen {
    path: Vec<Command>,
    x: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to([self.x + x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to([self.x + x, y]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to([self.x + x1, y1], [self.x + x, y]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path
            .curve_to([self.x + x1, y1], [self.x + x2, y2], [self.x + x, y]);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_kerned() {
        let font = Font::embedded().unwrap();
        let width = |content| font.typeset(content).1;
        assert_eq!(width("00"), 2.0 * 1303.0);
        assert!(width("AV") < width("A") + width("V"));
    }

    #[test]
    fn right_to_left_scripts_are_reversed_and_joined() {
        assert_eq!(visual_order("dose (µg)"), "dose (µg)");
        assert_eq!(visual_order(""), "");
        assert_eq!(
            visual_order("t \u{5d0}\u{5d1} (\u{5d2})"),
            "t (\u{5d2}) \u{5d1}\u{5d0}"
        );
        // Beh twice: its final form, then its initial one.
        assert_eq!(visual_order("\u{628}\u{628}"), "\u{fe90}\u{fe91}");
    }
}
