//! Checking a level against its constraints, each in the plainest way.

use wavemill_engine::{Direction, TileId};

use super::Violation;
use crate::demands::{End, Kind};
use crate::{Generator, Level};

/// For each site, whether the rules leave it alone.
pub fn exempt(generator: &Generator, level: &Level) -> Vec<bool> {
    let demands = generator.demands();
    let filler = demands.filler.filter(|_| level.filled > 0);
    level.map.tiles.iter().map(|&tile| [filler, demands.void_tile()].contains(&Some(tile))).collect()
}

pub fn check(generator: &Generator, level: &Level) -> Result<(), Violation> {
    let (demands, view) = (generator.demands(), View { generator, tiles: &level.map.tiles, size: level.map.size });
    let violation =
        |site, what: &str| Violation { position: view.position(site), reason: format!("{what} does not hold") };
    if let Some(site) = view.sites().find(|&site| view.is_void(site) != demands.is_void(site)) {
        return Err(violation(site, "the mask"));
    }
    let broken = demands.list.iter().find_map(|demand| Some(violation(view.fault(&demand.kind)?, &demand.label)));
    broken.map_or(Ok(()), Err)
}

struct View<'a> {
    generator: &'a Generator,
    tiles: &'a [TileId],
    size: [usize; 3],
}

impl View<'_> {
    /// A site at which the demand is not met.
    fn fault(&self, kind: &Kind) -> Option<usize> {
        match kind {
            Kind::Limit { sites, tiles } => sites.iter().copied().find(|&site| !self.holds(site, tiles)),
            Kind::Weight { .. } => None,
            Kind::Count { tiles, min, max } => (!(*min..=*max).contains(&self.holding(tiles).count())).then_some(0),
            Kind::Connect => self.apart(&self.sites().filter(|&site| self.is_walkable(site)).collect::<Vec<_>>()),
            Kind::Path(ends) => {
                let sites = ends.iter().map(|end| match end {
                    End::Site(site) => vec![*site],
                    End::Tiles(tiles) => self.holding(tiles).collect(),
                });
                let sites: Vec<Vec<usize>> = sites.collect();
                if sites.iter().any(Vec::is_empty) { Some(0) } else { self.apart(&sites.concat()) }
            }
            Kind::Run { tiles, longest, axes } => self.holding(tiles).find(|&first| {
                (0..3).filter(|&axis| axes[axis]).any(|axis| {
                    let line = std::iter::successors(Some(first), |&site| self.step(site, 2 * axis));
                    line.take(self.size[axis]).take_while(|&site| self.holds(site, tiles)).nth(*longest).is_some()
                })
            }),
            Kind::Spacing { tiles: [first, second], distance } => {
                let mut seen_from = vec![usize::MAX; self.tiles.len()];
                self.holding(first).find(|&from| {
                    let mut ring = vec![from];
                    seen_from[from] = from;
                    for _ in 1..(*distance).min(self.size.iter().sum()) {
                        let next = ring.iter().flat_map(|&site| (0..6).filter_map(move |way| self.step(site, way)));
                        ring = next.filter(|&site| std::mem::replace(&mut seen_from[site], from) != from).collect();
                        if ring.iter().any(|&site| self.holds(site, second)) {
                            return true;
                        }
                    }
                    false
                })
            }
            Kind::Mirror { axis, images } => self.sites().find(|&site| {
                let mut across = self.position(site);
                across[*axis] = self.size[*axis] - 1 - across[*axis];
                let other = self.site(across);
                !self.is_void(site)
                    && !self.is_void(other)
                    && self.tiles[other] != images[usize::from(self.tiles[site])]
            }),
        }
    }

    /// One of `sites` that no walk from the first reaches. No sites at all is a fault too.
    fn apart(&self, sites: &[usize]) -> Option<usize> {
        let Some(&first) = sites.first() else { return Some(0) };
        let opens = |site: usize, way: usize| self.generator.tileset()[self.tiles[site]].is_open(Direction::ALL[way]);
        let (mut reached, mut waiting) = (vec![false; self.tiles.len()], vec![first]);
        while let Some(site) = waiting.pop() {
            if self.is_walkable(site) && !std::mem::replace(&mut reached[site], true) {
                let ways = (0..6).filter(|&way| opens(site, way));
                waiting.extend(ways.filter_map(|way| self.step(site, way).filter(|&next| opens(next, way ^ 1))));
            }
        }
        sites.iter().copied().find(|&site| !reached[site])
    }

    fn sites(&self) -> std::ops::Range<usize> {
        0..self.tiles.len()
    }

    fn holds(&self, site: usize, tiles: &[TileId]) -> bool {
        tiles.contains(&self.tiles[site])
    }

    fn holding(&self, tiles: &[TileId]) -> impl Iterator<Item = usize> {
        self.sites().filter(move |&site| self.holds(site, tiles))
    }

    fn is_void(&self, site: usize) -> bool {
        self.generator.demands().void_tile() == Some(self.tiles[site])
    }

    fn is_walkable(&self, site: usize) -> bool {
        self.generator.tileset()[self.tiles[site]].walkable
    }

    fn position(&self, site: usize) -> [usize; 3] {
        [site % self.size[0], site / self.size[0] % self.size[1], site / self.size[0] / self.size[1]]
    }

    fn site(&self, [x, y, z]: [usize; 3]) -> usize {
        x + self.size[0] * (y + self.size[1] * z)
    }

    /// The next site in the direction with this index.
    fn step(&self, site: usize, way: usize) -> Option<usize> {
        let (mut at, axis) = (self.position(site), way / 2);
        let side = self.size[axis];
        let moved = if way.is_multiple_of(2) { at[axis] + side + 1 } else { at[axis] + side - 1 };
        at[axis] = moved % side;
        (moved / side == 1 || self.generator.grid().wrap()[axis]).then(|| self.site(at))
    }
}
