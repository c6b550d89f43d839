//! The faces of a flat grid: the corners where its sites meet, each ringed by the steps between those sites.
//!
//! A **dart** is a site and a direction in which it has a neighbour. Each dart has one face on a given
//! hand. What lies outside the grid counts as a face for each dart along its edge, in a chain.

use super::network::Neighbours;
use crate::{Direction, Grid};

const NONE: u32 = u32::MAX;

/// A grid's faces, as the nodes of a graph. The way across a dart has the number of its direction, and
/// the two ways after the last direction lead along the outside.
pub struct Faces {
    pub neighbours: Neighbours,
    pub count: usize,
    directions: usize,
    /// For each site and direction, the dart's face and that of the dart back.
    beside: Vec<[u32; 2]>,
    /// For each face and direction, the site of its dart.
    sites: Vec<u32>,
}

impl Faces {
    pub fn new(grid: &Grid) -> Self {
        let directions = grid.directions().len();
        let mut face_of = vec![NONE; grid.sites() * directions];
        let mut sites = Vec::new();
        // For each face outside, the next and the one before.
        let mut along: Vec<[u32; 2]> = Vec::new();
        let ring = in_turning_order(grid);
        let mut darts = Vec::new();
        for first in 0..face_of.len() {
            let (site, direction) = (first / directions, Direction::ALL[first % directions]);
            if face_of[first] != NONE || grid.neighbour(site, direction).is_none() {
                continue;
            }
            let is_inside = trace(grid, &ring, (site, direction), &mut darts);
            let (start, count) = (along.len(), if is_inside { 1 } else { darts.len() });
            for index in 0..count {
                let chain = [(index + 1) % count, (index + count - 1) % count].map(|index| (start + index) as u32);
                along.push(if is_inside { [NONE; 2] } else { chain });
            }
            sites.resize(along.len() * directions, NONE);
            for (index, &(site, direction)) in darts.iter().enumerate() {
                let face = start + index % count;
                face_of[site * directions + direction.index()] = face as u32;
                sites[face * directions + direction.index()] = site as u32;
            }
        }
        let beside = (0..face_of.len()).map(|dart| {
            let next = grid.neighbour(dart / directions, Direction::ALL[dart % directions]);
            [face_of[dart], next.map_or(NONE, |next| face_of[next * directions + ((dart % directions) ^ 1)])]
        });
        let mut faces =
            Self { neighbours: Neighbours::default(), count: along.len(), directions, beside: beside.collect(), sites };
        faces.neighbours =
            Neighbours::new(faces.count, directions + 2, |face, way| match way.checked_sub(directions) {
                Some(side) => Some(along[face][side]).filter(|&next| next != NONE).map(|next| next as usize),
                None => faces.beside(faces.site(face, way)?, way).map(|[_, across]| across),
            });
        faces
    }

    /// The faces on the two hands of a dart, if there is such a dart.
    #[inline]
    pub fn beside(&self, site: usize, direction: usize) -> Option<[usize; 2]> {
        Some(self.beside[site * self.directions + direction])
            .filter(|faces| faces[0] != NONE)
            .map(|faces| faces.map(|face| face as usize))
    }

    /// The site of the face's dart in a direction, if it has one.
    pub fn site(&self, face: usize, direction: usize) -> Option<usize> {
        Some(self.sites[face * self.directions + direction]).filter(|&site| site != NONE).map(|site| site as usize)
    }

    /// The ways along the outside that a face has, as bits.
    pub fn outer_ways(&self, face: usize) -> u16 {
        if self.neighbours.of(face, self.directions) < self.count { 0b11 << self.directions } else { 0 }
    }
}

fn in_turning_order(grid: &Grid) -> Vec<Direction> {
    let angle = |direction: &Direction| {
        let [x, y, _] = grid.lattice().step(*direction);
        libm::atan2(y as f64, x as f64)
    };
    let mut ring = grid.directions().to_vec();
    ring.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    ring
}

/// Lists the darts round a face, by turning at each site as sharply as the grid allows. False if that goes round the outside.
fn trace(grid: &Grid, ring: &[Direction], first: (usize, Direction), darts: &mut Vec<(usize, Direction)>) -> bool {
    let mut is_inside = grid.axes() == 2;
    let (mut site, mut direction) = first;
    darts.clear();
    while darts.is_empty() || (site, direction) != first {
        darts.push((site, direction));
        site = grid.neighbour(site, direction).expect("a dart leads to a site");
        let back = ring.iter().position(|&way| way == direction.opposite()).expect("the ring has every direction");
        for turn in 1..=ring.len() {
            direction = ring[(back + turn) % ring.len()];
            if grid.neighbour(site, direction).is_some() {
                break;
            }
            is_inside = false;
        }
    }
    is_inside
}
