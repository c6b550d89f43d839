//! Where a walker may stand on one map, and which steps it may take from there.
//!
//! Invariant: a site has at most one step in each horizontal direction, in 3D too.

use std::sync::Arc;

use wavemill_engine::{Direction, Grid, TileId};

use super::bits::{self, shifted};
use crate::tiles::Tileset;

/// In a tile's traits, above the bits of its open sides.
const WALKABLE: u8 = 1 << 7;

/// One kind of step in a forward direction: within the map or over its seam, and level, up or down.
pub struct Step {
    pub direction: Direction,
    pub rise: isize,
    /// What it adds to a site's number.
    pub offset: isize,
    /// The sites from which the grid allows it.
    from: Vec<u64>,
}

impl Step {
    /// Every kind of step on a grid. The first is east, level, and within the map.
    fn all(grid: &Grid) -> Vec<Self> {
        if grid.lattice().is_hex() {
            return Self::between_hexagons(grid);
        }
        let rises: &[isize] = if grid.size()[2] > 1 { &[0, 1, -1] } else { &[0] };
        let mut steps = Vec::new();
        for direction in [Direction::East, Direction::South] {
            for seam in [false, true].into_iter().filter(|&seam| !seam || grid.wrap()[direction.axis()]) {
                steps.extend(rises.iter().map(|&rise| Self::new(grid, direction, seam, rise)));
            }
        }
        steps
    }

    /// What a step adds to a hexagon's number depends on its line too, so the kinds are found by looking.
    fn between_hexagons(grid: &Grid) -> Vec<Self> {
        let unused = |direction, offset| Self { direction, rise: 0, offset, from: vec![0; grid.sites().div_ceil(64)] };
        let mut steps = vec![unused(Direction::East, 1)];
        for site in 0..grid.sites() {
            for &direction in grid.directions().iter().step_by(2) {
                let Some(next) = grid.neighbour(site, direction) else { continue };
                let offset = next as isize - site as isize;
                let kind = steps.iter().position(|step| (step.direction, step.offset) == (direction, offset));
                let kind = kind.unwrap_or_else(|| {
                    steps.push(unused(direction, offset));
                    steps.len() - 1
                });
                bits::insert(&mut steps[kind].from, site..site + 1);
            }
        }
        steps
    }

    fn new(grid: &Grid, direction: Direction, seam: bool, rise: isize) -> Self {
        let ([width, height, depth], axis) = (grid.size(), direction.axis());
        let last = grid.size()[axis] - 1;
        let mut spans = [0..width, 0..height];
        spans[axis] = if seam { last..last + 1 } else { 0..last };
        let mut from = vec![0u64; grid.sites().div_ceil(64)];
        for z in (0..depth).filter(|z| z.wrapping_add_signed(rise) < depth) {
            for row in spans[1].clone().map(|y| grid.site([0, y, z])) {
                bits::insert(&mut from, row + spans[0].start..row + spans[0].end);
            }
        }
        let along = [1, width][axis] as isize * if seam { -(last as isize) } else { 1 };
        Self { direction, rise, offset: along + rise * (width * height) as isize, from }
    }
}

/// The standing places and steps of one map after another.
#[derive(Clone)]
pub struct Ground {
    pub grid: Grid,
    pub steps: Arc<[Step]>,
    /// For every tile number, its open sides and [`WALKABLE`].
    traits: Arc<[u8; 1 << TileId::BITS]>,
    /// Whether some walkable tile has a closed side.
    has_edges: bool,
    walkable: Vec<u64>,
    /// The sites that are open on each side. Empty unless `has_edges`.
    open: Vec<Vec<u64>>,
    pub standing: Vec<u64>,
    /// For each kind of step, the sites from which it can be taken.
    pub links: Vec<Vec<u64>>,
}

impl Ground {
    pub fn new(grid: Grid, tileset: &Tileset) -> Self {
        let mut traits = Arc::new([0; 1 << TileId::BITS]);
        let walkable = tileset.iter().filter(|(_, tile)| tile.walkable);
        walkable.clone().for_each(|(id, tile)| Arc::make_mut(&mut traits)[usize::from(id)] = tile.opens | WALKABLE);
        let steps = Step::all(&grid);
        let sides = grid.lattice().directions(2).len();
        Self {
            grid,
            links: vec![Vec::new(); steps.len()],
            steps: steps.into(),
            traits,
            has_edges: walkable.clone().any(|(_, tile)| (tile.opens.trailing_ones() as usize) < sides),
            walkable: Vec::new(),
            open: vec![Vec::new(); sides],
            standing: Vec::new(),
        }
    }

    pub fn read(&mut self, tiles: &[TileId]) {
        assert_eq!(tiles.len(), self.grid.sites(), "the map is not of the grid's size");
        let Self { walkable, open, standing, has_edges, .. } = self;
        let traits = &*self.traits;
        let layer = (self.grid.size()[0] * self.grid.size()[1]) as isize;
        bits::gather(walkable, tiles, |tile| traits[usize::from(tile)] & WALKABLE != 0);
        for (side, open) in open.iter_mut().enumerate().filter(|_| *has_edges) {
            bits::gather(open, tiles, |tile| traits[usize::from(tile)] >> side & 1 == 1);
        }
        standing.clear();
        standing.extend(walkable.iter().enumerate().map(|(word, here)| here & !shifted(walkable, word, -layer)));
        for (step, links) in self.steps.iter().zip(&mut self.links) {
            links.clear();
            links.extend(standing.iter().zip(&step.from).enumerate().map(|(word, (here, from))| {
                let mut link = here & from & shifted(standing, word, step.offset);
                if *has_edges {
                    link &= open[step.direction.index()][word];
                    link &= shifted(&open[step.direction.opposite().index()], word, step.offset);
                }
                // A climb needs room above the lower of its two sites.
                match step.rise {
                    0 => link,
                    1 => link & shifted(walkable, word, layer),
                    _ => link & shifted(walkable, word, step.offset + layer),
                }
            }));
        }
    }
}
