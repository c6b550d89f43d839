//! Checking what is asked of walks, by taking them a step at a time.

use wavemill_engine::Direction;

use super::{View, WHOLE_MAP, outside_mask};
use crate::tiles::Level;
use crate::verify::{Statement, Violation};

/// The numbers of the directions that leave a level in 3D.
const UP: usize = 4;
const DOWN: usize = 5;

/// Each of `count` locks bars the way to the next key, or the last to the goal, and its own key lies before it.
pub fn check_locks(statement: &Statement<'_>, level: &Level, count: u32) -> Result<(), Violation> {
    let outside = outside_mask(statement, &level.map);
    let view = View { statement, tiles: &level.map.tiles, size: level.map.size, outside: &outside };
    let site_of = |name: String| match level.markers.iter().find(|marker| marker.name == name) {
        Some(marker) => Ok(view.site(marker.position)),
        None => Err(Violation { position: [0; 3], reason: format!("--locks has not placed {name}") }),
    };
    let numbered = |kind: &str| (1..=count).map(|number| site_of(format!("{kind}{number}"))).collect();
    let locks: Result<Vec<usize>, _> = numbered("lock");
    let (locks, mut targets) = (locks?, numbered("key")?);
    targets.push(site_of("goal".into())?);
    let start = site_of("start".into())?;
    for (opened, &target) in targets.iter().enumerate() {
        let reached = view.reach(start, &locks[opened..]);
        let is_next_barred = targets.get(opened + 1).is_none_or(|&next| !reached[next]);
        if !reached[target] || !is_next_barred {
            let reason = format!("--locks does not hold once {opened} of them are open");
            return Err(Violation { position: view.position(target), reason });
        }
    }
    Ok(())
}

impl View<'_> {
    /// One of `sites` that no walk from the first reaches. No sites at all is a fault too.
    pub(super) fn apart(&self, sites: &[usize]) -> Option<usize> {
        let Some(&first) = sites.first() else { return WHOLE_MAP };
        let reached = self.reach(first, &[]);
        sites.iter().copied().find(|&site| !reached[site])
    }

    pub(super) fn dead_end(&self) -> Option<usize> {
        self.standing().find(|&site| self.exits(site).count() < 2)
    }

    /// A region with no loop has one step fewer than it has sites, and one more for each corner that can be walked round.
    pub(super) fn walk_round_obstacle(&self) -> Option<usize> {
        let lattice = self.statement.grid.lattice();
        let [a, b, c, d, e, f] = lattice.clockwise();
        let rounds = match lattice.is_hex() {
            true => vec![vec![a, c, e], vec![b, d, f]],
            false => vec![vec![Direction::East, Direction::South, Direction::West, Direction::North]],
        };
        let mut is_seen = vec![false; self.tiles.len()];
        self.standing().find(|&first| {
            let region = self.flood(first, &mut is_seen);
            let steps = region.iter().map(|&site| self.exits(site).count()).sum::<usize>() / 2;
            let mut corners = 0;
            for round in &rounds {
                let closes =
                    |&&site: &&usize| round.iter().try_fold(site, |site, way| self.exit(site, way.index())).is_some();
                corners += region.iter().filter(closes).count();
            }
            !region.is_empty() && steps + 1 != region.len() + corners
        })
    }

    /// The sites at which a walker can stand.
    pub(super) fn standing(&self) -> impl Iterator<Item = usize> {
        self.inside().filter(|&site| self.stands(site))
    }

    /// For each site, whether a walk from `start` reaches it without entering one that is `closed`.
    fn reach(&self, start: usize, closed: &[usize]) -> Vec<bool> {
        let mut reached = vec![false; self.tiles.len()];
        closed.iter().for_each(|&site| reached[site] = true);
        self.flood(start, &mut reached);
        closed.iter().for_each(|&site| reached[site] = false);
        reached
    }

    /// Marks and returns the sites that a walk reaches through those not yet seen.
    fn flood(&self, start: usize, is_seen: &mut [bool]) -> Vec<usize> {
        let mut found = Vec::new();
        let mut waiting = vec![start];
        while let Some(site) = waiting.pop() {
            if self.stands(site) && !std::mem::replace(&mut is_seen[site], true) {
                found.push(site);
                waiting.extend(self.exits(site));
            }
        }
        found
    }

    fn exits(&self, site: usize) -> impl Iterator<Item = usize> {
        let grid = self.statement.grid;
        let ways = if grid.axes() == 3 { UP } else { grid.directions().len() };
        (0..ways).filter_map(move |way| self.exit(site, way))
    }

    /// Where a step from a place to stand leads. In 3D it may climb a level, with room above its lower end.
    fn exit(&self, site: usize, way: usize) -> Option<usize> {
        let opens =
            |site: usize, way: usize| self.statement.model.tileset[self.tiles[site]].is_open(Direction::ALL[way]);
        let has_headroom = |site: usize| self.vertical(site, UP).is_some_and(|above| self.is_walkable(above));
        let beside =
            self.step(site, way).filter(|_| opens(site, way) && way < self.statement.grid.directions().len())?;
        let higher = self.vertical(beside, UP).filter(|_| has_headroom(site));
        let lower = self.vertical(beside, DOWN).filter(|&lower| has_headroom(lower));
        [Some(beside), higher, lower].into_iter().flatten().find(|&next| self.stands(next) && opens(next, way ^ 1))
    }

    fn stands(&self, site: usize) -> bool {
        self.is_walkable(site) && self.vertical(site, DOWN).is_none_or(|below| !self.is_walkable(below))
    }

    /// The site above or below. A walk never wraps vertically.
    fn vertical(&self, site: usize, way: usize) -> Option<usize> {
        let layer = self.size[0] * self.size[1];
        let next = if way == UP { site + layer } else { site.checked_sub(layer)? };
        (next < self.tiles.len()).then_some(next)
    }
}
