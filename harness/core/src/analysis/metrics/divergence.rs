//! `kl_divergence`: how far a map's pattern frequencies are from its sample's.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fingerprint::{self, Fingerprints, Shape};
use super::{Column, Formula, Inputs, Kind, Metric, hexagons};
use crate::base::Result;
use crate::model::Learned;

/// The sample's patterns, numbered in the order in which they are met.
#[derive(Default)]
struct Expected {
    /// Each shape of pattern, with the number of each fingerprint.
    shapes: Vec<(Shape, FxHashMap<u64, u32>)>,
    /// The logarithm of each pattern's frequency.
    logs: Vec<f64>,
}

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let learned = fingerprint::sample(inputs, name)?;
    let column = Column::new(name, Kind::Real, "divergence of pattern frequencies from the sample's, in nats");
    if inputs.grid.lattice().is_hex() {
        return Ok(hexagons::window_divergence(column, learned, inputs.grid));
    }
    // The adjacent model learns pairs of neighbours, so those are its patterns.
    let pairs = [[2, 1, 1], [1, 2, 1], [1, 1, 2]];
    let (sizes, most) = match learned.windows.size {
        [1, 1, 1] => (pairs[..inputs.grid.axes()].to_vec(), [2; 3]),
        size => (vec![size], size),
    };
    let (expected, wrap) = (Arc::new(Expected::new(learned, &sizes, most)), inputs.grid.wrap());
    let (mut prints, mut counts) = (Fingerprints::default(), vec![0; expected.logs.len()]);

    Ok(Formula::boxed(column, move |survey| {
        prints.read(&survey.level.map, wrap, most);
        expected.divergence(&prints, &mut counts)
    }))
}

impl Expected {
    fn new(learned: &Learned, sizes: &[[usize; 3]], most: [usize; 3]) -> Self {
        let mut shapes: Vec<_> = sizes.iter().map(|&size| (Shape::new(size), FxHashMap::default())).collect();
        let (mut prints, mut counts) = (Fingerprints::default(), Vec::<f64>::new());
        for (image, weight) in learned.images(learned.windows.symmetry) {
            prints.read(&image, learned.windows.wrap, most);
            for (shape, numbers) in &mut shapes {
                prints.each(shape, |print| {
                    let number = *numbers.entry(print).or_insert(counts.len() as u32) as usize;
                    counts.resize(counts.len().max(number + 1), 0.0);
                    counts[number] += weight;
                });
            }
        }
        let total = counts.iter().sum::<f64>();
        Self { shapes, logs: counts.iter().map(|&count| libm::log(count / total)).collect() }
    }

    /// A pattern that the sample lacks has a void, filled or broken cell in it, and is left out.
    fn divergence(&self, prints: &Fingerprints, counts: &mut [u32]) -> f64 {
        counts.fill(0);
        for (shape, numbers) in &self.shapes {
            prints
                .each(shape, |print| numbers.get(&print).into_iter().for_each(|&number| counts[number as usize] += 1));
        }
        divergence(counts, &self.logs)
    }
}

/// How far the frequencies in `counts` are from those whose logarithms are given.
pub fn divergence(counts: &[u32], logs: &[f64]) -> f64 {
    let total = f64::from(counts.iter().sum::<u32>());
    let seen = counts.iter().zip(logs).filter(|(count, _)| **count > 0);
    let terms = seen.map(|(&count, expected)| (f64::from(count) / total, expected));
    terms.fold(0.0, |sum, (share, expected)| sum + share * (libm::log(share) - expected)).max(0.0)
}
