//! The overlapping model on hexagons: a value is a tile together with what stands round it.
//!
//! Every site has a cell of its own, so a window may hang over the map's edge. A window that hangs
//! over the sample's edge allows no neighbour on that side, so the sample is one of its own maps.

use rustc_hash::FxHashMap;

use crate::limits::MOST_COUNTED;
use crate::{Direction, Error, Grid, Lattice, Map, Rules, TileId};

/// Which windows of a sample of hexagons count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HexWindows {
    /// How the sample is staggered.
    pub lattice: Lattice,
    /// The sides whose neighbours a window holds, besides its own cell.
    pub sides: &'static [Direction],
    /// The axes on which windows run over the sample's edge and come in at the other.
    pub wrap: [bool; 3],
    /// How many of a hexagon's 12 symmetries each window gives: itself, mirrored, turned once, and so on.
    pub symmetry: usize,
}

/// A tile and its neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HexPattern {
    /// The tile at the pattern's own cell.
    pub centre: TileId,
    /// The tile on each side, by [`Direction::index`], unless the window or the sample has none there.
    pub around: [Option<TileId>; 6],
}

impl HexWindows {
    /// The sides of a window that is two cells across: a rhombus, which holds a triangle of each kind.
    pub const RHOMBUS: &[Direction] = &[Direction::East, Direction::South, Direction::Up];
    /// The sides of a window that is three cells across.
    pub const RING: &[Direction] = &Direction::ALL;

    /// The window at each site of a map, in site order, and then again under each further symmetry.
    pub fn read<'a>(&self, map: &'a Map) -> impl Iterator<Item = HexPattern> + use<'a> {
        let Self { lattice, sides, wrap, symmetry } = *self;
        let grid = Grid::new(&map.size[..2]).expect("a map has a valid size").wrapping(wrap).on(lattice);
        (0..symmetry).flat_map(move |image| {
            let read_from = Direction::ALL.map(|side| lattice.transformed(side, image / 2, image % 2 == 1));
            map.tiles.iter().enumerate().map(move |(site, &centre)| {
                let mut around = [None; 6];
                for side in sides.iter().map(|side| side.index()) {
                    around[side] = grid.neighbour(site, read_from[side]).map(|next| map.tiles[next]);
                }
                HexPattern { centre, around }
            })
        })
    }

    /// The distinct windows of some samples, in rising order, each with the sum of its samples' weights.
    pub fn count<'a>(
        &self,
        samples: impl IntoIterator<Item = (&'a Map, f64)>,
    ) -> Result<Vec<(HexPattern, f64)>, Error> {
        let mut counts = FxHashMap::default();
        for (sample, weight) in samples {
            for pattern in self.read(sample) {
                *counts.entry(pattern).or_default() += weight;
                if counts.len() == MOST_COUNTED {
                    return Err(Error::Values(MOST_COUNTED));
                }
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(pattern, _)| pattern);
        Ok(counts)
    }

    /// Rules under which neighbouring patterns agree where they overlap. Each pattern comes with its weight.
    pub fn rules(&self, weighted: &[(HexPattern, f64)]) -> Result<Rules, Error> {
        let (patterns, weights): (Vec<HexPattern>, Vec<f64>) = weighted.iter().copied().unzip();
        let pairs = Self::RHOMBUS.iter().flat_map(|&way| self.fitting(&patterns, way));
        let rules = Rules::from_pairs_on(self.lattice, 2, &weights, pairs)?;
        let rules = rules.with_tiles(patterns.iter().map(|pattern| pattern.centre).collect());
        Ok(Rules { hex_patterns: Some((*self, patterns)), ..rules })
    }

    /// The pairs of patterns of which the second may stand `way` from the first.
    fn fitting(&self, patterns: &[HexPattern], way: Direction) -> impl Iterator<Item = (usize, Direction, usize)> {
        let mut by_centre = FxHashMap::<TileId, Vec<usize>>::default();
        for (value, pattern) in patterns.iter().enumerate() {
            by_centre.entry(pattern.centre).or_default().push(value);
        }
        let looks_back = self.sides.contains(&way.opposite());
        // Two neighbours share two more: each is one turn from `way` for the first, and two for the second.
        let shared =
            [[1, 2], [5, 4]].map(|turns| turns.map(|turns| self.lattice.transformed(way, turns, false).index()));
        patterns.iter().enumerate().flat_map(move |(value, first)| {
            let fits = |&next: &usize| {
                let second = &patterns[next];
                let agree =
                    |[own, other]: [usize; 2]| first.around[own].zip(second.around[other]).is_none_or(|(a, b)| a == b);
                (!looks_back || second.around[way.opposite().index()] == Some(first.centre))
                    && shared.into_iter().all(agree)
            };
            let candidates = first.around[way.index()].and_then(|tile| by_centre.get(&tile));
            candidates.into_iter().flatten().copied().filter(fits).map(|next| (value, way, next)).collect::<Vec<_>>()
        })
    }
}

impl HexPattern {
    /// Its tiles, its own first.
    pub fn tiles(&self) -> impl Iterator<Item = TileId> {
        std::iter::once(self.centre).chain(self.around.into_iter().flatten())
    }

    /// Whether it has all that a window of a map has. That window may lack some, at an edge.
    pub fn covers(&self, window: &Self) -> bool {
        self.centre == window.centre
            && self.around.iter().zip(window.around).all(|(&own, seen)| seen.is_none() || own == seen)
    }
}
