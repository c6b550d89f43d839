//! Making a map in stages: a layout, then room after room, each given its border and doors.
//!
//! A room that cannot be filled gets new doors, and the rooms around it are filled again. A layout
//! on which that does not help is dropped for another.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::{Direction, Outcome, Random, Recover, Solver, Status, TileId, TileMask};

use super::rooms::{Door, Plot, Rooms, STEPS};
use super::{Kind, Staged, kind};
use crate::method::{Maker, add_effort, run};
use crate::{Cancel, Generator, Layout, Level, Room, Worker};

const MOST_LAYOUTS: usize = 16;
/// How often one room may fail before its layout is dropped.
const MOST_FAILURES: u8 = 24;
/// The random stream for doors and for the seeds of the parts.
const STREAM: u64 = 1 << 34;

/// What is asked of a tile in a room's ring.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Demand {
    Border,
    /// A door through the border.
    Door(Direction),
    /// A way into a room that is joined to this one.
    Passage(Direction),
    /// It lies in this direction from this tile of a joined room.
    Beside(TileId, Direction),
}

/// What fills rooms of one kind and size.
enum Filler {
    Solver(Box<Solver>),
    Stages(Box<Builder>, Level),
}

/// Makes maps in stages on one thread.
pub struct Builder {
    staged: Staged,
    layout: Worker,
    rooms: Rooms,
    /// By kind and size.
    fillers: FxHashMap<(usize, usize), Filler>,
    /// By kind.
    masks: FxHashMap<(usize, Demand), Arc<TileMask>>,
    /// The tiles so far, each numbered as in its own room's source.
    own_tiles: Vec<TileId>,
    /// The rooms to fill, the next one last.
    waiting: Vec<usize>,
    is_filled: Vec<bool>,
    failures: Vec<u8>,
    doors: Vec<Door>,
    given: Vec<(usize, Arc<TileMask>)>,
}

impl Maker for Builder {
    fn make(&mut self, seed: u64, level: &mut Level, cancel: &Cancel) -> Option<Outcome> {
        self.make_with(seed, &[], level, cancel)
    }
}

impl Builder {
    pub fn new(staged: Staged) -> Self {
        Self {
            layout: staged.layout.worker(),
            staged,
            rooms: Rooms::default(),
            fillers: FxHashMap::default(),
            masks: FxHashMap::default(),
            own_tiles: Vec::new(),
            waiting: Vec::new(),
            is_filled: Vec::new(),
            failures: Vec::new(),
            doors: Vec::new(),
            given: Vec::new(),
        }
    }

    /// Makes a map that has these `exits` in its edge.
    fn make_with(&mut self, seed: u64, exits: &[Door], level: &mut Level, cancel: &Cancel) -> Option<Outcome> {
        let (mut random, mut outcome) = (Random::new(seed, STREAM), Outcome::default());
        for _ in 0..MOST_LAYOUTS {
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
            if self.failures[room] == MOST_FAILURES || !self.recovers() {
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
        let Some(generator) = kind.generators.get(kind.size_index(cells)) else {
            self.write(room, level, |_| 0);
            return Some(Outcome::default());
        };
        // Taken out while it works, and so free of the rest.
        let key = (kind_index, kind.size_index(cells));
        let mut filler = self.fillers.remove(&key).unwrap_or_else(|| Filler::new(generator));
        let (outcome, map) = match &mut filler {
            Filler::Solver(solver) => {
                self.demand_ring(room, kind, level.map.size[0]);
                solver.start_given(seed, self.given.drain(..));
                (run(solver, cancel)?, solver.map())
            }
            Filler::Stages(builder, inner) => {
                self.doors.iter_mut().for_each(|(at, _)| *at = [at[0] - corner[0], at[1] - corner[1]]);
                let outcome = builder.make_with(seed, &self.doors, inner, cancel)?;
                rooms_of(&mut level.layout)[room].layout = inner.layout.take();
                (outcome, &inner.map)
            }
        };
        if outcome.status == Status::Solved {
            self.write(room, level, |[x, y]| map.tiles[y * size[0] + x]);
        }
        self.fillers.insert(key, filler);
        Some(outcome)
    }

    /// Lists in `given` what the room's doors, its border and the filled rooms joined to it ask of its ring.
    fn demand_ring(&mut self, room: usize, kind: &Kind, map_width: usize) {
        let (rooms, kind_index, (corner, size)) = (&self.rooms, self.rooms.plots[room].kind, self.rooms.bounds(room));
        for place in rooms.ring(room) {
            let joined =
                |offset| rooms.at(place, offset).filter(|&other| kind.joins && rooms.plots[other].kind == kind_index);
            let mut ask = |demand: Demand| {
                let mask = self.masks.entry((kind_index, demand)).or_insert_with(|| Arc::new(mask(kind, demand)));
                self.given.push(((place[1] - corner[1]) * size[0] + place[0] - corner[0], mask.clone()));
            };
            match self.doors.iter().find(|door| door.0 == place) {
                Some(&(_, way)) if joined(STEPS[way.index()]).is_some() => ask(Demand::Passage(way)),
                Some(&(_, way)) => ask(Demand::Door(way)),
                None if kind.border.is_empty() => {}
                None if (0..9).all(|around| joined([around % 3 - 1, around / 3 - 1]).is_some()) => {}
                None => ask(Demand::Border),
            }
            for (way, step) in Direction::ALL.into_iter().zip(STEPS) {
                if joined(step).is_some_and(|other| self.is_filled[other]) {
                    let site =
                        (place[1] * map_width + place[0]).wrapping_add_signed(step[1] * map_width as isize + step[0]);
                    ask(Demand::Beside(self.own_tiles[site], way.opposite()));
                }
            }
        }
    }

    fn write(&mut self, room: usize, level: &mut Level, tile_at: impl Fn([usize; 2]) -> TileId) {
        let ([left, top], [width, height]) = self.rooms.bounds(room);
        let finished = &self.staged.stages.kinds[self.rooms.plots[room].kind].finished;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (site, tile) = ((top + y) * level.map.size[0] + left + x, tile_at([x, y]));
            (self.own_tiles[site], level.map.tiles[site]) = (tile, finished[usize::from(tile)]);
        }
    }
}

impl Filler {
    fn new(generator: &Generator) -> Self {
        match (generator.plan(), Staged::of(generator)) {
            (Some(plan), _) => Self::Solver(Box::new(Solver::new(plan.clone()))),
            (_, Some(staged)) => Self::Stages(Box::new(Builder::new(staged.clone())), Level::default()),
            _ => unreachable!("a room's recipe has no origin"),
        }
    }
}

fn mask(kind: &Kind, demand: Demand) -> TileMask {
    let rules = &kind.generators[0].model().rules;
    match demand {
        Demand::Border => rules.mask(kind.border.iter().copied()),
        Demand::Door(way) => rules.mask(kind.doors[way.index()].iter().copied()),
        Demand::Passage(way) => rules.mask(kind.tileset.iter().filter(|(_, tile)| tile.is_open(way)).map(|(id, _)| id)),
        Demand::Beside(tile, way) => rules.mask(kind::beside(rules, tile, way)),
    }
}

fn rooms_of(layout: &mut Option<Box<Layout>>) -> &mut [Room] {
    &mut layout.get_or_insert_default().rooms
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
