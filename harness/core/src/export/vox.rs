//! Writing a map as a .vox file: one model, or past 256 voxels a side a scene of several.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use wavemill_engine::Map;

use super::{Encoded, Output};
use crate::base::{Error, Result};
use crate::render::solid::{Paint, Solid};
use crate::tiles::Colour;
use crate::tiles::voxels::MODEL_SIDE;

/// The most voxels in a file, which is then about 256 MB.
const MAX_VOXELS: usize = 1 << 26;
/// The most models in a file.
const MAX_MODELS: usize = 1 << 16;

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    if output.tileset.lattice.is_hex() {
        return Err(Error::input("a .vox model cannot hold hexagons").help("write .png, .tmx or .json"));
    }
    let solid = Solid::new(&output.level.map, output.tileset)?;
    let size = solid.size();
    let blocks = Map { size: size.map(|side| side.div_ceil(MODEL_SIDE)), tiles: Vec::new() };
    let block_count: usize = blocks.size.iter().product();
    let tiles = 0..solid.counts.len();
    let total = tiles.clone().map(|tile| solid.voxels(tile).count().saturating_mul(solid.counts[tile]));
    if total.fold(0, usize::saturating_add) > MAX_VOXELS || block_count > MAX_MODELS {
        let error = Error::input(format!("the map is past the limit of {MAX_VOXELS} voxels in {MAX_MODELS} models"));
        return Err(error.help("ask for a smaller --size, or write .csv, .txt or .json"));
    }
    let palette = Palette::new(tiles.clone().flat_map(|tile| solid.voxels(tile)).map(|(_, paint)| paint))?;
    let slotted = |tile| solid.voxels(tile).map(|(at, paint)| (at.map(|at| at as u8), palette.slots[&paint])).collect();
    let shapes: Vec<Vec<([u8; 3], u8)>> = tiles.map(slotted).collect();

    let mut models = vec![Vec::<[u8; 4]>::new(); block_count];
    for (site, &tile) in solid.map.positions().zip(&solid.map.tiles) {
        for &(within, slot) in &shapes[usize::from(tile)] {
            let [x, y, z] = std::array::from_fn(|axis| site[axis] * solid.cell[axis] + usize::from(within[axis]));
            let y = size[1] - 1 - y;
            let block = (z / MODEL_SIDE * blocks.size[1] + y / MODEL_SIDE) * blocks.size[0] + x / MODEL_SIDE;
            models[block].push([x as u8, y as u8, z as u8, slot]);
        }
    }

    let mut file = Chunks::new();
    let mut middles = Vec::new();
    for (block, voxels) in blocks.positions().zip(models) {
        let corner = block.map(|at| at * MODEL_SIDE);
        let sides: [usize; 3] = std::array::from_fn(|axis| (size[axis] - corner[axis]).min(MODEL_SIDE));
        file.add(b"SIZE", &sides.map(|side| side as i32), &[]);
        file.add(b"XYZI", &[voxels.len() as i32], voxels.as_flattened());
        // The scene stands on the ground, around the origin.
        let origin = [size[0] / 2, size[1] / 2, 0];
        middles.push(std::array::from_fn(|axis| (corner[axis] + sides[axis] / 2) as i64 - origin[axis] as i64));
    }
    if block_count > 1 {
        file.add_scene(&middles);
    }
    let colour = |entry: usize| palette.colours[(entry + 1) % 256].map_or([0, 0, 0, 255], |colour| colour.0);
    file.add(b"RGBA", &[], std::array::from_fn::<_, 256, _>(colour).as_flattened());
    Ok(file.finish().into())
}

/// The colours of a file.
struct Palette {
    colours: [Option<Colour>; 256],
    slots: IndexMap<Paint, u8, FxBuildHasher>,
}

impl Palette {
    /// Each paint keeps the slot that it came from, unless another has taken it.
    fn new(paints: impl Iterator<Item = Paint>) -> Result<Self> {
        let mut palette = Self { colours: [None; 256], slots: paints.map(|paint| (paint, 0)).collect() };
        for (&(colour, wanted), slot) in &mut palette.slots {
            if wanted != 0 && *palette.colours[usize::from(wanted)].get_or_insert(colour) == colour {
                *slot = wanted;
            }
        }
        for (&(colour, _), slot) in palette.slots.iter_mut().filter(|(_, slot)| **slot == 0) {
            let holding = |held| (1..=255u8).find(|&slot| palette.colours[usize::from(slot)] == held);
            *slot = holding(Some(colour)).or_else(|| holding(None)).ok_or_else(|| {
                Error::input("the map has more colours than the 255 that a .vox file can hold")
                    .help("give the tiles one palette, or write .png, .csv or .json")
            })?;
            palette.colours[usize::from(*slot)] = Some(colour);
        }
        Ok(palette)
    }
}

/// The bytes of a file, as its chunks are added.
struct Chunks(Vec<u8>);

impl Chunks {
    /// The name, version 150, and the main chunk with its lengths yet to be filled in.
    const OPENING: &[u8; 20] = b"VOX \x96\0\0\0MAIN\0\0\0\0\0\0\0\0";

    fn new() -> Self {
        Self(Self::OPENING.to_vec())
    }

    /// Adds a chunk that holds `numbers` and then `rest`.
    fn add(&mut self, name: &[u8; 4], numbers: &[i32], rest: &[u8]) {
        let lengths = [(4 * numbers.len() + rest.len()) as i32, 0];
        self.0.extend_from_slice(name);
        self.0.extend(lengths.iter().chain(numbers).flat_map(|number| number.to_le_bytes()));
        self.0.extend_from_slice(rest);
    }

    /// Adds a root, a group, and for each model a transform that puts its middle in place and a shape.
    fn add_scene(&mut self, middles: &[[i64; 3]]) {
        let nodes = (0..middles.len() as i32).map(|model| 2 + 2 * model);
        // A transform is its id, no attributes, its child, a reserved -1, its layer, and one frame.
        self.add(b"nTRN", &[0, 0, 1, -1, -1, 1, 0], &[]);
        self.add(b"nGRP", &[1, 0, middles.len() as i32].into_iter().chain(nodes.clone()).collect::<Vec<_>>(), &[]);
        for ((model, node), [x, y, z]) in (0..).zip(nodes).zip(middles) {
            let text = |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
            let frame = [text("_t"), text(&format!("{x} {y} {z}"))].concat();
            self.add(b"nTRN", &[node, 0, node + 1, -1, 0, 1, 1], &frame);
            self.add(b"nSHP", &[node + 1, 0, 1, model, 0], &[]);
        }
        self.add(b"LAYR", &[0, 0, -1], &[]);
    }

    fn finish(mut self) -> Vec<u8> {
        let children = (self.0.len() - Self::OPENING.len()) as u32;
        self.0[16..20].copy_from_slice(&children.to_le_bytes());
        self.0
    }
}
