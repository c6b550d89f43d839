//! Checking a map against its constraints as the user wrote them, each in the plainest way.
//!
//! Areas, borders, percentages and drawings are all interpreted afresh here, so that a slip in
//! resolving them for the solver does not pass.

mod large;

mod walks;

use std::fmt::Display;

use rustc_hash::FxHashMap;
use wavemill_engine::{Direction, Map, TileId};

pub use self::walks::check_locks;
use super::hexagons::Hexagons;
use super::{Statement, Violation};
use crate::recipe::{Amount, Area, Border, Count, MaxRun, Spacing};

const MILLION: u128 = 1_000_000;
/// Where a fault of the map as a whole is reported.
const WHOLE_MAP: Option<usize> = Some(0);

/// For each site, whether it lies outside the mask, which is stretched over the map.
pub fn outside_mask(statement: &Statement<'_>, map: &Map) -> Vec<bool> {
    let Some(mask) = &statement.drawn.mask else { return vec![false; map.tiles.len()] };
    let under_centre = |at: [usize; 3], axis: usize| {
        ((at[axis] as u64 * 2 + 1) * mask.size[axis] as u64 / (map.size[axis] as u64 * 2)) as usize
    };
    map.positions().map(|at| mask.at([0, 1, 2].map(|axis| under_centre(at, axis))) == 0).collect()
}

/// The void tile stands outside the mask, and nowhere else.
pub fn check_mask(statement: &Statement<'_>, map: &Map, outside: &[bool]) -> Result<(), Violation> {
    for (site, position) in map.positions().enumerate() {
        if (Some(map.tiles[site]) == statement.void_tile) != outside[site] {
            return Err(Violation { position, reason: "--mask does not hold".into() });
        }
    }
    Ok(())
}

pub fn check(statement: &Statement<'_>, map: &Map, outside: &[bool]) -> Result<(), Violation> {
    large::check(statement, map)?;
    let asked = statement.constraints;
    let view = View { statement, tiles: &map.tiles, size: map.size, outside };
    let report = |key: &str, value: &dyn Display, fault: Option<usize>| match fault {
        Some(site) => Err(Violation { position: view.position(site), reason: format!("--{key}{value} does not hold") }),
        None => Ok(()),
    };

    for pin in &asked.pin {
        let mut tiles = view.named(&pin.tiles);
        if view.within(Some(&pin.area)).count() == 1 {
            tiles = view.as_one(&tiles);
        }
        report(
            "pin ",
            pin,
            view.within(Some(&pin.area))
                .filter(|&site| !pin.leaves_out(view.position(site)))
                .find(|&site| !view.holds(site, &tiles)),
        )?;
    }
    for ban in &asked.ban {
        report("ban ", ban, view.banned(ban.area.as_ref(), &ban.tiles))?;
    }
    for weight in asked.weight.iter().filter(|weight| weight.factor.get() == 0.0) {
        report("weight ", weight, view.banned(weight.area.as_ref(), &weight.tiles))?;
    }
    for (index, border) in asked.border.iter().enumerate() {
        report("border ", border, view.border(index))?;
    }
    report("paint", &"", view.paint())?;
    for axis in (0..statement.grid.axes()).filter(|&axis| asked.mirror.is_some_and(|axes| axes.0[axis])) {
        report("mirror ", &["x", "y", "z"][axis], view.mirror(axis))?;
    }
    for run in &asked.max_run {
        report("max-run ", run, view.run(run))?;
    }
    for spacing in &asked.spacing {
        report("spacing ", spacing, view.spacing(spacing))?;
    }
    for count in &asked.count {
        report("count ", count, view.count(count))?;
    }
    for path in &asked.path {
        report("path ", path, view.path(&path.0))?;
    }
    if asked.connect == Some(true) {
        report("connect", &"", view.apart(&Vec::from_iter(view.standing())))?;
    }
    if asked.no_loops == Some(true) {
        report("no-loops", &"", view.walk_round_obstacle())?;
    }
    if asked.no_dead_ends == Some(true) {
        report("no-dead-ends", &"", view.dead_end())?;
    }
    Ok(())
}

/// A map. The method for each kind of constraint gives a site at which it does not hold.
struct View<'a> {
    statement: &'a Statement<'a>,
    tiles: &'a [TileId],
    size: [usize; 3],
    outside: &'a [bool],
}

