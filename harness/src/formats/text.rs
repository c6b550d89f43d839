//! Text: a character per tile.

use std::path::Path;

use unicode_segmentation::UnicodeSegmentation;

use super::rows::{self, Rows};
use super::{Encoded, Native, Output};
use crate::model::Sample;
use crate::{Error, Result, Source, Tileset};

pub fn read(source: &Source, path: &Path) -> Result<Sample> {
    let text = rows::text(source, path)?;
    let spaced_width = width_with_spaces(&text);
    let (mut rows, mut start) = (Rows::new(path, &text, Tileset::new(Native::Text)), 0);
    for whole in text.split('\n') {
        let keeps_spaces = spaced_width.is_some_and(|drawn| !whole.trim().is_empty() || width(whole) == drawn);
        let line = if keeps_spaces { whole.trim_end_matches('\t') } else { whole.trim_end() };
        if let Some((at, control)) = line.char_indices().find(|(_, character)| character.is_control()) {
            let error =
                Error::input(format!("{control:?} cannot be a tile")).at(path, &text, start + at..start + at + 1);
            return Err(
                error.help("write one printable character per tile, or name the file .csv if it has separators")
            );
        }
        rows.push(start..start + line.len(), line.graphemes(true))?;
        start += whole.len() + 1;
    }
    let mend = match spaced_width {
        Some(_) => "make all rows the same length; spaces are tiles in this drawing, those at a row's end too",
        None => "make all rows the same length",
    };
    let mut sample = rows.sample(source, mend)?;
    if let Some(separator) = separator(&sample) {
        let error = Error::input(format!("every second character is {separator:?}, which looks like a separator"));
        return Err(rows.blame_first(error).help("write the tiles side by side, or save it as .csv with commas"));
    }
    sample.tileset.complete_glyphs();
    Ok(sample)
}

fn width(line: &str) -> usize {
    line.graphemes(true).count()
}

/// The drawing's width, if its spaces are tiles. They are not if they only pad a finished box.
fn width_with_spaces(text: &str) -> Option<usize> {
    if !text.contains(' ') {
        return None;
    }
    let drawn = || text.lines().filter(|line| !line.trim().is_empty());
    let is_box = |trim: fn(&str) -> &str| {
        let first = drawn().next().map(|line| width(trim(line)));
        drawn().all(|line| Some(width(trim(line))) == first)
    };
    let are_tiles = drawn().any(|line| line.trim_end().contains(' ')) || !is_box(str::trim_end) && is_box(|line| line);
    drawn().next().map(width).filter(|_| are_tiles)
}

/// The space, comma or semicolon that fills every second column and no other.
fn separator(sample: &Sample) -> Option<&'static str> {
    let (map, tileset) = (&sample.map, &sample.tileset);
    let parts_all = |id| map.positions().all(|at| (at[0] % 2 == 1) == (map.at(at) == id));
    [" ", ",", ";"].into_iter().find(|name| map.size[0] >= 5 && tileset.id(name).is_some_and(parts_all))
}

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    let glyphs: Vec<&str> = output.tileset.tiles.iter().map(|tile| tile.glyph.as_str()).collect();
    Ok(rows::lines(&output.level.map, &glyphs, b"").into())
}
