//! Checking a melody against its `[melody]` table, from the names of its tiles alone.

use super::Violation;
use crate::tiles::music::{Harmony, Pitch, Sound};

/// Checks a sound for each time step. `None` is a step that the rules leave alone.
pub fn check(harmony: &Harmony, sounds: &[Option<Sound>], wraps: bool) -> Result<(), Violation> {
    let fault = |time: usize, reason: String| Err(Violation { position: [time, 0, 0], reason });
    let bars = sounds.chunks(harmony.bar());
    let last_bar = bars.len() - 1;
    for (index, bar) in bars.enumerate() {
        let ending = harmony.ending.as_ref().filter(|_| index == last_bar);
        let fits = |rhythm: &String| {
            rhythm.chars().zip(bar).all(|pair| {
                matches!(
                    pair,
                    ('x', Some(Sound::Note(_))) | ('-', Some(Sound::Hold)) | ('.', Some(Sound::Rest)) | (_, None)
                )
            })
        };
        if !ending.map_or_else(|| harmony.rhythms.iter().any(fits), fits) {
            return fault(index * harmony.bar(), "the bar has none of the rhythms".into());
        }
    }

    let struck_last = sounds.iter().rev().map_while(|&sound| sound).find_map(|sound| match sound {
        Sound::Note(pitch) => Some(pitch),
        _ => None,
    });
    let degree = |pitch: Pitch| harmony.pitches.iter().position(|&known| known == pitch);
    let (mut struck, mut is_silent) = (struck_last.filter(|_| wraps), true);
    for (time, &sound) in sounds.iter().enumerate() {
        match sound {
            Some(Sound::Note(pitch)) => {
                let Some(to) = degree(pitch) else {
                    return fault(time, format!("{pitch} is out of the scale or range"));
                };
                let step = struck.and_then(degree).map(|from| from.abs_diff(to) as u8);
                if let Some(step) = step.filter(|step| !harmony.steps.contains(step)) {
                    return fault(time, format!("a step of {step} to {pitch} is not allowed"));
                }
                (struck, is_silent) = (Some(pitch), false);
            }
            Some(Sound::Hold) if is_silent => return fault(time, "there is no note to hold".into()),
            Some(Sound::Hold) => {}
            Some(Sound::Rest) => is_silent = true,
            None => (struck, is_silent) = (None, false),
        }
        let (bar, step) = (time / harmony.bar(), time % harmony.bar());
        let chord =
            if bar == last_bar { harmony.chords.last() } else { harmony.chords.get(bar % harmony.chords.len().max(1)) };
        if let Some((pitch, tones)) = struck.zip(chord).filter(|_| !is_silent && harmony.strong.contains(&step))
            && !tones.contains(&pitch.class())
        {
            return fault(time, format!("{pitch} sounds on a strong beat and is not in the chord"));
        }
    }
    match struck_last.filter(|pitch| !harmony.finals.contains(pitch)) {
        Some(pitch) => fault(sounds.len() - 1, format!("the last note is {pitch}")),
        None => Ok(()),
    }
}
