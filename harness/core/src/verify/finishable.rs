//! Checks that a platformer's level can be finished, by flooding it a cell at a time.

use rustc_hash::FxHashSet;
use wavemill_engine::Map;

use super::Violation;
use crate::constraints::End;
use crate::tiles::Tileset;
use crate::tiles::platformer::{Footing, Platformer};

type Cell = [isize; 2];

struct View<'a> {
    map: &'a Map,
    footings: Vec<Footing>,
    platformer: &'a Platformer,
}

/// Checks the way along each path, or with no path from the west edge to the east.
pub fn check(map: &Map, tileset: &Tileset, paths: &[&[End]]) -> Result<(), Violation> {
    let Some(platformer) = &tileset.platformer else { return Ok(()) };
    let view = View { map, footings: platformer.footings(tileset), platformer };
    let no_way = |[x, y]: Cell, to: &str| {
        Err(Violation { position: [x as usize, y as usize, 0], reason: format!("no way leads from here to {to}") })
    };
    for path in paths {
        let stops: Vec<Cell> = path.iter().flat_map(|end| view.cells_of(end)).collect();
        for pair in stops.windows(2) {
            let goal = view.fall(pair[1]);
            if !view.stands(goal) || !view.flood(pair[0]).contains(&goal) {
                return no_way(pair[0], &format!("{},{}", pair[1][0], pair[1][1]));
            }
        }
    }
    if paths.is_empty() {
        let open: Vec<Cell> = view.cells().filter(|&cell| view.at(cell).is_passable()).collect();
        let (Some(first), Some(last)) = (open.first(), open.last()) else { return no_way([0, 0], "the east edge") };
        let [west, east] = platformer.margins.map(|margin| margin as isize);
        let start = open.iter().find(|&&cell| view.stands(cell) && cell[0] <= first[0].max(west));
        let start = start.map(|&[x, y]| {
            let foot = view.fall([x + 1, y]);
            if view.stands(foot) && 2 * (foot[1] - y) >= map.size[1] as isize { foot } else { [x, y] }
        });
        let is_goal = |cell: &Cell| view.stands(*cell) && cell[0] >= last[0].min(map.size[0] as isize - 1 - east);
        if !start.is_some_and(|start| view.flood(start).iter().any(is_goal)) {
            return no_way(start.unwrap_or(*first), "the east edge");
        }
    }
    Ok(())
}

impl View<'_> {
    /// From west to east, and in each column from the bottom up.
    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [width, height, _] = self.map.size.map(|side| side as isize);
        (0..width).flat_map(move |x| (0..height).rev().map(move |y| [x, y]))
    }

    fn cells_of(&self, end: &End) -> Vec<Cell> {
        let is_end = |&[x, y]: &Cell| match end {
            End::Site(site) => y as usize * self.map.size[0] + x as usize == *site,
            End::Tiles(tiles) => tiles.contains(&self.map.at([x as usize, y as usize, 0])),
        };
        self.cells().filter(is_end).collect()
    }

    fn at(&self, [x, y]: Cell) -> Footing {
        if x as usize >= self.map.size[0] || y as usize >= self.map.size[1] {
            return Footing::Hazard;
        }
        self.footings[usize::from(self.map.at([x as usize, y as usize, 0]))]
    }

    fn stands(&self, [x, y]: Cell) -> bool {
        self.at([x, y]).holds(self.at([x, y + 1]))
    }

    fn fall(&self, mut cell: Cell) -> Cell {
        while self.at(cell).is_passable() && !self.stands(cell) {
            cell[1] += 1;
        }
        cell
    }

    fn can_pass(&self, from: Cell, to: Cell) -> bool {
        let has_way_round = self.at([from[0], to[1]]).is_passable() || self.at([to[0], from[1]]).is_passable();
        self.at(to).is_passable() && has_way_round && (self.at(to) != Footing::OneWay || to[1] <= from[1])
    }

    /// Every cell that a walker who is put at `start` can be in.
    fn flood(&self, start: Cell) -> FxHashSet<Cell> {
        let mut seen = FxHashSet::default();
        let mut open = vec![start];
        while let Some(cell @ [x, y]) = open.pop() {
            if !self.at(cell).is_passable() || !seen.insert(cell) {
                continue;
            }
            let mut moves = vec![vec![[x, y + 1]]];
            let is_on_ladder = self.at(cell) == Footing::Ladder;
            if self.stands(cell) {
                moves.extend([vec![[x - 1, y]], vec![[x + 1, y]]]);
            }
            if is_on_ladder {
                moves.push(vec![[x, y - 1]]);
            }
            let below = self.at([x, y + 1]);
            if below.is_floor() && !(is_on_ladder && below == Footing::Ladder) {
                for (arc, side) in self.platformer.arcs.iter().flat_map(|arc| [(arc, -1), (arc, 1)]) {
                    moves.push(arc.iter().map(|step| [x + side * step[0], y + step[1]]).collect());
                }
            }
            for cells in moves {
                let mut last = cell;
                open.extend(
                    cells.into_iter().take_while(|&next| self.can_pass(std::mem::replace(&mut last, next), next)),
                );
            }
        }
        seen
    }
}
