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
const DEFAULT_TOLERANCE: u8 = 70;
/// On average the pixels of a seam may differ by only this part of the tolerance, since a small
/// difference shows when it runs the whole way.
const MEAN_PARTS: usize = 4;
/// The lines of pixels behind an edge whose roughness is its grain.
const GRAIN_DEPTH: u32 = 3;
/// The most tiles that are compared, each with every other.
const MAX_TILES: usize = 2048;

/// One side of a tile.
#[derive(PartialEq, Eq, Hash)]
struct Edge {
    /// Its pixels.
    line: Line,
    /// How much the lines behind it differ from one to the next: the mean of their sums of differences.
    grain: usize,
}

/// Pixels from the north or the west, each multiplied by its alpha.
type Line = Vec<[u8; 4]>;

/// The pairs whose seams match, of which one tile at least has no rules in its table.
///
/// Art gives rules to a sheet, to a recipe that states none, and wherever a tolerance is given.
pub fn pairs(source: &Source, tables: &[Table], tileset: &Tileset, axes: usize) -> Result<FxHashSet<Pair>> {
    let recipe = &source.recipe;
    let tolerance = recipe.pictures.seam_tolerance;
    let has_picture = |table: &&Table| matches!(table.art, Art::Image(_) | Art::Unreadable(_));
    let bare = tables.iter().filter(has_picture).filter(|table| !table.spec.states_neighbours());
    let bare: FxHashSet<&str> = bare.map(|table| table.name.as_str()).collect();
    if tolerance.is_some() && (bare.is_empty() || axes == 3) {
        let error = Error::input("no tile takes its rules from its art").at_key(&["seam-tolerance"]);
        return Err(error.help("leave it out: it is for flat tiles that have a .png, and no sockets or neighbours"));
    }
    if axes == 3 && !recipe.source.is_empty() {
        return Err(Error::input("the tiles of a sheet are flat").at_key(&["size"]).help("write the size as WxH"));
    }
    let states_rules = tables.iter().any(|table| table.spec.states_neighbours());
    let is_asked = tolerance.is_some() || !recipe.source.is_empty() || !states_rules;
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
        let depth = if side.axis() == 0 { image.width() } else { image.height() };
        let lines: Vec<Line> = (0..depth.min(GRAIN_DEPTH + 1)).map(|back| line(image, side, back)).collect();
        let roughness: usize = lines.windows(2).flat_map(|pair| differences(&pair[0], &pair[1])).sum();
        let edge = Edge { line: lines[0].clone(), grain: roughness / GRAIN_DEPTH as usize };
        tiles.entry(edge).or_default().push(id);
    }
    tiles
}

/// The line that lies so many pixels back from a side.
fn line(image: &RgbaImage, side: Direction, back: u32) -> Line {
    let size = [image.width(), image.height()];
    let (axis, along) = (side.axis(), 1 - side.axis());
    let mut at = [if side.is_forward() { size[axis] - 1 - back } else { back }; 2];
    let seen = |step: u32| {
        at[along] = step;
        let [red, green, blue, alpha] = image[(at[0], at[1])].0.map(u16::from);
        [red, green, blue, 255].map(|channel| (channel * alpha / 255) as u8)
    };
    (0..size[along]).map(seen).collect()
}

/// For each two pixels that face each other, the largest difference in any channel.
fn differences(line: &Line, facing: &Line) -> impl Iterator<Item = usize> {
    let difference = |(a, b): (&[u8; 4], &[u8; 4])| (0..4).map(|channel| a[channel].abs_diff(b[channel])).max();
    line.iter().zip(facing).filter_map(difference).map(usize::from)
}

/// Between two rough surfaces, such as brick, the mean difference may be up to twice as large.
fn matches(edge: &Edge, other: &Edge, tolerance: u8) -> bool {
    let tolerance = usize::from(tolerance);
    let mut total = 0;
    for difference in differences(&edge.line, &other.line) {
        if difference > tolerance {
            return false;
        }
        total += difference;
    }
    let allowed = tolerance * edge.line.len() / MEAN_PARTS;
    total <= allowed + allowed.min(edge.grain).min(other.grain)
}
