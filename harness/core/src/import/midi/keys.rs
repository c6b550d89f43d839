//! From the presses and releases of one channel's keys to notes.
//!
//! Files lose releases, double presses and put a grace note's release first. No such slip may leave a
//! note sounding over the rest of the tune.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::tiles::music::Pitch;
use crate::tiles::tune::Note;

/// When one key went down and came up, in ticks and in rising order.
#[derive(Default)]
struct Key {
    presses: Vec<u64>,
    releases: Vec<u64>,
}

/// What was done to the keys of one channel.
#[derive(Default)]
pub struct Keys {
    keys: BTreeMap<u8, Key>,
    /// When all notes were turned off.
    silences: Vec<u64>,
}

impl Keys {
    pub fn press(&mut self, key: u8, time: u64) {
        self.keys.entry(key).or_default().presses.push(time);
    }

    pub fn release(&mut self, key: u8, time: u64) {
        self.keys.entry(key).or_default().releases.push(time);
    }

    pub fn silence(&mut self, time: u64) {
        self.silences.push(time);
    }

    /// The notes, by their start and then from high to low. One that is never released lasts until the next begins.
    pub fn notes(&self, end_of_track: u64) -> Vec<Note> {
        let mut starts: Vec<u64> = self.keys.values().flat_map(|key| &key.presses).copied().collect();
        starts.sort_unstable();
        let mut notes = Vec::new();
        for (&pitch, key) in &self.keys {
            for (&start, release) in key.presses.iter().zip(key.ends()) {
                let end = release.or(first_after(&starts, start)).unwrap_or(end_of_track);
                let silence = first_after(&self.silences, start).unwrap_or(end_of_track);
                notes.push(Note { pitch: Pitch(pitch), start, end: end.min(silence) });
            }
        }
        notes.sort_by_key(|note| (note.start, Reverse(note.pitch)));
        notes
    }
}

impl Key {
    /// The release of each press, if it has one.
    fn ends(&self) -> Vec<Option<u64>> {
        let are_paired = self.presses.len() == self.releases.len()
            && self.presses.iter().zip(&self.releases).all(|(press, release)| press <= release);
        if are_paired {
            return self.releases.iter().copied().map(Some).collect();
        }
        let end = |&press: &u64| {
            let next_press = first_after(&self.presses, press).unwrap_or(u64::MAX);
            match first_after(&self.releases, press) {
                Some(release) if release <= next_press => Some(release),
                _ => self.releases.binary_search(&press).is_ok().then_some(press),
            }
        };
        self.presses.iter().map(end).collect()
    }
}

fn first_after(times: &[u64], time: u64) -> Option<u64> {
    times.get(times.partition_point(|&other| other <= time)).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(presses: &[u64], releases: &[u64]) -> Vec<Option<u64>> {
        Key { presses: presses.to_vec(), releases: releases.to_vec() }.ends()
    }

    #[test]
    fn overlapping_repeats_of_a_key_end_in_order() {
        assert_eq!(ends(&[0, 10, 20], &[11, 21, 30]), [Some(11), Some(21), Some(30)]);
    }

    #[test]
    fn a_slip_does_not_shift_the_later_releases() {
        assert_eq!(ends(&[0, 0, 50], &[10, 60]), [Some(10), Some(10), Some(60)], "a doubled press");
        assert_eq!(ends(&[0, 50], &[60]), [None, Some(60)], "a lost release");
        assert_eq!(ends(&[5, 50], &[5, 10, 50, 60]), [Some(10), Some(60)], "a release before each press");
    }
}
