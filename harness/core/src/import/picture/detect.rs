//! Finding the grid of a picture that is plainly enlarged or made of tiles.
//!
//! Cut along its true grid, a picture has fewer different tiles than cut in any other way: smaller
//! tiles are the parts of the true ones, and larger or shifted tiles are their combinations.

use std::fmt;

use image::RgbaImage;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::numbers::gcd;
use crate::recipe::Pixels;

/// The sides of tile that are looked for.
const MIN_TILE: usize = 4;
const MAX_TILE: usize = 128;
/// A smaller picture is a pattern drawn by the pixel, however regular.
const MIN_PIXELS: usize = 2500;
/// Fewer cells show too little to go by.
const MIN_CELLS: usize = 30;
/// Tiles are looked for in a square of this side, in the middle of the picture.
const MAX_SEARCHED_SIDE: usize = 1024;
/// How many times fewer the tiles must be for a grid not to begin at the corner.
const MIN_GAIN_BY_OFFSET: f64 = 1.5;
/// A picture is enlarged if its colours change only along a grid, at this many of its lines or more.
const MIN_LINES: usize = 8;
/// The same for a grid of [`MIN_TILE`] or more, which fewer lines fall on by chance.
const MIN_WIDE_LINES: usize = 5;

/// A picture's grid of square tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tiling {
    /// A tile's side in pixels.
    pub side: usize,
    /// Where the first whole tile begins.
    pub offset: [usize; 2],
    /// Whether each tile is one colour.
    pub is_enlargement: bool,
    /// Whether the picture holds a part of a tile along some side.
    is_cropped: bool,
}

impl fmt::Display for Tiling {
    /// As the flags that cut along it.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "--tile-size {}", self.side)?;
        if self.is_cropped {
            write!(out, " --tile-margin {}", Pixels(self.offset.map(|offset| offset as u32)))?;
        }
        Ok(())
    }
}

/// The picture's grid, if it plainly has one.
pub fn tiling(image: &RgbaImage) -> Option<Tiling> {
    let size = [image.width() as usize, image.height() as usize];
    let (scale, origin) = enlargement(image).unwrap_or((1, [0; 2]));
    let original = [0, 1].map(|axis| (size[axis] - origin[axis]) / scale);
    let searched = original.map(|side| side.min(MAX_SEARCHED_SIDE));
    let corner = [0, 1].map(|axis| origin[axis] + (original[axis] - searched[axis]) / 2 * scale);
    let pixel = |x: usize, y: usize| image[((corner[0] + x * scale) as u32, (corner[1] + y * scale) as u32)].0;

    let tiles = Hashes::new(searched, pixel).best_grid([0, 1].map(|axis| corner[axis] / scale));
    let (side, start) = match tiles {
        Some((side, offset)) => (side * scale, [0, 1].map(|axis| corner[axis] + offset[axis] * scale)),
        None if scale > 1 => (scale, origin),
        None => return None,
    };
    let offset = start.map(|start| start % side);
    let is_cropped = offset != [0; 2] || size.iter().any(|length| length % side != 0);
    Some(Tiling { side, offset, is_enlargement: tiles.is_none(), is_cropped })
}

/// The side of the squares of one colour that the picture is made of, and where the first begins.
fn enlargement(image: &RgbaImage) -> Option<(usize, [usize; 2])> {
    let rows: Vec<&[[u8; 4]]> = image.as_chunks::<4>().0.chunks(image.width() as usize).collect();
    let down: Vec<usize> = (1..rows.len()).filter(|&y| rows[y] != rows[y - 1]).collect();
    let differs = |&x: &usize| down.iter().chain(&[0]).any(|&y| rows[y][x] != rows[y][x - 1]);
    let across: Vec<usize> = (1..rows[0].len()).filter(differs).collect();

    let gaps = across.windows(2).chain(down.windows(2)).map(|pair| pair[1] - pair[0]);
    let scale = gaps.fold(0, gcd);
    let needed = if scale >= MIN_TILE { MIN_WIDE_LINES } else { MIN_LINES };
    let is_plain = scale > 1 && across.len() + down.len() >= needed;
    is_plain.then_some((scale, [across.first()? % scale.max(1), down.first()? % scale.max(1)]))
}

/// Gives the hash of any square of a picture in constant time, from a table of sums.
struct Hashes {
    size: [usize; 2],
    /// The sum over all pixels above and left of each corner, each multiplied by a power for its x and its y.
    sums: Vec<u64>,
    /// For each axis, the powers of an odd number.
    powers: [Vec<u64>; 2],
}

