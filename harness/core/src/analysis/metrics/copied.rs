//! `copied`: the side of the largest square that a map takes whole from its sample.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use wavemill_engine::{Lattice, Map};

use super::fingerprint::{self, Fingerprints, Shape};
use super::{Column, Formula, Inputs, Kind, Metric, hexagons};
use crate::base::{Error, Result};

/// The most cells in a sample, counting each of its turns and reflections.
const MAX_CELLS: usize = 1 << 21;

/// The squares of a sample.
struct Squares {
    axes: usize,
    /// Each sample in each of its turns and reflections.
    images: Vec<Fingerprints>,
    /// For each side from 0, the fingerprints of the squares, once they are needed.
    by_side: Vec<OnceLock<(Shape, FxHashSet<u64>)>>,
}

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let (learned, grid) = (fingerprint::sample(inputs, name)?, inputs.grid);
    let (samples, windows, axes) = (&learned.samples, learned.windows, grid.axes());
    if samples.iter().map(|sample| sample.tiles.len()).sum::<usize>() * windows.symmetry > MAX_CELLS {
        let error =
            Error::input(format!("`{name}` takes a sample of up to {MAX_CELLS} cells in all, times its symmetry"));
        return Err(error.help("crop the sample, lower --symmetry, or leave the metric out"));
    }
    let largest = |sample: &Map| (0..axes).map(|axis| sample.size[axis].min(grid.size()[axis])).min().unwrap_or(1);
    let most = samples.iter().map(largest).max().unwrap_or(1);
    let read = |image: &Map, wrap| {
        let mut prints = Fingerprints::default();
        prints.read(image, wrap, square(axes, most));
        prints
    };
    let mut images = Vec::new();
    if let Lattice::Hex(stagger) = grid.lattice() {
        // A copy may begin in a line of either kind.
        for sample in samples {
            for index in 0..2 * windows.symmetry {
                images.push(read(&hexagons::marked_image(sample, stagger, index / 2, index as isize % 2)?, [false; 3]));
            }
        }
    } else {
        images.extend(learned.images(windows.symmetry).map(|(image, _)| read(&image, windows.wrap)));
    }
    let squares = Arc::new(Squares { axes, images, by_side: vec![OnceLock::new(); most + 1] });
    let mut prints = Fingerprints::default();
    let column = Column::new(name, Kind::Count, "side of the largest square taken whole from the sample");
    Ok(Formula::boxed(column, move |survey| {
        let map = &survey.level.map;
        match grid.lattice() {
            Lattice::Hex(stagger) => prints.read(&hexagons::marked(map, stagger), grid.wrap(), square(axes, most)),
            Lattice::Square => prints.read(map, grid.wrap(), square(axes, most)),
        }
        squares.largest_in(&prints) as f64
    }))
}

fn square(axes: usize, side: usize) -> [usize; 3] {
    std::array::from_fn(|axis| if axis < axes { side } else { 1 })
}

impl Squares {
    fn of_side(&self, side: usize) -> Option<&(Shape, FxHashSet<u64>)> {
        Some(self.by_side.get(side)?.get_or_init(|| {
            let (shape, mut found) = (Shape::new(square(self.axes, side)), FxHashSet::default());
            self.images.iter().for_each(|image| image.each(&shape, |print| _ = found.insert(print)));
            (shape, found)
        }))
    }

    /// Each corner is asked only whether it beats the record, so the cost is a look-up per cell.
    fn largest_in(&self, map: &Fingerprints) -> usize {
        let (mut record, mut corner) = (0, [0; 3]);
        while let Some(found) = self.next_copy(map, record + 1, corner) {
            corner = found;
            record += 1;
            // In leaps, so that one large copy does not need the squares of every side below it.
            let mut leap = 1;
            while self.is_copy(map, record + leap, corner) {
                (record, leap) = (record + leap, 2 * leap);
            }
        }
        record
    }

    fn is_copy(&self, map: &Fingerprints, side: usize, corner: [usize; 3]) -> bool {
        let fits = corner.iter().zip(map.corners(&Shape::new(square(self.axes, side)))).all(|(&at, end)| at < end);
        fits && self.of_side(side).is_some_and(|(shape, known)| known.contains(&map.at(shape, corner)))
    }

    /// The first corner, from `from` on in the order of sites, of a copied square with this side.
    fn next_copy(&self, map: &Fingerprints, side: usize, from: [usize; 3]) -> Option<[usize; 3]> {
        let (shape, known) = self.of_side(side)?;
        let [across, down, up] = map.corners(shape);
        let rows = (from[2]..up).flat_map(|z| (if z == from[2] { from[1] } else { 0 }..down).map(move |y| [y, z]));
        rows.into_iter().find_map(|[y, z]| {
            let first = if [y, z] == from[1..] { from[0] } else { 0 };
            (first..across).map(|x| [x, y, z]).find(|&corner| known.contains(&map.at(shape, corner)))
        })
    }
}
