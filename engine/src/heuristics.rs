//! Which cell to decide next and which value to give it: the built-in choices.

use serde::{Deserialize, Serialize};

use crate::grid::positions;
use crate::random::scale;
use crate::{Grid, bits};

/// The order in which cells are decided.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Heuristic {
    /// The lowest weighted Shannon entropy, with ties drawn uniformly at each step.
    #[default]
    Entropy,
    /// The fewest values left, with ties drawn uniformly at each step.
    Mrv,
    /// Row by row.
    Scanline,
    /// Any undecided cell.
    Random,
    /// Ring by ring outwards from the centre.
    Spiral,
    /// Along a Hilbert curve, layer by layer.
    Hilbert,
}

/// A fixed order of cells, and each cell's place in it.
pub struct Tour {
    pub cells: Vec<u32>,
    pub places: Vec<u32>,
}

impl Heuristic {
    /// Whether the order depends on the domains.
    pub(crate) fn is_ranked(self) -> bool {
        matches!(self, Self::Entropy | Self::Mrv | Self::Random)
    }

    /// The fixed order, where it is not that of the cells' numbers.
    pub(crate) fn tour(self, grid: &Grid) -> Option<Tour> {
        let key = match self {
            Self::Spiral => spiral_key,
            Self::Hilbert => hilbert_key,
            _ => return None,
        };
        let mut keyed: Vec<(u64, u32)> = positions(grid.size()).map(|at| key(grid.size(), at)).zip(0..).collect();
        keyed.sort_unstable();
        let cells: Vec<u32> = keyed.into_iter().map(|(_, cell)| cell).collect();
        let mut places = vec![0; cells.len()];
        cells.iter().zip(0..).for_each(|(&cell, place)| places[cell as usize] = place);
        Some(Tour { cells, places })
    }
}

/// The ring, then the distance round it.
fn spiral_key(size: [usize; 3], at: [usize; 3]) -> u64 {
    let [x, y, z] = std::array::from_fn(|axis| at[axis] as i64 - (size[axis] / 2) as i64);
    let ring = x.abs().max(y.abs());
    let round = match () {
        _ if x == ring && y > -ring => ring + y,
        _ if y == ring => 3 * ring - x,
        _ if x == -ring => 5 * ring - y,
        _ => 7 * ring + x,
    };
    (ring.max(z.abs()) as u64) << 32 | round as u64
}

/// The layer, then the distance along a Hilbert curve that covers it.
fn hilbert_key(size: [usize; 3], [mut x, mut y, z]: [usize; 3]) -> u64 {
    let side = size[0].max(size[1]).next_power_of_two();
    let mut distance = z as u64;
    for bit in (0..side.ilog2()).rev() {
        let (right, low) = (x >> bit & 1, y >> bit & 1);
        distance = distance << 2 | ((3 * right) ^ low) as u64;
        match (low, right) {
            (0, 0) => (x, y) = (y, x),
            (0, _) => (x, y) = (!y, !x),
            _ => {}
        }
    }
    distance
}

/// How a decided cell's value is chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pick {
    /// At random, in proportion to weight.
    #[default]
    Weighted,
    /// At random, all alike.
    Uniform,
    /// The value chosen least often so far, relative to its weight.
    LeastUsed,
}

/// The value on which `draw` falls when the domain's values lie end to end by weight.
#[inline(always)]
pub(crate) fn weighted_pick(domain: &[u64], weights: &[u32], draw: u32) -> usize {
    let mut total = 0;
    for (index, &word) in domain.iter().enumerate() {
        for bit in bits::ones(word) {
            total += weights[64 * index + bit];
        }
    }
    let (target, mut picked, mut before) = (scale(draw, total), 0, 0);
    // No early exit: where it stops cannot be predicted, while the loop's length has just been seen.
    for (index, &word) in domain.iter().enumerate() {
        for value in bits::ones(word).map(|bit| 64 * index + bit) {
            picked = std::hint::select_unpredictable(before <= target, value, picked);
            before += weights[value];
        }
    }
    picked
}
