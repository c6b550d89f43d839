//! `bias`: how far a map's pair frequencies are from those of its own reflections.
//!
//! A pair is a cell's tile and the tile one step away, in one of the eight compass directions. A
//! reflection only swaps directions, straight with straight and diagonal with diagonal, so no
//! reflected map is made. Variants of a tile count as one, since a reflection swaps them too.

use wavemill_engine::{Grid, Map};

use super::{Column, Formula, Inputs, Kind, Metric, share};
use crate::base::{Error, Result};

/// East, south-east, south and south-west. The other four are these pairs read backwards.
const OFFSETS: [[isize; 2]; 4] = [[1, 0], [1, 1], [0, 1], [-1, 1]];
/// The directions that some reflection swaps, numbered clockwise from the east.
const SWAPPED: [(usize, usize); 12] =
    [(0, 2), (0, 4), (0, 6), (2, 4), (2, 6), (4, 6), (1, 3), (1, 5), (1, 7), (3, 5), (3, 7), (5, 7)];
/// The same for a hexagon's six sides, any two of which some reflection swaps. Its fourth offset is not used.
const SWAPPED_ON_HEXAGONS: [(usize, usize); 15] = [
    (0, 1),
    (0, 2),
    (0, 4),
    (0, 5),
    (0, 6),
    (1, 2),
    (1, 4),
    (1, 5),
    (1, 6),
    (2, 4),
    (2, 5),
    (2, 6),
    (4, 5),
    (4, 6),
    (5, 6),
];
/// There is a counter for each pair of kinds.
const MAX_KINDS: usize = 1024;

#[derive(Clone)]
struct Pairs {
    grid: Grid,
    /// How many kinds of tile there are. One more stands for the void.
    kinds: usize,
    kind_of: Vec<u16>,
    /// The kind at each site.
    sites: Vec<u16>,
    /// For each pair of kinds, how often it occurs at each of the offsets.
    counts: Vec<[u32; 4]>,
}

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let kinds = share::kinds(inputs);
    if kinds.len() > MAX_KINDS {
        let error = Error::input(format!("`{name}` takes up to {MAX_KINDS} tiles, and there are {}", kinds.len()));
        return Err(error.help("use fewer tiles, or leave the metric out"));
    }
    let mut kind_of = vec![kinds.len() as u16; inputs.tileset.tiles.len()];
    for (kind, tiles) in (0..).zip(kinds.values()) {
        tiles.iter().for_each(|&tile| kind_of[usize::from(tile)] = kind);
    }
    let mut pairs = Pairs { grid: inputs.grid, kinds: kinds.len(), kind_of, sites: Vec::new(), counts: Vec::new() };
    let column = Column::new(name, Kind::Real, "distance of pair frequencies from those of the map's reflections");
    Ok(Formula::boxed(column, move |survey| {
        pairs.count(&survey.level.map);
        pairs.mean_distance()
    }))
}

impl Pairs {
    fn count(&mut self, map: &Map) {
        let ([width, height, _], wrap, stride) = (map.size, self.grid.wrap(), self.kinds + 1);
        self.sites.clear();
        self.sites.extend(map.tiles.iter().map(|&tile| self.kind_of[usize::from(tile)]));
        self.counts.clear();
        self.counts.resize(stride * stride, [0; 4]);
        let counts = &mut self.counts[..];
        if self.grid.lattice().is_hex() {
            for (site, &kind) in self.sites.iter().enumerate() {
                for (way, &direction) in self.grid.directions().iter().step_by(2).enumerate() {
                    if let Some(next) = self.grid.neighbour(site, direction) {
                        counts[usize::from(kind) * stride + usize::from(self.sites[next])][way] += 1;
                    }
                }
            }
            return;
        }
        for layer in self.sites.chunks_exact(width * height) {
            let row = |y: usize| &layer[y % height * width..][..width];
            for (way, [dx, dy]) in OFFSETS.into_iter().enumerate() {
                let mut add = |from: &[u16], to: &[u16]| {
                    from.iter().zip(to).for_each(|(&a, &b)| counts[usize::from(a) * stride + usize::from(b)][way] += 1);
                };
                for y in 0..height - if wrap[1] { 0 } else { dy as usize } {
                    let (from, to) = (row(y), row(y + dy as usize));
                    add(&from[usize::from(dx < 0)..], &to[usize::from(dx > 0)..]);
                    match dx {
                        1 if wrap[0] => add(&from[width - 1..], to),
                        -1 if wrap[0] => add(from, &to[width - 1..]),
                        _ => {}
                    }
                }
            }
        }
    }

    /// The mean total variation distance between two directions that some reflection swaps.
    fn mean_distance(&self) -> f64 {
        let at = |a: usize, b: usize| self.counts[a * (self.kinds + 1) + b];
        let pairs = || (0..self.kinds).flat_map(|a| (0..self.kinds).map(move |b| (a, b)));
        let totals = pairs().fold([0u32; 4], |sum, (a, b)| std::array::from_fn(|way| sum[way] + at(a, b)[way]));
        let all: &[_] = if self.grid.lattice().is_hex() { &SWAPPED_ON_HEXAGONS } else { &SWAPPED };
        let swapped = || all.iter().copied().filter(|(way, other)| totals[way % 4] > 0 && totals[other % 4] > 0);
        let mut sum = 0.0;
        for (a, b) in pairs().filter(|&(a, b)| at(a, b) != [0; 4] || at(b, a) != [0; 4]) {
            let counts = [at(a, b), at(b, a)];
            let shares: [f64; 8] =
                std::array::from_fn(|way| f64::from(counts[way / 4][way % 4]) / f64::from(totals[way % 4]));
            sum += swapped().map(|(way, other)| (shares[way] - shares[other]).abs()).sum::<f64>();
        }
        sum / (2 * swapped().count().max(1)) as f64
    }
}
