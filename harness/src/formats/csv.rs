//! Writing CSV: a tile's name per cell, and no header.

use std::borrow::Cow;

use super::{Encoded, Output, rows};
use crate::{Error, Result};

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
    let quoted = |name: &str| {
        // A spreadsheet may split at any separator, and then run what follows it.
        let style = if name.contains(SEPARATORS) { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
        writer.write_record([inert(name).as_bytes()]).map_err(Error::input)?;
        let mut cell = writer.into_inner().map_err(Error::input)?;
        cell.pop();
        Ok(cell)
    };
    let cells = output.tileset.tiles.iter().map(|tile| quoted(&tile.name)).collect::<Result<Vec<_>>>()?;
    Ok(rows::lines(&output.level.map, &cells, b",").into())
}
