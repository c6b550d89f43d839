//! Each metric in the plainest way, to hold the fast ones against.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use wavemill::Generator;
use wavemill::engine::{Direction, Grid, Map, TileId};

/// Each standing place's exits: east, west, south and north.
pub struct Graph(pub BTreeMap<usize, [Option<usize>; 4]>);

impl Graph {
    pub fn new(generator: &Generator, map: &Map) -> Self {
        let (grid, tile) = (generator.grid(), |at| &generator.tileset()[map.at(at)]);
        let walkable = |at: [usize; 3]| at[2] < map.size[2] && tile(at).walkable;
        let stands = |[x, y, z]: [usize; 3]| walkable([x, y, z]) && (z == 0 || !walkable([x, y, z - 1]));
        let exit = |from: [usize; 3], way: Direction| {
            let [x, y, z] = grid.position(grid.neighbour(grid.site(from), way)?);
            let mut ends = (z.saturating_sub(1)..=z + 1).map(|z| [x, y, z]).filter(|&to| {
                let lower = if to[2] < z { to } else { from };
                let has_room = to[2] == z || walkable([lower[0], lower[1], lower[2] + 1]);
                stands(to) && has_room && tile(from).is_open(way) && tile(to).is_open(way.opposite())
            });
            let end = ends.next();
            assert_eq!(ends.next(), None);
            end.map(|to| grid.site(to))
        };
        let places = map.positions().filter(|&at| stands(at));
        Self(places.map(|at| (grid.site(at), [0, 1, 2, 3].map(|way| exit(at, Direction::ALL[way])))).collect())
    }

    pub fn distances(&self, from: usize) -> BTreeMap<usize, usize> {
        let (mut found, mut waiting) = (BTreeMap::new(), VecDeque::from([(from, 0)]));
        while let Some((site, steps)) = waiting.pop_front() {
            found.entry(site).or_insert_with(|| {
                waiting.extend(self.0[&site].iter().flatten().map(|&next| (next, steps + 1)));
                steps
            });
        }
        found
    }

    /// In the order of their first sites.
    pub fn regions(&self) -> Vec<BTreeSet<usize>> {
        let mut regions = Vec::<BTreeSet<usize>>::new();
        for &site in self.0.keys() {
            if !regions.iter().any(|region| region.contains(&site)) {
                regions.push(self.distances(site).into_keys().collect());
            }
        }
        regions
    }

    pub fn largest(&self) -> BTreeSet<usize> {
        self.regions().into_iter().rev().max_by_key(BTreeSet::len).unwrap_or_default()
    }

    pub fn diameter(&self, region: &BTreeSet<usize>) -> usize {
        region.iter().flat_map(|&site| self.distances(site).into_values()).max().unwrap_or(0)
    }

    pub fn links(&self, region: &BTreeSet<usize>) -> usize {
        region.iter().map(|site| self.0[site].iter().flatten().count()).sum::<usize>() / 2
    }

    pub fn west_east(&self, grid: &Grid) -> bool {
        let by_column = |site: &&usize| grid.position(**site);
        let ends = self.0.keys().min_by_key(by_column).zip(self.0.keys().max_by_key(by_column));
        ends.is_some_and(|(&first, last)| self.distances(first).contains_key(last))
    }

    pub fn loops(&self, grid: &Grid) -> usize {
        let step = |site: usize, way: usize| self.0[&site][way];
        let has_wall = |&site: &usize| {
            (0..4).any(|way| step(site, way).is_none() && grid.neighbour(site, Direction::ALL[way]).is_some())
        };
        let is_square = |&&site: &&usize| [0, 2, 1, 3].into_iter().try_fold(site, step) == Some(site);
        let loops =
            |region: &BTreeSet<usize>| self.links(region) + 1 - region.len() - region.iter().filter(is_square).count();
        self.regions().iter().filter(|region| region.iter().any(has_wall)).map(loops).sum()
    }
}

