//! From a part as it was played to one line of notes and rests, as it would be written.

use crate::tiles::music::{MAX_LENGTH, Pitch, QUARTER, WHOLE};
use crate::tiles::tune::Note;

/// The grids on which a note may start, in units of time, each with how much nearer it must be than
/// the first to be believed: eighths, sixteenths, triplets, sixteenth triplets and 32nds.
const STARTS: [(u32, f64); 5] = [(12, 0.0), (6, 0.5), (8, 0.85), (4, 1.8), (3, 1.8)];
/// The grids on which a note before a rest may end, the plainest first.
const ENDS: [u32; 4] = [24, 12, 6, 8];
/// How far, in units of time, a player may miss the end of a note.
const SLACK: f64 = 1.5;

/// A note, in units of time.
#[derive(Clone, Copy)]
struct Played {
    pitch: Pitch,
    /// Where it would be written to start.
    start: u64,
    /// When it was let go.
    end: f64,
    /// Whether it is too short to have a length of its own.
    is_grace: bool,
}

/// The top line of `notes`: a pitch, or none for a rest, and its length. Silence at either end is left out.
pub fn of(notes: &[Note], ticks_per_quarter: f64) -> Vec<(Option<Pitch>, u32)> {
    let units = |ticks: u64| ticks as f64 * f64::from(QUARTER) / ticks_per_quarter;
    let is_on_grid = |ticks: u64| STARTS.iter().any(|&(grid, _)| (units(ticks) / f64::from(grid)).fract() == 0.0);
    let starts_are_exact = notes.iter().all(|note| is_on_grid(note.start));
    let ends_are_exact = starts_are_exact && notes.iter().all(|note| is_on_grid(note.end));
    let mut played: Vec<Played> = (notes.iter())
        .map(|note| {
            let start = if starts_are_exact { units(note.start) as u64 } else { snap(units(note.start)) };
            Played { pitch: note.pitch, start, end: units(note.end), is_grace: units(note.end - note.start) < SLACK }
        })
        .collect();
    played.sort_by_key(|note| (note.start, note.is_grace, std::cmp::Reverse(note.pitch)));

    let mut top: Vec<Played> = Vec::new();
    for note in played {
        // A lower note that sounds mostly beneath the last is accompaniment, and not a slur.
        let is_hidden = |last: &Played| {
            let overlap = last.end - note.start as f64;
            let is_beneath = note.pitch < last.pitch && 2.0 * overlap > note.end - note.start as f64;
            last.start == note.start || is_beneath && overlap > 3.0 * SLACK
        };
        if !top.last().is_some_and(is_hidden) {
            top.push(note);
        }
    }

    let mut line = Vec::new();
    for (index, note) in top.iter().enumerate() {
        let next = top.get(index + 1).map(|next| next.start);
        let end = if ends_are_exact { note.end as u64 } else { written_end(note, next) };
        let end = end.max(note.start + 1).min(next.unwrap_or(u64::MAX));
        line.push((Some(note.pitch), (end - note.start).min(MAX_LENGTH.into()) as u32));
        // A part that waits for many bars has one rest, of a whole note.
        line.extend(next.filter(|&next| next > end).map(|next| (None, (next - end).min(WHOLE.into()) as u32)));
    }
    line
}

/// The likeliest place for a note that was struck at `time`.
fn snap(time: f64) -> u64 {
    let places = STARTS.map(|(grid, doubt)| {
        let place = (time / f64::from(grid)).round() * f64::from(grid);
        (place, (place - time).abs() + doubt)
    });
    places.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place as u64)
}

/// Where a note would be written to end. Players let go early, so a short gap is no rest.
fn written_end(note: &Played, next: Option<u64>) -> u64 {
    let held = (note.end - note.start as f64).max(0.0);
    let latest = note.end + SLACK + (held / 3.0).min(f64::from(QUARTER) * 0.75);
    let on = |grid: u32| ((note.end - SLACK).ceil() as u64).max(note.start + 1).next_multiple_of(grid.into());
    let plain = next.into_iter().chain(ENDS.map(on)).find(|&end| end as f64 <= latest);
    plain.unwrap_or_else(|| on(ENDS[2]))
}
