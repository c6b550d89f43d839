//! Rules from a `[melody]` table. A cell is a time step, and its tile a new note, a hold or a rest.
//!
//! A value is a step of one rhythm together with the last pitch struck, so that neighbouring values
//! are enough to keep a bar to its rhythm and to measure a step across holds and rests.

use std::sync::Arc;

use wavemill_engine::{CellConstraint, Direction, Grid, MAX_VALUES, Rules, TileId};

use super::{Model, StatedRules, decorate};
use crate::base::{Error, Result};
use crate::recipe::{MelodySpec, Source};
use crate::tiles::music::{Harmony, Pitch, Score};
use crate::tiles::tune::add_tile;
use crate::tiles::{Colour, Native, Tileset};

/// The bars in a melody that has no chords, when no size is asked for.
const DEFAULT_BARS: usize = 8;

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
    let bars = DEFAULT_BARS.next_multiple_of(harmony.chords.len().max(1));
    let default_size = [bars * harmony.bar(), 1, 1];
    tileset.native = Native::Melody(Arc::new(score));
    let stated = StatedRules::Listed { pairs, sockets: Vec::new() };
    Ok(Model { tileset, rules: Arc::new(rules.with_tiles(tiles)), stated, learned: None, default_size })
}

/// What may stand at each time step: its place in the bar, the chord, the ending and the final note.
pub fn limits(harmony: &Harmony, grid: &Grid) -> Vec<CellConstraint> {
    let (len, bar, chords) = (grid.sites(), harmony.bar(), harmony.chords.len().max(1));
    let last_bar = (len - 1) / bar;
    let limit = |sites: Vec<usize>, allows: &dyn Fn(Value, Pitch) -> bool| {
        let allowed = values(harmony).enumerate().filter(|&(_, value)| allows(value, harmony.pitches[value.degree]));
        CellConstraint::Values { sites, values: allowed.map(|(index, _)| index).collect() }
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
