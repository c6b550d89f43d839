//! CSV: a tile's name per cell, and no header.

use std::borrow::Cow;
use std::path::Path;

use super::rows::{self, Row};
use super::{Native, Output};
use crate::model::Sample;
use crate::{Error, Result, Source, Tileset, files};

/// `text` as a cell that a spreadsheet will not run as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    if is_formula(text.trim_start_matches('\'')) { format!("'{text}").into() } else { text.into() }
}

/// A lone sign or a plain number is only ever text or a number to a spreadsheet.
fn is_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.len() > 1 && text.parse::<f64>().is_err()
}

pub fn read(source: &Source, path: &Path) -> Result<Sample> {
    let text = source.files.text(path)?;
    let delimiter = csv_nose::Sniffer::new().sniff_bytes(text.as_bytes()).map_or(b',', |found| found.dialect.delimiter);
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let (mut tileset, mut rows, mut record) = (Tileset::new(Native::Csv), Vec::<Row>::new(), csv::StringRecord::new());
    while reader.read_record(&mut record).map_err(Error::input)? {
        let (start, end) = (record.position().map_or(0, |at| at.byte() as usize), reader.position().byte() as usize);
        let line = text[start..end].trim_start_matches(['\r', '\n']);
        let span = end - line.len()..end - line.len() + line.trim_end().len();
        let mut cells: Vec<&str> = record.iter().collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if let Some(column) = cells.iter().position(|cell| cell.is_empty()) {
            let error = Error::input(format!("cell {} of this row is empty", column + 1)).at(path, &text, span);
            return Err(error.help("give every cell a tile's name, such as `empty`"));
        }
        let names = cells.iter().map(|cell| {
            cell.strip_prefix('\'').filter(|name| is_formula(name.trim_start_matches('\''))).unwrap_or(cell)
        });
        let tiles: Vec<_> = names.map(|name| tileset.intern(name)).collect::<Result<_>>()?;
        if !tiles.is_empty() {
            let after_blank = rows.last().is_some_and(|last| text[last.span.end..span.start].matches('\n').count() > 1);
            rows.push(Row { span, after_blank, tiles });
        }
    }
    rows::sample(source, path, &text, tileset, &rows)
}

pub fn write(output: &Output<'_>, path: &Path) -> Result<()> {
    let quoted = |name: &str| {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record([inert(name).as_bytes()]).map_err(Error::input)?;
        let mut cell = writer.into_inner().map_err(Error::input)?;
        cell.pop();
        Ok(cell)
    };
    let cells = output.tileset.tiles.iter().map(|tile| quoted(&tile.name)).collect::<Result<Vec<_>>>()?;
    files::write(path, &rows::lines(&output.level.map, &cells, b","))
}
