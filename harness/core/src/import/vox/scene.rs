//! Reading a .vox file: the models that its scene shows, each in its place, as one box of voxels.

use std::collections::BTreeMap;
use std::sync::Arc;

use dot_vox::{Dict, DotVoxData, Model, SceneNode};
use rustc_hash::FxHashMap;
use wavemill_engine::{MAX_SITES, Map, TileId};

use super::chunks::{self, Chunks, damaged};
use crate::base::{Error, Result};
use crate::tiles::voxels::{EMPTY, MODEL_SIDE};
use crate::tiles::{Colour, Voxels};

/// The most nodes that are followed. Nodes can share children, so a small file may have very many paths.
const MAX_VISITS: usize = 1 << 18;

/// A turn or mirror image, and then a move.
#[derive(Clone, Copy)]
struct Placement {
    /// For each axis, the axis that it is taken from, and a sign.
    rows: [(usize, i64); 3],
    shift: [i64; 3],
}

impl Placement {
    const NONE: Self = Self { rows: [(0, 1), (1, 1), (2, 1)], shift: [0; 3] };

    /// The placement in a transform node's frame.
    fn of(frame: &dot_vox::Frame) -> Option<Self> {
        // Not `Frame::orientation`, which panics on a bad byte.
        let byte = frame.attributes.get("_r").map_or(Some(0b0100), |text| text.parse::<usize>().ok())?;
        let (first, second) = (byte & 3, byte >> 2 & 3);
        let axes = (first != second && first.max(second) < 3).then(|| [first, second, 3 - first - second])?;
        Some(Self {
            rows: std::array::from_fn(|row| (axes[row], if byte >> (4 + row) & 1 == 1 { -1 } else { 1 })),
            shift: frame.position().map_or([0; 3], |at| [at.x, at.y, at.z].map(i64::from)),
        })
    }

    /// `inner`, and then this.
    fn after(self, inner: Self) -> Self {
        Self {
            rows: self.rows.map(|(axis, sign)| (inner.rows[axis].0, sign * inner.rows[axis].1)),
            shift: std::array::from_fn(|row| self.shift[row] + self.rows[row].1 * inner.shift[self.rows[row].0]),
        }
    }

    /// Where a model's voxel lies in the scene. A model turns about the corner nearest its middle.
    fn place(&self, model: &Model, voxel: [u32; 3]) -> [i64; 3] {
        let size = sides(model);
        std::array::from_fn(|row| {
            let (axis, sign) = self.rows[row];
            let from_middle = i64::from(voxel[axis]) - i64::from(size[axis] / 2);
            self.shift[row] + if sign > 0 { from_middle } else { -1 - from_middle }
        })
    }
}

fn sides(model: &Model) -> [u32; 3] {
    [model.size.x, model.size.y, model.size.z]
}

fn too_large() -> Error {
    Error::input(format!("the scene takes up more than the limit of {MAX_SITES} voxels"))
        .help("move its models closer together, or hide some")
}

