//! The overlapping model: a sample's windows, counted, as the solver's values.

use rustc_hash::FxHashMap;

use crate::grid::positions;
use crate::limits::MOST_COUNTED;
use crate::{Direction, Error, Map, Rules, TileId};

/// Which windows of a sample count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Windows {
    /// A window's side along each axis. The sides on x and y must be equal for it to be turned.
    pub size: [usize; 3],
    /// The axes on which windows run over the sample's edge and come in at the other.
    pub wrap: [bool; 3],
    /// How many of [`Map::symmetries`] each window gives, from 1 to 8.
    pub symmetry: usize,
}

/// The distinct windows of a sample, in the order that a row-by-row scan meets them.
#[derive(Debug, Clone)]
pub struct Patterns {
    /// The windows.
    pub patterns: Vec<Map>,
    /// How often each occurs.
    pub counts: Vec<u64>,
}

#[derive(Default)]
struct Tally {
    index: FxHashMap<Vec<TileId>, usize>,
    patterns: Vec<Map>,
    counts: Vec<u64>,
}

impl Tally {
    fn add(&mut self, window: &Map, count: u64) -> Result<(), Error> {
        if let Some(&index) = self.index.get(&window.tiles) {
            self.counts[index] += count;
        } else if self.counts.len() == MOST_COUNTED {
            return Err(Error::Values(MOST_COUNTED));
        } else {
            self.index.insert(window.tiles.clone(), self.counts.len());
            self.patterns.push(window.clone());
            self.counts.push(count);
        }
        Ok(())
    }
}

impl Patterns {
    /// Counts the windows of `sample`.
    pub fn learn(sample: &Map, windows: Windows) -> Result<Self, Error> {
        let Windows { size, wrap, symmetry } = windows;
        if size.contains(&0) || !(1..=8).contains(&symmetry) || (symmetry > 2 && size[0] != size[1]) {
            return Err(Error::Mismatch("a window needs sides of 1 or more, and equal ones to be turned"));
        }
        let corners: [usize; 3] = std::array::from_fn(|axis| match wrap[axis] {
            true => sample.size[axis],
            false => (sample.size[axis] + 1).saturating_sub(size[axis]),
        });
        if corners.contains(&0) {
            return Err(Error::SampleTooSmall);
        }
        // With the wrapped margin written out, a window is a few plain slices.
        let padded = Map::from_fn(std::array::from_fn(|axis| corners[axis] + size[axis] - 1), |at| {
            sample.at(std::array::from_fn(|axis| at[axis] % sample.size[axis]))
        });
        let [width, height, _] = padded.size;
        let rows: Vec<usize> = positions([1, size[1], size[2]]).map(|[_, y, z]| (z * height + y) * width).collect();
        let mut upright = Tally::default();
        let mut window = Map { size, tiles: Vec::new() };
        for [x, y, z] in positions(corners) {
            let corner = (z * height + y) * width + x;
            window.tiles.clear();
            window.tiles.extend(rows.iter().flat_map(|row| &padded.tiles[corner + row..][..size[0]]));
            upright.add(&window, 1)?;
        }
        let mut all = Tally::default();
        for (window, &count) in upright.patterns.iter().zip(&upright.counts) {
            window.symmetries(symmetry).try_for_each(|variant| all.add(&variant, count))?;
        }
        Ok(Self { patterns: all.patterns, counts: all.counts })
    }

    /// Rules under which neighbouring patterns agree where they overlap. `weights` has an entry
    /// per pattern. Values are numbered afresh: find one with [`Rules::value_of`].
    pub fn rules(&self, axes: usize, weights: &[f64]) -> Result<Rules, Error> {
        Rules::check(weights)?;
        if weights.len() != self.patterns.len() {
            return Err(Error::Mismatch("each pattern needs one weight"));
        }
        // Sorted, similar patterns share bytes of a domain, so the support tables read fewer rows.
        let mut order: Vec<usize> = (0..self.patterns.len()).collect();
        order.sort_by_key(|&index| &self.patterns[index].tiles);
        let weights: Vec<f64> = order.iter().map(|&index| weights[index]).collect();
        let rules = Rules::from_sockets(axes, &weights, |value, direction| {
            let part = overlap(&self.patterns[order[value]], direction);
            (part.clone(), part)
        })?;
        let tiles = order.iter().flat_map(|&index| self.patterns[index].tiles.iter().copied());
        Ok(rules.with_patterns(self.patterns[0].size, tiles.collect()))
    }
}

/// The part of `pattern` that its neighbour in `direction` also covers.
fn overlap(pattern: &Map, direction: Direction) -> Vec<TileId> {
    let axis = direction.axis();
    let dropped = if direction.is_forward() { 0 } else { pattern.size[axis] - 1 };
    pattern.positions().filter(|at| at[axis] != dropped).map(|at| pattern.at(at)).collect()
}
