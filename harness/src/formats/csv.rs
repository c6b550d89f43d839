//! Writing CSV: a tile's name per cell, and no header.

use std::borrow::Cow;

use super::{Encoded, Output, rows, table};
use crate::Result;

pub(super) const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// `text` as a cell that a spreadsheet will not run as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// A lone sign or a plain number is only ever text or a number to a spreadsheet. Apostrophes in
/// front are looked past, so that taking one off again always gives back the name.
pub(super) fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches(['\'', ' ']);
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.len() > 1 && !text.parse().is_ok_and(f64::is_finite)
}

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    let cells: Vec<String> = output.tileset.tiles.iter().map(|tile| table::cell(&tile.name)).collect();
    Ok(rows::lines(&output.level.map, &cells, b",").into())
}
