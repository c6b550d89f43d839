//! Filling pockets: making every region but one solid.

use std::cmp::Reverse;

use super::editor::{Editor, Wish};
use super::palette::Need;
use crate::walk::Regions;

/// Which region is left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spare {
    Largest,
    /// The largest, unless the limits keep some other from being filled.
    LargestIfAlone,
}

/// Fills pockets on one map after another.
#[derive(Default)]
pub struct Fill {
    /// For each region, the wishes that fill it.
    pockets: Vec<Vec<Wish>>,
    doomed: Vec<bool>,
}

impl Fill {
    /// Fills each pocket that the limits allow it to. Returns whether there was one.
    pub fn run(&mut self, editor: &mut Editor, regions: &Regions, spare: Spare) -> bool {
        let (sites, count) = (editor.map.tiles.len(), regions.sizes().len());
        let layer = editor.map.size[0] * editor.map.size[1];
        self.pockets.resize_with(count.max(self.pockets.len()), Vec::new);
        let pockets = &mut self.pockets[..count];
        pockets.iter_mut().for_each(Vec::clear);
        let largest = regions.largest().filter(|_| spare == Spare::Largest);
        for (site, region) in (0..sites).filter_map(|site| Some((site, regions.of(site)?))) {
            if Some(region) != largest {
                // In 3D the space above goes too, or a walker could stand on the filling.
                let column = (site..sites).step_by(layer).take_while(|&site| editor.tile(site).walkable);
                pockets[region].extend(column.map(|site| (site, Need::Solid)));
            }
        }
        for pocket in pockets.iter_mut().filter(|pocket| !pocket.iter().all(|&wish| editor.allows(wish))) {
            pocket.clear();
        }
        if pockets.iter().all(|pocket| !pocket.is_empty()) {
            pockets.iter_mut().min_by_key(|pocket| Reverse(pocket.len())).into_iter().for_each(Vec::clear);
        }

        self.doomed.clear();
        self.doomed.resize(sites, false);
        pockets.iter().flatten().for_each(|&(site, _)| self.doomed[site] = true);
        let any = pockets.iter().any(|pocket| !pocket.is_empty());
        let keep = |site: usize, tile: &_| {
            if self.doomed[site] && Need::like(tile) != Need::Solid { Need::Any } else { Need::like(tile) }
        };
        for pocket in pockets.iter_mut() {
            if editor.grant(pocket, &keep) {
                pocket.clear();
            }
        }
        // Force comes last, so that no broken site is in the way of a solver.
        pockets.iter().for_each(|pocket| editor.force(pocket));
        any
    }
}
