//! A sheet of pictures with text under each, as one image.

use image::{Rgba, RgbaImage, imageops};

use super::picture::{self, GLYPH};
use crate::base::{Result, text};

const PAPER: Rgba<u8> = Rgba([246, 245, 241, 255]);
const INK: Rgba<u8> = Rgba([32, 36, 44, 255]);
const GAP: u32 = 12;
const LINE: u32 = 11;
/// Pictures are scaled by whole factors to have their longest side between these.
const MIN_SIDE: u32 = 48;
const MAX_SIDE: u32 = 512;
/// A longer line of a label is cut short, unless the picture is wider.
const MAX_LETTERS: u32 = 24;

/// The pictures in a grid that is about 3:2, each above its label. A label may have several lines.
pub fn sheet(pictures: &[(String, RgbaImage)]) -> Result<RgbaImage> {
    let largest = |size: &dyn Fn(&(String, RgbaImage)) -> u32| pictures.iter().map(size).max().unwrap_or(0).max(1);
    let (width, height) = (largest(&|(_, image)| image.width()), largest(&|(_, image)| image.height()));
    let (grow, shrink) = (MIN_SIDE.div_ceil(width.max(height)), width.max(height).div_ceil(MAX_SIDE));
    let scaled = |side: u32| (side * grow).div_ceil(shrink);
    let letters = largest(&|(label, _)| label.lines().map(|line| line.chars().count() as u32).max().unwrap_or(0));
    let room = scaled(width).max(letters.min(MAX_LETTERS) * GLYPH);
    let lines = largest(&|(label, _)| label.lines().count() as u32);
    let (across, down) = (room + GAP, scaled(height) + 4 + lines * LINE + GAP);

    let count = pictures.len().max(1) as u64;
    let columns = (3 * count * u64::from(down)).div_ceil(2 * u64::from(across)).isqrt().clamp(1, count);
    let side = |cells: u64, cell: u32| cells * u64::from(cell) + u64::from(GAP);
    let mut sheet = picture::canvas(side(columns, across), side(count.div_ceil(columns), down))?;
    sheet.pixels_mut().for_each(|pixel| *pixel = PAPER);
    for (index, (label, image)) in (0..).zip(pictures) {
        let (x, y) = (side(index % columns, across) as u32, side(index / columns, down) as u32);
        let (wide, tall) = (scaled(image.width()), scaled(image.height()));
        let image = match shrink {
            1 => imageops::resize(image, wide, tall, imageops::FilterType::Nearest),
            _ => imageops::thumbnail(image, wide, tall),
        };
        imageops::overlay(&mut sheet, &image, x.into(), y.into());
        for (line, text) in (0..).zip(label.lines()) {
            let text = text::shortened(text, (room / GLYPH) as usize).replace('…', "~");
            picture::write_text(&mut sheet, (x, y + scaled(height) + 4 + line * LINE), &text, INK);
        }
    }
    Ok(sheet)
}
