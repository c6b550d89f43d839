//! Pitches, lengths, scales and chords, as recipes and the names of tiles write them.

use std::fmt;
use std::str::FromStr;

use super::Tile;

/// The units of time in a whole note. It holds 32nd notes and 16th-note triplets exactly.
pub const WHOLE: u32 = 96;
/// The units of time in a quarter note.
pub const QUARTER: u32 = WHOLE / 4;
/// The longest length of one note, rest or step.
pub(crate) const MAX_LENGTH: u32 = 64 * WHOLE;

const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

/// Each kind of scale, as semitones above its root.
pub(crate) const SCALES: &[(&str, &[i32])] = &[
    ("major", &[0, 2, 4, 5, 7, 9, 11]),
    ("minor", &[0, 2, 3, 5, 7, 8, 10]),
    ("harmonic minor", &[0, 2, 3, 5, 7, 8, 11]),
    ("melodic minor", &[0, 2, 3, 5, 7, 9, 11]),
    ("dorian", &[0, 2, 3, 5, 7, 9, 10]),
    ("phrygian", &[0, 1, 3, 5, 7, 8, 10]),
    ("lydian", &[0, 2, 4, 6, 7, 9, 11]),
    ("mixolydian", &[0, 2, 4, 5, 7, 9, 10]),
    ("locrian", &[0, 1, 3, 5, 6, 8, 10]),
    ("major pentatonic", &[0, 2, 4, 7, 9]),
    ("minor pentatonic", &[0, 3, 5, 7, 10]),
    ("blues", &[0, 3, 5, 6, 7, 10]),
    ("chromatic", &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]),
];

/// Each chord's suffix, and its tones as semitones above its root.
pub(crate) const CHORDS: &[(&str, &[i32])] = &[
    ("", &[0, 4, 7]),
    ("m", &[0, 3, 7]),
    ("7", &[0, 4, 7, 10]),
    ("m7", &[0, 3, 7, 10]),
    ("maj7", &[0, 4, 7, 11]),
    ("6", &[0, 4, 7, 9]),
    ("m6", &[0, 3, 7, 9]),
    ("dim", &[0, 3, 6]),
    ("dim7", &[0, 3, 6, 9]),
    ("m7b5", &[0, 3, 6, 10]),
    ("aug", &[0, 4, 8]),
    ("sus2", &[0, 2, 7]),
    ("sus4", &[0, 5, 7]),
    ("5", &[0, 7]),
];

/// The note that `text` begins with, in semitones above C, and the rest of the text.
pub(crate) fn root(text: &str) -> Option<(i32, &str)> {
    let letter = text.trim_start().get(..1)?;
    let natural = NAMES.iter().position(|name| name.eq_ignore_ascii_case(letter))? as i32;
    let rest = &text.trim_start()[1..];
    let (sharp, flat) = (rest.strip_prefix(['#', '♯']), rest.strip_prefix(['b', '♭']));
    let (shift, rest) = sharp.map(|rest| (1, rest)).or(flat.map(|rest| (-1, rest))).unwrap_or((0, rest));
    Some((natural + shift, rest.trim()))
}

/// A MIDI note number, written as in `C4`, which is middle C and 60.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pitch(pub u8);

impl Pitch {
    /// Semitones above the C below it.
    pub fn class(self) -> u8 {
        self.0 % 12
    }

    /// Its name without an octave.
    pub fn letter(self) -> &'static str {
        NAMES[usize::from(self.class())]
    }
}

impl FromStr for Pitch {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number =
            root(text).and_then(|(class, octave)| Some(class + 12 * (i32::from(octave.parse::<i8>().ok()?) + 1)));
        let pitch = number.filter(|number| (0..128).contains(number)).map(|number| Self(number as u8));
        pitch.ok_or_else(|| format!("`{text}` is not a pitch: write a note and its octave, such as C4, F#5 or Bb3"))
    }
}

