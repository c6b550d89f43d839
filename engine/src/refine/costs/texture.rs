//! How far a map's clumps and open spaces are from the sample's.
//!
//! Three things are counted: 2×2 windows of tiles, pairs of the commoner tiles a few cells apart,
//! and in a side view the commoner tiles of each row. Nothing is counted across a wrapped seam.

use std::sync::Arc;

use super::Cost;
use super::histogram::Histogram;
use crate::refine::Change;
use crate::{Grid, Lattice, Map, TileId};

/// The commonest tiles each have a class. The others share [`RARE`].
pub const RARE: u8 = 14;
/// The class of what lies outside the map or its mask. Nothing that involves it has a target.
const OUTSIDE: u8 = 15;
const CLASSES: usize = 16;
/// The distances at which pairs are counted, along each axis.
const DISTANCES: [usize; 3] = [1, 2, 4];
const MARGIN: usize = 4;
/// Windows are hashed into this many bins for each distinct one, so that few collide.
const BINS_PER_WINDOW: usize = 16;
const MAX_WINDOW_BITS: u32 = 20;

const WINDOW_WEIGHT: f64 = 0.2;
const PAIR_WEIGHT: f64 = 0.15;
const ROW_WEIGHT: f64 = 1.0;

/// How tiles fall into bins. A sample and the maps that follow it share one.
pub struct Binning {
    /// Each tile's class.
    pub classes: Vec<u8>,
    pub void: Option<TileId>,
    pub axes: usize,
    pub lattice: Lattice,
    /// About how many distinct windows the samples have.
    pub windows: usize,
    /// For a side view, into how many bands its height is cut. Otherwise 0.
    pub bands: usize,
}

impl Binning {
    /// In how many directions pairs are counted.
    fn lines(&self) -> usize {
        self.lattice.directions(self.axes).len() / 2
    }

    fn window_bits(&self) -> u32 {
        (self.windows * BINS_PER_WINDOW).next_power_of_two().ilog2().clamp(8, MAX_WINDOW_BITS)
    }

    /// The bins of the windows, of the pairs along each axis at each distance, and of each band.
    /// One more, after the windows, takes those that reach outside.
    fn groups(&self) -> Vec<(std::ops::Range<usize>, f64)> {
        let mut groups = vec![(0..1 << self.window_bits(), WINDOW_WEIGHT)];
        let mut first = groups[0].0.end + 1;
        let pairs = std::iter::repeat_n((CLASSES * CLASSES, PAIR_WEIGHT), self.lines() * DISTANCES.len());
        for (bins, weight) in pairs.chain(std::iter::repeat_n((CLASSES, ROW_WEIGHT), self.bands)) {
            groups.push((first..first + bins, weight));
            first += bins;
        }
        groups
    }
}

pub struct Texture {
    binning: Arc<Binning>,
    grid: Grid,
    /// The map with a margin all round, and the step along each axis in it. Hexagons lie at their axial
    /// coordinates, and their third step is along their third line.
    tiles: Vec<TileId>,
    classes: Vec<u8>,
    strides: [usize; 3],
    window_bits: u32,
    first_pair: usize,
    first_band: usize,
    counts: Histogram,
}

impl Texture {
    /// The counts of a map, with no targets yet.
    pub fn new(binning: Arc<Binning>, map: &Map) -> Self {
        // A row is padded as a plane, so that its windows need no code of their own.
        let padded = [0, 1, 2].map(|axis| map.size[axis] + if axis < binning.axes.max(2) { 2 * MARGIN } else { 0 });
        let groups = binning.groups();
        let first_pair = groups[1].0.start;
        let mut texture = Self {
            grid: Grid::new(&map.size).expect("a map has a valid size"),
            tiles: vec![TileId::MAX; padded.iter().product()],
            classes: vec![OUTSIDE; padded.iter().product()],
            strides: match binning.lattice {
                Lattice::Square => [1, padded[0], padded[0] * padded[1]],
                Lattice::Hex(stagger) if stagger.axis() == 1 => [1, padded[0], padded[0] - 1],
                Lattice::Hex(_) => [padded[1], 1, padded[1] - 1],
            },
            window_bits: binning.window_bits(),
            first_pair,
            first_band: first_pair + binning.lines() * DISTANCES.len() * CLASSES * CLASSES,
            counts: Histogram::new(groups[groups.len() - 1].0.end),
            binning,
        };
        // Everything begins outside. No cost reads those bins, which only have to stay above 0.
        for bin in texture.outside_bins() {
            texture.counts.add(bin, i32::MAX / 2);
        }
        for (site, &tile) in map.tiles.iter().enumerate() {
            if Some(tile) != texture.binning.void {
                texture.set(site, tile);
            }
        }
        texture
    }

