//! A level in wavemill's own JSON, read back.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use wavemill_engine::{Map, TileId};

use crate::base::{Error, Files, Result, files};

#[derive(Deserialize)]
struct Document {
    size: Vec<usize>,
    names: Vec<String>,
    tiles: Value,
}

/// The tiles' names and the map of indexes into them, unless the file is not such JSON.
pub fn read(files: &Files, path: &Path) -> Result<Option<(Vec<String>, Map)>> {
    if files::extension(path) != "json" {
        return Ok(None);
    }
    let Ok(Document { size, names, tiles }) = serde_json::from_str(&files.text(path)?) else { return Ok(None) };
    let size = std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1));
    let mut map = Map { size, tiles: Vec::new() };
    let is_sound = flatten(&tiles, &mut map.tiles).is_some()
        && size.iter().try_fold(1usize, |cells, &side| cells.checked_mul(side)) == Some(map.tiles.len())
        && map.tiles.iter().all(|&tile| usize::from(tile) < names.len());
    if !is_sound {
        let error = Error::input("`tiles` does not match `size` and `names`").in_file(path);
        return Err(error.help("give each cell the index of one of the names, from 0"));
    }
    Ok(Some((names, map)))
}

fn flatten(value: &Value, tiles: &mut Vec<TileId>) -> Option<()> {
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| flatten(item, tiles)),
        index => {
            tiles.push(index.as_u64()?.try_into().ok()?);
            Some(())
        }
    }
}