/// Reads a file's scene, unless `fits` refuses its size. Of an animation, it is the first frame.
pub fn read(bytes: &[u8], fits: impl Fn([usize; 3]) -> Result<()>) -> Result<Voxels> {
    let mut bytes = bytes.to_vec();
    let chunks = chunks::prepare(&mut bytes)?;
    let data = dot_vox::load_bytes(&bytes).map_err(damaged)?;
    // The parser passes over a chunk that it cannot read, and later ones would take its number.
    if (data.models.len(), data.scenes.len()) != (chunks.models, chunks.node_ids.len()) || data.palette.len() < 255 {
        return Err(damaged("a model, a node or the palette is damaged"));
    }
    let shown = shown(&data, &chunks)?;
    if shown.iter().any(|(model, _)| sides(model).iter().any(|&side| !(1..=MODEL_SIDE).contains(&(side as usize)))) {
        return Err(damaged(&format!("a model's side is not from 1 to {MODEL_SIDE}")));
    }

    let corners = shown.iter().flat_map(|(model, placement)| {
        [[0; 3], sides(model).map(|side| side - 1)].map(|corner| placement.place(model, corner))
    });
    let low: [i64; 3] = std::array::from_fn(|axis| corners.clone().map(|at| at[axis]).min().unwrap_or(0));
    let high: [i64; 3] = std::array::from_fn(|axis| corners.clone().map(|at| at[axis]).max().unwrap_or(0));
    let size = std::array::from_fn(|axis| usize::try_from(high[axis] - low[axis] + 1).unwrap_or(usize::MAX));
    fits(size)?;
    let volume = size.iter().fold(1usize, |volume, &side| volume.saturating_mul(side));
    if volume.max(shown.iter().fold(0, |sum, (model, _)| model.voxels.len().saturating_add(sum))) > MAX_SITES {
        return Err(too_large());
    }

    let mut slots = Map { size, tiles: vec![EMPTY; volume] };
    for (model, placement) in shown {
        for voxel in &model.voxels {
            let within = [voxel.x, voxel.y, voxel.z].map(u32::from);
            if within.iter().zip(sides(model)).any(|(&at, side)| at >= side) {
                return Err(damaged("a voxel lies outside its model"));
            }
            let [x, y, z] = placement.place(model, within);
            let [x, y, z] = [x - low[0], high[1] - y, z - low[2]].map(|at| at as usize);
            slots.tiles[(z * size[1] + y) * size[0] + x] = TileId::from(voxel.i) + 1;
        }
    }
    // MagicaVoxel shows every voxel opaque, whatever alpha the palette has.
    let colour = |slot: usize| data.palette[slot.max(1) - 1];
    let palette = std::array::from_fn(colour).map(|colour| Colour([colour.r, colour.g, colour.b, 255]));
    Ok(Voxels { slots, palette: Arc::new(palette) })
}

/// The slot and colour of the voxels of every model, hidden or not, each once.
pub fn used_slots(bytes: &[u8]) -> Result<BTreeMap<u8, Colour>> {
    let mut bytes = bytes.to_vec();
    chunks::prepare(&mut bytes)?;
    let data = dot_vox::load_bytes(&bytes).map_err(damaged)?;
    let slot = |voxel: &dot_vox::Voxel| {
        let colour = data.palette.get(usize::from(voxel.i))?;
        Some((voxel.i.checked_add(1)?, Colour([colour.r, colour.g, colour.b, 255])))
    };
    let mut slots = BTreeMap::new();
    slots.extend(data.models.iter().flat_map(|model| &model.voxels).filter_map(slot));
    Ok(slots)
}

/// The models that are not hidden, with their places.
fn shown<'a>(data: &'a DotVoxData, chunks: &Chunks) -> Result<Vec<(&'a Model, Placement)>> {
    let Chunks { node_ids, hidden_layers, .. } = chunks;
    let model = |id: u32| data.models.get(id as usize).ok_or_else(|| damaged("a model is missing"));
    let Some(&root) = node_ids.iter().min() else { return Ok(vec![(model(0)?, Placement::NONE)]) };
    let nodes: FxHashMap<u32, &SceneNode> = node_ids.iter().copied().zip(&data.scenes).collect();
    let is_hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|hidden| hidden == "1");
    let (mut shown, mut pending, mut visits) = (Vec::new(), vec![(root, Placement::NONE)], 0);
    while let Some((id, outer)) = pending.pop() {
        visits += 1;
        if visits + pending.len() > MAX_VISITS {
            return Err(damaged(&format!("its scene holds itself, or more than {MAX_VISITS} nodes")));
        }
        match nodes.get(&id).ok_or_else(|| damaged("a node is missing"))? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let inner = frames.first().map_or(Some(Placement::NONE), Placement::of);
                let inner = inner.ok_or_else(|| damaged("a rotation is not valid"))?;
                if !is_hidden(attributes) && !hidden_layers.contains(layer_id) {
                    pending.push((*child, outer.after(inner)));
                }
            }
            SceneNode::Group { children, .. } => pending.extend(children.iter().rev().map(|&child| (child, outer))),
            SceneNode::Shape { models, .. } => {
                shown.extend(models.first().map(|first| model(first.model_id)).transpose()?.map(|model| (model, outer)))
            }
        }
    }
    Ok(shown)
}
