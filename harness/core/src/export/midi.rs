//! Writing a melody as a Standard MIDI file.

use midly::{Format, Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind, num::u28};

use super::{Encoded, Output};
use crate::base::{Error, Result};
use crate::tiles::music::{Pitch, QUARTER, Score, WHOLE};
use crate::tiles::tune::{Note, Tune};

/// The ticks of a written file in each unit of time, which makes the usual 480 to a quarter note.
const TICKS_PER_UNIT: u64 = 20;

const VELOCITY: u8 = 90;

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
