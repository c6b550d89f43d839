//! Rules from a Wang set: two tiles meet where the terrains along their shared side are the same.

use std::path::Path;
use std::sync::Arc;

use tiled::{Transformations, WangSet};
use wavemill_engine::{Direction, Rules};

use super::gid::Gid;
use super::load::Loaded;
use super::stacks::{self, Layers};
use crate::model::socket::{Hand, Socket};
use crate::model::{Model, decorate};
use crate::verify::Law;
use crate::{Error, Result, Source, files};

/// The terrain at each of eight places, clockwise from the middle of the top side. 0 is none.
type Terrains = [u8; 8];

/// The places along the east, west, south and north sides, from the top or from the left.
const SIDES: [[usize; 3]; 4] = [[1, 2, 3], [7, 6, 5], [5, 4, 3], [7, 0, 1]];

/// The rules of a Wang set, if the recipe asks for one or its source is a .tsx tileset.
pub(crate) fn wang_model(source: &Source) -> Option<Result<Model>> {
    let (options, path) = (&source.recipe.tiled, source.recipe.source.as_deref().unwrap_or(Path::new("")));
    let misplaced = |key: &str| {
        Some(Err(Error::input(format!("`{key}` is for Tiled maps and tilesets")).at_key(&[key]).help("leave it out")))
    };
    let loaded = match files::extension(path).as_str() {
        "tsx" => Loaded::tileset(&source.files, path),
        "tmx" if options.wang_set.is_some() => Loaded::map(&source.files, path),
        "tmx" => return None,
        _ if options.wang_set.is_some() => return misplaced("wang-set"),
        _ if !options.blocking.is_empty() => return misplaced("blocking"),
        _ => return None,
    };
    Some(loaded.and_then(|loaded| model(source, &loaded)))
}

fn model(source: &Source, loaded: &Loaded) -> Result<Model> {
    if source.recipe.learning.subset.is_some() {
        return Err(Error::input("a Tiled file has no subsets").at_key(&["subset"]).help("choose with --wang-set"));
    }
    let (first_gid, tiles, set) = choose(loaded, source.recipe.tiled.wang_set.as_deref())?;
    let mut upright: Vec<(u32, Terrains)> = set.wang_tiles.iter().map(|(&id, tile)| (id, tile.wang_id.0)).collect();
    upright.retain(|(_, terrains)| *terrains != [0; 8]);
    upright.sort_unstable();
    let drawn: rustc_hash::FxHashSet<Terrains> = upright.iter().map(|tile| tile.1).collect();

    let (mut stacks, mut terrains, mut weights) = (Vec::new(), Vec::new(), Vec::new());
    for &(id, own) in &upright {
        let weight = tiles.get_tile(id).and_then(|tile| {
            let chance = |&terrain: &u8| Some(f64::from(set.wang_colors.get(usize::from(terrain) - 1)?.probability));
            let chances = own.iter().filter(|&&terrain| terrain != 0).map(chance);
            chances.chain([Some(f64::from(tile.probability))]).product::<Option<f64>>()
        });
        let Some(weight) = weight.filter(|weight| weight.is_finite() && *weight >= 0.0) else {
            let message =
                format!("tile {id} of Wang set `{}` is missing, or has a bad terrain or probability", set.name);
            return Err(Error::input(message).in_file(&loaded.origin.path).help("mend it in Tiled's tileset editor"));
        };
        let mut variants: Vec<(u32, Terrains)> =
            flips(tiles.transformations).map(|by| (by, flipped(own, by))).collect();
        variants
            .retain(|(by, moved)| *by == 0 || !(tiles.transformations.prefer_untransformed && drawn.contains(moved)));
        for &(by, moved) in &variants {
            stacks.push(vec![Gid((first_gid + id) | by)]);
            terrains.push(moved);
            // Flips that change only the picture share their tile's weight.
            weights.push(weight / variants.iter().filter(|other| other.1 == moved).count() as f64);
        }
    }
    if stacks.is_empty() {
        let error = Error::input(format!("Wang set `{}` has no tiles", set.name)).in_file(&loaded.origin.path);
        return Err(error.help("mark the terrains on its tiles in Tiled's tileset editor"));
    }

    let mut tileset = stacks::tileset(source, loaded, Layers::One(&set.name), stacks)?;
    stacks::pair_mirrors(&mut tileset, &terrains, |&own, by| flipped(own, by));
    weights.iter_mut().zip(decorate::apply(source, &mut tileset)?).for_each(|(weight, factor)| *weight *= factor);
    let side = |tile: usize, way: Direction| SIDES[way.index()].map(|place| terrains[tile][place]);
    let rules = Arc::new(Rules::from_sockets(2, &weights, |tile, way| (side(tile, way), side(tile, way)))?);
    let socket =
        |along: [u8; 3]| Socket { name: along.map(|terrain| terrain.to_string()).join("-"), hand: Hand::Symmetric };
    let sockets =
        (0..weights.len()).map(|tile| Direction::within(2).iter().map(|&way| socket(side(tile, way))).collect());
    let law = Law::Listed { pairs: Default::default(), sockets: sockets.collect() };
    let usual_size = [loaded.map.width as usize, loaded.map.height as usize, 1];
    Ok(Model { tileset, rules, law, learned: None, usual_size })
}

/// The set with this name, or the only one, with its tileset and that tileset's first gid.
fn choose<'a>(loaded: &'a Loaded, name: Option<&str>) -> Result<(u32, &'a tiled::Tileset, &'a WangSet)> {
    let sets: Vec<_> = (loaded.catalogue.0.iter())
        .flat_map(|(first, tileset)| tileset.wang_sets.iter().map(move |set| (*first, &**tileset, set)))
        .collect();
    let names = || sets.iter().map(|(.., set)| set.name.as_str());
    match (name, &sets[..]) {
        (_, []) => Err(Error::input("there is no Wang set to take rules from")
            .in_file(&loaded.origin.path)
            .help("add a terrain set in Tiled 1.5 or later, or learn from a .tmx map drawn with these tiles")),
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
fn flips(Transformations { hflip, vflip, rotate, .. }: Transformations) -> impl Iterator<Item = u32> {
    (0..8).map(|bits| bits * Gid::DIAGONAL).filter(move |&flips| {
        let [across, down, swapped] = [Gid::HORIZONTAL, Gid::VERTICAL, Gid::DIAGONAL].map(|flip| flips & flip != 0);
        let mirrored = across ^ down ^ swapped;
        if rotate { !mirrored || hflip || vflip } else { !swapped && (hflip || !across) && (vflip || !down) }
    })
}

fn flipped(terrains: Terrains, flips: u32) -> Terrains {
    // A mirror sends place `k` to place `axis - k`.
    let mirrors = [(Gid::DIAGONAL, 14), (Gid::HORIZONTAL, 8), (Gid::VERTICAL, 12)];
    let applied = mirrors.iter().filter(|(flip, _)| flips & flip != 0);
    applied.fold(terrains, |before, (_, axis)| std::array::from_fn(|place| before[(axis - place) % 8]))
}
