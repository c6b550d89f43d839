//! A kind of room: what fills it, what borders it and what serves as its doors.

use std::sync::Arc;

use wavemill_engine::{Direction, Grid, Rules, Solver, Status, TileId};

use crate::base::{Error, Result};
use crate::generate::{Generator, stages};
use crate::recipe::{RoomSpec, Source};
use crate::tiles::tileset::ALL_SIDES;
use crate::tiles::{Tile, Tileset};

/// The most coarse cells along a side of one room.
const MAX_MERGED: usize = 4;

/// A kind of room. Its tiles are numbered as in its own source.
pub struct Kind {
    /// Its table's name, or else its layout tile's.
    pub name: String,
    pub tileset: Tileset,
    /// A generator for each size of room. None for a layout tile with no table, which fills its cell itself.
    pub generators: Vec<Generator>,
    pub merge: usize,
    pub joins: bool,
    /// What may stand in its outermost ring. Empty if anything may.
    pub border: Vec<TileId>,
    /// What may be a door, by the direction in which it leads out.
    pub doors: [Vec<TileId>; 4],
    /// The number in the finished map of each of its tiles.
    pub finished: Vec<TileId>,
}

impl Kind {
    /// Where the generator for rooms of this many coarse cells is.
    pub fn size_index(&self, [across, down]: [usize; 2]) -> usize {
        (down - 1) * self.merge + across - 1
    }

    fn plain(layout: &Tileset, tile: TileId) -> Result<Self> {
        let mut tileset = Tileset::new(layout.native.clone());
        let id = tileset.intern(&layout[tile].name)?;
        tileset[id] = Tile { opens: ALL_SIDES, ..layout[tile].clone() };
        Self::new(&layout[tile].name, tileset, Vec::new(), &RoomSpec::default())
    }

    fn new(name: &str, tileset: Tileset, generators: Vec<Generator>, spec: &RoomSpec) -> Result<Self> {
        let select = |key: &str, names| tileset.select_all(names).map_err(|error| error.at_key(&["rooms", name, key]));
        let (border, named) = (select("border", &spec.border)?, select("door", &spec.door)?);
        let doors = [0, 1, 2, 3].map(|way| {
            let open = tileset.iter().filter(|(_, tile)| tile.is_open(Direction::ALL[way]));
            open.map(|(id, _)| id).filter(|id| named.is_empty() || named.contains(id)).collect()
        });
        let is_staged = generators.iter().any(|generator| generator.plan().is_none());
        let (merge, joins) = (spec.merge.unwrap_or(1), !is_staged && spec.join.unwrap_or(border.is_empty()));
        Ok(Self { name: name.to_owned(), tileset, generators, merge, joins, border, doors, finished: Vec::new() })
    }

    fn read(whole: &Source, name: &str, spec: &RoomSpec, scale: [usize; 2], has_doors: bool) -> Result<Self> {
        let refuse = |key: &str, message: &str, help: &str| {
            Err(Error::input(message).at_key(&["rooms", name, key][..if key.is_empty() { 2 } else { 3 }]).help(help))
        };
        let Some(path) = &spec.source else {
            return refuse(
                "",
                &format!("room `{name}` has no `source`"),
                "name the recipe, sample or dataset that fills it",
            );
        };
        let merge = spec.merge.unwrap_or(1);
        if !(1..=MAX_MERGED).contains(&merge) {
            return refuse("merge", &format!("`merge` cannot be {merge}"), &format!("choose from 1 to {MAX_MERGED}"));
        }
        let (source, definition) =
            stages::open_part(whole, path, has_doors).map_err(|error| error.at_key(&["rooms", name, "source"]))?;
        if let Some(inner) = &definition.stages {
            if !spec.border.is_empty() || !spec.door.is_empty() || spec.join.is_some() {
                let message = format!("room `{name}` has stages, so its own rooms give it its border and doors");
                return refuse("", &message, "leave out `border`, `door` and `join`");
            } else if (0..2).any(|axis| !scale[axis].is_multiple_of(inner.scale[axis])) {
                let message = format!("room `{name}` is not a whole number of its own coarse cells");
                return refuse("source", &message, "make this recipe's `scale` a multiple of the room's");
            }
        }
        let generator = |index: usize| {
            let grid = Grid::flat((index % merge + 1) * scale[0], (index / merge + 1) * scale[1])?;
            stages::generator(&source, &definition, grid)
        };
        let generators = (0..merge * merge).map(generator).collect::<Result<Vec<_>>>()?;
        Self::new(name, generators[0].tileset().clone(), generators, spec)
    }

