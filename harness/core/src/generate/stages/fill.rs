//! Making a map in stages: a layout, then room after room, each given its border and doors.
//!
//! A room that cannot be filled gets new doors, and the rooms around it are filled again. A layout
//! on which that does not help is dropped for another.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::{Direction, Grid, Outcome, Random, Recover, Status, TileId, TileMask};

use super::rooms::{Door, Plot, Rooms, STEPS};
use super::{Kind, Staged, kind};
use crate::base::Cancel;
use crate::generate::patch::{Patch, Patcher};
use crate::generate::{Generator, Worker, add_effort};
use crate::tiles::{Level, Room};

const MAX_LAYOUTS: usize = 16;
/// How often one room may fail before its layout is dropped.
const MAX_FAILURES: u8 = 24;
/// The random stream for doors and for the seeds of the parts.
const STREAM: u64 = 1 << 34;

/// What is asked of a tile in a room's ring.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RingTile {
    Border,
    /// A door through the border.
    Door(Direction),
    /// A way into a room that is joined to this one.
    Passage(Direction),
    /// It lies in this direction from this tile of a joined room.
    Beside(TileId, Direction),
}

/// Makes maps in stages on one thread.
pub struct Builder {
    staged: Staged,
    layout: Worker,
    rooms: Rooms,
    /// By kind, for the rooms that are solved whole.
    patchers: Vec<Patcher>,
    /// By kind and size, for the rooms that have stages of their own.
    nested: FxHashMap<(usize, usize), Builder>,
    /// By kind.
    masks: FxHashMap<(usize, RingTile), Arc<TileMask>>,
    /// The tiles so far, each numbered as in its own room's source.
    own_tiles: Vec<TileId>,
    /// The rooms to fill, the next one last.
    waiting: Vec<usize>,
    is_filled: Vec<bool>,
    failures: Vec<u8>,
    doors: Vec<Door>,
}

impl Builder {
    pub fn new(staged: Staged) -> Self {
        let plans = |kind: &Kind| kind.generators.iter().filter_map(Generator::plan).cloned().collect();
        Self {
            layout: staged.layout.worker(),
            patchers: staged.stages.kinds.iter().map(plans).map(Patcher::with_plans).collect(),
            staged,
            rooms: Rooms::default(),
            nested: FxHashMap::default(),
            masks: FxHashMap::default(),
            own_tiles: Vec::new(),
            waiting: Vec::new(),
            is_filled: Vec::new(),
            failures: Vec::new(),
            doors: Vec::new(),
        }
    }

    /// Makes a map that has these `exits` in its edge.
    pub fn make(&mut self, seed: u64, exits: &[Door], level: &mut Level, cancel: &Cancel) -> Option<Outcome> {
        let (mut random, mut outcome) = (Random::new(seed, STREAM), Outcome::default());
        for _ in 0..MAX_LAYOUTS {
            let laid = self.layout.run_until(random.bits(), cancel)?;
            add_effort(&mut outcome, &laid);
            if laid.status == Status::GaveUp {
                continue;
            } else if laid.status != Status::Solved {
                return Some(Outcome { status: laid.status, ..outcome });
            } else if self.fill_all(exits, level, &mut random, &mut outcome, cancel)? {
                return Some(outcome);
            } else if !self.recovers() {
                return Some(Outcome { status: Status::Contradiction, ..outcome });
            }
        }
        Some(Outcome { status: Status::GaveUp, ..outcome })
    }

    fn recovers(&self) -> bool {
        self.staged.layout.source().options.solving.recover != Some(Recover::None)
    }

    /// Fills the rooms of the last layout, and says whether all could be.
    fn fill_all(
        &mut self,
        exits: &[Door],
        level: &mut Level,
        random: &mut Random,
        outcome: &mut Outcome,
        cancel: &Cancel,
    ) -> Option<bool> {
        let (Staged { stages, layout: generator }, coarse) = (&self.staged, self.layout.level());
        self.rooms.lay_out(stages, generator.grid(), &coarse.map, generator.tileset(), random);
        let is_open = |&([x, y], way): &Door| {
            generator.tileset()[coarse.map.at([x / stages.scale[0], y / stages.scale[1], 0])].is_open(way)
        };
        if !exits.iter().all(is_open) {
            outcome.contradictions += 1;
            return Some(false);
        }
        let (count, layout) = (self.rooms.plots.len(), level.layout.get_or_insert_default());
        layout.coarse.clone_from(coarse);
        layout.rooms.clear();
        layout.rooms.extend((0..count).map(|room| self.rooms.bounds(room)).map(|(corner, size)| Room {
            corner,
            size,
            layout: None,
        }));
        level.map.size = [coarse.map.size[0] * stages.scale[0], coarse.map.size[1] * stages.scale[1], 1];
        level.map.tiles.resize(level.map.size.iter().product(), 0);
        self.own_tiles.resize(level.map.tiles.len(), 0);
        refill(&mut self.waiting, (0..count).rev());
        refill(&mut self.is_filled, (0..count).map(|_| false));
        refill(&mut self.failures, (0..count).map(|_| 0));

        while let Some(room) = self.waiting.pop() {
            let filled = self.fill(room, random.bits(), exits, level, cancel)?;
            add_effort(outcome, &filled);
            if filled.status == Status::Solved {
                self.is_filled[room] = true;
                continue;
            }
            self.failures[room] += 1;
            if self.failures[room] == MAX_FAILURES || !self.recovers() {
                return Some(false);
            }
            self.rooms.move_doors(room, random);
            for place in self.rooms.ring(room) {
                let around = STEPS.iter().filter_map(|&step| self.rooms.at(place, step));
                self.waiting.extend(around.filter(|&other| std::mem::take(&mut self.is_filled[other])));
            }
            self.waiting.push(room);
        }
        Some(true)
    }

