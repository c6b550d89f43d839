//! Standard MIDI files: a sample with a note or rest per tile.

mod keys;
mod line;
mod parts;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::Map;

use super::Sample;
use crate::base::{Error, Result};
use crate::recipe::{Learning, MelodySpec, Source};
use crate::tiles::music::{Length, Score};
use crate::tiles::{Native, Tileset, tune};

/// The notes and rests in a melody when no size is asked for, unless the sample has fewer.
const DEFAULT_SIZE: usize = 32;
pub(super) fn read(source: &Source, path: &Path) -> Result<Sample> {
    if let Some(spec) = &source.recipe.melody
        && *spec != (MelodySpec { tempo: spec.tempo, instrument: spec.instrument, ..Default::default() })
    {
        let error = Error::input("[melody] states rules, but the rules come from the recipe's source");
        let help = "remove `source`; or keep only `tempo` and `instrument`";
        return Err(source.locate(error.at_key(&["melody"]).help(help)));
    }
    let song = parts::read(&source.files.bytes(path)?)?;
    let part = song.melody(source.recipe.learning.track).map_err(|error| source.locate(error))?;
    sample(source, &song, part)
}

/// How the part with these tiles is played. A stored run may be of a part that is not chosen today.
pub fn format_of_part(source: &Source, tiles: &[String]) -> Option<Native> {
    let song = parts::read(&source.files.bytes(source.recipe.only_source()?).ok()?).ok()?;
    let mut tilesets = song.parts.iter().filter_map(|part| Some(sample(source, &song, part).ok()?.tileset));
    Some(tilesets.find(|tileset| tileset.tiles.iter().map(|tile| &tile.name).eq(tiles))?.native)
}

fn sample(source: &Source, song: &parts::Song, part: &parts::Part) -> Result<Sample> {
    let spec = source.recipe.melody.clone().unwrap_or_default();
    let (mut tileset, mut ids, mut tiles) = (Tileset::default(), FxHashMap::default(), Vec::new());
    for (pitch, length) in line::of(&part.notes, song.ticks_per_quarter) {
        tiles.push(match ids.get(&(pitch, length)) {
            Some(&id) => id,
            None => *ids.entry((pitch, length)).or_insert(tune::add_tile(&mut tileset, pitch, Some(Length(length)))?),
        });
    }
    let score = Score { program: part.program.unwrap_or(0), part: Some(part.label()), ..song.score.clone() };
    tileset.native = Native::Melody(Arc::new(score.played(&spec).map_err(|error| source.locate(error))?));
    // Few tunes repeat enough for longer windows to make anything but a copy.
    let defaults = Learning { pattern_size: Some(2), ..Learning::default() };
    let default_size = [tiles.len().min(DEFAULT_SIZE), 1, 1];
    Ok(Sample { tileset, map: Map { size: [tiles.len(), 1, 1], tiles }, axes: 1, defaults, default_size })
}
