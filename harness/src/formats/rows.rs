//! What text and CSV have in common: a line per row, and a blank line between the layers of a 3D map.

use std::ops::Range;
use std::path::Path;

use unicode_normalization::{UnicodeNormalization, is_nfc};
use wavemill_engine::{Map, TileId};

use crate::model::Sample;
use crate::recipe::Learning;
use crate::{Error, Result, Source, Tileset};

/// The most cells in a sample: 4096 × 4096.
const MOST_CELLS: usize = 1 << 24;
/// The most rows in a text or CSV file.
const MOST_ROWS: usize = 1 << 20;

/// Refuses a sample with more cells than the limit.
pub fn check_cells(cells: usize) -> Result<()> {
    let refuse =
        || Error::input(format!("there are more cells than the limit of {MOST_CELLS}")).help("use a part of it");
    (cells <= MOST_CELLS).then_some(()).ok_or_else(refuse)
}

/// A file's text, with every line ending as `\n` and each accented letter spelt one way.
pub fn text(source: &Source, path: &Path) -> Result<String> {
    let text = source.files.text(path)?;
    let text = if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// A line of a file that is not blank.
struct Row {
    /// Its bytes in the file's text.
    span: Range<usize>,
    /// Whether a blank line comes before it.
    after_blank: bool,
    width: usize,
}

/// The rows of a file, as they are read.
pub struct Rows<'a> {
    path: &'a Path,
    text: &'a str,
    tileset: Tileset,
    rows: Vec<Row>,
    tiles: Vec<TileId>,
}

impl<'a> Rows<'a> {
    pub fn new(path: &'a Path, text: &'a str, tileset: Tileset) -> Self {
        Self { path, text, tileset, rows: Vec::new(), tiles: Vec::new() }
    }

    /// Adds the row that lies at `span` in the text, unless it has no tiles.
    pub fn push(&mut self, span: Range<usize>, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let before = self.tiles.len();
        for name in names {
            check_cells(self.tiles.len() + 1)?;
            self.tiles.push(self.tileset.intern(name.as_ref())?);
        }
        if self.tiles.len() == before {
            return Ok(());
        } else if self.rows.len() == MOST_ROWS {
            return Err(
                Error::input(format!("there are more rows than the limit of {MOST_ROWS}")).help("use a part of it")
            );
        }
        let after_blank =
            self.rows.last().is_some_and(|last| self.text[last.span.end..span.start].matches('\n').count() > 1);
        self.rows.push(Row { span, after_blank, width: self.tiles.len() - before });
        Ok(())
    }

    /// Points `error` at the first row.
    pub fn blame_first(&self, error: Error) -> Error {
        error.at(self.path, self.text, self.rows.first().map_or(0..0, |row| row.span.clone()))
    }

    /// Checks that the rows make a box, and returns it as a sample. `mend` says how to even out a row.
    pub fn sample(&mut self, source: &Source, mend: &str) -> Result<Sample> {
        let Self { path, text, rows, .. } = &*self;
        if rows.is_empty() {
            return Err(Error::input("the file is empty").help("write a line of tiles for each row"));
        }
        let mut widths: Vec<usize> = rows.iter().map(|row| row.width).collect();
        let width = *widths.select_nth_unstable(rows.len() / 2).1;
        if let Some(odd) = rows.iter().position(|row| row.width != width) {
            let stray = match odd {
                0 => "; if this line is a title or a header, remove it",
                _ if odd + 1 == rows.len() => {
                    "; if this line is a note, remove it, and see that the file is not cut short"
                }
                _ => "",
            };
            let error = Error::input(format!("this row is {} wide, but other rows are {width} wide", rows[odd].width));
            return Err(error.at(path, text, rows[odd].span.clone()).help(format!("{mend}{stray}")));
        }

        let axes = source.recipe.shape.stated_axes().unwrap_or(1).clamp(rows.len().min(2), 3);
        let layers: Vec<&[Row]> = rows.chunk_by(|_, next| axes < 3 || !next.after_blank).collect();
        if let Some(odd) = layers.iter().find(|layer| layer.len() != layers[0].len()) {
            let error =
                Error::input(format!("this layer has {} rows, but the first has {}", odd.len(), layers[0].len()));
            return Err(error
                .at(path, text, odd[0].span.clone())
                .help("make all layers the same size, with a blank line between them"));
        }
        let map = Map { size: [width, layers[0].len(), layers.len()], tiles: std::mem::take(&mut self.tiles) };
        let usual_size = [[64, 1, 1], [48, 48, 1], [16, 16, map.size[2]]][axes - 1];
        Ok(Sample { tileset: std::mem::take(&mut self.tileset), map, axes, defaults: Learning::default(), usual_size })
    }
}

/// A map as lines of `cells`, one for each tile, with `separator` between them.
pub fn lines(map: &Map, cells: &[impl AsRef<[u8]>], separator: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(map.tiles.len() * 2);
    for (index, row) in map.tiles.chunks(map.size[0]).enumerate() {
        if index > 0 && index % map.size[1] == 0 {
            out.push(b'\n');
        }
        for &tile in row {
            out.extend_from_slice(cells[usize::from(tile)].as_ref());
            out.extend_from_slice(separator);
        }
        out.truncate(out.len() - separator.len());
        out.push(b'\n');
    }
    out
}