    /// Solves one room and, if it can be, writes it into the level.
    fn fill(&mut self, room: usize, seed: u64, exits: &[Door], level: &mut Level, cancel: &Cancel) -> Option<Outcome> {
        let (stages, Plot { kind: kind_index, cells, .. }) = (self.staged.stages.clone(), self.rooms.plots[room]);
        let (kind, (corner, size)) = (&stages.kinds[kind_index], self.rooms.bounds(room));
        let exits = exits.iter().copied().filter(|exit| self.rooms.at(exit.0, [0, 0]) == Some(room));
        refill(&mut self.doors, self.rooms.doors(room).chain(exits));
        let grid = Grid::flat(level.map.size[0], level.map.size[1]).expect("it is the generator's size");
        let patch = Patch::new(grid, [corner[0], corner[1], 0], [size[0], size[1], 1]);
        let Some(generator) = kind.generators.get(kind.size_index(cells)) else {
            write(patch.sites().map(|site| (site, 0)), kind, &mut self.own_tiles, level);
            return Some(Outcome::default());
        };
        if let Some(staged) = Staged::of(generator) {
            let key = (kind_index, kind.size_index(cells));
            let builder = self.nested.entry(key).or_insert_with(|| Builder::new(staged.clone()));
            self.doors.iter_mut().for_each(|(at, _)| *at = [at[0] - corner[0], at[1] - corner[1]]);
            let mut inner = Level::default();
            let outcome = builder.make(seed, &self.doors, &mut inner, cancel)?;
            level.layout.get_or_insert_default().rooms[room].layout = inner.layout;
            if outcome.status == Status::Solved {
                write(patch.sites().zip(inner.map.tiles), kind, &mut self.own_tiles, level);
            }
            return Some(outcome);
        }
        self.patchers[kind_index].open(patch).expect("each size of room has a plan");
        self.limit_ring(room, kind, level.map.size[0]);
        let patcher = &mut self.patchers[kind_index];
        let outcome = patcher.solve(seed, cancel)?;
        if outcome.status == Status::Solved {
            write(patcher.tiles(), kind, &mut self.own_tiles, level);
        }
        Some(outcome)
    }

    /// Limits the room's ring to what its doors, its border and the filled rooms joined to it allow.
    fn limit_ring(&mut self, room: usize, kind: &Kind, map_width: usize) {
        let (rooms, kind_index, (corner, size)) = (&self.rooms, self.rooms.plots[room].kind, self.rooms.bounds(room));
        for place in rooms.ring(room) {
            let joined =
                |offset| rooms.at(place, offset).filter(|&other| kind.joins && rooms.plots[other].kind == kind_index);
            let mut ask = |ring_tile: RingTile| {
                let mask = self.masks.entry((kind_index, ring_tile)).or_insert_with(|| Arc::new(mask(kind, ring_tile)));
                let inner = (place[1] - corner[1]) * size[0] + place[0] - corner[0];
                self.patchers[kind_index].limit(inner, mask.clone());
            };
            match self.doors.iter().find(|door| door.0 == place) {
                Some(&(_, way)) if joined(STEPS[way.index()]).is_some() => ask(RingTile::Passage(way)),
                Some(&(_, way)) => ask(RingTile::Door(way)),
                None if kind.border.is_empty() => {}
                None if (0..9).all(|around| joined([around % 3 - 1, around / 3 - 1]).is_some()) => {}
                None => ask(RingTile::Border),
            }
            for (way, step) in Direction::ALL.into_iter().zip(STEPS) {
                if joined(step).is_some_and(|other| self.is_filled[other]) {
                    let site =
                        (place[1] * map_width + place[0]).wrapping_add_signed(step[1] * map_width as isize + step[0]);
                    ask(RingTile::Beside(self.own_tiles[site], way.opposite()));
                }
            }
        }
    }
}

/// Puts a room's tiles, numbered as in its own source, at their sites.
fn write(tiles: impl Iterator<Item = (usize, TileId)>, kind: &Kind, own_tiles: &mut [TileId], level: &mut Level) {
    tiles.for_each(|(site, tile)| {
        own_tiles[site] = tile;
        level.map.tiles[site] = kind.finished[usize::from(tile)];
    });
}

fn mask(kind: &Kind, ring_tile: RingTile) -> TileMask {
    let rules = &kind.generators[0].model().rules;
    match ring_tile {
        RingTile::Border => rules.mask(kind.border.iter().copied()),
        RingTile::Door(way) => rules.mask(kind.doors[way.index()].iter().copied()),
        RingTile::Passage(way) => {
            rules.mask(kind.tileset.iter().filter(|(_, tile)| tile.is_open(way)).map(|(id, _)| id))
        }
        RingTile::Beside(tile, way) => rules.mask(kind::beside(rules, tile, way)),
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
