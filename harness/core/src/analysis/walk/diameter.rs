//! The two sites of a region that are farthest apart, by bounding eccentricities (Takes and Kosters, 2011).
//!
//! Invariant: two sites that are farther apart than the best pair so far are both still candidates.

use super::Routes;

/// The first searches alternate between the rim and the middle of the region. The rest start at the rim,
/// since a region that they have not settled is a ring or wraps, and has no middle.
const CENTRAL_SEARCHES: usize = 16;

/// Finds farthest pairs on one map after another, reusing its memory.
#[derive(Clone, Default)]
pub struct Diameter {
    /// Sites, each with the most steps that it can be from another candidate.
    candidates: Vec<(u32, u32)>,
    /// Every site of the region, with the most steps that a search has taken to it.
    reaches: Vec<(u32, u32)>,
}

impl Diameter {
    /// The farthest pair in the region of `within`, and the steps between them. If `max_searches` do not
    /// settle it, the farthest that they found.
    pub fn find(&mut self, routes: &mut Routes, within: usize, max_searches: usize) -> ([usize; 2], u32) {
        let region = routes.distances_from(within);
        let mut from = region.last().map_or(within, |&site| site as usize);
        self.candidates.clear();
        self.candidates.extend(region.iter().map(|&site| (site, u32::MAX)));
        self.reaches.clear();
        self.reaches.extend(region.iter().map(|&site| (site, 0)));

        let mut best = ([within; 2], 0);
        for search in 0..max_searches {
            let farthest = routes.distances_from(from).last().map_or(from, |&site| site as usize);
            let distances = routes.distances();
            if distances[farthest] > best.1 {
                best = ([from, farthest], distances[farthest]);
            }
            let reach = self.candidates.iter().map(|&(site, _)| distances[site as usize]).max().unwrap_or(0);
            self.candidates.retain_mut(|(site, bound)| {
                *bound = (*bound).min(distances[*site as usize] + reach);
                *bound > best.1
            });
            let Some(&(outermost, _)) = self.candidates.iter().max_by_key(|(_, bound)| *bound) else { break };
            from = outermost as usize;
            if search < CENTRAL_SEARCHES {
                let middle = self.middle(distances);
                if search % 2 == 1 {
                    from = middle;
                }
            }
        }
        best
    }

    /// The site that is nearest to all the searches so far, of which the last gave these distances.
    fn middle(&mut self, distances: &[u32]) -> usize {
        let mut middle = (u32::MAX, 0);
        for (site, reach) in &mut self.reaches {
            *reach = (*reach).max(distances[*site as usize]);
            middle = middle.min((*reach, *site));
        }
        middle.1 as usize
    }
}

#[cfg(test)]
mod tests {
    use wavemill_engine::{Grid, Map, Random};

    use crate::analysis::walk::Walk;
    use crate::tiles::Tileset;

    /// A walk on a map with this many walls in a hundred cells.
    fn scattered(grid: Grid, walls: usize, random: &mut Random) -> Walk {
        let mut tileset = Tileset::default();
        let wall = tileset.intern("wall").unwrap();
        let floor = tileset.intern("floor").unwrap();
        tileset[floor].walkable = true;
        let mut walk = Walk::new(grid, &tileset);
        walk.read(&Map::from_fn(grid.size(), |_| if random.below(100) < walls { wall } else { floor }));
        walk
    }

    #[test]
    fn the_diameter_is_that_of_a_search_from_every_site() {
        let mut random = Random::new(7, 0);
        for case in 0..1500 {
            let sides = [1 + random.below(18), 1 + random.below(18), 2 + random.below(3)];
            let grid = Grid::new(&sides[..if case % 3 == 0 { 3 } else { 2 }]).unwrap();
            let grid = grid.wrapping([random.below(2) == 0, random.below(2) == 0, false]);
            let mut walk = scattered(grid, random.below(50), &mut random);
            let Some(steps) = walk.diameter() else { continue };
            let regions = walk.regions().clone();
            let mut expected = 0;
            for site in (0..grid.sites()).filter(|&site| regions.of(site) == regions.largest()) {
                let farthest = *walk.routes().distances_from(site).last().unwrap();
                expected = expected.max(walk.routes().distances()[farthest as usize]);
            }
            assert_eq!(steps, expected, "case {case} on {grid:?}");
        }
    }

    #[test]
    fn a_map_that_does_not_wrap_is_settled_in_a_few_searches() {
        let mut random = Random::new(8, 0);
        for walls in [0, 5, 20, 35] {
            let mut walk = scattered(Grid::new(&[200, 150]).unwrap(), walls, &mut random);
            let exact = walk.diameter();
            assert_eq!(walk.farthest_pair(40).map(|(_, steps)| steps), exact);
            assert!(walk.diameter.candidates.is_empty(), "{walls}% walls");
        }
    }
}
