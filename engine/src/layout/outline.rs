//! Fitting patterns inside a mask.
//!
//! A pattern must stand wherever one fits wholly inside the mask. A site that none of those covers
//! takes its tile from the pattern that hangs over the outline least. All other cells are inert.

use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;

use super::Layout;
use crate::{Error, Grid};

/// A cell, and the offset of a site in that cell's pattern.
pub type Place = (usize, usize);

/// Two cells that cover one site, and that no chain of neighbours makes agree on it.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub site: usize,
    pub places: [Place; 2],
}

/// How a mask changes the layout. Empty without a mask, or without patterns.
#[derive(Default)]
pub struct Outline {
    /// The sites that take their tile from another cell than they would without the mask.
    pub moved: FxHashMap<usize, Place>,
    /// Those sites, by the cell that they moved to.
    pub gained: FxHashMap<usize, Vec<usize>>,
    pub overlaps: Vec<Overlap>,
    /// Whether some pattern hangs over the outline. That asks more than the rules do, so a search
    /// that finds no map has not proved that there is none.
    pub overhangs: bool,
}

impl Outline {
    /// `layout` has no outline yet. With a filler any cell may drop out of a chain, so none is relied on.
    pub fn new(layout: &Layout, void: &[usize], overhang: [bool; 3], has_filler: bool) -> Result<Self, Error> {
        let pattern = Grid::new(&layout.footprint)?;
        let may_overhang = |offset| (0..3).any(|axis| overhang[axis] && pattern.position(offset)[axis] > 0);
        let mut is_void: BitVec = BitVec::repeat(false, layout.sites.sites());
        let mut covers_void: BitVec = BitVec::repeat(false, layout.cells.sites());
        let mut void_counts = vec![0u16; layout.cells.sites()];
        for &site in void {
            is_void.set(site, true);
            for (cell, offset) in layout.covering(site) {
                covers_void.set(cell, true);
                void_counts[cell] = void_counts[cell].saturating_add(u16::from(!may_overhang(offset)));
            }
        }

        let mut outline = Self::default();
        let mut is_live: BitVec = BitVec::repeat(false, layout.cells.sites());
        let mut near_outline = Vec::new();
        for site in is_void.iter_zeros() {
            let own = layout.place(site);
            let mut best = own;
            if layout.covering(site).any(|(cell, _)| covers_void[cell]) {
                let candidates = layout.covering(site).filter(|&(_, offset)| !may_overhang(offset));
                best = candidates.min_by_key(|&(cell, _)| void_counts[cell]).unwrap_or(own);
                near_outline.push((site, best));
            }
            if best != own {
                outline.moved.insert(site, best);
                outline.gained.entry(best.0).or_default().push(site);
            }
            is_live.set(best.0, true);
            outline.overhangs |= covers_void[best.0];
        }

        for (site, best) in near_outline {
            let live: Vec<Place> = layout.covering(site).filter(|&(cell, _)| is_live[cell]).collect();
            let others = if has_filler { live } else { out_of_reach(&pattern, live, best.1) };
            for other in others.into_iter().filter(|&other| other != best) {
                outline.overlaps.push(Overlap { site, places: [best, other] });
            }
        }
        Ok(outline)
    }
}

/// Those of the `places` of one site to which no chain of neighbours among them leads from the offset `first`.
fn out_of_reach(pattern: &Grid, mut places: Vec<Place>, first: usize) -> Vec<Place> {
    let mut is_unreached = vec![false; pattern.sites()];
    for &(_, offset) in &places {
        is_unreached[offset] = true;
    }
    let mut waiting = vec![first];
    while let Some(offset) = waiting.pop() {
        if std::mem::take(&mut is_unreached[offset]) {
            waiting.extend(pattern.directions().iter().filter_map(|&way| pattern.neighbour(offset, way)));
        }
    }
    places.retain(|&(_, offset)| is_unreached[offset]);
    places
}