    fn outside_bins(&self) -> Vec<usize> {
        let outside = usize::from(OUTSIDE);
        let pairs = (self.first_pair..self.first_band).filter(|bin| {
            let pair = (bin - self.first_pair) % (CLASSES * CLASSES);
            pair / CLASSES == outside || pair % CLASSES == outside
        });
        let bands = (0..self.binning.bands).map(|band| self.first_band + band * CLASSES + outside);
        pairs.chain(bands).chain([self.first_pair - 1]).collect()
    }

    /// The count of every bin, with 0 for those that involve the outside.
    pub fn counts(&self) -> Vec<f64> {
        let bins = self.first_band + self.binning.bands * CLASSES;
        let mut counts: Vec<f64> = (0..bins).map(|bin| self.counts.count(bin).into()).collect();
        for bin in self.outside_bins() {
            counts[bin] = 0.0;
        }
        counts
    }

    /// Aims at a sample's [`Self::counts`], scaled to this map.
    pub fn aim_at(&mut self, sample: &[f64]) {
        let own = self.counts();
        for (bins, weight) in self.binning.groups() {
            let scale = own[bins.clone()].iter().sum::<f64>() / sample[bins.clone()].iter().sum::<f64>().max(1.0);
            for bin in bins {
                self.counts.set_target(bin, scale * sample[bin], weight);
            }
        }
    }

    /// Puts a tile at a site, and returns how much the cost rose.
    #[inline]
    fn set(&mut self, site: usize, tile: TileId) -> f64 {
        let at = self.grid.position(site);
        let margin = MARGIN * self.strides[..self.binning.axes.max(2)].iter().sum::<usize>();
        let axial = self.binning.lattice.axial(at);
        let place = margin.wrapping_add_signed((0..3).map(|axis| axial[axis] * self.strides[axis] as isize).sum());
        let (old, new) = (usize::from(self.classes[place]), usize::from(self.binning.classes[usize::from(tile)]));

        let mut rise = self.count_windows(place, -1);
        self.tiles[place] = tile;
        self.classes[place] = new as u8;
        rise += self.count_windows(place, 1);
        if old == new {
            return rise;
        }
        let mut first = self.first_pair;
        for &stride in &self.strides[..self.binning.lines()] {
            for distance in DISTANCES {
                let after = usize::from(self.classes[place + distance * stride]);
                let before = usize::from(self.classes[place - distance * stride]);
                rise += self.counts.add(first + old * CLASSES + after, -1);
                rise += self.counts.add(first + new * CLASSES + after, 1);
                rise += self.counts.add(first + before * CLASSES + old, -1);
                rise += self.counts.add(first + before * CLASSES + new, 1);
                first += CLASSES * CLASSES;
            }
        }
        if self.binning.bands > 0 {
            let up = self.binning.axes - 1;
            let first = self.first_band + at[up] * self.binning.bands / self.grid.size()[up] * CLASSES;
            rise += self.counts.add(first + old, -1) + self.counts.add(first + new, 1);
        }
        rise
    }

    /// Adds to the count of each window that covers a place.
    #[inline]
    fn count_windows(&mut self, place: usize, amount: i32) -> f64 {
        let [next, row, _] = self.strides;
        let mut rise = 0.0;
        for corner in [place - row - next, place - row, place - next, place] {
            let tiles = [corner, corner + next, corner + row, corner + row + next].map(|place| self.tiles[place]);
            let key = tiles.iter().fold(0, |key, &tile| key << 16 | u64::from(tile));
            let hashed = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.window_bits)) as usize;
            rise += self.counts.add(if tiles.contains(&TileId::MAX) { self.first_pair - 1 } else { hashed }, amount);
        }
        rise
    }
}

impl Cost for Texture {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        changes.iter().map(|change| self.set(change.site, change.to)).sum()
    }

    fn undo(&mut self, changes: &[Change]) {
        for change in changes {
            self.set(change.site, change.from);
        }
    }
}
