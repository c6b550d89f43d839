//! A tileset's Wang sets, in each form that Tiled has had.

use std::collections::BTreeMap;

use super::origin::Origin;
use crate::base::Result;
use crate::tiles::tiled::Element;
use crate::tiles::tiled::catalogue::{Marks, WangSet};

const CORNERS: [bool; 8] = [false, true, false, true, false, true, false, true];
const EDGES: [bool; 8] = [true, false, true, false, true, false, true, false];

pub fn read(origin: &Origin, tileset: &Element) -> Result<Vec<WangSet>> {
    let mut sets = Vec::new();
    for set in tileset.named("wangsets").flat_map(|sets| sets.named("wangset")) {
        sets.push(wang_set(origin, set)?);
    }
    sets.extend(old_terrains(tileset));
    Ok(sets)
}

fn wang_set(origin: &Origin, set: &Element) -> Result<WangSet> {
    let mut terrains = Vec::new();
    // Before Tiled 1.5, edges and corners had their own terrains, each numbered from 1.
    let mut old_numbers = [Vec::new(), Vec::new()];
    for terrain in &set.children {
        let number = u8::try_from(terrains.len() + 1).unwrap_or(u8::MAX);
        match terrain.name.as_str() {
            "wangcolor" => {}
            "wangedgecolor" => old_numbers[0].push(number),
            "wangcornercolor" => old_numbers[1].push(number),
            _ => continue,
        }
        terrains.push((terrain.string("name").to_owned(), origin.number(terrain, "probability", Some(0.0))?));
    }
    // Tiled reads a missing probability as 0. Where all are 0, no terrain is preferred.
    if terrains.iter().all(|terrain| terrain.1 == 0.0) {
        terrains.iter_mut().for_each(|terrain| terrain.1 = 1.0);
    }
    let has_old = old_numbers.each_ref().map(|numbers| !numbers.is_empty());
    let places = match (set.string("type"), has_old) {
        ("edge", _) | (_, [true, false]) => EDGES,
        ("corner", _) | (_, [false, true]) => CORNERS,
        _ => [true; 8],
    };

    let mut tiles = BTreeMap::new();
    for tile in set.named("wangtile") {
        // Old sets also list flipped tiles, whose marks are not those of the tile itself.
        if ["hflip", "vflip", "dflip"].iter().any(|flip| tile.is_on(flip)) {
            continue;
        }
        let Some(Marks(mut marks)) = Marks::parse(tile.string("wangid")) else {
            let error = origin.blame(tile, format!("`wangid` cannot be `{:.40}`", tile.string("wangid")));
            return Err(error.help("write eight terrain numbers, or save the file again from Tiled"));
        };
        for (place, mark) in marks.iter_mut().enumerate() {
            if !places[place] {
                // Tiled keeps these marks when a set's type is changed, and ignores them.
                *mark = 0;
            } else if has_old.contains(&true) && *mark > 0 {
                *mark = old_numbers[place % 2].get(usize::from(*mark) - 1).copied().unwrap_or(0);
            }
        }
        if marks != [0; 8] {
            tiles.insert(origin.number(tile, "tileid", None)?, Marks(marks));
        }
    }
    Ok(WangSet { name: set.string("name").to_owned(), places, terrains, tiles })
}

/// The terrains of Tiled 1.4 and before, as the corner set that later versions make of them.
fn old_terrains(tileset: &Element) -> Option<WangSet> {
    let terrains = tileset.child("terraintypes")?.named("terrain");
    let terrains = terrains.map(|terrain| (terrain.string("name").to_owned(), 1.0)).collect();
    let mut tiles = BTreeMap::new();
    for tile in tileset.named("tile") {
        let number = |corner: &str| corner.parse::<u8>().map_or(0, |index| index.wrapping_add(1));
        let corners: Vec<u8> = tile.string("terrain").split(',').map(number).collect();
        if let [north_west, north_east, south_west, south_east] = corners[..]
            && corners != [0; 4]
        {
            tiles.insert(tile.parsed("id")?, Marks([0, north_east, 0, south_east, 0, south_west, 0, north_west]));
        }
    }
    Some(WangSet { name: "Terrains".to_owned(), places: CORNERS, terrains, tiles })
}
