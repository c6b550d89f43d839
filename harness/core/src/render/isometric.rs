//! A picture of a map as voxels, seen from above its south-east corner, with sunlight and shadows.
//!
//! From there a voxel is a hexagon of six triangles, and all voxels share one lattice of triangles. A place
//! `[x, y, z]` lies at column `x - y` and row `x + y - 2z`, and is nearer the greater `x + y + z` is. So each
//! tile is projected once, each cell keeps the nearest of its tile's triangles, and only those are shaded.

use image::{Rgba, RgbaImage};
use wavemill_engine::Map;

use super::picture;
use super::solid::Solid;
use crate::base::Result;
use crate::tiles::{Level, Tileset};

/// A voxel's triangles: column and row from the back corner of its top, and the axis that the face looks along.
const TRIANGLES: [(i32, i32, usize); 6] = [(-1, 1, 2), (0, 1, 2), (-1, 2, 1), (-1, 3, 1), (0, 2, 0), (0, 3, 0)];
/// The light on a face that looks east, south and up: from the sky, and from the sun, out of 256.
const LIGHT: [(u32, u32); 3] = [(172, 0), (182, 50), (192, 70)];
/// How many voxels high a thing may be and still cast a shadow with its top.
const SHADOW_REACH: i32 = 64;
/// The width that a picture of a small map is scaled up towards.
const DEFAULT_WIDTH: usize = 1280;
/// The pixels left clear above the highest voxel, where a marker may stand.
const HEADROOM: usize = 24;

/// For each triangle over a box of voxels, one more than the nearness of the voxel that shows there, or 0.
struct Lattice {
    columns: usize,
    /// The column and row of the box's origin.
    origin: [i32; 2],
    nearness: Vec<u32>,
}

impl Lattice {
    /// The columns and rows over a box.
    fn extent([width, height, depth]: [usize; 3]) -> [usize; 2] {
        [width + height, width + height + 2 * depth + 1]
    }

    fn new(size: [usize; 3]) -> Self {
        let [columns, rows] = Self::extent(size);
        Self { columns, origin: [size[1] as i32, 2 * size[2] as i32], nearness: vec![0; columns * rows] }
    }

    /// The column and row of a place.
    fn project(&self, [x, y, z]: [i32; 3]) -> [i32; 2] {
        [self.origin[0] + x - y, self.origin[1] + x + y - 2 * z]
    }

    fn show(&mut self, [column, row]: [i32; 2], nearness: u32) {
        let shown = &mut self.nearness[row as usize * self.columns + column as usize];
        *shown = nearness.max(*shown);
    }

    /// The triangles that show something, by column and row from the origin.
    fn shown(&self) -> impl Iterator<Item = (usize, [i32; 2], u32)> {
        self.nearness.iter().enumerate().filter(|(_, nearness)| **nearness > 0).map(|(index, &nearness)| {
            let [column, row] = [index % self.columns, index / self.columns].map(|at| at as i32);
            (index, [column - self.origin[0], row - self.origin[1]], nearness)
        })
    }
}

/// The triangles of a tile's voxels that its other voxels do not hide.
fn outline(solid: &Solid<'_>, tile: usize) -> Vec<([i32; 2], u32)> {
    let mut lattice = Lattice::new(if solid.counts[tile] > 0 { solid.cell } else { [1; 3] });
    for [x, y, z] in solid.voxels(tile).map(|(at, _)| at.map(|at| at as i32)) {
        let [column, row] = lattice.project([x, y, z + 1]);
        TRIANGLES
            .iter()
            .for_each(|(across, down, _)| lattice.show([column + across, row + down], (x + y + z + 1) as u32));
    }
    lattice.shown().map(|(_, at, nearness)| (at, nearness)).collect()
}

/// The voxel of a given nearness that covers a triangle, and the axis of the face that does.
fn face([column, row]: [i32; 2], nearness: u32) -> Option<([i32; 3], usize)> {
    TRIANGLES.iter().find_map(|&(across, down, axis)| {
        let (column, row, sum) = (column - across, row - down, nearness as i32 - 1);
        let z = (sum - row - 2) / 3;
        let (x, y) = ((sum - z + column) / 2, (sum - z - column) / 2);
        ((x - y, x + y - 2 * z - 2, x + y + z) == (column, row, sum)).then_some(([x, y, z], axis))
    })
}

