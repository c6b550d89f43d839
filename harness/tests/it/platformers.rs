//! Walks under gravity, and levels that can be finished.

mod checker;
mod corpus;
mod finishing;
mod walks;

use wavemill::{Generator, Level};

/// A level in its tiles' glyphs.
fn text_of(generator: &Generator, level: &Level) -> String {
    let glyph = |&tile| generator.tileset()[tile].glyph.as_str();
    level.map.tiles.chunks(level.map.size[0]).map(|row| row.iter().map(glyph).collect::<String>() + "\n").collect()
}
