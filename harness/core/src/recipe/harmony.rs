//! A `[melody]` table, checked and with its defaults filled in.

use super::MelodySpec;
use crate::base::{Error, Result};
use crate::tiles::music::Harmony;
use crate::tiles::music::{self, CHORDS, Length, Pitch, SCALES, Score};

fn refuse(key: &str, message: impl std::fmt::Display, help: impl std::fmt::Display) -> Error {
    Error::input(message).at_key(&["melody", key]).help(help)
}

impl Harmony {
    pub(crate) fn new(spec: &MelodySpec) -> Result<Self> {
        let scale = scale(&spec.scale).map_err(|error| error.at_key(&["melody", "scale"]))?;
        let [low, high] = spec.range.unwrap_or([Pitch(60), Pitch(72)]);
        let pitches: Vec<Pitch> = (low.0..=high.0).map(Pitch).filter(|pitch| scale.contains(&pitch.class())).collect();
        if pitches.is_empty() {
            let message = format!("the scale has no note from {low} up to {high}");
            return Err(refuse("range", message, "write the lowest pitch and then the highest"));
        }
        let chords = spec.chords.iter().map(|name| chord(name, &pitches)).collect::<Result<_>>()?;

        let mut rhythms = spec.rhythm.iter().map(|text| rhythm("rhythm", text)).collect::<Result<Vec<_>>>()?;
        let ending = spec.ending.as_ref().map(|text| rhythm("ending", text)).transpose()?;
        let bar = rhythms.first().or(ending.as_ref()).map_or(8, String::len);
        if rhythms.is_empty() {
            rhythms.push("x".repeat(bar));
        }
        let mut keyed = rhythms.iter().map(|rhythm| ("rhythm", rhythm)).chain(ending.iter().map(|end| ("ending", end)));
        if let Some((key, odd)) = keyed.find(|(_, rhythm)| rhythm.len() != bar) {
            let message = format!("`{odd}` has {} time steps, but the first rhythm has {bar}", odd.len());
            return Err(refuse(key, message, "make each rhythm one bar long").about(odd));
        }
        if let Some(step) = spec.strong.iter().find(|&&step| step >= bar) {
            let help = format!("count the {bar} time steps of a bar from 0");
            return Err(refuse("strong", format!("a bar has no time step {step}"), help));
        }
        let usual_strong = if bar >= 4 && bar % 2 == 0 { vec![0, bar / 2] } else { vec![0] };
        Ok(Self {
            steps: if spec.steps.is_empty() { vec![0, 1, 2] } else { spec.steps.clone() },
            strong: if spec.strong.is_empty() { usual_strong } else { spec.strong.clone() },
            finals: spec.last.as_ref().map_or_else(|| Ok(pitches.clone()), |last| finals(last, &pitches))?,
            pitches,
            chords,
            rhythms,
            ending,
        })
    }
}

impl Score {
    /// The same, played as the table says.
    pub(crate) fn played(mut self, spec: &MelodySpec) -> Result<Self> {
        match spec.tempo {
            Some(tempo @ 4.0..=1000.0) => self.tempo = (60e6 / tempo).round() as u32,
            Some(tempo) => {
                return Err(refuse("tempo", format!("the tempo cannot be {tempo}"), "choose from 4 to 1000"));
            }
            None => {}
        }
        match spec.instrument {
            Some(instrument @ 1..=128) => self.program = instrument - 1,
            Some(other) => {
                return Err(refuse("instrument", format!("there is no instrument {other}"), "choose from 1 to 128"));
            }
            None => {}
        }
        Ok(self)
    }

    /// The score of a table that states rules.
    pub(crate) fn stated(spec: &MelodySpec) -> Result<Self> {
        let harmony = Harmony::new(spec)?;
        let step = spec.time_step.unwrap_or(Self::default().step);
        let bar = Length(step.0.saturating_mul(harmony.bar() as u32));
        Self { bar, step, harmony: Some(harmony), ..Self::default() }.played(spec)
    }
}

fn classes(root: i32, semitones: &[i32]) -> Vec<u8> {
    semitones.iter().map(|above| (root + above).rem_euclid(12) as u8).collect()
}

fn note(text: &str) -> Result<(i32, &str)> {
    let error = || Error::input(format!("`{text}` does not begin with a note")).about(text);
    music::root(text).ok_or_else(|| error().help("write a letter from A to G, and # or b if need be"))
}

fn scale(words: &[String]) -> Result<Vec<u8>> {
    let part = |text: &String| match note(text)? {
        (root, "") if words.len() > 1 => Ok(classes(root, &[0])),
        (root, kind) => {
            let known = SCALES.iter().find(|(known, _)| known.eq_ignore_ascii_case(kind) || kind.is_empty());
            let unknown = || Error::unknown("scale", kind, SCALES.iter().map(|scale| scale.0));
            known.map(|(_, semitones)| classes(root, semitones)).ok_or_else(unknown)
        }
    };
    let parts: Vec<Vec<u8>> = words.iter().map(part).collect::<Result<_>>()?;
    Ok(if parts.is_empty() { classes(0, SCALES[0].1) } else { parts.concat() })
}

fn chord(name: &str, pitches: &[Pitch]) -> Result<Vec<u8>> {
    let (root, suffix) = note(name).map_err(|error| error.at_key(&["melody", "chords"]))?;
    let Some((_, semitones)) = CHORDS.iter().find(|(known, _)| *known == suffix) else {
        let letter = name.trim().strip_suffix(suffix).unwrap_or_default().trim();
        let known = CHORDS.iter().map(|(suffix, _)| format!("{letter}{suffix}"));
        return Err(Error::unknown("chord", name, known).at_key(&["melody", "chords"]));
    };
    let tones = classes(root, semitones);
    match pitches.iter().any(|pitch| tones.contains(&pitch.class())) {
        true => Ok(tones),
        false => {
            let message = format!("no tone of `{name}` is in the scale and the range");
            Err(refuse("chords", message, "choose another chord, or widen the scale or the range").about(name))
        }
    }
}

/// A rhythm without the spaces that group its beats.
fn rhythm(key: &str, text: &str) -> Result<String> {
    let marks = text.replace(' ', "").to_lowercase();
    let fault = match marks.chars().find(|mark| !"x-.".contains(*mark)) {
        Some(mark) => format!("`{mark}` has no meaning in a rhythm"),
        None if !marks.contains('x') => format!("the rhythm `{text}` has no note"),
        None if marks.contains(".-") => format!("the rhythm `{text}` holds a rest"),
        None => return Ok(marks),
    };
    Err(refuse(key, fault, "write x for a new note, - to hold it, and . for each step of rest").about(text))
}

fn finals(text: &str, pitches: &[Pitch]) -> Result<Vec<Pitch>> {
    let class = music::root(text).filter(|(_, octave)| octave.is_empty()).map(|(root, _)| classes(root, &[0])[0]);
    let is_meant = |pitch: &Pitch| class == Some(pitch.class()) || text.parse() == Ok(*pitch);
    let finals: Vec<Pitch> = pitches.iter().copied().filter(is_meant).collect();
    if finals.is_empty() {
        let names = pitches.iter().map(Pitch::to_string).collect::<Vec<_>>().join(", ");
        let message = format!("`{text}` is not a note of the scale within the range");
        return Err(refuse("final", message, format!("choose from {names}")));
    }
    Ok(finals)
}
