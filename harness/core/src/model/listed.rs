//! Rules from a recipe's own tiles: lists of neighbours and sockets, with turns and mirror images.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavemill_engine::{Direction, Rules, TileId};

use super::{Model, Pair, StatedRules, decorate};
use crate::base::files;
use crate::base::{Error, Result};
use crate::import;
use crate::recipe::Recipe;
use crate::recipe::{Source, TileSpec};
use crate::tiles::socket::Socket;
use crate::tiles::{Art, Native, Tileset, transform};

/// The order in which a recipe writes sockets.
const WRITTEN: [Direction; 6] =
    [Direction::North, Direction::East, Direction::South, Direction::West, Direction::Up, Direction::Down];

/// A recipe's tile under one transform.
struct Variant {
    transform: u8,
    /// By direction; empty for a tile with no sockets.
    sockets: Vec<Socket>,
    opens: u8,
    art: Art,
}

impl Variant {
    fn transformed(&self, by: u8) -> Self {
        let mut sockets = self.sockets.clone();
        for (&way, socket) in Direction::ALL.iter().zip(&self.sockets) {
            sockets[transform::direction(way, by).index()] = socket.transformed(by);
        }
        let opens = transform::sides(Direction::ALL.into_iter().filter(|way| self.opens >> way.index() & 1 == 1), by);
        Self { transform: transform::compose(self.transform, by), sockets, opens, art: transform::art(&self.art, by) }
    }
}

/// Which variant each one becomes in a mirror: its reflection if it has one, or else the one that has the
/// reflection's sides, and best its art too.
fn mirror_images(variants: &[Variant], family: &Family, by: u8) -> Vec<usize> {
    let image = |(own, variant): (usize, &Variant)| {
        let reflection = variant.transformed(by);
        let has_sides = |&other: &usize| {
            let Variant { sockets, opens, .. } = &variants[other];
            *opens == reflection.opens && sockets.iter().take(4).eq(reflection.sockets.iter().take(4))
        };
        let likeness = |&other: &usize| (transform::same_art(&variants[other].art, &reflection.art), other == own);
        let likest = || (0..variants.len()).filter(has_sides).max_by_key(likeness);
        family[usize::from(reflection.transform)].map(usize::from).or_else(likest).unwrap_or(own)
    };
    let images: Vec<usize> = variants.iter().enumerate().map(image).collect();
    (0..images.len()).map(|own| if images[images[own]] == own { images[own] } else { own }).collect()
}

/// For each transform that a recipe's tile allows, the variant that it gives.
type Family = [Option<TileId>; 8];

pub fn model(source: &Source) -> Result<Model> {
    let recipe = &source.recipe;
    if recipe.tiles.is_empty() {
        return Err(Error::input("the recipe has no tiles")
            .help("add [tiles.NAME] tables, or learn from a sample with source = \"FILE\""));
    }
    let is_solid = |spec: &TileSpec| spec.sockets.len() == 6 || !spec.up.is_empty() || !spec.down.is_empty();
    let axes = stated_axes(recipe).max(if recipe.tiles.values().any(is_solid) { 3 } else { 0 });
    if !(1..=3).contains(&axes) {
        return Err(Error::input(format!("there cannot be {axes} axes")).at_key(&["axes"]).help("write 1, 2 or 3"));
    }

    let mut tileset = Tileset::new(Native::Text);
    let (mut weights, mut sockets, mut families) = (Vec::new(), Vec::new(), Vec::new());
    for (name, spec) in &recipe.tiles {
        let (variants, family) =
            variants(source, spec, axes).map_err(|error| error.at_key(&["tiles", name, "sockets"]))?;
        let (first, count) = (tileset.tiles.len() as TileId, variants.len());
        let mirrors = transform::MIRRORS.map(|by| mirror_images(&variants, &family, by));
        for (index, variant) in variants.into_iter().enumerate() {
            let full_name = if count == 1 { name.clone() } else { format!("{name} {}", variant.transform) };
            let id = tileset.intern(&full_name)?;
            if usize::from(id) < weights.len() {
                let error = Error::input(format!("two tiles are called `{full_name}`")).at_key(&["tiles", name]);
                return Err(
                    error.help("rename one: the variants of a tile that turns are called NAME 0, NAME 1 and so on")
                );
            }
            tileset[id].groups.push(name.clone());
            tileset[id].variant_of = Some(name.clone());
            tileset[id].transform = variant.transform;
            tileset[id].mirrors = mirrors.each_ref().map(|images| first + images[index] as TileId);
            tileset[id].set_art(variant.art);
            weights.push(spec.weight.map_or(1.0, |weight| weight.get()) / count as f64);
            sockets.push(variant.sockets);
            families.push(family.map(|variant| variant.map(|variant| first + variant)));
        }
        let ids: Vec<TileId> = (first..first + count as TileId).collect();
        decorate::dress(&mut tileset, &ids, name, spec)?;
    }
    decorate::check_glyphs(&tileset)?;
    if tileset.has_models() {
        tileset.native = Native::Voxels(Arc::default());
    } else if tileset.tiles.iter().any(|tile| !matches!(tile.art, Art::None)) {
        tileset.native = Native::Picture;
    }

    let pairs = listed_pairs(source, &tileset, &families, axes)?;
    let all_pairs = pairs.iter().map(|&(a, way, b)| (a.into(), way, b.into())).chain(socket_pairs(&sockets, axes));
    let rules = Arc::new(Rules::from_pairs(axes, &weights, all_pairs)?);
    let default_size = [[64, 1, 1], [24, 24, 1], [12, 12, 8]][axes - 1];
    Ok(Model { tileset, rules, stated: StatedRules::Listed { pairs, sockets }, learned: None, default_size })
}

