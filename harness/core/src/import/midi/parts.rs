//! The parts in a .mid file, and which of them has the tune.

use std::collections::BTreeMap;

use midly::{EventIter, MetaMessage, MidiMessage, Timing, TrackEventKind};

use super::keys::Keys;
use crate::base::{Error, Result};
use crate::tiles::music::{Length, Score, WHOLE};
use crate::tiles::tune::Note;

/// The largest file. A symphony is under 1 MB.
const MAX_BYTES: usize = 16 << 20;
/// General MIDI's channel 10.
const DRUMS: u8 = 9;
/// The controller that selects a bank, and the banks of drums and effects in General MIDI 2 and XG.
const BANK_SELECT: u8 = 0;
const DRUM_BANKS: [u8; 3] = [120, 126, 127];
/// The controllers that turn all notes off.
const SILENCERS: [u8; 6] = [120, 123, 124, 125, 126, 127];
/// Words in the name of a track that has the tune, and of one that only goes with it.
const TUNE_WORDS: [&str; 11] =
    ["melody", "melodie", "melodia", "melodía", "mélodie", "lead", "vocal", "vocals", "soprano", "sopranos", "tune"];
const BACKING_WORDS: [&str; 5] = ["backing", "background", "counter", "harmony", "bass"];

/// What one channel of one track plays.
#[derive(Default)]
pub struct Part {
    /// Counted from 1.
    track: usize,
    channel: u8,
    name: String,
    has_drum_bank: bool,
    pub program: Option<u8>,
    /// In ticks, by their start and then from high to low.
    pub notes: Vec<Note>,
}

/// A file's parts but the drums, with its first tempo and time signature.
pub struct Song {
    pub parts: Vec<Part>,
    pub score: Score,
    pub ticks_per_quarter: f64,
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot be read as a MIDI file: {why}")).help("export it again as a standard MIDI file")
}

pub fn read(bytes: &[u8]) -> Result<Song> {
    if bytes.len() > MAX_BYTES {
        let error = Error::input(format!("the file is larger than the limit of {} MB for MIDI", MAX_BYTES >> 20));
        return Err(error.help("export the tune's track alone"));
    }
    // The parser overflows on this frame rate.
    if bytes.starts_with(b"MThd") && bytes.get(12) == Some(&0x80) {
        return Err(damaged("its frame rate is not valid"));
    }
    let (header, tracks) = midly::parse(bytes).map_err(damaged)?;
    let declared = tracks.size_hint().0;
    let (mut parts, mut opening, mut found) = (Vec::new(), Opening::default(), 0);
    for events in tracks {
        found += 1;
        parts.extend(read_track(found, events.map_err(damaged)?, &mut opening)?);
    }
    if found < declared {
        return Err(damaged(format!("it is cut short after {found} of {declared} tracks")));
    }
    for part in &mut parts {
        // A track of its own may set up every channel.
        part.program = part.program.or(opening.programs.get(&part.channel).copied());
    }
    let mut score = Score { signature: opening.signature, ..Score::default() };
    if let Some(tempo) = opening.tempo {
        score.tempo = tempo;
    }
    if let Some((beats, power)) = opening.signature {
        score.bar = Length(u32::from(beats) * (WHOLE >> power));
    }
    let ticks_per_quarter = match header.timing {
        Timing::Metrical(ticks) => f64::from(ticks.as_int()),
        Timing::Timecode(frames, ticks) => f64::from(frames.as_f32()) * f64::from(ticks) * f64::from(score.tempo) / 1e6,
    };
    if ticks_per_quarter == 0.0 {
        return Err(damaged("a beat has no ticks"));
    }
    Ok(Song { parts, score, ticks_per_quarter })
}

#[derive(Default)]
struct Opening {
    tempo: Option<u32>,
    signature: Option<(u8, u8)>,
    /// The first program of each channel.
    programs: BTreeMap<u8, u8>,
}

