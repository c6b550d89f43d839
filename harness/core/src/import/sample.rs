//! A text, CSV or PNG file as a sample.

use std::path::Path;

use wavemill_engine::Map;

use super::grid::{self, Header, NameGrid, Options, Role};
use super::{Sample, array, hex_text};
use crate::base::{Error, Result, files};
use crate::recipe::{Learning, Source};
use crate::tiles::{Native, Tileset};

pub fn read(source: &Source, path: &Path) -> Result<Sample> {
    let lattice = source.recipe.shape.lattice();
    if lattice.is_hex()
        && files::extension(path) == "txt"
        && let Some((tileset, map)) = hex_text::read(&source.files.text(path)?)?
    {
        return Ok(hexagons(tileset, map));
    }
    let grid = grid::read(&source.files, path, options(source))?;
    let (mut tileset, map) = tiles(grid, files::extension(path) == array::EXTENSION)?;
    if matches!(tileset.native, Native::Pixels) {
        let defaults = Learning { symmetry: Some(8), periodic_input: Some(true), ..Learning::default() };
        return Ok(Sample { tileset, map, axes: 2, defaults, default_size: [48, 48, 1] });
    }
    if lattice.is_hex() && map.size[2] == 1 {
        tileset.lattice = lattice;
        return Ok(hexagons(tileset, map));
    }
    let axes = source.recipe.shape.stated_axes().unwrap_or(1).clamp(map.size[1].min(2), 3);
    let default_size = [[64, 1, 1], [48, 48, 1], [16, 16, map.size[2]]][axes - 1];
    Ok(Sample { tileset, map, axes, defaults: Learning::default(), default_size })
}

fn hexagons(tileset: Tileset, map: Map) -> Sample {
    let defaults = Learning { periodic_input: Some(false), ..Learning::default() };
    Sample { tileset, map, axes: 2, defaults, default_size: [48, 48, 1] }
}

/// How a source's sample is read.
pub fn options(source: &Source) -> Options {
    let has_layers = source.recipe.shape.stated_axes().is_some_and(|axes| axes >= 3);
    Options { role: Role::Sample, has_layers, header: Header::of(&source.recipe) }
}

/// A tile for each name. Where all are whole numbers, `1.0` is the tile `1` and still selects it,
/// unless the names are exact, as a program's own are.
fn tiles(NameGrid { format, names, mut map, .. }: NameGrid, are_exact: bool) -> Result<(Tileset, Map)> {
    let is_whole = |name: &String| name.parse::<i64>().is_ok() || grid::whole_number(name).is_some();
    let are_whole = matches!(format, Native::Csv) && names.iter().all(is_whole);
    let mut tileset = Tileset::new(format);
    let mut ids = Vec::new();
    for name in names {
        let id = match grid::whole_number(&name) {
            Some(plain) if are_whole && !are_exact => {
                let id = tileset.intern(&plain)?;
                tileset[id].groups.push(name.clone());
                id
            }
            _ => tileset.intern(&name)?,
        };
        if matches!(tileset.native, Native::Pixels) {
            tileset[id].colour = name.parse().map_err(Error::input)?;
        }
        ids.push(id);
    }
    for tile in &mut map.tiles {
        *tile = ids[usize::from(*tile)];
    }
    if matches!(tileset.native, Native::Text) {
        tileset.complete_glyphs();
    }
    Ok((tileset, map))
}
