//! A job as an animated GIF.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbaImage;
use wavemill_engine::Outcome;

use super::{Encoded, markers_file};
use crate::base::{Error, Result};
use crate::generate::Generator;
use crate::render::animation::{self, Canvas, View, affordable, replay_job};
use crate::render::{picture, png};
use crate::tiles::Level;

const MAX_FRAMES: u64 = 100;
/// The longest side in pixels.
const MAX_SIDE: u32 = 2048;
/// The most pixels in all frames together.
const MAX_PIXELS: u64 = 1 << 26;
/// How long a frame is shown, and the last one, in hundredths of a second.
const DELAY: u16 = 5;
const LAST_DELAY: u16 = 200;
/// How many pixels the colour quantiser skips for each that it learns from.
const QUANTISER_SPEED: i32 = 10;

/// A GIF of the job that made `level` and ended in `outcome`. The last frame is the level. A world or a
/// map in stages has no single wave, and gets that frame alone.
pub fn encode_gif(generator: &Generator, level: &Level, outcome: &Outcome) -> Result<Encoded> {
    let (tileset, grid) = (generator.tileset(), *generator.grid());
    let usual_cell = picture::cell_size(tileset, grid.sites());
    let mut canvas = Canvas::new(tileset, View::within(grid, [MAX_SIDE as usize; 2]), usual_cell, MAX_SIDE)?;
    let (width, height) = canvas.picture.dimensions();
    let mut encoder = Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(Error::input)?;
    encoder.set_repeat(Repeat::Infinite).map_err(Error::input)?;

    if let Some(plan) = generator.plan() {
        let wanted = MAX_FRAMES.min(MAX_PIXELS / u64::from(width * height)) - 1;
        let frames = affordable(plan, canvas.view.size.iter().product(), wanted);
        // No pixel of a wave is transparent, so all of the first frame differs from this.
        let (mut shown, mut waiting) = (RgbaImage::new(width, height), None);
        replay_job(generator, level.seed, outcome, frames, |frame| {
            match frame {
                animation::Frame::Wave(wave) => canvas.draw_wave(wave),
                animation::Frame::Map(map) => canvas.draw_map(map),
            }
            let ready = waiting.replace(changes(&shown, &canvas.picture));
            shown.copy_from_slice(&canvas.picture);
            ready.iter().try_for_each(|frame| encoder.write_frame(frame)).map_err(Error::input)
        })?;
        // The last wave is wiped, or it would show through a map's transparent tiles.
        let wiped = waiting.map(|frame| Frame { dispose: DisposalMethod::Background, ..frame });
        wiped.iter().try_for_each(|frame| encoder.write_frame(frame)).map_err(Error::input)?;
    }

    let is_whole = canvas.cell == usual_cell && grid.size() == [canvas.view.size[0], canvas.view.size[1], 1];
    let still = is_whole.then(|| png::draw(level, tileset)).transpose()?;
    let still = still.filter(|still| still.dimensions() == (width, height));
    let shows_markers = still.is_some() && png::has_room_for_markers(level, tileset);
    let mut last = still.unwrap_or_else(|| {
        canvas.draw_map(&level.map);
        canvas.picture
    });
    let frame = Frame::from_rgba_speed(width as u16, height as u16, &mut last, QUANTISER_SPEED);
    encoder.write_frame(&Frame { delay: LAST_DELAY, ..frame }).map_err(Error::input)?;
    let markers = if shows_markers { None } else { markers_file(level)? };
    Ok(Encoded { markers, ..encoder.into_inner().map_err(Error::input)?.into() })
}

/// A frame that turns `before` into `after`. Only the pixels that differ are quantised and stored.
fn changes(before: &RgbaImage, after: &RgbaImage) -> Frame<'static> {
    const ROW: usize = MAX_SIDE as usize;
    let (old, new) = (before.as_chunks::<4>().0, after.as_chunks::<4>().0);
    let changed: Vec<usize> = (0..new.len()).filter(|&at| old[at] != new[at]).collect();
    let mut colours: Vec<[u8; 4]> = changed.iter().map(|&at| new[at]).collect();
    // At least one transparent pixel follows them, so that the palette has an entry for the rest.
    let rows = changed.len() / ROW + 1;
    colours.resize(rows * ROW, [0; 4]);
    let packed = Frame::from_rgba_speed(ROW as u16, rows as u16, colours.as_flattened_mut(), QUANTISER_SPEED);
    let mut indexes = vec![packed.transparent.unwrap_or(0); new.len()];
    changed.iter().zip(&*packed.buffer).for_each(|(&at, &index)| indexes[at] = index);
    let (width, height) = (after.width() as u16, after.height() as u16);
    Frame { width, height, buffer: indexes.into(), delay: DELAY, dispose: DisposalMethod::Keep, ..packed }
}