impl View<'_> {
    fn banned(&self, area: Option<&Area>, names: &str) -> Option<usize> {
        let tiles = self.named(names);
        self.within(area).find(|&site| self.holds(site, &tiles))
    }

    /// A border yields to one that names its side if it does not, and otherwise to a later one.
    fn border(&self, index: usize) -> Option<usize> {
        let borders = &self.statement.constraints.border;
        let priority = |index: usize| (!borders[index].sides.is_empty(), index);
        let tiles = self.named(&borders[index].tiles);
        self.inside().find(|&site| {
            let yields_to = |other: usize| priority(other) > priority(index) && self.is_on(&borders[other], site);
            !self.holds(site, &tiles) && self.is_on(&borders[index], site) && !(0..borders.len()).any(yields_to)
        })
    }

    fn is_on(&self, border: &Border, site: usize) -> bool {
        let at = self.position(site);
        if let Some(hexagons) = self.statement.hexagons()
            && border.sides.is_empty()
        {
            let unwrapped = Hexagons { wrap: [false; 3], ..hexagons };
            return (0..6).any(|way| unwrapped.step(site, way).is_none_or(|next| self.outside[next]));
        }
        (0..2 * self.statement.grid.axes()).any(|way| {
            let axis = way / 2;
            let last = if way % 2 == 0 { self.size[axis] - 1 } else { 0 };
            let is_edge = at[axis] == last || self.step_along_axis(site, way).is_some_and(|next| self.outside[next]);
            is_edge && (border.sides.is_empty() || border.sides.contains(&Direction::ALL[way]))
        })
    }

    fn paint(&self) -> Option<usize> {
        let (marks, meanings) = self.statement.drawn.paint.as_ref()?;
        self.inside().find(|&site| {
            let at = self.position(site);
            let is_drawn = (0..3).all(|axis| at[axis] < marks.size[axis]);
            is_drawn && meanings[usize::from(marks.at(at))].as_ref().is_some_and(|tiles| !self.holds(site, tiles))
        })
    }

    fn mirror(&self, axis: usize) -> Option<usize> {
        self.inside().find(|&site| {
            let mut across = self.position(site);
            across[axis] = self.size[axis] - 1 - across[axis];
            let other = match self.statement.hexagons() {
                Some(hexagons) => hexagons.mirrored(site, axis),
                None => Some(self.site(across)),
            };
            let tile = self.tiles[site];
            let image = self.statement.model.tileset[tile].mirrors.get(axis).copied().unwrap_or(tile);
            other.is_some_and(|other| !self.outside[other] && self.tiles[other] != image)
        })
    }

    fn run(&self, run: &MaxRun) -> Option<usize> {
        let tiles = self.named(&run.tiles);
        let is_too_long = |first: usize, way: usize| {
            let line = std::iter::successors(Some(first), |&site| self.step(site, way).filter(|&next| next != first));
            line.take_while(|&site| self.holds(site, &tiles)).nth(run.longest).is_some()
        };
        let axes = (0..self.statement.grid.axes()).filter(|&axis| run.axes.0[axis]);
        let mut ways =
            axes.flat_map(|axis| self.statement.hexagons().map_or(vec![2 * axis], |hexagons| hexagons.lines(axis)));
        ways.find_map(|way| self.holding(&tiles).find(|&first| is_too_long(first, way)))
    }

    fn spacing(&self, spacing: &Spacing) -> Option<usize> {
        let parts = self.parts(&spacing.tiles);
        let first = self.named(parts[0]);
        let second = self.named(parts[parts.len() - 1]);
        let mut seen_from = vec![usize::MAX; self.tiles.len()];
        for from in self.holding(&first) {
            let mut ring = vec![from];
            seen_from[from] = from;
            for _ in 1..spacing.distance.min(self.size.iter().sum()) {
                let next = ring.iter().flat_map(|&site| (0..6).filter_map(move |way| self.step(site, way)));
                ring = next.filter(|&site| std::mem::replace(&mut seen_from[site], from) != from).collect();
                if ring.iter().any(|&site| self.holds(site, &second) && self.corner(site) != self.corner(from)) {
                    return Some(from);
                }
            }
        }
        None
    }

    /// Amounts are compared in millionths of a cell, so nothing is rounded.
    fn count(&self, count: &Count) -> Option<usize> {
        let cells = self.inside().count() as u128;
        let is_share = count.bounds.iter().any(|bound| matches!(bound, Some(Amount::Millionths(_))));
        let named = self.named(&count.tiles);
        let tiles = if is_share { named } else { self.as_one(&named) };
        let found = self.holding(&tiles).count() as u128 * MILLION;
        let step = self.cells_at_a_time(&tiles) as u128 * MILLION;
        let exact = |amount: Amount| match amount {
            Amount::Cells(number) => number as u128 * MILLION,
            Amount::Millionths(share) => share as u128 * cells,
        };
        let holds = match count.bounds {
            // A single percentage stands for the next number of cells that whole tiles can cover.
            [Some(low), Some(high)] if low == high => (exact(low)..exact(low) + step).contains(&found),
            [low, high] => low.is_none_or(|low| found >= exact(low)) && high.is_none_or(|high| found <= exact(high)),
        };
        if holds { None } else { WHOLE_MAP }
    }

    fn path(&self, ends: &str) -> Option<usize> {
        let mut sites = Vec::new();
        for end in self.parts(ends) {
            let cell = Area::read(end).filter(|area| area.0.len() >= self.statement.grid.axes());
            let found: Vec<usize> = match cell {
                Some(cell) => self.within(Some(&cell)).collect(),
                None => self.holding(&self.named(end)).collect(),
            };
            if found.is_empty() {
                return WHOLE_MAP;
            }
            sites.extend(found);
        }
        self.apart(&sites)
    }

    /// The tiles of a name, or of several with `|` between them. Empty if one is unknown.
    fn named(&self, names: &str) -> Vec<TileId> {
        let tileset = &self.statement.model.tileset;
        if let Ok(tiles) = tileset.select(names) {
            return tiles;
        }
        let each: Result<Vec<_>, _> = names.split('|').map(|name| tileset.select(name.trim())).collect();
        each.unwrap_or_default().concat()
    }

    /// Leaves of each large tile only its first part, if that is among them.
    fn as_one(&self, tiles: &[TileId]) -> Vec<TileId> {
        let part = |tile: &TileId| self.statement.model.tileset[*tile].part.as_ref();
        let firsts: Vec<&str> =
            tiles.iter().filter_map(part).filter(|part| part.offset == [0; 3]).map(|part| &*part.whole).collect();
        let stands =
            |tile: &&TileId| part(tile).is_none_or(|part| part.offset == [0; 3] || !firsts.contains(&&*part.whole));
        tiles.iter().filter(stands).copied().collect()
    }

    /// The largest number that divides how many of `tiles` each tile, large or not, is made of.
    fn cells_at_a_time(&self, tiles: &[TileId]) -> usize {
        let mut made_of = FxHashMap::<&str, usize>::default();
        for tile in tiles.iter().map(|&tile| &self.statement.model.tileset[tile]) {
            *made_of.entry(tile.part.as_ref().map_or(&tile.name, |part| &part.whole)).or_default() += 1;
        }
        let fewest = made_of.values().copied().min().unwrap_or(1);
        (1..=fewest).rfind(|divisor| made_of.values().all(|parts| parts % divisor == 0)).unwrap_or(1)
    }

    fn corner(&self, site: usize) -> Option<[usize; 3]> {
        large::corner(self.statement, self.position(site), self.statement.model.tileset[self.tiles[site]].part.as_ref())
    }

    /// The parts of a list with colons, each as long a name as there is: a name may have colons of its own.
    fn parts<'t>(&self, mut text: &'t str) -> Vec<&'t str> {
        let mut parts = Vec::new();
        loop {
            let ends: Vec<usize> = text.match_indices(':').map(|(at, _)| at).chain([text.len()]).collect();
            let end = ends[1..].iter().rfind(|&&end| !self.named(&text[..end]).is_empty()).unwrap_or(&ends[0]);
            parts.push(&text[..*end]);
            match text.get(end + 1..) {
                Some(rest) => text = rest,
                None => return parts,
            }
        }
    }

    fn inside(&self) -> impl Iterator<Item = usize> {
        (0..self.tiles.len()).filter(|&site| !self.outside[site])
    }

    /// The sites inside the mask that lie in an area, or anywhere.
    fn within(&self, area: Option<&Area>) -> impl Iterator<Item = usize> {
        let ranges = area.map_or(&[][..], |area| &area.0);
        self.inside().filter(move |&site| {
            let mut pairs = ranges.iter().zip(self.position(site));
            pairs.all(|([low, high], at)| (low.unwrap_or(0)..=high.unwrap_or(usize::MAX)).contains(&at))
        })
    }

    fn holds(&self, site: usize, tiles: &[TileId]) -> bool {
        tiles.contains(&self.tiles[site])
    }

    fn holding(&self, tiles: &[TileId]) -> impl Iterator<Item = usize> {
        self.inside().filter(move |&site| self.holds(site, tiles))
    }

    fn is_walkable(&self, site: usize) -> bool {
        self.statement.model.tileset[self.tiles[site]].walkable
    }

    fn position(&self, site: usize) -> [usize; 3] {
        [site % self.size[0], site / self.size[0] % self.size[1], site / self.size[0] / self.size[1]]
    }

    fn site(&self, [x, y, z]: [usize; 3]) -> usize {
        x + self.size[0] * (y + self.size[1] * z)
    }

    /// The next site in the direction with this index.
    fn step(&self, site: usize, way: usize) -> Option<usize> {
        match self.statement.hexagons() {
            Some(hexagons) => hexagons.step(site, way),
            None => self.step_along_axis(site, way),
        }
    }

    fn step_along_axis(&self, site: usize, way: usize) -> Option<usize> {
        let mut at = self.position(site);
        let axis = way / 2;
        let side = self.size[axis];
        let moved = if way.is_multiple_of(2) { at[axis] + side + 1 } else { at[axis] + side - 1 };
        at[axis] = moved % side;
        (moved / side == 1 || self.statement.grid.wrap()[axis]).then(|| self.site(at))
    }
}
