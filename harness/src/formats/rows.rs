//! What text and CSV have in common: a line per row, and a blank line between the layers of a 3D map.

use std::ops::Range;
use std::path::Path;

use wavemill_engine::{Grid, Map, TileId};

use crate::model::Sample;
use crate::recipe::Learning;
use crate::{Error, Result, Source, Tileset};

/// A line of a file that is not blank.
pub struct Row {
    /// Its bytes in the file's text.
    pub span: Range<usize>,
    /// Whether a blank line comes before it.
    pub after_blank: bool,
    pub tiles: Vec<TileId>,
}

/// Checks that the rows make a box, and returns it as a sample.
pub fn sample(source: &Source, path: &Path, text: &str, tileset: Tileset, rows: &[Row]) -> Result<Sample> {
    let Some(first) = rows.first() else {
        return Err(Error::input("the file is empty").help("write a line of tiles for each row"));
    };
    let mut widths: Vec<usize> = rows.iter().map(|row| row.tiles.len()).collect();
    let width = *widths.select_nth_unstable(rows.len() / 2).1;
    if let Some(odd) = rows.iter().find(|row| row.tiles.len() != width) {
        let help = match std::ptr::eq(odd, first) {
            true => "make all rows the same length; if this line is a title or a header, remove it",
            false => "make all rows the same length",
        };
        let error = Error::input(format!("this row has {} tiles, but other rows have {width}", odd.tiles.len()));
        return Err(error.at(path, text, odd.span.clone()).help(help));
    }

    let axes = source.recipe.shape.stated_axes().unwrap_or(1).clamp(rows.len().min(2), 3);
    let layers: Vec<&[Row]> = rows.chunk_by(|_, next| axes < 3 || !next.after_blank).collect();
    if let Some(odd) = layers.iter().find(|layer| layer.len() != layers[0].len()) {
        let error = Error::input(format!("this layer has {} rows, but the first has {}", odd.len(), layers[0].len()));
        return Err(error
            .at(path, text, odd[0].span.clone())
            .help("make all layers the same size, with a blank line between them"));
    }
    let size = Grid::new(&[width, layers[0].len(), layers.len()])?.size();
    let map = Map { size, tiles: rows.iter().flat_map(|row| &row.tiles).copied().collect() };
    let usual_size = [[64, 1, 1], [48, 48, 1], [16, 16, size[2]]][axes - 1];
    Ok(Sample { tileset, map, axes, defaults: Learning::default(), usual_size })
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
