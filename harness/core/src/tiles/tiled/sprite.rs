//! A tile's picture, as a view of its sheet, and laying it over another picture.

use std::sync::Arc;

use image::RgbaImage;

/// A view of part of a sheet. Its pixel `(x, y)` is the sheet's pixel number `columns[x] + rows[y]`,
/// which serves for every flip and scale.
#[derive(Debug)]
pub struct Sprite {
    pub sheet: Arc<RgbaImage>,
    pub columns: Vec<u32>,
    pub rows: Vec<u32>,
    /// From the point that it is drawn at to its top left corner.
    pub shift: [i64; 2],
}

impl Sprite {
    /// A whole image, to be drawn at its top left corner.
    pub fn whole(sheet: Arc<RgbaImage>) -> Self {
        let (width, height) = sheet.dimensions();
        Self { columns: (0..width).collect(), rows: (0..height).map(|y| y * width).collect(), sheet, shift: [0; 2] }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.columns.len(), self.rows.len()]
    }

    /// Lays the sprite over a picture, with each channel scaled by that of `tint`.
    pub fn draw(&self, picture: &mut RgbaImage, at: [i64; 2], tint: [u8; 4]) {
        let bounds = [picture.width(), picture.height()].map(i64::from);
        let corner = [0, 1].map(|axis| at[axis] + self.shift[axis]);
        let [across, down] = [0, 1].map(|axis| {
            let clip = |edge: i64| (edge - corner[axis]).clamp(0, self.size()[axis] as i64) as usize;
            clip(0)..clip(bounds[axis])
        });
        if across.is_empty() {
            return;
        }
        let (sheet, pixels) = (self.sheet.as_chunks::<4>().0, picture.as_chunks_mut::<4>().0);
        for y in down {
            let start = (corner[1] + y as i64) * bounds[0] + corner[0] + across.start as i64;
            let row = &sheet[self.rows[y] as usize..];
            for (below, &column) in pixels[start as usize..].iter_mut().zip(&self.columns[across.clone()]) {
                match row[column as usize] {
                    [.., 0] => {}
                    above @ [.., 255] if tint == [255; 4] => *below = above,
                    above => *below = over(tinted(above, tint), *below),
                }
            }
        }
    }
}

pub fn tinted(colour: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|part| scaled(colour[part], tint[part]))
}

/// `value × by / 255`, rounded as in Qt, which Tiled draws with.
fn scaled(value: u8, by: u8) -> u8 {
    let product = u32::from(value) * u32::from(by);
    ((product + (product >> 8) + 128) >> 8) as u8
}

fn over(above: [u8; 4], below: [u8; 4]) -> [u8; 4] {
    let [above, below] = [above, below].map(|colour| tinted(colour, [colour[3], colour[3], colour[3], 255]));
    let sum = [0, 1, 2, 3].map(|part| u32::from(above[part]) + u32::from(scaled(below[part], 255 - above[3])));
    let straight = |part: usize| (sum[part] * 255 + sum[3] / 2) / sum[3].max(1);
    [straight(0), straight(1), straight(2), sum[3]].map(|part| part as u8)
}
