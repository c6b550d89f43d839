//! Text: a character per tile.

use std::path::Path;

use unicode_segmentation::UnicodeSegmentation;

use super::rows::{self, Row};
use super::{Native, Output};
use crate::model::Sample;
use crate::{Error, Result, Source, Tileset, files};

pub fn read(source: &Source, path: &Path) -> Result<Sample> {
    let text = source.files.text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = Vec::new();
    text.split('\n').fold(0, |start, line| {
        lines.push((start, line));
        start + line.len() + 1
    });
    // Spaces are tiles only in a drawing that has some before or between its other tiles.
    let draws_spaces = lines.iter().any(|(_, line)| line.trim_end().contains(' '));
    let (mut tileset, mut rows, mut after_blank) = (Tileset::new(Native::Text), Vec::new(), false);
    for (start, line) in lines {
        let line = if draws_spaces { line } else { line.trim_end() };
        if let Some((at, control)) = line.char_indices().find(|(_, character)| character.is_control()) {
            let error =
                Error::input(format!("{control:?} cannot be a tile")).at(path, &text, start + at..start + at + 1);
            return Err(
                error.help("write one printable character per tile, or name the file .csv if it has separators")
            );
        }
        if !line.is_empty() {
            let tiles = line.graphemes(true).map(|glyph| tileset.intern(glyph)).collect::<Result<_>>()?;
            rows.push(Row { span: start..start + line.len(), after_blank, tiles });
        }
        after_blank = line.is_empty();
    }
    tileset.complete_glyphs();
    rows::sample(source, path, &text, tileset, &rows)
}

pub fn write(output: &Output<'_>, path: &Path) -> Result<()> {
    let glyphs: Vec<&str> = output.tileset.tiles.iter().map(|tile| tile.glyph.as_str()).collect();
    files::write(path, &rows::lines(&output.level.map, &glyphs, b""))
}