/// The colour of a face, darker in corners and out of the sun, which stands in the west.
fn shade(solid: &Solid<'_>, top: i32, voxel: [i32; 3], axis: usize) -> Option<Rgba<u8>> {
    let moved = |mut place: [i32; 3], axis: usize, by: i32| {
        place[axis % 3] += by;
        place
    };
    let [x, y, z] = moved(voxel, axis, 1);
    let beside = [(1, -1), (1, 1), (2, -1), (2, 1)].map(|(turn, by)| moved([x, y, z], axis + turn, by));
    let crowd = beside.into_iter().filter(|&place| solid.at(place).is_some()).count() as u32;
    let (sky, sun) = LIGHT[axis];
    let mut to_sun = (1..(top - z).min(SHADOW_REACH)).map(|rise| [x - rise * 2 / 3, y, z + rise]);
    let light = sky - 10 * crowd + if sun > 0 && to_sun.all(|place| solid.at(place).is_none()) { sun } else { 0 };
    let [red, green, blue, _] = solid.at(voxel)?.0.0;
    let lit = |part: u8, light: u32| (u32::from(part) * light / 256).min(255) as u8;
    // Shade is bluer than sunlight.
    Some(Rgba([lit(red, light), lit(green, light), lit(blue, (light * 3 + 256) / 4), 255]))
}

/// The picture, and the pixel at the middle of the floor of the cell at any position.
pub fn draw(level: &Level, tileset: &Tileset) -> Result<(RgbaImage, impl Fn([usize; 3]) -> [i64; 2])> {
    let solid = Solid::new(&level.map, tileset)?;
    let (Map { size: [width, height, _], tiles }, cell) = (solid.map, solid.cell);
    let outlines: Vec<_> = (0..solid.counts.len()).map(|tile| outline(&solid, tile)).collect();
    let highest = tiles.iter().rposition(|&tile| !outlines[usize::from(tile)].is_empty()).unwrap_or(0);
    let size = [width * cell[0], height * cell[1], (highest / (width * height) + 1) * cell[2]];
    let [columns, rows] = Lattice::extent(size);
    // A triangle is twice as wide as the step between rows.
    let step = (DEFAULT_WIDTH / 2 / columns.max(rows / 2)).clamp(1, 8);
    let mut picture = picture::canvas((2 * step * columns) as u64, (step * rows) as u64)?;

    let mut lattice = Lattice::new(size);
    let corner = move |site: [usize; 3]| std::array::from_fn(|axis| (site[axis] * cell[axis]) as i32);
    for (place, &tile) in solid.map.positions().map(corner).zip(&tiles[..=highest]) {
        let ([column, row], nearness) = (lattice.project(place), place.iter().sum::<i32>() as u32);
        for &([across, down], nearer) in &outlines[usize::from(tile)] {
            lattice.show([column + across, row + down], nearness + nearer);
        }
    }
    for (index, at, nearness) in lattice.shown() {
        let colour = face(at, nearness).and_then(|(voxel, axis)| shade(&solid, size[2] as i32, voxel, axis));
        let points_left = (at[0] + at[1]) % 2 == 0;
        fill(&mut picture, [index % columns, index / columns], points_left, step, colour.unwrap_or(Rgba([0; 4])));
    }
    // The box's far top corner is mostly sky, so rows well above all that shows are cut off.
    let first_row = lattice.shown().next().map_or(0, |(index, ..)| index / columns);
    let (sky, width) = ((step * first_row).saturating_sub(HEADROOM), picture.width());
    let (height, mut pixels) = (picture.height() - sky as u32, picture.into_raw());
    pixels.drain(..4 * sky * width as usize);
    let picture = RgbaImage::from_raw(width, height, pixels).expect("whole rows were cut");
    lattice.nearness = Vec::new();
    Ok((picture, move |site| {
        let [x, y, z]: [i32; 3] = corner(site);
        let [column, row] = lattice.project([x, y, z]).map(i64::from);
        let [across, down] = [cell[0] as i64 - cell[1] as i64, (cell[0] + cell[1]) as i64];
        [step as i64 * (2 * column + across), step as i64 * (2 * row + down) / 2 - sky as i64]
    }))
}

/// Fills a triangle, which has one upright edge two rows long, and its tip in its own row.
fn fill(picture: &mut RgbaImage, [column, row]: [usize; 2], points_left: bool, step: usize, colour: Rgba<u8>) {
    for across in 0..2 * step {
        let from_tip = if points_left { across } else { 2 * step - 1 - across };
        let reach = from_tip.div_ceil(2);
        for y in row * step - reach..row * step + reach {
            picture.put_pixel((2 * step * column + across) as u32, y as u32, colour);
        }
    }
}