fn read_track(track: usize, events: EventIter<'_>, opening: &mut Opening) -> Result<Vec<Part>> {
    let mut channels = BTreeMap::<u8, (Part, Keys)>::new();
    let mut name = String::new();
    let mut now = 0;
    let mut has_ended = false;
    for event in events {
        let event = event.map_err(damaged)?;
        now += u64::from(event.delta.as_int());
        match event.kind {
            TrackEventKind::Midi { channel, message } if channel != DRUMS => {
                let (part, keys) = channels.entry(channel.into()).or_default();
                match message {
                    MidiMessage::NoteOn { key, vel } if vel > 0 => keys.press(key.into(), now),
                    MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => keys.release(key.into(), now),
                    MidiMessage::Controller { controller, .. } if SILENCERS.contains(&controller.into()) => {
                        keys.silence(now);
                    }
                    MidiMessage::Controller { controller, value } if controller == BANK_SELECT => {
                        part.has_drum_bank = DRUM_BANKS.contains(&value.into());
                    }
                    MidiMessage::ProgramChange { program } => {
                        part.program.get_or_insert(program.into());
                        opening.programs.entry(channel.into()).or_insert(program.into());
                    }
                    _ => {}
                }
            }
            TrackEventKind::Meta(MetaMessage::Tempo(tempo)) if tempo > 0 => {
                _ = opening.tempo.get_or_insert(tempo.into())
            }
            TrackEventKind::Meta(MetaMessage::TimeSignature(beats @ 1.., power @ ..=5, ..)) => {
                opening.signature.get_or_insert((beats, power));
            }
            TrackEventKind::Meta(MetaMessage::TrackName(text)) => {
                name = String::from_utf8_lossy(text).chars().filter(|letter| !letter.is_control()).take(60).collect();
            }
            TrackEventKind::Meta(MetaMessage::EndOfTrack) => has_ended = true,
            _ => {}
        }
    }
    // The parser stops without a word at the first event that it cannot read.
    if !has_ended {
        return Err(damaged(format!("track {track} is cut short or damaged")));
    }
    let mut parts = Vec::new();
    for (channel, (part, keys)) in channels {
        let notes = keys.notes(now);
        if !notes.is_empty() {
            parts.push(Part { track, channel, name: name.clone(), notes, ..part });
        }
    }
    Ok(parts)
}

impl Part {
    /// `track 2 (Flute), channel 1`.
    pub fn label(&self) -> String {
        let name = if self.name.trim().is_empty() { String::new() } else { format!(" ({})", self.name.trim()) };
        format!("track {}{name}, channel {}", self.track, self.channel + 1)
    }

    /// Whether it can carry a tune, as a click, a drum or a sound effect cannot.
    fn is_pitched(&self) -> bool {
        // Agogo, and from the woodblock on.
        let is_noise = self.has_drum_bank || matches!(self.program, Some(113 | 115..));
        let moves = self.notes.iter().any(|note| note.pitch != self.notes[0].pitch);
        !is_noise && (moves || self.is_named_as_tune())
    }

    fn is_named_as_tune(&self) -> bool {
        let name = self.name.to_lowercase();
        let words: Vec<&str> =
            name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let tune_words = words.iter().filter(|word| TUNE_WORDS.contains(word)).count();
        // The first track's name is often the title of the piece.
        let may_be_title = self.track == 1 && tune_words < words.len();
        tune_words > 0 && !may_be_title && !words.iter().any(|word| BACKING_WORDS.contains(word))
    }

    /// The highest pitch at each time that notes begin.
    fn tops(&self) -> impl Iterator<Item = u64> {
        self.notes.chunk_by(|a, b| a.start == b.start).map(|chord| u64::from(chord[0].pitch.0))
    }
}

impl Song {
    /// The pitched part with the tune: one whose name says so, or else the highest of those that play much.
    pub fn melody(&self, track: Option<usize>) -> Result<&Part> {
        let parts = self.parts.iter().filter(|part| track.is_none_or(|track| part.track == track));
        let has_pitched = parts.clone().any(Part::is_pitched);
        let parts = parts.filter(|part| part.is_pitched() || !has_pitched);
        let busiest = parts.clone().map(|part| part.tops().count()).max().unwrap_or(0);
        let rank = |part: &&Part| {
            let count = part.tops().count();
            (part.is_named_as_tune(), 8 * count >= busiest, 16 * part.tops().sum::<u64>() / count as u64)
        };
        parts.rev().max_by_key(rank).ok_or_else(|| match track.filter(|_| !self.parts.is_empty()) {
            None => Error::input("the file has no notes, or only drums").help("export a track that has a tune"),
            Some(track) => {
                let label = |part: &Part| format!("{} {}", part.track, part.name).trim().to_owned();
                let mut tracks: Vec<String> = self.parts.iter().map(label).collect();
                tracks.dedup();
                let error = Error::input(format!("track {track} has no notes")).at_key(&["track"]);
                error.help(format!("choose from {}", tracks.join(", ")))
            }
        })
    }
}
