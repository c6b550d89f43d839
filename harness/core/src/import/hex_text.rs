//! Hexagons drawn as they lie: a space between cells, and every other row set in by one.

use unicode_segmentation::UnicodeSegmentation;
use wavemill_engine::{Grid, Lattice, Map, Stagger};

use crate::base::{Error, Result};
use crate::tiles::{Native, Tileset};

/// The tiles and the map of such a drawing, or `None` if the text is not one.
pub fn read(text: &str) -> Result<Option<(Tileset, Map)>> {
    let lines = || text.lines().map(str::trim_end).enumerate().filter(|(_, line)| !line.is_empty());
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut indents = lines().map(|(_, line)| indent(line));
    let (Some(first), Some(second)) = (indents.next(), indents.next()) else { return Ok(None) };
    let is_spaced =
        |line: &str| line[indent(line)..].graphemes(true).enumerate().all(|(at, cell)| (cell == " ") == (at % 2 == 1));
    let is_in_place = |(row, (_, line))| indent(line) == [first, second][row % 2] && is_spaced(line);
    if first.abs_diff(second) != 1 || !lines().enumerate().all(is_in_place) {
        return Ok(None);
    }

    let mut tileset = Tileset::new(Native::Text);
    tileset.lattice = Lattice::Hex(if first < second { Stagger::OddRows } else { Stagger::EvenRows });
    let cells = |line: &str| line.trim_start().graphemes(true).count().div_ceil(2);
    let width = lines().next().map_or(0, |(_, line)| cells(line));
    let mut map = Map { size: Grid::flat(width, lines().count())?.size(), tiles: Vec::new() };
    for (number, line) in lines() {
        if cells(line) != width {
            let error =
                Error::input(format!("line {} has {} hexagons, and the first has {width}", number + 1, cells(line)));
            return Err(error.help("give all rows the same number"));
        }
        for cell in line.trim_start().graphemes(true).step_by(2) {
            map.tiles.push(tileset.intern(cell)?);
        }
    }
    tileset.complete_glyphs();
    Ok(Some((tileset, map)))
}
