//! Where hexagons lie in a picture, measured as Tiled measures them.

use image::{Rgba, RgbaImage};
use wavemill_engine::Stagger;

/// The pixels of a map of hexagons.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Honeycomb {
    pub stagger: Stagger,
    /// The width and height of the box round a hexagon.
    pub cell: [u32; 2],
    /// The length of the two sides that lie along that box. With 0, the cells are diamonds.
    pub side: u32,
}

impl Honeycomb {
    /// Hexagons that fill boxes of this size, and are regular if the boxes are about 7 by 8.
    pub fn new(stagger: Stagger, (width, height): (u32, u32)) -> Self {
        let cell = [width, height];
        Self { stagger, cell, side: cell[stagger.axis()] - cell[stagger.axis()] / 4 * 2 }
    }

    /// How far a hexagon's point reaches into the next line.
    fn tip(&self) -> i64 {
        (i64::from(self.cell[self.stagger.axis()]) - i64::from(self.side)) / 2
    }

    /// The top left corner of the box round a cell.
    pub fn corner(&self, position: [i64; 2]) -> [i64; 2] {
        let (across, along) = (self.stagger.axis(), 1 - self.stagger.axis());
        let length = i64::from(self.cell[along]);
        let is_moved = self.stagger.is_moved(position[across].rem_euclid(2) as usize);
        let mut corner = [0; 2];
        corner[across] = position[across] * (self.tip() + i64::from(self.side));
        corner[along] = position[along] * length + if is_moved { length / 2 } else { 0 };
        corner
    }

    /// The middle of a cell.
    pub fn centre(&self, [x, y, _]: [usize; 3]) -> [f64; 2] {
        let corner = self.corner([x as i64, y as i64]);
        [0, 1].map(|axis| corner[axis] as f64 + f64::from(self.cell[axis]) / 2.0)
    }

    /// The width and height of a map of this size.
    pub fn extent(&self, size: [usize; 2]) -> [u64; 2] {
        let (across, along) = (self.stagger.axis(), 1 - self.stagger.axis());
        let length = u64::from(self.cell[along]);
        let mut extent = [0; 2];
        extent[across] = (size[across] as i64 * (self.tip() + i64::from(self.side)) + self.tip()) as u64;
        extent[along] = size[along] as u64 * length + if size[across] > 1 { length / 2 } else { 0 };
        extent
    }

    /// Whether a pixel of a cell's box lies in its hexagon. Neighbours leave no pixel between them.
    pub fn contains(&self, pixel: [u32; 2]) -> bool {
        let (across, along) = (self.stagger.axis(), 1 - self.stagger.axis());
        // In half pixels, from the middle of the box.
        let away = |axis: usize| (2 * i64::from(pixel[axis]) + 1 - i64::from(self.cell[axis])).abs();
        let from_point = i64::from(self.cell[across]) - away(across);
        away(along) * 2 * self.tip() <= from_point * i64::from(self.cell[along])
    }

    /// Clears all of a cell's picture that lies outside its hexagon.
    pub fn clip(&self, image: &mut RgbaImage) {
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            if !self.contains([x, y]) {
                *pixel = Rgba([0; 4]);
            }
        }
    }

    /// A cell's picture, turned anticlockwise by sixths of a circle as if its hexagon were regular.
    pub fn turned(&self, image: &RgbaImage, turns: u8) -> RgbaImage {
        /// A pixel that would come from just outside the hexagon comes from this much nearer the middle.
        const INWARD: f64 = 0.98;
        let (sin, cos) = libm::sincos(f64::from(turns) * std::f64::consts::FRAC_PI_3);
        let middle = self.cell.map(|side| f64::from(side) / 2.0);
        let mut scale = middle;
        scale[1 - self.stagger.axis()] /= 0.75f64.sqrt();
        RgbaImage::from_fn(self.cell[0], self.cell[1], |x, y| {
            if !self.contains([x, y]) {
                return Rgba([0; 4]);
            }
            let [x, y] = [(x, 0), (y, 1)].map(|(at, axis)| (f64::from(at) + 0.5 - middle[axis]) / scale[axis]);
            let mut from = [x * cos - y * sin, x * sin + y * cos];
            loop {
                let pixel =
                    [0, 1].map(|axis| ((from[axis] * scale[axis] + middle[axis]) as u32).min(self.cell[axis] - 1));
                if self.contains(pixel) {
                    return image[(pixel[0], pixel[1])];
                }
                from = from.map(|at| at * INWARD);
            }
        })
    }
}
