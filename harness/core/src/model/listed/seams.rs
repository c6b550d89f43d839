//! Rules from art: two tiles may touch where the pixels along their seam are alike.

use image::RgbaImage;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, TileId};

use super::Table;
use crate::base::{Error, Result};
use crate::model::Pair;
use crate::recipe::Source;
use crate::tiles::{Art, Tileset};

/// Wide enough for the grain of one ground, and too narrow for the change to another.
const DEFAULT_TOLERANCE: u8 = 48;
/// On average the pixels of a seam may differ by only this part of the tolerance, since a small
/// difference shows when it runs the whole way.
const MEAN_PARTS: usize = 3;
/// The most tiles that are compared, each with every other.
const MAX_TILES: usize = 2048;

/// The pixels along one side, from the north or the west, each multiplied by its alpha.
type Edge = Vec<[u8; 4]>;

/// The pairs whose seams match, of which one tile at least has no rules in its table.
///
/// Art gives rules to a sheet, to a recipe that states none, and wherever a tolerance is given.
pub fn pairs(source: &Source, tables: &[Table], tileset: &Tileset, axes: usize) -> Result<FxHashSet<Pair>> {
    let recipe = &source.recipe;
    let tolerance = None::<u8>.filter(|_| recipe.source.is_some());
    let has_picture = |table: &&Table| matches!(table.art, Art::Image(_) | Art::Unreadable(_));
    let bare = tables.iter().filter(has_picture).filter(|table| !table.spec.states_neighbours());
    let bare: FxHashSet<&str> = bare.map(|table| table.name.as_str()).collect();
    if tolerance.is_some() && (bare.is_empty() || axes == 3) {
        let error = Error::input("no tile takes its rules from its art").at_key(&["seam-tolerance"]);
        return Err(error.help("leave it out: it is for flat tiles that have a .png, and no sockets or neighbours"));
    }
    let states_rules = tables.iter().any(|table| table.spec.states_neighbours());
    let is_asked = tolerance.is_some() || recipe.source.is_some() || !states_rules;
    if !is_asked || bare.is_empty() || axes == 3 {
        return Ok(FxHashSet::default());
    }

    let pictures = pictures(tileset)?;
    let is_bare: Vec<bool> = tileset.tiles.iter().map(|tile| bare.contains(tile.family())).collect();
    let mut pairs = FxHashSet::default();
    for &way in Direction::within(axes).iter().step_by(2) {
        let facing = by_edge(&pictures, way.opposite());
        for (edge, tiles) in by_edge(&pictures, way) {
            let matching =
                facing.iter().filter(|(other, _)| matches(&edge, other, tolerance.unwrap_or(DEFAULT_TOLERANCE)));
            for &b in matching.flat_map(|(_, others)| others) {
                let with_bare = tiles.iter().filter(|&&a| is_bare[usize::from(a)] || is_bare[usize::from(b)]);
                pairs.extend(with_bare.map(|&a| (a, way, b)));
            }
        }
    }
    Ok(pairs)
}

/// The tiles that have pictures, which must all be of one size.
fn pictures(tileset: &Tileset) -> Result<Vec<(TileId, &RgbaImage)>> {
    let mut pictures: Vec<(TileId, &RgbaImage)> = Vec::new();
    for (id, tile) in tileset.iter() {
        let image = match &tile.art {
            Art::Image(image) => image,
            Art::Unreadable(error) => return Err(error.clone()),
            Art::None | Art::Voxels(_) => continue,
        };
        if let Some(&(first, other)) = pictures.first()
            && other.dimensions() != image.dimensions()
        {
            let size = |image: &RgbaImage| format!("{}×{}", image.width(), image.height());
            let (name, first) = (&tile.name, &tileset[first].name);
            let message = format!(
                "`{name}` is {} pixels and `{first}` is {}, so their edges cannot meet",
                size(image),
                size(other)
            );
            let help = "draw them at one size, and square if they turn; give a tile of several cells its `size`";
            return Err(Error::input(message).at_key(&["tiles", tile.family(), "art"]).help(help));
        }
        pictures.push((id, image));
    }
    if pictures.len() > MAX_TILES {
        let message =
            format!("{} tiles are past the limit of {MAX_TILES} that are matched by their art", pictures.len());
        return Err(Error::input(message).help("use fewer tiles or turns, or for a screenshot check --tile-size"));
    }
    Ok(pictures)
}

/// The tiles that show each edge on one side.
fn by_edge(pictures: &[(TileId, &RgbaImage)], side: Direction) -> IndexMap<Edge, Vec<TileId>> {
    let mut tiles = IndexMap::<Edge, Vec<TileId>>::new();
    for &(id, image) in pictures {
        let seen = |pixel: image::Rgba<u8>| {
            let [red, green, blue, alpha] = pixel.0.map(u16::from);
            [red, green, blue, 255].map(|channel| (channel * alpha / 255) as u8)
        };
        let edge = crate::model::open_sides::rim(image, side).into_iter().map(seen).collect();
        tiles.entry(edge).or_default().push(id);
    }
    tiles
}

fn matches(edge: &Edge, other: &Edge, tolerance: u8) -> bool {
    let mut total = 0;
    for (pixel, facing) in edge.iter().zip(other) {
        let difference = pixel.iter().zip(facing).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0);
        if difference > tolerance {
            return false;
        }
        total += usize::from(difference);
    }
    MEAN_PARTS * total <= usize::from(tolerance) * edge.len()
}