/// What cutting along one grid gives.
#[derive(Clone, Copy)]
struct Count {
    different: usize,
    /// The cells that do not hold the commonest tile, which may be a wide empty background.
    foreground: usize,
}

impl Hashes {
    fn new(size: [usize; 2], pixel: impl Fn(usize, usize) -> [u8; 4]) -> Self {
        const BASES: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b3];
        let powers = [0, 1].map(|axis| {
            let powers = std::iter::successors(Some(1u64), |power| Some(power.wrapping_mul(BASES[axis])));
            powers.take(size[axis] + 1).collect::<Vec<_>>()
        });
        let stride = size[0] + 1;
        let mut sums = vec![0u64; stride * (size[1] + 1)];
        for y in 0..size[1] {
            let mut row = 0u64;
            for x in 0..size[0] {
                row = row.wrapping_add(xxh3_64(&pixel(x, y)).wrapping_mul(powers[0][x]));
                sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1].wrapping_add(row.wrapping_mul(powers[1][y]));
            }
        }
        Self { size, sums, powers }
    }

    fn square(&self, x: usize, y: usize, side: usize) -> u64 {
        let sum = |x: usize, y: usize| self.sums[y * (self.size[0] + 1) + x];
        let band = |y: usize| sum(x + side, y).wrapping_sub(sum(x, y));
        // Raised to the powers that it would have at the far corner, so that its place does not matter.
        let shift = self.powers[0][self.size[0] - x].wrapping_mul(self.powers[1][self.size[1] - y]);
        band(y + side).wrapping_sub(band(y)).wrapping_mul(shift)
    }

    fn count(&self, side: usize, [left, top]: [usize; 2]) -> Count {
        let mut counts = FxHashMap::<u64, usize>::default();
        // As many cells at every offset, so that their counts can be compared.
        let [columns, rows] = self.size.map(|length| (length + 1) / side - 1);
        for y in (top..).step_by(side).take(rows) {
            for x in (left..).step_by(side).take(columns) {
                *counts.entry(self.square(x, y, side)).or_default() += 1;
            }
        }
        let commonest = counts.values().copied().max().unwrap_or(0);
        Count { different: counts.len(), foreground: counts.values().sum::<usize>() - commonest }
    }

    /// The offset at which tiles of this side are fewest, found an axis at a time. Where the tiles'
    /// rims are alike several are nearly as good, and then the one at the picture's own corner wins.
    fn best_offset(&self, side: usize, corner: [usize; 2]) -> [usize; 2] {
        let aligned = corner.map(|at| (side - at % side) % side);
        let mut offset = aligned;
        for axis in 0..2 {
            let different = |&at: &usize| {
                let mut tried = offset;
                tried[axis] = at;
                self.count(side, tried).different
            };
            offset[axis] = (0..side).min_by_key(different).unwrap_or(0);
        }
        let gain = self.count(side, aligned).different as f64 / self.count(side, offset).different as f64;
        if gain < MIN_GAIN_BY_OFFSET { aligned } else { offset }
    }

    /// The side and offset of the grid with the fewest different tiles, if it plainly beats its rivals.
    /// `corner` is where the searched part lies in its picture.
    fn best_grid(&self, corner: [usize; 2]) -> Option<(usize, [usize; 2])> {
        let [width, height] = self.size;
        if width * height < MIN_PIXELS {
            return None;
        }
        let mut best: Option<(usize, usize, [usize; 2])> = None;
        for side in MIN_TILE..=MAX_TILE.min(width.min(height) / 3) {
            if (width / side) * (height / side) < MIN_CELLS {
                break;
            }
            let offset = self.best_offset(side, corner);
            let Count { different, foreground } = self.count(side, offset);
            // A wallpaper is a texture.
            if different == 1 {
                return None;
            }
            let rival = |side: usize| self.count(side, offset.map(|at| at % side)).different;
            let is_plain = 3 * different <= 2 * foreground && 3 * different <= 2 * rival(side - 1).min(rival(side + 1));
            // Large tiles are few merely because few fit, so their side counts against them.
            let score = different * side;
            if is_plain && best.is_none_or(|(lowest, ..)| score < lowest) {
                best = Some((score, side, offset));
            }
        }
        best.map(|(_, side, offset)| (side, offset))
    }
}
