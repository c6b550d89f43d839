//! Samples written as the solver's values, so that pieces of them can be copied into a map.

use rustc_hash::FxHashMap;

use super::editor::{INERT, Value};
use crate::grid::positions;
use crate::{Grid, HexWindows, Map, Random, Rules, TileId};

/// Maps from which refinement copies pieces. There may be none.
#[derive(Default)]
pub struct Examples {
    examples: Vec<Example>,
    /// The running sums of their weights, unless all are equal.
    sums: Vec<f64>,
}

/// A sample, with the value whose pattern begins at each cell.
pub struct Example {
    pub cells: Grid,
    values: Vec<Value>,
}

impl Examples {
    /// The samples as values of `rules`. Where a sample holds what the rules lack, nothing is copied.
    pub fn new<'a>(rules: &Rules, samples: impl IntoIterator<Item = &'a Map>) -> Self {
        Self::weighted(rules, samples.into_iter().map(|sample| (sample, 1.0)))
    }

    /// The same, where each sample is copied from in proportion to its weight.
    pub fn weighted<'a>(rules: &Rules, samples: impl IntoIterator<Item = (&'a Map, f64)>) -> Self {
        let known: FxHashMap<&[TileId], Value> =
            (0..rules.values()).map(|value| (rules.tiles_of(value), value as Value)).collect();
        let footprint = rules.footprint();
        let mut examples = Vec::new();
        let mut tiles = Vec::new();
        let mut weights = Vec::new();
        for (sample, weight) in samples {
            let sides = [0, 1, 2].map(|axis| (sample.size[axis] + 1).saturating_sub(footprint[axis]));
            let Ok(cells) = Grid::new(&sides).map(|cells| cells.on(rules.lattice())) else { continue };
            weights.push(weight);
            if let Some((windows, patterns)) = rules.hex_patterns() {
                let known: FxHashMap<_, Value> = patterns.iter().zip(0..).collect();
                let upright = HexWindows { symmetry: 1, ..windows };
                let values = upright.read(sample).map(|pattern| known.get(&pattern).copied().unwrap_or(INERT));
                examples.push(Example { cells, values: values.collect() });
                continue;
            }
            let mut values = Vec::with_capacity(cells.sites());
            for [x, y, z] in positions(sides) {
                tiles.clear();
                tiles.extend(positions(footprint).map(|[right, down, up]| sample.at([x + right, y + down, z + up])));
                values.push(known.get(&tiles[..]).copied().unwrap_or(INERT));
            }
            examples.push(Example { cells, values });
        }
        let mut sums = Vec::new();
        if weights.iter().any(|&weight| weight != weights[0]) {
            for weight in weights {
                sums.push(sums.last().unwrap_or(&0.0) + weight);
            }
        }
        Self { examples, sums }
    }

    /// One of the examples, drawn by weight.
    pub(super) fn pick(&self, random: &mut Random) -> Option<&Example> {
        let Some((total, earlier)) = self.sums.split_last() else {
            return self.examples.get(random.below(self.examples.len()));
        };
        let drawn = random.fraction() * total;
        self.examples.get(earlier.partition_point(|&sum| sum <= drawn))
    }
}

impl Example {
    #[inline]
    pub fn value(&self, cell: usize) -> Option<Value> {
        Some(self.values[cell]).filter(|&value| value != INERT)
    }
}
