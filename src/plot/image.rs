//! A figure as the bytes of an image file.

use super::{Figure, svg::to_svg};
use crate::{Error, Result};
use resvg::{tiny_skia, usvg};
use std::path::Path;

/// 300 dots to the inch at the width of a page.
const PNG_SCALE: f32 = 3.0;

/// `figure` as SVG or PNG, whichever `path` ends in.
pub fn to_image(figure: &Figure, path: &Path) -> Result<Vec<u8>> {
    match path
        .extension()
        .map(|extension| extension.to_string_lossy().to_lowercase())
        .as_deref()
    {
        Some("svg") => Ok(to_svg(figure).into_bytes()),
        Some("png") => to_png(&to_svg(figure))
            .ok_or_else(|| Error::failed("the plot could not be drawn as PNG")),
        _ => Err(Error::usage(format!(
            "a plot's name must end in .svg or .png, not {}",
            path.display()
        ))),
    }
}

fn to_png(svg: &str) -> Option<Vec<u8>> {
    let resolvers = usvg::Resolvers {
        font: &EmbeddedFont,
        ..usvg::Resolvers::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).ok()?;
    let size = tree.size().to_int_size().scale_by(PNG_SCALE)?;
    let mut pixmap = tiny_skia::Pixmap::new(size.width(), size.height())?;
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE),
        &mut pixmap.as_mut(),
    );
    pixmap.encode_png().ok()
}

/// The one font, carried in the program so that a machine with none draws the same picture.
struct EmbeddedFont;

impl usvg::FontResolver for EmbeddedFont {
    fn select_font(&self, _: &usvg::Font) -> Option<usvg::FontKey> {
        Some(usvg::FontKey(0))
    }

    fn select_fallback(
        &self,
        _: char,
        _: &usvg::Font,
        _: &[usvg::FontKey],
    ) -> Option<usvg::FontKey> {
        None
    }

    fn load(&self, _: usvg::FontKey) -> Option<usvg::FontData> {
        Some(usvg::FontData::new(dejavu::sans::regular(), 0))
    }
}
