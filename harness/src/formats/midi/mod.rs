//! Standard MIDI files: a sample with a note or rest per tile, and melodies.

mod keys;
mod line;
mod parts;
pub(super) mod roll;

use std::path::Path;
use std::sync::Arc;

use midly::{Format, Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind, num::u28};
use rustc_hash::FxHashMap;
use wavemill_engine::Map;

use super::{Encoded, Native, Output};
use crate::model::music::{Length, Pitch, QUARTER, Score, Sound, WHOLE};
use crate::model::{Sample, melody};
use crate::recipe::{Learning, MelodySpec};
use crate::{Error, Result, Source, Tileset, files};

/// The ticks of a written file in each unit of time, which makes the usual 480 to a quarter note.
const TICKS_PER_UNIT: u64 = 20;
/// The notes and rests in a melody when no size is asked for, unless the sample has fewer.
const DEFAULT_SIZE: usize = 32;
const VELOCITY: u8 = 90;

/// A pitch, from one time until another.
#[derive(Debug, Clone, Copy)]
struct Note {
    pitch: Pitch,
    start: u64,
    end: u64,
}

pub(super) fn read(source: &Source, path: &Path) -> Result<Sample> {
    let song = parts::read(&source.files.bytes(path)?)?;
    let part = song.melody(source.recipe.learning.track).map_err(|error| source.locate(error))?;
    sample(source, &song, part)
}

/// How the part with these tiles is played. A stored run may be of a part that is not chosen today.
pub(crate) fn format_of_part(source: &Source, tiles: &[String]) -> Option<Native> {
    let song = parts::read(&source.files.bytes(source.recipe.source.as_ref()?).ok()?).ok()?;
    let mut tilesets = song.parts.iter().filter_map(|part| Some(sample(source, &song, part).ok()?.tileset));
    Some(tilesets.find(|tileset| tileset.tiles.iter().map(|tile| &tile.name).eq(tiles))?.native)
}

fn sample(source: &Source, song: &parts::Song, part: &parts::Part) -> Result<Sample> {
    let spec = source.recipe.melody.clone().unwrap_or_default();
    let (mut tileset, mut ids, mut tiles) = (Tileset::default(), FxHashMap::default(), Vec::new());
    for (pitch, length) in line::of(&part.notes, song.ticks_per_quarter) {
        tiles.push(match ids.get(&(pitch, length)) {
            Some(&id) => id,
            None => *ids.entry((pitch, length)).or_insert(melody::add_tile(&mut tileset, pitch, Some(Length(length)))?),
        });
    }
    let score = Score { program: part.program.unwrap_or(0), part: Some(part.label()), ..song.score.clone() };
    tileset.native = Native::Melody(Arc::new(score.played(&spec).map_err(|error| source.locate(error))?));
    // Few tunes repeat enough for longer windows to make anything but a copy.
    let defaults = Learning { pattern_size: Some(2), ..Learning::default() };
    let usual_size = [tiles.len().min(DEFAULT_SIZE), 1, 1];
    Ok(Sample { tileset, map: Map { size: [tiles.len(), 1, 1], tiles }, axes: 1, defaults, usual_size })
}

/// Refuses a `[melody]` table that a source cannot follow.
pub(crate) fn check_table(spec: &MelodySpec, source: &Path) -> Result<()> {
    let playing = MelodySpec { tempo: spec.tempo, instrument: spec.instrument, ..Default::default() };
    if files::extension(source).starts_with("mid") && *spec == playing {
        return Ok(());
    }
    let error = Error::input("[melody] states rules, but the rules come from the recipe's source").at_key(&["melody"]);
    Err(error.help("remove `source`; or, over a .mid file, keep only `tempo` and `instrument`"))
}

/// A map, as it is heard.
struct Tune {
    score: Score,
    notes: Vec<Note>,
    end: u64,
}

impl Tune {
    /// Plays a row of tiles, whose names say what they are. In a melody's own tileset, a filler is a rest.
    fn of(map: &Map, tileset: &Tileset) -> Result<Self> {
        let not_a_melody = |why: String| {
            Error::input(format!("only a melody can be written as .mid, and {why}"))
                .help("a melody is one row of tiles with names such as `C4`, `F#5 1/4`, `hold` and `rest`")
        };
        let score = tileset.native.score();
        let sound = |tile: &crate::Tile| {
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

pub(super) fn write(output: &Output<'_>) -> Result<Encoded> {
    let Tune { score, notes, end } = Tune::of(&output.level.map, output.tileset)?;
    let message = |message| TrackEventKind::Midi { channel: 0.into(), message };
    let signature = time_signature(&score).map(|(beats, power)| MetaMessage::TimeSignature(beats, power, 24, 8));
    let opening = [MetaMessage::Tempo(score.tempo.into())].into_iter().chain(signature).map(TrackEventKind::Meta);
    let opening = opening.chain([message(MidiMessage::ProgramChange { program: score.program.into() })]);
    let played = notes.iter().flat_map(|&Note { pitch: Pitch(key), start, end }| {
        let (key, vel) = (key.into(), VELOCITY.into());
        [(start, message(MidiMessage::NoteOn { key, vel })), (end, message(MidiMessage::NoteOff { key, vel }))]
    });
    let timed =
        opening.map(|kind| (0, kind)).chain(played).chain([(end, TrackEventKind::Meta(MetaMessage::EndOfTrack))]);

    let mut now = 0;
    let events = timed.map(|(time, kind)| {
        let ticks = (time - std::mem::replace(&mut now, time)) * TICKS_PER_UNIT;
        Some(TrackEvent { delta: u28::try_from(u32::try_from(ticks).ok()?)?, kind })
    });
    let too_long = || Error::input("a note or rest is too long for a .mid file").help("ask for a smaller --size");
    let track = events.collect::<Option<Vec<_>>>().ok_or_else(too_long)?;
    let header = Header::new(Format::SingleTrack, Timing::Metrical((QUARTER as u16 * TICKS_PER_UNIT as u16).into()));
    let mut bytes = Vec::new();
    midly::write_std(&header, [&track], &mut bytes).map_err(Error::input)?;
    Ok(bytes.into())
}

/// The sample's, or else one in quarter notes where they fit the bar, but 6/8 where the middle of the bar is strong.
fn time_signature(score: &Score) -> Option<(u8, u8)> {
    if score.signature.is_some() {
        return score.signature;
    }
    let is_compound = score.harmony.as_ref().is_some_and(|rules| rules.bar() == 6 && rules.strong.contains(&3));
    let first_power = if is_compound && score.step.0 < QUARTER { 3 } else { 2 };
    let power = (first_power..=5).find(|power| score.bar.0.is_multiple_of(WHOLE >> power))?;
    Some((u8::try_from(score.bar.0 / (WHOLE >> power)).ok()?, power))
}
