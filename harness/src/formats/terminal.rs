//! A level as coloured text for a terminal. Where there is no colour, it is the map's .txt form.

use anstyle::{RgbColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Native, rows};
use crate::{Level, Tileset};

/// Two columns of `colour`, which make a square, with `glyph` in a shade that can be read on it.
pub fn cell(glyph: &str, [red, green, blue, _]: [u8; 4]) -> String {
    let is_light = 2 * u32::from(red) + 5 * u32::from(green) + u32::from(blue) > 900;
    let ink = |part: u8| if is_light { part / 2 + part / 8 } else { part + (255 - part) / 3 };
    let style = Style::new()
        .bg_color(Some(RgbColor(red, green, blue).into()))
        .fg_color(Some(RgbColor(ink(red), ink(green), ink(blue)).into()));
    format!("{style}{glyph}{}{style:#}", " ".repeat(2usize.saturating_sub(glyph.width())))
}

/// The level, a line per row.
pub fn view(level: &Level, tileset: &Tileset, coloured: bool) -> Vec<u8> {
    let cell = |tile: &crate::Tile| match tileset.native {
        _ if !coloured => tile.glyph.clone(),
        Native::Pixels => cell("", tile.colour.0),
        _ => cell(&tile.glyph, tile.colour.0),
    };
    rows::lines(&level.map, &tileset.tiles.iter().map(cell).collect::<Vec<_>>(), b"")
}