/// The groups of solid cells, joined at sides or corners, that do not touch the edge of a flat map.
pub fn islands_of_wall(generator: &Generator, map: &Map) -> usize {
    let grid = generator.grid();
    let mut left: BTreeSet<usize> =
        (0..grid.sites()).filter(|&site| !generator.tileset()[map.tiles[site]].walkable).collect();
    let mut islands = 0;
    while let Some(first) = left.pop_first() {
        let (mut waiting, mut inland) = (vec![first], true);
        while let Some(site) = waiting.pop() {
            inland &= grid.around(site, 1).count() == 9;
            waiting.extend(grid.around(site, 1).filter(|next| left.remove(next)));
        }
        islands += usize::from(inland);
    }
    islands
}

fn windows(map: &Map, wrap: [bool; 3], shape: [usize; 3]) -> impl Iterator<Item = Map> {
    let fits = move |at: &[usize; 3]| (0..3).all(|axis| wrap[axis] || at[axis] + shape[axis] <= map.size[axis]);
    map.positions().filter(fits).map(move |at| {
        Map::from_fn(shape, |offset| map.at([0, 1, 2].map(|axis| (at[axis] + offset[axis]) % map.size[axis])))
    })
}

fn sample_windows(generator: &Generator, shape: [usize; 3]) -> Vec<Map> {
    let learned = generator.model().learned.as_ref().unwrap();
    let images = learned.samples[0].symmetries(learned.windows.symmetry);
    images.flat_map(|image| windows(&image, learned.windows.wrap, shape).collect::<Vec<_>>()).collect()
}

fn frequencies<K: Ord>(items: impl IntoIterator<Item = K>) -> BTreeMap<K, f64> {
    let mut counts = BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_insert(0.0) += 1.0);
    let total: f64 = counts.values().sum();
    counts.into_iter().map(|(item, count)| (item, count / total)).collect()
}

pub fn kl_divergence(generator: &Generator, map: &Map, shapes: &[[usize; 3]]) -> f64 {
    let key = |window: Map| (window.size, window.tiles);
    let sample = frequencies(shapes.iter().flat_map(|&shape| sample_windows(generator, shape)).map(key));
    let own = frequencies(shapes.iter().flat_map(|&shape| windows(map, generator.grid().wrap(), shape)).map(key));
    own.iter().map(|(pattern, share)| share * (share / sample[pattern]).ln()).sum()
}

pub fn copied(generator: &Generator, map: &Map) -> usize {
    let (axes, sample) = (generator.grid().axes(), &generator.model().learned.as_ref().unwrap().samples[0]);
    let is_copied = |&side: &usize| {
        let shape = [0, 1, 2].map(|axis| if axis < axes { side } else { 1 });
        let known: BTreeSet<_> = sample_windows(generator, shape).into_iter().map(|window| window.tiles).collect();
        windows(map, generator.grid().wrap(), shape).any(|window| known.contains(&window.tiles))
    };
    (1..=(0..axes).map(|axis| map.size[axis].min(sample.size[axis])).min().unwrap()).take_while(is_copied).count()
}

/// From the four reflections of a flat map themselves.
pub fn bias(map: &Map, wrap: bool) -> f64 {
    let pairs = |map: &Map, [dx, dy]: [isize; 2]| -> BTreeMap<(TileId, TileId), f64> {
        let grid = Grid::new(&map.size[..2]).unwrap().wrapping([wrap; 3]);
        frequencies(map.positions().filter_map(|at| Some((map.at(at), map.tiles[grid.shifted(at, [dx, dy, 0])?]))))
    };
    let mut sum = 0.0;
    for reflection in map.symmetries(8).skip(1).step_by(2) {
        for way in [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]] {
            let (own, other) = (pairs(map, way), pairs(&reflection, way));
            sum += 1.0 - own.iter().map(|(pair, share)| share.min(*other.get(pair).unwrap_or(&0.0))).sum::<f64>();
        }
    }
    // Each reflection leaves two of the eight directions where they were.
    sum / 24.0
}