    /// Refuses a kind that can have no door on a side where the layout may put one, or no border.
    fn check(&self, open_sides: &[Direction]) -> Result<()> {
        let name = &self.name;
        if let Some(way) = open_sides.iter().find(|way| self.doors[way.index()].is_empty()) {
            let message =
                format!("room `{name}` may need a door to the {}, and no door tile can be walked that way", way.name());
            let help = "list its doors under `walkable` in its own recipe, and see to their `opens`";
            return Err(Error::input(message).at_key(&["rooms", name]).help(help));
        }
        let Some(plan) = self.generators.last().and_then(Generator::plan) else { return Ok(()) };
        let (grid, rules, mut solver) = (plan.problem().grid, &plan.problem().rules, Solver::new(plan.clone()));
        let border = Arc::new(rules.mask(self.border.iter().copied()));
        let mut is_possible = |door: Option<(usize, Direction)>| {
            let on_edge = |&site: &usize| grid.directions().iter().any(|&way| grid.neighbour(site, way).is_none());
            let ring = (0..grid.sites()).filter(on_edge).filter(|_| !self.border.is_empty());
            let ring = ring.filter(|&site| door.is_none_or(|door| door.0 != site)).map(|site| (site, border.clone()));
            let door = door.map(|(site, way)| (site, Arc::new(rules.mask(self.doors[way.index()].iter().copied()))));
            solver.start_given(0, ring.chain(door));
            solver.advance(0).is_none_or(|outcome| outcome.status != Status::Impossible)
        };
        let mut doors = (open_sides.iter())
            .flat_map(|&way| (0..grid.sites()).map(move |site| (site, way)))
            .filter(|&(site, way)| grid.neighbour(site, way).is_none());
        if (open_sides.is_empty() && is_possible(None)) || doors.any(|door| is_possible(Some(door))) {
            return Ok(());
        }
        let [width, height, _] = grid.size();
        let message = format!("the rules of room `{name}` allow no {width}x{height} room with this border and door");
        let help = "see that the border's tiles can form a ring with a door in it, that none has weight 0, \
                    and that the room's own recipe sets no `border`";
        Err(Error::input(message).at_key(&["rooms", name]).help(help))
    }
}

/// The kinds of room, and which of them each layout tile calls for.
pub fn read_all(source: &Source, layout: &Tileset, scale: [usize; 2]) -> Result<(Vec<Kind>, Vec<usize>)> {
    let (mut kinds, mut kind_of) = (Vec::<Kind>::new(), vec![None::<usize>; layout.tiles.len()]);
    for (name, spec) in &source.recipe.structure.rooms {
        let tiles = layout.select(name).map_err(|error| error.at_key(&["rooms", name]))?;
        for &tile in &tiles {
            if let Some(other) = kind_of[usize::from(tile)].replace(kinds.len()) {
                let message =
                    format!("`{}` and `{name}` both fill the layout's `{}`", kinds[other].name, layout[tile].name);
                return Err(Error::input(message).at_key(&["rooms", name]).help("give each layout tile one table"));
            }
        }
        let is_open = |way: &Direction| tiles.iter().any(|&tile| layout[tile].is_open(*way));
        let open_sides: Vec<Direction> = Direction::within(2).iter().copied().filter(is_open).collect();
        let kind = Kind::read(source, name, spec, scale, !open_sides.is_empty())?;
        kind.check(&open_sides)?;
        kinds.push(kind);
    }
    let kind_of = (0..).zip(kind_of).map(|(tile, kind)| match kind {
        Some(kind) => Ok(kind),
        None => Kind::plain(layout, tile).map(|kind| kinds.push(kind)).map(|()| kinds.len() - 1),
    });
    let kind_of = kind_of.collect::<Result<_>>()?;
    Ok((kinds, kind_of))
}

/// The tiles that the rules let stand in a direction from `tile`. Under the overlapping model, those
/// that do so in some pattern.
pub fn beside(rules: &Rules, tile: TileId, way: Direction) -> impl Iterator<Item = TileId> {
    let holders = (0..rules.values()).filter(move |&value| rules.tiles_of(value)[0] == tile);
    holders.flat_map(move |value| rules.neighbours(value, way)).map(|value| rules.tiles_of(value)[0])
}
