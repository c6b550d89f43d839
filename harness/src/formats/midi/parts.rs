//! The parts in a .mid file, and which of them has the tune.

use std::collections::{BTreeMap, VecDeque};

use midly::{EventIter, MetaMessage, MidiMessage, Timing, TrackEventKind};
use rustc_hash::FxHashMap;

use super::Note;
use crate::model::music::{Length, Pitch, Score, WHOLE};
use crate::{Error, Result};

/// The largest file. A symphony is under 1 MB.
const MOST_BYTES: usize = 16 << 20;
/// General MIDI's channel 10.
const DRUMS: u8 = 9;
/// Words in the name of a track that has the tune.
const TUNE_NAMES: [&str; 5] = ["melod", "lead", "vocal", "soprano", "tune"];

/// What one channel of one track plays.
#[derive(Default)]
pub struct Part {
    /// Counted from 1.
    track: usize,
    name: String,
    pub program: Option<u8>,
    /// In ticks, by their start and then from high to low.
    pub notes: Vec<Note>,
}

/// A file's parts but the drums, with its first tempo and time signature.
pub struct Song {
    parts: Vec<Part>,
    pub score: Score,
    pub ticks_per_quarter: f64,
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot be read as a MIDI file: {why}")).help("export it again as a standard MIDI file")
}

pub fn read(bytes: &[u8]) -> Result<Song> {
    if bytes.len() > MOST_BYTES {
        let error = Error::input(format!("the file is larger than the limit of {} MB for MIDI", MOST_BYTES >> 20));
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
    let usual = Score::default();
    let score = Score { tempo: opening.tempo.unwrap_or(usual.tempo), bar: opening.bar.unwrap_or(usual.bar), ..usual };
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
    bar: Option<Length>,
}

fn read_track(track: usize, events: EventIter<'_>, opening: &mut Opening) -> Result<Vec<Part>> {
    let (mut parts, mut name, mut now, mut has_ended) = (BTreeMap::<u8, Part>::new(), String::new(), 0, false);
    // The notes of each channel and key that have yet to end, oldest first.
    let mut sounding = FxHashMap::<_, VecDeque<usize>>::default();
    for event in events {
        let event = event.map_err(damaged)?;
        now += u64::from(event.delta.as_int());
        match event.kind {
            TrackEventKind::Midi { channel, message } if channel != DRUMS => {
                let part = parts.entry(channel.into()).or_default();
                match message {
                    MidiMessage::NoteOn { key, vel } if vel > 0 => {
                        sounding.entry((channel, key)).or_default().push_back(part.notes.len());
                        part.notes.push(Note { pitch: Pitch(key.into()), start: now, end: u64::MAX });
                    }
                    MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                        let ended = sounding.get_mut(&(channel, key)).and_then(VecDeque::pop_front);
                        ended.into_iter().for_each(|note| part.notes[note].end = now);
                    }
                    MidiMessage::ProgramChange { program } => _ = part.program.get_or_insert(program.into()),
                    _ => {}
                }
            }
            TrackEventKind::Meta(MetaMessage::Tempo(tempo)) if tempo > 0 => {
                _ = opening.tempo.get_or_insert(tempo.into())
            }
            TrackEventKind::Meta(MetaMessage::TimeSignature(beats @ 1.., power @ ..=5, ..)) => {
                opening.bar.get_or_insert(Length(u32::from(beats) * (WHOLE >> power)));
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
    let finish = |mut part: Part| {
        part.notes.iter_mut().for_each(|note| note.end = note.end.min(now));
        part.notes.sort_by_key(|note| (note.start, std::cmp::Reverse(note.pitch)));
        Part { track, name: name.clone(), ..part }
    };
    Ok(parts.into_values().filter(|part| !part.notes.is_empty()).map(finish).collect())
}

impl Part {
    /// The highest pitch at each time that notes begin.
    fn tops(&self) -> impl Iterator<Item = u64> {
        self.notes.chunk_by(|a, b| a.start == b.start).map(|chord| u64::from(chord[0].pitch.0))
    }
}

impl Song {
    /// The part with the tune: one whose name says so, or else the highest of those that play much.
    pub fn melody(&self, track: Option<usize>) -> Result<&Part> {
        let parts = self.parts.iter().filter(|part| track.is_none_or(|track| part.track == track));
        let busiest = parts.clone().map(|part| part.tops().count()).max().unwrap_or(0);
        let rank = |part: &&Part| {
            let (name, count) = (part.name.to_lowercase(), part.tops().count());
            let is_named = TUNE_NAMES.iter().any(|word| name.contains(word));
            (is_named, 8 * count >= busiest, 16 * part.tops().sum::<u64>() / count as u64)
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
