//! Formats that hold data in a form that krige does not read, known by their signatures.

use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::table::notation::{cell, number};
use crate::text::{excerpt, line_list};

/// A signature counts only if a control character lies within this many bytes, since a table's
/// first name may be `PAR1`.
const INSPECTED_BYTES: usize = 64 << 10;
const EXPORT: &str = "export the data as CSV, xlsx or ods";
const UNPACK: &str = "unpack it first, or pack it with gzip";
/// JCAMP-DX's. The last has a list, with one factor for each column.
const FACTOR_LABELS: [&str; 3] = ["XFACTOR", "YFACTOR", "FACTOR"];
const MOST_FACTORS_SHOWN: usize = 2;

/// A signature, the format that starts with it, and what to do.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"PAR1", "a Parquet", EXPORT),
    (b"ARROW1", "an Arrow or Feather", EXPORT),
    (b"FEA1", "a Feather", EXPORT),
    (b"Obj\x01", "an Avro", EXPORT),
    (b"SQLite format 3", "an SQLite", EXPORT),
    (b"\x89HDF", "an HDF5 or NetCDF-4", EXPORT),
    (b"\x0e\x03\x13\x01", "an HDF4", EXPORT),
    (b"CDF\x01", "a NetCDF", EXPORT),
    (b"CDF\x02", "a NetCDF", EXPORT),
    (b"CDF\x05", "a NetCDF", EXPORT),
    (b"GRIB", "a GRIB", EXPORT),
    (b"SIMPLE  =", "a FITS", EXPORT),
    (b"root\0", "a ROOT", EXPORT),
    (b"MATLAB ", "a MATLAB", EXPORT),
    (b"\x93NUMPY", "a NumPy", EXPORT),
    (b"\x80\x04\x95", "a Python pickle", EXPORT),
    (b"\x80\x05\x95", "a Python pickle", EXPORT),
    (b"RDX2\n", "an R data", EXPORT),
    (b"RDX3\n", "an R data", EXPORT),
    (b"X\n\0\0\0", "an R data", EXPORT),
    (b"$FL2", "an SPSS", EXPORT),
    (b"$FL3", "an SPSS", EXPORT),
    (b"<stata_dta>", "a Stata", EXPORT),
    (b"HEADER RECORD*", "a SAS transport", EXPORT),
    (b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60", "a SAS", EXPORT),
    (b"TDSm", "a TDMS", EXPORT),
    (b"CPYA", "an Origin", EXPORT),
    (b"CPYUA", "an Origin", EXPORT),
    (b"BIO-LOGIC MODULAR", "a Bio-Logic mpr", EXPORT),
    (b"ABF ", "an Axon", EXPORT),
    (b"ABF2", "an Axon", EXPORT),
    (b"FCS2.", "a flow cytometry", EXPORT),
    (b"FCS3.", "a flow cytometry", EXPORT),
    (b"MDF     ", "an MDF", EXPORT),
    (b"RIFF", "a WAV or other RIFF", EXPORT),
    (b"\x89PNG", "a PNG", EXPORT),
    (b"\xff\xd8\xff", "a JPEG", EXPORT),
    (b"II*\0", "a TIFF", EXPORT),
    (b"MM\0*", "a TIFF", EXPORT),
    (b"BZh", "a bzip2", UNPACK),
    (b"\xfd7zXZ", "an xz", UNPACK),
    (b"\x28\xb5\x2f\xfd", "a Zstandard", UNPACK),
    (b"\x04\x22\x4d\x18", "an LZ4", UNPACK),
    (b"7z\xbc\xaf", "a 7z", UNPACK),
    (b"Rar!", "a RAR", UNPACK),
];

pub fn refuse_binary_formats(bytes: &[u8]) -> Result<()> {
    let mut signatures = SIGNATURES.iter();
    let Some((_, format, advice)) = signatures.find(|entry| bytes.starts_with(entry.0)) else {
        return Ok(());
    };
    let mut head = bytes.iter().take(INSPECTED_BYTES);
    if !head.any(|byte| matches!(byte, 0..=8 | 14..=25)) {
        return Ok(());
    }
    let statement = format!("this is {format} file, a binary format that krige does not read");
    Err(Error::data(Message::new(statement).advice(*advice)))
}

/// JCAMP-DX declares its rows as in `##XYDATA=(X++(Y..Y))`, and may then put many points on a line,
/// or write them as differences. Read as columns, those would be silently wrong.
pub fn refuse_packed_text(text: &str) -> Result<()> {
    let head = text[..text.floor_char_boundary(INSPECTED_BYTES)].trim_start();
    if !head.starts_with("##") {
        return Ok(());
    }
    let declares_rows = |line: &str| {
        let form = line.split_once('=').map_or("", |(_, form)| form.trim());
        line.starts_with("##") && form.starts_with("(X") && form.contains("..")
    };
    let mut lines = (1..).zip(text.lines());
    if !lines.any(|(_, line)| declares_rows(line)) {
        return Ok(());
    }
    let is_row = |line: &str| !line.trim().is_empty() && !line.starts_with(['#', '$']);
    let Some((number, row)) = lines.find(|(_, line)| is_row(line)) else {
        return Ok(());
    };
    let mut cells: Vec<&str> = row.split([' ', '\t', ',', ';']).collect();
    cells.retain(|cell| !cell.is_empty());
    if cells.len() == 2 && cells.iter().all(|cell| cell::is_number(cell)) {
        return Ok(());
    }
    let statement = format!(
        "this is JCAMP-DX with several points packed into each row from line {number}, \
         which krige does not read"
    );
    let message = Message::new(statement).advice("export it with one x and one y on each line");
    Err(Error::data(message))
}

/// JCAMP-DX may store its values divided by a factor, which a label such as `##YFACTOR=0.001` gives.
pub fn doubt_scaled_text(text: &str) -> Option<Warning> {
    let head = &text[..text.floor_char_boundary(INSPECTED_BYTES)];
    if !head.trim_start().starts_with("##") {
        return None;
    }
    let factors = Vec::from_iter((1..).zip(head.lines()).filter(|(_, line)| scales(line)));
    let lines = Vec::from_iter(factors.iter().map(|(number, _)| *number));
    let shown = Vec::from_iter(
        factors
            .iter()
            .take(MOST_FACTORS_SHOWN)
            .map(|(_, line)| excerpt(line.trim())),
    );
    let statement = (!lines.is_empty()).then(|| {
        format!(
            "the values are as stored, and not multiplied as the JCAMP-DX factors on {} ask ({})",
            line_list(&lines),
            shown.join(", ")
        )
    })?;
    let message = Message::new(statement)
        .when("to multiply a column")
        .remedy(Remedy::Choose(Setting::Computed));
    Some(Warning::new(WarningKind::Notation, message))
}

/// Whether a line gives a factor other than 1. Labels match in any case and spacing, and `$$` starts a remark.
fn scales(line: &str) -> bool {
    let record = line.split("$$").next().unwrap_or(line).trim();
    let Some((label, values)) = record
        .strip_prefix("##")
        .and_then(|rest| rest.split_once('='))
    else {
        return false;
    };
    let label = label.replace([' ', '-', '_', '/'], "").to_uppercase();
    let is_not_one = |value: &str| {
        number::parse_with_either_mark(value.trim()).is_some_and(|factor| factor != 1.0)
    };
    FACTOR_LABELS.contains(&label.as_str()) && values.split(',').any(is_not_one)
}
