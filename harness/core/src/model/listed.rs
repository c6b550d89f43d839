//! Rules from a recipe's own tiles: lists of neighbours, sockets or art, with turns and mirror images.

mod large;
mod seams;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavemill_engine::{Direction, Lattice, Map, Rules, TileId};

use super::{Model, Pair, StatedRules, decorate};
use crate::base::files;
use crate::base::{Error, Result};
use crate::import;
use crate::recipe::Recipe;
use crate::recipe::{Side, Source, TileSpec};
use crate::tiles::socket::Socket;
use crate::tiles::transform::{MAX_TRANSFORMS, Transforms};
use crate::tiles::{Art, Native, Part, Tileset, transform};

/// A tile as a recipe or a sheet gives it.
pub struct Table {
    pub name: String,
    pub spec: TileSpec,
    pub art: Art,
}

/// A recipe's tile under one transform.
struct Variant {
    transform: u8,
    /// Its cells, each with the number that it has in the upright tile.
    cells: Map,
    /// By cell, and then by direction; empty for a tile with no sockets.
    sockets: Vec<Vec<Socket>>,
    opens: u8,
    art: Art,
}

impl Variant {
    fn transformed(&self, transforms: Transforms, by: u8) -> Self {
        let turned = |&cell: &TileId| {
            let before = &self.sockets[usize::from(cell)];
            let mut sockets = before.clone();
            for (&way, socket) in Direction::ALL.iter().zip(before) {
                sockets[transforms.direction(way, by).index()] = socket.transformed(transforms, by);
            }
            sockets
        };
        let sockets = transform::map(&large::numbered(self.cells.size), by).tiles.iter().map(turned).collect();
        let opens = transforms.sides(Direction::ALL.into_iter().filter(|way| self.opens >> way.index() & 1 == 1), by);
        let cells = transform::map(&self.cells, by);
        let art = transforms.art(&self.art, by);
        Self { transform: transforms.compose(self.transform, by), cells, sockets, opens, art }
    }

    /// Whether the two have one shape and the same sides, apart from a top and a bottom.
    fn has_sides_of(&self, other: &Self, transforms: Transforms) -> bool {
        let sides = transforms.0.turns();
        let mut cells = self.sockets.iter().zip(&other.sockets);
        (self.cells.size, self.opens) == (other.cells.size, other.opens)
            && cells.all(|(these, those)| these.iter().take(sides).eq(those.iter().take(sides)))
    }
}

/// Which variant each one becomes in a mirror: its reflection if it has one, or else the one that has the
/// reflection's sides, and best its art too.
fn mirror_images(variants: &[Variant], family: &Family, transforms: Transforms, by: u8) -> Vec<usize> {
    let image = |(own, variant): (usize, &Variant)| {
        let reflection = variant.transformed(transforms, by);
        let has_sides = |&other: &usize| variants[other].has_sides_of(&reflection, transforms);
        let likeness = |&other: &usize| (transform::same_art(&variants[other].art, &reflection.art), other == own);
        let likest = || (0..variants.len()).filter(has_sides).max_by_key(likeness);
        family[usize::from(reflection.transform)].map(usize::from).or_else(likest).unwrap_or(own)
    };
    let images: Vec<usize> = variants.iter().enumerate().map(image).collect();
    (0..images.len()).map(|own| if images[images[own]] == own { images[own] } else { own }).collect()
}

/// For each transform that a recipe's tile allows, the variant that it gives.
type Family = [Option<TileId>; MAX_TRANSFORMS];

pub fn model(source: &Source) -> Result<Model> {
    let recipe = &source.recipe;
    if recipe.tiles.is_empty() {
        return Err(Error::input("the recipe has no tiles")
            .help("add [tiles.NAME] tables, or learn from a sample with source = \"FILE\""));
    }
    let table = |(name, spec): (&String, &TileSpec)| {
        let art = spec.art.as_ref().map_or(Art::None, |path| import::read_art(source, path));
        Table { name: name.clone(), spec: spec.clone(), art }
    };
    of_tables(source, &recipe.tiles.iter().map(table).collect::<Vec<_>>())
}

