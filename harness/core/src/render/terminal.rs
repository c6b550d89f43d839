//! A level as coloured text for a terminal. With no colour and no markers, it is the map's .txt form.

use anstyle::{RgbColor, Style};
use unicode_width::UnicodeWidthStr;
use wavemill_engine::{Lattice, Map, Stagger, TileId};

use super::{markers, rows};
use crate::tiles::{Level, Native, Tile, Tileset};

/// Two columns of `colour`, which make a square, with `glyph` in a shade that can be read on it.
pub fn cell(glyph: &str, [red, green, blue, _]: [u8; 4]) -> String {
    let is_light = 2 * u32::from(red) + 5 * u32::from(green) + u32::from(blue) > 900;
    let ink = |part: u8| if is_light { part / 2 + part / 8 } else { part + (255 - part) / 3 };
    let style = Style::new()
        .bg_color(Some(RgbColor(red, green, blue).into()))
        .fg_color(Some(RgbColor(ink(red), ink(green), ink(blue)).into()));
    format!("{style}{glyph}{}{style:#}", " ".repeat(2usize.saturating_sub(glyph.width())))
}

/// The level, a line per row. Markers hide their tiles, and a key to them follows a blank line.
/// A melody is a list of its notes.
pub fn view(level: &Level, tileset: &Tileset, coloured: bool) -> Vec<u8> {
    if tileset.native.score().is_some() {
        return rows::lines(&level.map, &tileset.tiles.iter().map(|tile| &tile.name).collect::<Vec<_>>(), b", ");
    }
    let tile_cell = |tile: &Tile| match tileset.native {
        _ if !coloured => tile.glyph.clone(),
        Native::Pixels => cell("", tile.colour.0),
        _ => cell(&tile.glyph, tile.colour.0),
    };
    let mut cells: Vec<String> = tileset.tiles.iter().map(tile_cell).collect();
    let lines = |map: &Map, cells: &[String]| {
        let text = rows::lines(map, cells, b"");
        match tileset.lattice {
            Lattice::Hex(stagger) if coloured && stagger.axis() == 1 => staggered(&text, stagger),
            _ => text,
        }
    };
    if level.markers.is_empty() {
        return lines(&level.map, &cells);
    }
    let (looks, tiles) = (markers::looks(level, tileset), cells.len());
    let badge = |look: &markers::Look| {
        let [red, green, blue, _] = look.colour;
        let style = RgbColor(0, 0, 0).on(RgbColor(red, green, blue)).bold();
        if coloured { format!("{style}{} {style:#}", look.glyph) } else { look.glyph.into() }
    };
    cells.extend(looks.values().map(badge));
    let mut map = level.map.clone();
    for marker in &level.markers {
        let ([x, y, z], look) = (marker.position, looks.get_index_of(marker.name.as_str()).unwrap_or(0));
        map.tiles[(z * map.size[1] + y) * map.size[0] + x] = (tiles + look) as TileId;
    }
    let key: Vec<String> = looks.keys().zip(&cells[tiles..]).map(|(name, badge)| format!("{badge} {name}")).collect();
    [lines(&map, &cells), format!("\n{}\n", key.join("   ")).into_bytes()].concat()
}

/// Moves every other line by one column, which is half a coloured cell.
fn staggered(text: &[u8], stagger: Stagger) -> Vec<u8> {
    let mut out = Vec::new();
    for (row, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
        out.extend(stagger.is_moved(row).then_some(b' '));
        out.extend_from_slice(line);
    }
    out
}
