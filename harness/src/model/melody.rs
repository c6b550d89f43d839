//! Rules from a `[melody]` table. A cell is a time step, and its tile a new note, a hold or a rest.
//!
//! A value is a step of one rhythm together with the last pitch struck, so that neighbouring values
//! are enough to keep a bar to its rhythm and to measure a step across holds and rests.

use std::sync::Arc;

use wavemill_engine::{Direction, Grid, Limit, MAX_VALUES, Rules, TileId};

use super::harmony::Harmony;
use super::music::{Pitch, Score};
use super::{Model, StatedRules, decorate};
use crate::formats::Native;
use crate::recipe::{Colour, MelodySpec};
use crate::{Error, Result, Source, Tileset};

/// The bars in a melody that has no chords, when no size is asked for.
const USUAL_BARS: usize = 8;

/// What one of the solver's values means.
#[derive(Clone, Copy)]
struct Value {
    /// Which rhythm. The ending comes after the others.
    rhythm: usize,
    /// The time step within the bar.
    step: usize,
    mark: u8,
    /// The last note struck, as an index into the pitches.
    degree: usize,
}

/// The values, rhythm by rhythm, then step by step, then from low to high.
fn values(harmony: &Harmony) -> impl Iterator<Item = Value> + Clone {
    harmony.rhythms.iter().chain(&harmony.ending).enumerate().flat_map(move |(rhythm, marks)| {
        marks.bytes().enumerate().flat_map(move |(step, mark)| {
            (0..harmony.pitches.len()).map(move |degree| Value { rhythm, step, mark, degree })
        })
    })
}

fn may_follow(harmony: &Harmony, before: Value, next: Value) -> bool {
    let in_time = match next.step {
        0 => before.step + 1 == harmony.bar(),
        step => (before.rhythm, before.step + 1) == (next.rhythm, step),
    };
    in_time
        && match next.mark {
            b'x' => harmony.steps.contains(&(before.degree.abs_diff(next.degree) as u8)),
            mark => before.degree == next.degree && (before.mark, mark) != (b'.', b'-'),
        }
}

pub fn model(source: &Source, spec: &MelodySpec) -> Result<Model> {
    let score = Score::stated(spec)?;
    let harmony = score.harmony.as_ref().expect("a stated score has rules");
    let values: Vec<Value> = values(harmony).take(MAX_VALUES + 1).collect();
    if values.len() > MAX_VALUES {
        let error = Error::input(format!("rhythms × time steps × pitches is past the limit of {MAX_VALUES}"));
        return Err(error.at_key(&["melody", "rhythm"]).help("use fewer rhythms, or a narrower range"));
    }

    let mut tileset = Tileset::default();
    for &pitch in &harmony.pitches {
        let id = add_tile(&mut tileset, Some(pitch), None)?;
        // As in ABC notation, the octave from middle C is in capitals, and the next in small letters.
        tileset[id].glyph = match (pitch.0 / 12, pitch.letter()) {
            (5, letter) if letter.len() == 1 => letter.to_owned(),
            (6, letter) if letter.len() == 1 => letter.to_lowercase(),
            _ => String::new(),
        };
    }
    let (hold, rest) = (tileset.intern("hold")?, add_tile(&mut tileset, None, None)?);
    (tileset[hold].glyph, tileset[hold].colour, tileset[rest].glyph) =
        ("-".into(), Colour([200, 200, 205, 255]), ".".into());
    let factors = decorate::apply(source, &mut tileset)?;

    let tile = |value: &Value| match value.mark {
        b'x' => value.degree as TileId,
        b'-' => hold,
        _ => rest,
    };
    let tiles: Vec<TileId> = values.iter().map(tile).collect();
    let weights: Vec<f64> = tiles.iter().map(|&tile| factors[usize::from(tile)]).collect();
    let rules = Rules::from_fn(1, &weights, |a, _, b| may_follow(harmony, values[a], values[b]))?;
    // Only for those who ask what may stand beside what: the verifier reads the harmony itself.
    let beside = (0..tiles.len()).flat_map(|a| rules.neighbours(a, Direction::East).map(move |b| (a, b)));
    let pairs = beside.map(|(a, b)| (tiles[a], Direction::East, tiles[b])).collect();
    let bars = USUAL_BARS.next_multiple_of(harmony.chords.len().max(1));
    let usual_size = [bars * harmony.bar(), 1, 1];
    tileset.native = Native::Melody(Arc::new(score));
    let law = StatedRules::Listed { pairs, sockets: Vec::new() };
    Ok(Model { tileset, rules: Arc::new(rules.with_tiles(tiles)), law, learned: None, usual_size })
}

/// Adds the tile for a note or a rest, which its pitch, its letter and `note` also select.
pub fn add_tile(tileset: &mut Tileset, pitch: Option<Pitch>, length: Option<super::music::Length>) -> Result<TileId> {
    let sound = pitch.map_or_else(|| "rest".to_owned(), |pitch| pitch.to_string());
    let id = tileset.intern(&length.map_or_else(|| sound.clone(), |length| format!("{sound} {length}")))?;
    let others = pitch.into_iter().flat_map(|pitch| [pitch.letter().to_owned(), "note".to_owned()]);
    tileset[id].groups = length.map(|_| sound).into_iter().chain(others).collect();
    tileset[id].colour = pitch.map_or(Colour([244, 244, 240, 255]), |pitch| Colour::distinct(pitch.class().into()));
    Ok(id)
}

/// What may stand at each time step: its place in the bar, the chord, the ending and the final note.
pub fn limits(harmony: &Harmony, grid: &Grid) -> Vec<Limit> {
    let (len, bar, chords) = (grid.sites(), harmony.bar(), harmony.chords.len().max(1));
    let last_bar = (len - 1) / bar;
    let limit = |sites: Vec<usize>, allows: &dyn Fn(Value, Pitch) -> bool| {
        let allowed = values(harmony).enumerate().filter(|&(_, value)| allows(value, harmony.pitches[value.degree]));
        Limit::Values { sites, values: allowed.map(|(index, _)| index).collect() }
    };
    let at_step = |sites: Vec<usize>, step: usize, chord: usize, ends: bool| {
        let tones = harmony.chords.get(chord).filter(|_| harmony.strong.contains(&step));
        limit(sites, &|value, pitch| {
            (value.step, value.rhythm == harmony.rhythms.len()) == (step, ends)
                && (value.mark == b'.' || tones.is_none_or(|tones| tones.contains(&pitch.class())))
        })
    };
    let (cycle, body) = (chords * bar, last_bar * bar);
    let before_last =
        (0..cycle.min(body)).map(|site| at_step((site..body).step_by(cycle).collect(), site % bar, site / bar, false));
    let last = (body..len).map(|site| at_step(vec![site], site % bar, chords - 1, harmony.ending.is_some()));
    let ends = [
        limit(vec![0], &|value, _| value.mark != b'-'),
        limit(vec![len - 1], &|_, pitch| harmony.finals.contains(&pitch)),
    ];
    before_last.chain(last).chain(ends).collect()
}
