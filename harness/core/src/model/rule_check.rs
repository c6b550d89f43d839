//! Finding where tiles break the solver's own rules. The verifier has a check of its own.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Grid, HexPattern, Map, Rules, TileId};

/// The tile at each site. A pair or a pattern of squares with a site that has none is no fault.
pub type Tiles<'a> = &'a dyn Fn(usize) -> Option<TileId>;

/// Finds the pairs and patterns that the rules lack, each as its sites.
pub struct RuleCheck {
    rules: Arc<Rules>,
    /// The pairs of tiles, or the patterns of squares. A pattern has no direction.
    allowed: FxHashSet<(Option<Direction>, Vec<TileId>)>,
    hex_patterns: FxHashSet<HexPattern>,
}

impl RuleCheck {
    pub fn new(rules: Arc<Rules>) -> Self {
        let mut allowed = FxHashSet::default();
        for value in 0..rules.values() {
            let tiles = rules.tiles_of(value);
            let &[tile] = tiles else {
                allowed.insert((None, tiles.to_vec()));
                continue;
            };
            for &way in rules.directions() {
                allowed
                    .extend(rules.neighbours(value, way).map(|next| (Some(way), vec![tile, rules.tiles_of(next)[0]])));
            }
        }
        let hex_patterns = rules.hex_patterns().iter().flat_map(|(_, patterns)| patterns.iter().copied()).collect();
        Self { rules, allowed, hex_patterns }
    }

    /// Whether the rules have every pair or pattern that holds the site, but for those with an exempt site.
    pub fn passes(&self, grid: &Grid, map: &Map, site: usize, exempt: &[bool]) -> bool {
        let tiles: Tiles<'_> = &|site| Some(map.tiles[site]);
        let counts = |sites: Vec<usize>| sites.contains(&site) && !sites.iter().any(|&other| exempt[other]);
        if self.rules.hex_patterns().is_some() {
            return !grid.around(site, 1).filter_map(|centre| self.hex_fault(grid, centre, tiles)).any(counts);
        }
        if self.has_pairs() {
            return !grid.directions().iter().filter_map(|&way| self.pair_fault(grid, site, way, tiles)).any(counts);
        }
        let mut corners = self.offsets().filter_map(|own| grid.shifted(grid.position(site), own.map(|step| -step)));
        !corners.any(|corner| self.pattern_fault(grid, corner, tiles).is_some_and(counts))
    }

    /// Every fault of a map, once.
    pub fn faults(&self, grid: &Grid, tiles: Tiles<'_>) -> Vec<Vec<usize>> {
        let mut faults = Vec::new();
        for site in 0..grid.sites() {
            if self.has_pairs() {
                let forward = grid.directions().iter().filter(|way| way.is_forward());
                faults.extend(forward.filter_map(|&way| self.pair_fault(grid, site, way, tiles)));
            } else {
                faults.extend(self.pattern_fault(grid, site, tiles));
            }
        }
        faults.extend((0..grid.sites()).filter_map(|centre| self.hex_fault(grid, centre, tiles)));
        faults
    }

    /// The centres of the patterns of hexagons that the rules lack.
    pub fn faulty_centres(&self, grid: &Grid, tiles: Tiles<'_>) -> Vec<usize> {
        (0..grid.sites()).filter(|&centre| self.hex_fault(grid, centre, tiles).is_some()).collect()
    }

    /// Whether a value is one tile, and no pattern of squares.
    pub fn has_pairs(&self) -> bool {
        self.rules.footprint() == [1; 3]
    }

    /// Whether `next` may stand that `way` from `tile`, under rules that have pairs.
    pub fn allows(&self, tile: TileId, way: Direction, next: TileId) -> bool {
        self.allowed.contains(&(Some(way), vec![tile, next]))
    }

    fn pair_fault(&self, grid: &Grid, site: usize, way: Direction, tiles: Tiles<'_>) -> Option<Vec<usize>> {
        let next = grid.neighbour(site, way)?;
        (!self.allows(tiles(site)?, way, tiles(next)?)).then(|| vec![site, next])
    }

    fn pattern_fault(&self, grid: &Grid, corner: usize, tiles: Tiles<'_>) -> Option<Vec<usize>> {
        let corner = grid.position(corner);
        let sites: Vec<usize> = self.offsets().map(|offset| grid.shifted(corner, offset)).collect::<Option<_>>()?;
        let found = sites.iter().map(|&site| tiles(site)).collect::<Option<_>>()?;
        (!self.allowed.contains(&(None, found))).then_some(sites)
    }

    /// A side with no tile may be any.
    fn hex_fault(&self, grid: &Grid, centre: usize, tiles: Tiles<'_>) -> Option<Vec<usize>> {
        let (windows, patterns) = self.rules.hex_patterns()?;
        let next = Direction::ALL.map(|way| grid.neighbour(centre, way).filter(|_| windows.sides.contains(&way)));
        let window = HexPattern { centre: tiles(centre)?, around: next.map(|next| tiles(next?)) };
        if self.hex_patterns.contains(&window) || patterns.iter().any(|pattern| pattern.covers(&window)) {
            return None;
        }
        Some(next.into_iter().flatten().filter(|&next| tiles(next).is_some()).chain([centre]).collect())
    }

    fn offsets(&self) -> impl Iterator<Item = [isize; 3]> {
        Map { size: self.rules.footprint(), tiles: Vec::new() }.positions().map(|at| at.map(|step| step as isize))
    }
}