pub fn of_tables(source: &Source, tables: &[Table]) -> Result<Model> {
    let recipe = &source.recipe;
    let is_solid = |spec: &TileSpec| spec.sockets.len() == 6 || !spec.up.is_empty() || !spec.down.is_empty();
    let lattice = recipe.shape.lattice();
    let axes = match lattice {
        Lattice::Square => stated_axes(recipe).max(if recipe.tiles.values().any(is_solid) { 3 } else { 0 }),
        Lattice::Hex(_) => 2,
    };
    if !(1..=3).contains(&axes) {
        return Err(Error::input(format!("there cannot be {axes} axes")).at_key(&["axes"]).help("write 1, 2 or 3"));
    }

    if lattice.is_hex() {
        check_hexagons(tables)?;
    }
    let mut listing = Listing::default();
    listing.tileset.lattice = lattice;
    for table in tables {
        listing.add(table, axes)?;
    }
    let Listing { mut tileset, weights, sockets, families } = listing;
    large::open_joints(&mut tileset);
    decorate::check_glyphs(&tileset)?;
    if tileset.has_models() {
        tileset.native = Native::Voxels(Arc::default());
    } else if tileset.tiles.iter().any(|tile| !matches!(tile.art, Art::None)) {
        tileset.native = Native::Picture;
    }

    let mut pairs = listed_pairs(tables, &tileset, &families, axes)?;
    pairs.extend(seams::pairs(source, tables, &tileset, axes)?);
    pairs.retain(|&(a, way, b)| !tileset.joins(a, way) && !tileset.joins(b, way.opposite()));
    pairs.extend(large::joints(&tileset));
    let all_pairs = pairs
        .iter()
        .map(|&(a, way, b)| (a.into(), way, b.into()))
        .chain(socket_pairs(&sockets, lattice.directions(axes)));
    let rules = Arc::new(Rules::from_pairs_on(lattice, axes, &weights, all_pairs)?);
    let default_size = [[64, 1, 1], [24, 24, 1], [12, 12, 8]][axes - 1];
    Ok(Model { tileset, rules, stated: StatedRules::Listed { pairs, sockets }, learned: None, default_size })
}

/// Refuses what only a square tile can have.
fn check_hexagons(tables: &[Table]) -> Result<()> {
    for Table { name, spec, art } in tables {
        if spec.size.is_some() {
            let error = Error::input("a hexagon covers one cell").at_key(&["tiles", name, "size"]);
            return Err(error.help("write its parts as tiles, joined by sockets of their own"));
        } else if matches!(art, Art::Voxels(_)) {
            return Err(Error::input("a hexagon's art is flat").at_key(&["tiles", name, "art"]).help("give it a .png"));
        }
    }
    if !tables.iter().any(|table| table.spec.states_neighbours()) {
        let error = Error::input("hexagons cannot take their rules from their art").at_key(&["grid"]);
        return Err(error.help("give the tiles `sockets` or `neighbours`"));
    }
    Ok(())
}

/// The tiles so far, and what is known of each.
#[derive(Default)]
struct Listing {
    tileset: Tileset,
    weights: Vec<f64>,
    sockets: Vec<Vec<Socket>>,
    families: Vec<Family>,
}

impl Listing {
    /// Adds a tile for each cell of each of a table's variants.
    fn add(&mut self, table: &Table, axes: usize) -> Result<()> {
        let Table { name, spec, .. } = table;
        let transforms = Transforms(self.tileset.lattice);
        let (variants, family) = variants(table, transforms, axes)?;
        let first = self.tileset.tiles.len();
        let cells = variants[0].cells.tiles.len();
        let id_of = |variant: usize, cell: usize| (first + variant * cells + cell) as TileId;
        let mirrors = transforms.mirrors().map(|by| mirror_images(&variants, &family, transforms, by));
        let layouts: [Map; MAX_TRANSFORMS] = std::array::from_fn(|k| transform::map(&variants[0].cells, k as u8));
        for (index, variant) in variants.iter().enumerate() {
            let suffix = if variants.len() == 1 { String::new() } else { format!(" {}", variant.transform) };
            let flipped = transforms.mirrors().map(|by| transform::map(&large::numbered(variant.cells.size), by));
            for (cell, offset) in variant.cells.positions().enumerate() {
                let number = variant.cells.tiles[cell];
                let stem = if cells == 1 { name.clone() } else { format!("{name}.{number}") };
                let id = self.add_name(&format!("{stem}{suffix}")).map_err(|error| error.at_key(&["tiles", name]))?;
                let colour = self.tileset[id_of(index, 0)].colour;
                let tile = &mut self.tileset[id];
                tile.groups.push(name.clone());
                tile.variant_of = Some(name.clone());
                tile.transform = variant.transform;
                tile.mirrors = [0, 1].map(|axis| id_of(mirrors[axis][index], flipped[axis].tiles[cell].into()));
                let mut sockets = variant.sockets[cell].clone();
                if cells == 1 {
                    tile.set_art(variant.art.clone());
                } else {
                    let part = Part { whole: format!("{name}{suffix}"), size: variant.cells.size, offset };
                    if variants.len() > 1 {
                        tile.groups.extend([part.whole.clone(), stem]);
                    }
                    tile.colour = colour;
                    tile.set_art(large::art_of(&variant.art, &part));
                    large::close_joints(&mut sockets, &part);
                    tile.part = Some(part);
                }
                self.sockets.push(sockets);
                self.weights.push(spec.weight.map_or(1.0, |weight| weight.get()) / (variants.len() * cells) as f64);
                self.families.push(std::array::from_fn(|k| {
                    Some(id_of(family[k]?.into(), layouts[k].tiles.iter().position(|&other| other == number)?))
                }));
            }
        }
        let ids: Vec<TileId> = (id_of(0, 0)..id_of(variants.len(), 0)).collect();
        decorate::dress(&mut self.tileset, &ids, name, spec)
    }

