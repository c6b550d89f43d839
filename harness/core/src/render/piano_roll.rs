//! A melody as a piano roll: time runs right and pitch up, in rows of a few bars.

use image::{Rgba, RgbaImage};

use super::picture;
use crate::base::Result;
use crate::tiles::music::{Pitch, WHOLE};
use crate::tiles::tune::Tune;
use crate::tiles::{Colour, Level, Tileset};

/// The pixels across a unit of time, and down a semitone.
const SCALE: [u64; 2] = [2, 9];
/// The units of time that a row holds, as near as whole bars allow.
const ROW_TIME: u64 = 4 * WHOLE as u64;
/// The pixels left of each row, for the names of pitches, and around it.
const MARGINS: [u64; 2] = [34, 8];

const PAPER: [u8; 4] = [255; 4];
const WHITE_KEY: [u8; 4] = [246, 245, 241, 255];
const BLACK_KEY: [u8; 4] = [231, 230, 227, 255];
const BAR_LINE: [u8; 4] = [160, 160, 168, 255];
const INK: [u8; 4] = [58, 54, 70, 255];

pub fn draw(level: &Level, tileset: &Tileset) -> Result<RgbaImage> {
    let tune = Tune::of(&level.map, tileset)?;
    let pitches = tune.notes.iter().map(|note| note.pitch.0);
    let (low, high) = (pitches.clone().min().unwrap_or(60).saturating_sub(1), pitches.max().unwrap_or(60).min(126) + 1);
    let bar = u64::from(tune.score.bar.0);
    let row_time = if bar > 2 * ROW_TIME { ROW_TIME } else { bar * (ROW_TIME / bar).max(1) };
    let ([across, down], [left, margin]) = (SCALE, MARGINS);
    let (rows, lanes) = (tune.end.div_ceil(row_time), u64::from(high - low) + 1);
    let row_height = lanes * down + margin;
    let mut roll = picture::canvas(left + row_time.min(tune.end) * across + margin, margin + rows * row_height)?;
    roll.fill(PAPER[0]);
    let place = |row: u64, time: u64, key: u8| {
        [left + (time - row * row_time) * across, margin + row * row_height + u64::from(high - key) * down]
    };

    for row in 0..rows {
        let (start, end) = (row * row_time, ((row + 1) * row_time).min(tune.end));
        for pitch in (low..=high).map(Pitch) {
            let ([x, y], is_white) = (place(row, start, pitch.0), pitch.letter().len() == 1);
            fill(&mut roll, [x, y], [(end - start) * across, down], if is_white { WHITE_KEY } else { BLACK_KEY });
            if is_white {
                picture::write_text(&mut roll, (margin as u32, y as u32 + 1), &pitch.to_string(), Rgba(BAR_LINE));
            }
        }
        for time in (start.next_multiple_of(bar)..=end).step_by(bar as usize) {
            fill(&mut roll, place(row, time, high), [1, lanes * down], BAR_LINE);
        }
    }
    for note in &tune.notes {
        for row in note.start / row_time..note.end.div_ceil(row_time) {
            let (start, end) = (note.start.max(row * row_time), note.end.min((row + 1) * row_time));
            let ([x, y], width) = (place(row, start, note.pitch.0), (end - start) * across);
            fill(&mut roll, [x, y], [width, down], INK);
            fill(&mut roll, [x + 1, y + 1], [width - 2, down - 2], Colour::distinct(note.pitch.class().into()).0);
        }
    }
    Ok(roll)
}

fn fill(image: &mut RgbaImage, [x, y]: [u64; 2], [width, height]: [u64; 2], colour: [u8; 4]) {
    for y in y..y + height {
        (x..x + width).for_each(|x| image.put_pixel(x as u32, y as u32, Rgba(colour)));
    }
}
