//! Tiles as notes and rests, and a row of them as a tune.

use wavemill_engine::{Map, TileId};

use super::music::{Length, Pitch, Score, Sound};
use super::{Colour, Tile, Tileset};
use crate::base::{Error, Result};

/// A pitch, from one time until another.
#[derive(Debug, Clone, Copy)]
pub struct Note {
    pub pitch: Pitch,
    pub start: u64,
    pub end: u64,
}

/// A map, as it is heard.
pub struct Tune {
    pub score: Score,
    pub notes: Vec<Note>,
    pub end: u64,
}

impl Tune {
    /// Plays a row of tiles, whose names say what they are. In a melody's own tileset, a filler is a rest.
    pub fn of(map: &Map, tileset: &Tileset) -> Result<Self> {
        let not_a_melody = |why: String| {
            Error::input(format!("only a melody can be written as .mid, and {why}"))
                .help("a melody is one row of tiles with names such as `C4`, `F#5 1/4`, `hold` and `rest`")
        };
        let score = tileset.native.score();
        let sound = |tile: &Tile| {
            let sound = Sound::of(tile).or(score.map(|_| (Sound::Rest, None)));
            sound.ok_or_else(|| not_a_melody(format!("tile `{}` is not a note", tile.name)))
        };
        let sounds = tileset.tiles.iter().map(sound).collect::<Result<Vec<_>>>()?;
        if map.size[0] != map.tiles.len() {
            return Err(not_a_melody("this map has more than one row".into()));
        }
        let mut tune = Self { score: score.cloned().unwrap_or_default(), notes: Vec::new(), end: 0 };
        for (sound, length) in map.tiles.iter().map(|&tile| sounds[usize::from(tile)]) {
            let (start, end) = (tune.end, tune.end + u64::from(length.unwrap_or(tune.score.step).0));
            match (sound, tune.notes.last_mut()) {
                (Sound::Note(pitch), _) => tune.notes.push(Note { pitch, start, end }),
                (Sound::Hold, Some(last)) if last.end == start => last.end = end,
                _ => {}
            }
            tune.end = end;
        }
        Ok(tune)
    }
}

/// Adds the tile for a note or a rest, which its pitch, its letter and `note` also select.
pub fn add_tile(tileset: &mut Tileset, pitch: Option<Pitch>, length: Option<Length>) -> Result<TileId> {
    let sound = pitch.map_or_else(|| "rest".to_owned(), |pitch| pitch.to_string());
    let id = tileset.intern(&length.map_or_else(|| sound.clone(), |length| format!("{sound} {length}")))?;
    let others = pitch.into_iter().flat_map(|pitch| [pitch.letter().to_owned(), "note".to_owned()]);
    tileset[id].groups = length.map(|_| sound).into_iter().chain(others).collect();
    tileset[id].colour = pitch.map_or(Colour([244, 244, 240, 255]), |pitch| Colour::distinct(pitch.class().into()));
    Ok(id)
}
