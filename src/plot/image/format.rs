//! The kinds of image file.

use super::drawing::Drawing;
use super::layout::lay_out;
use super::{png, svg};
use crate::error::{Error, Result};
use crate::plot::figure::Figure;
use std::path::Path;

struct Format {
    extension: &'static str,
    encode: fn(&Drawing) -> Result<Vec<u8>>,
}

const FORMATS: [Format; 2] = [
    Format {
        extension: "svg",
        encode: |drawing| Ok(svg::encode(drawing).into_bytes()),
    },
    Format {
        extension: "png",
        encode: png::encode,
    },
];

/// `figure` as the bytes of a file, in the format that `path` ends in.
pub fn to_image(figure: &Figure, path: &Path) -> Result<Vec<u8>> {
    let extension = path.extension().unwrap_or_default();
    let is_named = |format: &&Format| extension.eq_ignore_ascii_case(format.extension);
    let Some(format) = FORMATS.iter().find(is_named) else {
        let endings = FORMATS.map(|format| format!(".{}", format.extension));
        return Err(Error::usage(format!(
            "a plot's name must end in {}, not {}",
            endings.join(" or "),
            path.display()
        )));
    };
    (format.encode)(&lay_out(figure))
}
