//! No walk goes round an obstacle.
//!
//! Two [`Faces`] are joined where the step between them cannot be taken, and such a face is part of an
//! obstacle. A walk goes round an obstacle just when that is not joined to the outside, so those faces
//! are the ends of a [`Network`]. On a map that wraps, that also rules out a walk round the world.

use std::sync::{Arc, OnceLock};

use super::faces::Faces;
use super::network::{Break, Network, Sides};
use super::{Conflict, Constraint, Passage};
use crate::{Grid, Rules, TileMask, Wave};

/// No walk goes round an obstacle. The sites round one corner enclose none.
#[derive(Clone)]
pub struct NoLoops {
    passage: Passage,
    /// The tiles that are closed in each direction.
    closed: Vec<Arc<TileMask>>,
    /// Built by the first job, so after the plan has checked that there is memory for it.
    faces: Arc<OnceLock<Faces>>,
    site_sides: Vec<Sides>,
    face_sides: Vec<Sides>,
    /// The faces whose sides have changed since the last check that passed.
    changed_faces: Vec<u32>,
    network: Network,
}

fn built(faces: &OnceLock<Faces>) -> &Faces {
    faces.get().expect("a job has started")
}

impl NoLoops {
    /// Whether the constraint can be had on this grid: one that is flat and has an edge.
    pub fn suits(grid: &Grid) -> bool {
        grid.axes() < 3 && grid.wrap()[..2].contains(&false)
    }

    /// The constraint for maps of this shape.
    ///
    /// # Panics
    /// Unless it [`suits`](Self::suits) the grid.
    pub fn new(rules: &Rules, grid: &Grid, passage: Passage) -> Self {
        assert!(Self::suits(grid), "loops are ruled out only on a flat grid with an edge");
        let closed = grid.directions().iter().map(|&direction| {
            let tiles = (0..rules.values()).flat_map(|value| rules.tiles_of(value)).copied();
            Arc::new(rules.mask(tiles.filter(|&tile| !passage.open(direction).contains(tile))))
        });
        Self {
            closed: closed.collect(),
            passage,
            faces: Arc::default(),
            site_sides: Vec::new(),
            face_sides: Vec::new(),
            changed_faces: Vec::new(),
            network: Network::default(),
        }
    }

    /// Brings up to date the faces on both hands of each step from the site.
    fn read_steps(&mut self, site: usize) {
        for way in 0..self.closed.len() {
            let Some([face, across]) = built(&self.faces).beside(site, way) else { continue };
            let Some(next) = built(&self.faces).site(across, way ^ 1) else { continue };
            let (here, there) = (self.site_sides[site], self.site_sides[next]);
            let may_join = !(here.must >> way & there.must >> (way ^ 1)) & 1;
            let must_join = !(here.may >> way & there.may >> (way ^ 1)) & 1;
            for (face, way) in [(face, way), (across, way ^ 1)] {
                let old = self.face_sides[face];
                let new = Sides {
                    may: old.may & !(1 << way) | may_join << way,
                    must: old.must & !(1 << way) | must_join << way,
                };
                if new != old {
                    self.face_sides[face] = new;
                    self.changed_faces.push(face as u32);
                }
            }
        }
    }

    fn rejoin(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        for &face in &self.changed_faces {
            let sides = self.face_sides[face as usize];
            self.network.update(face as usize, sides, sides.must != 0);
        }
        if let Err(failure) = self.network.rejoin(wave, 0) {
            self.changed_faces.sort_unstable();
            self.changed_faces.dedup();
            return Err(self.conflict(failure));
        }
        self.changed_faces.clear();
        Ok(())
    }

    fn conflict(&self, failure: Break) -> Conflict {
        match failure {
            Break::Cut { node, way } | Break::Confined { node, way } => {
                let site = built(&self.faces).site(node, way).expect("only a way across a dart can be lost");
                Conflict { mend: Some(self.closed[way].clone()), ..Conflict::at(site) }
            }
            Break::Stranded { node } => {
                let site = (0..self.closed.len()).find_map(|way| built(&self.faces).site(node, way));
                Conflict::at(site.expect("every face has a dart"))
            }
        }
    }
}

impl Constraint for NoLoops {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        self.faces.get_or_init(|| Faces::new(wave.grid()));
        let sites = wave.grid().sites();
        self.site_sides.clear();
        self.site_sides.extend((0..sites).map(|site| self.passage.sides(wave, site)));
        self.face_sides.clear();
        let outer_ways = (0..built(&self.faces).count).map(|face| built(&self.faces).outer_ways(face));
        self.face_sides.extend(outer_ways.map(|ways| Sides { may: ways, must: ways }));
        (0..sites).for_each(|site| self.read_steps(site));
        self.changed_faces.clear();
        self.changed_faces.extend(0..built(&self.faces).count as u32);
        self.network.reset(&built(&self.faces).neighbours);
        self.rejoin(wave)
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        for site in changed.iter().map(|&site| site as usize) {
            let sides = self.passage.sides(wave, site);
            if std::mem::replace(&mut self.site_sides[site], sides) != sides {
                self.read_steps(site);
            }
        }
        self.rejoin(wave)
    }
}