    fn add_name(&mut self, name: &str) -> Result<TileId> {
        if self.tileset.id(name).is_some() {
            let help = "rename one: the variants of a tile that turns are called NAME 0, NAME 1 and so on, \
                        and the parts of one with a `size` NAME.0, NAME.1";
            return Err(Error::input(format!("two tiles are called `{name}`")).help(help));
        }
        self.tileset.intern(name)
    }
}

/// The tile's distinct variants, and which of them each transform gives.
fn variants(Table { name, spec, art }: &Table, transforms: Transforms, axes: usize) -> Result<(Vec<Variant>, Family)> {
    let at_key = |key: &'static str| move |error: Error| error.at_key(&["tiles", name, key]);
    let cells = large::numbered(large::size(spec, axes).map_err(at_key("size"))?);
    large::check_art(art, cells.size).map_err(at_key("art"))?;
    let sockets: Result<_> =
        cells.positions().map(|offset| sockets(spec, transforms.0, axes, cells.size, offset)).collect();
    let sockets = sockets.map_err(at_key("sockets"))?;
    let upright =
        Variant { transform: 0, cells, sockets, opens: decorate::opens(name, spec, transforms, 0)?, art: art.clone() };
    let has_sides = spec.lists().any(|(side, _)| !matches!(side, Side::Up | Side::Down));
    let (mut variants, mut family) = (Vec::<Variant>::new(), [None; MAX_TRANSFORMS]);
    let is_wanted = |&k: &u8| {
        (spec.rotate == Some(true) || k % transforms.turns() == 0)
            && (spec.reflect == Some(true) || !transforms.is_mirrored(k))
    };
    for k in transforms.all().filter(is_wanted) {
        let variant = upright.transformed(transforms, k);
        let alike = |known: &Variant| {
            !has_sides
                && known.has_sides_of(&variant, transforms)
                && known.sockets == variant.sockets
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

/// The sockets of the cell at `offset` in a tile of this size.
fn sockets(
    spec: &TileSpec,
    lattice: Lattice,
    axes: usize,
    size: [usize; 3],
    offset: [usize; 3],
) -> Result<Vec<Socket>> {
    let (sides, order) = (lattice.directions(axes.max(2)).len(), lattice.clockwise());
    if ![0, 1, sides].contains(&spec.sockets.len()) {
        let order = order[..sides].iter().map(|&side| lattice.name(side)).collect::<Vec<_>>().join(", ");
        let error = Error::input(format!("{} sockets are given for {sides} sides", spec.sockets.len()));
        return Err(error.help(format!("give one for all sides, or one each for {order}")));
    }
    let written = |way: &Direction| order.iter().position(|side| side == way).unwrap_or(0) % spec.sockets.len();
    let ways = &Direction::ALL[..if spec.sockets.is_empty() { 0 } else { sides }];
    let socket = |way: &Direction| match lattice {
        Lattice::Square => large::socket(&spec.sockets[written(way)], *way, size, offset),
        Lattice::Hex(_) => Socket::parse(&spec.sockets[written(way)], false),
    };
    ways.iter().map(socket).collect()
}

fn socket_pairs(
    sockets: &[Vec<Socket>],
    ways: &'static [Direction],
) -> impl Iterator<Item = (usize, Direction, usize)> {
    ways.iter().step_by(2).flat_map(move |&way| {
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
fn listed_pairs(tables: &[Table], tileset: &Tileset, families: &[Family], axes: usize) -> Result<FxHashSet<Pair>> {
    let mut pairs = FxHashSet::default();
    let (lattice, transforms) = (tileset.lattice, Transforms(tileset.lattice));
    let specs: FxHashMap<&str, &TileSpec> = tables.iter().map(|table| (table.name.as_str(), &table.spec)).collect();
    for (tile, family) in tileset.tiles.iter().zip(families).filter(|(tile, _)| tile.transform == 0) {
        let name = tile.family();
        let spec = specs[name];
        let select = |key: &str, names: &[String]| {
            tileset.select_all(names).map_err(|error| error.at_key(&["tiles", name, key]))
        };
        let anywhere = select("neighbours", &spec.neighbours)?;
        let mut lists: Vec<_> = Direction::ALL.into_iter().map(|way| (way, anywhere.clone())).collect();
        for (side, names) in spec.lists() {
            let way = side.on(lattice).map_err(|error| error.at_key(&["tiles", name, side.name()]))?;
            lists.push((way, select(side.name(), names)?));
        }
        for (way, list) in lists {
            for b in list {
                for (k, a) in (0..).zip(family).filter_map(|(k, a)| Some((k, (*a)?))) {
                    let b =
                        families[usize::from(b)][usize::from(transforms.compose(tileset[b].transform, k))].unwrap_or(b);
                    let way = transforms.direction(way, k);
                    if lattice.axis_of(way) < axes {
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
