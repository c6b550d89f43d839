//! Rules from a Wang set: two tiles meet where the terrains along their shared side are the same.

use std::path::Path;
use std::sync::Arc;

use wavemill_engine::{Direction, Rules};

use super::StatedRules;
use super::{Model, decorate};
use crate::base::{Error, Result};
use crate::import::tiled::document::Document;
use crate::import::tiled::{is_map, is_tileset, stacks};
use crate::recipe::Source;
use crate::tiles::socket::{Hand, Socket};
use crate::tiles::tiled::Gid;
use crate::tiles::tiled::catalogue::{Entry, Marks, Transformations, WangSet};

/// The places along the east, west, south and north sides, from the top or from the left.
const SIDES: [[usize; 3]; 4] = [[1, 2, 3], [7, 6, 5], [5, 4, 3], [7, 0, 1]];

/// Whether the source is a tileset, or a map of which the recipe names a Wang set.
pub fn is_asked_for(source: &Source, path: &Path) -> bool {
    is_tileset(&source.files, path) || is_map(path) && source.recipe.tiled.wang_set.is_some()
}

pub fn read(source: &Source, path: &Path) -> Result<Model> {
    let mut document = Document::map_or_tileset(&source.files, path)?;
    if document.geometry.lattice().is_hex() {
        let error = Error::input("a Wang set has four sides, and cannot apply to a hexagonal or staggered map");
        return Err(error.at_key(&["wang-set"]).help("leave it out, to learn from the map's own cells"));
    }
    let (tiles, set) = choose(&document, source.recipe.tiled.wang_set.as_deref())?;
    let drawn: rustc_hash::FxHashSet<Marks> = set.tiles.values().copied().collect();

    let (mut stacks, mut terrains, mut weights) = (Vec::new(), Vec::new(), Vec::new());
    for (&id, &own) in &set.tiles {
        let weight = tiles.tile(id).and_then(|tile| {
            let chance = |&terrain: &u8| Some(f64::from(set.terrains.get(usize::from(terrain) - 1)?.1));
            let chances = own.0.iter().filter(|&&terrain| terrain != 0).map(chance);
            chances.chain([Some(f64::from(tile.probability))]).product::<Option<f64>>()
        });
        let Some(weight) = weight.filter(|weight| weight.is_finite() && *weight >= 0.0) else {
            let message =
                format!("tile {id} of Wang set `{}` is missing, or has a bad terrain or probability", set.name);
            return Err(Error::input(message).in_file(&document.origin.path).help("mend it in Tiled's tileset editor"));
        };
        let mut variants: Vec<(u32, Marks)> = flips(tiles.transformations).map(|by| (by, own.flipped(by))).collect();
        variants
            .retain(|(by, moved)| *by == 0 || !(tiles.transformations.prefer_untransformed && drawn.contains(moved)));
        for &(by, moved) in &variants {
            stacks.push(vec![Gid((tiles.first_gid + id) | by)]);
            terrains.push(moved);
            // Flips that change only the picture share their tile's weight.
            weights.push(weight / variants.iter().filter(|other| other.1 == moved).count() as f64);
        }
    }
    if stacks.is_empty() {
        let error = Error::input(format!("Wang set `{}` has no tiles", set.name)).in_file(&document.origin.path);
        return Err(error.help("mark the terrains on its tiles in Tiled's tileset editor"));
    }

    let side_of = |key| document.template.map.parsed(key).unwrap_or(1);
    let default_size = [side_of("width"), side_of("height"), 1];
    document.replace_layers(&set.name.clone());
    let mut tileset = stacks::tileset(source, document, stacks)?;
    stacks::pair_mirrors(&mut tileset, &terrains, |own, by| own.flipped(by));
    weights.iter_mut().zip(decorate::apply(source, &mut tileset)?).for_each(|(weight, factor)| *weight *= factor);
    let side = |tile: usize, way: Direction| SIDES[way.index()].map(|place| terrains[tile].0[place]);
    let rules = Arc::new(Rules::from_sockets(2, &weights, |tile, way| (side(tile, way), side(tile, way)))?);
    let socket =
        |along: [u8; 3]| Socket { name: along.map(|terrain| terrain.to_string()).join("-"), hand: Hand::Symmetric };
    let sockets =
        (0..weights.len()).map(|tile| Direction::within(2).iter().map(|&way| socket(side(tile, way))).collect());
    let stated = StatedRules::Listed { pairs: Default::default(), sockets: sockets.collect() };
    Ok(Model { tileset, rules, stated, learned: None, default_size })
}

/// The set with this name, or the only one, and its tileset.
fn choose<'a>(document: &'a Document, name: Option<&str>) -> Result<(&'a Entry, &'a WangSet)> {
    let tilesets = document.template.catalogue.0.iter();
    let sets: Vec<_> = tilesets.flat_map(|tileset| tileset.wang_sets.iter().map(move |set| (tileset, set))).collect();
    let names = || sets.iter().map(|(.., set)| set.name.as_str());
    match (name, &sets[..]) {
        (_, []) => Err(Error::input("there is no Wang set to take rules from")
            .in_file(&document.origin.path)
            .help("add a terrain set in Tiled, or learn from a .tmx map drawn with these tiles")),
        (None, &[only]) => Ok(only),
        (None, _) => Err(Error::input(format!("there are {} Wang sets", sets.len()))
            .help(format!("choose one with --wang-set: `{}`", names().collect::<Vec<_>>().join("`, `")))),
        (Some(name), _) => (names().position(|known| known == name))
            .or_else(|| names().position(|known| known.eq_ignore_ascii_case(name)))
            .map(|index| sets[index])
            .ok_or_else(|| Error::unknown("Wang set", name, names()).at_key(&["wang-set"])),
    }
}

/// The flip flags that a tileset's allowed transformations can reach.
fn flips(Transformations { horizontal, vertical, rotate, .. }: Transformations) -> impl Iterator<Item = u32> {
    (0..8).map(|bits| bits * Gid::DIAGONAL).filter(move |&flips| {
        let [across, down, swapped] = [Gid::HORIZONTAL, Gid::VERTICAL, Gid::DIAGONAL].map(|flip| flips & flip != 0);
        let mirrored = across ^ down ^ swapped;
        if rotate {
            !mirrored || horizontal || vertical
        } else {
            !swapped && (horizontal || !across) && (vertical || !down)
        }
    })
}
