//! The kinds of image file.

use super::drawing::Drawing;
use super::layout::lay_out;
use super::multiples::lay_out_multiples;
use super::{png, svg};
use crate::error::{Error, Result};
use crate::output::Rendered;
use crate::plot::page::{Multiples, Page};
use crate::plot::size::Size;
use std::path::Path;

struct Format {
    extension: &'static str,
    encode: fn(&Drawing) -> Result<Rendered>,
}

static FORMATS: [Format; 2] = [
    Format {
        extension: "svg",
        encode: |drawing| Ok(svg::encode(drawing).into_bytes().into()),
    },
    Format {
        extension: "png",
        encode: png::encode,
    },
];

/// `page` as a file, in the format that `path` ends in.
pub fn to_image(page: &Page, path: &Path) -> Result<Rendered> {
    (format_of(path)?.encode)(&lay_out(page)?)
}

/// Likewise, on paper of this size or else of one that suits them.
pub fn multiples_to_image(
    multiples: &Multiples,
    size: Option<Size>,
    path: &Path,
) -> Result<Rendered> {
    (format_of(path)?.encode)(&lay_out_multiples(multiples, size)?)
}

/// Refuses a path that ends in no format.
pub fn check_image_name(path: &Path) -> Result<()> {
    format_of(path).map(drop)
}

fn format_of(path: &Path) -> Result<&'static Format> {
    let extension = path.extension().unwrap_or_default();
    let is_named = |format: &&Format| extension.eq_ignore_ascii_case(format.extension);
    let Some(format) = FORMATS.iter().find(is_named) else {
        let endings = FORMATS
            .each_ref()
            .map(|format| format!(".{}", format.extension));
        return Err(Error::usage(format!(
            "a plot's name must end in {}, not {}",
            endings.join(" or "),
            path.display()
        )));
    };
    Ok(format)
}