/// The tile's distinct variants, and which of them each transform gives.
fn variants(source: &Source, spec: &TileSpec, axes: usize) -> Result<(Vec<Variant>, Family)> {
    let sockets = sockets(spec, axes)?;
    let art = spec.art.as_ref().map_or(Art::None, |path| import::read_art(source, path));
    let upright = Variant { transform: 0, sockets, opens: decorate::opens(spec, 0), art };
    let has_sides = Direction::within(2).iter().any(|&way| !spec.toward(way).is_empty());
    let (mut variants, mut family) = (Vec::<Variant>::new(), [None; 8]);
    for k in (0..8).filter(|k| (spec.rotate == Some(true) || k % 4 == 0) && (spec.reflect == Some(true) || *k < 4)) {
        let variant = upright.transformed(k);
        let alike = |known: &Variant| {
            !has_sides
                && (&known.sockets, known.opens) == (&variant.sockets, variant.opens)
                && transform::same_art(&known.art, &variant.art)
        };
        let index = variants.iter().position(alike).unwrap_or(variants.len());
        family[usize::from(k)] = Some(index as TileId);
        if index == variants.len() {
            variants.push(variant);
        }
    }
    // Which variants differ can depend on the art, so a map would depend on whether it was found.
    match upright.art {
        Art::Unreadable(error) if family.iter().flatten().count() > 1 => Err(error),
        _ => Ok((variants, family)),
    }
}

fn sockets(spec: &TileSpec, axes: usize) -> Result<Vec<Socket>> {
    let sides = 2 * axes.max(2);
    if ![0, 1, sides].contains(&spec.sockets.len()) {
        let order = WRITTEN[..sides].iter().map(|side| side.name()).collect::<Vec<_>>().join(", ");
        let error = Error::input(format!("{} sockets are given for {sides} sides", spec.sockets.len()));
        return Err(error.help(format!("give one for all sides, or one each for {order}")));
    }
    let written = |way: &Direction| WRITTEN.iter().position(|side| side == way).unwrap_or(0) % spec.sockets.len();
    let ways = &Direction::ALL[..if spec.sockets.is_empty() { 0 } else { sides }];
    ways.iter().map(|way| Socket::parse(&spec.sockets[written(way)], way.axis() == 2)).collect()
}

fn socket_pairs(sockets: &[Vec<Socket>], axes: usize) -> impl Iterator<Item = (usize, Direction, usize)> {
    Direction::within(axes).iter().step_by(2).flat_map(move |&way| {
        let on_side = move |way: Direction| {
            sockets.iter().enumerate().filter_map(move |(tile, sides)| Some((tile, sides.get(way.index())?)))
        };
        let mut facing = FxHashMap::<Socket, Vec<usize>>::default();
        on_side(way.opposite()).for_each(|(tile, socket)| facing.entry(socket.partner()).or_default().push(tile));
        on_side(way)
            .flat_map(move |(a, socket)| facing.get(socket).cloned().into_iter().flatten().map(move |b| (a, way, b)))
    })
}

/// The pairs that the lists allow. A list turns with its tile, and so do the neighbours that can.
fn listed_pairs(source: &Source, tileset: &Tileset, families: &[Family], axes: usize) -> Result<FxHashSet<Pair>> {
    let mut pairs = FxHashSet::default();
    let mut own_families = families.iter().enumerate().filter(|&(id, family)| family[0] == Some(id as TileId));
    for ((name, spec), (_, family)) in source.recipe.tiles.iter().zip(&mut own_families) {
        let select = |key: &str, names: &[String]| {
            tileset.select_all(names).map_err(|error| error.at_key(&["tiles", name, key]))
        };
        let anywhere = select("neighbours", &spec.neighbours)?;
        for way in Direction::ALL {
            for b in select(way.name(), spec.toward(way))?.into_iter().chain(anywhere.iter().copied()) {
                for (k, a) in (0..8).zip(family).filter_map(|(k, a)| Some((k, (*a)?))) {
                    let b =
                        families[usize::from(b)][usize::from(transform::compose(tileset[b].transform, k))].unwrap_or(b);
                    let way = transform::direction(way, k);
                    if way.axis() < axes {
                        pairs.insert(if way.is_forward() { (a, way, b) } else { (b, way.opposite(), a) });
                    }
                }
            }
        }
    }
    Ok(pairs)
}

/// A size of one layer, such as `8x4x1`, does not make flat tiles 3D.
fn stated_axes(recipe: &Recipe) -> usize {
    let shape = &recipe.shape;
    let has_models = recipe.tiles.values().flat_map(|tile| &tile.art).any(|art| files::extension(art) == "vox");
    let is_one_layer = shape.axes.is_none() && shape.size.as_ref().is_some_and(|size| size.0.get(2) == Some(&1));
    if is_one_layer && !has_models { 2 } else { shape.stated_axes().unwrap_or(2) }
}
