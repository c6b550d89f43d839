//! A level as JavaScript holds it. It is plain data there, so that nobody has to free it.

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wavemill_core::engine::{Map, Outcome, TileId};
use wavemill_core::{Blocks, Error, Layout, Level, Marker, Tileset};

use crate::convert::{JsResult, from_js};

/// All of a level but its seed and its tiles: `Details` in `package/level.ts`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    size: [usize; 3],
    markers: Vec<Marker>,
    decisions: u64,
    contradictions: u64,
    /// Whether the job had pins of its own, so that its seed does not repeat it.
    is_pinned: bool,
    filled: usize,
    broken: Vec<u32>,
    blocks: Blocks,
    /// As JSON, for its seeds may be too large for JavaScript's numbers.
    layout: Option<String>,
}

impl Details {
    pub fn of(level: &Level, outcome: &Outcome, is_pinned: bool) -> Self {
        Self {
            size: level.map.size,
            markers: level.markers.clone(),
            decisions: outcome.decisions,
            contradictions: outcome.contradictions,
            is_pinned,
            filled: level.filled,
            broken: level.broken.clone(),
            blocks: level.blocks,
            layout: level.layout.as_ref().map(|layout| serde_json::json!(layout).to_string()),
        }
    }
}

/// A level that comes back from JavaScript, and as much of its search as an animation needs.
pub fn restore(
    tileset: &Tileset,
    seed: u64,
    tiles: Vec<TileId>,
    details: JsValue,
) -> JsResult<(Level, Option<Outcome>)> {
    let Details { size, markers, decisions, contradictions, is_pinned, filled, broken, blocks, layout } =
        from_js(details)?;
    let is_known = |&tile: &TileId| usize::from(tile) < tileset.tiles.len();
    if tiles.len() != size.iter().product::<usize>() || !tiles.iter().all(is_known) {
        return Err(Error::input("an edited map must keep its size, and hold only its source's tiles").into());
    }
    if markers.iter().any(|marker| (0..3).any(|axis| marker.position[axis] >= size[axis])) {
        return Err(Error::input("a marker lies outside the map").help("count each axis from 0").into());
    }
    let layout: Option<Box<Layout>> =
        layout.map(|json| serde_json::from_str(&json)).transpose().map_err(Error::input)?;
    let level = Level { seed, map: Map { size, tiles }, markers, filled, broken, blocks, layout };
    let search = Outcome { decisions, contradictions, ..Outcome::default() };
    Ok((level, (!is_pinned).then_some(search)))
}