impl fmt::Display for Pitch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.letter(), i32::from(self.0 / 12) - 1)
    }
}

/// Units of time, written as a part of a whole note: `1/4`, `3/8`, `1/12`, `1`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Length(pub u32);

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (count, parts) = text.split_once('/').unwrap_or((text, "1"));
        let number = |text: &str| text.trim().parse::<u16>().ok().filter(|&number| number > 0).map(u32::from);
        let exact = number(count).zip(number(parts)).filter(|(count, parts)| (count * WHOLE).is_multiple_of(*parts));
        let units = exact.map(|(count, parts)| count * WHOLE / parts).filter(|&units| units <= MAX_LENGTH);
        units.map(Self).ok_or_else(|| format!("`{text}` is not a length: write one such as 1/4, 1/8, 1/12 or 1/16"))
    }
}

impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (1..WHOLE).find(|parts| (self.0 * parts).is_multiple_of(WHOLE)).unwrap_or(WHOLE) {
            1 => write!(out, "{}", self.0 / WHOLE),
            parts => write!(out, "{}/{parts}", self.0 * parts / WHOLE),
        }
    }
}

/// What a tile does in a melody.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sound {
    Note(Pitch),
    /// What came before goes on.
    Hold,
    Rest,
}

impl Sound {
    /// What the tile's name, or else one of its other names, says: a pitch, `hold` or `rest`, and perhaps a length.
    pub fn of(tile: &Tile) -> Option<(Self, Option<Length>)> {
        let read = |name: &String| {
            let (what, length) = name.split_once(' ').map_or((&**name, None), |(what, length)| (what, Some(length)));
            let sound = match what {
                "hold" => Self::Hold,
                "rest" => Self::Rest,
                pitch => Self::Note(pitch.parse().ok()?),
            };
            Some((sound, length.map(str::parse).transpose().ok()?))
        };
        // A tile that a recipe has renamed may have its old name after names that lack the length.
        let named = [&tile.name].into_iter().chain(&tile.groups).filter_map(read);
        named.min_by_key(|(_, length)| length.is_none())
    }
}

/// How a melody is played.
#[derive(Debug, Clone)]
pub struct Score {
    /// The microseconds in a quarter note.
    pub tempo: u32,
    /// The length of a bar.
    pub bar: Length,
    /// A sample's time signature: the beats in a bar, and the power of two that divides a whole note into beats.
    pub signature: Option<(u8, u8)>,
    /// Which part of a sample was learned.
    pub part: Option<String>,
    /// The length of a tile whose name gives none.
    pub step: Length,
    /// The General MIDI program, from 0.
    pub program: u8,
    /// The rules, if a recipe states them.
    pub harmony: Option<Harmony>,
}

impl Default for Score {
    fn default() -> Self {
        Self {
            tempo: 500_000,
            bar: Length(WHOLE),
            signature: None,
            part: None,
            step: Length(WHOLE / 8),
            program: 0,
            harmony: None,
        }
    }
}

/// The rules of a melody on fixed time steps, as its recipe states them.
#[derive(Debug, Clone)]
pub struct Harmony {
    /// The notes of the scale that are in range, from low to high.
    pub pitches: Vec<Pitch>,
    /// How far apart in `pitches` one note and the next may be.
    pub steps: Vec<u8>,
    /// Each bar's chord tones, as [`Pitch::class`].
    pub chords: Vec<Vec<u8>>,
    /// The time steps of a bar on which only a chord tone may sound.
    pub strong: Vec<usize>,
    /// The rhythms of a bar, all of one length, in `x`, `-` and `.`.
    pub rhythms: Vec<String>,
    /// The rhythm of the last bar.
    pub ending: Option<String>,
    /// The pitches that the last note may have.
    pub finals: Vec<Pitch>,
}

impl Harmony {
    /// The time steps in a bar.
    pub fn bar(&self) -> usize {
        self.rhythms[0].len()
    }
}
