//! From a coarse map to rectangular rooms, and the doorways between them.

use wavemill_engine::{Direction, Grid, Map, Random};

use super::Stages;
use crate::tiles::Tileset;

/// A room, in coarse cells.
#[derive(Clone, Copy)]
pub struct Plot {
    pub kind: usize,
    pub corner: [usize; 2],
    pub cells: [usize; 2],
}

/// A tile of a room's edge, and the direction in which it leads out.
pub type Door = ([usize; 2], Direction);

/// A way between two rooms: the edges of coarse cells that it may cross, and where it does.
struct Doorway {
    rooms: [usize; 2],
    edges: std::ops::Range<usize>,
    /// On the side of the first room.
    door: Door,
}

#[derive(Default)]
pub struct Rooms {
    pub plots: Vec<Plot>,
    scale: [usize; 2],
    width: usize,
    /// The room that each coarse cell belongs to.
    room_of: Vec<usize>,
    /// The open edges between rooms, sorted: the two rooms, the first one's cell and the way out of it.
    edges: Vec<([usize; 2], [usize; 2], Direction)>,
    doorways: Vec<Doorway>,
    /// Each room with each of its doorways, sorted.
    doorways_of: Vec<(usize, usize)>,
}

impl Rooms {
    /// Merges cells of one kind into rooms, and gives a doorway to each two rooms between which a
    /// walk on the coarse map can pass.
    pub fn lay_out(&mut self, stages: &Stages, grid: &Grid, coarse: &Map, tileset: &Tileset, random: &mut Random) {
        (self.scale, self.width) = (stages.scale, coarse.size[0]);
        self.merge(stages, coarse);
        self.edges.clear();
        for (cell, way) in (0..grid.sites()).flat_map(|cell| [(cell, Direction::East), (cell, Direction::South)]) {
            let Some(next) = grid.neighbour(cell, way) else { continue };
            let rooms = [self.room_of[cell], self.room_of[next]];
            let is_open = |cell: usize, way| tileset[coarse.tiles[cell]].is_open(way);
            if rooms[0] != rooms[1] && is_open(cell, way) && is_open(next, way.opposite()) {
                self.edges.push((rooms, [cell % self.width, cell / self.width], way));
            }
        }
        self.edges.sort_unstable();
        self.doorways.clear();
        self.doorways_of.clear();
        for shared in self.edges.chunk_by(|a, b| a.0 == b.0) {
            let (first, rooms) = (self.doorways.last().map_or(0, |last| last.edges.end), shared[0].0);
            self.doorways_of.extend(rooms.map(|room| (room, self.doorways.len())));
            self.doorways.push(Doorway { rooms, edges: first..first + shared.len(), door: ([0; 2], Direction::East) });
        }
        self.doorways_of.sort_unstable();
        (0..self.doorways.len()).for_each(|doorway| self.place_door(doorway, random));
    }

    fn merge(&mut self, stages: &Stages, coarse: &Map) {
        const FREE: usize = usize::MAX;
        let [width, height, _] = coarse.size;
        self.plots.clear();
        self.room_of.clear();
        self.room_of.resize(width * height, FREE);
        for [x, y, _] in coarse.positions() {
            let kind_at = |x: usize, y: usize| stages.kind_of[usize::from(coarse.at([x, y, 0]))];
            let (kind, room_of) = (kind_at(x, y), &mut self.room_of);
            let fits = |x: usize, y: usize| room_of[y * width + x] == FREE && kind_at(x, y) == kind;
            let most = stages.kinds[kind].merge;
            let across = (x..width).take(most).take_while(|&x| fits(x, y)).count();
            let down = (y..height).take(most).take_while(|&y| (x..x + across).all(|x| fits(x, y))).count();
            if across > 0 {
                (y..y + down).for_each(|y| room_of[y * width + x..][..across].fill(self.plots.len()));
                self.plots.push(Plot { kind, corner: [x, y], cells: [across, down] });
            }
        }
    }

    /// Puts a doorway on one of its edges, anywhere but in a cell's corner.
    fn place_door(&mut self, doorway: usize, random: &mut Random) {
        let Doorway { edges, door, .. } = &mut self.doorways[doorway];
        let (_, cell, way) = self.edges[edges.start + random.below(edges.len())];
        let within = |axis: usize, random: &mut Random| match axis == way.axis() {
            true => self.scale[axis] - 1,
            false => 1 + random.below(self.scale[axis] - 2),
        };
        *door = ([0, 1].map(|axis| cell[axis] * self.scale[axis] + within(axis, random)), way);
    }

    /// Draws the places of a room's doors afresh.
    pub fn move_doors(&mut self, room: usize, random: &mut Random) {
        self.entries(room).for_each(|entry| self.place_door(self.doorways_of[entry].1, random));
    }

    fn entries(&self, room: usize) -> std::ops::Range<usize> {
        let before = |room| self.doorways_of.partition_point(|entry| entry.0 < room);
        before(room)..before(room + 1)
    }

    /// A room's doors to other rooms.
    pub fn doors(&self, room: usize) -> impl Iterator<Item = Door> {
        self.entries(room).map(move |entry| {
            let Doorway { rooms, door: (mut at, way), .. } = self.doorways[self.doorways_of[entry].1];
            at[way.axis()] += usize::from(rooms[0] != room);
            (at, if rooms[0] == room { way } else { way.opposite() })
        })
    }

    /// The room that holds the tile at an offset from a place, unless that lies off the map.
    pub fn at(&self, place: [usize; 2], offset: [isize; 2]) -> Option<usize> {
        let [x, y] = [0, 1].map(|axis| Some(place[axis].checked_add_signed(offset[axis])? / self.scale[axis]));
        self.room_of.get(y? * self.width + x.filter(|&x| x < self.width)?).copied()
    }

    /// A room's top left tile and its size in tiles.
    pub fn bounds(&self, room: usize) -> ([usize; 2], [usize; 2]) {
        let in_tiles = |cells: [usize; 2]| [0, 1].map(|axis| cells[axis] * self.scale[axis]);
        (in_tiles(self.plots[room].corner), in_tiles(self.plots[room].cells))
    }

    /// The places in a room's outermost ring.
    pub fn ring(&self, room: usize) -> impl Iterator<Item = [usize; 2]> + use<> {
        let ([left, top], [width, height]) = self.bounds(room);
        let step = move |y: usize| if y == 0 || y == height - 1 { 1 } else { width - 1 };
        (0..height).flat_map(move |y| (0..width).step_by(step(y)).map(move |x| [left + x, top + y]))
    }
}

/// A step in each of the four directions, by [`Direction::index`].
pub const STEPS: [[isize; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
