//! A 64-bit fingerprint of any box of a map in constant time, from one table of running hashes.

use wavemill_engine::Map;

use super::Inputs;
use crate::base::{Error, Result};
use crate::model::Learned;

/// The base of the polynomial along each axis. Each is 3 or 5 modulo 8, so has the longest period.
const BASES: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5bb, 0x94d0_49bb_1331_11eb];

/// The sample, which the metric `name` needs.
pub fn sample<'a>(inputs: &Inputs<'a>, name: &str) -> Result<&'a Learned> {
    inputs.sample.ok_or_else(|| {
        Error::input(format!("`{name}` compares a map with its sample, and this source states its rules"))
            .help("learn the rules from a sample (.png, .txt, .csv, .tmx), or leave the metric out")
    })
}

/// The running hashes of one map after another.
#[derive(Clone, Default)]
pub struct Fingerprints {
    size: [usize; 3],
    wrap: [bool; 3],
    /// The table's sides: the map's, its wrapped margin, and a row and a column of zeros before them.
    sides: [usize; 3],
    /// Hashes run along x and y within each layer.
    table: Vec<u64>,
}

/// A box's size, made ready for one [`Fingerprints`].
#[derive(Clone, Copy)]
pub struct Shape {
    size: [usize; 3],
    powers: [u64; 2],
}

impl Shape {
    pub fn new(size: [usize; 3]) -> Self {
        Self { size, powers: [0, 1].map(|axis| BASES[axis].wrapping_pow(size[axis] as u32)) }
    }
}

impl Fingerprints {
    /// Turns to a map, whose boxes will be no larger than `most`.
    pub fn read(&mut self, map: &Map, wrap: [bool; 3], most: [usize; 3]) {
        let reach: [usize; 3] =
            std::array::from_fn(|axis| map.size[axis] + if wrap[axis] { most[axis] - 1 } else { 0 });
        (self.size, self.wrap, self.sides) = (map.size, wrap, [reach[0] + 1, reach[1] + 1, reach[2]]);
        let ([width, height, depth], across) = (map.size, self.sides[0]);
        self.table.clear();
        self.table.resize(self.sides.iter().product(), 0);
        for (z, layer) in self.table.chunks_exact_mut(across * self.sides[1]).enumerate() {
            for y in 0..reach[1] {
                let tiles = &map.tiles[(z % depth * height + y % height) * width..][..width];
                let (above, row) = layer[y * across..][..2 * across].split_at_mut(across);
                let mut along = 0u64;
                for (row, above) in row[1..].chunks_mut(width).zip(above[1..].chunks(width)) {
                    for ((hash, above), &tile) in row.iter_mut().zip(above).zip(tiles) {
                        along = along.wrapping_mul(BASES[0]).wrapping_add(u64::from(tile) + 1);
                        *hash = above.wrapping_mul(BASES[1]).wrapping_add(along);
                    }
                }
            }
        }
    }

    /// How many corners a box of this shape can have along each axis.
    pub fn corners(&self, shape: &Shape) -> [usize; 3] {
        std::array::from_fn(|axis| match self.wrap[axis] {
            true => self.size[axis],
            false => (self.size[axis] + 1).saturating_sub(shape.size[axis]),
        })
    }

    /// The fingerprint of the box with this shape and corner.
    #[inline]
    pub fn at(&self, shape: &Shape, [x, y, z]: [usize; 3]) -> u64 {
        let [width, height, depth] = shape.size;
        let row =
            |start: usize| self.table[start + width].wrapping_sub(self.table[start].wrapping_mul(shape.powers[0]));
        (z..z + depth).fold(0, |hash: u64, z| {
            let top = (z * self.sides[1] + y) * self.sides[0] + x;
            let layer = row(top + height * self.sides[0]).wrapping_sub(row(top).wrapping_mul(shape.powers[1]));
            hash.wrapping_mul(BASES[2]).wrapping_add(layer)
        })
    }

    /// Calls `visit` with the fingerprint of every box of this shape.
    #[inline]
    pub fn each(&self, shape: &Shape, mut visit: impl FnMut(u64)) {
        let [across, down, up] = self.corners(shape);
        for z in 0..up {
            for y in 0..down {
                (0..across).for_each(|x| visit(self.at(shape, [x, y, z])));
            }
        }
    }
}
