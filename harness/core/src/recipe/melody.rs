//! A recipe's `[melody]` table.

use serde::{Deserialize, Serialize};

use crate::base::words::{as_text, one_or_many};
use crate::tiles::music::{Length, Pitch};

/// Rules of harmony and rhythm, on fixed time steps. Over a .mid source it holds only `tempo` and `instrument`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct MelodySpec {
    /// A root and a kind, such as `D dorian`, or a list of notes. `C major` by default.
    #[serde(deserialize_with = "one_or_many")]
    pub scale: Vec<String>,
    /// The lowest and the highest pitch. C4 and C5 by default.
    pub range: Option<[Pitch; 2]>,
    /// How many notes of the scale one note may lie above or below the last. 0, 1 or 2 by default.
    #[serde(deserialize_with = "one_or_many")]
    pub steps: Vec<u8>,
    /// A chord for each bar, over and over. The last bar has the last chord.
    #[serde(deserialize_with = "one_or_many")]
    pub chords: Vec<String>,
    /// The time steps of a bar, from 0, on which only a chord tone may sound. The first and the middle by default.
    #[serde(deserialize_with = "one_or_many")]
    pub strong: Vec<usize>,
    /// The rhythms that a bar may have, a character a time step: `x` a new note, `-` a hold, `.` a rest.
    #[serde(deserialize_with = "one_or_many")]
    pub rhythm: Vec<String>,
    /// The rhythm of the last bar.
    pub ending: Option<String>,
    /// The last note: a pitch such as `C4`, or a note in any octave such as `C`.
    #[serde(rename = "final")]
    pub last: Option<String>,
    /// The length of a time step. `1/8` by default.
    pub time_step: Option<Length>,
    /// Quarter notes a minute.
    pub tempo: Option<f64>,
    /// The General MIDI instrument, from 1 to 128.
    pub instrument: Option<u8>,
}

as_text!(Pitch, "");
as_text!(Length, "");
